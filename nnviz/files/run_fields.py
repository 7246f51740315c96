"""A pinned run as an entry of a lesson file's "runs", and back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.files.json_values import Fields, fields_of, matrix_value, text_of
from nnviz.files.lesson_fields import theta_like
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import MAX_EPOCHS, is_number, one_of, quoted, whole
from nnviz.lessons.with_mistakes import trained_with
from nnviz.mistakes.table import MISTAKES
from nnviz.training.engines import ENGINES
from nnviz.training.reports import Report
from nnviz.training.scoring import Score

RUN_KEYS = ("name", "lesson", "mistake", "curves")
MAX_SECONDS = 1e9
REPORT_NUMBERS = 9  # before the sizes of the gradients


class SavedCurve(NamedTuple):
    """`theta` goes with `latest`. A run goes on from there."""

    scored: list[Report]
    latest: Report
    theta: Sequence[Array] | None


@dataclass(frozen=True, eq=False)
class SavedRun:
    name: str
    lesson: Lesson
    curves: dict[str, SavedCurve]  # by engine


def run_fields(run: SavedRun, lesson: Fields) -> Fields:
    curves = {
        engine: {
            "scored": list(map(_row, scored)),
            "latest": _row(latest),
            "diverged": latest.diverged,
        }
        | ({"theta": list(map(matrix_value, theta))} if theta else {})
        for engine, (scored, latest, theta) in run.curves.items()
    }
    mistake = {"mistake": run.lesson.slip.mistake} if run.lesson.slip else {}
    return {"name": run.name, "lesson": lesson, **mistake, "curves": curves}


def read_run(fields: Fields, lesson: Lesson) -> SavedRun:
    if "mistake" in fields:
        with within("mistake"):
            wrong = trained_with(one_of(tuple(MISTAKES), fields["mistake"]), lesson)
            if not wrong:
                raise InputError("this lesson cannot be trained with it.")
        lesson = wrong
    with within("curves"):
        saved = fields_of(fields["curves"], ENGINES)
        curves = {engine: _curve(each, lesson) for engine, each in saved.items()}
    return SavedRun(text_of(fields, "name"), lesson, curves)


def _row(report: Report) -> list[float | None]:
    numbers: list[float | None] = [report.epoch, report.share, report.seconds]
    numbers += [report.updates, report.total_seconds]
    for score in (report.score, report.training_score):
        numbers += [score.accuracy, score.cost] if score else [None, None]
    numbers += report.gradient_sizes
    return [each if each is not None and math.isfinite(each) else None for each in numbers]


def _curve(value: object, lesson: Lesson) -> SavedCurve:
    fields = fields_of(value, ("scored", "latest", "diverged", "theta"), ("scored", "latest"))
    if not isinstance(fields["scored"], list):
        raise InputError(f"scored: must be a list of rows, not {quoted(fields['scored'])}.")
    scored = [_report(row, lesson) for row in fields["scored"]]
    if not all(report.score and report.gradient_sizes for report in scored):
        raise InputError("scored: each row needs a test cost and the sizes of the gradients.")
    latest, theta = _report(fields["latest"], lesson, bool(fields.get("diverged"))), None
    if "theta" in fields:
        with np.errstate(over="ignore"):
            theta = [each.astype(np.float32) for each in theta_like(fields["theta"], lesson)]
        if not all(np.isfinite(weights).all() for weights in theta):
            raise InputError("theta: has a weight outside the float32 range, in which runs train.")
    if any(report.updates > latest.updates for report in scored):
        raise InputError("scored: has a row with more updates than latest.")
    return SavedCurve(scored, latest, theta)


def _report(row: Any, lesson: Lesson, diverged: bool = False) -> Report:
    widths = REPORT_NUMBERS, REPORT_NUMBERS + lesson.network.depth - 1
    if not (
        isinstance(row, list)
        and len(row) in widths
        and all(each is None or (is_number(each) and each >= 0) for each in row)
        and None not in row[:5]
        and row[1] <= 1
        and max(row[2], row[4]) <= MAX_SECONDS
    ):
        raise InputError(f"{quoted(row)} is not a row of a run's measurements.")
    epoch, share, seconds, updates, total_seconds, *scores = row[:REPORT_NUMBERS]
    test, training = (
        None if cost is None else Score(accuracy, cost)
        for accuracy, cost in (scores[:2], scores[2:])
    )
    if any(
        each and (each.accuracy is None) == bool(lesson.data.class_names)
        for each in (test, training)
    ):
        raise InputError(
            f"{quoted(row)} must have an accuracy if there are classes, and only then."
        )
    sizes = tuple(math.nan if each is None else each for each in row[REPORT_NUMBERS:])
    epoch = whole(1, MAX_EPOCHS, epoch)
    updates = whole(0, epoch * lesson.updates_per_epoch, updates)
    _validate_progress(epoch, share, updates, lesson)
    return Report(epoch, share, seconds, updates, total_seconds, test, training, sizes, diverged)


def _validate_progress(epoch: int, fraction: float, update_count: int, lesson: Lesson) -> None:
    """A run resumes from `fraction` and counts on from `update_count`, so they must agree."""
    epoch_update_count = update_count - (epoch - 1) * lesson.updates_per_epoch
    example_count = min(epoch_update_count * lesson.batch_size, lesson.data.count)
    if not math.isclose(fraction * lesson.data.count, example_count, abs_tol=1e-6):
        raise InputError(
            f"{update_count:,} updates at batch size {lesson.batch_size:,} do not match the "
            f"fraction {fraction:g} of epoch {epoch:,}."
        )
