"""One mini-batch of a lesson, with the weights that it meets."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnviz.core.matrix import Array
from nnviz.core.notation import THETA, Notation
from nnviz.core.separate_biases import in_notation
from nnviz.core.trace import Trace, trace
from nnviz.lessons.lesson import Lesson


@dataclass(frozen=True, eq=False)
class MiniBatch:
    """`number` counts from 1. X and y come from these `rows` of the lesson's data."""

    lesson: Lesson
    number: int
    theta: Sequence[Array]
    rows: Array
    X: Array
    y: Array

    @classmethod
    def of(
        cls,
        lesson: Lesson,
        number: int = 1,
        theta: Sequence[Array] | None = None,
        shuffled: bool = False,
    ) -> MiniBatch:
        """A data set is always shuffled, as in training. Typed examples keep their order."""
        rows = lesson.batch_rows(number, shuffled or lesson.data.has_test_set)
        X, y = lesson.data.training().select(rows)
        return cls(lesson, number, theta or lesson.start_theta(), rows, X, y)

    def trace(self, notation: Notation = THETA) -> Trace:
        return trace(in_notation(self.lesson.backprop, notation), self.theta, self.X, self.y)

    def following(self, theta_after: Sequence[Array]) -> MiniBatch:
        return MiniBatch.of(self.lesson, self.number + 1, theta_after)
