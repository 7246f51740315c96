"""Reads tables of text: CSV, TSV, or columns with spaces between them."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.importing.choices import SEPARATORS, Choices
from nnviz.importing.names import are_test_files, part_of
from nnviz.importing.sources import Progress
from nnviz.importing.table import Column, Table, columns_of, refuse_too_large
from nnviz.importing.text_file import TextFile
from nnviz.text.numbers import listed


def read_tables(contents: Mapping[str, bytes], choices: Choices, progress: Progress) -> Table:
    """Several files are one table. One with "test" in its name is the test set."""

    def progress_in(number: int, share: float) -> None:
        progress((number + share) / len(contents))

    files = [
        TextFile(name, content, choices, partial(progress_in, number))
        for number, (name, content) in enumerate(contents.items())
    ]
    names = list(contents)
    is_test = np.array(are_test_files(names))
    for file in files:
        _refuse_other_columns(file, files[is_test.argmin()])
    columns, lines = _as_bytes(files) or _as_anything(files, choices)
    owners, all_lines = np.repeat(np.arange(len(files)), list(map(len, lines))), np.hstack(lines)
    columns = [column for column in columns if column.is_named or len(column.known)]
    with within(listed(names)):
        refuse_too_large(len(owners), len(columns))
        if not (len(owners) and columns):
            raise InputError("holds no example that can be read.")

    def place_of(row: int) -> str:
        return f"line {all_lines[row]}" + f" of {names[owners[row]]}" * (len(names) > 1)

    parts = list(zip(names, map(len, lines), strict=True))
    test_rows = is_test[owners] if is_test.any() else None
    if is_test.any():
        choices.note(f"The test set is {listed(np.compress(is_test, names).tolist())}.")
    elif names[1:]:
        choices.note(f"{listed(names)} are joined into one table.")
    if test_rows is None and (split := next(filter(_is_split_column, columns), None)):
        columns.remove(split)
        test_rows = np.isin(split.values, np.flatnonzero(are_test_files(split.texts)))
        choices.note(f"The column {split.name} says which rows are the test set.")
    return Table(names[is_test.argmin()], columns, place_of, test_rows, parts=parts)


def _is_split_column(column: Column) -> bool:
    parts = set(map(part_of, column.texts))
    return "train" in parts and len(parts) > 1 and "" not in parts


def _refuse_other_columns(file: TextFile, first: TextFile) -> None:
    if file.layout.names != first.layout.names:
        lacks = [each for each in first.titles if each not in file.titles]
        how = f"lacks {listed(lacks)}" if lacks else "has other columns"
        raise InputError(
            f"{file.name} {how}, so it cannot be joined to {first.name}. Tables are joined "
            "by rows, so each needs its features and its label; weights are not read from text. "
            f"Open {first.name} alone."
        )


def _as_bytes(files: Sequence[TextFile]) -> tuple[list[Column], list[Array]] | None:
    """The largest tables are of pixels. Read as bytes, they take an eighth of the memory."""
    first, parts = files[0], []
    for file in files:
        separator = SEPARATORS[file.layout.separator].strip(" ") or None
        # loadtxt only warns about a file with no rows.
        with file.examples() as text, warnings.catch_warnings(action="error"):
            try:
                parts.append(np.loadtxt(text, np.uint8, None, separator, ndmin=2))
            except ValueError, Warning:
                return None
        if parts[-1].shape[1] != len(first.titles):
            return None
    columns = columns_of(np.vstack(parts) if parts[1:] else parts[0], first.titles)
    for column, name in zip(columns, first.layout.names, strict=True):
        column.is_named = bool(name)
    return columns, [np.arange(len(part)) for part in parts]  # no row is left out, so none is named


def _as_anything(files: Sequence[TextFile], choices: Choices) -> tuple[list[Column], list[Array]]:
    from nnviz.importing.mixed_table import read_columns  # pandas is slow to import

    return read_columns(files, choices)
