"""Which columns are features, and why the others are not."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nnviz.core.errors import SettingError
from nnviz.importing.choices import Choices
from nnviz.importing.leakage import drop_label_copies
from nnviz.importing.names import words_of
from nnviz.importing.table import Column, Table
from nnviz.text.numbers import listed

NUMBERING_WORDS = {"id", "index", "idx", "no", "nr", "row", "rownames", "unnamed"}
ROW_NUMBERS, MOSTLY_EMPTY = "row numbers", "mostly empty"
MOST_KINDS = 100  # of text in a feature
FEWEST_PIXELS = 64
_DATE_OR_TIME = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|\d{1,2}:\d\d\b.*")


def find_features(table: Table, label: Sequence[Column], choices: Choices) -> list[Column]:
    others = [column for column in table.columns if column not in label]
    reasons = {column: why_unfit(column, table) for column in others}
    reasons |= {column: "another label" for column in others if column.name in table.label}
    features = [column for column in others if not reasons[column]]
    if (
        len(others) == 1
        and reasons[others[0]] == ROW_NUMBERS
        and not _has_name_of_numbering(others[0])
    ):
        features = others  # an x that counts up
    if "features" in choices.given:
        features = table.named("features", choices.take("features", ()))
    unwanted = {*label, *table.named("leave_out", choices.take("leave_out", ()))}
    features = [column for column in features if column not in unwanted]
    choices.in_force["features"] = tuple(list_names(features))
    if "features" not in choices.given:
        copies = drop_label_copies(features, label, choices)
        reasons |= dict.fromkeys(copies, "a copy of the label")
        features = [column for column in features if column not in copies]
        choices.in_force["features"] = tuple(list_names(features))
    unused = set(others) - set(features)
    for why in dict.fromkeys(reasons.values()):
        if names := [each.name for each in others if each in unused and reasons[each] == why]:
            choices.note(f"Not a feature: {listed(names)} ({why or 'as asked'}).")
    if not features:
        why = " ".join(note for note in choices.notes if note.startswith("Not a feature"))
        raise SettingError("features", f"no column is left to learn from. {why} Choose one.")
    first = table.columns[0]
    if (
        first in features
        and not first.is_named
        and first.is_whole
        and first.distinct > max(20, 0.9 * len(table))
    ):
        choices.note(f"Hardly a number repeats in {first.name}. If it holds IDs, leave it out.")
    return features


def why_unfit(column: Column, table: Table) -> str:
    """As a feature."""
    count = len(column.known)
    if 2 * (count + sum(column.na_texts.values()) * _are_codes(column)) < len(table):
        return MOSTLY_EMPTY
    if not column.texts:
        return ROW_NUMBERS if not table.label and _numbers_rows(column, table) else ""
    if len(column.texts) == 1 and column.usable is None:
        return "always the same"
    if np.mean([bool(_DATE_OR_TIME.fullmatch(text)) for text in column.texts[:50]]) > 0.5:
        return "dates or times"
    return (
        "" if column.distinct <= min(MOST_KINDS, max(count // 2, 4)) else "too many different texts"
    )


def ask_about_na(label: Sequence[Column], features: Sequence[Column], choices: Choices) -> None:
    """Ask whether a repeated word such as NA is a gap, if it may be a class or a feature's code."""
    for column in [*label, *filter(_are_codes, features)]:
        for text, count in column.na_texts.items():
            if count > 1:
                question = f"The column {column.name} has “{text}” in {count:,} rows."
                choices.ask("na", f"{question} Is that a missing value, or a text like the others?")


def _are_codes(column: Column) -> bool:
    return bool(column.texts) and all(
        text.isupper() or (len(text) < 3 and text.istitle()) for text in column.texts
    )


def are_pixels(columns: Sequence[Column]) -> bool:
    """Bytes, or a square of numbers from about 0 to 1."""
    if len(columns) < FEWEST_PIXELS:
        return False
    is_square = math.isqrt(len(columns)) ** 2 == len(columns)
    if all(column.is_bytes for column in columns):
        return is_square or max(column.high for column in columns) == 255
    return is_square and all(
        not each.texts and -0.5 < each.low <= each.high < 1.5 for each in columns
    )


def _has_name_of_numbering(column: Column) -> bool:
    return column.name == "#" or bool(NUMBERING_WORDS & set(words_of(column.name)[-1:]))


@np.errstate(over="ignore")
def _numbers_rows(column: Column, table: Table) -> bool:
    values, span = column.known, column.high - column.low + 1
    is_first = column is table.columns[0]
    if not column.is_whole or span < (min(len(values), 30) if is_first else 0.9 * len(values)):
        return False
    is_unique = column.distinct >= 0.9 * len(values)
    is_alone_unnamed = is_first and not column.is_named and table.columns[-1].is_named
    if is_alone_unnamed or (_has_name_of_numbering(column) and is_unique):
        return True
    if len(values) < 5:
        return False
    if is_first:  # it may begin anywhere, and rows may have been removed, shuffled or appended
        steps = np.diff(values.astype(float))
        # So many measurements, drawn from this span, would hardly all differ.
        is_dense = column.distinct == len(values) and len(values) ** 2 > 14 * span
        return is_dense or bool((steps == 1).mean() > 0.8)
    return column.low in (0, 1) and column.distinct == len(values) == span


def list_names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]
