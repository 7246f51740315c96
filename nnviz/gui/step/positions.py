"""Position 0 shows what is given, position k the k-th operation, and the last the outcome."""

from nnviz.core.notation import Name
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Operation, Role
from nnviz.core.trace import Trace


def position_of(trace: Trace, name: str) -> int | None:
    """Of the step that made this matrix."""
    name = name.removesuffix("_0")
    if name in trace.backprop.given_axes(trace.m):
        return 0
    names = [operation.name for operation in trace.operations]
    return names.index(name) + 1 if name in names else None


def same_position(position: int, old: Trace, new: Trace) -> int:
    """The nearest step in a pass with another notation, other functions or other layers."""
    if not 0 < position <= len(old.operations):
        return position and len(new.operations) + 1
    was, depth = old.operations[position - 1], old.backprop.network.depth
    layer = new.backprop.network.depth if was.layer == depth else was.layer
    name = Name.of(was.name)

    def distance(index: int) -> tuple[int, ...]:
        other = new.operations[index]
        differences = [
            ours != theirs for ours, theirs in zip(name, Name.of(other.name), strict=True)
        ]
        return other.phase != was.phase, abs(other.layer - layer), differences[0], *differences[2:]

    return min(range(len(new.operations)), key=distance) + 1


def is_per_example(operation: Operation) -> bool:
    return operation.phase != "Update" and operation.role is not Role.MEAN_COST


def sum_positions(trace: Trace) -> list[int]:
    steps = enumerate(trace.operations, 1)
    return [position for position, operation in steps if operation.role in SUMS_OVER_EXAMPLES]
