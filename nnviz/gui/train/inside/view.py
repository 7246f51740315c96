"""What the views have in common."""

from collections.abc import Callable, Iterable
from typing import ClassVar, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from nnviz.gui.inspector import Inspector, Question
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.notebook import differences
from nnviz.gui.widgets.parts import Sentence, column, row
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import epoch_text
from nnviz.training.reports import Moment
from nnviz.training.worker import Failure


class InsideView(QWidget):
    title: ClassVar[str]
    help: ClassVar[str]

    opened = Signal(object)  # a mini-batch to step through

    def __init__(self, experiment: Experiment, inspector: Inspector) -> None:
        super().__init__()
        self.experiment, self.inspector = experiment, inspector
        self.caption = Sentence(lines=2)
        content, controls = self.build()
        footer = row(self.caption, *controls, spacing=6, grow=self.caption)
        self.setLayout(column(content, footer, spacing=4, grow=content))

    @staticmethod
    def suits(lesson: Lesson) -> bool:
        return True

    @property
    def moment(self) -> Moment:
        return self.experiment.record.moment(self.experiment.watched_engine)

    def build(self) -> tuple[QWidget | QLayout, list[QWidget]]:
        """The view's picture, and the controls that stand beside its caption."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def say(self, text: str, moment: Moment | None = None) -> None:
        epoch = epoch_text((moment or self.moment).report.epochs_done)
        engine = self.experiment.watched_engine.capitalize()
        self.caption.setText(f"{engine} engine, epoch {epoch}. {text}")


class AskingView[Answer](InsideView):
    """Shows a worker's answer, which may be for a moment just past."""

    job: Callable[[Moment], Iterable[Answer]]
    answered: tuple[Moment, Answer] | None = None

    def refresh(self) -> None:
        if self.answered and not self._is_of_this_run(self.answered[0]):
            self.answered = None
        self.show_answer()
        if not self.answered or self.answered[0] is not self.moment:
            self.inspector.ask(Question(type(self).job, self.moment, self._take))

    def show_answer(self) -> None:
        raise NotImplementedError

    def _is_of_this_run(self, moment: Moment) -> bool:
        lesson = self.experiment.lesson
        return moment.lesson.batch_size == lesson.batch_size and not differences(
            moment.lesson, lesson
        )

    def _take(self, moment: Moment, answer: object) -> None:
        if isinstance(answer, Failure):
            self.caption.setText(f"This view failed: {answer.message}. Choose it again to retry.")
        elif self._is_of_this_run(moment):
            self.answered = moment, cast(Answer, answer)
            self.show_answer()
