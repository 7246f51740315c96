"""Products and sums of matrices."""

from itertools import islice

import numpy as np

from nnviz.core.arithmetic import Expression, LongSum, Operand
from nnviz.core.code import Code
from nnviz.core.kinds.base import Kind
from nnviz.core.matrix import ALL, Array, Axes, Axis, Region


class Product(Kind):
    def axes(self, *operands: Axes) -> Axes:
        return Axes(operands[0].rows, operands[1].columns)

    def compute(self, out: Array, left: Array, right: Array) -> None:
        # Not matmul: it is 8× slower on a column times a row, which would handicap the loop.
        left.dot(right, out)

    def spell(self, i: int, j: int, left: Operand, right: Operand) -> Expression:
        terms = left.values[i % len(left.values)] * right.values[:, j % right.values.shape[1]]
        return LongSum(terms, lambda k: left.at(i, k) * right.at(k, j))

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(i, ALL), (ALL, j)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {' '.join(operands)}"

    def code(self, *operands: Array) -> Code:
        return Code("{0} @ {1}", "{0} * {1}")


class ProductPlusBias(Kind):
    """The same biases are added to every example: a column of them, or a row."""

    def __init__(self, product: Product | Hadamard) -> None:
        self.product = product

    def axes(self, *operands: Axes) -> Axes:
        return self.product.axes(*operands)

    def compute(self, out: Array, left: Array, right: Array, biases: Array) -> None:
        self.product.compute(out, left, right)
        np.add(out, biases, out)

    def result(self, shape: tuple[int, int], *operands: Array) -> Array:
        """In a wrong pass, it may be the product that is broadcast."""
        left, right, biases = operands
        sums: Array = (left @ right if isinstance(self.product, Product) else left * right) + biases
        return sums

    def spell(self, i: int, j: int, left: Operand, right: Operand, biases: Operand) -> Expression:
        return self.product.spell(i, j, left, right) + biases.at(i, j)

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [*islice(self.product.sources(i, j), 2), (i, j)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{self.product.formula(result, *operands[:2])} + {operands[2]}"

    def code(self, *operands: Array) -> Code:
        return Code.alike("{} + {{2}}").format(self.product.code())


class SumOverExamples(Kind):
    """What a product with the ones would give: `bias` is the axis that holds them alone."""

    def __init__(self, bias: Axis, in_rows: bool) -> None:
        self._bias, self._in_rows = bias, in_rows

    def axes(self, *operands: Axes) -> Axes:
        rows, columns = operands[0]
        return Axes(self._bias, columns) if self._in_rows else Axes(rows, self._bias)

    def compute(self, out: Array, delta: Array) -> None:
        delta.sum(axis=0 if self._in_rows else 1, keepdims=True, out=out)

    def spell(self, i: int, j: int, delta: Operand) -> Expression:
        by_unit, unit = (delta.T, j) if self._in_rows else (delta, i)
        return LongSum(by_unit.values[unit], lambda k: by_unit.at(unit, k))

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(ALL, j) if self._in_rows else (i, ALL)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = Σ {operands[0]}"

    def code(self, *operands: Array) -> Code:
        axis = 0 if self._in_rows else 1
        return Code(f"{{0}}.sum(axis={axis}, keepdims=True)", f"sum({{0}}, {axis + 1})")


class Hadamard(Kind):
    def compute(self, out: Array, left: Array, right: Array) -> None:
        np.multiply(left, right, out)

    def spell(self, i: int, j: int, left: Operand, right: Operand) -> Expression:
        return left.at(i, j) * right.at(i, j)

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {' ⊙ '.join(operands)}"

    def code(self, *operands: Array) -> Code:
        return Code("{0} * {1}", "{0} .* {1}")


class Difference(Kind):
    def compute(self, out: Array, left: Array, right: Array) -> None:
        np.subtract(left, right, out)

    def spell(self, i: int, j: int, left: Operand, right: Operand) -> Expression:
        return left.at(i, j) - right.at(i, j)

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {' − '.join(operands)}"

    def code(self, *operands: Array) -> Code:
        return Code.alike("{0} - {1}")


class Accumulate(Kind):
    """A running sum takes one more term."""

    def compute(self, out: Array, so_far: Array, term: Array) -> None:
        np.add(so_far, term, out)

    def spell(self, i: int, j: int, so_far: Operand, term: Operand) -> Expression:
        return so_far.at(i, j) + term.at(i, j)

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} ← {' + '.join(operands)}"

    def code(self, *operands: Array) -> Code:
        return Code.alike("{0} + {1}")
