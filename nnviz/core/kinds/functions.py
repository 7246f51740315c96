"""Operations that apply an activation, its slope, or a cost."""

import numpy as np

from nnviz.core.activations import Activation, Function
from nnviz.core.arithmetic import Expression, Operand
from nnviz.core.code import Code, axis_of
from nnviz.core.costs import Cost, Form
from nnviz.core.kinds.base import Kind
from nnviz.core.matrix import ALL, Array, Region

LARGEST_EXPONENT = 30  # past here a softmax is written shifted, as exp(z) is too long to read
SATURATED = 1e-6  # an output this near to 0 or 1 has too few digits left to take its log

FIRST, SECOND, THIRD = map(Code.alike, ("{0}", "{1}", "{2}"))


class Activate(Kind):
    def __init__(self, activation: Activation, in_rows: bool = False) -> None:
        self.activation, self._in_rows = activation, in_rows
        self._apply = activation.function.compute

    def compute(self, out: Array, z: Array) -> None:
        if self._in_rows:
            z, out = z.T, out.T
        self._apply(z, out)

    def spell(self, i: int, j: int, z: Operand) -> Expression:
        if self._in_rows:
            z, i, j = z.T, j, i
        return self._function(z.values[:, j]).spell(z, i, j)

    def sources(self, i: int, j: int) -> list[Region | None]:
        if self.activation.slope:
            return [(i, j)]
        return [(i, ALL) if self._in_rows else (ALL, j)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {self.activation.symbol}({operands[0]})"

    def code(self, *operands: Array) -> Code:
        return self._function(operands[0]).code.format(z=FIRST, axis=axis_of(self._in_rows))

    def _function(self, z: Array) -> Function:
        shifted = self.activation.shifted
        return shifted if shifted and abs(z).max() > LARGEST_EXPONENT else self.activation.function


class Slope(Kind):
    def __init__(self, activation: Activation) -> None:
        assert activation.slope
        self.activation, self._slope = activation, activation.slope

    def compute(self, out: Array, z: Array, a: Array) -> None:
        self._slope.compute(a, out)

    def spell(self, i: int, j: int, z: Operand, a: Operand) -> Expression:
        return self._slope.spell(z.at(i, j), a.at(i, j))

    def spellings(self, i: int, j: int, *operands: Operand) -> list[Expression]:
        """First from z, which is the matrix in the formula, and then from a."""
        z = operands[0].at(i, j)
        a = Expression(f"{self.activation.symbol}({{}})", self._activate, z)
        return [self._slope.spell(z, a), self.spell(i, j, *operands)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {self.activation.symbol}′({operands[0]})"

    def code(self, *operands: Array) -> Code:
        return self._slope.code.format(z=FIRST, a=SECOND)

    def _activate(self, z: float) -> float:
        a = np.empty(())
        self.activation.function.compute(np.array(z), a)
        return float(a)


class EachCost(Kind):
    def __init__(self, cost: Cost, in_rows: bool = False) -> None:
        self._cost, self._in_rows = cost, in_rows

    def compute(self, out: Array, a: Array, Y: Array, z: Array) -> None:
        if self._in_rows:
            out, a, Y, z = out.T, a.T, Y.T, z.T
        out[...] = self._cost.each(a, Y, z)

    def spell(self, i: int, j: int, a: Operand, Y: Operand, z: Operand) -> Expression:
        if self._in_rows:
            a, Y, z, i, j = a.T, Y.T, z.T, j, i
        if a.values.shape != Y.values.shape:  # in a wrong pass
            z = z._replace(values=np.broadcast_arrays(z.values, Y.values)[0])
        return self._form(np.array(a.at(i, j).value)).spell(a, Y, z, i, j)

    def formula(self, result: str, *operands: str) -> str:
        a, Y = operands
        return f"{result} = {self._cost.formula.format(a=a, Y=Y)}"

    def code(self, *operands: Array) -> Code:
        code = self._form(operands[0]).code
        return code.format(a=FIRST, Y=SECOND, z=THIRD, axis=axis_of(self._in_rows))

    def _form(self, a: Array) -> Form:
        from_z = self._cost.from_z
        return from_z if from_z and np.minimum(a, 1 - a).min() < SATURATED else self._cost.plain
