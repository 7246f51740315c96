"""Finds the mistakes that a learner's rounding would hide."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.linalg import norm

from nnviz.checking.answer import Answer
from nnviz.checking.diagnosis import Fit
from nnviz.checking.pieces import Piece, pieces_of
from nnviz.checking.precision import FLOAT32, FLOAT64, Precision
from nnviz.checking.suspects import Suspect, Suspects, WorkBudget
from nnviz.core.matrix import Array

# With a coarser last digit, mistakes that are made in only one layer or line count too.
FINE_LAST_DIGIT = 1e-4


class _Reference(NamedTuple):
    """A result within `half_digit` of the `piece` prints as the learner's numbers do."""

    piece: Piece
    expected: Array
    half_digit: Array
    is_exact: bool

    def compute_error(self, result: Array) -> Array:
        error: Array = abs(result - self.piece.values)
        return error

    def has_same_digits(self, result: Array) -> bool:
        return bool((self.compute_error(result) <= self.half_digit).all())


def find_hidden_mistakes(answers: Sequence[Answer], notations: Sequence[Suspects]) -> list[Fit]:
    """Return each known mistake that fits the rounded `answers` as well as the correct pass."""
    hidden: dict[str, Fit] = {}
    budget = WorkBudget()
    for suspects in notations:
        pieces = pieces_of(answers, suspects.backprop)
        if not suspects.has_places_for(pieces):
            continue
        # In the order of the pass, a suspect is cleared before its later results are computed.
        order = list(suspects.trace.matrices)
        pieces.sort(key=lambda piece: order.index(piece.name))
        references = [_build_reference(piece, suspects) for piece in pieces]
        if not (rounded := [reference for reference in references if not reference.is_exact]):
            return []
        is_fine = all(reference.half_digit.min() < FINE_LAST_DIGIT for reference in rounded)
        steps = [piece.name for piece in pieces]
        for suspect, _ in suspects.iterate_singles(steps, budget, only_whole=is_fine):
            mistake, _, sites = suspect.slips[0]
            if is_fine and steps == ["J"] and sites != ("J",):
                continue  # another forward pass gives so many digits of J only by coincidence
            if mistake not in hidden and _is_hidden(suspect, references):
                hidden[mistake] = Fit(suspects, suspect.slips, chance=1)
    return list(hidden.values())


def _build_reference(piece: Piece, suspects: Suspects) -> _Reference:
    expected, precision = piece.expected_from(suspects.trace[piece.name]), piece.answer.precision
    assert expected is not None
    if not precision.is_rounded:
        return _Reference(piece, expected, piece.unit, is_exact=True)
    exact = _Reference(piece, expected, FLOAT64.unit(expected), is_exact=True)
    if exact.has_same_digits(expected):  # a short number need not have been rounded
        return exact
    half_digit = 0.501 * precision.get_last_digit(piece.values)
    return _Reference(piece, expected, half_digit, is_exact=False)


def _is_hidden(suspect: Suspect, references: Sequence[_Reference]) -> bool:
    if not all(suspect.reaches(reference.piece.name) for reference in references):
        return False
    changed: list[tuple[_Reference, Array]] = []
    for reference in references:
        mistaken = reference.piece.expected_from(suspect[reference.piece.name])
        if mistaken is None:
            return False
        if _is_different(mistaken, reference.expected, FLOAT64):
            # Rounding on the way may have put the numbers further from any pass than half a digit.
            is_nearer = norm(reference.compute_error(mistaken)) < norm(
                reference.compute_error(reference.expected)
            )
            if not (reference.has_same_digits(mistaken) or (is_nearer and not reference.is_exact)):
                return False
            changed.append((reference, mistaken))
    # Printed digits do not show the float type, so a smaller difference needs them to show it.
    return any(
        _is_different(mistaken, reference.expected, FLOAT32)
        or (
            reference.has_same_digits(mistaken)
            and not reference.has_same_digits(reference.expected)
        )
        for reference, mistaken in changed
    )


def _is_different(values: Array, expected: Array, precision: Precision) -> bool:
    return not (abs(values - expected) <= precision.unit(expected)).all()
