"""A count that can be typed, or moved by one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from nnviz.gui.widgets.inputs import Field
from nnviz.gui.widgets.parts import CENTRE, STRETCH, label, plain_button, row
from nnviz.lessons.settings import count_from


class Counter(QWidget):
    entered = Signal(object)  # the count that is wanted, or what was typed in its place

    def __init__(self) -> None:
        super().__init__()
        self._count, self._title = 0, label()
        self.field = Field()
        self.field.setAlignment(CENTRE)
        self.field.setObjectName("count")
        self.field.setFixedWidth(58)
        self.field.offered.connect(lambda text: self.entered.emit(count_from(text)))
        self.fewer, self.more = self._button("−", -1), self._button("+", 1)
        self.setLayout(row(self._title, STRETCH, self.fewer, self.field, self.more, spacing=3))

    def show_count(self, count: int, title: str, can_change: bool) -> None:
        self._count = count
        self._title.setText(title)
        self.field.setText(f"{count:,}")
        self.setEnabled(can_change)
        for widget, name in (
            (self.field, "{}"),
            (self.fewer, "{}: one fewer"),
            (self.more, "{}: one more"),
        ):
            widget.setAccessibleName(name.format(title))
            widget.setToolTip(name.format(title) if can_change else "The data set fixes this")

    def _button(self, text: str, by: int) -> QPushButton:
        button = plain_button(text, "small")
        button.setFixedSize(26, 24)
        button.clicked.connect(lambda: self.entered.emit(self._count + by))
        return button
