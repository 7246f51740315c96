"""Examples as they stand in a file, before anything is chosen or scaled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.errors import InputError, SettingError, suggestion
from nnviz.core.matrix import Array
from nnviz.data.own import MAX_CELLS, MAX_ROWS
from nnviz.lessons.settings import MAX_UNITS, quoted
from nnviz.text.numbers import listed

MAX_COLUMNS = MAX_UNITS + 100
MAX_CLASSES = 1000
COLUMNS_AT_ONCE = 16  # few enough to be transposed within the processor's cache


class Column:
    """`values` has NaN for a gap, and infinity for a cell that should be a number and is not.

    In a column of text, each value is a place in `texts`. `na_texts` counts the words, such as NA,
    that were read as gaps but could be texts.
    """

    def __init__(
        self,
        name: str,
        values: Array,
        texts: Sequence[str] = (),
        is_named: bool = True,
        is_class_index: bool = False,
    ) -> None:
        self.name, self.texts, self.is_named = name, texts, is_named
        self.is_class_index = is_class_index
        self.usable: Array | None = None  # None if all are
        known = values
        self.na_texts: dict[str, int] = {}
        if not (len(values) and -np.inf < float(values.min()) <= float(values.max()) < np.inf):
            known = values[usable := np.isfinite(values)]
            self.usable = usable
        self.low = float(known.min()) if len(known) else 0.0
        self.high = float(known.max()) if len(known) else 0.0
        self.is_whole = values.dtype.kind != "f" or bool((known == np.rint(known)).all())
        self.is_bytes = self.is_whole and not texts and self.low >= 0 and self.high <= 255
        fits_bytes = self.is_bytes and self.usable is None
        self.values = values.astype(np.uint8 if fits_bytes else np.float64, copy=False)

    @property
    def known(self) -> Array:
        return self.values if self.usable is None else self.values[self.usable]

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.known))

    def sort_texts_by_code(self) -> Column:
        """Return a copy whose `texts` are sorted by character code."""
        texts = sorted(self.texts)
        indices = {text: index for index, text in enumerate(texts)}
        new_values = np.array([*(indices[text] for text in self.texts), np.nan])
        values = new_values[np.nan_to_num(self.values, nan=-1).astype(int)]
        return Column(self.name, values, texts, self.is_named)

    def text_of(self, value: float) -> str:
        if not np.isfinite(value):
            return "" if np.isnan(value) else "not a number"
        return self.texts[int(value)] if self.texts else f"{value:z.15g}"


class ByteColumn(Column):
    """One that stays in its matrix, because to transpose 70,000 images takes a while."""

    def __init__(self, name: str, matrix: Array, place: int, ends: Array) -> None:
        super().__init__(name, ends)
        self.matrix, self.place, self.values = matrix, place, matrix[:, place]


def columns_of(matrix: Array, names: Sequence[str]) -> list[Column]:
    if matrix.dtype != np.uint8:
        return list(map(Column, names, np.ascontiguousarray(matrix.T), strict=True))
    ends = np.column_stack([matrix.min(axis=0), matrix.max(axis=0)])
    return [ByteColumn(name, matrix, place, ends[place]) for place, name in enumerate(names)]


def matrix_of(columns: Sequence[Column], rows: Array) -> Array:
    first, places = columns[0], [each.place for each in columns if isinstance(each, ByteColumn)]
    if isinstance(first, ByteColumn) and places == [first.place + n for n in range(len(columns))]:
        return first.matrix[rows, first.place : places[-1] + 1]
    matrix = np.empty((len(rows), len(columns)), np.result_type(*{c.values.dtype for c in columns}))
    for start in range(0, len(columns), COLUMNS_AT_ONCE):
        block = slice(start, start + COLUMNS_AT_ONCE)
        matrix[:, block] = np.transpose([column.values[rows] for column in columns[block]])
    return matrix


@dataclass(frozen=True, eq=False)
class Table:
    """`label` is set if the file itself says which it is, and `is_test` if it has a test set.

    If it was joined from several files or arrays, `parts` has each one's name and row count.
    """

    name: str
    columns: list[Column]
    place_of: Callable[[int], str]  # a row's, such as "line 7"
    is_test: Array | None = None
    label: tuple[str, ...] = ()
    pixel_order: str = "rows"
    parts: Sequence[tuple[str, int]] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def named(self, key: str, names: Sequence[str]) -> list[Column]:
        """By name, in any case, or else by number from 1."""
        by_name = {column.name: column for column in self.columns}
        others = {str(number): column for number, column in enumerate(self.columns, 1)}
        others |= {"first": self.columns[0], "last": self.columns[-1]}
        others |= {name.casefold(): column for name, column in by_name.items()}
        found = []
        for name in [",".join(names)] if ",".join(names) in by_name else names:
            if not (column := by_name.get(name) or others.get(name.casefold())):
                hint = suggestion(name, by_name)
                if len(hint) > 300:
                    hint = f"The columns are {listed(list(by_name))}."
                raise SettingError(key, f"{self.name} has no column {quoted(name)}. {hint}")
            found.append(column)
        return list(dict.fromkeys(found))


def places_text(places: Sequence[str]) -> str:
    """ "lines 5 and 9", for "line 5" and "line 9"."""
    noun = places[0].split()[0]
    numbers = [each.removeprefix(f"{noun} ") for each in places]
    return f"{noun}{'s' * (len(places) > 1)} {listed(numbers, most=14)}"


def refuse_too_large(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"has {count:,} {what}, but the limit is {limit:,}.")
