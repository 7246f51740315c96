"""Reads columns that may hold anything: numbers, words, gaps and stray rows."""

import re
import warnings
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.core.memory import require_memory
from nnviz.importing.cells import (
    MISSING,
    NO_NUMBER,
    is_missing,
    is_na_word,
    normalize_text,
    readings,
)
from nnviz.importing.choices import SEPARATORS, Choices
from nnviz.importing.decimals import mark_of_column
from nnviz.importing.layout import Layout
from nnviz.importing.names import natural
from nnviz.importing.table import MAX_CLASSES, Column, places_text
from nnviz.importing.text_file import TextFile
from nnviz.text.numbers import counted, listed

MOST_GRADES = 12  # a column with more numbers than this is not one of grades such as 2, 4, "more"
WORDLESS_GAPS = [text for text in MISSING if not is_na_word(text)]
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|mean|average)\s*:?", re.IGNORECASE)
BYTES_PER_CELL = 24  # at the peak, from parsing to the scaled and shuffled examples


def read_columns(files: Sequence[TextFile], choices: Choices) -> tuple[list[Column], list[Array]]:
    """With each file's line numbers of the rows."""
    byte_count = BYTES_PER_CELL * sum(file.cell_count for file in files)
    require_memory(byte_count, f"reading {files[0].name}", "Use fewer rows or columns.")
    frames = [_examples_in(_frame_of(file), file.layout, choices) for file in files]
    frame, layout = pd.concat(frames) if frames[1:] else frames[0], files[0].layout
    marks = {file.layout.decimals.mark for file in files} - {None}
    decimals = layout.decimals._replace(mark=marks.pop() if len(marks) == 1 else None)
    layout = layout._replace(decimals=decimals)
    with within(listed([file.name for file in files])):
        columns = [
            _column(title, frame[number], layout, choices, is_named=bool(layout.names[number]))
            for number, title in enumerate(files[0].titles)
        ]
    return columns, [each.index.to_numpy() for each in frames]


def _frame_of(file: TextFile) -> Any:
    """Its index is the line number. Where pandas may have made 1234 into 1.234, it has the text."""
    frame, decimals = _parse(file), file.layout.decimals
    if (decimals.mark or "point") in decimals.suspects and (
        doubtful := [n for n in decimals.unmarked if _may_hold_thousands(frame[n])]
    ):
        frame = _parse(file, as_text=doubtful)
    frame.index += file.layout.lines_above + 1
    return frame


def _may_hold_thousands(cells: Any) -> bool:
    return bool(cells.abs().max() < 1000 if cells.dtype.kind == "f" else cells.dtype.kind == "O")


def _parse(file: TextFile, as_text: Sequence[int] = ()) -> Any:
    layout, columns = file.layout, range(file.layout.longest_row + 1)
    quietly = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
    with file.examples() as text, quietly:
        try:
            return pd.read_csv(
                text,
                sep=r"\s+" if layout.separator == "space" else SEPARATORS[layout.separator],
                decimal="," if layout.decimals.mark == "comma" else ".",
                names=columns,
                dtype=dict.fromkeys(as_text, object) or None,
                index_col=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                # Among texts, a word such as NA may be a name.
                na_values={
                    n: WORDLESS_GAPS if n in layout.text_columns else MISSING for n in columns
                },
            )
        except pd.errors.ParserError as error:
            if "out of memory" in str(error):
                raise MemoryError from None
            raise InputError(_why_unparsed(str(error), layout)) from None


def _why_unparsed(complaint: str, layout: Layout) -> str:
    if too_long := re.search(r"line (\d+), saw (\d+)", complaint):
        line, width = int(too_long[1]) + layout.lines_above, len(layout.names)
        return f"line {line} has {too_long[2]} cells, but the others have {width}."
    return "has a quotation mark that is never closed."


