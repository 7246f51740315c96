"""What a user can do: real key and mouse events."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

Key = Qt.Key
LEFT_BUTTON = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
    QApplication.processEvents()


def tab_to(widget):
    for _ in range(200):
        if widget.hasFocus():
            return
        press(Key.Key_Tab)
    raise AssertionError(f"Tab does not reach {widget}")


def click(widget, point=None):
    QTest.mouseClick(widget, LEFT_BUTTON, pos=point.toPoint() if point else widget.rect().center())
    QApplication.processEvents()


def double_click(widget, point):
    QTest.mouseDClick(widget, LEFT_BUTTON, pos=point.toPoint())
    QApplication.processEvents()


def point_at(widget, point):
    QTest.mouseMove(widget.window().windowHandle(), widget.mapTo(widget.window(), point.toPoint()))
    QApplication.processEvents()


def scroll(widget, point, notches):
    where = widget.mapTo(widget.window(), point)
    QTest.wheelEvent(widget.window().windowHandle(), where, QPoint(0, 120 * notches))
    QApplication.processEvents()


def type_text(text):
    """Into whatever has the focus at each key."""
    for character in text:
        QTest.keyClicks(QApplication.focusWidget(), character)


def paste(text):
    QApplication.clipboard().setText(text)
    press(Key.Key_V, CTRL)


def type_into(field, text, enter=True):
    click(field)
    press(Key.Key_A, CTRL)
    QTest.keyClicks(field, text)
    if enter:
        press(Key.Key_Return)


def choose(box, text):
    assert box.findText(text) >= 0
    click(box)
    view = box.view()
    # By keys: the list ignores a click that comes too soon after the one that opened it.
    QTest.keyClick(view, Key.Key_Home)
    for _ in range(box.findText(text)):
        QTest.keyClick(view, Key.Key_Down)
    QTest.keyClick(view, Key.Key_Return)
    assert not view.isVisible()
    box.window().activateWindow()
    QApplication.processEvents()


def hold(slider, value):
    QTest.mousePress(slider, LEFT_BUTTON, pos=slider.point_of(value).toPoint())


def drag_to(slider, value):
    QTest.mouseMove(slider, slider.point_of(value).toPoint())


def let_go(slider):
    QTest.mouseRelease(slider, LEFT_BUTTON, pos=slider.point_of(slider.value()).toPoint())


def drag(widget, points):
    """Through these points, with the button held. It yields at each, for a look at the screen."""
    window = widget.window().windowHandle()
    first, *rest = (widget.mapTo(widget.window(), point.toPoint()) for point in points)
    QTest.mouseMove(window, first)
    QTest.mousePress(window, LEFT_BUTTON, pos=first)
    for point in rest:
        QTest.mouseMove(window, point, delay=15)  # pyqtgraph drops moves that come faster
        QTest.qWait(15)
        yield
    QTest.mouseRelease(window, LEFT_BUTTON, pos=rest[-1])
    QApplication.processEvents()
