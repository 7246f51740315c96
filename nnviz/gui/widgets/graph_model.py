"""What a network graph shows, and where."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.matrix import Array
from nnviz.data.picture import Picture
from nnviz.text.numbers import NumberFormat, decimals_to_show, number_format

WIDEST_PITCH = 84
NAME_ROOM, ROOM_FOR_NUMBERS = 124, 50
UNIT_SHARE = 0.7  # of the distance between layers
FEW_EDGES = 40  # up to here, edges can be thick and carry numbers
ALL_EDGES_UP_TO, STRONGEST_EDGES = 320, 120  # more would neither read nor draw within a frame


class Spot(NamedTuple):
    """A unit of a layer, counted from 0 with −1 for the bias; or its edge to the unit `fed`."""

    layer: int
    unit: int
    fed: int | None = None


@dataclass(frozen=True, eq=False)
class Layer:
    """`values` has one number a unit, or is None until they are computed.

    A bias unit shows `bias_value` in place of its +1 while an error passes back through it.
    `lit` has a flag for the bias unit and then for each other one.
    """

    count: int
    symbol: str
    values: Array | None
    limit: float
    bias: Literal["none", "waiting", "in use"]
    bias_value: float | None
    active: bool
    lit: Array
    followed: int | None
    name_of: Callable[[int], str]
    picture: Picture | None = None
    targets: Array | None = None

    @property
    def has_bias(self) -> bool:
        return self.bias != "none"

    @cached_property
    def write(self) -> NumberFormat:
        assert self.values is not None
        return number_format(np.append(self.values, self.bias_value or 0))


@dataclass(frozen=True, eq=False)
class Edges:
    """`values` is shaped like Θ. `before` holds the weights that an update has just replaced.

    Signals run along them forwards if `flow` is 1, and backwards if it is −1.
    """

    symbol: str
    values: Array
    limit: float
    opacity: float
    active: bool = False
    flow: int = 0
    biases_only: bool = False
    before: Array | None = None

    def strongest(self, mask: Array | None) -> list[int]:
        """Flat indices of the edges in a mask, or of the strongest of them."""
        cells = np.flatnonzero(False if mask is None else mask)
        return sorted(cells[np.argsort(abs(self.values.flat[cells]))[-FEW_EDGES:]].tolist())

    @cached_property
    def write(self) -> NumberFormat:
        if self.before is None:
            return number_format(self.values)
        decimals = decimals_to_show(self.values - self.before)
        return number_format(np.append(self.values, self.before), decimals)

    @cached_property
    def drawn(self) -> list[int]:
        """Flat indices of every edge, or if there are too many, of each unit's strongest."""
        if self.biases_only:
            return list(range(0, self.values.size, self.values.shape[1]))[:ALL_EDGES_UP_TO]
        if self.values.size <= ALL_EDGES_UP_TO:
            return list(range(self.values.size))
        rows, columns = self.values.shape
        each = max(1, STRONGEST_EDGES // rows)
        strongest = np.argpartition(abs(self.values), -each, axis=1)[:, -each:]
        cells = (strongest + columns * np.arange(rows)[:, np.newaxis]).ravel()
        return sorted(cells[np.argsort(abs(self.values.flat[cells]))[-STRONGEST_EDGES:]].tolist())


@dataclass(frozen=True, eq=False)
class Graph:
    """`lit` has the flat indices of some edges for each gap."""

    layers: list[Layer]
    edges: list[Edges]
    lit: list[list[int]]
    note: str = ""

    @property
    def legend(self) -> str:
        notes = [self.note] if self.note else []
        if any(each.values.size > ALL_EDGES_UP_TO for each in self.edges):
            drawn = sum(len(each.drawn) for each in self.edges)
            total = sum(each.values.size for each in self.edges)
            notes.append(f"{drawn:,} strong edges of {total:,}")
        if len(notes) < 2:
            notes = ["blue positive · orange negative", *(notes or ["width is size"])]
        return " · ".join(notes)


class LayerPlaces:
    """The centre of each unit. Place 0 is the bias unit if there is one, as in Θ's columns."""

    def __init__(self, layer: Layer, x: float, area: QRectF, widest: float, radius: float) -> None:
        self.layer, self.x = layer, x
        self.image: QRectF | None = None
        size = layer.count + layer.has_bias
        self.pitch = min(area.height() / size, WIDEST_PITCH)
        # Crowded units shrink to dots, but the bias unit stays large enough to read.
        own_bias = 24 if layer.has_bias and (self.pitch < 22 or layer.picture) else 0
        rest = area.adjusted(0, own_bias, 0, 0)
        if layer.picture:
            ys, xs, area_top = self._place_image(layer.picture, rest, widest)
        else:
            count = layer.count if own_bias else size
            self.pitch = min(rest.height() / count, WIDEST_PITCH)
            ys = rest.center().y() + (np.arange(count) - (count - 1) / 2) * self.pitch
            xs, area_top = np.full(count, x), area.top()
        self.xs: Array = np.append([x], xs) if own_bias else xs
        self.ys: Array = np.append([area_top + 10], ys) if own_bias else ys
        self.height = max(min(2 * radius, self.pitch * 0.86, widest), 1)
        self.has_numbers = self.height >= 14 and widest >= ROOM_FOR_NUMBERS and not layer.picture
        self.has_names = self.pitch >= 11 and widest >= ROOM_FOR_NUMBERS
        self.width = min(max(self.height, 22), widest)
        if self.has_numbers and self.height < 42:
            self.width = 52
        self._small_bias = bool(own_bias)

    def point(self, place: int) -> QPointF:
        return QPointF(self.xs[place], self.ys[place])

    def box(self, place: int) -> QRectF:
        small_bias = self._small_bias and place == 0
        box = QRectF(0, 0, 40, 18) if small_bias else QRectF(0, 0, self.width, self.height)
        box.moveCenter(self.point(place))
        return box

    def unit_at(self, point: QPointF) -> int | None:
        place = int(np.hypot(self.xs - point.x(), self.ys - point.y()).argmin())
        if self.image and place:
            return place - 1 if self.image.contains(point) else None
        near = self.box(place).adjusted(-4, -3, 4, 3).contains(point)
        return place - self.layer.has_bias if near else None

    def _place_image(
        self, picture: Picture, area: QRectF, widest: float
    ) -> tuple[Array, Array, float]:
        side = min(area.height(), widest, 280)
        self.pitch, self.image = side / picture.side, QRectF(0, 0, side, side)
        self.image.moveCenter(QPointF(self.x, area.center().y()))
        rows, columns = (picture.rows(np.indices((picture.side,) * 2)) + 0.5) * self.pitch
        return self.image.top() + rows, self.image.left() + columns, self.image.top() - 24


def place_layers(layers: list[Layer], area: QRectF) -> list[LayerPlaces]:
    """Evenly across the area, with room for names on the left and for classes on the right."""
    picture = min(area.height() - 24, area.width() / len(layers), 280)
    left = picture / 2 + 4 if layers[0].picture else 60
    right = NAME_ROOM + 36.0
    bare = ROOM_FOR_NUMBERS / 2 + 2  # a margin for units too small to have numbers and names
    if (area.width() - 2 * bare) / (len(layers) - 1) * UNIT_SHARE < ROOM_FOR_NUMBERS:
        left, right = left if layers[0].picture else bare, bare
    pitch = min((area.width() - left - right) / (len(layers) - 1), 420)
    start = area.left() + left + (area.width() - left - right - pitch * (len(layers) - 1)) / 2
    # Layers that are not crowded share one unit size.
    sizes = [layer.count + layer.has_bias for layer in layers]
    radius = min(area.height() / max((size for size in sizes if size <= 8), default=1) * 0.43, 30)
    return [
        LayerPlaces(
            layer,
            start + i * pitch,
            area,
            picture if layer.picture else pitch * UNIT_SHARE,
            radius,
        )
        for i, layer in enumerate(layers)
    ]
