"""A run as the window watches it: scored early and more fully, and sent in snapshots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter

from nnviz.core.matrix import Array
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import round_step
from nnviz.training.reports import Moment, Report
from nnviz.training.run import Run
from nnviz.training.scoring import GradientGauge

# Shares of the first epoch after which to score, so that a curve moves at once.
EARLY_SCORES = (0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 0.8)
SCORED_TRAINING_EXAMPLES = 10_000  # all of MNIST's would take nearly as long as an epoch
SECONDS_BETWEEN_SNAPSHOTS = 0.04
BYTES_PER_SECOND = 20_000_000  # the weights of a large network are sent less often


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The scored reports since the last snapshot. `theta` goes with `latest`."""

    scored: list[Report]
    latest: Report
    theta: list[Array]


class LiveRun(Run):
    def __init__(self, lesson: Lesson, engine: str, start: Moment | None = None) -> None:
        super().__init__(lesson, engine, start)
        self._is_new = start is None
        training = lesson.data.training().first(SCORED_TRAINING_EXAMPLES)
        self._training_scorer = self._scorer_of(training)
        self._gauge = GradientGauge(lesson, self.theta)

    def reports(self) -> Iterator[Report]:
        if self._is_new:
            yield (first := self._checked(Report(), scored=True))
            if first.diverged:
                return
        yield from super().reports()

    def _score_shares(self, epoch: int) -> tuple[float, ...]:
        """Past epoch 100 ever more are skipped, so that no curve has over 600 points."""
        if epoch == 1:
            return (*EARLY_SCORES, 1)
        skipped = epoch % max(1, round(round_step(epoch, 100))) and epoch < self.lesson.epochs
        return () if skipped else (1,)

    def _scored(self, report: Report) -> Report:
        """The early scores leave out the training set, to come the sooner."""
        return replace(
            super()._scored(report),
            training_score=self._training_scorer.score() if report.ends_epoch else None,
            gradient_sizes=self._gauge.sizes(),
        )


def snapshots(lesson: Lesson, engine: str, start: Moment | None) -> Iterator[Snapshot | None]:
    """A job for a worker. The first trained point is sent at once, for the slider to feel live."""
    run = LiveRun(lesson, engine, start)
    size = sum(weights.nbytes for weights in run.theta)
    interval = max(SECONDS_BETWEEN_SNAPSHOTS, size / BYTES_PER_SECOND)
    due, is_awaited = perf_counter() + SECONDS_BETWEEN_SNAPSHOTS, True
    scored: list[Report] = []
    for report in run.reports():
        if report.score:
            scored.append(report)
        is_first = is_awaited and report.score and report.updates
        is_last = report.diverged or report.epochs_done == lesson.epochs
        if is_first or is_last or perf_counter() > due:
            yield Snapshot(scored, report, [weights.copy() for weights in run.theta])
            scored, due, is_awaited = [], perf_counter() + interval, is_awaited and not is_first
        else:
            yield None
