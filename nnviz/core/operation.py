"""One operation of the pass, and what can be read off a list of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from nnviz.core.kinds.base import Kind
from nnviz.core.matrix import Axes, base_name, look_up


class Role(Enum):
    """What an operation is for. One kind can serve several roles."""

    INPUTS = auto()
    INPUT_ONES = auto()
    TRANSPOSE = auto()
    WEIGHTED_SUM = auto()
    ACTIVATION = auto()
    HIDDEN_ONES = auto()
    TARGETS = auto()
    COSTS = auto()
    MEAN_COST = auto()
    COST_SLOPE = auto()
    SLOPE = auto()
    DELTA = auto()
    CANCELLED_DELTA = auto()
    BACK_PRODUCT = auto()
    DROP_BIAS = auto()
    BIAS_SUM = auto()
    GRADIENT_SUM = auto()
    GRADIENT = auto()
    UPDATE = auto()


PRODUCTS = (Role.WEIGHTED_SUM, Role.BACK_PRODUCT, Role.GRADIENT_SUM)
SUMS_OVER_EXAMPLES = (Role.BIAS_SUM, Role.GRADIENT_SUM)


@dataclass(frozen=True)
class Operation:
    """`name` = `kind`(`operands`).

    `helpers` are passed to the kind too, but are no part of the formula: σ′(z) comes from a.
    """

    phase: str
    role: Role
    layer: int
    name: str
    kind: Kind
    operands: tuple[str, ...]
    helpers: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.operands + self.helpers

    @cached_property
    def needs(self) -> tuple[str, ...]:
        """The names of the inputs, without their transposes."""
        return tuple(map(base_name, self.inputs))


def needed_for(wanted: Iterable[str], operations: Sequence[Operation]) -> list[Operation]:
    """The operations that the wanted results depend on, in their order."""
    names, kept = set(wanted), []
    for operation in reversed(operations):
        if operation.name in names:
            kept.append(operation)
            names.update(operation.needs)
    return kept[::-1]


def infer_axes(operations: Iterable[Operation], given: dict[str, Axes]) -> dict[str, Axes]:
    axes = dict(given)
    for operation in operations:
        operands = (look_up(axes, operand) for operand in operation.operands)
        axes[operation.name] = operation.kind.axes(*operands)
    return axes
