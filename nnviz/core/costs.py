"""The cost of each output for each example, from matrices with one example per column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnviz.core.activations import ZERO, below_largest, shifted_sum
from nnviz.core.arithmetic import Expression, Operand, exp, log
from nnviz.core.code import Code
from nnviz.core.matrix import Array


class Form(NamedTuple):
    """A way to write a cost. `spell` takes a, Y and z, and a cell's row and column."""

    spell: Callable[[Operand, Operand, Operand, int, int], Expression]
    code: Code


class Cost(NamedTuple):
    """If it cancels the slope, δ is just a − Y.

    A saturated a rounds to 0 or 1, where the `plain` form of a log fails and `from_z` does not.
    """

    formula: str
    each: Callable[[Array, Array, Array], Array]
    plain: Form
    from_z: Form | None = None
    cancels_slope: bool = False


def quadratic(a: Array, Y: Array, z: Array) -> Array:
    costs: Array = np.square(a - Y) / 2
    return costs


QUADRATIC = Cost(
    "({a} − {Y})² / 2",
    quadratic,
    Form(
        lambda a, Y, z, i, j: (a.at(i, j) - Y.at(i, j)).squared() / 2,
        Code("({a} - {Y})**2 / 2", "({a} - {Y}) .^ 2 / 2"),
    ),
)


def sigmoid_cross_entropy(a: Array, Y: Array, z: Array) -> Array:
    """−log σ(z) is log(1 + exp(−z))."""
    costs: Array = Y * np.logaddexp(ZERO, -z) + (1 - Y) * np.logaddexp(ZERO, z)
    return costs


def spell_saturated(a: Operand, Y: Operand, z: Operand, i: int, j: int) -> Expression:
    target, sum_ = Y.at(i, j), z.at(i, j)
    if sum_.value > 0:
        return (1 - target) * sum_ + log(1 + exp(-sum_))
    return -target * sum_ + log(1 + exp(sum_))


SIGMOID_CROSS_ENTROPY = Cost(
    "−{Y} ⊙ log {a} − (1 − {Y}) ⊙ log(1 − {a})",
    sigmoid_cross_entropy,
    Form(
        lambda a, Y, z, i, j: (
            -Y.at(i, j) * log(a.at(i, j)) - (1 - Y.at(i, j)) * log(1 - a.at(i, j))
        ),
        Code(
            "-{Y} * np.log({a}) - (1 - {Y}) * np.log(1 - {a})",
            "-{Y} .* log({a}) - (1 - {Y}) .* log(1 - {a})",
        ),
    ),
    Form(
        spell_saturated,
        Code(
            "{Y} * np.logaddexp(0, -{z}) + (1 - {Y}) * np.logaddexp(0, {z})",
            "max({z}, 0) - {Y} .* {z} + log1p(exp(-abs({z})))",
        ),
    ),
    cancels_slope=True,
)


def softmax_cross_entropy(a: Array, Y: Array, z: Array) -> Array:
    shifted = z - z.max(axis=0)
    costs: Array = Y * (np.log(np.exp(shifted).sum(axis=0)) - shifted)
    return costs


SOFTMAX_CROSS_ENTROPY = Cost(
    "−{Y} ⊙ log {a}",
    softmax_cross_entropy,
    Form(
        lambda a, Y, z, i, j: -Y.at(i, j) * log(a.at(i, j)),
        Code("-{Y} * np.log({a})", "-{Y} .* log({a})"),
    ),
    Form(
        lambda a, Y, z, i, j: Y.at(i, j) * (log(shifted_sum(z, j)) - below_largest(z, i, j)),
        Code(
            "{Y} * (np.logaddexp.reduce({z}, {axis}) - {z})",
            "{Y} .* (log(sum(exp({z} - max({z}, [], {axis})), {axis})) "
            "+ max({z}, [], {axis}) - {z})",
        ),
    ),
    cancels_slope=True,
)

# By (output function, cost). The backward pass is false for every pair that is not here.
COSTS = {
    ("sigmoid", "quadratic"): QUADRATIC,
    ("linear", "quadratic"): QUADRATIC,
    ("sigmoid", "cross-entropy"): SIGMOID_CROSS_ENTROPY,
    ("softmax", "cross-entropy"): SOFTMAX_CROSS_ENTROPY,
}
OUTPUT_NAMES = tuple(dict.fromkeys(output for output, _ in COSTS))
COST_NAMES = tuple(dict.fromkeys(cost for _, cost in COSTS))


def costs_for(output: str) -> list[str]:
    return [cost for cost in COST_NAMES if (output, cost) in COSTS]