def _examples_in(frame: Any, layout: Layout, choices: Choices) -> Any:
    width = len(layout.names)
    too_long = frame.iloc[:, width:].notna().any(axis=1).to_numpy()
    filled = np.full(len(frame), width)  # counted only where a row may be nearly empty
    is_thin = (frame[0].isna() | frame[1].isna()).to_numpy()
    filled[is_thin] = frame[is_thin].notna().sum(axis=1)
    is_empty, is_remark = filled == 0, (filled == 1) & (width > 2)
    is_total = np.zeros(len(frame), bool)
    for row in np.flatnonzero(~is_empty)[-3:]:
        words = {n: cell for n, cell in frame.iloc[row].items() if _TOTAL.fullmatch(str(cell))}
        is_total[row] = any((frame[n] == word).sum() == 1 for n, word in words.items())
    for left_out, why in (
        (too_long, f"with more than {width} cells"),
        (is_remark, "with only one cell"),
        (is_total & ~is_remark, "of totals"),
    ):
        if len(lines := frame.index[left_out]):
            places = places_text([f"line {line}" for line in lines])
            choices.note(f"Left out: {counted(len(lines), 'row')} {why} ({places}).")
    unwanted = too_long | is_empty | is_remark | is_total
    return frame[~unwanted] if unwanted.any() else frame


def _column(name: str, cells: Any, layout: Layout, choices: Choices, is_named: bool) -> Column:
    if cells.dtype.kind in "iuf":
        return Column(name, cells.to_numpy(), is_named=is_named)
    codes, found = pd.factorize(cells)
    found = [cell if type(cell) in (int, float) else str(cell) for cell in found.tolist()]
    written = [cell for cell in found if isinstance(cell, str)]
    _refuse_swallowed_rows(written, layout)
    mark = mark_of_column(name, written, layout.decimals, choices)
    numbers = [_number(cell, mark) if isinstance(cell, str) else float(str(cell)) for cell in found]
    values: Array = np.array([*numbers, np.nan])[codes]
    if _are_numbers(values, numbers):
        return Column(name, values, is_named=is_named)
    texts = [normalize_text(c) if isinstance(c, str) else str(c).removesuffix(".0") for c in found]
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist()
    texts = _spelt_alike(name, texts, counts, choices)
    na_texts = {text: n for text, n in zip(texts, counts, strict=True) if is_na_word(text)}
    are_names = bool(na_texts) and "na" in choices.given and choices.take("na", None) == "text"
    kinds = sorted(
        {t for t in texts if not is_missing(t) or (are_names and t in na_texts)}, key=natural
    )
    places = {text: place for place, text in enumerate(kinds)}
    values = np.array([*(places.get(text, np.nan) for text in texts), np.nan])[codes]
    column = Column(name, values, kinds, is_named)
    column.na_texts = {} if are_names else na_texts
    return column


def _are_numbers(values: Array, distinct: list[float]) -> bool:
    """Whether the words among them, which stand as infinity, are few enough to be slips."""
    words, figures = np.isinf(values).sum(), np.isfinite(values).sum()
    if np.isfinite(distinct).sum() > MOST_GRADES:
        are_slips = np.isinf(distinct).sum() <= max(3, figures / 20)
    else:
        are_slips = words <= max(2, figures / 500)
    return bool(figures > words and are_slips)


def _spelt_alike(name: str, texts: list[str], counts: list[int], choices: Choices) -> list[str]:
    """Each in its commonest spelling. In a code such as Aa, capitals are likely to matter."""
    keys = [normalize("NFKC", text).casefold().removesuffix(".") for text in texts]
    commonest = {key: text for _, text, key in sorted(zip(counts, texts, keys, strict=True))}
    odd = {
        text: commonest[key]
        for text, key in zip(texts, keys, strict=True)
        if text != commonest[key] and not is_missing(text)
    }
    if not odd or len(texts) > MAX_CLASSES:
        return texts
    merges = choices.take("spellings", "merge" if max(map(len, odd)) > 2 else "keep") == "merge"
    pairs = listed(
        [f"“{text}” {'as' if merges else 'apart from'} “{usual}”" for text, usual in odd.items()]
    )
    choices.note(f"In {name}, {'read' if merges else 'kept'}: {pairs}.")
    return [odd.get(text, text) for text in texts] if merges else texts


def _refuse_swallowed_rows(cells: Sequence[str], layout: Layout) -> None:
    separator, between_cells = SEPARATORS[layout.separator], len(layout.names) - 1
    for cell in cells:
        if "\n" in cell and separator != " " and cell.count(separator) >= between_cells:
            raise InputError(
                f"a quotation mark before {cell[:30]!r} swallows whole rows. Remove it."
            )


def _number(cell: str, mark: str) -> float:
    """NaN for a gap, and infinity for a word."""
    if is_missing(cell) or cell.strip() in NO_NUMBER:
        return np.nan
    values = readings(cell)
    return values[mark] if mark in values else next(iter(values.values()), np.inf)
