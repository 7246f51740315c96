"""One mini-batch run once in float64, with every value kept. Stepping is an index into it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np

from nnviz.core.arithmetic import Cell, Expression, Operand
from nnviz.core.backprop import Backprop
from nnviz.core.code import TRANSPOSED, Code
from nnviz.core.errors import InputError
from nnviz.core.kinds.moves import Move
from nnviz.core.matrix import Array, Matrix, Region, base_name, look_up, turned_as
from nnviz.core.memory import require_memory
from nnviz.core.operation import Operation, infer_axes, needed_for


@dataclass(frozen=True, eq=False)
class Trace:
    backprop: Backprop
    operations: tuple[Operation, ...]
    matrices: Mapping[str, Matrix]

    def __getitem__(self, operand: str) -> Array:
        return look_up(self.matrices, operand).values

    @property
    def m(self) -> int:
        return len(self["X"])

    @property
    def J(self) -> float:
        return float(self["J"].item())

    @property
    def grad(self) -> list[Array]:
        return self.like_theta("grad{}")

    @property
    def theta_after(self) -> list[Array]:
        return self.like_theta("Theta{}_new")

    @cached_property
    def after(self) -> Trace:
        """The forward pass and the cost once more, with the updated weights."""
        return self.cost_with(self.backprop.split(self.theta_after))

    def like_theta(self, pattern: str) -> list[Array]:
        """A matrix for each layer, with the biases in its first column, whatever the notation."""
        parts, join = self.backprop.parts, self.backprop.join
        return [join(*(self[name] for name in parts(pattern, gap))) for gap in self.backprop.gaps]

    def cost_with(self, given: Mapping[str, Array]) -> Trace:
        """The pass as far as J, with other weights. What they cannot change is not run again."""
        operations, stale = needed_for(["J"], self.operations), set(given)
        for operation in operations:
            if not stale.isdisjoint(operation.needs):
                stale.add(operation.name)
        names = [*self.backprop.given_axes(self.m), *(operation.name for operation in operations)]
        matrices = {name: self.matrices[name] for name in names}
        matrices |= {name: Matrix(given[name], matrices[name].axes) for name in given}
        rerun = [operation for operation in operations if operation.name in stale]
        return Trace(self.backprop, tuple(operations), _run(rerun, matrices))

    def extended(self, operations: Sequence[Operation], **given: Matrix) -> Trace:
        matrices = _run(operations, {**self.matrices, **given})
        return Trace(self.backprop, (*self.operations, *operations), matrices)

    def maker(self, name: str) -> Operation | None:
        """The operation whose result this is; None for what is given."""
        return next((each for each in reversed(self.operations) if each.name == name), None)

    def symbol(self, operand: str) -> str:
        return self.backprop.notation.symbol(operand)

    def formula(self, operation: Operation) -> str:
        return operation.kind.formula(*map(self.symbol, (operation.name, *operation.operands)))

    def code(self, operation: Operation) -> Code:
        def variable(operand: str) -> Code:
            name = Code.alike(self.backprop.notation.variable(base_name(operand)))
            return name if operand == base_name(operand) else TRANSPOSED.format(name)

        template = operation.kind.code(*(self[name] for name in operation.inputs))
        right = template.format(*map(variable, operation.inputs))
        return Code("{} = {}", "{} = {};").format(variable(operation.name), right)

    def spellings(self, cell: Cell) -> list[Expression]:
        """The arithmetic of one cell, in one or more forms. A given cell has none."""
        if not (operation := self.maker(cell.name)):
            return []
        named = {name: Operand(name, self[name]) for name in operation.needs}
        operands = (look_up(named, name) for name in operation.inputs)
        return operation.kind.spellings(cell.row, cell.column, *operands)

    def sources(self, cell: Cell) -> Iterator[tuple[str, Region]]:
        """The matrices that a cell is made from, and where in each."""
        if operation := self.maker(cell.name):
            regions = operation.kind.sources(cell.row, cell.column)
            for operand, region in zip(operation.operands, regions, strict=False):
                if region:
                    own = _before_broadcasting(region, self[operand].shape)
                    yield base_name(operand), turned_as(operand, own)


def trace(backprop: Backprop, theta: Sequence[Array], X: Array, y: Array) -> Trace:
    """For X of m × inputs, and y of m × 1 class numbers or m × outputs targets."""
    operations = backprop.operations(len(X))
    advice = "Use a smaller batch size or network."
    require_memory(_estimate_bytes(backprop, len(X)), "tracing this mini-batch", advice)
    result = run(backprop, operations, {"X": X, "y": y, **backprop.split(theta)})
    _refuse_overflow(result, "")
    _refuse_overflow(result.after, " after the update")
    return result


def _estimate_bytes(backprop: Backprop, m: int) -> int:
    """Return the peak memory of a trace of `m` examples, with the forward pass after its update."""
    inputs, *units = backprop.network.sizes
    # The matrices of each shape that the longest pass keeps, and its temporaries.
    return 8 * (m * (4 * inputs + 12 * sum(units)) + 6 * backprop.network.weight_count)


def run(backprop: Backprop, operations: Sequence[Operation], given: Mapping[str, Array]) -> Trace:
    axes = backprop.given_axes(len(given["X"]))
    copies = {name: _fixed(np.array(given[name], np.float64, order="C")) for name in axes}
    matrices = {name: Matrix(copies[name], axes[name]) for name in axes}
    return Trace(backprop, tuple(operations), _run(operations, matrices))


def _run(operations: Sequence[Operation], matrices: dict[str, Matrix]) -> Mapping[str, Matrix]:
    axes = infer_axes(operations, {name: matrix.axes for name, matrix in matrices.items()})
    with np.errstate(all="ignore"):
        for operation in operations:
            own = axes[operation.name]
            inputs = [look_up(matrices, name).values for name in operation.inputs]
            values = operation.kind.result(own.shape, *inputs)
            matrices[operation.name] = Matrix(_fixed(values), own)
    return MappingProxyType(matrices)


def _fixed(values: Array) -> Array:
    values.flags.writeable = False
    return values


def _before_broadcasting(region: Region, shape: tuple[int, ...]) -> Region:
    """A single row or column stands in every place."""
    rows, columns = (
        index if size > 1 or isinstance(index, slice) else 0
        for index, size in zip(region, shape, strict=True)
    )
    return rows, columns


def _refuse_overflow(trace: Trace, when: str) -> None:
    for operation in trace.operations:
        if not isinstance(operation.kind, Move) and not np.isfinite(trace[operation.name]).all():
            raise InputError(
                f"the values of {trace.symbol(operation.name)} overflow{when}, past 1e308. "
                "Use a smaller η, or smaller weights and inputs."
            )
