"""Which matrices the Step tab shows at a position, and what stands between them."""

from dataclasses import replace
from functools import partial

from nnviz.core.kinds.algebra import Difference, Hadamard, Product, ProductPlusBias, SumOverExamples
from nnviz.core.kinds.functions import Activate, Slope
from nnviz.core.kinds.learning import Descend, MeanGradient
from nnviz.core.kinds.moves import DropBias, Move, Transpose
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Operation, Role
from nnviz.core.trace import Trace
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.focus import View
from nnviz.gui.step.marks import sources_on_screen
from nnviz.gui.step.panels import panel_for
from nnviz.gui.step.plots import cost_plot, function_plot
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.equation import Equation, Motion, MotionKind
from nnviz.gui.widgets.panel import MOST_PICTURES, Panel
from nnviz.gui.widgets.small_plot import SmallPlot
from nnviz.mistakes.kinds.learning import Ascend, SumAsGradient
from nnviz.text.explain import shapes
from nnviz.text.numbers import cost_texts, decimals_to_show, precise

MOST_GIVEN_LAYERS = 2
SIGNS = {Product: "×", Hadamard: "⊙", Difference: "−"}


def equation_for(session: Session) -> Equation:
    if not (operation := session.operation):
        return _outcome(session) if session.at_end else given_equation(session)
    if session.view is View.PROOF:
        return _proof(session, operation)
    if session.scope == "one" and operation.role in SUMS_OVER_EXAMPLES:
        return _loop_sum(session, operation)
    equation = operation_equation(session, operation)
    if session.scope == "batch":
        return equation
    whole = replace(_panel(session, operation.name), caption="all at once")
    *items, vector = equation.items
    assert isinstance(vector, Panel)
    items.append(replace(vector, caption=f"example {session.cursor.example + 1}"))
    return replace(equation, items=[*items, whole], signs=[*equation.signs, "|"])


def loop_difference(session: Session, name: str) -> float:
    return float(abs(session.trace_in("one")[name] - session.trace[name]).max())


def _panel(session: Session, operand: str) -> Panel:
    return panel_for(session, Ref("batch", operand))


def given_equation(session: Session) -> Equation:
    """In a deep network, the layers round the weight that is being followed."""
    backprop = session.trace.backprop
    first = max(0, session.cursor.gap - MOST_GIVEN_LAYERS)
    gaps = backprop.gaps[first : first + MOST_GIVEN_LAYERS]
    parts = [name for gap in gaps for name in reversed(backprop.parts("Theta{}", gap))]
    X, *panels = (_panel(session, name) for name in ("X", "y", *parts))
    if X.pictures is not None:
        caption = f"the first {MOST_PICTURES}" if session.trace.m > MOST_PICTURES else X.caption
        X = replace(X, as_pictures=True, caption=caption)
    listed = ", ".join(panel.symbol for panel in (X, *panels))
    hidden = len(gaps) < len(backprop.gaps)
    note = "click an edge to see its layer" if hidden else ""
    return Equation(f"Given: {listed}{', …' * hidden}", [X, *panels], [""] * len(panels), note)


def operation_equation(session: Session, operation: Operation) -> Equation:
    trace, kind = session.trace_in(session.scope), operation.kind
    shown = trace.maker(operation.name) or operation
    names = [*shown.operands, shown.name]
    signs = signs_for(session.trace, shown)
    if "penalty" in names:
        names, signs = ["costs", *names], ["→", "+", "="]
    panels = [panel_for(session, Ref(session.scope, name)) for name in names]
    if operation.role is Role.UPDATE:
        decimals = decimals_to_show(panels[-1].values - panels[0].values)
        panels[0], panels[-1] = (replace(panels[end], decimals=decimals) for end in (0, -1))
    items: list[Panel | SmallPlot] = [*panels]
    if isinstance(kind, Activate | Slope) and kind.activation.slope:
        items.insert(1, function_plot(kind, *panels))
        signs = ["→", "→"]
    motion = _motion(session, _motion_kind(operation), panels, panels[-1])
    return Equation(
        session.trace.formula(operation), items, signs, shapes(trace, operation), motion
    )


def _motion_kind(operation: Operation) -> MotionKind:
    match operation.kind:
        case Transpose():
            return "turn"
        case DropBias():
            return "drop"
        case Move():
            return "slide"
        case _:
            return "fill"


def _motion(session: Session, kind: MotionKind, panels: list[Panel], target: Panel) -> Motion:
    refs = [panel.key for panel in panels]
    source = refs[refs.index(target.key) - 1]
    return Motion(kind, source, target.key, partial(sources_on_screen, session, refs, target.key))


def signs_for(trace: Trace, operation: Operation) -> list[str]:
    """What stands after each operand."""
    backprop, operands = trace.backprop, len(operation.operands)
    match kind := operation.kind:
        case ProductPlusBias():
            return [SIGNS[type(kind.product)], "+", "="]
        case Product() | Hadamard() | Difference():
            return [SIGNS.get(type(kind), "×"), "="]
        case Activate():
            return [f"{kind.activation.symbol} →"]
        case SumOverExamples():
            return ["Σ →"]
        case MeanGradient():
            mean = "" if isinstance(kind, SumAsGradient) else f"/ {trace.m} "
            penalty = f"+ {precise(backprop.penalty, 4)} ·"
            return [mean + penalty, "="] if operands > 1 else [f"{mean} =".strip()]
        case Descend():
            return [f"{'+' if isinstance(kind, Ascend) else '−'} {precise(backprop.eta, 6)} ·", "="]
        case _:
            return [""] * (operands - 1) + ["→"]


def _loop_sum(session: Session, operation: Operation) -> Equation:
    name, count = operation.name, session.cursor.example + 1
    *factors, term, total = (
        panel_for(session, Ref("one", each)) for each in (*operation.operands, f"{name}_one", name)
    )
    on_biases = operation.role is Role.BIAS_SUM
    product = " ".join(factor.symbol for factor in factors)
    captions = "this example’s term" if on_biases else "the outer product"
    panels = [
        *(replace(factor, caption=f"example {count}") for factor in factors),
        replace(term, symbol=product, caption=captions),
        replace(total, caption=f"sum of examples 1 to {count}" if count > 1 else "sum so far"),
        replace(_panel(session, name), caption="all at once"),
    ]
    panels[-2:] = (replace(panel, row_labels=False) for panel in panels[-2:])
    return Equation(
        f"{total.symbol} ← {total.symbol} + {product}",
        [*panels],
        [*([] if on_biases else ["×"]), "=", "→", "|"],
        f"largest difference: {precise(loop_difference(session, name), 2)}",
        _motion(session, "add", panels, total),
    )


def _proof(session: Session, operation: Operation) -> Equation:
    proof = session.proof
    weights = _panel(session, proof.cell.name)
    return Equation(
        "∂J/∂w ≈ (J(w + ε) − J(w − ε)) / 2ε",
        [weights, cost_plot(proof), _panel(session, operation.name)],
        ["", ""],
        "click any weight, or its edge",
    )


def _outcome(session: Session) -> Equation:
    trace, outputs = session.trace, f"a{session.lesson.network.depth}"
    before, after = cost_texts(trace.J, trace.after.J)
    panels = [
        replace(_panel(session, outputs), caption=f"before the update: J = {before}"),
        replace(panel_for(session, Ref("after", outputs)), caption=f"after it: J = {after}"),
        replace(_panel(session, "Y"), caption="what we want"),
    ]
    return Equation(f"J: {before} → {after}", [*panels], ["→", ""])
