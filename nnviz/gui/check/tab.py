"""Lays out the Check tab, and has a worker mark the answers whenever they or the lesson change."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nnviz.checking.verdict import Mark
from nnviz.gui.actions import Command, make_actions
from nnviz.gui.check.answers_card import AnswersCard
from nnviz.gui.check.comparison import ComparisonCard
from nnviz.gui.check.sources import SourcesCard
from nnviz.gui.check.verdict_card import VerdictCard
from nnviz.gui.inspector import Inspector, Question
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.equation_scene import given_equation
from nnviz.gui.widgets.parts import column, row
from nnviz.marking import Submission, mark_submission
from nnviz.text.report import Report
from nnviz.training.worker import Failure

WELCOME = (
    "Work out this lesson’s mini-batch or your course’s own exercise, in code or by hand, and give "
    "nnviz any of your matrices. It finds the first one that differs, and names the mistake that "
    "gives your numbers.\n\n"
    "Your examples may be rows or columns, and your weights Θ, or W and b. Use your course’s "
    "names, such as z2, d3, Theta1_grad, dW1 or db1. Rounded numbers are fine."
)


class CheckTab(QWidget):
    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._driver, self.inspector = driver, Inspector(self)
        self._asked: Submission | None = None
        self.report: Report | None = None
        self.sources, self.verdict = SourcesCard(driver), VerdictCard()
        self.answers, self.comparison = AnswersCard(), ComparisonCard()
        zoom = Command(
            "Zoom", "Zoom heat maps in, or out", ("Z",), self.comparison.view.toggle_zoom
        )
        make_actions(self, zoom=zoom)
        self.slip_chosen = self.verdict.slip_chosen
        upper = row(self.verdict, self.answers)
        results = column(upper, self.comparison)
        for layout, shares in ((upper, (13, 7)), (results, (6, 5))):
            for index, share in enumerate(shares):
                layout.setStretch(index, share)
        self.setLayout(row(self.sources, results, grow=results))
        self.sources.changed.connect(self._check)
        self.sources.watch.modified.connect(self._invalidate_result)
        self.answers.chosen.connect(self._compare)
        driver.changed.connect(self._follow_step)

    def shut_down(self) -> None:
        self.inspector.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_step()
        self.sources.watch.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.sources.watch.set_active(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verdict.set_roomy(self.width() >= 1600 and self.height() >= 850)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._asked:
            self.answers.show_report(self.report)

    def _follow_step(self) -> None:
        session, asked = self._driver.session, self._asked
        is_current = asked and asked.batch is session.batch and asked.notation == session.notation
        if self.isVisible() and not is_current:
            self.sources.show_exercise()
            self._check()

    def _invalidate_result(self) -> None:
        """Remove the result on screen, and ignore the one that is being computed."""
        self._asked = self.report = None
        self.verdict.say("Checking…", "")
        self.verdict.status.clear()
        self.answers.show_report(None)  # it stays visible, so that the layout does not jump
        self.comparison.show_given(given_equation(self._driver.session))

    def _check(self) -> None:
        """Even with no answers, so that the worker is ready for the first."""
        self._invalidate_result()
        if self.isVisible():
            session = self._driver.session
            self._asked = Submission(session.batch, self.sources.source, session.notation)
            self.inspector.ask(Question(mark_submission, self._asked, self._take))
            if not self.sources.source:
                self._say("Check my work", WELCOME)

    def _take(self, submission: Submission, news: object) -> None:
        source = submission.source
        if submission is not self._asked or not source:
            return
        if isinstance(news, Report):
            self.report = news
            self.verdict.show_report(news)
            self._show_results()
        elif isinstance(source, Path) and not source.exists():
            self._say(
                f"Waiting for {source.name}",
                f"Run your script in {source.parent}. Each save is checked at once.",
            )
        else:
            reason = (
                f"The check failed: {news.message}." if isinstance(news, Failure) else str(news)
            )
            self._say("That could not be checked.", reason[0].upper() + reason[1:], is_fault=True)
        what = source.name if isinstance(source, Path) else "the typed answers"
        self.verdict.status.setText(f"Looked at {what} at {time.strftime('%H:%M:%S')}")

    def _say(self, headline: str, text: str, is_fault: bool = False) -> None:
        self.report = None
        self.verdict.say(headline, text, is_fault)
        self.verdict.status.clear()
        self._show_results()

    def _show_results(self) -> None:
        self.answers.show_report(self.report)
        self.answers.setVisible(self.report is not None)
        if self.report is None:
            self.comparison.show_given(given_equation(self._driver.session))

    def _compare(self, mark: Mark) -> None:
        assert self._asked
        self.comparison.show_mark(mark, self._asked.batch, self._asked.notation)
