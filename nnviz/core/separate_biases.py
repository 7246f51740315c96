"""The same pass with the biases kept apart from the weights, and so with no ones.

Theta1 holds the weights alone here, and Theta1_b the biases; Delta1_b, grad1_b and Theta1_b_new
follow suit. With the examples in rows, each product of two matrices is turned round.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnviz.core.backprop import Backprop, Steps, backward, forward, update
from nnviz.core.kinds.algebra import Product, ProductPlusBias, SumOverExamples
from nnviz.core.kinds.learning import Descend, MeanGradient
from nnviz.core.kinds.moves import Same, Transpose
from nnviz.core.matrix import Array, Axes, Axis
from nnviz.core.notation import Notation
from nnviz.core.operation import Role


def in_notation(backprop: Backprop, notation: Notation) -> Backprop:
    maker = SeparateBiases if notation.weights else Backprop
    return maker(**vars(replace(backprop, notation=notation)))


class SeparateBiases(Backprop):
    def split(self, theta: Sequence[Array]) -> dict[str, Array]:
        halves = ((self._turned(weights[:, :1]), weights[:, 1:]) for weights in theta)
        return super().split([part for pair in halves for part in pair])

    def join(self, *parts: Array) -> Array:
        biases, weights = parts
        return np.hstack([self._turned(biases), weights])

    def _inputs(self) -> Steps:
        kind = Same() if self.notation.in_rows else Transpose()
        yield forward(Role.INPUTS, 1, "a1", kind, ("X",))

    def _weighted_sums(self, layer: int) -> Steps:
        W, a, in_rows = f"Theta{layer - 1}", f"a{layer - 1}", self.notation.in_rows
        operands = (a, f"{W}.T", f"{W}_b") if in_rows else (W, a, f"{W}_b")
        yield forward(Role.WEIGHTED_SUM, layer, f"z{layer}", ProductPlusBias(Product()), operands)

    def _send_back(self, layer: int) -> Steps:
        W, delta = f"Theta{layer}", f"delta{layer + 1}"
        factors = (delta, W) if self.notation.in_rows else (f"{W}.T", delta)
        yield backward(Role.BACK_PRODUCT, layer, f"G{layer}", Product(), factors)

    def _gradient_sums(self, layer: int) -> Steps:
        a, delta, in_rows = f"a{layer}", f"delta{layer + 1}", self.notation.in_rows
        total = SumOverExamples(_bias_alone(layer), in_rows)
        yield backward(Role.BIAS_SUM, layer, f"Delta{layer}_b", total, (delta,))
        factors = (f"{delta}.T", a) if in_rows else (delta, f"{a}.T")
        yield backward(Role.GRADIENT_SUM, layer, f"Delta{layer}", Product(), factors)

    def _gradients(self, layer: int, m: int) -> Steps:
        mean = MeanGradient(m, rate=0, has_biases=False)
        yield update(Role.GRADIENT, layer, f"grad{layer}_b", mean, (f"Delta{layer}_b",))
        yield from super()._gradients(layer, m)

    def _descents(self, layer: int) -> Steps:
        b = f"Theta{layer}_b"
        if self.frozen_biases:
            yield update(Role.UPDATE, layer, f"{b}_new", Same(), (b,))
        else:
            yield update(Role.UPDATE, layer, f"{b}_new", Descend(self.eta), (b, f"grad{layer}_b"))
        yield from super()._descents(layer)

    def _parameter_axes(self, layer: int) -> list[Axes]:
        fed = self._units(layer + 1)
        biases = Axes(fed, _bias_alone(layer))
        return [biases.T if self.notation.in_rows else biases, Axes(fed, self._units(layer))]

    def _turned(self, biases: Array) -> Array:
        return biases.T if self.notation.in_rows else biases


def _bias_alone(layer: int) -> Axis:
    return Axis("units", 0, layer, bias=True)
