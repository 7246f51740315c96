"""One of the learner's matrices beside the right one, laid out as the learner has it."""

from dataclasses import replace

import numpy as np

from nnviz.checking.answer import Answer
from nnviz.checking.verdict import Mark
from nnviz.core.matrix import Array, Axes, Axis
from nnviz.core.notation import Notation
from nnviz.core.trace import Trace
from nnviz.gui.widgets.equation import Equation, Marks
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.parts import CENTRE, Card, Sentence, column
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.labels import Labels
from nnviz.text.numbers import decimals_to_show, precise


class ComparisonCard(Card):
    def __init__(self) -> None:
        self.view, self.line = EquationView(), Sentence(look="notes")
        self.line.setAlignment(CENTRE)
        super().__init__(column(self.view, self.line, spacing=2, grow=self.view), across=10, down=8)
        self.view.pointed.connect(self._point)
        self.view.clicked.connect(self._select)

    def show_given(self, equation: Equation) -> None:
        """While there is nothing to compare: what the learner starts from."""
        self._panels, self._selected = list[Panel](), (0, 0)
        self.view.show_equation(replace(equation, note=""), Marks())
        self.line.clear()

    def show_mark(self, mark: Mark, batch: MiniBatch, taught: Notation) -> None:
        lesson, trace = batch.lesson, batch.trace()
        answer, axes = mark.answer, _axes(mark, trace)
        labels = Labels(lesson, (trace.m - 1) * answer.last_example)
        given, right = mark.laid_out(answer.values), mark.laid_out(mark.right)
        own = np.nan_to_num(given, posinf=0, neginf=0)
        limit = float(max(abs(own).max(), abs(right).max()))
        panel = Panel("right", right, axes, "right", labels.meaning(axes), labels.entry, limit)
        yours = replace(panel, key="yours", symbol="yours", values=given)
        cell = 0, 0
        if mark.differing is None:
            plain = Axes(*(Axis("nothing", size, along) for along, size in enumerate(own.shape)))
            caption = "its real part" if own.shape == right.shape else "another shape"
            yours = replace(yours, axes=plain, caption=caption)
        elif mark.differing.any():
            differing = mark.laid_out(mark.differing)
            decimals = decimals_to_show(own - right)
            yours, panel = (
                replace(yours, differing=differing, decimals=decimals),
                replace(panel, decimals=decimals),
            )
            cell = mark.worst_cell
        self._panels = [yours, panel]
        title = _title(answer, batch, taught)
        sign = {"right": "=", "unsure": "≈"}.get(mark.status, "≠")
        self.view.show_equation(Equation(title, self._panels, [sign], hint=""), Marks())
        self._select("", cell)

    def _select(self, key: str, cell: tuple[int, int]) -> None:
        self._selected = cell
        self._point(None, None)

    def _point(self, key: str | None, cell: tuple[int, int] | None) -> None:
        i, j = cell = cell or self._selected
        has_it = [each for each in self._panels if _has(each.values, cell)]
        self.view.show_marks(Marks.at(has_it, cell))
        values = ", ".join(f"{each.key} {precise(each.values[cell])}" for each in has_it)
        is_one = all(each.values.size == 1 for each in has_it)
        self.line.setText(values if is_one else f"Row {i + 1:,}, column {j + 1:,}: {values}")


def _title(answer: Answer, batch: MiniBatch, taught: Notation) -> str:
    """The step's formula, if the answer is just what that gives."""
    notation, step = answer.step_in(taught)
    trace, lies_in_rows = batch.trace(notation), notation.in_rows and not answer.part
    is_a_part = notation.has_ones and (answer.part or answer.lacks_ones)
    maker = trace.maker(step)
    if not maker or is_a_part or answer.is_turned != lies_in_rows or answer.factor != 1:
        return trace.symbol(step)
    return trace.formula(maker)


def _has(values: Array, cell: tuple[int, int]) -> bool:
    return cell[0] < len(values) and cell[1] < len(values.T)


def _axes(mark: Mark, trace: Trace) -> Axes:
    answer = mark.answer
    axes = trace.matrices[answer.step].axes
    rows, columns = axes.T if answer.step == "a1" else axes
    rows = replace(rows, bias=False) if answer.lacks_ones else rows
    if answer.part:
        is_biases = answer.part == "biases"
        columns = replace(columns, count=columns.count * (not is_biases), bias=is_biases)
    axes = Axes(rows, replace(columns, count=1) if answer.last_example else columns)
    return axes.T if answer.is_turned else axes
