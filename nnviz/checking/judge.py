"""Judges a learner's matrices against a mini-batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from nnviz.checking.answer import Answer, Reading
from nnviz.checking.diagnosis import Fit, Search
from nnviz.checking.evidence import Evidence
from nnviz.checking.hidden_mistakes import find_hidden_mistakes
from nnviz.checking.pieces import pieces_of
from nnviz.checking.precision import FLOAT32, Precision, estimate_median, infer_carried_precision
from nnviz.checking.reading import readings
from nnviz.checking.replay import Finding
from nnviz.checking.suspects import Suspects
from nnviz.checking.theta_in_rows import ThetaInRows
from nnviz.checking.verdict import Mark, Status, Verdict
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.core.notation import NOTATIONS, Notation
from nnviz.core.separate_biases import in_notation
from nnviz.lessons.mini_batch import MiniBatch

MAX_VALUES = 1_000_000  # of the weights, and of the batch size × all units
MAX_CHECKED = 2_500_000  # Andrew Ng's exercise 4 has 5,000 examples of 435 units
# A fit is named if its chance, times the suspects tried, is below this; far below, to overrule
# what rounding could also explain, or to explain only the first wrong answer.
LUCK, SLIM_LUCK = 0.005, 1e-4
DOUBT = 0.3  # a fit with less chance than this keeps coarse answers from being called right
FLOAT32_ERROR = 5e-7  # of a matrix's largest value: what a pass with a float32 step may leave
MOST_READINGS_SEARCHED = 3
MOST_PRODUCTS_BY_HAND = 10_000  # a larger pass is done by code, and rounded only as it is printed


def refuse_too_large(batch: MiniBatch, task: str, most: int = MAX_VALUES) -> None:
    network, m = batch.lesson.network, len(batch.X)
    for what, count in (("weights", network.weight_count), ("activations", m * sum(network.sizes))):
        if count > most:
            raise InputError(
                f"this mini-batch has {count:,} {what}, but {task} takes at most {most:,}. "
                "Use a smaller network or batch size."
            )


def judge(
    batch: MiniBatch, matrices: Mapping[str, Array], defects: Mapping[str, str], taught: Notation
) -> Verdict:
    """Compare `matrices` with the pass over `batch`. Those with `defects` are wrong.

    The notation that was `taught` is assumed as far as the answers show no other.
    """
    refuse_too_large(batch, "a check", MAX_CHECKED)
    # Octave's matrices lie column by column, which makes each comparison with ours slow.
    matrices = {name: np.ascontiguousarray(values) for name, values in matrices.items()}
    # On a busy machine, BLAS threads spend most of their time waiting for each other.
    with np.errstate(all="ignore"), _thread_pools().limit(limits=1):
        return _Case(batch, taught).compare_answers(matrices, defects)


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them takes longer than a small check."""
    return ThreadpoolController()


