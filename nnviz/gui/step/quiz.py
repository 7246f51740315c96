"""Asks for the next result's shape, and then for one of its cells. It knows nothing of Qt."""

import re
import zlib
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from nnviz.core.arithmetic import Cell
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.core.operation import PRODUCTS, Operation, Role
from nnviz.core.trace import Trace
from nnviz.files.pasted import read_numbers
from nnviz.text.arithmetic import digits_to_tell_apart, written
from nnviz.text.explain import Explanation
from nnviz.text.labels import Labels
from nnviz.text.numbers import precise, shape_text

MOST_TERMS = 8  # in a row or a column that can be worked through on screen
NEAR = 0.01  # of the right value

_SHAPE = re.compile(r"[\s(\[]*([0-9]{1,9})\s*(?:[x×*,\s]|by)\s*([0-9]{1,9})[\s)\]]*", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    trace: Trace
    operation: Operation
    cell: Cell
    wants_cell: bool = False
    has_missed: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.trace.matrices[self.cell.name].axes.shape

    @property
    def value(self) -> float:
        return float(self.trace[self.cell.name][self.cell[1:]])

    @property
    def change(self) -> float:
        """What an update does to the cell; 0 for any other step."""
        return float(_changes(self.trace, self.operation)[self.cell[1:]])

    @property
    def value_text(self) -> str:
        return precise(
            self.value,
            digits_to_tell_apart(self.value, self.value - self.change) + bool(self.change),
        )

    def explanation(self, labels: Labels) -> Explanation:
        symbol = "the new " * (self.operation.role is Role.UPDATE) + self.trace.symbol(
            self.cell.name
        )
        if not self.wants_cell:
            meaning = labels.meaning(self.trace.matrices[self.cell.name].axes)
            hint = f"It is {meaning or 'a single number'}."
            if self.operation.role in PRODUCTS:
                hint = "A product has the rows of its left factor, and the columns of its right."
            text = (
                f"The next step is {self.trace.formula(self.operation)}. Give rows, then columns."
            )
            return Explanation(f"What shape is {symbol}?", f"{text} {hint * self.has_missed}")
        digits = (
            "Give digits enough to show the change."
            if self.change
            else "Two or three digits will do."
        )
        return Explanation(
            f"What is row {self.cell.row + 1:,}, column {self.cell.column + 1:,}?",
            f"Work out the marked cell of {symbol}. {digits}{self._arithmetic(labels)}",
        )

    def is_near(self, number: float) -> bool:
        """To the exact value, or to what the operands give when rounded as on screen."""
        if self.change:
            return abs(number - self.value) <= max(abs(self.change) / 4, 1e-6 * abs(self.value))
        forms = [each.cut(MOST_TERMS) for each in self.trace.spellings(self.cell)]
        with np.errstate(all="ignore"):
            values = [form.evaluate(partial(round, ndigits=n)) for form in forms for n in (2, 3)]
        close = (each for each in values if abs(each - self.value) < abs(self.value) / 4)
        return number == float(f"{self.value:.2g}") or any(
            abs(number - each) <= NEAR * abs(each) for each in (self.value, *close)
        )

    def _arithmetic(self, labels: Labels) -> str:
        """After a miss, or where the operands are too large to read."""
        shapes = [self.trace[name].shape for name in self.operation.operands]
        is_large = max(map(max, shapes)) > MOST_TERMS
        if not (self.has_missed or is_large):
            return ""
        form, classes = self.trace.spellings(self.cell)[-1], labels.lesson.data.classes or ()
        digits = digits_to_tell_apart(self.value, self.value - self.change)
        pieces = written([form], self.value, 2 if is_large else MOST_TERMS, classes, digits)
        # Unlike a formula, it may break at each plus.
        return "\nHint: " + "".join(each.text for each in pieces[1:-2]).replace(" + ", " +\u200b ")


def _changes(trace: Trace, operation: Operation) -> Array:
    before = operation.operands[0] if operation.role is Role.UPDATE else operation.name
    changes: Array = trace[operation.name] - trace[before]
    return changes


class Quiz:
    """The score counts what was right at the first try. `remark` is on the latest answer."""

    def __init__(self) -> None:
        self.question: Question | None = None
        self.remark, self._right, self._asked = "", 0, 0

    def ask(self, trace: Trace, operation: Operation, batch_number: int) -> Cell:
        """For one of the larger cells, since a 0 or a bias unit's 1 takes no work."""
        changes = _changes(trace, operation)
        sizes = abs(changes if changes.any() else trace[operation.name])
        telling = sizes * (sizes != 1) if ((sizes != 1) & (sizes > 0)).any() else sizes
        cells = np.argwhere(telling >= telling.max() / 3)
        row, column = cells[zlib.crc32(f"{operation.name} {batch_number}".encode()) % len(cells)]
        self.question = Question(trace, operation, Cell(operation.name, int(row), int(column)))
        self.remark = ""
        return self.question.cell

    def put_away(self) -> None:
        self.question, self.remark = None, ""

    def answer(self, text: str) -> bool:
        """Whether the question is now fully answered."""
        assert self.question
        try:
            if self.question.wants_cell:
                return self._take_number(self.question, text)
            self._take_shape(self.question, text)
        except InputError as error:
            self.remark = f"{str(error)[0].upper()}{str(error)[1:]}"
        return False

    def give_up(self) -> None:
        assert self.question
        self._count(self.question, is_right=False)
        shape, value = shape_text(self.question.shape), self.question.value_text
        self.remark = (
            f"It is {value if self.question.wants_cell else shape}. {self.score} Press Next."
        )

    def _take_shape(self, question: Question, text: str) -> None:
        if not (typed := _SHAPE.fullmatch(text)):
            raise InputError("give two whole numbers, such as 2×3 or just 2 3.")
        shape = int(typed[1]), int(typed[2])
        self._count(question, shape == question.shape)
        if shape == question.shape:
            self.question = replace(question, wants_cell=True, has_missed=False)
            self.remark = f"Right: {shape_text(shape)}."
        else:
            is_turned = shape == question.shape[::-1]
            self.remark = (
                "That is its transpose’s shape." if is_turned else f"Not {shape_text(shape)}."
            )

    def _take_number(self, question: Question, text: str) -> bool:
        numbers = read_numbers(text)
        if numbers.size > 1:
            raise InputError("give one number, such as 0.25.")
        number = numbers.item()
        self._count(question, is_right := question.is_near(number))
        if is_right:
            self.remark = f"Right: {question.value_text}. {self.score} Press Next."
        else:
            self.remark = (
                "Check the sign." if question.is_near(-number) else f"Not {precise(number)}."
            )
        return is_right

    def _count(self, question: Question, is_right: bool) -> None:
        self._asked += not question.has_missed
        self._right += is_right and not question.has_missed
        self.question = replace(question, has_missed=not is_right)

    @property
    def score(self) -> str:
        return f"Your score is {self._right} of {self._asked}."
