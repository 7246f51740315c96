"""A small picture of the network."""

from itertools import pairwise, product

from nnviz.core.matrix import Axis
from nnviz.core.trace import Trace
from nnviz.files.export.worksheet.paper import GREY, INK, RULE, Paper, Style
from nnviz.files.export.worksheet.typesetting import typeset
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import Labels

DIAGRAM_WIDTH, OUTPUT_LABELS, SYMBOLS = 70.0, 15.0, 6.0
WIDEST_STEP, TALLEST = 8.0, 52.0

Point = tuple[float, float]


def draw_diagram(paper: Paper, lesson: Lesson, trace: Trace, left: float, top: float) -> float:
    """Returns where it ends. Bias units are drawn only in a notation that has them."""
    sizes, has_ones = lesson.network.sizes, trace.backprop.notation.has_ones
    axes = [
        Axis("units", size, layer, has_ones and layer < len(sizes))
        for layer, size in enumerate(sizes, 1)
    ]
    most = max(axis.size for axis in axes)
    step = min(WIDEST_STEP, TALLEST / most)
    radius, middle = 0.38 * step, top + SYMBOLS + most * step / 2
    gap = (DIAGRAM_WIDTH - OUTPUT_LABELS - 2 * radius) / (len(sizes) - 1)
    layers = [
        [
            (left + radius + n * gap, middle + (i - (axis.size - 1) / 2) * step)
            for i in range(axis.size)
        ]
        for n, axis in enumerate(axes)
    ]
    for layer, (before, after) in enumerate(pairwise(layers), 1):
        for start, end in product(before, after[axes[layer].bias :]):
            paper.pen(RULE, 0.15).line(*start, *end)
        symbol = typeset(paper, trace.symbol(f"Theta{layer}"), 10)
        paper.draw(before[0][0] + gap / 2, top + 4, symbol, "centre")
    for axis, units in zip(axes, layers, strict=True):
        _draw_units(paper, Labels(lesson), axis, units, radius)
    return top + SYMBOLS + most * step


def _draw_units(paper: Paper, labels: Labels, axis: Axis, units: list[Point], r: float) -> None:
    for index, (x, y) in enumerate(units):
        is_bias = axis.bias and not index
        paper.pen(RULE if is_bias else INK, 0.25).ellipse(x - r, y - r, 2 * r, 2 * r, "DF")
        label = "1" if is_bias else labels.entry(axis, index)
        if axis.layer == labels.lesson.network.depth:
            paper.text(x + r + 1.2, y + 0.9, label, Style(8, GREY), room=OUTPUT_LABELS - 1.2)
        else:
            paper.text(x, y + 0.3 * r, label, Style(2.9 * r), "centre", 1.6 * r)
