"""One matrix of a pass, with its symbol, labels and colour scale."""

from dataclasses import replace

from nnviz.core.matrix import Matrix, base_name, look_up
from nnviz.core.trace import Trace
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.scales import limit_for
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.panel import Panel
from nnviz.text.labels import Labels
from nnviz.text.numbers import cost_text

COSTS = {"J": "the cost", "mean": "", "penalty": ""}


def labels_for(session: Session, ref: Ref) -> Labels:
    return Labels(session.lesson, session.cursor.example if ref.scope == "one" else 0)


def symbol_for(session: Session, ref: Ref) -> str:
    is_new = ref.operand.endswith("_new") or (ref.scope == "after" and ref.operand[:2] != "a1")
    return "new " * is_new + session.trace.symbol(ref.operand)


def panel_for(session: Session, ref: Ref) -> Panel:
    trace, labels = session.trace_in(ref.scope), labels_for(session, ref)
    panel = panel_of(trace, ref.operand, labels, limit_for(session, ref))
    return replace(panel, key=ref, symbol=symbol_for(session, ref))


def panel_of(trace: Trace, operand: str, labels: Labels, limit: float) -> Panel:
    matrix, data, name = look_up(trace.matrices, operand), labels.lesson.data, base_name(operand)
    panel = Panel(
        key=operand,
        values=matrix.values,
        axes=matrix.axes,
        symbol=trace.symbol(operand),
        caption=labels.meaning(matrix.axes),
        entry=labels.entry,
        limit=limit,
        has_ones=name.startswith("a") and _has_ones(matrix),
        picture=data.picture,
        pictures=data.picture.images(trace["X"]) if data.picture else None,
    )
    if name in COSTS:
        return replace(panel, write=cost_text, caption=COSTS[name], coloured=False)
    if name == "y" and (classes := data.classes):
        return replace(panel, write=lambda y: classes[int(y)], caption="labels", coloured=False)
    return replace(panel, caption="with the biases set to 0") if name.endswith("_0") else panel


def _has_ones(matrix: Matrix) -> bool:
    """After a mistake, something else may stand in their place."""
    firsts = matrix.values[0], matrix.values[:, 0]
    return all((own == 1).all() for axis, own in zip(matrix.axes, firsts, strict=True) if axis.bias)
