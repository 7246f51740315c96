"""What a check finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from nnviz.checking.answer import Answer, Reading
from nnviz.checking.diagnosis import Fit
from nnviz.checking.pieces import pieces_of
from nnviz.checking.suspects import Suspects
from nnviz.core.matrix import Array
from nnviz.core.trace import Trace

Status = Literal["right", "unsure", "wrong", "follows"]  # the last: right for its wrong operands
Outcome = Literal["correct", "wrong", "inconclusive"]


class Mark(NamedTuple):
    """`right` is laid out as the answer is. `differing` is None if their shapes differ."""

    answer: Answer
    status: Status
    right: Array
    differing: Array | None
    is_carried: bool  # its last digits are not those of exact arithmetic, nor of a steady hand

    @property
    def relative_error(self) -> float:
        """The largest error, as a fraction of the largest expected value."""
        if self.differing is None or not self.answer.is_real or not self.right.any():
            return np.inf
        return float(abs(self.answer.values - self.right).max() / abs(self.right).max())

    @property
    def as_given(self) -> Mark:
        """Without the ones that were added to compare it."""
        if not self.answer.lacks_ones:
            return self
        return self._replace(
            answer=replace(self.answer, values=self.answer.values[1:]),
            right=self.right[1:],
            differing=None if self.differing is None else self.differing[1:],
        )

    def laid_out(self, matrix: Array) -> Array:
        """The way round that the learner has it."""
        return matrix.T if self.answer.is_turned else matrix

    @property
    def worst_cell(self) -> tuple[int, int]:
        """Of those that differ, by the learner's rows and columns."""
        assert self.differing is not None
        own = np.nan_to_num(self.answer.values, posinf=0, neginf=0)
        gaps = self.laid_out(np.where(self.differing, abs(own - self.right), -1))
        return divmod(int(gaps.argmax()), len(gaps.T))


@dataclass(frozen=True, eq=False)
class Verdict:
    """`fits` are the sure explanations, and `possible` those that may be luck.

    Unless they `explain_all`, they explain the answers up to the first wrong one.
    The `unverified` steps were required, and the `unread` names may hold answers. The `ambiguous`
    names are right as Δ/m, but would be wrong as the gradient.
    """

    trace: Trace
    reading: Reading
    marks: Sequence[Mark]
    own_notation: Suspects
    fits: Sequence[Fit] = ()
    possible: Sequence[Fit] = ()
    explain_all: bool = True
    has_tried_every_mistake: bool = True
    has_tried_every_pair: bool = True
    unverified: Sequence[str] = ()
    unread: Sequence[str] = ()
    ambiguous: Sequence[str] = ()

    @property
    def first_wrong(self) -> Mark | None:
        return next((each for each in self.marks if each.status in ("wrong", "follows")), None)

    @property
    def is_too_coarse(self) -> bool:
        return bool(self.possible) or any(mark.status == "unsure" for mark in self.marks)

    @property
    def outcome(self) -> Outcome:
        if self.first_wrong:
            return "wrong"
        has_doubt = self.is_too_coarse or self.unverified or self.unread or self.ambiguous
        return "inconclusive" if has_doubt else "correct"

    @property
    def checked(self) -> list[str]:
        """Where the learner keeps the biases apart, they are steps of their own."""
        own = self.own_notation
        answers = [each.answer for each in self.marks if each.status != "unsure"]
        judged = {piece.name for piece in pieces_of(answers, own.backprop)}
        return [each.name for each in own.rewriter.right if each.name in judged]

    @property
    def unchecked(self) -> list[str]:
        checked = self.checked
        return [each.name for each in self.own_notation.rewriter.right if each.name not in checked]
