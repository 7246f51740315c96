"""A formula in matrices: what it holds, what is marked in it, and where each part goes."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from nnviz.core.matrix import Axis, Region
from nnviz.gui import theme
from nnviz.gui.widgets.formula import formula_width
from nnviz.gui.widgets.matrix import HEADER
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.small_plot import SmallPlot

FORMULA_HEIGHT, FOOTER_HEIGHT = 38, 48
MARGIN = 2  # for the outline of a marked row
SIGN_SIZE = 19
READABLE_CELL, LARGEST_CELL, SMALLEST_MATRIX = (46, 17), (80, 40), (58, 21)
LONG_AXIS_CELLS = 12  # a heat map is as long as this many cells
IMAGE_GAP, LONE_PICTURE = 8, 110
MEASURE_ROOM = 24  # beside and under a matrix whose side clashes

MotionKind = Literal["turn", "slide", "drop", "fill", "add"]


class Motion(NamedTuple):
    """How the `target` panel comes about. `sources` gives what makes one of its cells."""

    kind: MotionKind
    source: Hashable
    target: Hashable
    sources: Callable[[tuple[int, int]], Mapping[Hashable, Region]]


@dataclass(frozen=True)
class Equation:
    """`signs` stand between the items: a last one may follow them. "|" is a dividing line."""

    formula: str
    items: Sequence[Panel | SmallPlot]
    signs: Sequence[str]
    note: str = ""
    motion: Motion | None = None
    hint: str = "colour scales can differ"


class Marks(NamedTuple):
    """Panels by their keys. The two functions pick a cell in any matrix, an axis at a time."""

    followed: Sequence[Hashable] = ()
    sources: Mapping[Hashable, Region] = {}
    selected: Hashable | None = None
    focus_index: Callable[[Axis], int] = lambda axis: 0
    selected_index: Callable[[Axis], int] = lambda axis: 0
    cell: tuple[int, int] | None = None  # the followed one, where an axis would not tell

    @classmethod
    def at(cls, panels: Sequence[Panel], cell: tuple[int, int]) -> Marks:
        """The same cell of each panel, by its place and whatever it stands for."""
        places = {axis: n for each in panels for axis, n in zip(each.axes, cell, strict=True)}

        def index(axis: Axis) -> int:
            return min(places.get(axis, 0), axis.size - 1)

        keys = [panel.key for panel in panels]
        return cls(keys, {}, keys[0] if keys else None, index, index, cell)

    def without_pixel(self) -> Marks:
        """The same rows are drawn as images, but no input is ringed in them."""
        index = self.focus_index
        return self._replace(focus_index=lambda axis: -1 if axis.layer == 1 else index(axis))


class Place(NamedTuple):
    """`image` is for one row or column drawn as a picture, and `sign` for what follows the item."""

    box: QRectF
    label_width: float
    image: QRectF
    footer: QRectF
    sign: QRectF


def arrange(equation: Equation, area: QRectF) -> list[Place]:
    items = equation.items
    panels = [item for item in items if isinstance(item, Panel)]
    crowded = sum(min(panel.axes.columns.size, LONG_AXIS_CELLS) for panel in panels) > 12
    signs = [
        (16 if crowded else 36) + (formula_width(sign, SIGN_SIZE) if sign.strip("|") else 0)
        for sign in equation.signs
    ]
    top = FORMULA_HEIGHT + HEADER
    below = MEASURE_ROOM * any(panel.clash == 1 for panel in panels)
    beside = [MEASURE_ROOM * (isinstance(item, Panel) and item.clash == 0) for item in items]
    height = area.height() - top - FOOTER_HEIGHT - below
    has_image = [isinstance(item, Panel) and item.pixel_axis is not None for item in items]
    for_images = area.width() * (0.3 if len(items) < 4 else 0.2)
    side = min(height, 140, for_images / max(1, sum(has_image)))
    labels = [_label_width(item) for item in items]
    lefts = [own + (side + IMAGE_GAP) * has for own, has in zip(labels, has_image, strict=True)]
    width = area.width() - 2 * MARGIN - sum(signs) - sum(lefts) - sum(beside)
    sizes = _sizes(items, width, height)

    # A narrow matrix gets what spare room its caption needs.
    wishes = [
        max(0, _footer_width(item) - across - 2 * min(left, 14)) / 2
        for item, (across, _), left in zip(items, sizes, lefts, strict=True)
    ]
    spare = width - sum(across for across, _ in sizes)
    granted = min(1, spare / (2 * sum(wishes) or 1))
    left = MARGIN + (spare - 2 * sum(wishes) * granted) / 2
    middle, tallest = top + height / 2, max(*(down for _, down in sizes), side * any(has_image))

    places = []
    for index, (across, down) in enumerate(sizes):
        padding = wishes[index] * granted
        image = (
            QRectF(left + padding, middle - side / 2, side, side) if has_image[index] else QRectF()
        )
        box = QRectF(left + padding + lefts[index], middle - down / 2, across, down)
        reach = padding + min(lefts[index], 14) + 8
        footer = QRectF(
            box.left() - reach,
            middle + tallest / 2 + 3 + below,
            across + 2 * reach,
            FOOTER_HEIGHT - 6,
        )
        if has_image[index]:
            footer.setLeft(image.left())
        sign = QRectF(
            box.right() + padding + beside[index], middle - tallest / 2, [*signs, 0][index], tallest
        )
        places.append(Place(box, labels[index], image, footer & area, sign))
        left = sign.right()
    return places


def _sizes(
    items: Sequence[Panel | SmallPlot], width: float, height: float
) -> list[tuple[float, float]]:
    """All panels share one cell size, so that sides which must match are equally long."""
    own = {item: _own_width(item, width) for item in items}
    panels = [item for item in items if isinstance(item, Panel)]
    for longest in (None, LONG_AXIS_CELLS):
        downs = {panel: _cells(panel.axes.rows, longest) for panel in panels}
        across = {panel: _cells(panel.axes.columns, longest) for panel in panels if not own[panel]}
        widths = _shared_widths(across, width - sum(own.values()))
        cell_height = min(height / max(downs.values()), LARGEST_CELL[1])
        narrowest = min((widths[panel] / cells for panel, cells in across.items()), default=width)
        if narrowest >= READABLE_CELL[0] and cell_height >= READABLE_CELL[1]:
            break
    heights = {panel: max(downs[panel] * cell_height, SMALLEST_MATRIX[1]) for panel in panels}
    # A lone picture would otherwise be as low as one row of the weights beside it.
    heights |= {p: min(height, LONE_PICTURE) for p in panels if p.as_pictures and downs[p] == 1}
    return [
        (own[item] or widths[item], heights[item])
        if isinstance(item, Panel)
        else (own[item], min(height, 260))
        for item in items
    ]


def _shared_widths(cells: dict[Panel, int], width: float) -> dict[Panel, float]:
    """In proportion, but a narrow matrix keeps room for one number."""
    widths, least = {}, min(SMALLEST_MATRIX[0], width / max(1, len(cells)))
    remaining = sum(cells.values())
    for panel in sorted(cells, key=cells.__getitem__):
        widths[panel] = max(least, cells[panel] * min(width / remaining, LARGEST_CELL[0]))
        width, remaining = width - widths[panel], remaining - cells[panel]
    return widths


def _cells(axis: Axis, longest: int | None) -> int:
    return min(axis.size, longest or axis.size)


def _label_width(item: Panel | SmallPlot) -> float:
    if isinstance(item, SmallPlot) or item.as_pictures or not item.row_labels:
        return 0
    rows, metrics = item.axes.rows, QFontMetricsF(theme.font(11))
    ends = {*range(min(rows.size, 20)), rows.size - 1}
    widest = max(metrics.horizontalAdvance(item.entry(rows, i)) for i in ends)
    return min(widest + 9, 80) if widest else 0


def _own_width(item: Panel | SmallPlot, width: float) -> float:
    """Labels and J have no colour to fall back on, so their text must always fit."""
    if isinstance(item, SmallPlot):
        return width * 0.4 if item.tangent else min(240, width * 0.3)
    if item.coloured or not item.write:
        return 0
    metrics = QFontMetricsF(theme.font(17, aligned_digits=True))
    texts = map(item.write, set(item.values.flat))
    return min(max(map(metrics.horizontalAdvance, texts)) + 26, 130)


def _footer_width(item: Panel | SmallPlot) -> float:
    if isinstance(item, SmallPlot):
        return 0
    caption = QFontMetricsF(theme.font(12)).horizontalAdvance(item.caption)
    return max(caption, formula_width(item.symbol, 18) + 40)
