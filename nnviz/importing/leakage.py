"""Finds what would give a network its answers: a copy of the label, or of the test rows."""

import re
from collections.abc import Sequence

import numpy as np
lazy from scipy.spatial import KDTree

from nnviz.core.matrix import Array
from nnviz.importing.choices import Choices
from nnviz.importing.table import Column, Table, matrix_of
from nnviz.text.numbers import counted, listed

INPUT_NAME = re.compile(r"[a-z]\d*", re.IGNORECASE)  # such as x1, which is an input by its name
MIN_ROWS_PER_CLASS = 3  # with fewer, a feature may match the label by chance
CELLS_PER_CHUNK = 4_000_000
PROJECTION_SIZE = 6
COPY_DISTANCE = 5e-4  # of each column's range


def drop_label_copies(
    features: Sequence[Column], label: Sequence[Column], choices: Choices
) -> list[Column]:
    """Return the `features` that recode the `label`, unless the user keeps them."""
    if len(label) > 1 or len(features) < 2:
        return []
    copies = [
        feature
        for feature in features
        if _is_recoding(feature, label[0]) or _are_one_hot_siblings(feature, label[0])
    ]
    if not copies:
        return []
    names = listed([column.name for column in copies])
    question = f"The label {label[0].name} is given away by {names}. Drop that, or keep it?"
    return copies if choices.ask("label_copy", question) == "drop" else []


def drop_shared_rows(
    table: Table, columns: Sequence[Column], rows: Array, choices: Choices
) -> Array:
    """Return `rows`, less those that the user drops because another part of `table` has them."""
    if len(table.parts) < 2:
        return rows
    names, sizes = zip(*table.parts, strict=True)
    parts = np.repeat(np.arange(len(sizes)), sizes)[rows]
    row_ids = _identify_rows(columns, rows)
    # Each row belongs to the first part that has it, with the test parts first.
    is_test = np.zeros(len(rows), bool) if table.is_test is None else table.is_test[rows]
    order = np.argsort(~is_test, kind="stable")
    owners = parts[order][np.unique(row_ids[order], return_index=True)[1]][row_ids]
    if not (is_copy := owners != parts).any():
        return rows
    sharing = listed([names[part] for part in np.unique([owners[is_copy], parts[is_copy]])])
    shared = f"{sharing} share {counted(len(np.unique(row_ids[is_copy])), 'row')}"
    if "shared_rows" not in choices.given and _is_by_chance(row_ids, parts, is_copy):
        choices.note(f"{shared}, no more than chance explains.")
        return rows
    question = f"{shared}, so the test set could hold training rows. Use each row once?"
    if choices.ask("shared_rows", question) == "keep":
        return rows
    choices.note(f"Left out: {counted(int(is_copy.sum()), 'row')} that another file or array has.")
    return np.compress(~is_copy, rows)


def _is_recoding(feature: Column, label: Column) -> bool:
    """Return whether each value of `feature` goes with one value of `label`, and the reverse."""
    is_index = feature.is_whole and feature.low in (0, 1)
    is_code = is_index and feature.high - feature.low + 1 == label.distinct
    if not (feature.texts or (is_code and not INPUT_NAME.fullmatch(feature.name))):
        return False  # a measurement may well separate the classes
    if not 1 < label.distinct <= len(label.known) / MIN_ROWS_PER_CLASS:
        return False
    for row_count in (100, len(label.values)):  # the first rows clear nearly every feature
        pairs = np.column_stack([feature.values[:row_count], label.values[:row_count]])
        pairs = np.unique(pairs[np.isfinite(pairs).all(axis=1)], axis=0)
        if any(len(np.unique(values)) < len(pairs) for values in pairs.T):
            return False
    return len(pairs) == label.distinct


def _are_one_hot_siblings(feature: Column, label: Column) -> bool:
    """Return whether both are columns of one one-hot code, such as class_a and class_b."""
    prefixes = {column.name.rpartition("_")[0] for column in (feature, label)}
    are_flags = all((column.low, column.high) == (0, 1) for column in (feature, label))
    return (
        len(prefixes) == 1
        and all(prefixes)
        and are_flags
        and not ((feature.values == 1) & (label.values == 1)).any()
    )


def _identify_rows(columns: Sequence[Column], rows: Array) -> Array:
    """Return an ID from 0 for each of `rows`. Copies share one, even if saved with fewer digits."""
    chunks = np.array_split(rows, 1 + len(rows) * len(columns) // CELLS_PER_CHUNK)
    matrices = (matrix_of(columns, chunk) for chunk in chunks)
    if all(column.is_whole for column in columns):
        hashes = [hash(row.tobytes()) for matrix in matrices for row in matrix]
        return np.unique(hashes, return_inverse=True)[1]
    # A random projection keeps distances, in few enough dimensions for a k-d tree.
    projection = np.random.default_rng(0).normal(size=(len(columns), PROJECTION_SIZE))
    projection /= len(columns) ** 0.5
    lows, ranges = np.transpose([(column.low, column.high - column.low or 1) for column in columns])
    points = np.vstack(
        [np.nan_to_num((matrix - lows) / ranges) @ projection for matrix in matrices]
    )
    points, point_ids = np.unique(points.round(9), axis=0, return_inverse=True)
    neighbors = KDTree(points).query(points, k=3, p=np.inf, distance_upper_bound=COPY_DISTANCE)[1]
    return np.unique(neighbors.min(axis=1)[point_ids], return_inverse=True)[1]


def _is_by_chance(row_ids: Array, parts: Array, is_copy: Array) -> bool:
    """Return whether the parts share about as few rows as repeat within the largest of them."""
    largest = row_ids[parts == np.bincount(parts).argmax()]
    repeat_rate = float((np.bincount(largest)[largest] > 1).mean())
    is_shared = np.isin(row_ids, row_ids[is_copy])
    for part in np.unique(parts):
        shared = is_shared[parts == part]
        expected_count = repeat_rate * len(shared)
        if shared.sum() > 1.3 * expected_count + 3 * expected_count**0.5 + max(
            1, len(shared) / 500
        ):
            return False
    return True
