"""While presenting, the few words that the hidden cards would have had to say."""

from PySide6.QtCore import Qt

from nnviz.gui.step.driver import Driver
from nnviz.gui.step.focus import View
from nnviz.gui.step.session import Session
from nnviz.gui.step.why_card import explanation_of, hint_for
from nnviz.gui.widgets.formula import rich_text
from nnviz.gui.widgets.parts import Card, Sentence, column
from nnviz.text import findings, mistakes
from nnviz.text.labels import Labels


class Banner(Card):
    """It is there at both ends, in a quiz and in a mistake. A plain step needs no words."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._is_presenting = driver, False
        self.title, self.text = Sentence(look="heading"), Sentence(lines=2, look="prose")
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        super().__init__(column(self.title, self.text, spacing=2), down=6)
        driver.changed.connect(self._show)
        self.hide()

    def set_presenting(self, presenting: bool) -> None:
        self._is_presenting = presenting
        self._show()

    def _show(self) -> None:
        title, text = _words(self._driver.session) if self._is_presenting else ("", "")
        self.title.setText(title)
        self.text.setText(rich_text(text))
        self.setVisible(bool(title))


def _words(session: Session) -> tuple[str, str]:
    if what_if := session.what_if:
        attempt, deed = what_if.attempt, mistakes.WORDINGS[what_if.mistake].deed
        verdict = mistakes.silence(attempt, Labels(session.lesson))
        text = verdict.why if attempt.stop else mistakes.why_wrong(attempt)
        if session.at_end:
            text = mistakes.outcome(attempt) or verdict.why
        return f"What if I {deed}?  {verdict.title}.", text
    if session.view is View.QUIZ:
        said, remark = explanation_of(session), hint_for(session)
        if session.quiz.question:
            return f"{remark}  {said.title}".strip(), said.text.replace("\n", " ")
        return remark or said.title, said.text
    if session.at_end:
        said, onward = explanation_of(session), "  N goes on to the next mini-batch."
        return said.title + onward * (not session.divergence), said.text
    if session.position:
        return "", ""
    if session.batch is session.first or session.batch.number == 1:
        return session.lesson.title, session.note
    text = findings.explain_start(session.batch, session.trace, note="").text
    return f"Mini-batch {session.batch.number:,}, with the updated weights", text
