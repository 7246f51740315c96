"""From a learner's answers to the report on them. The command, the API and the window call it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnviz.checking.coverage import Coverage
from nnviz.checking.judge import judge
from nnviz.checking.names import LAMBDA_NAMES, spelling_of
from nnviz.checking.verdict import Verdict
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.core.notation import THETA, Notation
from nnviz.files.answers import Answers, open_answers, typed_answers
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.caveats import NO_SUCH_STEP, NOT_RECOGNISED, OTHER_DATA
from nnviz.text.numbers import listed
from nnviz.text.other_exercise import with_doubts_about_the_lesson
from nnviz.text.report import Report, report_on

GIVEN = "given by the lesson"
SETTING_NAMES = f"m n N y classes eta alpha lr learning_rate {LAMBDA_NAMES}"


class Submission(NamedTuple):
    """The `source` is a file, or typed text."""

    batch: MiniBatch
    source: Path | str
    notation: Notation = THETA


def mark_submission(submission: Submission) -> Iterator[Report | str]:
    """A job for a worker. It gives the report, or the reason why there is none."""
    batch, source, notation = submission
    try:
        answers = open_answers(source) if isinstance(source, Path) else typed_answers(source)
        yield mark(batch, answers, notation)
    except InputError as error:
        yield str(error)


def mark(
    batch: MiniBatch, answers: Answers, taught: Notation = THETA, required: Sequence[str] = ()
) -> Report:
    """Check `answers` against `batch`. The result is inconclusive without the `required` steps."""
    verdict = judge(batch, answers.matrices, answers.defects, taught)
    used = {each.answer.name for each in verdict.marks}
    if not batch.lesson.data.classes and all(
        (each.answer.step, each.status) == ("Y", "right") for each in verdict.marks
    ):
        verdict.reading.given.extend(used)  # the lesson's own targets are no work of the learner's
        used.clear()
    ignored = {
        name: GIVEN if name in verdict.reading.given else _why_unused(name, values, batch)
        for name, values in answers.matrices.items()
        if name not in used
    } | answers.skipped
    if not used:
        by_reason = {why: [n for n in ignored if ignored[n] == why] for why in ignored.values()}
        found = "".join(f" {listed(names)}: {why}." for why, names in by_reason.items())
        raise InputError(
            f"there is nothing to compare.{found} Name each matrix after its step, such as z2, J, "
            "delta3 or grad1."
        )
    coverage = Coverage(verdict, taught)
    unread = _find_unread_answers(answers, ignored, verdict, coverage)
    verdict = replace(
        verdict,
        unverified=coverage.find_unverified(required),
        unread=unread,
        ambiguous=coverage.find_means_without_penalty(),
    )
    report = report_on(verdict, ignored, taught, batch.lesson.data.count)
    return with_doubts_about_the_lesson(report, verdict, batch, answers.matrices)


def _find_unread_answers(
    answers: Answers, ignored: Mapping[str, str], verdict: Verdict, coverage: Coverage
) -> list[str]:
    """Return the `ignored` names that may hold a wrong answer."""
    arrays = {
        name: values
        for name, values in (answers.matrices | answers.stacks).items()
        if name in ignored and ignored[name] not in (GIVEN, OTHER_DATA) and name != "costs"
    }
    names = [name for name in answers.opaque if spelling_of(name)]
    if coverage.has_unproven_gradient:
        names = [*answers.opaque, *verdict.reading.disputed]
    return list(dict.fromkeys([*names, *coverage.find_possible_answers(arrays)]))


def _why_unused(name: str, values: Array, batch: MiniBatch) -> str:
    if name in ("X", "x"):
        # Exercise 4 puts the ones into X itself.
        sums = batch.X.sum(), batch.X.sum() + len(batch.X)
        is_same = np.isclose(values.sum(), sums, 0, 0.005 * values.size).any()
        return GIVEN if is_same or name == "x" else OTHER_DATA
    if name in SETTING_NAMES.split():
        return GIVEN
    if not (spelling := spelling_of(name)):
        return NOT_RECOGNISED
    if spelling.is_vague:
        return "passed over, for its shape or because another name gives that step"
    return NO_SUCH_STEP
