"""The arithmetic behind one cell, kept as a tree so that it can be shown as well as worked out."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from nnviz.core.matrix import Array

# How tightly each form binds, which decides where brackets go.
SUM, PRODUCT, SIGN, POWER, ATOM = range(5)


class Cell(NamedTuple):
    name: str
    row: int
    column: int


class Expression:
    """`text` has a {} for each of its `parts`, which `function` takes as numbers."""

    def __init__(
        self, text: str, function: Callable[..., Any], *parts: Expression, binding: int = ATOM
    ) -> None:
        self.text, self.function, self.parts, self.binding = text, function, parts, binding

    def evaluate(self, rounded: Callable[[float], float]) -> float:
        return float(self.function(*(np.float64(part.evaluate(rounded)) for part in self.parts)))

    def tokens(self) -> Iterator[str | Number]:
        first, *texts = self.text.split("{}")
        yield first
        for part, text in zip(self.parts, texts, strict=True):
            yield from part.tokens()
            yield text

    def cut(self, most_terms: int) -> Expression:
        """The same, with each long sum as its largest terms and a remainder."""
        parts = (part.cut(most_terms) for part in self.parts)
        return Expression(self.text, self.function, *parts, binding=self.binding)

    def bracketed(self, binding: int) -> Expression:
        return self if self.binding >= binding else Expression("({})", float, self)

    def __add__(self, other: Term) -> Expression:
        return _infix("+", operator.add, SUM, self, other)

    def __radd__(self, other: float) -> Expression:
        return Number(other) + self

    def __sub__(self, other: Term) -> Expression:
        return _infix("−", operator.sub, SUM, self, other)

    def __rsub__(self, other: float) -> Expression:
        return Number(other) - self

    def __mul__(self, other: Term) -> Expression:
        return _infix("·", operator.mul, PRODUCT, self, other)

    def __truediv__(self, other: Term) -> Expression:
        return _infix("/", operator.truediv, PRODUCT, self, other)

    def __neg__(self) -> Expression:
        return Expression("−{}", operator.neg, self.bracketed(POWER), binding=SIGN)

    def squared(self) -> Expression:
        return Expression("{}²", np.square, self.bracketed(ATOM), binding=POWER)


Term = Expression | float


class Number(Expression):
    """A constant, or the value of a `cell`. A class number is shown as that class's label."""

    def __init__(
        self, value: float, cell: Cell | None = None, note: str = "", is_class: bool = False
    ) -> None:
        super().__init__("", float)
        self.value, self.cell, self.note, self.is_class = float(value), cell, note, is_class

    def evaluate(self, rounded: Callable[[float], float]) -> float:
        return self.value if self.is_class else rounded(self.value)

    def tokens(self) -> Iterator[str | Number]:
        yield self

    def cut(self, most_terms: int) -> Expression:
        return self


class LongSum(Expression):
    """Σ term(k), where `values` holds each term's value. Only the terms shown are ever built."""

    def __init__(self, values: Array, term: Callable[[int], Expression]) -> None:
        super().__init__("", float, binding=SUM if len(values) > 1 else term(0).binding)
        self._values, self._term = values, term

    def cut(self, most_terms: int) -> Expression:
        count = len(self._values)
        if count <= most_terms + 1:
            return reduce(operator.add, map(self._term, range(count)))
        largest = np.sort(np.argpartition(abs(self._values), -most_terms)[-most_terms:])
        rest = np.delete(self._values, largest).sum()
        remainder = Number(rest, note=f"{count - most_terms:,} other terms")
        return reduce(operator.add, [*map(self._term, largest.tolist()), remainder])


def exp(x: Expression) -> Expression:
    return Expression("exp({})", np.exp, x)


def log(x: Expression) -> Expression:
    return Expression("log({})", np.log, x)


def _infix(
    sign: str, function: Callable[..., Any], binding: int, left: Expression, right: Term
) -> Expression:
    right = right if isinstance(right, Expression) else Number(right)
    sides = left.bracketed(binding), right.bracketed(binding + 1)
    return Expression(f"{{}} {sign} {{}}", function, *sides, binding=binding)


class Operand(NamedTuple):
    """A matrix whose cells come out as numbers that know where they are from."""

    name: str
    values: Array
    turned: bool = False

    @property
    def T(self) -> Operand:
        return Operand(self.name, self.values.T, not self.turned)

    def at(self, row: int, column: int) -> Number:
        """A single row or column is broadcast, and so stands in every place."""
        row, column = row % self.values.shape[0], column % self.values.shape[1]
        place = (column, row) if self.turned else (row, column)
        return Number(self.values[row, column], Cell(self.name, *place))

    def total(self) -> LongSum:
        columns = self.values.shape[1]
        return LongSum(self.values.ravel(), lambda k: self.at(*divmod(k, columns)))
