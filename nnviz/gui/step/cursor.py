"""The number that the learner is following."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from nnviz.core.matrix import Axes, Axis

BIAS = -1

# The whole mini-batch, the one example of the loop, or the pass with the updated weights.
Scope = Literal["batch", "one", "after"]


class Ref(NamedTuple):
    scope: Scope
    operand: str


@dataclass(frozen=True)
class Cursor:
    """An example and a unit in each layer, which between them pick a cell in every matrix.

    So the place is kept from step to step, through a transpose, and in another notation.
    `on` is the matrix, or None for the step's result. `gap` is the layer of the latest weight.
    """

    example: int = 0
    units: Mapping[int, int] = field(default_factory=dict)
    gap: int = 1
    on: Ref | None = None

    def index(self, axis: Axis) -> int:
        wanted = self.example if axis.of == "examples" else self.unit(axis.layer) + axis.bias
        return min(max(wanted, 0), axis.size - 1)

    def unit(self, layer: int) -> int:
        return self.units.get(layer, 0)

    def cell(self, axes: Axes) -> tuple[int, int]:
        return self.index(axes.rows), self.index(axes.columns)

    def moved_to(self, on: Ref, axes: Axes, cell: tuple[int, int]) -> Cursor:
        example, units = self.example, {}
        for axis, index in zip(axes, cell, strict=True):
            if axis.of == "units":
                units[axis.layer] = index - axis.bias
            elif axis.count > 1:  # the loop's one example stays the one that it is
                example = index
        gap = min(units) if len(units) == 2 else self.gap
        return Cursor(example, {**self.units, **units}, gap, on)

    def released(self) -> Cursor:
        return replace(self, on=None)
