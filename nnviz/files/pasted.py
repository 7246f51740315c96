"""Reads what is typed or pasted in a cell: a spreadsheet's block, or a MATLAB or NumPy literal."""

import csv
import io
import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.files.copied import matlab_string, python_string
from nnviz.files.spreadsheet import as_words
from nnviz.lessons.settings import quoted

MAX_CHARACTERS = 20_000_000

_ASSIGNMENT = re.compile(r"\A\s*\w+\s*=")
_COMMON_FACTOR = re.compile(r"\s*(1\.0+e[+-]\d\d)\s*\*\s*\n")  # as MATLAB prints a matrix
_HEADING = re.compile(r"(?!(nan|inf|infinity)\b)[^\W\d]", re.IGNORECASE)
_LITERAL = re.compile(
    r"(?P<call>(\w+\.)?(array|asarray|matrix|tensor)\(\s*)?"
    r"\[(?P<inside>.*)\]"
    r"(?(call)[^\[\]()]*\))(?P<turned>\.T|\.?')?\s*;?",
    re.DOTALL,
)
_WRAPPED_NUMBER = re.compile(
    r"\A\s*(?:\w+\.)?(?:float\d*|array|tensor)\(([^,()\[]+)(?:,[^()]*)?\)\s*\Z"
)
_INNER_ROW = re.compile(r"\[([^\[\];]*)\]")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_IMAGINARY_PART = re.compile(r"(?<=[\d.]) *([+-]) *([\d.]+(?:e[+-]?\d+)?)[ij]\b")

Words = list[list[str]]


def read_numbers(text: str, real_only: bool = True) -> Array:
    """Return the matrix in `text`. Unless `real_only`, cells may be complex, NaN or infinite."""
    parse_cell = _number if real_only else _parse_any_number
    text = text if real_only else _IMAGINARY_PART.sub(r"\1\2j", text.replace("−", "-"))
    text, factor = _WRAPPED_NUMBER.sub(r"\1", _bare(text)), 1.0
    if scaled := _COMMON_FACTOR.match(text):
        text, factor = text[scaled.end() :], _number(scaled[1])
    rows = _words(text)
    if len(rows) > 1 < len(rows[0]) and all(map(_HEADING.match, rows[0])):
        rows = rows[1:]
    commas = [word for row in rows for word in row if "," in word]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(f"{commas[0]} could hold a decimal comma or thousands. Use a point.")
    return np.array([[factor * parse_cell(word) for word in row] for row in rows])


def read_labels(text: str, classes: Sequence[str]) -> Array:
    """Each label's place among the classes."""
    places = {name: place for place, name in enumerate(classes)}
    if column := _label_column(text, places):
        return np.array(column, np.float64)[:, np.newaxis]
    # A name in quotes may hold anything, so a mark stands in for it while the rest is split up.
    marks = {
        write(name): f"\0{place}"
        for name, place in places.items()
        for write in (python_string, matlab_string)
    }
    strings = "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))
    text = re.sub(strings, lambda string: marks[string[0]], text)
    text = re.sub(r"\A\s*\{(.*)\}(\s*;?\s*)\Z", r"[\1]\2", _bare(text), flags=re.DOTALL)
    rows = _words(text.replace(",", ", "))
    places |= {f"\0{place}": place for place in range(len(classes))}

    def place_of(word: str) -> int:
        for name in (word, word.strip("'\""), re.sub(r"\.0*$", "", word)):
            if name in places:
                return places[name]
        raise InputError(f"{quoted(word)} is not a class. The classes are {quoted(classes)}.")

    return np.array([[place_of(word) for word in row] for row in rows], np.float64)


def _label_column(text: str, places: dict[str, int]) -> list[int] | None:
    """A name on each line: as it is copied for a spreadsheet, or as it is typed."""
    places = places | {as_words(name): place for name, place in places.items()}
    readings = [text.strip().splitlines()]
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
        readings.insert(0, ["\t".join(row) for row in rows if row])
    known = (names for names in readings if all(name in places for name in names))
    return next(([places[name] for name in names] for names in known), None)


def _bare(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"that is over {MAX_CHARACTERS:,} characters, the limit for a paste.")
    return _ASSIGNMENT.sub("", text.replace("−", "-").removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))


def _words(text: str) -> Words:
    rows = [row for row in (_literal(text) if "[" in text else _table(text)) if any(row)]
    if not rows:
        raise InputError("there is no number here. Type one, such as 0.5.")
    return _rectangular(rows)


def _rectangular(rows: Words) -> Words:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} values, but row 1 has {len(rows[0])}.")
    return rows


def _literal(text: str) -> Words:
    text = re.sub(r"[#%].*", "", text)
    text = re.sub(r"\.\.\.[ \t]*\r?\n", " ", text)  # MATLAB's line continuation
    literal = _LITERAL.fullmatch(text.strip())
    inside = literal["inside"] if literal else ""
    if not literal or ("[" in inside and _INNER_ROW.sub("", inside).strip(",; \t\r\n")):
        raise InputError("that is not one matrix, such as [1 2; 3 4] or [[1, 2], [3, 4]].")
    lines = _INNER_ROW.findall(inside) or re.split(";" if literal["call"] else "[;\n]", inside)
    rows = _rectangular([row for row in map(_split, lines) if row])
    return list(map(list, zip(*rows, strict=True))) if literal["turned"] else rows


def _table(text: str) -> Words:
    lines = [line for line in text.splitlines() if line.strip()]
    if "\t" in text:
        return [[word.strip() for word in line.split("\t")] for line in lines]
    words = text.replace(";", " ").split()
    commas = [word for word in words if "," in word]
    if commas and "." not in text and all(map(_DECIMAL_COMMA.fullmatch, commas)):
        if len(words) > 1:
            raise InputError(
                f"{commas[0]} could be one number or two. Use decimal points, or put a space "
                "after each comma."
            )
        return [words]
    return list(map(_split, lines[0].split(";") if len(lines) == 1 else lines))


def _split(line: str) -> list[str]:
    """Two commas in a row leave an empty value, which must not let its neighbours close up."""
    line = line.rstrip(",; \t\r\n").strip()
    return re.split(r"\s*[,;]\s*|\s+", line) if line else []


def _parse_any_number(word: str) -> complex:
    if re.fullmatch(r"(?i)[+-]?(nan?|inf(inity)?)", word):
        return math.inf if "i" in word.lower() else math.nan
    if word.rstrip(")").endswith("j"):
        with suppress(ValueError):
            return complex(word)
    return _number(word)


def _number(word: str) -> float:
    if word in ("...", "…"):
        raise InputError("this printout leaves numbers out, at the “...”. Copy the whole matrix.")
    top, slash, bottom = word.replace(",", ".").partition("/")
    try:
        number = float(top) / (float(bottom) if slash else 1)
    except ValueError, ZeroDivisionError:
        number = math.nan
    if not math.isfinite(number):
        what = quoted(word) if word else "an empty cell"
        raise InputError(f"{what} is not a finite number, such as 0.5, −2e−3 or 1/3.")
    return number
