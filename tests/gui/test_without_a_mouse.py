"""What the mouse does in a picture, the keys do too."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from nnviz.gui.preferences import recall_text
from tests.gui.lab import finish, look_inside, settle
from tests.gui.screen import middle_of
from tests.gui.user import Key, point_at, press, tab_to

SHIFT = Qt.KeyboardModifier.ShiftModifier


def press_all(*names, modifier=Qt.KeyboardModifier.NoModifier):
    for name in names:
        press(Key[f"Key_{name}"], modifier)


def test_the_divider_moves_and_is_remembered(window):
    halves = window.step.halves
    before = halves.sizes()[0]
    tab_to(halves.handle(1))
    press_all("Up", "Up", "Down")
    assert halves.sizes()[0] == before - 20
    assert window.step.session.cursor.example == 0
    assert int(recall_text("step_divider")) == round(100 * (before - 20) / sum(halves.sizes()))


def test_a_plot_is_read_zoomed_and_picked_from(open_train, until, painted_text):
    train = open_train("blobs", epochs=40)
    finish(train, until)
    plot, curves = train.board.learning.plot, train.experiment.record.curves
    tab_to(plot)
    assert QToolTip.text() == plot.toolTip()
    press_all("Home", "Right", "Up")
    report = curves["matrix"].scored[1]
    told = [text for _, text in painted_text(plot)][-3:]
    assert told[0].endswith("matrix engine") and told[2] == f"{report.score.accuracy:.2%}"
    assert plot.accessibleDescription() == ", ".join(told)

    whole = np.array(plot.getViewBox().viewRange())
    press_all("Plus", "Plus", "End")
    left, right = plot.getViewBox().viewRange()[0]
    assert left < 40 < right and right - left == pytest.approx(np.ptp(whole[0]) / 4)
    press_all("0")
    assert not plot.is_zoomed and np.allclose(plot.getViewBox().viewRange(), whole)

    train.size_card.slider.setValue(50)
    finish(train, until)
    tab_to(train.board.runs.by_size.accuracy)
    press_all("Left", "Return")
    assert train.lesson.batch_size == 10

    view = look_inside(train, "Boundary")
    train.settings.form.entered.emit({"layers": (2, 3, 1)}, False)
    settle(train)
    tab_to(view.plane)
    press_all("Right", "Right")
    assert view.plane.pointed == 1 and "h₂" in view.caption.text()
    press_all("Escape")
    assert view.plane.pointed is None


def test_a_digit_is_drawn_and_a_confusion_is_opened(open_train, until):
    train = open_train(epochs=1)
    finish(train, until)
    view = look_inside(train, "Draw")
    tab_to(view.pad)
    press_all("Down", "Up", modifier=SHIFT)
    assert not view.pad.strokes
    press_all("Right", "Right", "Right", "Right", "Down", "End", "Down", "Down", "End", "Down")
    assert view.reading == 7
    press_all("Delete")
    assert not view.pad.strokes

    view = look_inside(train, "Confusion")
    until(lambda: view.answered and view.answered[0] is view.moment)
    tab_to(view.grid)
    press_all("Home", "Down", "Right")
    assert "of 1 read as 1" in view.caption.text()
    tab_to(view.tiles)
    press_all("Right", "Return")
    step = train.window().step
    assert step.isVisible() and np.array_equal(step.session.batch.X[0], view.tiles.X[1])


def test_a_tooltip_never_covers_the_number_that_is_pointed_at(window):
    view = window.step.matrices.view

    def tip_at(point):
        QToolTip.showText(view.pos(), "none")
        point_at(view, point)
        place = point.toPoint()
        QApplication.sendEvent(
            view, QHelpEvent(QEvent.Type.ToolTip, place, view.mapToGlobal(place))
        )
        return QToolTip.text()

    assert tip_at(middle_of(window.step, 0, (0, 0))) != view.toolTip()
    assert tip_at(view.area.bottomRight() * 0.99) == view.toolTip()
