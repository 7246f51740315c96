"""All that a lesson file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch

if TYPE_CHECKING:
    from nnviz.files.run_fields import SavedRun

# What a teacher can hide.
CONTROLS = {
    "edit": "Editing the network, its settings and its cells",
    "notation": "The choice of notation",
    "views": "Loop, Proof and Quiz",
    "what-if": "What if I…",
    "code": "Each step’s line of code",
    "settings": "The settings in Train, but for the batch size",
    "train": "The Train tab",
    "check": "The Check tab",
}
MOST_PINS = 6
START, END = "start", "end"  # the places in a pass that are no step
KEEPING_THE_BATCH = {"hidden", "output", "cost", "eta", "lambda", "biases", "epochs"}


@dataclass(frozen=True, eq=False)
class Document:
    """`lesson` is that of the tab in front, and `other` that of the tab behind.

    `batch` is where Step stands, and `step` how far it has come in that. `file_digest` is the
    hash of the file that it was read from.
    """

    lesson: Lesson
    batch: MiniBatch | None = None
    notation: str | None = None
    step: str = START
    hide: tuple[str, ...] = ()
    in_train: bool = False
    other: Lesson | str | None = None  # a built-in one by its name
    runs: Sequence[SavedRun] = ()
    file_digest: bytes = b""

    def mini_batch(self) -> MiniBatch:
        """The one to trace, check or export."""
        if self.batch and self.batch.lesson is self.lesson:
            return self.batch
        return MiniBatch.of(self.lesson)

    def in_notation(self, notation: str) -> Document:
        """Another notation may lack the step."""
        step = self.step if notation == (self.notation or "theta") else START
        return replace(self, notation=notation, step=step)

    def changed(self, settings: Mapping[str, object]) -> Document:
        if not settings:
            return self
        lesson, batch = self.lesson.changed(settings), self.batch
        if batch and batch.lesson is self.lesson:
            batch = replace(batch, lesson=lesson) if settings.keys() <= KEEPING_THE_BATCH else None
        return replace(self, lesson=lesson, batch=batch)
