"""What a worksheet says about each matrix: its formula, labels and numbers."""

import math
from typing import NamedTuple

import numpy as np

from nnviz.core.matrix import Array
from nnviz.core.operation import Operation, Role
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson
from nnviz.text.explain import explain
from nnviz.text.labels import Labels
from nnviz.text.numbers import decimals_to_show, fixed, precise

DECIMALS, MOST_DECIMALS = 4, 6


class Card(NamedTuple):
    """A given matrix has no `title`. The `caption` starts with the name that a check reads."""

    title: str
    formula: str
    caption: str
    row_labels: list[str]
    column_labels: list[str]
    cells: list[list[str]]


def sections(lesson: Lesson, trace: Trace) -> dict[str, list[Card]]:
    """The given matrices, and then the steps of each phase."""
    given = _given_names(trace)
    cards = {"Given": [_card(lesson, trace, name, "", trace.symbol(name)) for name in given]}
    for number, operation in enumerate(trace.operations, 1):
        title = f"{number}. {explain(lesson, trace, operation).title}"
        card = _card(lesson, trace, operation.name, title, trace.formula(operation))
        cards.setdefault(operation.phase, []).append(card)
    return cards


def rounds_the_given(trace: Trace) -> bool:
    return any(_exact_decimals(trace[name]) is None for name in _given_names(trace))


def _given_names(trace: Trace) -> list[str]:
    """Each layer's weights come before its biases, as in the formulas."""
    backprop = trace.backprop
    return ["X", "y", *(n for gap in backprop.gaps for n in backprop.parts("Theta{}", gap)[::-1])]


def _card(lesson: Lesson, trace: Trace, name: str, title: str, formula: str) -> Card:
    labels, values, axes = Labels(lesson), trace[name], trace.matrices[name].axes
    rows, columns = ([labels.entry(axis, index) for index in range(axis.size)] for axis in axes)
    if name == "y" and (classes := lesson.data.classes):
        columns, cells = ["label"], [[classes[int(place)]] for place in values.flat]
    else:
        cells = _written(values, _decimals_for(trace, trace.maker(name)))
    caption = f"{trace.backprop.notation.variable(name)}: {labels.meaning(axes) or 'one number'}"
    return Card(title, formula, caption, rows, columns, cells)


def _decimals_for(trace: Trace, operation: Operation | None) -> int:
    if not (operation and operation.role is Role.UPDATE):
        return DECIMALS
    return max(DECIMALS, decimals_to_show(trace[operation.name] - trace[operation.operands[0]]))


def _written(values: Array, decimals: int) -> list[list[str]]:
    """Exactly where that is short, and otherwise with three digits or more of the largest."""
    largest, exact = float(abs(values).max()), _exact_decimals(values)
    if largest >= 1e5 or (exact is None and largest < 1e-4):
        return [[precise(value, 6 if largest > 1 else 4) for value in row] for row in values]
    decimals = max(decimals, 2 - math.floor(math.log10(largest))) if exact is None else exact
    return [[fixed(decimals, value) for value in row] for row in values]


def _exact_decimals(values: Array) -> int | None:
    slack = 1e-13 * abs(values).max()
    with np.errstate(all="ignore"):
        gaps = (abs(values.round(n) - values).max() for n in range(MOST_DECIMALS + 1))
        return next((n for n, gap in enumerate(gaps) if gap <= slack), None)
