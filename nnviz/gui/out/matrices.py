"""The matrices of a figure, under the names that they have in code."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QPointF

from nnviz.files.copied import Copied
from nnviz.gui.out.figures import Figure
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.panel import Panel
from nnviz.text.numbers import number_format

RENAMED = {"mean": "mean_cost"}  # or it would hide MATLAB's function


def matrices_of(
    figure: Figure, session: Session, at: QPoint | None = None
) -> Iterator[tuple[Panel, Copied]]:
    """All of them, or the one at a point of the screen, but never the answer to a question."""
    if not isinstance(view := figure.parts[0], EquationView):
        return
    shown = view.figures
    if at is not None:
        under = view.drawing.figure_at(QPointF(view.mapFromGlobal(at)) / view.zoom)
        shown = [under] if under else []
    for panel in (each.panel for each in shown if not each.panel.asked):
        yield panel, _copied(panel, session)


def _copied(panel: Panel, session: Session) -> Copied:
    scope, operand = panel.key if isinstance(panel.key, Ref) else ("batch", panel.key)
    variable = session.notation.variable(operand).replace(".", "")
    if scope == "after":
        variable += "_new"
    elif panel.symbol.endswith("₀") and not variable.endswith("_0"):
        variable += "_0"
    return Copied(
        panel.values,
        session.lesson.data.classes if operand == "y" else None,
        RENAMED.get(variable, variable),
        panel.symbol,
        panel.write or number_format(panel.values, panel.decimals),
    )
