"""Backpropagation for one mini-batch, written once, as a list of operations.

Stepping, the matrix engine and the loop engine all run this list. It starts from X and y, which
hold one example per row, and Theta1, Theta2, …; after a1T, every example is a column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from nnviz.core.activations import ACTIVATIONS
from nnviz.core.costs import COSTS
from nnviz.core.kinds.algebra import Difference, Hadamard, Product
from nnviz.core.kinds.functions import Activate, EachCost, Slope
from nnviz.core.kinds.learning import Descend, MeanCost, MeanGradient, Penalty
from nnviz.core.kinds.moves import DropBias, OneHot, PrependOnes, Same, Transpose
from nnviz.core.matrix import SINGLE, Array, Axes, Axis
from nnviz.core.network import Network
from nnviz.core.notation import THETA, Notation
from nnviz.core.operation import Operation, Role, infer_axes

# Each makes an operation of its phase, from its role, layer, name, kind, operands and helpers.
forward, cost, backward, update = (
    partial(Operation, phase) for phase in ("Forward", "Cost", "Backward", "Update")
)
Steps = Iterator[Operation]


@dataclass(frozen=True)
class Backprop:
    """`penalty` is λ/n. `labelled` says that y holds class numbers, not rows of targets."""

    network: Network
    eta: float
    penalty: float = 0.0
    labelled: bool = False
    frozen_biases: bool = False
    notation: Notation = THETA

    def operations(self, m: int) -> list[Operation]:
        return [*self._forward(), *self._cost(m), *self._backward(), *self._update(m)]

    def given_axes(self, m: int) -> dict[str, Axes]:
        examples = Axis("examples", m)
        targets = SINGLE if self.labelled else self._units(self.network.depth)
        axes = {"X": Axes(examples, self._units(1)), "y": Axes(examples, targets)}
        for layer in self.gaps:
            axes |= zip(self.parts("Theta{}", layer), self._parameter_axes(layer), strict=True)
        return axes

    def axes(self, operations: Sequence[Operation], m: int) -> dict[str, Axes]:
        return infer_axes(operations, self.given_axes(m))

    @property
    def gaps(self) -> range:
        """The layers that have weights after them."""
        return range(1, self.network.depth)

    def parts(self, pattern: str, *layers: int) -> list[str]:
        """A name for each matrix of weights or biases: "grad{}" gives grad1, grad2, …"""
        tags = (f"{layer}{part}" for layer in layers or self.gaps for part in self.notation.parts)
        return list(map(pattern.format, tags))

    def split(self, theta: Sequence[Array]) -> dict[str, Array]:
        return dict(zip(self.parts("Theta{}"), theta, strict=True))

    def join(self, *parts: Array) -> Array:
        """One layer's parts as a matrix shaped like Θ."""
        return parts[0]

    def _forward(self) -> Steps:
        yield from self._inputs()
        for layer in range(2, self.network.depth + 1):
            yield from self._weighted_sums(layer)
            kind = Activate(ACTIVATIONS[self.network.activation(layer)], self.notation.in_rows)
            yield forward(Role.ACTIVATION, layer, f"a{layer}", kind, (f"z{layer}",))

    def _inputs(self) -> Steps:
        yield forward(Role.INPUT_ONES, 1, "a1", PrependOnes(as_row=False), ("X",))
        yield forward(Role.TRANSPOSE, 1, "a1T", Transpose(), ("a1",))

    def _weighted_sums(self, layer: int) -> Steps:
        before, a = layer - 1, "a1T"
        if before > 1:
            a = f"a{before}_bias"
            yield forward(Role.HIDDEN_ONES, before, a, PrependOnes(as_row=True), (f"a{before}",))
        yield forward(Role.WEIGHTED_SUM, layer, f"z{layer}", Product(), (f"Theta{before}", a))

    def _cost(self, m: int) -> Steps:
        L, in_rows = self.network.depth, self.notation.in_rows
        as_given = Same() if in_rows else Transpose()
        targets = OneHot(self._units(L), in_rows) if self.labelled else as_given
        yield cost(Role.TARGETS, L, "Y", targets, ("y",))
        each = EachCost(COSTS[self.network.output, self.network.cost], in_rows)
        yield cost(Role.COSTS, L, "costs", each, (f"a{L}", "Y"), (f"z{L}",))
        penalty = Penalty(self.penalty, self.notation.has_ones) if self.penalty else None
        penalised = [f"Theta{layer}" for layer in self.gaps if penalty]
        yield cost(Role.MEAN_COST, L, "J", MeanCost(m, penalty), ("costs", *penalised))

    def _backward(self) -> Steps:
        L = self.network.depth

        # BP1: the output layer's δ
        if COSTS[self.network.output, self.network.cost].cancels_slope:
            yield backward(Role.CANCELLED_DELTA, L, f"delta{L}", Difference(), (f"a{L}", "Y"))
        else:
            yield backward(Role.COST_SLOPE, L, f"G{L}", Difference(), (f"a{L}", "Y"))
            yield from self._delta_from_G(L)

        # BP2: each hidden layer's δ, from the next layer's
        for layer in range(L - 1, 1, -1):
            yield from self._send_back(layer)
            yield from self._delta_from_G(layer)

        # BP3 and BP4: bias and weight gradients, summed over the examples
        for layer in reversed(self.gaps):
            yield from self._gradient_sums(layer)

    def _send_back(self, layer: int) -> Steps:
        G, factors = f"G{layer}", (f"Theta{layer}.T", f"delta{layer + 1}")
        yield backward(Role.BACK_PRODUCT, layer, f"{G}_bias", Product(), factors)
        yield backward(Role.DROP_BIAS, layer, G, DropBias(as_row=True), (f"{G}_bias",))

    def _delta_from_G(self, layer: int) -> Steps:
        G, S = f"G{layer}", f"S{layer}"
        slope = Slope(ACTIVATIONS[self.network.activation(layer)])
        yield backward(Role.SLOPE, layer, S, slope, (f"z{layer}",), (f"a{layer}",))
        yield backward(Role.DELTA, layer, f"delta{layer}", Hadamard(), (G, S))

    def _gradient_sums(self, layer: int) -> Steps:
        factors = (f"delta{layer + 1}", "a1" if layer == 1 else f"a{layer}_bias.T")
        yield backward(Role.GRADIENT_SUM, layer, f"Delta{layer}", Product(), factors)

    def _update(self, m: int) -> Steps:
        for layer in self.gaps:
            yield from self._gradients(layer, m)
        for layer in self.gaps:
            yield from self._descents(layer)

    def _gradients(self, layer: int, m: int) -> Steps:
        mean = MeanGradient(m, self.penalty, self.notation.has_ones)
        penalised = (f"Theta{layer}",) if self.penalty else ()
        yield update(Role.GRADIENT, layer, f"grad{layer}", mean, (f"Delta{layer}", *penalised))

    def _descents(self, layer: int) -> Steps:
        theta = f"Theta{layer}"
        descend = Descend(self.eta, self.frozen_biases and self.notation.has_ones)
        yield update(Role.UPDATE, layer, f"{theta}_new", descend, (theta, f"grad{layer}"))

    def _parameter_axes(self, layer: int) -> list[Axes]:
        return [Axes(self._units(layer + 1), self._units(layer, bias=True))]

    def _units(self, layer: int, bias: bool = False) -> Axis:
        return Axis("units", self.network.sizes[layer - 1], layer, bias)
