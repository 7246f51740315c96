"""Writes a matrix for the clipboard. `pasted.py` reads all of it back, but the LaTeX."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from nnviz.core.matrix import Array
from nnviz.files.spreadsheet import PLAIN_NUMBER, as_table
from nnviz.text.latex import latex_formula, latex_number, latex_text
from nnviz.text.numbers import NumberFormat, number_format

MOST_TYPESET, BEFORE_DOTS = 30, 4  # rows or columns; no page holds more


@dataclass(frozen=True, eq=False)
class Copied:
    """With `classes`, the values are places among them. `write` rounds a number for LaTeX."""

    values: Array
    classes: Sequence[str] | None = None
    variable: str = "A"
    symbol: str = "A"
    write: NumberFormat | None = None

    def as_text(self) -> str:
        if self.classes:
            return as_table(self._cells(str, repr), "\t").removesuffix("\r\n")
        return "\n".join(map("\t".join, self._cells(str, repr)))

    def as_numpy(self) -> str:
        rows = self._cells(python_string, lambda value: re.sub("nan|inf", r"np.\g<0>", repr(value)))
        lines = "".join(f"    [{', '.join(row)}],\n" for row in rows)
        return f"{self.variable} = np.array([\n{lines}])"

    def as_matlab(self) -> str:
        lines = "".join(f"    {', '.join(row)};\n" for row in self._cells(matlab_string, repr))
        opening, closing = "{}" if self._has_names else "[]"
        return f"{self.variable} = {opening}\n{lines}{closing};"

    def as_latex(self) -> str:
        write = self.write or number_format(self.values)
        downs, acrosses = map(_typeset, self.values.shape)

        def cell(i: int | None, j: int | None) -> str:
            if i is None or j is None:
                return r"\ddots" if i == j else r"\vdots" if i is None else r"\cdots"
            return self._cell(self.values[i, j], latex_text, lambda x: latex_number(write(x)))

        lines = " \\\\\n".join("  " + " & ".join(cell(i, j) for j in acrosses) for i in downs)
        columns = ("c" if self._has_names else "r") * len(acrosses)
        array = f"\\left[\\begin{{array}}{{{columns}}}\n{lines}\n\\end{{array}}\\right]"
        return f"{latex_formula(self.symbol)} = {array}"

    @cached_property
    def _has_names(self) -> bool:
        """Classes that are all numbers are written as numbers."""
        return not all(map(PLAIN_NUMBER.fullmatch, self.classes or ()))

    def _cells(self, name: Callable[[str], str], number: NumberFormat) -> list[list[str]]:
        return [[self._cell(value, name, number) for value in row] for row in self.values.tolist()]

    def _cell(self, value: float, name: Callable[[str], str], number: NumberFormat) -> str:
        if not self.classes:
            return number(value)
        label = self.classes[int(value)]
        return name(label) if self._has_names else label


FORMS = {
    "text": Copied.as_text,
    "LaTeX": Copied.as_latex,
    "NumPy": Copied.as_numpy,
    "MATLAB": Copied.as_matlab,
}


def python_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def matlab_string(text: str) -> str:
    """Quotes cannot hold a line break, so such a character is joined on by its number."""
    quoted = "'" + text.replace("'", "''") + "'"
    joined = re.sub(r"[\0-\x1f]", lambda control: f"' char({ord(control[0])}) '", quoted)
    return quoted if joined == quoted else f"[{joined}]"


def _typeset(count: int) -> list[int | None]:
    """The rows or columns to show, with None for the dots."""
    return [*range(count)] if count <= MOST_TYPESET else [*range(BEFORE_DOTS), None, count - 1]
