"""The two plots that stand among the matrices: an activation, and the cost along one weight."""

import numpy as np

from nnviz.core.kinds.functions import Activate, Slope
from nnviz.core.matrix import Array, Matrix
from nnviz.core.proof import Proof
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.small_plot import SmallPlot
from nnviz.text.numbers import precise

LEAST_REACH, CURVE_POINTS = 6, 241
FLAT = 0.1  # of the steepest slope


def function_plot(kind: Activate | Slope, z: Panel, result: Panel) -> SmallPlot:
    def values_and_slopes(at: Array) -> tuple[Array, Array]:
        values, slopes = np.empty_like(at), np.empty_like(at)
        with np.errstate(over="ignore"):
            Activate(kind.activation).compute(values, at)
        Slope(kind.activation).compute(slopes, at, values)
        return values, slopes

    reach = max(LEAST_REACH, 1.08 * float(abs(z.values).max()))
    # However far the batch reaches, the bend near 0 gets enough points.
    ticks = np.linspace(-1, 1, CURVE_POINTS)
    xs = np.sort(np.append(ticks * reach, ticks * LEAST_REACH))
    values, slopes = values_and_slopes(xs)
    flat = np.count_nonzero(values_and_slopes(z.values)[1] < FLAT * slopes.max())
    is_slope = isinstance(kind, Slope)
    return SmallPlot(
        xs,
        slopes if is_slope else values,
        points=(Matrix(z.values, z.axes), result.values),
        symbol=f"{kind.activation.symbol}{'′' * is_slope}(z)",
        captions=[f"{flat:,} of {z.values.size:,} where the slope is near 0"],
    )


def cost_plot(proof: Proof) -> SmallPlot:
    weights, costs = proof.curve
    finite = np.isfinite(costs)
    return SmallPlot(
        weights[finite],
        costs[finite],
        tangent=(proof.weight, proof.trace.J, proof.by_backprop),
        names=("w", "J"),
        captions=[
            f"slope by backpropagation: {precise(proof.by_backprop)}",
            f"by finite difference: {precise(proof.by_nudging.evaluate(float))}",
        ],
    )