class _Case:
    def __init__(self, batch: MiniBatch, taught: Notation) -> None:
        self._taught = taught
        self._trace = trace = batch.trace()
        backprops = [in_notation(trace.backprop, each) for each in NOTATIONS.values()]
        self._notations = [
            Suspects(each, trace, batch.lesson.data.has_pixels)
            for each in (*backprops, ThetaInRows.like(trace.backprop))
        ]

    def compare_answers(self, matrices: Mapping[str, Array], defects: Mapping[str, str]) -> Verdict:
        verdict = self._select_verdict(readings(matrices, defects, self._trace))
        if verdict.first_wrong:
            return verdict if verdict.fits else _excuse_float32_errors(verdict)
        if verdict.possible or not verdict.marks:
            return verdict
        hidden = find_hidden_mistakes(verdict.reading.answers, self._likest(verdict.reading))
        return replace(verdict, possible=hidden)

    def _select_verdict(self, candidates: Sequence[Reading]) -> Verdict:
        if self._notations[0].is_large and candidates[1:]:  # each reading's replay takes seconds
            candidates = [min(candidates, key=self._measure_error)]
        marked = []
        for reading in candidates:
            verdict = Verdict(self._trace, reading, self._marks(reading), self._likest(reading)[0])
            if all(each.status == "right" for each in verdict.marks):
                # With no rounding on the way, a small miss may well be a mistake's.
                has_missed = any(each.is_carried for each in verdict.marks)
                is_strict = has_missed and not self._carried(reading).is_rounded
                return self._overruled(verdict) if is_strict else verdict
            marked.append(verdict)
        if passing := [each for each in marked if not each.first_wrong]:
            return self._overruled(min(passing, key=_distance))
        # A plain reading may have few right, just because of the mistake.
        nearest = sorted(marked, key=_distance)
        plain = min(nearest, key=lambda each: each.reading.liberties)
        searched = [each for each in marked if each in (plain, *nearest[:MOST_READINGS_SEARCHED])]
        return self._diagnosed(searched, nearest[0])

    def _measure_error(self, reading: Reading) -> float:
        return _sum_errors((answer, self._right_for(answer)) for answer in reading.answers)

    def _diagnosed(self, verdicts: Sequence[Verdict], nearest: Verdict) -> Verdict:
        whole = {self._evidence(each, each.marks): each for each in verdicts}
        assert nearest.first_wrong
        steps = [each.answer.step for each in nearest.marks]
        end = len(steps) - steps[::-1].index(nearest.first_wrong.answer.step)
        start = self._evidence(nearest, nearest.marks[:end], is_partial=True)
        partial = [] if nearest.own_notation.is_large else [start]
        search = Search(self._likest(nearest.reading), [*whole, *partial])
        tried, is_complete = [], []
        for attempt in (search.try_singles, search.try_pairs):
            attempt()
            tried.append(search.tried)
            is_complete.append(not search.budget.is_exhausted)
            for evidence, verdict in whole.items():
                if fits := search.fits[evidence]:
                    return _explained(verdict, fits, LUCK / search.tried)
        nearest = replace(
            nearest,
            has_tried_every_mistake=is_complete[0],
            has_tried_every_pair=search.has_tried_every_pair,
        )
        if not (partial and any(each.status == "wrong" for each in nearest.marks[end:])):
            return nearest
        explained = _explained(nearest, search.fits[start], SLIM_LUCK / tried[0])
        return replace(explained, explain_all=False, possible=())

    def _overruled(self, verdict: Verdict) -> Verdict:
        """Coarse rounding could give these numbers, but so might a mistake, to the last digit."""
        evidence = self._evidence(verdict, verdict.marks)
        search = Search(self._likest(verdict.reading), [evidence])
        search.try_singles()
        explained = _explained(verdict, search.fits[evidence], SLIM_LUCK / search.tried)
        if not explained.fits:
            return replace(
                explained, possible=[fit for fit in explained.possible if fit.chance < DOUBT]
            )
        marks = [
            each._replace(status="wrong") if each.answer in evidence.off else each
            for each in verdict.marks
        ]
        return replace(explained, marks=marks)

    def _evidence(
        self, verdict: Verdict, marks: Sequence[Mark], is_partial: bool = False
    ) -> Evidence:
        missed = [each for each in marks if each.is_carried]
        off = [each.answer for each in [m for m in missed if m.status != "right"] or missed]
        answers = [each.answer for each in marks]
        return Evidence(answers, off, self._carried(verdict.reading), is_partial)

    def _likest(self, reading: Reading) -> list[Suspects]:
        """The notations, with the one that the learner seems to use first."""
        taught = self._taught
        has_ones = taught.has_ones if reading.has_ones is None else reading.has_ones
        if (in_rows := reading.in_rows) is None:
            in_rows = taught.in_rows and has_ones == taught.has_ones
        ranked = sorted(
            self._notations,
            key=lambda each: (
                each.backprop.notation.has_ones != has_ones,
                each.backprop.notation.in_rows != in_rows,
            ),
        )
        return ranked[:1] if ranked[0].is_large else ranked

    def _carried(self, reading: Reading) -> Precision:
        """A matrix that is exactly right, or only copied, tells nothing of the rounding."""
        precision = infer_carried_precision(
            [
                each.precision
                for each in reading.answers
                if each.step not in ("a1", "a1T", "Y")
                if not (each.precision.is_rounded and self._is_exact(each))
            ]
        )
        product_count = self._trace.backprop.network.weight_count * self._trace.m
        is_printed = precision.is_rounded and product_count > MOST_PRODUCTS_BY_HAND
        return FLOAT32 if is_printed else precision

    def _is_exact(self, answer: Answer) -> bool:
        right = self._right_for(answer)
        return right.shape == answer.values.shape and np.allclose(right, answer.values, 1e-9, 0)

    def _right_for(self, answer: Answer) -> Array:
        (piece,) = pieces_of([answer], self._trace.backprop)
        matrix = self._trace[piece.name]
        return (matrix.T if piece.is_turned else matrix)[:, piece.columns] * answer.factor

    def _marks(self, reading: Reading) -> list[Mark]:
        suspects, pieces = self._notations[0], pieces_of(reading.answers, self._trace.backprop)
        right = suspects.suspect((), [each.name for each in pieces])
        replay = suspects.replay(right, pieces, self._carried(reading))
        findings = list(replay.findings())
        from_own = findings
        if sum(each.grade == "wrong" for each in findings) > 1 and not suspects.is_large:
            from_own = list(replay.findings(follows_errors=True))
        marks = [self._mark(*pair) for pair in zip(findings, from_own, strict=True)]
        # A NaN spreads to all that is made from it.
        spread = [each.answer for each in marks if np.isnan(each.answer.values).any()][1:]
        return [
            each._replace(status="follows") if each.answer in spread else each for each in marks
        ]

    def _hides_the_update(self, answer: Answer, right: Array) -> bool:
        if not answer.step.endswith("_new"):
            return False
        old = answer.before_update(self._trace)
        return bool(0 < abs(right - old).max() < answer.precision.unit(right).max())

    def _mark(self, finding: Finding, from_own: Finding) -> Mark:
        answer, grade = finding.piece.answer, finding.grade
        right = self._right_for(answer)
        differing = finding.differing
        if differing is None and grade != "wrong":
            differing = np.zeros(answer.values.shape, bool)
        status: Status = "follows" if grade == "wrong" and from_own.grade != "wrong" else grade
        if status == "right" and self._hides_the_update(answer, right):
            return Mark(answer, "unsure", right, differing, is_carried=False)
        return Mark(answer, status, right, differing, not finding.is_tight)


