"""Points in the plane, of two classes: few enough inputs to see all that a network does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.activations import ONE
from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, Examples

TOTAL = 1000
XOR_GAP = 0.05  # on each side of the axes


def _polar(radius: Array, turns: Array) -> Array:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


# Each pattern places points of the classes y, from two uniform numbers u and v for each.


def _xor(y: Array, u: Array, v: Array) -> Array:
    side = np.where(np.arange(len(y)) % 4 < 2, 1, -1)
    signs = np.column_stack([side, side * (1 - 2 * y)])
    places: Array = signs * (XOR_GAP + (1 - XOR_GAP) * np.column_stack([u, v]))
    return places


def _circle(y: Array, u: Array, v: Array) -> Array:
    return _polar(np.where(y, 0.5 * np.sqrt(u), 0.7 + 0.3 * u), v)


def _blobs(y: Array, u: Array, v: Array) -> Array:
    bell = np.sqrt(-2 * np.log1p(-u))  # the radius of a round normal distribution
    places: Array = _polar(0.18 * bell, v) + np.where(y, 0.4, -0.4)[:, np.newaxis]
    return places


def _spiral(y: Array, u: Array, v: Array) -> Array:
    return _polar(0.1 + 0.9 * u, 1.5 * u + y / 2)


PATTERNS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "xor": _xor,
    "circle": _circle,
    "blobs": _blobs,
    "spiral": _spiral,
}


@dataclass
class Points(Dataset):
    """The same points for every seed of a lesson, so that its runs compare.

    `noise` is the standard deviation by which each coordinate is moved, after it is labelled.
    """

    pattern: str
    noise: float = 0.03
    test_share: float = 0.2

    inputs = 2
    outputs = 1
    has_test_set = True

    def __post_init__(self) -> None:
        self.count = TOTAL - round(TOTAL * self.test_share)

    def training(self) -> Examples:
        X, y = self._all
        return Examples(X[: self.count], y[: self.count], divisor=ONE)

    def test(self) -> Examples:
        X, y = self._all
        return Examples(X[self.count :], y[self.count :], divisor=ONE)

    @cached_property
    def _all(self) -> tuple[Array, Array]:
        """The classes take turns, so that any split is even."""
        rng, y = np.random.default_rng(0), np.arange(TOTAL) % 2
        X = PATTERNS[self.pattern](y, *rng.random((2, TOTAL)))
        return X + self.noise * rng.standard_normal(X.shape), y[:, np.newaxis].astype(float)
