"""A field that opens on a cell, and the note that answers an entry."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from nnviz.files.pasted import MAX_CHARACTERS
from nnviz.gui.widgets.keys import Key
from nnviz.gui.widgets.parts import GAP, set_look

BUBBLE_WIDTH, NOTICE_MS = 320, 4000
NARROWEST_CELL, EDITOR_SIZE = 44, (96, 24)
ENDINGS: dict[int, tuple[int, int]] = {
    Key.Key_Return: (0, 0),
    Key.Key_Enter: (0, 0),
    Key.Key_Up: (-1, 0),
    Key.Key_Down: (1, 0),
    Key.Key_Backtab: (0, -1),
    Key.Key_Tab: (0, 1),
}


class CellEditor(QLineEdit):
    """`write` tries an entry, and says whether it was taken. A refused one stays to be mended."""

    cancelled = Signal()
    left = Signal(int, int)  # for the cell so many rows down and columns across

    def __init__(self, parent: QWidget, write: Callable[[str], bool]) -> None:
        super().__init__(parent)
        self._write, self._present, self._is_open = write, "", False
        self.setObjectName("cell")
        self.setAccessibleName("New value")
        self.setToolTip("Enter takes the value, and Esc drops it")
        self.setMaxLength(MAX_CHARACTERS + 1)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def open(self, cell: QRect, present: str, typed: str) -> None:
        self._present, self._is_open = present, True
        self.setText(typed or present)
        if not typed:
            self.selectAll()
        # No wider than a readable cell, or it would hide its neighbour's minus sign.
        width = cell.width() if cell.width() >= NARROWEST_CELL else EDITOR_SIZE[0]
        box = QRect(0, 0, width, max(cell.height(), EDITOR_SIZE[1]))
        box.moveCenter(cell.center())
        self.setGeometry(box.translated(max(0, -box.left()), 0))
        set_look(self, "refused", False)
        self.show()
        self.setFocus()

    def finish(self) -> None:
        """Takes what was typed if it can, as a spreadsheet does when a cell is left."""
        if self._is_open:
            self._offer()
            self._close()

    def event(self, event: QEvent) -> bool:
        """Takes its keys before the window's shortcuts and the focus chain can."""
        if not (isinstance(event, QKeyEvent) and event.key() in (*ENDINGS, Key.Key_Escape)):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self._end_with(event.key())
        event.accept()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Not on the way to another window, where the learner may be fetching the number.
        if event.reason() not in (
            Qt.FocusReason.ActiveWindowFocusReason,
            Qt.FocusReason.PopupFocusReason,
        ):
            self.finish()

    def _end_with(self, key: int) -> None:
        if key == Key.Key_Escape:
            self._close()
            self.cancelled.emit()
        elif self._offer():
            self._close()
            self.left.emit(*ENDINGS[key])
        else:
            self._is_open = True
            set_look(self, "refused", True)

    def _offer(self) -> bool:
        self._is_open = False
        return self.text() == self._present or self._write(self.text())

    def _close(self) -> None:
        self._is_open = False
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()


class Bubble(QLabel):
    """An error stays until the next change or Esc. Any other note goes by itself."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, wordWrap=True)
        self.setObjectName("bubble")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._timer.timeout.connect(self.hide)
        self._fresh = QTimer(self, singleShot=True, interval=0)
        self.hide()

    def show_beside(self, widget: QWidget, box: QRect, text: str, is_error: bool = True) -> None:
        parent = self.parentWidget()
        assert parent
        self.setText(text)
        set_look(self, "refused", is_error)
        width = min(BUBBLE_WIDTH, self.fontMetrics().horizontalAdvance(text) + 34)
        self.resize(width, self.heightForWidth(width))
        box = QRect(widget.mapTo(parent, box.topLeft()), box.size())
        below = box.bottom() + 8
        top = below if below + self.height() <= parent.height() else box.top() - 8 - self.height()
        self.move(QPoint(max(0, min(box.left(), parent.width() - width - GAP)), top))
        self.show()
        self.raise_()
        self._fresh.start()
        self._timer.stop()
        if not is_error:
            self._timer.start()

    def dismiss(self) -> None:
        """Unless it answers an entry that this very click or key has ended."""
        if not self._fresh.isActive():
            self.hide()
