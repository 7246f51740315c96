"""What every kind of operation knows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from itertools import repeat

import numpy as np

from nnviz.core.arithmetic import Expression, Operand
from nnviz.core.code import Code
from nnviz.core.matrix import Array, Axes, Region


class Kind(ABC):
    # Each kind names its own operands in these two.
    compute: Callable[..., None]  # (out, *operands) fills `out`
    spell: Callable[..., Expression]  # (i, j, *operands) is the arithmetic of one cell

    def axes(self, *operands: Axes) -> Axes:
        return operands[0]

    def result(self, shape: tuple[int, int], *operands: Array) -> Array:
        self.compute(out := np.empty(shape), *operands)
        return out

    @abstractmethod
    def formula(self, result: str, *operands: str) -> str:
        """The equation, from the symbols of the result and of the operands."""

    @abstractmethod
    def code(self, *operands: Array) -> Code:
        """The right-hand side, with {0}, {1}, … for the operands."""

    def spellings(self, i: int, j: int, *operands: Operand) -> list[Expression]:
        """Forms of one cell's arithmetic, each equal to the next."""
        return [self.spell(i, j, *operands)]

    def sources(self, i: int, j: int) -> Iterable[Region | None]:
        """For each operand, the cells that make cell (i, j) of the result."""
        return repeat((i, j))
