"""A wrong pass that an engine can train with."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from nnviz.core.backprop import Backprop
from nnviz.core.matrix import Axes
from nnviz.core.operation import Operation
from nnviz.mistakes.shapes import clash_in, result_axes
from nnviz.mistakes.slips import Rewriter, Slip


@dataclass(frozen=True, kw_only=True)
class Mistaken(Backprop):
    slip: Slip

    def operations(self, m: int) -> list[Operation]:
        return self._rewriter(m).wrong(self.slip)

    def axes(self, operations: Sequence[Operation], m: int) -> dict[str, Axes]:
        axes = _axes_unless_they_clash(self._rewriter(m), operations)
        assert axes
        return axes

    def _rewriter(self, m: int) -> Rewriter:
        right = Backprop(*(getattr(self, each.name) for each in fields(Backprop)))
        return Rewriter(right, m, has_pixels=True)


def can_train(rewriter: Rewriter, slip: Slip) -> bool:
    operations = rewriter.wrong(slip)
    return operations != rewriter.right and bool(_axes_unless_they_clash(rewriter, operations))


def _axes_unless_they_clash(
    rewriter: Rewriter, operations: Sequence[Operation]
) -> dict[str, Axes] | None:
    axes = dict(rewriter.axes)
    for operation in operations:
        if clash_in(operation, axes):
            return None
        axes[operation.name] = result_axes(operation, axes, rewriter.axes.get(operation.name))
    return axes
