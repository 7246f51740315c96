"""Offers the mistakes that can be made at this step, and those of the other steps."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nnviz.gui.step.driver import Driver
from nnviz.gui.step.what_if.state import WhatIf
from nnviz.gui.widgets.parts import pop_up_under
from nnviz.lessons.with_mistakes import rewriter_for
from nnviz.mistakes.table import MISTAKES
from nnviz.text.mistakes import WORDINGS


class MistakeMenu(QMenu):
    def __init__(self, driver: Driver, parent: QWidget) -> None:
        super().__init__(parent)
        self._driver = driver
        self.others = QMenu("At other steps", self)

    def offer(self, beside: QWidget) -> None:
        self._fill()
        pop_up_under(beside, self)

    def _fill(self) -> None:
        session = self._driver.session
        rewriter = rewriter_for(session.lesson, session.trace)
        step = session.operation.name if session.operation else ""
        possible = [each for each in MISTAKES if any(rewriter.slips(each))]
        here = [each for each in possible if rewriter.offered_at(step, each)]
        self.clear()
        self.others.clear()
        self.addAction("What if I…").setEnabled(False)
        for mistake in possible:
            menu = self if mistake in here or not here else self.others
            menu.addAction(f"{WORDINGS[mistake].deed}?", partial(self._make, mistake, step))
        if here:
            self.addSeparator()
            self.addMenu(self.others)

    def _make(self, mistake: str, step: str) -> None:
        self._driver.do(
            lambda session: session.suppose(
                WhatIf.find(session.lesson, session.trace, mistake, step)
            )
        )
