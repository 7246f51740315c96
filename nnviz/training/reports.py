"""What a run tells of itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnviz.core.matrix import Array
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.training.scoring import Score


@dataclass(frozen=True, slots=True)
class Report:
    """`share` of epoch number `epoch` is done, and took `seconds` of shuffling and training.

    `updates` and `total_seconds` count from the start of the run. `score` is on the test set.
    """

    epoch: int = 1
    share: float = 0.0
    seconds: float = 0.0
    updates: int = 0
    total_seconds: float = 0.0
    score: Score | None = None
    training_score: Score | None = None
    gradient_sizes: tuple[float, ...] = ()
    diverged: bool = False

    @property
    def epochs_done(self) -> float:
        return self.epoch - 1 + self.share

    @property
    def ends_epoch(self) -> bool:
        return self.share == 1 and not self.diverged


@dataclass(frozen=True, eq=False)
class Moment:
    """A run between two updates: all that it takes to look inside it, or to go on with it."""

    lesson: Lesson
    report: Report
    theta: Sequence[Array]

    def next_batch(self) -> MiniBatch:
        theta = [weights.astype(float) for weights in self.theta]
        return MiniBatch.of(self.lesson, self.report.updates + 1, theta, shuffled=True)


def divergence_message(epoch: int) -> str:
    return (
        f"Training diverged in epoch {epoch}: the weights or the cost grew past what float32 "
        "can hold. Try a smaller learning rate η."
    )
