"""The value that gets the strongest colour and the widest edge."""

from nnviz.core.notation import SHAPED_LIKE_THETA, Name
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.session import Session

RUNAWAY = 20  # new weights this many times as large would leave the old ones without colour


def limit_for(session: Session, ref: Ref) -> float:
    """Chosen so that a number keeps its colour as it is moved, and an update shows as a change."""
    name, trace = Name.of(ref.operand), session.trace_in("batch")
    plain = f"{name.stem}{name.layer}"
    if ref.scope == "one" and name.stem == "Delta":
        trace = session.trace_in("one")  # beside the whole sum, one term of many would not show
        peers = trace.backprop.parts("Delta{}" + name.suffix, int(name.layer))
    elif name.stem == "grad" and name.suffix:
        peers = [ref.operand]
    elif name.stem in SHAPED_LIKE_THETA:
        parts = trace.backprop.parts(name.stem + "{}", int(name.layer))
        peers = [*parts, *(f"{part}_new" for part in parts)]
    else:
        peers = ["X"] if plain == "a1" else [plain, f"{plain}_bias"]
    largest = [trace.matrices[peer].largest for peer in peers if peer in trace.matrices]
    if name.stem == "Theta" and max(largest) > RUNAWAY * session.matrix(ref).largest > 0:
        return max(largest[: len(trace.backprop.notation.parts)])
    if ref.scope != "batch" and plain != "a1":
        largest.append(session.matrix(ref).largest)
    return max([*largest, float(name.stem in ("a", "Y") and plain != "a1")])


def limit_across_layers(session: Session, ref: Ref) -> float:
    """In the graph, layers stand side by side, and a gradient that vanishes must be seen to."""
    stem = Name.of(ref.operand).stem
    if stem not in (*SHAPED_LIKE_THETA, "G", "delta"):
        return limit_for(session, ref)
    matrices = session.trace_in(ref.scope).matrices
    return max(matrices[name].largest for name in matrices if Name.of(name).stem == stem)
