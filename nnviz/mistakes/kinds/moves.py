"""Wrong ways to lay out a matrix, or to add and drop the bias unit."""

from dataclasses import replace
from typing import Literal

import numpy as np

from nnviz.core.arithmetic import Expression, Number, Operand
from nnviz.core.code import Code
from nnviz.core.kinds.base import Kind
from nnviz.core.kinds.moves import DropBias, Move, OneHot, PrependOnes, Transpose
from nnviz.core.matrix import SINGLE, Array, Axes, Axis, Region

PIXEL_RANGE = 255


class Flatten(Transpose):
    """NumPy broadcasts a flat array as a row."""

    def code(self, *operands: Array) -> Code:
        return Code("{0}.ravel()", "{0}(:)'")


class Reshape(Move):
    """To the shape of the transpose: row by row as in NumPy, or column by column as in Octave."""

    def __init__(self, shape: tuple[int, int], order: Literal["C", "F"]) -> None:
        self._shape, self._order = shape, order

    def axes(self, *operands: Axes) -> Axes:
        return operands[0].T

    def compute(self, out: Array, matrix: Array) -> None:
        out[...] = matrix.reshape(out.shape, order=self._order)

    def origin(self, i: int, j: int) -> tuple[int, int]:
        rows, columns = self._shape
        if self._order == "C":
            return divmod(i * rows + j, columns)
        column, row = divmod(j * columns + i, rows)
        return row, column

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = reshape({operands[0]})"

    def code(self, *operands: Array) -> Code:
        rows, columns = self._shape
        if self._order == "C":
            return Code(f"{{0}}.reshape({columns}, {rows})", f"reshape({{0}}', {rows}, {columns})'")
        return Code(
            f"{{0}}.reshape({columns}, {rows}, order='F')", f"reshape({{0}}, {columns}, {rows})"
        )


class OnesColumn(Move):
    """One for each row of its operand, which is X."""

    filler = PrependOnes.filler

    def axes(self, *operands: Axes) -> Axes:
        return Axes(operands[0].rows, SINGLE)

    def compute(self, out: Array, X: Array) -> None:
        out.fill(1)

    def origin(self, i: int, j: int) -> None:
        return None

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = a column of m ones"

    def code(self, *operands: Array) -> Code:
        return Code("np.ones((m, 1))", "ones(m, 1)")


class Beside(Kind):
    """A column, and a matrix to the right of it."""

    def axes(self, *operands: Axes) -> Axes:
        return PrependOnes(as_row=False).axes(operands[1])

    def compute(self, out: Array, column: Array, matrix: Array) -> None:
        np.concatenate([column, matrix], axis=1, out=out)

    def spell(self, i: int, j: int, column: Operand, matrix: Operand) -> Expression:
        return matrix.at(i, j - 1) if j else column.at(i, 0)

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [None, (i, j - 1)] if j else [(i, 0), None]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} ← [{'  '.join(operands)}]"

    def code(self, *operands: Array) -> Code:
        return Code("np.hstack([{0}, {1}])", "[{0}, {1}]")


class AppendOnes(Move):
    filler = PrependOnes.filler

    def __init__(self, as_row: bool, units: int) -> None:
        self.as_row, self._units = as_row, units

    def axes(self, *operands: Axes) -> Axes:
        units, examples = operands[0] if self.as_row else operands[0].T
        axes = Axes(replace(units, count=units.count + 1, bias_last=True), examples)
        return axes if self.as_row else axes.T

    def compute(self, out: Array, matrix: Array) -> None:
        out, matrix = (out, matrix) if self.as_row else (out.T, matrix.T)
        out[:-1], out[-1] = matrix, 1

    def origin(self, i: int, j: int) -> tuple[int, int] | None:
        return (i, j) if (i if self.as_row else j) < self._units else None

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} ← [{operands[0]}; 1]" if self.as_row else f"{result} = [{operands[0]}  1]"

    def code(self, *operands: Array) -> Code:
        if self.as_row:
            return Code("np.vstack([{0}, np.ones((1, m))])", "[{0}; ones(1, m)]")
        return Code("np.hstack([{0}, np.ones((m, 1))])", "[{0}, ones(m, 1)]")


class DropLast(DropBias):
    def axes(self, *operands: Axes) -> Axes:
        units, examples = operands[0] if self.as_row else operands[0].T
        axes = Axes(replace(units, count=units.count - 1), examples)
        return axes if self.as_row else axes.T

    def view(self, matrix: Array) -> Array:
        return matrix[:-1] if self.as_row else matrix[:, :-1]

    def origin(self, i: int, j: int) -> tuple[int, int]:
        return i, j

    def formula(self, result: str, *operands: str) -> str:
        return super().formula(result, *operands).replace("bias", "last")

    def code(self, *operands: Array) -> Code:
        if self.as_row:
            return Code("{0}[:-1]", "{0}(1:end-1, :)")
        return Code("{0}[:, :-1]", "{0}(:, 1:end-1)")


class Unscale(Kind):
    def compute(self, out: Array, X: Array) -> None:
        np.multiply(X, PIXEL_RANGE, out)

    def spell(self, i: int, j: int, X: Operand) -> Expression:
        return Number(PIXEL_RANGE) * X.at(i, j)

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = the pixels, from 0 to {PIXEL_RANGE}"

    def code(self, *operands: Array) -> Code:
        return Code.alike(f"{PIXEL_RANGE} * {{0}}")


class ShiftedOneHot(OneHot):
    """Each label lights the unit `by` places on. Past the end it lights none, unless it `wraps`."""

    def __init__(self, outputs: Axis, in_rows: bool, by: int, wraps: bool) -> None:
        super().__init__(outputs, in_rows)
        self._by, self._wraps = by, wraps
        self.classes = np.roll(self.classes, by, axis=0) if wraps else self.classes - by

    def spell(self, i: int, j: int, y: Operand) -> Expression:
        if 0 <= self.classes[j if self._in_rows else i, 0] < len(self.classes):
            return super().spell(i, j, y)
        return Number(0, note="no label reaches this unit")

    def formula(self, result: str, *operands: str) -> str:
        return super().formula(result, f"{operands[0]} {'+' if self._by > 0 else '−'} 1")

    def code(self, *operands: Array) -> Code:
        shifted = Code.alike(f"classes {'-' if self._by > 0 else '+'} 1")
        if self._wraps:
            shifted = Code(f"np.roll(classes, {self._by})", f"circshift(classes, {self._by}, 2)")
        lines = zip(super().code(), shifted, strict=True)
        return Code(*(line.replace("classes", classes) for line, classes in lines))
