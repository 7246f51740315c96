"""Why this step is there, and its line of code."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nnviz.core.code import Code
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Role
from nnviz.gui.preferences import recall, remember
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.equation_scene import loop_difference
from nnviz.gui.step.focus import View
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.code import CodeLabel
from nnviz.gui.widgets.formula import rich_text
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    column,
    holder,
    label,
    plain_button,
    row,
    scrolling,
    set_look,
)
from nnviz.text import findings
from nnviz.text.explain import Explanation, explain
from nnviz.text.labels import Labels

FIRST_HINT = "Press Next or → to take one step. Point at any number to see where it comes from."
LANGUAGES = {"NumPy": "Show the line in NumPy", "Octave": "Show the line in Octave or MATLAB"}


class WhyCard(Card):
    def __init__(self, driver: Driver, what_if_button: QWidget) -> None:
        self._driver = driver
        self.title, self.text = label(look="heading", wrap=True), label(look="prose", wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.hint, self.code = label(look="chip", wrap=True), CodeLabel()
        self.language = Switch(LANGUAGES)
        self.language.show_index(list(LANGUAGES).index(recall("language", LANGUAGES, "NumPy")))
        self.language.chosen.connect(lambda: remember("language", self.language.title))
        self.language.chosen.connect(self._show)
        self.copy_button = plain_button("Copy", "small")
        self.copy_button.setToolTip("Copy this line")
        self.copy_button.clicked.connect(self._copy)
        heading = row(self.language, STRETCH, what_if_button, self.copy_button, spacing=5)
        self._code_box = holder(column(heading, self.code, spacing=4))
        prose = scrolling(column(self.title, self.text, STRETCH, spacing=4))
        super().__init__(column(prose, self.hint, self._code_box, spacing=4, grow=prose))
        self.setMinimumWidth(340)
        self.setMaximumWidth(520)
        driver.changed.connect(self._show)

    def set_roomy(self, roomy: bool) -> None:
        for text in (self.title, self.text, self.hint, self.code):
            set_look(text, "roomy", roomy)

    def _show(self) -> None:
        session = self._driver.session
        explanation, lines = explanation_of(session), _code(session)
        self.title.setText(explanation.title)
        self.text.setText(f'<p style="line-height: 112%">{rich_text(explanation.text)}</p>')
        self.code.setText("\n".join(line[self.language.index] for line in lines))
        self.copy_button.setText("Copy")
        hint = hint_for(session)
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        for widget in (self.language, self.code, self.copy_button):
            widget.setHidden("code" in session.hidden)
        self._code_box.setVisible(bool(lines) and session.view is not View.QUIZ)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.text())
        self.copy_button.setText("Copied")


def hint_for(session: Session) -> str:
    if session.view is View.QUIZ:
        return session.quiz.score if session.at_end else session.quiz.remark
    return session.notice or FIRST_HINT * (not session.position)


def explanation_of(session: Session) -> Explanation:
    trace, operation, example = session.trace, session.operation, session.cursor.example
    if session.quiz.question:
        return session.quiz.question.explanation(Labels(session.lesson))
    if session.at_end and session.divergence:
        return Explanation("Training diverged", session.divergence)
    if session.at_end:
        return findings.explain_end(trace)
    if not operation:
        return findings.explain_start(session.batch, trace, session.note)
    if session.view is View.PROOF:
        return findings.explain_proof(session.proof)
    if session.scope == "batch":
        return explain(session.lesson, trace, operation)
    if operation.role not in SUMS_OVER_EXAMPLES:
        return findings.explain_loop_step(trace, operation, example)
    difference = loop_difference(session, operation.name)
    return findings.explain_loop_sum(trace.m, example, difference, operation.role is Role.BIAS_SUM)


def _code(session: Session) -> list[Code]:
    operation = session.operation
    if not operation or session.view is View.PROOF:
        return []
    if session.scope == "batch":
        return [session.trace.code(operation)]
    one = session.trace_in("one")
    makers = filter(None, map(one.maker, (f"{operation.name}_one", operation.name)))
    lines = list(map(one.code, makers))
    uses_m = any(re.search(r"\bm\b", line.numpy) for line in lines)
    return [Code("# one example: m = 1", "% one example: m = 1"), *lines] if uses_m else lines
