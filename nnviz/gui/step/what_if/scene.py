"""What the right and the wrong card each show at a position."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnviz.core.matrix import base_name
from nnviz.core.operation import Operation, Role
from nnviz.core.trace import Trace
from nnviz.gui.step.equation_scene import signs_for
from nnviz.gui.step.panels import panel_of
from nnviz.gui.step.what_if.state import WhatIf
from nnviz.gui.widgets.equation import Equation
from nnviz.gui.widgets.panel import Panel
from nnviz.mistakes.attempt import Attempt
from nnviz.text.labels import Labels

MOST_OPERANDS = 3


class Scene(NamedTuple):
    """The last panel is the `result`, if there is one; otherwise the `remark` says why not."""

    trace: Trace
    equation: Equation
    result: Panel | None = None
    remark: str = ""


def scenes(what_if: WhatIf, position: int, labels: Labels) -> tuple[Scene, Scene]:
    attempt = what_if.attempt
    right, wrong = (_Pass(attempt, each, labels) for each in (attempt.right, attempt.wrong))
    if position > len(attempt.right.operations):
        return right.gradients(), wrong.gradients()
    operation = attempt.right.operations[position - 1]
    if operation.name in what_if.left_out:
        return right.step(operation), wrong.left_out(operation)
    if own := attempt.wrong.maker(operation.name):
        return right.step(operation), wrong.step(own)
    assert attempt.stop
    return right.step(attempt.right.maker(attempt.stop.name) or operation), wrong.stop(attempt.stop)


class _Pass:
    def __init__(self, attempt: Attempt, trace: Trace, labels: Labels) -> None:
        self._attempt, self._trace, self._labels = attempt, trace, labels

    def step(self, operation: Operation) -> Scene:
        operands, result = self._operands(operation), self._panel(operation.name)
        signs = signs_for(self._trace, operation)[-len(operands) :]
        equation = Equation(self._trace.formula(operation), [*operands, result], signs)
        return Scene(self._trace, replace(equation, note=self._count(operation.name)), result)

    def left_out(self, operation: Operation) -> Scene:
        kept = [name for name in operation.operands if base_name(name) in self._trace.matrices]
        panels = [self._panel(name) for name in kept or ["X"]]
        remark = f"{self._attempt.right.symbol(operation.name)} is never used."
        return Scene(
            self._trace, Equation("this step is left out", panels, [""] * len(panels)), None, remark
        )

    def stop(self, operation: Operation) -> Scene:
        clash, panels = self._attempt.clash, self._operands(operation)
        signs = [*signs_for(self._trace, operation)[-len(panels) : -1], ""]
        if not clash:
            equation = Equation(self._trace.formula(operation), panels, signs, "overflow")
            return Scene(self._trace, equation, None, "The result passes 1e308.")
        sides = {side.operand: side for side in (clash.first, clash.second)}
        panels = [
            replace(each, clash=sides[each.key].along) if each.key in sides else each
            for each in panels
        ]
        counts = " ≠ ".join(f"{side.axis.size:,}" for side in (clash.first, clash.second))
        equation = Equation(self._trace.formula(operation), panels, signs, counts)
        return Scene(
            self._trace, equation, None, f"{counts}, so NumPy and Octave stop here with an error."
        )

    def gradients(self) -> Scene:
        """Of the first layers, which every mistake reaches."""
        backprop = self._trace.backprop
        names = backprop.parts("grad{}")[: 2 * len(backprop.notation.parts)][::-1]
        panels = [self._panel(name) for name in ("J", *names)]
        equation = Equation("the cost and the gradients", panels, [""] * len(names))
        return Scene(self._trace, equation, panels[-1])

    def _operands(self, operation: Operation) -> list[Panel]:
        panels = [self._panel(name) for name in operation.operands[:MOST_OPERANDS]]
        if operation.role is not Role.MEAN_COST and self._trace.formula(operation).endswith("₀"):
            last = panels[-1]
            values = np.c_[np.zeros(len(last.values)), last.values[:, 1:]]
            panels[-1] = replace(last, values=values, symbol=f"{last.symbol}₀", differing=None)
        return panels

    def _panel(self, operand: str) -> Panel:
        """Both passes share a colour scale, so that a wrong size shows."""
        name, attempt = base_name(operand), self._attempt
        passes = (each.matrices for each in (attempt.right, attempt.wrong))
        limit = max(matrices[name].largest for matrices in passes if name in matrices)
        panel = panel_of(self._trace, operand, self._labels, limit)
        if name.endswith("_new") and self._trace is attempt.right:
            panel = replace(panel, symbol=f"new {panel.symbol}")
        is_wrong = self._trace is attempt.wrong
        return replace(panel, differing=attempt.differing(operand)) if is_wrong else panel

    def _count(self, name: str) -> str:
        if self._trace is self._attempt.right:
            return ""
        if (cells := self._attempt.differing(name)) is None:
            return "the shape differs"
        if cells.size == 1 or not cells.any():
            return "it differs" if cells.any() else "no number differs"
        return f"{cells.sum():,} of {cells.size:,} differ{'s' * int(cells.sum() == 1)}"
