"""Weighs one suspect against the answers: whether it gives them, and whether that could be luck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.checking.answer import Answer
from nnviz.checking.pieces import Piece, pieces_of
from nnviz.checking.precision import Precision
from nnviz.checking.replay import Finding
from nnviz.checking.suspects import Suspect, Suspects
from nnviz.core.matrix import Array
from nnviz.core.operation import needed_for

UNROUNDED_DOUBT = 10  # a true fit to unrounded numbers is near enough to bear this
TELLING_CELLS = 5
SHARE_THAT_SCALES = 0.02  # about this share of the suspects only multiplies the right numbers


@dataclass(frozen=True, eq=False)
class Evidence:
    """Of the `answers`, those that are `off` need explaining. If `is_partial`, more follow."""

    answers: Sequence[Answer]
    off: Sequence[Answer]
    carried: Precision
    is_partial: bool

    def placed_in(self, suspects: Suspects) -> Placed | None:
        # A NaN says nothing of which mistake led to it.
        finite = [answer for answer in self.answers if answer.is_real]
        pieces = pieces_of(finite, suspects.backprop)
        if suspects.has_places_for(pieces) and any(each in self.off for each in finite):
            return Placed(self, suspects, pieces)
        return None


class Placed:
    """The evidence, where it lies in one notation."""

    def __init__(self, evidence: Evidence, suspects: Suspects, pieces: Sequence[Piece]) -> None:
        self.evidence, self.suspects, self._pieces = evidence, suspects, pieces
        self.wanted = [piece.name for piece in pieces]
        self._right = suspects.suspect((), self.wanted)
        self._is_off = np.array([piece.answer in evidence.off for piece in pieces])
        self._from_right = np.array([_distance(piece, self._right[piece.name]) for piece in pieces])
        units = np.array([np.linalg.norm(piece.unit) for piece in pieces])
        self._reach = 3 * self._from_right + 5 * units
        self._off, rounding = self._from_right[self._is_off].sum(), units[self._is_off].sum()
        self._near = min(0.6 * self._off, 0.05 * self._off + 4 * rounding)
        self._right_signature = self.signature(self._from_right)
        self._order = np.argsort(self._is_off, kind="stable").tolist()
        if suspects.is_large:
            # Only a suspect that explains every answer is worth its work, so try the cheapest.
            self._reach[self._is_off] = np.maximum(0.6 * self._from_right, 5 * units)[self._is_off]
            operations = suspects.rewriter.right
            self._order.sort(key=lambda n: len(needed_for([pieces[n].name], operations)))
        else:
            self._reach[self._is_off] = np.inf

    def distances(self, suspect: Suspect) -> Array | None:
        """From each answer. None if it changes none of them, or spoils one that is right."""
        if not all(map(suspect.reaches, self.wanted)):
            return None
        distances = self._from_right.copy()
        for n in self._order:
            piece = self._pieces[n]
            if suspect[piece.name] is not self._right[piece.name]:
                distances[n] = _distance(piece, suspect[piece.name])
            # In a small pass, any suspect may be half of a pair, even with a NaN result.
            if self._reach[n] < np.inf and not distances[n] <= self._reach[n]:
                return None
        return None if self.signature(distances) == self._right_signature else distances

    def signature(self, distances: Array) -> str:
        """Suspects that give the same numbers have the same one, in any notation."""
        off = np.square(distances[self._is_off]).sum()
        return f"{off:.9g}" if off > 1e-20 else "0"

    def nearness(self, distances: Array) -> float:
        """1 for a suspect about as near as the right pass. One far off had little chance to fit."""
        own = distances[self._is_off].sum()
        return 1 if own <= self._off else float(self._off / own)

    def is_worth_a_replay(self, suspect: Suspect, distances: Array) -> bool:
        """The rounding of many cells can drown the few that a suspect puts right."""
        own = distances[self._is_off].sum()
        if own < self._near or own >= self._off:
            return bool(own < self._near)
        return all(_is_to_the_digit(piece, suspect[piece.name]) for piece in self._pieces)

    def chance_of(self, suspect: Suspect) -> float | None:
        """None unless its replay gives every answer."""
        replay, findings = self.suspects.replay(suspect, self._pieces, self.evidence.carried), []
        for finding in replay.findings():
            if finding.grade == "wrong":
                return None
            if finding.piece.answer in self.evidence.off:
                findings.append(finding)
        return self._chance(findings)

    def _chance(self, findings: Sequence[Finding]) -> float:
        """From the cells that are far from the right pass, and yet near to the suspect."""
        parts = []
        for piece, _, miss, *_ in findings:
            assert miss is not None
            near = max(miss.max(), piece.unit.max() / 2)
            if not piece.answer.precision.is_rounded:
                near = UNROUNDED_DOUBT * miss.max()
            if (right := piece.expected_from(self._right[piece.name])) is None:
                right = np.zeros_like(piece.values)
            parts.append([piece.values.ravel(), right.ravel(), np.full(right.size, near)])
        own, right, near = np.hstack(parts)
        _, different = np.unique(own, return_index=True)
        ratios = np.fmin(1, np.sort((near / abs(own - right))[different])[:TELLING_CELLS])
        # Numbers that are all off by one factor are a single piece of evidence.
        scaled = right * own.dot(right) / right.dot(right)
        if len(ratios) > 1 and (abs(own - scaled) <= 3 * near).all():
            far = min(float(np.linalg.norm(each)) for each in (own, own - right))
            share = SHARE_THAT_SCALES if len(ratios) == TELLING_CELLS else 1
            return float(near.max() / far * share)
        return float(ratios.prod())


def _distance(piece: Piece, values: Array) -> float:
    if (expected := piece.expected_from(values)) is None:
        return np.inf
    gaps = (piece.values - expected).ravel("K")
    return float(np.sqrt(gaps.dot(gaps)))


def _is_to_the_digit(piece: Piece, values: Array) -> bool:
    expected = piece.expected_from(values)
    return expected is not None and bool((abs(piece.values - expected) <= piece.unit / 2).all())
