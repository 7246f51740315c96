"""Which column is the label, and whether it holds classes or numbers to predict."""

import math
from collections.abc import Sequence

import numpy as np

from nnviz.core.errors import SettingError
from nnviz.importing.choices import Choices
from nnviz.importing.roles import MOST_KINDS, MOSTLY_EMPTY, are_pixels, list_names, why_unfit
from nnviz.importing.table import MAX_CLASSES, Column, Table
from nnviz.text.numbers import listed

SURE_LABEL_NAMES = ("label", "labels", "target")
LABEL_NAMES = (*SURE_LABEL_NAMES, "class", "outcome", "y")
CLASS_NAMES = ("label", "labels", "class", "species", "variety", "kind", "diagnosis", "digit")
MAX_UNASKED_CLASSES = 12


def find_label(table: Table, choices: Choices) -> list[Column]:
    if "label" not in choices.given and _is_label_table(table.named("label", table.label)):
        question = f"{listed(table.label)} all hold whole numbers. Which is the label?"
        names = choices.ask("label", question)
    elif "label" in choices.given or table.label:
        names = choices.take("label", table.label)
    elif len(candidates := _find_label_candidates(table)) == 1:
        names = choices.take("label", [candidates[0].name])
        choices.note(f"The label is taken to be {candidates[0].name}.")
    elif candidates:
        question = f"Any of {listed(list_names(candidates))} could be the label. Which is it?"
        names = choices.ask("label", question)
    else:
        names = choices.ask("label", _format_label_question(table))
    if not (label := table.named("label", names)):
        raise SettingError("label", "must name a column.")
    choices.in_force["label"] = tuple(list_names(label))
    if empty := [column.name for column in label if not len(column.known)]:
        raise SettingError("label", f"{table.name} has no value at all for {listed(empty)}.")
    return label


def find_task(label: Sequence[Column], output_count: int | None, choices: Choices) -> str:
    """Return "classes" or "numbers". `output_count` is that of any weights opened with the data."""
    column = label[0]
    if len(label) > 1 or not (column.texts or column.is_whole):
        return str(choices.take("task", "numbers"))
    if column.texts or column.is_class_index or column.distinct <= 2:
        return str(choices.take("task", "classes"))
    if output_count:
        return str(choices.take("task", "classes" if output_count > 1 else "numbers"))
    count = len(column.known)
    is_named_class = column.name.casefold() in CLASS_NAMES and column.distinct <= MAX_CLASSES
    is_index = column.low in (0, 1) and column.high - column.low + 1 == column.distinct
    if is_named_class and (is_index or 2 * column.distinct <= count):
        return str(choices.take("task", "classes"))
    if _has_classes(column, MAX_UNASKED_CLASSES) and (column.distinct < count or is_index):
        return str(choices.take("task", "classes"))
    could_be_classes = _has_classes(column, MAX_CLASSES if is_index else _get_few_count(count))
    if not (is_named_class or could_be_classes):
        return str(choices.take("task", "numbers"))
    question = (
        f"{column.name} has {column.distinct:,} different whole numbers. Are they classes, or "
        "numbers to predict?"
    )
    return str(choices.ask("task", question))


def _get_few_count(row_count: int) -> float:
    """Return how many different values count as few in a column of `row_count` rows."""
    return max(3, 1.5 * math.sqrt(row_count))


def _is_label_table(columns: Sequence[Column]) -> bool:
    """Return whether the target `columns` may be a class and its attributes, as in QMNIST."""
    are_whole = all(column.is_whole for column in columns)
    return len(columns) > 1 and are_whole and any(column.high > 1 for column in columns)


def _find_label_candidates(table: Table) -> list[Column]:
    """Return each column that could be the label. If there is only one, nobody is asked."""
    fit = [column for column in table.columns if not why_unfit(column, table)]
    candidates = [
        column
        for column in fit
        if column.high > column.low and _has_classes(column, _get_few_count(len(table)))
    ]
    if sure := [column for column in table.columns if column.name.casefold() in SURE_LABEL_NAMES]:
        return sure
    # Beside an image, the label is at one end. A corner pixel is nearly always the same.
    ends = [(fit[0], fit[1:]), (fit[-1], fit[:-1])] if fit else []
    beside_images = [
        end
        for end, rest in ends
        if are_pixels(rest) and _has_classes(end, MOST_KINDS) and end.distinct > 1
        if np.unique(end.known, return_counts=True)[1].max() < 0.8 * len(table)
    ]
    if beside_images:
        return beside_images
    if named := [column for column in table.columns if column.name.casefold() in LABEL_NAMES]:
        # Unless they come last, y may be a coordinate, and class a passenger's class.
        is_sure = named == fit[-1:] and (named[0] in candidates or len(named) == len(fit) - 1)
        return (
            named
            if is_sure
            else [column for column in table.columns if column in (*named, *candidates)]
        )
    # An earlier column may be a feature, such as the bedrooms before a house's price.
    if len(candidates) == 1 and not _is_leading_label(candidates[0], fit[0]):
        is_last = candidates[0] is (fit[-1] if candidates[0].texts else table.columns[-1])
        other_end = fit[0] if candidates[0] is fit[-1] else fit[-1]
        return candidates if is_last else list(dict.fromkeys([*candidates, other_end]))
    return candidates


def _is_leading_label(column: Column, first: Column) -> bool:
    """Return whether `column` is the `first`, and is named for classes, or unnamed and sorted."""
    if column.is_named:
        return column is first and column.name.casefold() in CLASS_NAMES
    change_count = int(np.count_nonzero(np.diff(column.known)))
    return column is first and change_count < column.distinct


def _format_label_question(table: Table) -> str:
    question = "No column holds classes. Which one should the network predict?"
    reasons = {column: why_unfit(column, table) for column in table.columns}
    if numeric := [column.name for column, why in reasons.items() if not (column.texts or why)]:
        question += f" These hold numbers: {listed(numeric)}."
    if empty := [column.name for column, why in reasons.items() if why == MOSTLY_EMPTY]:
        question += f" Mostly empty: {listed(empty)}."
    return question


def _has_classes(column: Column, max_count: float) -> bool:
    """Text, or whole numbers that repeat. In a short table, small ones need not."""
    if column.texts or not column.is_whole:
        return bool(column.texts)
    repeats = 2 * column.distinct <= len(column.known) or -1 <= column.low <= column.high <= 10
    return repeats and column.distinct <= max_count
