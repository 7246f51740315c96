"""What a rewrite works on, and its tools.

A rewrite is given one operation, its *site*. It yields the operations that replace those of their
names, or join the list. Where it yields none, the mistake cannot be made. The order sorts itself
out from the operands.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from nnviz.core.backprop import Backprop
from nnviz.core.kinds.base import Kind
from nnviz.core.matrix import Axes, base_name
from nnviz.core.notation import Name
from nnviz.core.operation import Operation, Role

Edits = Iterator[Operation]


@dataclass(frozen=True)
class Draft:
    """The pass as rewritten so far. `axes` are those of the right pass."""

    backprop: Backprop
    m: int
    operations: dict[str, Operation]
    axes: dict[str, Axes]

    @property
    def L(self) -> int:
        return self.backprop.network.depth

    @property
    def in_rows(self) -> bool:
        return self.backprop.notation.in_rows

    @property
    def has_ones(self) -> bool:
        return self.backprop.notation.has_ones


Rewrite = Callable[[Draft, Operation], Edits]


def at(*roles: Role) -> Callable[[Rewrite], Rewrite]:
    """Keeps a rewrite to the operations with these roles."""

    def restricted(rewrite: Rewrite) -> Rewrite:
        return lambda draft, site: rewrite(draft, site) if site.role in roles else iter(())

    return restricted


def rewritten_as(site: Operation, kind: Kind, *operands: str, name: str = "") -> Operation:
    return replace(site, name=name or site.name, kind=kind, operands=operands, helpers=())


def with_operand(site: Operation, old: str, new: str) -> Operation:
    return replace(site, operands=tuple(new if each == old else each for each in site.operands))


def with_turned(site: Operation, stem: str) -> Operation:
    """With the transpose of one operand added, or taken away."""
    old = next(each for each in site.operands if Name.of(each).stem == stem)
    return with_operand(site, old, base_name(old) if old.endswith(".T") else f"{old}.T")
