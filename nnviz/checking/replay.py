"""Runs a pass, right or wrong, from the learner's own operands, and holds their answers to it.

Rounding carries from step to step, by amounts that depend on the numbers. So several *hands* work
the pass side by side, each rounding in its own way, and their spread is the allowance.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from nnviz.checking.pieces import Piece
from nnviz.checking.precision import FLOAT64, Precision, estimate_median
from nnviz.core.kinds.moves import Move, OneHot
from nnviz.core.matrix import Array, look_up
from nnviz.core.network import Network
from nnviz.core.operation import PRODUCTS, Operation, Role

Grade = Literal["right", "unsure", "wrong"]

SHAKY_HAND_COUNT = 8
MIN_RESOLUTION = 10  # units of the last digit in a matrix's largest value, for it to be verified
SPREADS = 3  # the allowance, in root mean squares of the shaky hands' errors
MOST_TERMS_BY_HAND = 20
MOST_INPUTS_NOTED = 100_000  # nobody copies out a larger X, so no hand rounds it
# A miss that rounding may explain is right up to one unit of the last digit, or a small share of
# the matrix's largest value: the second share, if it is within three units.
NEAR_SHARES = 0.005, 0.02


class Finding(NamedTuple):
    """`miss` is each cell's distance from the nearest steady hand; None if the shape is wrong."""

    piece: Piece
    grade: Grade
    miss: Array | None = None
    differing: Array | None = None
    is_tight: bool = False


class Hand(NamedTuple):
    """A hand that `copies` goes on from the learner's numbers. Others keep the hidden digits."""

    rounding: Precision = FLOAT64
    rounds_given: bool = False
    copies: bool = False
    is_shaky: bool = False


CALCULATOR = Hand()


class Replay:
    """`given` has X, y and the weights, and `exact` has what the operations make of them."""

    def __init__(
        self,
        network: Network,
        operations: Sequence[Operation],
        given: Mapping[str, Array],
        exact: Mapping[str, Array],
        pieces: Sequence[Piece],
        carried: Precision,
        is_large: bool,
    ) -> None:
        self._is_large = is_large
        self._network, self._operations, self._carried = network, operations, carried
        self._given, self._exact = given, {**given, **exact}
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        for piece in pieces:
            self._pieces[piece.name].append(piece)

    def findings(self, follows_errors: bool = False) -> Iterator[Finding]:
        """In the order of the pass. A wrong answer is an operand only if it `follows_errors`."""
        quick = []
        for finding in self._run([CALCULATOR], follows_errors):
            if not finding.is_tight:
                return self._run(self._all_hands(), follows_errors)
            quick.append(finding)
        return iter(quick)

    def _all_hands(self) -> list[Hand]:
        if self._is_large:  # it was computed by code, so only floating-point error carries
            return [CALCULATOR, Hand(is_shaky=True)]
        hands, (decimals, digits, _) = [CALCULATOR, Hand(copies=True)], self._carried
        if self._carried.is_rounded:
            ways = Precision(decimals), Precision(None, digits)
            hands += [Hand(way, given, copies=True) for way in ways for given in (False, True)]
        return hands + [Hand(copies=bool(n % 2), is_shaky=True) for n in range(SHAKY_HAND_COUNT)]

    def _run(self, hands: Sequence[Hand], follows_errors: bool) -> Iterator[Finding]:
        self._rng = np.random.default_rng(0)
        sheets = [self._start(hand) for hand in hands]
        for operation in self._operations:
            pieces = self._pieces[operation.name]
            results = [self._work(operation, *each) for each in zip(hands, sheets, strict=True)]
            findings = [_judge(piece, hands, results, self._carried) for piece in pieces]
            yield from findings
            taken = [each for each in findings if follows_errors or each.grade != "wrong"]
            if not _is_copy(operation):
                results = [
                    hand.rounding.rounded(each) for hand, each in zip(hands, results, strict=True)
                ]
            for finding in taken:
                results = _with_answer(finding.piece, hands, results)
            for sheet, result in zip(sheets, results, strict=True):
                sheet[operation.name] = result

    def _start(self, hand: Hand) -> dict[str, Array]:
        def noted(values: Array) -> Array:
            if hand.is_shaky:
                as_they_are = Precision(self._carried.decimals).rounded(values) == values
                return np.where(
                    as_they_are & self._carried.is_rounded, values, self._shaken(values)
                )
            return hand.rounding.rounded(values) if hand.rounds_given else values

        X, y = self._given["X"], self._given["y"]
        too_large = {"X": X} if X.size > MOST_INPUTS_NOTED else {}
        sheet = {name: noted(each) for name, each in self._given.items() if name not in too_large}
        return sheet | too_large | {"y": y}

    def _work(self, operation: Operation, hand: Hand, sheet: Mapping[str, Array]) -> Array:
        inputs = [look_up(sheet, name) for name in operation.inputs]
        result = self._exact[operation.name]
        if any(sheet[name] is not self._exact[name] for name in operation.needs):
            result = operation.kind.result((len(result), result.shape[1]), *inputs)
        if operation.role is Role.COSTS and hand != CALCULATOR:
            is_only_float32 = hand.is_shaky and not self._carried.is_rounded
            if not is_only_float32:
                result = self._costs_from_a(result, *inputs[:2])
            elif self._network.cost != "quadratic":
                result = result + self._lost_in_the_log(result)
        if not hand.is_shaky or _is_copy(operation):
            return result
        terms = inputs[0].shape[1] if operation.role in PRODUCTS else 1  # each may be rounded
        return self._shaken(result, max(1, np.sqrt(min(terms, MOST_TERMS_BY_HAND)) / 2))

    def _costs_from_a(self, from_z: Array, a: Array, Y: Array) -> Array:
        """The pass takes its logs from z, but a learner takes them from a, rounded as it is."""
        if self._network.cost == "quadratic":
            return from_z
        costs = -Y * np.log(a)
        if self._network.output == "sigmoid":
            costs -= (1 - Y) * np.log(1 - a)
        return np.where(np.isfinite(costs), costs, from_z)

    def _lost_in_the_log(self, costs: Array) -> Array:
        """A cost is −log p. In float32, or with an ε added, p is off by about its last bit.

        An ε moves every cost the same way.
        """
        reach = np.logaddexp(0, costs + np.log(np.finfo(np.float32).eps))
        lost: Array = self._rng.uniform(-1, 1) * reach
        return lost

    def _shaken(self, values: Array, times: float = 1) -> Array:
        """By twice what rounding does, so that a few hands are enough to show its reach."""
        shake = self._rng.uniform(-times, times, values.shape) * self._carried.unit(values)
        return np.where(values == 0, 0, values + shake)


