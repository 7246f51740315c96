"""Wrong costs, penalties and updates."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from nnviz.core.arithmetic import Expression, Number, Operand
from nnviz.core.code import Code
from nnviz.core.kinds.learning import Descend, MeanCost, MeanGradient, Penalty
from nnviz.core.matrix import ALL, Array, Region


class MeanOfProducts(MeanCost):
    """Cross-entropy with matrix products for ⊙, of which every cell is summed.

    The first factor is the transposed one if it `turns_targets`, and otherwise the second.
    """

    def __init__(self, mean: MeanCost, turns_targets: bool, has_both_terms: bool) -> None:
        super().__init__(mean.m, mean.penalty)
        self._turns_targets, self._has_both_terms = turns_targets, has_both_terms
        self.inner = int(not turns_targets)  # the side along which a and Y meet

    def compute(self, out: Array, a: Array, *others: Array) -> None:
        super().compute(out, np.array(self._total(a, others[0])), *others[1:])

    def spell(self, i: int, j: int, a: Operand, *others: Operand) -> Expression:
        Y, total = others[0].values, self._total(a.values, others[0].values)
        terms = self._terms(a.values, Y) if a.values.shape == Y.shape else []
        own = -sum(float((y * np.log(p)).sum()) for y, p in terms)
        cells = Number(own, note="the diagonal") + Number(total - own, note="all other cells")
        mean = cells / self.m
        return mean + self.penalty.spell(i, j, *others[1:]) if self.penalty else mean

    def sources(self, i: int, j: int) -> Iterable[Region | None]:
        return chain([(ALL, ALL)], super().sources(i, j))

    def formula(self, result: str, *operands: str) -> str:
        a, Y, *theta = operands
        term = "{}ᵀ log({})" if self._turns_targets else "{} log({})ᵀ"
        products = term.format(Y, a)
        products += f" + {term.format(f'(1 − {Y})', f'1 − {a}')}" * self._has_both_terms
        return super().formula(result, f"−({products})", *theta)

    def code(self, *operands: Array) -> Code:
        term = Code("{}.T @ np.log({})", "{}' * log({})")
        if not self._turns_targets:
            term = Code("{} @ np.log({}).T", "{} * log({})'")
        pairs = [("{1}", "{0}"), ("(1 - {1})", "1 - {0}")][: 1 + self._has_both_terms]
        terms = (term.format(*map(Code.alike, pair)) for pair in pairs)
        products = Code(*map(" + ".join, zip(*terms, strict=True)))
        mean = Code("-np.sum({}) / m", "-sum(sum({})) / m").format(products)
        if not self.penalty:
            return mean
        return Code.alike("{} + {}").format(mean, self.penalty.code_for(range(2, len(operands))))

    def _total(self, a: Array, Y: Array) -> float:
        """Without the product itself, which can be m × m."""
        outer = 1 - self.inner
        return -sum(float(y.sum(outer) @ np.log(p).sum(outer)) for y, p in self._terms(a, Y))

    def _terms(self, a: Array, Y: Array) -> list[tuple[Array, Array]]:
        return [(Y, a), (1 - Y, 1 - a)][: 1 + self._has_both_terms]


class SumAsGradient(MeanGradient):
    def __init__(self, m: int, rate: float, has_biases: bool) -> None:
        super().__init__(1, rate, has_biases)

    def formula(self, result: str, *operands: str) -> str:
        return super().formula(result, *operands).replace("/m", "")

    def code(self, *operands: Array) -> Code:
        return Code(*(line.replace(" / m", "") for line in super().code()))


class Factor(NamedTuple):
    """What the penalty is wrongly multiplied by: as a number, in a formula, and in code."""

    value: float
    symbol: str
    code: str


class ScaledPenalty(Penalty):
    def __init__(self, rate: float, has_biases: bool, factor: Factor) -> None:
        super().__init__(rate * factor.value, has_biases)
        self._factor = factor

    def term(self, weights: str) -> str:
        return super().term(weights).replace(") ", f"){self._factor.symbol} ", 1)

    def code_for(self, places: range) -> Code:
        lines = super().code_for(places)
        return Code(*(line.replace("n) *", f"n) {self._factor.code} *", 1) for line in lines))


class ScaledGradient(MeanGradient):
    def __init__(self, m: int, rate: float, has_biases: bool, factor: Factor) -> None:
        super().__init__(m, rate * factor.value, has_biases)
        self._factor = factor

    def formula(self, result: str, *operands: str) -> str:
        return super().formula(result, *operands).replace("/n)", f"/n){self._factor.symbol}")

    def code(self, *operands: Array) -> Code:
        return Code(*(line.replace("/ n", f"/ n {self._factor.code}") for line in super().code()))


class Ascend(Descend):
    def __init__(self, eta: float, keeps_biases: bool) -> None:
        super().__init__(-eta, keeps_biases)

    def formula(self, result: str, *operands: str) -> str:
        return super().formula(result, *operands).replace("−", "+")

    def code(self, *operands: Array) -> Code:
        return Code(*(line.replace(" - ", " + ") for line in super().code()))
