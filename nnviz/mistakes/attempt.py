"""A wrong pass, run as far as it goes, beside the right one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnviz.core.code import Code
from nnviz.core.matrix import SINGLE, Array, Axes, Matrix, base_name, look_up
from nnviz.core.notation import Name
from nnviz.core.operation import Operation
from nnviz.core.trace import Trace
from nnviz.mistakes.kinds.moves import PIXEL_RANGE
from nnviz.mistakes.shapes import Meeting, clash_in, meetings, result_axes
from nnviz.mistakes.slips import Rewriter, Slip

ROUNDING = 1e-12  # of a matrix's largest value

# By the suffix of a name that the right pass has no use for as an operand.
SYMBOLS = {
    "_new": "new {}",
    "_reshaped": "reshaped {}",
    "_trimmed": "trimmed {}",
    "_flat": "flat {}",
    "_raw": f"{PIXEL_RANGE} {{}}",
    "_column": "ones(m,1)",
}


class WrongTrace(Trace):
    def symbol(self, operand: str) -> str:
        return SYMBOLS.get(Name.of(operand).suffix, "{}").format(super().symbol(operand))

    def like_theta(self, pattern: str) -> list[Array]:
        """A result that has lost a row or a column is stretched, as the update stretches it."""
        parts, join = self.backprop.parts, self.backprop.join

        def stretched(gap: int) -> Iterator[Array]:
            for name, weights in zip(parts(pattern, gap), parts("Theta{}", gap), strict=True):
                yield np.broadcast_to(self[name], self[weights].shape)

        return [join(*stretched(gap)) for gap in self.backprop.gaps]


@dataclass(frozen=True, eq=False)
class Attempt:
    """`wrong` has what was computed before `stop`. A stop without a `clash` is an overflow."""

    slip: Slip
    rewriter: Rewriter
    right: Trace
    wrong: WrongTrace
    stop: Operation | None
    clash: Meeting | None

    @classmethod
    def of(cls, slip: Slip, rewriter: Rewriter, right: Trace) -> Attempt:
        planned, stop, clash = rewriter.wrong(slip), None, None
        matrices = {name: right.matrices[name] for name in right.backprop.given_axes(right.m)}
        axes = {name: matrix.axes for name, matrix in matrices.items()}
        for operation in planned:
            if not (clash := clash_in(operation, axes)):
                own = result_axes(operation, axes, rewriter.axes.get(operation.name))
                inputs = (look_up(matrices, name).values for name in operation.inputs)
                with np.errstate(all="ignore"):
                    values = operation.kind.result(own.shape, *inputs)
            if clash or not np.isfinite(values).all():
                stop = operation
                break
            matrices[operation.name], axes[operation.name] = Matrix(values, own), own
        done = tuple(each for each in planned if each.name in matrices)
        wrong = WrongTrace(right.backprop, done, matrices)
        return cls(slip, rewriter, right, wrong, stop, clash)

    def code(self, operation: Operation) -> Code:
        """Of any wrong operation, reached or not."""
        stand_in = Matrix(np.full((1, 1), 0.5), Axes(SINGLE, SINGLE))
        unknown = dict.fromkeys(operation.needs, stand_in)
        return replace(self.wrong, matrices={**unknown, **self.wrong.matrices}).code(operation)

    def differing(self, operand: str) -> Array | None:
        """Which cells of the wrong pass's matrix differ. None if there is no such right matrix."""
        name = base_name(operand)
        if name not in self.right.matrices or self.right[name].shape != self.wrong[name].shape:
            return None
        limit = ROUNDING * self.right.matrices[name].largest
        differing: Array = abs(self.wrong[operand] - self.right[operand]) > limit
        return differing

    @cached_property
    def damaged(self) -> list[str]:
        """The steps whose results differ, in value or in shape."""
        names = (each.name for each in self.right.operations if each.name in self.wrong.matrices)
        return [name for name in names if (cells := self.differing(name)) is None or cells.any()]

    @property
    def is_harmless(self) -> bool:
        parts = self.right.backprop.parts
        results = "J", *parts("grad{}"), *parts("Theta{}_new")
        return not self.stop and set(results).isdisjoint(self.damaged)

    @cached_property
    def luck(self) -> Meeting | None:
        """The first meeting of sides that fit only with these sizes, or only by stretching."""
        return next((each for each in self._new_meetings() if each.is_luck), None)

    @cached_property
    def J_after(self) -> float:
        """What the right forward pass makes of the wrongly updated weights."""
        return self.right.cost_with(self.right.backprop.split(self.wrong.theta_after)).J

    def _new_meetings(self) -> Iterator[Meeting]:
        axes = {name: matrix.axes for name, matrix in self.wrong.matrices.items()}
        for operation in self.wrong.operations:
            for meeting in meetings(operation, axes):
                # The right pass stretches its biases too.
                sides = meeting.first.axis, meeting.second.axis
                if all(axis.count for axis in sides):
                    yield meeting
