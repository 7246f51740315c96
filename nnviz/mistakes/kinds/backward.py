"""Wrong slopes, and wrong sums over the examples."""

import numpy as np

from nnviz.core.activations import ACTIVATIONS
from nnviz.core.arithmetic import Expression, Number, Operand
from nnviz.core.code import Code
from nnviz.core.kinds.algebra import Product, SumOverExamples
from nnviz.core.kinds.base import Kind
from nnviz.core.kinds.functions import FIRST, Activate, Slope
from nnviz.core.matrix import ALL, Array, Region

LAST = slice(-1, None)


class SlopeAt(Kind):
    """The slope's function of z, given something else."""

    def __init__(self, activation: str) -> None:
        self._name = activation
        self._activate = Activate(ACTIVATIONS[activation])
        self._slope = Slope(ACTIVATIONS[activation])

    def compute(self, out: Array, x: Array) -> None:
        self._activate.compute(a := np.empty_like(out), x)
        self._slope.compute(out, x, a)

    def spell(self, i: int, j: int, x: Operand) -> Expression:
        return self._slope.spellings(i, j, x, x)[0]

    def formula(self, result: str, *operands: str) -> str:
        return self._slope.formula(result, *operands)

    def code(self, *operands: Array) -> Code:
        return Code(f"{self._name}_prime({{0}})", f"{self._name}Gradient({{0}})")


class SlopeFromA(Kind):
    """The slope's formula in a, such as a(1 − a), for an a that has no such z behind it."""

    def __init__(self, activation: str) -> None:
        self._slope = Slope(ACTIVATIONS[activation])

    def compute(self, out: Array, a: Array) -> None:
        self._slope.compute(out, a, a)

    def spell(self, i: int, j: int, a: Operand) -> Expression:
        return self._slope.spell(i, j, a, a)

    def formula(self, result: str, *operands: str) -> str:
        slope, a = self._slope.activation.slope, Expression(operands[0], float)
        assert slope
        tokens = slope.spell(a, a).tokens()
        text = "".join(each if isinstance(each, str) else f"{each.value:g}" for each in tokens)
        return f"{result} = {text.replace('·', '⊙')}"

    def code(self, *operands: Array) -> Code:
        return self._slope.code().format(FIRST, FIRST)


class SumOfAll(SumOverExamples):
    """The one number stands in for every bias."""

    def compute(self, out: Array, delta: Array) -> None:
        out.fill(delta.sum())

    def spell(self, i: int, j: int, delta: Operand) -> Expression:
        return delta.total()

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(ALL, ALL)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = ΣΣ {operands[0]}"

    def code(self, *operands: Array) -> Code:
        return Code("{0}.sum()", "sum({0}(:))")


class ProductWithSumOfAll(Product):
    """Δ, with the sum of all of δ in each cell of its bias column."""

    def compute(self, out: Array, left: Array, right: Array) -> None:
        super().compute(out, left, right)
        out[:, 0] = left.sum()

    def spell(self, i: int, j: int, left: Operand, right: Operand) -> Expression:
        return super().spell(i, j, left, right) if j else left.total()

    def sources(self, i: int, j: int) -> list[Region | None]:
        return super().sources(i, j) if j else [(ALL, ALL), None]

    def formula(self, result: str, *operands: str) -> str:
        return f"{super().formula(result, *operands)}, biases: ΣΣ {operands[0]}"

    def code(self, *operands: Array) -> Code:
        return Code(
            "np.c_[np.full(len({0}), {0}.sum()), ({0} @ {1})[:, 1:]]",
            "[repmat(sum(sum({0})), rows({0}), 1), ({0} * {1})(:, 2:end)]",
        )


class LastProduct(Product):
    """The last example's term of the sum, which is all that a loop keeps if it does not add."""

    def compute(self, out: Array, left: Array, right: Array) -> None:
        np.multiply(left[:, -1:], right[-1:], out)

    def spell(self, i: int, j: int, left: Operand, right: Operand) -> Expression:
        last = len(right.values) - 1
        return left.at(i, last) * right.at(last, j)

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(i, LAST), (LAST, j)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{super().formula(result, *operands)}, the last example alone"

    def code(self, *operands: Array) -> Code:
        return Code("{0}[:, -1:] @ {1}[-1:]", "({0})(:, end) * ({1})(end, :)")


class LastExample(SumOverExamples):
    def compute(self, out: Array, delta: Array) -> None:
        out[...] = delta[-1:] if self._in_rows else delta[:, -1:]

    def spell(self, i: int, j: int, delta: Operand) -> Expression:
        value = delta.values[-1, j] if self._in_rows else delta.values[i, -1]
        return Number(value, note="the last example’s")

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(LAST, j) if self._in_rows else (i, LAST)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {operands[0]}, the last example alone"

    def code(self, *operands: Array) -> Code:
        if self._in_rows:
            return Code("{0}[-1:]", "{0}(end, :)")
        return Code("{0}[:, -1:]", "{0}(:, end)")
