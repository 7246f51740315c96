"""Lists, fields and switches that leave the window its keys."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
)

from nnviz.gui.widgets.parts import plain_button, row

WIDEST_LIST = 600


class Choice(QComboBox):
    opening = Signal()

    def __init__(self, name: str, look: str = "") -> None:
        super().__init__()
        self.setObjectName(look)
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        # A click leaves the focus alone, so that the next key steps and does not choose again.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_choices(self, titles: Mapping[Any, str], chosen: object) -> None:
        """From each choice's value to its title."""
        if list(titles.items()) != [
            (self.itemData(n), self.itemText(n)) for n in range(self.count())
        ]:
            self.clear()
            for value, title in titles.items():
                self.addItem(title, value)
        self.setCurrentIndex(list(titles).index(chosen))

    def showPopup(self) -> None:
        self.opening.emit()
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 20, WIDEST_LIST))
        super().showPopup()

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """A long title keeps its end, which may say "variant 2" or "(edited)"."""
        super().initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(parts[0], option, parts[1], self).width()
        if (
            self.fontMetrics().horizontalAdvance(option.currentText) > room
            and not self.objectName()
        ):
            middle = Qt.TextElideMode.ElideMiddle
            option.currentText = self.fontMetrics().elidedText(option.currentText, middle, room - 2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not throw a run away


class Field(QLineEdit):
    """Offers its text when the user leaves it or presses Enter, and only if they changed it."""

    offered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.editingFinished.connect(self._offer)

    def _offer(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.offered.emit(self.text())

    def event(self, event: QEvent) -> bool:
        """With nothing typed here to undo, Undo and Redo are left to the window."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) or event.matches(keys.Redo)) and not self.isModified():
                event.ignore()
                return False
        return super().event(event)


class Switch(QFrame):
    """A few choices side by side, from their titles and tooltips."""

    chosen = Signal()

    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__()
        self.setObjectName("switch")
        # Not a QButtonGroup, whose other buttons Tab would pass over.
        self.buttons = {title: plain_button(title) for title in choices}
        for index, (title, each) in enumerate(self.buttons.items()):
            each.setCheckable(True)
            each.setToolTip(choices[title])
            each.setAutoDefault(False)
            each.clicked.connect(partial(self._click, index))
        self.show_index(0)
        layout = row(*self.buttons.values(), spacing=0)
        layout.setContentsMargins(2, 2, 2, 2)
        self.setLayout(layout)

    @property
    def title(self) -> str:
        return list(self.buttons)[self.index]

    def show_index(self, index: int) -> None:
        self.index = index
        for number, each in enumerate(self.buttons.values()):
            each.setChecked(number == index)

    def _click(self, index: int) -> None:
        self.show_index(index)
        self.chosen.emit()
