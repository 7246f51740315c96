"""Checks one gradient by the forward pass alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.arithmetic import Cell, Expression, Number
from nnviz.core.matrix import Array
from nnviz.core.trace import Trace

NUDGE = 1e-4
CURVE_POINTS = 33


@dataclass(frozen=True)
class Proof:
    """`cell` is one weight or bias."""

    trace: Trace
    cell: Cell

    @property
    def weight(self) -> float:
        return float(self.trace[self.cell.name][self.cell[1:]])

    @property
    def by_backprop(self) -> float:
        return float(self.trace[self.cell.name.replace("Theta", "grad")][self.cell[1:]])

    @cached_property
    def by_nudging(self) -> Expression:
        """The central difference, (J(w + ε) − J(w − ε)) / 2ε."""
        above, below = self._costs(self.weight + np.array([NUDGE, -NUDGE]))
        return (Number(above) - Number(below)) / (Number(2) * NUDGE)

    @property
    def difference(self) -> float:
        return abs(self.by_nudging.evaluate(float) - self.by_backprop)

    @property
    def confirms(self) -> bool:
        return self.difference < 1e-4 * abs(self.by_backprop)

    @property
    def contradicts(self) -> bool:
        """By more than curvature and the rounding of J do to a central difference."""
        return not self.confirms and self.difference > 1e-8 * max(1, abs(self.trace.J))

    @cached_property
    def curve(self) -> tuple[Array, Array]:
        """Values of the weight on both sides of its own, and J at each."""
        reach = max(2, abs(self.weight) / 2)
        weights = self.weight + np.linspace(-reach, reach, CURVE_POINTS)
        return weights, self._costs(weights)

    def _costs(self, weights: Array) -> Array:
        matrix, costs = self.trace[self.cell.name].copy(), []
        for weight in weights:
            matrix[self.cell[1:]] = weight
            costs.append(self.trace.cost_with({self.cell.name: matrix}).J)
        return np.array(costs)
