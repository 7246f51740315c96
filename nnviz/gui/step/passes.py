"""What the screen works out from a mini-batch's trace, each when it is first needed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from nnviz.core.arithmetic import Cell
from nnviz.core.kinds.algebra import Accumulate
from nnviz.core.kinds.learning import MeanCost
from nnviz.core.kinds.moves import ZeroBiases
from nnviz.core.operation import Operation, Role
from nnviz.core.proof import Proof
from nnviz.core.trace import Trace
from nnviz.training.one_by_one import OneByOne


class Passes:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.shown = trace.extended(
            [part for each in trace.operations for part in _parts(trace, each)]
        )
        self._one: tuple[int, Trace] | None = None
        self._proof: Proof | None = None

    def one(self, example: int) -> Trace:
        if not (self._one and self._one[0] == example):
            self._one = example, self._loop.trace_of(example)
        return self._one[1]

    def proof(self, cell: Cell) -> Proof:
        if not (self._proof and self._proof.cell == cell):
            self._proof = Proof(self._trace, cell)
        return self._proof

    @cached_property
    def _loop(self) -> OneByOne:
        return OneByOne(self._trace)


def _parts(trace: Trace, operation: Operation) -> Iterator[Operation]:
    """A matrix of its own for each part of a formula that the screen draws apart."""
    backprop, kind = trace.backprop, operation.kind
    first, *others = operation.operands
    zeroes_biases = {Role.GRADIENT: backprop.penalty, Role.UPDATE: backprop.frozen_biases}
    if isinstance(kind, MeanCost) and kind.penalty:
        # The penalty as one number says more than every Θ side by side.
        yield replace(operation, name="mean", kind=MeanCost(kind.m), operands=(first,))
        yield replace(operation, name="penalty", kind=kind.penalty, operands=tuple(others))
        yield replace(operation, kind=Accumulate(), operands=("mean", "penalty"))
    elif backprop.notation.has_ones and zeroes_biases.get(operation.role):
        zeroed = f"{others[0]}_0"
        yield replace(operation, name=zeroed, kind=ZeroBiases(), operands=tuple(others))
        yield replace(operation, operands=(first, zeroed))
