"""The report's sentences, and the corrected lines."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nnviz.gui.widgets.code import MarkedLines
from nnviz.gui.widgets.formula import rich_text
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    Sentence,
    column,
    holder,
    label,
    plain_button,
    row,
    scrolling,
    set_look,
)
from nnviz.text.corrections import Correction
from nnviz.text.report import Report


class VerdictCard(Card):
    slip_chosen = Signal(object)  # a correction

    def __init__(self) -> None:
        self.headline, self.text = label(look="heading", wrap=True), label(look="prose", wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.status = Sentence()
        self.step_button = plain_button("Step through this mistake", "small")
        self.step_button.setToolTip("See it beside the right pass, in the Step tab")
        self.step_button.clicked.connect(lambda: self.slip_chosen.emit(self._corrections[0]))
        self.code = MarkedLines(), MarkedLines()
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(2)
        for place, (title, code) in enumerate(zip(("NumPy", "Octave"), self.code, strict=True)):
            grid.addWidget(label(title, "muted"), 0, place)
            grid.addWidget(code, 1, place)
            grid.setColumnStretch(place, 1)
        self._code_box: QWidget = holder(grid)
        self._corrections: list[Correction] = []
        prose = scrolling(column(self.headline, self.text, self._code_box, STRETCH, spacing=6))
        footer = row(self.status, self.step_button, grow=self.status)
        super().__init__(column(prose, footer, spacing=4, grow=prose))

    def set_roomy(self, roomy: bool) -> None:
        for text in (self.headline, self.text, *self.code):
            set_look(text, "roomy", roomy)

    def say(self, headline: str, text: str, is_fault: bool = False) -> None:
        self.headline.setText(headline)
        set_look(self.headline, "fault", is_fault)
        paragraphs = (
            f'<p style="margin: 0 0 5px 0">{rich_text(each)}</p>'
            for each in text.split("\n")
            if each
        )
        self.text.setText("".join(paragraphs))
        self._show_corrections([])

    def show_report(self, report: Report) -> None:
        self.say(report.headline, "\n".join(report.paragraphs), bool(report.first_wrong))
        first_explanation = len(report.explanations[0]) if report.explanations else 1
        self._show_corrections(report.corrections[:first_explanation])

    def _show_corrections(self, corrections: list[Correction]) -> None:
        self._corrections = corrections
        for language, code in enumerate(self.code):
            code.show_lines(
                [line[language] for each in corrections for line in each.wrong],
                [line[language] for each in corrections for line in each.right],
            )
        self._code_box.setVisible(bool(corrections))
        self.step_button.setVisible(any(each.slip for each in corrections))
