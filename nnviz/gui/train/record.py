"""What has been measured of one run. It knows nothing of Qt."""

from collections.abc import Sequence
from functools import cached_property
from statistics import median

import numpy as np

from nnviz.core.matrix import Array
from nnviz.gui.train.scales import Against, Measure
from nnviz.gui.widgets.plot_model import Point
from nnviz.lessons.lesson import Lesson
from nnviz.training.engines import ENGINES
from nnviz.training.live import Snapshot
from nnviz.training.reports import Moment, Report

GOAL = 0.9  # the accuracy that runs race to


class Curve:
    """One engine's part of a run. `moment` is where it goes on from, once it has begun."""

    def __init__(self) -> None:
        self.scored: list[Report] = []
        self.finished: dict[int, Report] = {}  # by epoch
        self.latest = Report()
        self.moment: Moment | None = None
        self._median_seconds: float | None = None
        self._points: dict[tuple[Against, Measure, bool], list[Point]] = {}

    def add(self, snapshot: Snapshot, lesson: Lesson) -> None:
        self.scored += snapshot.scored
        self.finished |= {report.epoch: report for report in snapshot.scored if report.ends_epoch}
        if self.finished:
            self._median_seconds = median(report.seconds for report in self.finished.values())
        self._points.clear()
        self.latest = snapshot.latest
        if not self.latest.diverged:
            self.moment = Moment(lesson, self.latest, snapshot.theta)

    def points(self, against: Against, measure: Measure, on_training: bool) -> list[Point]:
        if (key := (against, measure, on_training)) not in self._points:
            self._points[key] = [
                (against.read(report), measure.read(score))
                for report in self.scored
                if (score := report.training_score if on_training else report.score)
            ]
        return self._points[key]

    def has_reached(self, epochs: int) -> bool:
        return self.latest.diverged or self.latest.epochs_done >= epochs

    @property
    def has_lost_weights(self) -> bool:
        return self.moment is None and self.latest.updates > 0 and not self.latest.diverged

    @property
    def seconds(self) -> list[Point]:
        return [(epoch, report.seconds) for epoch, report in self.finished.items()]

    @property
    def estimate(self) -> Point | None:
        """The time of the epoch under way, at the rate measured so far."""
        report = self.latest
        if report.diverged or report.share in (0, 1):
            return None
        return report.epoch, report.seconds / report.share

    @property
    def typical_seconds(self) -> float | None:
        return self.estimate[1] if self.estimate and not self.finished else self._median_seconds

    @property
    def seconds_to_goal(self) -> float | None:
        good = (each for each in self.scored if each.score and (each.score.accuracy or 0) >= GOAL)
        return next((each.total_seconds for each in good), None)


class Record:
    """One lesson, run by every engine from the same seed. `pin` picks a pinned run's colour."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.curves = {engine: Curve() for engine in ENGINES}
        self.name = ""
        self.pin: int | None = None
        self.was_visited = False  # by the slider, and not only by a sweep

    @property
    def size(self) -> int:
        return self.lesson.batch_size

    @property
    def has_finished_an_epoch(self) -> bool:
        return any(curve.finished for curve in self.curves.values())

    @cached_property
    def start_theta(self) -> Sequence[Array]:
        with np.errstate(all="ignore"):
            return [weights.astype(np.float32) for weights in self.lesson.start_theta()]

    def moment(self, engine: str) -> Moment:
        return self.curves[engine].moment or self._start

    def forget_weights(self) -> None:
        for curve in self.curves.values():
            curve.moment = None
        for name in ("start_theta", "_start"):
            vars(self).pop(name, None)

    @cached_property
    def _start(self) -> Moment:
        return Moment(self.lesson, Report(), self.start_theta)
