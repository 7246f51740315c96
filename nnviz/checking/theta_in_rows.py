"""The pass with Θ and its ones, but the examples in rows, as many solutions to exercise 4 have it.

It is never stepped through. A check replays mistakes in it, and writes its lines for such learners.
"""

from dataclasses import replace

from nnviz.core.backprop import Backprop, Steps, backward, forward
from nnviz.core.kinds.algebra import Product
from nnviz.core.kinds.moves import DropBias, PrependOnes
from nnviz.core.notation import Notation
from nnviz.core.operation import Role


class ThetaInRows(Backprop):
    @classmethod
    def like(cls, backprop: Backprop) -> ThetaInRows:
        notation = Notation("Θ, examples in rows", in_rows=True)
        return cls(**vars(replace(backprop, notation=notation)))

    def _inputs(self) -> Steps:
        yield next(super()._inputs())

    def _weighted_sums(self, layer: int) -> Steps:
        before, a = layer - 1, _with_ones(layer - 1)
        if before > 1:
            yield forward(Role.HIDDEN_ONES, before, a, PrependOnes(as_row=False), (f"a{before}",))
        yield forward(Role.WEIGHTED_SUM, layer, f"z{layer}", Product(), (a, f"Theta{before}.T"))

    def _send_back(self, layer: int) -> Steps:
        G, factors = f"G{layer}", (f"delta{layer + 1}", f"Theta{layer}")
        yield backward(Role.BACK_PRODUCT, layer, f"{G}_bias", Product(), factors)
        yield backward(Role.DROP_BIAS, layer, G, DropBias(as_row=False), (f"{G}_bias",))

    def _gradient_sums(self, layer: int) -> Steps:
        factors = (f"delta{layer + 1}.T", _with_ones(layer))
        yield backward(Role.GRADIENT_SUM, layer, f"Delta{layer}", Product(), factors)


def _with_ones(layer: int) -> str:
    return "a1" if layer == 1 else f"a{layer}_bias"
