"""Every control says what it is, and the Tab key reaches it."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QSplitterHandle,
    QTabBar,
    QWidget,
)

from nnviz.gui.step.operation_list import OperationList
from nnviz.gui.train.inside.boundary import Plane
from nnviz.gui.train.inside.pad import Pad
from nnviz.gui.train.inside.readings import ConfusionGrid
from nnviz.gui.train.inside.tiles import Tiles
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.plot import Plot
from tests.gui.menus import in_dialogs
from tests.gui.user import CTRL, Key, click, press
from tests.samples import leaves_file

CONTROL = (
    QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit | QPlainTextEdit
) | (QTabBar | QSplitterHandle | Plot | Pad | Plane | Tiles | ConfusionGrid | EquationView)


def faults(window):
    window.activateWindow()
    QApplication.processEvents()
    reached = set(window.findChildren(OperationList))  # the arrows move it from anywhere
    while (focused := QApplication.focusWidget() or window) not in reached:
        reached.add(focused)
        QTest.keyClick(focused, Key.Key_Tab)
    window.setFocus()
    found = []
    for each in filter(QWidget.isVisible, window.findChildren(QWidget)):
        name = each.accessibleName() or (isinstance(each, QAbstractButton) and each.text())
        is_told = isinstance(each, CONTROL | Canvas)
        needs = {"name": name, "tooltip": each.toolTip()} if is_told else {}
        if isinstance(each, CONTROL):
            needs["Tab"] = each in reached or not each.isEnabled()
        if not isinstance(each, QScrollBar | QHeaderView):
            found += [(type(each).__name__, name, need) for need, has in needs.items() if not has]
    return found


def test_step_and_check(window):
    found = faults(window)
    for key in (Key.Key_Right, Key.Key_E, Key.Key_Q, Key.Key_PageDown):
        press(key)
        found += faults(window)
    press(Key.Key_3, CTRL)
    assert found + faults(window) == []


def test_train(open_train):
    train, found = open_train(epochs=1), []
    press(Key.Key_Space)
    for switch in (train.board.runs.switch, train.board.inside.switch):
        for button in filter(QWidget.isVisible, switch.buttons.values()):
            click(button)
            found += faults(train.window())
    assert found == []


def test_dialogs(window, tmp_path):
    found = []

    def walk(dialog):
        found.extend(faults(dialog))
        dialog.reject()

    with in_dialogs(walk, walk):
        window.commands["details"].trigger()
        window.files.open([str(leaves_file(tmp_path))])
    window.commands["keys"].trigger()
    walk(QApplication.activeModalWidget())
    assert found == []
