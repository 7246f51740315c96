"""The ways to learn from a mini-batch. All make the same update."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import DTypeLike

from nnviz.core.backprop import Backprop
from nnviz.core.matrix import Array, base_name, look_up
from nnviz.core.operation import needed_for
from nnviz.data.dataset import Examples
from nnviz.training.fusing import add_multiple, add_product
from nnviz.training.program import Call, Program
lazy from nnviz.training.compiled.engine import CompiledEngine

NUMPY_ENGINES = ("loop", "matrix")
ENGINES = (*NUMPY_ENGINES, "compiled")
MOST_IN_ONE_PASS = 24  # examples; for more, the product alone is quicker in NumPy

Learner = Callable[[Array], None]


class Engine(ABC):
    """Owns a copy of the weights, `theta`, and changes it in place."""

    theta: list[Array]

    def learn(self, rows: Array) -> None:
        """One update, from the examples in these rows."""
        self.learner(len(rows))[0](rows)

    @abstractmethod
    def learner(self, m: int) -> tuple[Learner, int]:
        """For mini-batches of m examples, with the most rows that one call of it should get."""

    def last_sums(self, examples: Examples) -> Callable[[], Array] | None:
        """A quicker way to the last layer's z, for scoring, if the engine has one."""
        return None


class NumPyEngine(Engine):
    """Runs the pass's own list of operations.

    Unless it `keeps_gradients`, a plain update goes from Δ, or from its factors, straight to Θ.
    """

    def __init__(
        self,
        backprop: Backprop,
        theta: Sequence[Array],
        examples: Examples,
        dtype: DTypeLike = np.float32,
        keeps_gradients: bool = False,
    ) -> None:
        self.theta = [np.array(weights, dtype, order="C") for weights in theta]
        self._backprop = backprop
        self._examples = examples
        self._sums = backprop.parts("Delta{}")
        self._updated = backprop.parts("Theta{}_new")
        is_plain = type(backprop) is Backprop and not (backprop.penalty or backprop.frozen_biases)
        self._fuses = is_plain and not keeps_gradients
        self._bound: dict[int, tuple[Learner, Program]] = {}

    def learner(self, m: int) -> tuple[Learner, int]:
        return self.prepare(m)[0], m

    def prepare(self, m: int) -> tuple[Learner, Program]:
        if m not in self._bound:
            self._bound[m] = self._bind(m)
        return self._bound[m]

    def last_gradients(self, m: int) -> list[Array]:
        """What the latest update from m examples applied."""
        assert not self._fuses, "only an engine that keeps its gradients has them"
        buffers = self.prepare(m)[1].buffers
        return [buffers[name] for name in self._backprop.parts("grad{}")]

    @abstractmethod
    def _bind(self, m: int) -> tuple[Learner, Program]:
        """With the program that makes the update."""

    def _program(self, m: int, width: int, wanted: list[str]) -> Program:
        operations = needed_for(wanted, self._backprop.operations(m))
        return Program(self._backprop, operations, self.theta, width)

    def _runner(self, program: Program, calls: list[Call]) -> Learner:
        load, examples = program.load, self._examples

        def run(rows: Array) -> None:
            load(examples, rows)
            for call in calls:
                call()

        return run

    def _update_calls(self, program: Program, m: int) -> list[Call]:
        """From the sums Δ to the new weights."""
        if self._fuses:
            sums = (program.buffers[name] for name in self._sums)
            return list(map(add_multiple, self.theta, repeat(-self._backprop.eta / m), sums))
        keep = [
            partial(np.copyto, weights, program.buffers[name])
            for weights, name in zip(self.theta, self._updated, strict=True)
        ]
        return [*program.calls(self._updated, given=self._sums), *keep]

    def _adding_sums(self, program: Program, targets: list[Array], factor: float) -> list[Call]:
        """The pass as far as the factors of each Δ, then their products, added to the targets."""
        factors = [program.operands(name) for name in self._sums]
        calls = program.calls(base_name(name) for pair in factors for name in pair)
        for target, pair in zip(targets, factors, strict=True):
            calls.append(add_product(target, factor, *(look_up(program.buffers, n) for n in pair)))
        return calls

    def _bind_whole(self, m: int) -> tuple[Learner, Program]:
        program = self._program(m, m, self._updated)
        if self._fuses and m <= MOST_IN_ONE_PASS:
            calls = self._adding_sums(program, self.theta, -self._backprop.eta / m)
        else:
            calls = program.calls(self._sums) + self._update_calls(program, m)
        return self._runner(program, calls), program


class MatrixEngine(NumPyEngine):
    """One pass for the whole mini-batch."""

    def _bind(self, m: int) -> tuple[Learner, Program]:
        return self._bind_whole(m)


class LoopEngine(NumPyEngine):
    """One pass for each example, with the gradients summed, and then one update."""

    def _bind(self, m: int) -> tuple[Learner, Program]:
        if m == 1:
            return self._bind_whole(m)
        first, later = self._program(m, 1, self._updated), self._program(m, 1, self._sums)
        sums = [first.buffers[name] for name in self._sums]
        start_sum = self._runner(first, first.calls(self._sums))
        add_to_sum = self._runner(later, self._adding_sums(later, sums, 1))
        update = self._update_calls(first, m)

        def learn(rows: Array) -> None:
            start_sum(rows[:1])
            for example in range(1, m):
                add_to_sum(rows[example : example + 1])
            for call in update:
                call()

        return learn, first


def make_engine(
    name: str, backprop: Backprop, theta: Sequence[Array], examples: Examples
) -> Engine:
    if name == "compiled":
        return CompiledEngine(backprop, theta, examples)
    return (LoopEngine if name == "loop" else MatrixEngine)(backprop, theta, examples)
