"""What the pictures share, so that they can be used without a mouse."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QToolTip, QWidget

Key = Qt.Key
FAR = 10**9
# Down, and across.
MOVES: dict[int, tuple[int, int]] = {
    Key.Key_Left: (0, -1),
    Key.Key_Right: (0, 1),
    Key.Key_Up: (-1, 0),
    Key.Key_Down: (1, 0),
    Key.Key_Home: (-FAR, -FAR),
    Key.Key_End: (FAR, FAR),
}
ENTER_KEYS = Key.Key_Return, Key.Key_Enter
DELETE_KEYS = Key.Key_Delete, Key.Key_Backspace  # a Mac has only the second
BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason


def within(index: int, count: int) -> int:
    return max(0, min(index, count - 1))


def take_keys(picture: QWidget, name: str, tip: str) -> None:
    """Tab then stops at the picture, rings it, and shows its tooltip until the next key."""
    picture.setAccessibleName(name)
    picture.setToolTip(tip)
    picture.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    picture.installEventFilter(_FocusRing(picture))


class _FocusRing(QObject):
    """A widget over the picture, so that it is never part of a saved figure."""

    _ring: QFrame | None = None

    def eventFilter(self, picture: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.KeyPress:
            QToolTip.hideText()
        elif kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut, QEvent.Type.Resize):
            assert isinstance(picture, QWidget)
            self._follow(picture)
            if isinstance(event, QFocusEvent) and event.gotFocus() and event.reason() in BY_TAB:
                QTimer.singleShot(0, picture, partial(_tell, picture))  # Qt hides tooltips now
        return False

    def _follow(self, picture: QWidget) -> None:
        if picture.hasFocus() and not self._ring:
            self._ring = QFrame(picture)
            self._ring.setObjectName("ring")
            self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        if self._ring:
            self._ring.setGeometry(picture.rect())
            self._ring.setVisible(picture.hasFocus())


def _tell(picture: QWidget) -> None:
    if picture.hasFocus():
        QToolTip.showText(
            picture.mapToGlobal(picture.rect().bottomLeft()), picture.toolTip(), picture
        )
