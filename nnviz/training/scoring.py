"""Accuracy and cost on a set of examples, and the size of the gradients there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.matrix import Array
from nnviz.core.operation import needed_for
from nnviz.data.batches import in_batches
from nnviz.data.dataset import Examples
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.with_mistakes import testing_pass
from nnviz.training.program import Program

EXAMPLES_AT_ONCE = 250  # few enough to stay in the processor's cache


@dataclass(frozen=True, slots=True)
class Score:
    """`accuracy` is None if the targets are not classes. `cost` is J, with its penalty."""

    accuracy: float | None
    cost: float


class Probe:
    """Computes the wanted results for m examples. It follows `theta` as an engine changes it."""

    def __init__(
        self,
        lesson: Lesson,
        theta: Sequence[Array],
        m: int,
        wanted: list[str],
        given: Sequence[str] = (),
    ) -> None:
        backprop = testing_pass(lesson)
        self.program = Program(backprop, needed_for(wanted, backprop.operations(m)), theta, m)
        self._calls = self.program.calls(wanted, given)

    def run(self, examples: Examples, rows: Array, **given: Array) -> dict[str, Array]:
        # In float32, exp overflows all the time while the weights stay finite.
        with np.errstate(all="ignore"):
            if given:
                for name, values in {**given, "y": examples.targets[rows]}.items():
                    self.program.buffers[name][...] = values
            else:
                self.program.load(examples, rows)
            for call in self._calls:
                call()
        return self.program.buffers


class Scorer:
    """After `score`, `outputs` and `targets` have a column for each example."""

    def __init__(
        self,
        lesson: Lesson,
        theta: Sequence[Array],
        examples: Examples,
        last_sums: Callable[[], Array] | None = None,
    ) -> None:
        self._examples, self._depth, self._last_sums = examples, lesson.network.depth, last_sums
        self._classifies = bool(lesson.data.class_names)
        given = [f"z{self._depth}"] if last_sums else []
        at_once = EXAMPLES_AT_ONCE * (4 if last_sums else 1)
        self._batches = list(in_batches(np.arange(len(examples)), at_once))
        self._probes = {
            m: Probe(lesson, theta, m, ["J"], given) for m in set(map(len, self._batches))
        }
        self.outputs, self.targets = np.empty((2, lesson.data.outputs, len(examples)), np.float32)

    def score(self) -> Score:
        cost, z = 0.0, self._last_sums() if self._last_sums else None
        for rows in self._batches:
            columns = slice(rows[0], rows[-1] + 1)
            given = {} if z is None else {f"z{self._depth}": z[:, columns]}
            results = self._probes[len(rows)].run(self._examples, rows, **given)
            self.outputs[:, columns] = results[f"a{self._depth}"]
            self.targets[:, columns] = results["Y"]
            cost += results["J"].item() * len(rows)
        right = class_of(self.outputs) == self._right_classes
        return Score(float(right.mean()) if self._classifies else None, cost / len(right))

    @cached_property
    def _right_classes(self) -> Array:
        return class_of(self.targets)


class GradientGauge:
    """Always on the same examples, so that neither their noise nor the batch size shows in it."""

    def __init__(self, lesson: Lesson, theta: Sequence[Array]) -> None:
        self._examples = lesson.data.training()
        self._rows = np.arange(min(lesson.data.count, EXAMPLES_AT_ONCE))
        self._names = lesson.backprop.parts("grad{}")
        self._probe = Probe(lesson, theta, len(self._rows), self._names)

    def sizes(self) -> tuple[float, ...]:
        """The root mean square of each layer's ∇."""
        results = self._probe.run(self._examples, self._rows)
        squares = (np.square(results[name], dtype=np.float64) for name in self._names)
        return tuple(float(np.sqrt(each.mean())) for each in squares)


def class_of(outputs: Array) -> Array:
    """For each column. A single output counts as class 1 from 0.5 up."""
    classes: Array = (outputs[0] >= 0.5).astype(int) if len(outputs) == 1 else outputs.argmax(0)
    return classes
