"""Each name that was given: its mark, and how it was read."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from nnviz.checking.verdict import Mark
from nnviz.gui import theme
from nnviz.gui.widgets.parts import Card, column, label
from nnviz.text.report import STATUS_WORDS, Report, how_read, title_of

SIGNS = {"right": "✓", "wrong": "✗", "follows": "↓", "unsure": "?"}


class AnswersCard(Card):
    chosen = Signal(object)  # a mark

    def __init__(self) -> None:
        self.list, self._marks = QListWidget(), list[Mark]()
        self.list.setObjectName("answers")
        self.list.setAccessibleName("Your answers")
        self.list.setToolTip("Choose a matrix, to see it beside the right one")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._choose)
        super().__init__(
            column(label("How each was read", "title"), self.list, spacing=4), across=10
        )
        self.setMinimumWidth(300)

    def show_report(self, report: Report | None) -> None:
        self._marks = []
        self.list.clear()
        if report is None:
            return
        colours = theme.current()
        for mark in report.marks:
            how = ", ".join(filter(None, (STATUS_WORDS[mark.status], how_read(mark))))
            colour = colours.error if mark.status == "wrong" else colours.text
            self._add(f"{SIGNS[mark.status]}  {title_of(mark, report.taught)}: {how}", colour)
        for name, why in report.ignored.items():
            self._add(f"–  {name}: {why}", colours.muted)
        if report.unchecked:
            self._add(report.unchecked_text, colours.muted)
        self._marks = list(report.marks)
        wrong = (n for n, each in enumerate(self._marks) if each.status in ("wrong", "follows"))
        self.list.setCurrentRow(next(wrong, len(self._marks) - 1))

    def _add(self, text: str, colour: str) -> None:
        item = QListWidgetItem(text, self.list)
        item.setForeground(QColor(colour))
        if colour == theme.current().muted:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _choose(self, row: int) -> None:
        if 0 <= row < len(self._marks):
            self.chosen.emit(self._marks[row])
