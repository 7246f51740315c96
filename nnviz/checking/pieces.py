"""Where an answer lies in a pass of any notation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nnviz.checking.answer import COLUMNS, Answer
from nnviz.core.backprop import Backprop
from nnviz.core.matrix import ALL, Array
from nnviz.core.notation import SHAPED_LIKE_THETA, Name


@dataclass(frozen=True, eq=False)
class Piece:
    """The learner's `values` for some `columns` of the matrix `name`, perhaps transposed."""

    answer: Answer
    values: Array
    name: str
    is_turned: bool = False
    columns: slice = field(default_factory=lambda: ALL)

    @cached_property
    def is_finite(self) -> bool:
        return not self.answer.defect and bool(np.isfinite(self.values).all())

    @cached_property
    def unit(self) -> Array:
        """For each cell, what its last digit is worth."""
        values = self.values if self.is_finite else np.nan_to_num(self.values, posinf=0, neginf=0)
        return self.answer.precision.unit(values)

    def expected_from(self, matrix: Array) -> Array | None:
        """What the values should be, if the step's result is this matrix."""
        cells, factor = self.within(matrix), self.answer.factor
        return cells if cells is None or factor == 1 else cells * factor

    def put_into(self, matrix: Array, values: Array) -> Array:
        """A copy of that matrix, with these values where the learner's lie."""
        cells = self.within(matrix := matrix.copy())
        assert cells is not None
        cells[...] = values
        return matrix

    def within(self, matrix: Array) -> Array | None:
        """The cells of that matrix which they stand for. None if its shape is another."""
        cells = (matrix.T if self.is_turned else matrix)[:, self.columns]
        rows, columns = self.values.shape
        if cells.shape == (rows + 1, columns) and self.name.startswith(("delta", "S")):
            return cells[1:]  # the reading dropped the bias entry, which this wrong pass has too
        if cells.shape == (columns, rows) and 1 in cells.shape:
            return cells.T
        return cells if cells.shape == (rows, columns) else None


def pieces_of(answers: Sequence[Answer], backprop: Backprop) -> list[Piece]:
    notation, pieces = backprop.notation, []
    for answer in answers:
        name, values = Name.of(answer.step), answer.values
        if name.stem not in SHAPED_LIKE_THETA:
            is_turned = notation.in_rows or (answer.step == "a1" and notation.has_ones)
            own = values[1:] if answer.step == "a1" and not notation.has_ones else values
            columns = slice(-1, None) if answer.last_example else ALL
            pieces.append(Piece(answer, own, answer.step, is_turned, columns))
        elif notation.has_ones:
            pieces.append(Piece(answer, values, answer.step, columns=COLUMNS[answer.part]))
        else:
            biases = f"{name.stem}{name.layer}_b{name.suffix}"
            if answer.part != "weights":
                own = values if answer.part else values[:, :1]
                pieces.append(Piece(answer, own, biases, notation.in_rows))
            if answer.part != "biases":
                pieces.append(Piece(answer, values if answer.part else values[:, 1:], answer.step))
    return [each for each in pieces if each.values.size]
