"""Activation functions. Each writes into `out`, so that training allocates nothing.

All of them take matrices with one example per column.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnviz.core.arithmetic import Expression, LongSum, Number, Operand, exp
from nnviz.core.code import Code
from nnviz.core.matrix import Array

# NumPy converts a Python number afresh at every call, which doubles the time on small matrices.
ZERO = np.array(0, np.float32)
ONE = np.array(1, np.float32)


class Function(NamedTuple):
    """`spell` gives the arithmetic of one cell, from the operand and the cell's row and column."""

    compute: Callable[[Array, Array], None]
    spell: Callable[[Operand, int, int], Expression]
    code: Code


class SlopeFunction(NamedTuple):
    """f′(z). It is computed from a = f(z), which is cheapest, and spelt from z and a."""

    compute: Callable[[Array, Array], None]
    spell: Callable[[Expression, Expression], Expression]
    code: Code


class Activation(NamedTuple):
    """Softmax has no slope, because each of its outputs depends on a whole column.

    `shifted` is the same function in a form whose exp cannot overflow.
    """

    symbol: str
    function: Function
    slope: SlopeFunction | None
    shifted: Function | None = None


def sigmoid(z: Array, out: Array) -> None:
    """1 / (1 + exp(−z)). Where exp overflows the result is 0, which is right."""
    np.negative(z, out)
    np.exp(out, out)
    np.add(ONE, out, out)
    np.reciprocal(out, out)


def sigmoid_slope(a: Array, out: Array) -> None:
    np.subtract(ONE, a, out)
    np.multiply(a, out, out)


SIGMOID = Activation(
    "σ",
    Function(
        sigmoid,
        lambda z, i, j: Number(1) / (1 + exp(-z.at(i, j))),
        Code("1 / (1 + np.exp(-{z}))", "1 ./ (1 + exp(-{z}))"),
    ),
    SlopeFunction(
        sigmoid_slope, lambda z, a: a * (1 - a), Code("{a} * (1 - {a})", "{a} .* (1 - {a})")
    ),
)


def tanh(z: Array, out: Array) -> None:
    np.tanh(z, out)


def tanh_slope(a: Array, out: Array) -> None:
    np.square(a, out)
    np.subtract(ONE, out, out)


TANH = Activation(
    "tanh",
    Function(
        tanh,
        lambda z, i, j: Expression("tanh({})", np.tanh, z.at(i, j)),
        Code("np.tanh({z})", "tanh({z})"),
    ),
    SlopeFunction(tanh_slope, lambda z, a: 1 - a.squared(), Code("1 - {a}**2", "1 - {a} .^ 2")),
)


def relu(z: Array, out: Array) -> None:
    np.maximum(z, ZERO, out=out)


def relu_slope(a: Array, out: Array) -> None:
    np.sign(a, out)


RELU = Activation(
    "ReLU",
    Function(
        relu,
        lambda z, i, j: Expression("max({}, {})", max, Number(0), z.at(i, j)),
        Code("np.maximum(0, {z})", "max(0, {z})"),
    ),
    SlopeFunction(
        relu_slope,
        lambda z, a: Expression("(1 if {} > 0, else 0)", lambda z: z > 0, z),
        Code("({z} > 0).astype(float)", "double({z} > 0)"),
    ),
)


def linear(z: Array, out: Array) -> None:
    out[...] = z


def linear_slope(a: Array, out: Array) -> None:
    out.fill(1)


LINEAR = Activation(
    "id",
    Function(linear, Operand.at, Code.alike("{z}")),
    SlopeFunction(
        linear_slope, lambda z, a: Number(1), Code("np.ones_like({z})", "ones(size({z}))")
    ),
)


def softmax(z: Array, out: Array) -> None:
    """Shifting a column changes nothing, and keeps exp from overflowing."""
    np.subtract(z, z.max(axis=0), out)
    np.exp(out, out)
    np.divide(out, out.sum(axis=0), out)


def spell_softmax(z: Operand, i: int, j: int) -> Expression:
    return exp(z.at(i, j)) / LongSum(np.exp(z.values[:, j]), lambda k: exp(z.at(k, j)))


def below_largest(z: Operand, i: int, j: int) -> Expression:
    return z.at(i, j) - z.at(int(z.values[:, j].argmax()), j)


def shifted_sum(z: Operand, j: int) -> Expression:
    column = z.values[:, j]
    return LongSum(np.exp(column - column.max()), lambda k: exp(below_largest(z, k, j)))


SOFTMAX = Activation(
    "softmax",
    Function(
        softmax,
        spell_softmax,
        Code("np.exp({z}) / np.exp({z}).sum({axis})", "exp({z}) ./ sum(exp({z}), {axis})"),
    ),
    slope=None,
    shifted=Function(
        softmax,
        lambda z, i, j: exp(below_largest(z, i, j)) / shifted_sum(z, j),
        Code(
            "np.exp({z} - np.logaddexp.reduce({z}, {axis}))",
            "exp({z} - max({z}, [], {axis})) ./ sum(exp({z} - max({z}, [], {axis})), {axis})",
        ),
    ),
)

ACTIVATIONS = {"sigmoid": SIGMOID, "tanh": TANH, "relu": RELU, "linear": LINEAR, "softmax": SOFTMAX}
HIDDEN_NAMES = tuple(name for name, activation in ACTIVATIONS.items() if activation.slope)
