"""The ways through menus and the dialog that saves, and a look at what comes out."""

from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from shiboken6 import delete

from nnviz.gui.waiting import WaitDialog
from tests.gui.user import Key, click


def right_click(widget, point=None):
    """The menu that opens, if any."""
    window = widget.window()
    where = widget.mapTo(window, point.toPoint() if point else widget.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.RightButton, pos=where)
    return QApplication.activePopupWidget()


def entries(menu):
    return [action.text() for action in menu.actions() if action.text()]


def pick(menu, text):
    window = menu.parentWidget().window()
    (action,) = (each for each in menu.actions() if each.text() == text)
    click(menu, QPointF(menu.actionGeometry(action).center()))
    window.activateWindow()
    QApplication.processEvents()


def pick_by_keys(*texts):
    """Down through the open menu and its inner ones."""
    for text in texts:
        menu = QApplication.activePopupWidget()
        assert text in entries(menu)
        while not menu.activeAction() or menu.activeAction().text() != text:
            QTest.keyClick(menu, Key.Key_Down)
        QTest.keyClick(menu, Key.Key_Return)


@contextmanager
def in_dialogs(*steps, waits=True):
    """Does each step in the next dialog that is open, and cancels any after those.

    It `waits` for one that only shows progress.
    """
    waiting, owner, busy = list(steps), QObject(), []

    def take_next():
        QTimer.singleShot(1, owner, take_next)  # first, as a step may wait in another dialog
        dialog = QApplication.activeModalWidget()
        if dialog and dialog not in busy and not (waits and isinstance(dialog, WaitDialog)):
            busy.append(dialog)
            try:
                waiting.pop(0)(dialog) if waiting else dialog.reject()
            except BaseException:
                dialog.reject()
                raise
            finally:
                busy.remove(dialog)

    QTimer.singleShot(0, owner, take_next)
    try:
        yield
    finally:
        delete(owner)
    assert not waiting


def typing(path):
    def enter(dialog):
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)

    return enter


def save(widget, path, entry="Save figure…"):
    menu = right_click(widget)
    with in_dialogs(typing(path)):
        pick(menu, entry)
    return path


def copied_picture(widget, point=None):
    pick(right_click(widget, point), "Copy picture")
    return pixels(QApplication.clipboard().image())


def pixels(image):
    """Rows × columns × red, green and blue."""
    image = QImage(image).convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(np.int16)


def rendered(svg):
    renderer = QSvgRenderer(str(svg))
    image = QImage(renderer.viewBox().size(), QImage.Format.Format_RGB32)
    image.fill("magenta")
    with QPainter(image) as painter:
        renderer.render(painter)
    return pixels(image)


def count_of(colour, picture):
    return int((picture == QColor(colour).getRgb()[:3]).all(axis=2).sum())


def look_alike(one, other):
    """But for the edges of letters, which Qt's caches move by a hair."""
    return one.shape == other.shape and abs(one - other).max() < 32
