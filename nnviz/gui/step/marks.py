"""What lights up in the matrices, and what the line under them says, for the number followed."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from nnviz.core.arithmetic import Cell, Number
from nnviz.core.matrix import ALL, Region, base_name, turned_as
from nnviz.core.notation import Name
from nnviz.core.trace import Trace
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.focus import View
from nnviz.gui.step.panels import labels_for, symbol_for
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.arithmetic_line import Line
from nnviz.gui.widgets.equation import Marks
from nnviz.text.arithmetic import FEWEST_DIGITS, Piece, digits_to_tell_apart, written
from nnviz.text.labels import Labels
from nnviz.text.numbers import precise

LONG_DIGITS = 9


def marks_for(session: Session, refs: Sequence[Ref]) -> Marks:
    subject, cell = session.ref_of(session.focus), session.cell_of(session.focus)
    # The same number in the loop and in the matrix, or a weight and its gradient.
    twins = {cell.name}
    if session.view is View.PROOF and Name.of(cell.name).stem in ("Theta", "grad"):
        twins = {cell.name.replace("grad", "Theta"), cell.name.replace("Theta", "grad")}
    scopes = {"after"} if subject.scope == "after" else {"one", "batch"}
    followed = [ref for ref in refs if base_name(ref.operand) in twins and ref.scope in scopes]
    sources = sources_on_screen(session, refs, Ref(subject.scope, cell.name), cell[1:])
    if cell.name == "J" and "mean" in (ref.operand for ref in refs):
        sources[Ref("batch", "costs")] = ALL, ALL
    selected = session.ref_of(session.cursor)
    on = [ref for ref in refs if _is_same(ref, selected)]
    return Marks(
        followed=followed,
        sources={} if len(twins) > 1 else sources,
        selected=on[0] if on else None,
        focus_index=session.focus.index,
        selected_index=session.cursor.index,
    )


def sources_on_screen(
    session: Session, refs: Iterable[Ref], made: Ref, cell: tuple[int, int]
) -> dict[Hashable, Region]:
    regions = dict(session.trace_in(made.scope).sources(Cell(made.operand, *cell)))
    return {
        ref: turned_as(ref.operand, regions[base_name(ref.operand)])
        for ref in refs
        if ref.scope == made.scope and base_name(ref.operand) in regions
    }


def _is_same(one: Ref, other: Ref) -> bool:
    return (one.scope, base_name(one.operand)) == (other.scope, base_name(other.operand))


def line_for(session: Session) -> Line:
    scope, cell = session.ref_of(session.focus).scope, session.cell_of(session.focus)
    trace, ref = session.trace_in(scope), Ref(scope, cell.name)
    labels, weight = (
        labels_for(session, ref),
        cell._replace(name=cell.name.replace("grad", "Theta")),
    )
    if session.view is View.PROOF and weight == session.proof.cell:
        slope = session.proof.by_nudging
        pieces = written([slope], slope.evaluate(float), 1, digits=5)
        return Line("∂J/∂w", place_of(trace, cell, labels), lambda _: [Piece(" ≈ "), *pieces[1:]])
    symbol = "term" if cell.name.endswith("_one") else symbol_for(session, ref)
    return line_of(trace, cell, labels)._replace(symbol=symbol)


def line_of(trace: Trace, cell: Cell, labels: Labels) -> Line:
    symbol, place = trace.symbol(cell.name), place_of(trace, cell, labels)
    value, classes = float(trace[cell.name][cell[1:]]), labels.lesson.data.classes or ()
    # A number that was only moved is accounted for by the step that worked it out.
    origin, forms = cell, trace.spellings(cell)
    while forms and isinstance(copied := forms[0], Number) and copied.cell:
        origin, forms = copied.cell, trace.spellings(copied.cell)
    if not forms:
        remark = f"given in {trace.symbol(origin.name)}, {place_of(trace, origin, labels)}"
        text = classes[int(value)] if cell.name == "y" and classes else precise(value, LONG_DIGITS)
        return Line(
            symbol, place, lambda _: [Piece(f" = {text}")], remark if origin != cell else "given"
        )
    digits = FEWEST_DIGITS
    if cell.name.endswith("_new"):
        digits = digits_to_tell_apart(value, trace[cell.name.removesuffix("_new")][cell[1:]])
    exact = precise(value, LONG_DIGITS)
    remark = f"more exactly, {exact}" if exact != precise(value, digits + 1) else ""
    return Line(
        symbol, place, partial(written, forms, value, classes=classes, digits=digits), remark
    )


def place_of(trace: Trace, cell: Cell, labels: Labels) -> str:
    names = map(labels.in_full, trace.matrices[cell.name].axes, cell[1:], strict=True)
    return ", ".join(f"class {name}" if name.isdecimal() else name for name in names if name)
