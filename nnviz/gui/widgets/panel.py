"""A matrix as it is to be drawn, and where its rows and columns lie."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from nnviz.core.matrix import Array, Axes, Axis
from nnviz.data.picture import Picture
from nnviz.text.numbers import NumberFormat

THIN_BIAS = 9  # a bias row or column keeps this many pixels, however many others there are
MOST_PICTURES = 20


@dataclass(frozen=True, eq=False)
class Panel:
    """`key` is the owner's name for the matrix. `pictures` has an image for each example.

    `differing` cells are marked as wrong. The rows (0) or columns (1) that `clash` are measured
    out. If a cell is `asked` for, no value is shown.
    """

    key: Any
    values: Array
    axes: Axes
    symbol: str
    caption: str
    entry: Callable[[Axis, int], str]
    limit: float
    decimals: int = 3
    has_ones: bool = False
    write: NumberFormat | None = None
    coloured: bool = True
    row_labels: bool = True
    picture: Picture | None = None
    pictures: Array | None = None
    as_pictures: bool = False
    differing: Array | None = None
    clash: int | None = None
    asked: tuple[int, int] | None = None

    def pictures_along(self, axis: Axis) -> Array | None:
        has_each = self.pictures is not None and len(self.pictures) == axis.size
        return self.pictures if axis.of == "examples" and has_each else None

    @property
    def pixel_axis(self) -> int | None:
        """0 if each column is an image, 1 if each row is, and otherwise None."""
        if self.pictures is None or self.as_pictures or self.asked:
            return None
        pixels = 1, self.pictures[0].size  # after a mistake, layer 1 may have more entries
        return next(
            (n for n, axis in enumerate(self.axes) if (axis.layer, axis.count) == pixels), None
        )


@dataclass(frozen=True)
class Ruler:
    """Where the rows, or the columns, that are `shown` lie on the screen."""

    axis: Axis
    shown: range
    start: float
    length: float

    @property
    def has_bias(self) -> bool:
        """Beside other entries. A bias on its own is drawn like any entry."""
        return self.axis.bias and self.shown.start == 0 and len(self.shown) > 1

    @property
    def bias_length(self) -> float:
        return max(self.length / len(self.shown), THIN_BIAS) if self.has_bias else 0

    @property
    def pitch(self) -> float:
        return (self.length - self.bias_length) / (len(self.shown) - self.has_bias)

    def span(self, entries: int | slice) -> tuple[float, float]:
        """Start and length of what is in view of these entries."""
        wanted = (
            range(self.axis.size)[entries]
            if isinstance(entries, slice)
            else range(entries, entries + 1)
        )
        start = self._edge(wanted.start)
        return start, self._edge(wanted.stop) - start

    def index_at(self, place: float) -> int:
        after_bias = math.floor((place - self.start - self.bias_length) / self.pitch)
        return self.shown[min(max(after_bias + self.has_bias, 0), len(self.shown) - 1)]

    def parts(self) -> Iterator[slice]:
        """The bias and the rest, which may be drawn to different scales."""
        if self.has_bias:
            yield slice(0, 1)
        yield slice(self.shown.start + self.has_bias, self.shown.stop)

    def _edge(self, index: int) -> float:
        before = min(index, self.shown.stop) - self.shown.start
        if before <= 0:
            return self.start
        return self.start + self.bias_length + (before - self.has_bias) * self.pitch