def _is_copy(operation: Operation) -> bool:
    return isinstance(operation.kind, Move | OneHot)


def _judge(
    piece: Piece, hands: Sequence[Hand], results: Sequence[Array], carried: Precision
) -> Finding:
    if piece.answer.defect or (first := piece.expected_from(results[0])) is None:
        return Finding(piece, "wrong")
    steady, shaky = [first], list[Array]()
    for hand, result in zip(hands, results, strict=True):
        if result is not results[0] and (expected := piece.expected_from(result)) is not None:
            (shaky if hand.is_shaky else steady).append(expected)
    misses = [np.fmin(abs(piece.values - each), np.inf) for each in steady]  # NaN misses by ∞
    miss, largest, unit = reduce(np.minimum, misses), float(abs(first).max()), piece.unit
    if any((each <= unit * 0.501).all() for each in misses):
        # Where rounding has left little of a matrix, many wrong ones would look the same.
        is_rounded_once = (misses[0] <= unit * 0.501).all()
        step_largest = float(abs(results[0]).max()) * piece.answer.factor
        is_lost = (
            0 < step_largest < unit.max()
            if is_rounded_once
            else 0 < largest < MIN_RESOLUTION * unit.max()
        )
        return Finding(piece, "unsure" if is_lost else "right", miss, is_tight=True)
    squares = sum(np.square(each - first) for each in shaky)
    spread = np.nan_to_num(np.sqrt(squares / max(1, len(shaky))))
    # With no rounding on the way, the spread leaves no room for digits that were cut off.
    may_be_cut = piece.answer.precision.is_rounded and not carried.is_rounded
    last_digit = np.where(may_be_cut & (abs(piece.values) < abs(first)), 1.001, 0.501)
    allowance = unit * last_digit + SPREADS * np.maximum(spread, estimate_median(spread) / 2)
    if (differing := ~(miss <= allowance)).any():
        return Finding(piece, "wrong", miss, differing)
    always, within_three = (share * largest for share in NEAR_SHARES)
    near = np.maximum(np.maximum(unit, always), np.minimum(3 * unit, within_three))
    is_near = (miss <= near).all() and MIN_RESOLUTION * unit.max() <= largest
    return Finding(piece, "right" if is_near else "unsure", miss, miss > unit * 0.501)


def _with_answer(piece: Piece, hands: Sequence[Hand], results: Sequence[Array]) -> list[Array]:
    """Hands that hold the same matrix, as all may hold a large a⁽¹⁾, go on sharing it."""
    keys = [(id(result), hand.copies) for hand, result in zip(hands, results, strict=True)]
    distinct = dict(zip(keys, results, strict=True))
    agreed = {key: _agreeing(piece, result, copies=key[1]) for key, result in distinct.items()}
    return [agreed[key] for key in keys]


def _agreeing(piece: Piece, result: Array, copies: bool) -> Array:
    """The result, moved as little as will agree with the learner's numbers."""
    cells, factor = piece.within(result), piece.answer.factor
    values = piece.values / factor
    if cells is None or not piece.is_finite or (cells == values).all():
        return result
    if not copies:
        reach = piece.unit / 2 / factor
        values = np.minimum(np.maximum(cells, values - reach), values + reach)
    return piece.put_into(result, values)
