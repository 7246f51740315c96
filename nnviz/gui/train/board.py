"""The four cards that show the experiment, and how often each is drawn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnviz.gui.train.charts import LearningChart, TimeChart
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.inside.boundary import BoundaryView
from nnviz.gui.train.inside.panel import InsidePanel
from nnviz.gui.train.runs_panel import RunsPanel
from nnviz.gui.widgets.halves import Halves
from nnviz.gui.widgets.parts import holder, plain_button, row
from nnviz.gui.widgets.throttle import Throttle

LOWER_ROW_MS = 90


class Board(Halves):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__("train_divider")
        self._experiment = experiment
        self.enlarge_buttons = [plain_button("Enlarge", "small") for _ in range(2)]
        self.learning, self.time = LearningChart(experiment), TimeChart(experiment)
        self.runs = RunsPanel(experiment, self.enlarge_buttons[0])
        self.inside = InsidePanel(experiment, self.enlarge_buttons[1])
        self._lower = self.runs, self.inside
        for button, card in zip(self.enlarge_buttons, self._lower, strict=True):
            button.setToolTip("Give this card all the room, or give it back (Page Down)")
            button.clicked.connect(partial(self._toggle, card))
        self.upper, self._lower_row = (
            _shared(self.learning, self.time, 60),
            _shared(*self._lower, 46),
        )
        self.fill(self.upper, self._lower_row, upper_percent=53)
        self._is_presenting = False
        self._enlarged: QWidget | None = None
        self._before: QWidget | None = None  # the one enlarged when a presentation began
        self._throttles = [
            Throttle(self, LOWER_ROW_MS, show) for show in (self._show_runs, self._show_inside)
        ]

    def show_runs(self, urgent: bool = False) -> None:
        """The small cards follow the large ones a little less often."""
        if self.learning.isVisible():
            self.learning.show_runs()
            self.time.show_runs()
        for throttle in self._throttles:
            throttle.run() if urgent else throttle.request()

    def enlarge(self, card: QWidget | None) -> None:
        self._enlarged = card
        self.upper.setVisible(not card)
        self._lower_row.setVisible(bool(card) or not self._is_presenting)
        for each, button in zip(self._lower, self.enlarge_buttons, strict=True):
            each.setVisible(card in (None, each))
            button.setText("Shrink" if card else "Enlarge")
        self.show_runs(urgent=True)

    def turn(self, by: int) -> None:
        """Through the plots, the view inside and the runs, each with all the room."""
        cards = None, self.inside, self.runs
        self.enlarge(cards[(cards.index(self._enlarged) + by) % len(cards)])

    def set_presenting(self, presenting: bool) -> None:
        """The two main plots alone, unless a card is enlarged."""
        self._is_presenting = presenting
        if presenting:
            self._before = self._enlarged
        self.enlarge(self._before)
        if not self._before:
            self.present_lesson()

    def present_lesson(self) -> None:
        """A boundary is there to be seen."""
        if self._is_presenting:
            self.enlarge(self.inside if BoundaryView.suits(self._experiment.lesson) else None)

    def _toggle(self, card: QWidget) -> None:
        self.enlarge(None if self._enlarged else card)

    def _show_runs(self) -> None:
        if self.runs.isVisible():
            self.runs.show_runs()

    def _show_inside(self) -> None:
        if self.inside.isVisible():
            self.inside.show_run()


def _shared(left: QWidget, right: QWidget, left_percent: int) -> QWidget:
    layout = row(left, right)
    layout.setStretch(0, left_percent)
    layout.setStretch(1, 100 - left_percent)
    return holder(layout)
