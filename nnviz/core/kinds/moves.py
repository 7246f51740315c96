"""Operations that only put numbers in other places."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from nnviz.core.arithmetic import Expression, Number, Operand
from nnviz.core.code import TRANSPOSED, Code
from nnviz.core.kinds.base import Kind
from nnviz.core.matrix import Array, Axes, Axis, Region


class Move(Kind):
    filler: Number  # stands where no cell of the operand lands

    @abstractmethod
    def origin(self, i: int, j: int) -> tuple[int, int] | None: ...

    def undo(self, result: Array, operand: Array) -> Array:
        """The operand that would give this result, for edits that are made on the result."""
        return result

    def spell(self, i: int, j: int, matrix: Operand) -> Expression:
        origin = self.origin(i, j)
        return matrix.at(*origin) if origin else self.filler

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [self.origin(i, j)]


class View(Move):
    """Adds nothing to its operand, so nothing need be copied."""

    @abstractmethod
    def view(self, matrix: Array) -> Array: ...

    def compute(self, out: Array, matrix: Array) -> None:
        out[...] = self.view(matrix)

    def result(self, shape: tuple[int, int], *operands: Array) -> Array:
        return self.view(*operands)


class Same(View):
    def view(self, matrix: Array) -> Array:
        return matrix

    def origin(self, i: int, j: int) -> tuple[int, int]:
        return i, j

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} stays frozen" if result == operands[0] else f"{result} = {operands[0]}"

    def code(self, *operands: Array) -> Code:
        return Code.alike("{0}")


class Transpose(View):
    def axes(self, *operands: Axes) -> Axes:
        return operands[0].T

    def view(self, matrix: Array) -> Array:
        return matrix.T

    def origin(self, i: int, j: int) -> tuple[int, int]:
        return j, i

    def undo(self, result: Array, operand: Array) -> Array:
        return result.T

    def formula(self, result: str, *operands: str) -> str:
        turned = f"{operands[0]}ᵀ"
        return result if result == turned else f"{result} = {turned}"

    def code(self, *operands: Array) -> Code:
        return TRANSPOSED


class DropBias(View):
    def __init__(self, as_row: bool) -> None:
        self.as_row = as_row

    def axes(self, *operands: Axes) -> Axes:
        return _with_bias(operands[0], self.as_row, bias=False)

    def view(self, matrix: Array) -> Array:
        return matrix[1:] if self.as_row else matrix[:, 1:]

    def origin(self, i: int, j: int) -> tuple[int, int]:
        return (i + 1, j) if self.as_row else (i, j + 1)

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {operands[0]} without its bias {'row' if self.as_row else 'column'}"

    def code(self, *operands: Array) -> Code:
        if self.as_row:
            return Code("{0}[1:]", "{0}(2:end, :)")
        return Code("{0}[:, 1:]", "{0}(:, 2:end)")


class PrependOnes(Move):
    filler = Number(1, note="the bias unit, always 1")

    def __init__(self, as_row: bool) -> None:
        self.as_row = as_row

    def axes(self, *operands: Axes) -> Axes:
        return _with_bias(operands[0], self.as_row, bias=True)

    def after_ones(self, out: Array) -> Array:
        return out[1:] if self.as_row else out[:, 1:]

    def compute(self, out: Array, matrix: Array) -> None:
        (out[0] if self.as_row else out[:, 0]).fill(1)
        self.after_ones(out)[...] = matrix

    def origin(self, i: int, j: int) -> tuple[int, int] | None:
        cell = (i - 1, j) if self.as_row else (i, j - 1)
        return cell if min(cell) >= 0 else None

    def undo(self, result: Array, operand: Array) -> Array:
        return self.after_ones(result)

    def formula(self, result: str, *operands: str) -> str:
        if self.as_row:
            return f"{result} ← [1; {operands[0]}]"
        return f"{result} = [1  {operands[0]}]"

    def code(self, *operands: Array) -> Code:
        if self.as_row:
            return Code("np.vstack([np.ones((1, m)), {0}])", "[ones(1, m); {0}]")
        return Code("np.hstack([np.ones((m, 1)), {0}])", "[ones(m, 1), {0}]")


class ZeroBiases(Move):
    """Θ₀ from Θ, for the penalty; and ∇₀ from ∇, for frozen biases."""

    filler = Number(0, note="the biases are left out")

    def compute(self, out: Array, matrix: Array) -> None:
        out[...] = matrix
        out[:, 0] = 0

    def origin(self, i: int, j: int) -> tuple[int, int] | None:
        return (i, j) if j else None

    def undo(self, result: Array, operand: Array) -> Array:
        return np.hstack([operand[:, :1], result[:, 1:]])

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = {operands[0]} with its biases set to 0"

    def code(self, *operands: Array) -> Code:
        return Code(
            "np.c_[np.zeros(len({0})), {0}[:, 1:]]", "[zeros(size({0}, 1), 1), {0}(:, 2:end)]"
        )


class OneHot(Kind):
    """From a column of class numbers, counted from 0, to a column or a row for each example."""

    def __init__(self, outputs: Axis, in_rows: bool) -> None:
        self._outputs, self._in_rows = outputs, in_rows
        self.classes = np.arange(outputs.count, dtype=np.float32)[:, np.newaxis]

    def axes(self, *operands: Axes) -> Axes:
        in_columns = Axes(self._outputs, operands[0].rows)
        return in_columns.T if self._in_rows else in_columns

    def compute(self, out: Array, y: Array) -> None:
        np.equal(self.classes, y.T, out.T if self._in_rows else out)

    def spell(self, i: int, j: int, y: Operand) -> Expression:
        example, unit = (i, j) if self._in_rows else (j, i)
        label = y.at(example, 0)
        pair = (
            Number(label.value, label.cell, is_class=True),
            Number(self.classes[unit, 0], is_class=True),
        )
        return Expression("(1 if label {} is class {}, else 0)", np.equal, *pair)

    def sources(self, i: int, j: int) -> list[Region | None]:
        return [(i if self._in_rows else j, 0)]

    def formula(self, result: str, *operands: str) -> str:
        return f"{result} = one-hot({operands[0]}){'' if self._in_rows else 'ᵀ'}"

    def code(self, *operands: Array) -> Code:
        rows = Code("({0}.reshape(m, 1) == classes).astype(float)", "double({0} == classes)")
        return rows if self._in_rows else TRANSPOSED.format(rows)


def _with_bias(axes: Axes, as_row: bool, bias: bool) -> Axes:
    if as_row:
        return Axes(replace(axes.rows, bias=bias), axes.columns)
    return Axes(axes.rows, replace(axes.columns, bias=bias))
