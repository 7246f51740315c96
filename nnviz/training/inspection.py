"""What can be found out about a network at one moment of its training."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.activations import ONE
from nnviz.core.matrix import Array
from nnviz.data.dataset import Examples
from nnviz.training.engines import LoopEngine, MatrixEngine
from nnviz.training.reports import Moment
from nnviz.training.scoring import Probe, Scorer, class_of


def activations(moment: Moment, X: Array) -> list[Array]:
    """Of each layer after the input, with a column for each row of X."""
    lesson = moment.lesson
    names = [f"a{layer + 1}" for layer in lesson.backprop.gaps]
    unlabelled = Examples(X, np.zeros((len(X), 1)), divisor=ONE)
    results = Probe(lesson, moment.theta, len(X), names).run(unlabelled, np.arange(len(X)))
    return [np.nan_to_num(results[name]) for name in names]  # a run may be about to diverge


@dataclass(frozen=True, eq=False)
class Readings:
    """For each test example: its class, the class read, and by how much that output won."""

    classes: int
    right: Array
    read: Array
    margins: Array

    @cached_property
    def confusion(self) -> Array:
        """Counts, with a row for each right class and a column for each class read."""
        cells = np.bincount(self.right * self.classes + self.read, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    def surest_first(self, chosen: Array) -> Array:
        """The rows of the test set that a mask chooses."""
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self.margins[rows], kind="stable")]


def read_test_set(moment: Moment) -> Iterator[Readings]:
    """A job for a worker. A misreading's margin is over the output that should have won."""
    scorer = Scorer(moment.lesson, moment.theta, moment.lesson.data.test())
    scorer.score()
    a, right, read = scorer.outputs, class_of(scorer.targets), class_of(scorer.outputs)
    if len(a) == 1:
        a = np.vstack([1 - a, a])
    each = np.arange(len(right))
    with np.errstate(all="ignore"):
        margins = a[read, each] - np.where(read == right, 0, a[right, each])
    yield Readings(len(a), right, read, margins)


@dataclass(frozen=True, eq=False)
class Agreement:
    """The gradients that each engine applies for one mini-batch of m examples."""

    m: int
    largest_entry: float
    largest_difference: float
    last_layer: dict[str, Array]


def compare_engines(moment: Moment) -> Iterator[Agreement]:
    """A job for a worker. Each engine gets the moment's weights, and its next mini-batch."""
    lesson = moment.lesson
    rows = lesson.batch_rows(moment.report.updates + 1, shuffled=True)
    gradients = []
    with np.errstate(all="ignore"):
        for kind in (LoopEngine, MatrixEngine):
            engine = kind(
                lesson.backprop, moment.theta, lesson.data.training(), keeps_gradients=True
            )
            engine.learn(rows)
            gradients.append(engine.last_gradients(len(rows)))
        loop, matrix = gradients
        differences = list(map(np.subtract, loop, matrix, strict=True))
    last_layer = {"loop": loop[-1], "matrix": matrix[-1], "difference": differences[-1]}
    yield Agreement(len(rows), _largest(matrix), _largest(differences), last_layer)


def _largest(matrices: list[Array]) -> float:
    return float(np.max([abs(each).max() for each in matrices]))
