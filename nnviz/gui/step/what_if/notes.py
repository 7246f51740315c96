"""What the mistake is, whether it is silent, the harm that it does, and its lines of code."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel

from nnviz.gui.step.driver import Driver
from nnviz.gui.step.why_card import LANGUAGES
from nnviz.gui.widgets.code import MarkedLines
from nnviz.gui.widgets.formula import rich_text
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    button,
    column,
    label,
    plain_button,
    row,
    scrolling,
    set_look,
)
from nnviz.text import mistakes
from nnviz.text.labels import Labels

TRIES = {"1. As written": "The first try, which stops", "2. Transposed to fit": "The second try"}
PLACES = {"Everywhere": "As a loop over the layers makes it", "In one step": "As unrolled code may"}


class NotesCard(Card):
    def __init__(self, driver: Driver, choose: QAction) -> None:
        self._driver = driver
        self.title = label(look="heading", wrap=True)
        self.tries, self.places, self.language = Switch(TRIES), Switch(PLACES), Switch(LANGUAGES)
        self.why, self.silence, self.harm = (_prose() for _ in range(3))
        self.verdict, self.code = _prose("verdict"), MarkedLines()
        self.harm_title = label("The damage", "verdict")
        self.another_button = button(choose, "Another…", "small")
        self.leave_button = plain_button("Leave", "small")
        self.leave_button.setToolTip("Back to the right pass alone (Esc)")
        self.train_button = plain_button("Train it beside the right network")
        self.train_button.setToolTip("See in the Train tab how well it hides")
        prose = scrolling(
            column(
                self.title,
                row(self.tries, STRETCH),
                row(self.places, STRETCH),
                self.why,
                self.verdict,
                self.silence,
                self.harm_title,
                self.harm,
                STRETCH,
                spacing=6,
            )
        )
        buttons = row(self.language, STRETCH, self.another_button, self.leave_button, spacing=5)
        super().__init__(
            column(prose, self.train_button, buttons, self.code, spacing=6, grow=prose), across=12
        )
        self.set_roomy(False)
        self.tries.chosen.connect(self._vary)
        self.places.chosen.connect(self._vary)
        self.language.chosen.connect(self._show)
        self.leave_button.clicked.connect(lambda: driver.do(lambda session: session.suppose(None)))
        driver.changed.connect(self._show)

    def set_roomy(self, roomy: bool) -> None:
        self.setFixedWidth(440 if roomy else 310)
        for text in (
            self.title,
            self.why,
            self.verdict,
            self.silence,
            self.harm,
            self.harm_title,
            self.code,
        ):
            set_look(text, "roomy", roomy)

    def _vary(self) -> None:
        what_if = self._driver.session.what_if
        assert what_if
        varied = replace(what_if, number=self.tries.index, only_here=bool(self.places.index))
        self._driver.do(lambda session: session.suppose(varied))

    def _show(self) -> None:
        session = self._driver.session
        if not (what_if := session.what_if):
            return
        attempt = what_if.attempt
        self.title.setText(f"What if I {mistakes.WORDINGS[what_if.mistake].deed}?")
        self.tries.setVisible(len(what_if.slip.tries) > 1)
        self.tries.show_index(what_if.number)
        self.places.setVisible(len(what_if.slip.sites) > 1)
        self.places.show_index(what_if.only_here)
        title, why = mistakes.silence(attempt, Labels(session.lesson))
        if what_if.has_another_try(session.position):
            why += " Press Next to transpose until it fits."
        harm = [f"{symbol}: {text}" for symbol, text in mistakes.damage(attempt)]
        harm += [] if attempt.stop else [mistakes.outcome(attempt)]
        self.why.setText(rich_text(mistakes.why_wrong(attempt)))
        self.verdict.setText(rich_text(title))
        set_look(self.verdict, "fault", bool(attempt.stop))
        self.silence.setText(rich_text(why))
        self.harm.setText(rich_text("\n".join(filter(None, harm))))
        self.harm_title.setVisible(bool(harm))
        self.train_button.setVisible(not (attempt.stop or attempt.is_harmless))

        slip, language = attempt.slip._replace(sites=(what_if.step,)), self.language.index
        wrong, right = attempt.rewriter.changes(slip)
        self.code.show_lines(
            [attempt.code(each)[language] for each in wrong],
            [attempt.right.code(each)[language] for each in right],
        )


def _prose(look: str = "notes") -> QLabel:
    result = label(look=look, wrap=True)
    result.setTextFormat(Qt.TextFormat.RichText)
    return result
