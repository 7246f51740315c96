"""How a table lies in its text, judged by the first lines: separator, header and decimals."""

import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nnviz.core.errors import InputError
from nnviz.files.content import FORMATS
from nnviz.importing.cells import NO_NUMBER, certain_marks, is_missing, normalize_text, readings
from nnviz.importing.choices import SEPARATORS, Choices
from nnviz.importing.decimals import Decimals, find_decimals
from nnviz.importing.table import places_text

COMMENTS = ("#", "%", "@", "//")
YEARS = range(1900, 2100)
LONG_RUN = 8  # so many numbers that count up are no example


class Row(NamedTuple):
    line: int  # the lines above it
    cells: list[str]


class Layout(NamedTuple):
    """`names` has one for each column, which may be empty."""

    separator: str
    decimals: Decimals
    names: list[str]
    lines_above: int
    longest_row: int
    text_columns: set[int]


def find_layout(lines: Sequence[str], choices: Choices, separator: str = "") -> Layout:
    """Infer the layout from the first `lines`. The `separator` is inferred unless it is given."""
    splits = {name: _rows(lines, name) for name in SEPARATORS}
    separator = separator or choices.take("separator", _separator(splits))
    rows = splits.get(separator, [])
    if not (body := _body(rows)):
        raise InputError(f"holds no table with two columns or more. {FORMATS}")
    header, first = _header_and_first_example(rows, body, choices)
    if skipped := [f"line {row.line + 1}" for row in rows[:first] if row is not header]:
        choices.note(f"Skipped above the examples: {places_text(skipped)}.")
    if first == len(rows):
        raise InputError("has a header, but no examples under it.")
    examples = rows[first:]
    body = _body(examples) or body
    names = _names(header, body, separator, choices)
    decimals = find_decimals(body, separator, choices)
    text_columns = {n for n, cells in enumerate(zip(*body, strict=True)) if _lean(cells) <= 0}
    longest = max(len(names), *(len(row.cells) for row in examples))
    return Layout(separator, decimals, names, examples[0].line, longest, text_columns)


def _rows(lines: Sequence[str], separator: str) -> list[Row]:
    if separator == "space":
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)
    rows, above = [], 0
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append(Row(above, stripped))
            above = reader.line_num
    except csv.Error:  # a cell of great length: this is not the separator
        return []
    return rows


def _body(rows: list[Row]) -> list[list[str]]:
    """The rows of the most common length."""
    plain = [row.cells for row in rows if not row.cells[0].startswith(COMMENTS) and row.cells[1:]]
    counts = Counter(map(len, plain))
    width = max(counts, key=lambda length: (counts[length], length), default=0)
    return [cells for cells in plain if len(cells) == width]


def _separator(splits: dict[str, list[Row]]) -> str:
    """Of those that give most rows one length, the one that gives the most numbers."""
    bodies = {name: _body(rows) for name, rows in splits.items()}
    most = max(map(len, bodies.values()))

    def merit(name: str) -> tuple[bool, float]:
        body = bodies[name]
        numbers = sum(bool(readings(cell)) for cells in body[-20:] for cell in cells)
        return len(body) >= 0.6 * most > 0, round(numbers / max(1, len(body[-20:])))

    best = max((name for name in bodies if name != "space"), key=merit)
    if best == "tab" and merit(best)[0]:  # columns may be lined up with several tabs
        tabbed, spaced = bodies["tab"], bodies["space"]
        is_spaced = len(spaced) > len(tabbed) + 1 and len(spaced[0]) <= len(tabbed[0])
    else:
        is_spaced = merit("space") > merit(best) and (best == "comma" or not merit(best)[0])
    has_more = merit("space") > (merit(best)[0], merit(best)[1] + 1)  # a label may be "class 1"
    return "space" if is_spaced or has_more else best


def _header_and_first_example(
    rows: list[Row], body: list[list[str]], choices: Choices
) -> tuple[Row | None, int]:
    columns = list(zip(*body[len(body) // 2 :], strict=True))
    numeric = [n for n, cells in enumerate(columns) if _lean(cells) > 0]
    filled = sum(map(any, columns))

    def is_full(row: Row) -> bool:
        return 2 * sum(map(bool, row.cells)) > filled

    def lean(row: Row) -> int:
        return _lean([row.cells[n] for n in numeric if n < len(row.cells)])

    def is_example(row: Row) -> bool:
        fits = is_full(row) and not row.cells[0].startswith(COMMENTS)
        return fits and (lean(row) > 0 if numeric else len(row.cells) == len(columns))

    first = next((n for n, row in enumerate(rows) if is_example(row)), len(rows))
    above = [row for row in rows[:first] if is_full(row) and len(row.cells) >= filled - 1]
    if above:
        # A row of units or of groups repeats itself, and a title is seldom of the right length.
        def merit(row: Row) -> tuple[bool, int]:
            length = len(row.cells) - (row.cells[0] == "#")
            return length == len(columns), len(
                {each for each in row.cells if each and not readings(each)}
            )

        header = max(reversed(above), key=merit)
        if choices.take("header", "yes") == "yes":
            below = range(rows.index(header) + 1, first)  # such a row may only have a slip in it
            return header, next((n for n in below if any(map(readings, rows[n].cells))), first)
        return None, rows.index(header)
    is_header = first < len(rows) and _is_header_too(rows[first].cells, body, numeric, choices)
    return (rows[first], first + 1) if is_header else (None, first)


def _lean(cells: Sequence[str]) -> int:
    """How many more of them are numbers than words."""
    return sum(
        1 if readings(cell) else -1 for cell in cells if not (is_missing(cell) or cell in NO_NUMBER)
    )


def _is_header_too(
    cells: list[str], body: list[list[str]], numeric: list[int], choices: Choices
) -> bool:
    """For a first row that looks like the others."""
    others = [row for row in body if row is not cells]
    run = [int(cell) for cell in cells if cell.isascii() and cell.isdecimal() and len(cell) < 9]
    counts_up = len(run) >= max(3, len(numeric) - 1) and _counts_up(run)
    counts_up = counts_up and (run[0] < 2 or run[0] in YEARS)
    if run == [0, 1] and len(numeric) == 2:
        whole = [row for row in others if row[numeric[0]].lstrip("-").isdecimal()]
        return bool(
            choices.take("header", "yes" if len(others) > 10 * len(whole) + 4 else "no") == "yes"
        )
    if not numeric:
        repeats = any(cell == own for row in others for cell, own in zip(row, cells, strict=False))
        return bool(choices.take("header", "no" if repeats else "yes") == "yes")
    if counts_up and len(run) < LONG_RUN and not certain_marks(others[0] if others else ()):
        question = f"The first row, {', '.join(cells)}, could name the columns. Is it a header?"
        return bool(choices.ask("header", question) == "yes")
    return bool(choices.take("header", "yes" if counts_up else "no") == "yes")


def _counts_up(numbers: list[int]) -> bool:
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _names(
    header: Row | None, body: list[list[str]], separator: str, choices: Choices
) -> list[str]:
    width = len(body[0])
    names = list(map(normalize_text, header.cells)) if header else []
    if names and names[0] == "#" and len(names) > width:
        del names[0]
    elif names and names[0].startswith("# "):  # as np.savetxt writes it
        names[0] = names[0][2:]
    if separator == "space" and len(names) > width:
        choices.note("The header has more words than there are columns, so these are numbered.")
        names = []
    has_row_names = len({cells[0] for cells in body}) == len(body) and any(row[-1] for row in body)
    if len(names) == width - 1 and has_row_names:  # as R's write.table leaves them
        names.insert(0, "")
    return names + [""] * (width - len(names))
