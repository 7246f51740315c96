"""Whether the operands of a wrong operation fit, by the rules of NumPy and Octave."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from nnviz.core.kinds.algebra import Product, ProductPlusBias
from nnviz.core.kinds.learning import Descend, MeanCost
from nnviz.core.kinds.moves import DropBias, Move, OneHot, PrependOnes
from nnviz.core.matrix import Axes, Axis, look_up
from nnviz.core.operation import Operation
from nnviz.mistakes.kinds.learning import MeanOfProducts
from nnviz.mistakes.kinds.moves import AppendOnes, Beside

ROWS, COLUMNS = 0, 1


class Side(NamedTuple):
    """The rows or the columns of an operand."""

    operand: str
    along: int
    axis: Axis


class Meeting(NamedTuple):
    """Two sides that an operation lays against each other. A side of 1 may `stretch` to fit."""

    operation: Operation
    first: Side
    second: Side
    may_stretch: bool

    @property
    def stretches(self) -> bool:
        sizes = self.first.axis.size, self.second.axis.size
        return self.may_stretch and min(sizes) == 1 < max(sizes)

    @property
    def fits(self) -> bool:
        return self.first.axis.size == self.second.axis.size or self.stretches

    @property
    def is_luck(self) -> bool:
        """Whether the sides stand for different things, so that other sizes would not fit."""
        one, other = self.first.axis, self.second.axis
        return (one.of, one.layer) != (other.of, other.layer)


def meetings(operation: Operation, axes: Mapping[str, Axes]) -> Iterator[Meeting]:
    kind, operands = operation.kind, operation.operands

    def meeting(first: tuple[int, int], second: tuple[int, int], may_stretch: bool) -> Meeting:
        one, other = (
            Side(operands[place], along, look_up(axes, operands[place])[along])
            for place, along in (first, second)
        )
        return Meeting(operation, one, other, may_stretch)

    if _multiplies(operation):
        yield meeting((0, COLUMNS), (1, ROWS), False)
        if isinstance(kind, ProductPlusBias):
            yield meeting((0, ROWS), (2, ROWS), True)
            yield meeting((1, COLUMNS), (2, COLUMNS), True)
    elif isinstance(kind, Beside):
        yield meeting((0, ROWS), (1, ROWS), False)
    elif isinstance(kind, PrependOnes | AppendOnes):  # there are m ones
        own = Side(operands[0], kind.as_row, look_up(axes, operands[0])[kind.as_row])
        yield Meeting(operation, own, Side("X", ROWS, axes["X"].rows), False)
    elif isinstance(kind, MeanOfProducts):
        yield meeting((0, kind.inner), (1, kind.inner), False)
    elif not isinstance(kind, MeanCost):
        for first, second in combinations(range(len(operands)), 2):
            for along in (ROWS, COLUMNS):
                yield meeting((first, along), (second, along), True)


def clash_in(operation: Operation, axes: Mapping[str, Axes]) -> Meeting | None:
    for meeting in meetings(operation, axes):
        # The weights are changed in place, so they cannot stretch.
        grows = meeting.first.axis.size < meeting.second.axis.size
        if not meeting.fits or (isinstance(operation.kind, Descend) and grows):
            return meeting._replace(may_stretch=meeting.may_stretch and not meeting.fits)
    return None


def result_axes(operation: Operation, axes: Mapping[str, Axes], right: Axes | None) -> Axes:
    """For operands that fit. A sum of the `right` shape is labelled as what it is taken for."""
    kind, operands = operation.kind, [look_up(axes, each) for each in operation.operands]
    if isinstance(kind, PrependOnes | DropBias | Beside):
        operands[-1] = _ready_for(kind, operands[-1])
    result = kind.axes(*operands)
    if isinstance(kind, Move | OneHot | Beside | MeanCost):
        return result
    for other in operands[2 if _multiplies(operation) else 1 :]:
        result = Axes(
            *(max(*pair, key=lambda axis: axis.size) for pair in zip(result, other, strict=True))
        )
    return right if right and right.shape == result.shape else result


def _ready_for(kind: PrependOnes | DropBias | Beside, axes: Axes) -> Axes:
    """After a mistake, ones may be added where a bias is already, or dropped where none is."""
    along = ROWS if not isinstance(kind, Beside) and kind.as_row else COLUMNS
    has_bias = isinstance(kind, DropBias)
    axis = replace(axes[along], count=axes[along].size - has_bias, bias=has_bias)
    return Axes(axis, axes.columns) if along == ROWS else Axes(axes.rows, axis)


def _multiplies(operation: Operation) -> bool:
    kind = operation.kind
    return isinstance(kind.product if isinstance(kind, ProductPlusBias) else kind, Product)
