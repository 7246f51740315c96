"""Finds where each mistake can be made in a pass, and makes it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from nnviz.core.backprop import Backprop
from nnviz.core.notation import Name
from nnviz.core.operation import Operation, needed_for
from nnviz.mistakes.draft import Draft, Rewrite
from nnviz.mistakes.table import MISTAKES

FIRST_TRY = -1


class Slip(NamedTuple):
    """A mistake in the form with this number, made at the operations with these names."""

    mistake: str
    form: int
    sites: tuple[str, ...]

    @property
    def rewrite(self) -> Rewrite:
        mistake = MISTAKES[self.mistake]
        return (*mistake.forms, *filter(None, [mistake.first_try]))[self.form]

    @property
    def tries(self) -> list[Slip]:
        """What the learner writes, in order."""
        has_first_try = MISTAKES[self.mistake].first_try
        return [self._replace(form=FIRST_TRY), self] if has_first_try else [self]


class Rewriter:
    """For one pass over m examples. `has_pixels` says that the inputs were divided by 255."""

    def __init__(self, backprop: Backprop, m: int, has_pixels: bool) -> None:
        self.backprop, self.right, self._has_pixels = backprop, backprop.operations(m), has_pixels
        self.axes = backprop.axes(self.right, m)
        self._draft = Draft(backprop, m, {each.name: each for each in self.right}, self.axes)

    def slips(self, mistake: str) -> Iterator[Slip]:
        """Each form that can be made, at every site that it has."""
        if MISTAKES[mistake].needs_pixels and not self._has_pixels:
            return
        for number, form in enumerate(MISTAKES[mistake].forms):
            if sites := tuple(each.name for each in self.right if any(form(self._draft, each))):
                yield Slip(mistake, number, sites)

    def offered_at(self, step: str, mistake: str) -> Slip | None:
        """The first form that changes this step, or leaves it out."""
        slips = self.slips(mistake)
        return next((each for each in slips if step in (*each.sites, *self.left_out(each))), None)

    def rewritten(self, *slips: Slip) -> list[Operation] | None:
        """With the steps that are no longer used. None if one slip has taken another's site."""
        draft = replace(self._draft, operations=dict(self._draft.operations))
        for slip in slips:
            for site in slip.sites:
                try:
                    edits = list(slip.rewrite(draft, draft.operations[site]))
                except KeyError:
                    return None
                if not edits:
                    return None
                draft.operations.update((each.name, each) for each in edits)
        return _in_order(draft.operations)

    def wrong(self, slip: Slip) -> list[Operation]:
        """As the learner would run it."""
        results = "J", *self.backprop.parts("Theta{}_new"), *self.backprop.parts("grad{}")
        return needed_for(results, self.rewritten(slip) or ())

    def left_out(self, slip: Slip) -> list[str]:
        kept = {each.name for each in self.wrong(slip)}
        return [each.name for each in self.right if each.name not in kept]

    def changes(self, slip: Slip) -> tuple[list[Operation], list[Operation]]:
        """The wrong operations, and the right ones in their place, at one site of each role."""
        operations = self._draft.operations
        firsts = {(operations[s].role, Name.of(s).part): s for s in reversed(slip.sites)}
        wrong = self.wrong(slip._replace(sites=tuple(reversed(firsts.values()))))
        return _missing_from(self.right, wrong), _missing_from(wrong, self.right)


def _missing_from(others: Sequence[Operation], operations: Iterable[Operation]) -> list[Operation]:
    return [each for each in operations if each not in others]


def _in_order(operations: dict[str, Operation]) -> list[Operation]:
    """As they stand, but each after those that make its operands."""
    waiting, ordered = dict(operations), []

    def place(name: str) -> None:
        if operation := waiting.pop(name, None):
            for needed in operation.needs:
                if needed in waiting:
                    place(needed)
            ordered.append(operation)

    for name in operations:
        place(name)
    return ordered