def _excuse_float32_errors(verdict: Verdict) -> Verdict:
    """Return `verdict` as inconclusive if its float64 answers are off only as a float32 step is."""
    wrong = [mark for mark in verdict.marks if mark.status in ("wrong", "follows")]
    if not all(m.answer.precision.is_float64 and m.relative_error < FLOAT32_ERROR for m in wrong):
        return verdict
    answers = [mark.answer for mark in wrong]
    marks = [m._replace(status="unsure") if m.answer in answers else m for m in verdict.marks]
    return replace(verdict, marks=marks)


def _distance(verdict: Verdict) -> tuple[int, int, float]:
    statuses = [mark.status for mark in verdict.marks]
    error = _sum_errors((mark.answer, mark.right) for mark in verdict.marks)
    return -statuses.count("right"), statuses.count("wrong"), error


def _sum_errors(pairs: Iterable[tuple[Answer, Array]]) -> float:
    """Sum each answer's median error, so that a few wrong cells do not favor another reading."""
    return sum(
        estimate_median(abs(np.nan_to_num(answer.values - expected))) / (abs(expected).max() or 1)
        for answer, expected in pairs
        if answer.values.shape == expected.shape
    )


def _explained(verdict: Verdict, fits: Sequence[Fit], limit: float) -> Verdict:
    """With one fit for each set of mistakes: the first that is sure, or else the nearest.

    The likest notation's come first.
    """
    best: dict[frozenset[str], Fit] = {}
    for fit in fits:
        key = frozenset(slip.mistake for slip in fit.slips)
        if key not in best or limit <= best[key].chance > fit.chance:
            best[key] = fit
    sure = [fit for fit in best.values() if fit.chance < limit]
    return replace(verdict, fits=sure, possible=[] if sure else list(best.values()))
