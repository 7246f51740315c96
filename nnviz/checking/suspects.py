"""The passes of one notation that a learner may have computed, and a quick first look at each."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from nnviz.checking.pieces import Piece
from nnviz.checking.precision import Precision
from nnviz.checking.replay import Replay
from nnviz.core.backprop import Backprop
from nnviz.core.kinds.algebra import Product
from nnviz.core.matrix import Array, Axes, Matrix, look_up
from nnviz.core.network import Network
from nnviz.core.notation import Name
from nnviz.core.operation import Operation, needed_for
from nnviz.core.trace import Trace
from nnviz.mistakes.shapes import clash_in, result_axes
from nnviz.mistakes.slips import Rewriter, Slip
from nnviz.mistakes.table import MISTAKES

MOST_LAYERS_TRIED_ALONE = 6
# Work is counted in floating-point operations of a matrix product, so that a limit on it gives the
# same verdict on every machine. Any other operation costs about this much for each cell.
WORK_PER_CELL = 150
LARGE_PASS_WORK = 8e8


def estimate_pass_work(network: Network, m: int) -> float:
    """Return the work of one forward and backward pass of `network` over `m` examples."""
    cell_count = 10 * m * sum(network.sizes[1:]) + 4 * network.weight_count
    return 6 * m * network.weight_count + WORK_PER_CELL * cell_count


@dataclass
class WorkBudget:
    """Keeps a search on a large mini-batch to a few seconds."""

    remaining: float = 8e10

    @property
    def is_exhausted(self) -> bool:
        return self.remaining < 0


@dataclass(frozen=True, eq=False)
class Suspect:
    """The `operations` that lead to the answers.

    The results that differ from the right pass's are `pending`, with their shapes, until they are
    asked for: most suspects are cleared by the first answer that they spoil.
    """

    slips: tuple[Slip, ...]
    operations: list[Operation]
    known: dict[str, Array]
    pending: dict[str, tuple[Operation, tuple[int, int]]]

    @property
    def pending_work(self) -> float:
        """The work of computing every pending result."""
        return sum(self._estimate_work(*entry) for entry in self.pending.values())

    def _estimate_work(self, operation: Operation, shape: tuple[int, int]) -> float:
        cell_count = math.prod(shape)
        if not isinstance(operation.kind, Product):
            return WORK_PER_CELL * cell_count
        left = operation.needs[0]
        left_size = (
            math.prod(self.pending[left][1]) if left in self.pending else self.known[left].size
        )
        return cell_count * (WORK_PER_CELL + 2 * left_size / shape[0])

    def reaches(self, name: str) -> bool:
        return name in self.known or name in self.pending

    def __getitem__(self, name: str) -> Array:
        if name in self.pending:
            operation, shape = self.pending.pop(name)
            needed = {each: self[each] for each in operation.needs}
            inputs = (look_up(needed, each) for each in operation.inputs)
            self.known[name] = operation.kind.result(shape, *inputs)
        return self.known[name]


class Suspects:
    def __init__(self, backprop: Backprop, right: Trace, has_pixels: bool) -> None:
        self.backprop, self._m, self._has_pixels = backprop, right.m, has_pixels
        self.pass_work = estimate_pass_work(backprop.network, right.m)
        self.is_large = self.pass_work > LARGE_PASS_WORK
        theta = backprop.split(right.like_theta("Theta{}"))
        self._given = {"X": right["X"], "y": right["y"], **theta}

    # Nothing is built until it is needed, and right answers need only one notation.
    @cached_property
    def rewriter(self) -> Rewriter:
        return Rewriter(self.backprop, self._m, self._has_pixels)

    @cached_property
    def trace(self) -> Trace:
        """The right pass."""
        axes = self.rewriter.axes
        given = {name: Matrix(values, axes[name]) for name, values in self._given.items()}
        return Trace(self.backprop, (), given).extended(self.rewriter.right)

    @cached_property
    def _right(self) -> dict[str, Operation]:
        return {each.name: each for each in self.rewriter.right}

    @cached_property
    def _right_values(self) -> dict[str, Array]:
        return {name: each.values for name, each in self.trace.matrices.items()}

    def has_places_for(self, pieces: Sequence[Piece]) -> bool:
        return all(piece.name in self.rewriter.axes for piece in pieces)

    def slips(self, steps: Collection[str], only_whole: bool) -> Iterator[tuple[Slip, bool]]:
        """Each with whether it is made at all its sites, as a loop over the layers makes it."""
        needed = {each.name for each in needed_for(steps, self.rewriter.right)}
        for mistake in MISTAKES:
            for slip in self.rewriter.slips(mistake):
                telling = tuple(each for each in slip.sites if each in needed)
                subsets = () if only_whole else self._some_of(telling)
                for sites in (telling, *subsets) if telling else ():
                    yield slip._replace(sites=sites), sites == telling

    def iterate_singles(
        self, steps: Collection[str], budget: WorkBudget, only_whole: bool = False
    ) -> Iterator[tuple[Suspect, bool]]:
        """Yield each of `slips` as a suspect, until the work done on them has used up `budget`."""
        singles: Iterable[tuple[Slip, bool]] = self.slips(steps, only_whole)
        if self.is_large:  # the budget will not cover them all
            singles = sorted(
                singles,
                key=lambda single: (not single[1], self.suspect(single[:1], steps).pending_work),
            )
        for slip, is_whole in singles:
            if budget.is_exhausted:
                return
            suspect = self.suspect((slip,), steps)
            work = suspect.pending_work
            yield suspect, is_whole
            budget.remaining -= work - suspect.pending_work

    def suspect(self, slips: tuple[Slip, ...], steps: Collection[str]) -> Suspect:
        """It does not reach an operation whose shapes clash, nor those that follow from it."""
        if (rewritten := self.rewriter.rewritten(*slips)) is None:
            return Suspect(slips, [], {}, {})
        suspect = Suspect(slips, needed_for(steps, rewritten), dict(self._right_values), {})
        axes, changed = dict(self.rewriter.axes), set[str]()
        for operation in suspect.operations:
            name = operation.name
            if operation is self._right.get(name) and changed.isdisjoint(operation.needs):
                continue
            changed.add(name)
            suspect.known.pop(name, None)
            if all(map(suspect.reaches, operation.needs)) and self._enter_axes(operation, axes):
                suspect.pending[name] = operation, axes[name].shape
        return suspect

    def replay(self, suspect: Suspect, pieces: Sequence[Piece], carried: Precision) -> Replay:
        operations = needed_for((each.name for each in pieces), suspect.operations)
        results = {each.name: suspect[each.name] for each in operations}
        return Replay(
            self.backprop.network, operations, self._given, results, pieces, carried, self.is_large
        )

    def _enter_axes(self, operation: Operation, axes: dict[str, Axes]) -> bool:
        """Enters the result's axes, if the operands fit. Mostly they are the right pass's."""
        right = self.rewriter.axes
        if operation is self._right.get(operation.name) and all(
            axes[name] is right[name] for name in operation.needs
        ):
            return True
        if clash_in(operation, axes):
            return False
        own = result_axes(operation, axes, right.get(operation.name))
        axes[operation.name] = right[operation.name] if own == right.get(operation.name) else own
        return True

    def _some_of(self, sites: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Unrolled code may go wrong in one line, one layer, the cost alone or the biases alone."""
        operations = [self._right[site] for site in sites]
        keys: list[Sequence[object]] = [
            [each.role for each in operations],
            [(each.role, Name.of(each.name).part) for each in operations],
        ]
        if len(self.backprop.gaps) <= MOST_LAYERS_TRIED_ALONE:
            keys += [[each.layer for each in operations], list(sites)]
        groups = (
            tuple(site for site, own in zip(sites, key, strict=True) if own == shared)
            for key in keys
            for shared in key
        )
        return [each for each in dict.fromkeys(groups) if each != sites]
