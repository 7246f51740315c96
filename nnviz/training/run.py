"""The epoch loop. It trains only while asked for its next report, so a pause costs no time."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter, thread_time

import numpy as np

from nnviz.core.matrix import Array
from nnviz.data.batches import in_batches
from nnviz.data.dataset import Examples
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.with_mistakes import training_pass
from nnviz.training.engines import make_engine
from nnviz.training.reports import Moment, Report
from nnviz.training.scoring import Scorer

SECONDS_BETWEEN_REPORTS = 0.008

# The thread's own clock stops while the window borrows its core. On Windows that clock is too
# coarse, and on macOS it would miss the threads that Accelerate uses for products.
training_clock = thread_time if sys.platform == "linux" else perf_counter


class Run:
    """From the lesson's start, or on from a moment, just as if it had never stopped."""

    def __init__(self, lesson: Lesson, engine: str, start: Moment | None = None) -> None:
        self.lesson = lesson
        self._latest = start.report if start else Report()
        theta = start.theta if start else lesson.start_theta()
        examples, size = lesson.data.training(), lesson.batch_size
        with np.errstate(all="ignore"):
            self._engine = make_engine(engine, training_pass(lesson), theta, examples)
        self.theta = self._engine.theta
        # Off the clock, where it would make the first of a small lesson's epochs look slow.
        self._learn, self._rows_a_call = self._engine.learner(size)
        rest = len(examples) % size  # an epoch's last mini-batch may be short
        self._learn_rest = self._engine.learner(rest)[0] if rest else self._learn
        self._scorer = self._scorer_of(lesson.data.test())

    def reports(self) -> Iterator[Report]:
        """A report that says `diverged` is the last."""
        lesson = self.lesson
        while self._latest.epochs_done < lesson.epochs:
            if self._latest.share == 1:
                self._latest = replace(
                    self._latest, epoch=self._latest.epoch + 1, share=0, seconds=0
                )
            for report in self._rest_of_epoch():
                yield report
                if report.diverged:
                    return

    def _scorer_of(self, examples: Examples) -> Scorer:
        return Scorer(self.lesson, self.theta, examples, self._engine.last_sums(examples))

    def _score_shares(self, epoch: int) -> tuple[float, ...]:
        """The shares of an epoch after which to score."""
        return (1,)

    def _scored(self, report: Report) -> Report:
        return replace(report, score=self._scorer.score())

    def _rest_of_epoch(self) -> Iterator[Report]:
        lesson, epoch, count = self.lesson, self._latest.epoch, self.lesson.data.count
        seen, start = round(self._latest.share * count), training_clock()
        order = lesson.shuffled_rows(epoch)
        shuffling = 0 if seen else training_clock() - start
        shares = self._score_shares(epoch)
        for share in (*shares, 1):
            goal = math.ceil(share * count)
            while seen < goal:
                wanted = math.ceil((goal - seen) / lesson.batch_size) * lesson.batch_size
                examples, seconds = self._train(order[seen : seen + wanted])
                seen, seconds, shuffling = seen + examples, seconds + shuffling, 0
                self._latest = Report(
                    epoch,
                    seen / count,
                    self._latest.seconds + seconds,
                    self._latest.updates + math.ceil(examples / lesson.batch_size),
                    self._latest.total_seconds + seconds,
                )
                yield self._checked(self._latest, scored=seen >= goal and share in shares)

    def _train(self, wanted: Array) -> tuple[int, float]:
        """Learns from these rows, or until a report is due. Returns examples and seconds."""
        size, seen = self.lesson.batch_size, 0
        whole = wanted[: len(wanted) - len(wanted) % size]
        learn, wanted = (self._learn, whole) if len(whole) else (self._learn_rest, wanted)
        # In float32, exp overflows all the time while the weights stay finite.
        with np.errstate(all="ignore"):
            start, report_due = training_clock(), perf_counter() + SECONDS_BETWEEN_REPORTS
            for rows in in_batches(wanted, self._rows_a_call):
                learn(rows)
                seen += len(rows)
                if perf_counter() > report_due:
                    break
            return seen, training_clock() - start

    def _checked(self, report: Report, scored: bool) -> Report:
        full = self._scored(report) if scored else report
        finite = all(np.isfinite(weights).all() for weights in self.theta)
        if finite and (full.score is None or math.isfinite(full.score.cost)):
            return full
        return replace(report, diverged=True)
