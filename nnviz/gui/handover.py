"""What one tab sends to another: a mini-batch, a network or a mistake."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from nnviz.gui.dialogs import refusing
from nnviz.gui.files import Files
from nnviz.gui.shelf import COPY, Entry, Shelf, Tab
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.with_mistakes import trained_with
from nnviz.text.corrections import Correction


class Handover:
    """`show` brings a tab to the screen."""

    def __init__(
        self, window: QWidget, shelf: Shelf, files: Files, show: Callable[[Tab], None]
    ) -> None:
        self._window, self._shelf, self._files, self._show = window, shelf, files, show
        self._step, self._train = shelf.step, shelf.train

    @property
    def is_visiting(self) -> bool:
        """Whether Step holds a copy from Train, just as it came."""
        return self._shelf.chosen[self._step] == COPY and not self._step.session.is_edited

    def step_into(self, batch: MiniBatch) -> None:
        with refusing(self._window, "That mini-batch cannot be stepped through."):
            if self._files.may_drop_in_step(COPY):
                self._shelf.step_into(batch)
                self._show(self._step)

    def step_through(self, correction: Correction) -> None:
        self._show(self._step)
        self._step.suppose(correction)

    def go_to_training(self) -> None:
        if self._train.isVisible() or self.is_visiting:
            self._show(self._train)
        else:
            self._train_network()

    def train_mistake(self, mistake: str) -> None:
        """A few typed examples show little, so Train keeps its own lesson if that will do."""
        is_own = self._step.lesson.data.has_test_set and not self.is_visiting
        if is_own or not trained_with(mistake, self._train.lesson):
            self._train_network()
        self._show(self._train)
        self._train.experiment.make_mistake(mistake)

    def _train_network(self) -> None:
        batch = self._step.session.batch
        title = f"From Step: {'-'.join(map(str, batch.lesson.network.sizes))}"
        theta = batch.theta if batch.number > 1 else batch.lesson.theta
        lesson = replace(batch.lesson, title=title, note="", theta=theta)
        if self._files.may_leave_train():
            self._shelf.open(COPY, Entry(lesson), self._train)
            self._show(self._train)
