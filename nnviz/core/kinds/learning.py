"""From the costs to J, and from the sums Δ to new weights.

`rate` is λ/n. `has_biases` says that a matrix's first column holds biases, which are not
penalised: Θ₀ is Θ with that column set to 0.
"""

from collections.abc import Iterable
from itertools import chain, repeat

import numpy as np

from nnviz.core.arithmetic import Expression, LongSum, Number, Operand
from nnviz.core.code import Code
from nnviz.core.kinds.base import Kind
from nnviz.core.kinds.moves import ZeroBiases
from nnviz.core.matrix import ALL, SINGLE, Array, Axes, Region

SECOND = Code.alike("{1}")
SECOND_WITHOUT_BIASES = ZeroBiases().code().format(SECOND)


class Penalty(Kind):
    def __init__(self, rate: float, has_biases: bool) -> None:
        self._rate, self._first = rate, int(has_biases)

    def axes(self, *operands: Axes) -> Axes:
        return Axes(SINGLE, SINGLE)

    def compute(self, out: Array, *theta: Array) -> None:
        squares = sum(float(np.square(weights[:, self._first :]).sum()) for weights in theta)
        out[...] = self._rate / 2 * squares

    def spell(self, i: int, j: int, *theta: Operand) -> Expression:
        parts = [weights.values[:, self._first :] for weights in theta]
        starts = np.cumsum([0, *(part.size for part in parts)])

        def square(k: int) -> Expression:
            layer = int(starts.searchsorted(k, "right")) - 1
            row, column = divmod(k - int(starts[layer]), parts[layer].shape[1])
            return theta[layer].at(row, column + self._first).squared()

        return Number(self._rate / 2) * LongSum(np.concatenate(parts, axis=None) ** 2, square)

    def sources(self, i: int, j: int) -> Iterable[Region | None]:
        return repeat((ALL, slice(self._first, None)))

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {self.term(operands[0])}"

    def term(self, weights: str) -> str:
        return f"(λ/2n) Σ{weights[0]}{'₀' * self._first}²"

    def code(self, *operands: Array) -> Code:
        return self.code_for(range(len(operands)))

    def code_for(self, places: range) -> Code:
        columns = Code("[:, 1:]", "(:, 2:end)") if self._first else Code.alike("")
        square = Code("np.sum({}{}**2)", "sum(sum({}{} .^ 2))")
        squares = [square.format(Code.alike(f"{{{place}}}"), columns) for place in places]
        total = Code(*map(" + ".join, zip(*squares, strict=True)))
        return Code("lam / (2 * n) * ({})", "lambda / (2 * n) * ({})").format(total)


class MeanCost(Kind):
    def __init__(self, m: int, penalty: Penalty | None = None) -> None:
        self.m, self.penalty = m, penalty

    def axes(self, *operands: Axes) -> Axes:
        return Axes(SINGLE, SINGLE)

    def compute(self, out: Array, costs: Array, *theta: Array) -> None:
        out.fill(0)
        if self.penalty:
            self.penalty.compute(out, *theta)
        out += costs.sum() / self.m

    def spell(self, i: int, j: int, costs: Operand, *theta: Operand) -> Expression:
        mean = costs.total() / self.m
        return mean + self.penalty.spell(i, j, *theta) if self.penalty else mean

    def sources(self, i: int, j: int) -> Iterable[Region | None]:
        return chain([(ALL, ALL)], self.penalty.sources(i, j) if self.penalty else [])

    def formula(self, result: str, *operands: str) -> str:
        mean = f"{result} = ΣΣ {operands[0]} / m"
        return f"{mean} + {self.penalty.term(operands[1])}" if self.penalty else mean

    def code(self, *operands: Array) -> Code:
        mean = Code("{0}.sum() / m", "sum({0}(:)) / m")
        if not self.penalty:
            return mean
        return Code.alike("{} + {}").format(mean, self.penalty.code_for(range(1, len(operands))))


class MeanGradient(Kind):
    def __init__(self, m: int, rate: float, has_biases: bool) -> None:
        self._m, self._rate, self._has_biases = m, rate, has_biases

    def compute(self, out: Array, Delta: Array, theta: Array | None = None) -> None:
        if theta is None:
            np.multiply(Delta, 1 / self._m, out)
            return
        # As (Δ + m (λ/n) Θ₀) / m, which needs no second buffer.
        np.multiply(theta, self._m * self._rate, out)
        if self._has_biases:
            out[:, 0] = 0
        np.add(Delta, out, out)
        np.multiply(out, 1 / self._m, out)

    def spell(self, i: int, j: int, Delta: Operand, theta: Operand | None = None) -> Expression:
        mean = Delta.at(i, j) / self._m
        if theta is None or (self._has_biases and j == 0):
            return mean
        return mean + Number(self._rate) * theta.at(i, j)

    def formula(self, result: str, *operands: str) -> str:
        mean = f"{result} = {operands[0]}/m"
        return f"{mean} + (λ/n) {operands[1]}{'₀' * self._has_biases}" if self._rate else mean

    def code(self, *operands: Array) -> Code:
        if not self._rate:
            return Code.alike("{0} / m")
        weights = SECOND_WITHOUT_BIASES if self._has_biases else SECOND
        return Code("{{0}} / m + lam / n * {}", "{{0}} / m + lambda / n * {}").format(weights)


class Descend(Kind):
    def __init__(self, eta: float, keeps_biases: bool = False) -> None:
        self._eta, self._keeps_biases = eta, keeps_biases

    def compute(self, out: Array, theta: Array, gradient: Array) -> None:
        np.multiply(gradient, self._eta, out)
        if self._keeps_biases:
            out[:, 0] = 0
        np.subtract(theta, out, out)

    def spell(self, i: int, j: int, theta: Operand, gradient: Operand) -> Expression:
        frozen = self._keeps_biases and j == 0
        slope = Number(0, note="frozen") if frozen else gradient.at(i, j)
        return theta.at(i, j) - Number(self._eta) * slope

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} ← {operands[0]} − η {operands[1]}{'₀' * self._keeps_biases}"

    def code(self, *operands: Array) -> Code:
        gradient = SECOND_WITHOUT_BIASES if self._keeps_biases else SECOND
        return Code.alike("{{0}} - eta * {}").format(gradient)
