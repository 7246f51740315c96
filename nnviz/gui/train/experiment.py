"""Tells the workers what to run, and collects what they measure.

The records hold each run's weights, and a worker always starts from those. So a pause, another
batch size and a worker's death lose nothing, and what is on screen is just what is trained next.
"""

from contextlib import suppress
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

from nnviz.core.errors import InputError
from nnviz.data.points import Points
from nnviz.gui.train import plans
from nnviz.gui.train.notebook import Notebook, differences
from nnviz.gui.train.plans import Leg, Plan
from nnviz.gui.train.record import Curve, Record
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.with_mistakes import trained_with
from nnviz.training.engines import ENGINES, NUMPY_ENGINES
from nnviz.training.live import Snapshot, snapshots
from nnviz.training.sweep import sizes_within
from nnviz.training.worker import Failure, Worker, wait_with

POLL_INTERVAL_MS = 8
HEAD_START_SECONDS = 2  # for which the compiled engine may have the processor to itself
MISTAKEN_ENGINE = "matrix"  # many mistakes cannot be made one example at a time


class Experiment(QObject):
    """`lesson` has the settings in force, and `record` is their run.

    `mistaken` is the same run with the chosen `mistake`, where that is silent.
    """

    changed = Signal()

    def __init__(self, lesson: Lesson, parent: QObject) -> None:
        super().__init__(parent)
        self.notebook = Notebook()
        self.engines: list[str] = list(NUMPY_ENGINES)
        self.plan: Plan | None = None
        self.failure = self.mistake = ""
        self.is_compiled, self._others_start = False, 0.0
        self.mistaken: Record | None = None
        self.workers: dict[str, Worker] = {}
        self._legs: dict[str, Leg | None] = {}  # what each worker was told last
        self._poller = QTimer(self, interval=POLL_INTERVAL_MS)
        self._poller.timeout.connect(self._collect)
        self._adopt(lesson)

    @property
    def is_running(self) -> bool:
        return self._poller.isActive()

    @property
    def lead_engine(self) -> str:
        """The fastest one in use, which speaks for a run where one curve is enough."""
        return self.engines[-1]

    def engine_of(self, run: Record) -> str:
        """The lead engine, unless the run was made with another."""
        trained = [engine for engine in self.engines if run.curves[engine].latest.updates]
        return MISTAKEN_ENGINE if run.lesson.slip else (trained or self.engines)[-1]

    @property
    def watched_engine(self) -> str:
        """The one to look inside. On a few points, the matrix engine is done in a blink."""
        return self.engines[0] if isinstance(self.lesson.data, Points) else self.lead_engine

    @property
    def beside(self) -> list[Record]:
        others = [each for each in self.notebook.beside(self.record) if each is not self.mistaken]
        return [*others, self.mistaken] if self.mistaken else others

    def visit(self, lesson: Lesson, running: bool = True) -> None:
        """A sweep outlasts a change of batch size, and takes that size next."""
        alike = not differences(lesson, self.lesson) and lesson.epochs == self.lesson.epochs
        self._adopt(lesson)
        if alike and self.plan and self.plan.kind == "sweep":
            others = [leg for leg in self.plan.legs if leg.record is not self.record]
            self.plan.legs = [Leg(self.record, self.plan.legs[0].epochs), *others]
        else:
            self.plan = None
        self.set_running(running)

    def start(self) -> None:
        """Goes on, or begins again if there is nothing left to do."""
        if self._is_done:
            for record in filter(None, (self.record, self.mistaken)):
                self._clear(record, *ENGINES)
        self.set_running(True)

    def reset(self) -> None:
        self.notebook.records, self.plan = self.notebook.pinned, None
        self.visit(self.lesson, running=False)

    def remove(self, record: Record) -> None:
        self.notebook.records.remove(record)
        if record is self.mistaken:
            self.mistake, self.mistaken = "", None
        if self.plan:
            self.plan.legs = [leg for leg in self.plan.legs if leg.record is not record]
        self.set_running(self.is_running)

    def use_engines(self, engines: list[str]) -> None:
        was_paused = not (self.is_running or self._is_done)
        self.engines = engines
        if MISTAKEN_ENGINE not in engines:
            self.mistake, self.mistaken = "", None
        self.set_running(not was_paused)

    def make_mistake(self, mistake: str) -> None:
        self.mistake = mistake
        if mistake:
            self.engines = [each for each in ENGINES if each in (*self.engines, MISTAKEN_ENGINE)]
        self.visit(self.lesson, running=bool(mistake) or self.is_running)

    def sweep(self, epochs: int, seeds: int) -> None:
        self.plan = plans.sweep(self.notebook, self.lesson, epochs, seeds)
        self.set_running(True)

    def compare(self) -> None:
        """The classic sizes, alone on the plot but for what is pinned already."""
        sizes = sizes_within(plans.CLASSIC_SIZES, self.lesson)
        lessons = [self.lesson.changed({"batch_size": size}) for size in sizes]
        for record in self.notebook.records:
            record.was_visited = False
        records = [self._adopt(lesson) for lesson in lessons]
        self._adopt(lessons[len(lessons) // 2])
        with suppress(InputError):  # with no pin left, they show as earlier sizes do
            for record in records:
                self.notebook.pin(record)
        self.plan = plans.comparison(records, self.lesson.epochs)
        self.set_running(True)

    def cancel_plan(self) -> None:
        self.plan = None
        self.set_running(False)

    def set_running(self, running: bool) -> None:
        """Even a pause starts the workers, which then load the data and wait."""
        self.failure = ""
        for engine in dict.fromkeys([*NUMPY_ENGINES, *self.engines]):
            if engine in self.workers and not self.workers[engine].process.is_alive():
                self._dismiss(engine)
            if engine not in self.workers:
                self.workers[engine] = Worker()
        if running and not self.is_running:
            self._poller.start()
        self._others_start = perf_counter() + HEAD_START_SECONDS
        self._assign(running)
        self.changed.emit()

    def close(self) -> None:
        self._poller.stop()
        for engine in list(self.workers):
            self._dismiss(engine)

    @property
    def _is_done(self) -> bool:
        return not any(map(self._next_leg, self.engines))

    def _adopt(self, lesson: Lesson) -> Record:
        wrong = trained_with(self.mistake, lesson) if self.mistake else None
        self.mistaken = self._take(wrong) if wrong else None
        self.lesson, self.record = lesson, self._take(lesson)
        self.record.was_visited = True
        return self.record

    def _take(self, lesson: Lesson) -> Record:
        record = self.notebook.take(lesson)
        for engine, curve in record.curves.items():
            is_too_long = curve.latest.epochs_done > lesson.epochs and record.pin is None
            if is_too_long or curve.has_lost_weights:
                self._clear(record, engine)
        return record

    def _next_leg(self, engine: str) -> Leg | None:
        legs = list(self.plan.legs) if self.plan else []
        if self.mistaken and engine == MISTAKEN_ENGINE:
            legs += plans.comparison([self.mistaken, self.record], self.lesson.epochs).legs
        legs.append(Leg(self.record, self.lesson.epochs))
        unfinished = (leg for leg in legs if not leg.record.curves[engine].has_reached(leg.epochs))
        return next(unfinished, None)

    def _assign(self, running: bool) -> None:
        if self.plan and all(self.plan.share_done(engine) == 1 for engine in self.engines):
            self.plan = None
        is_ahead = self.is_compiled and "compiled" in self.engines and self._next_leg("compiled")
        engines = ["compiled"] if is_ahead and perf_counter() < self._others_start else self.engines
        for engine in self.workers:
            self._order(engine, self._next_leg(engine) if running and engine in engines else None)
        training = [self.record, *(leg.record for leg in self._legs.values() if leg)]
        planned = [leg.record for leg in self.plan.legs] if self.plan else []
        self.notebook.trim([*training, *planned, *self.beside], training)
        if not any(self._legs.values()):
            self._poller.stop()

    def _order(self, engine: str, leg: Leg | None) -> None:
        if engine in self._legs and self._legs[engine] == leg:
            return
        if leg and leg.record.curves[engine].has_lost_weights:
            self._clear(leg.record, engine)
        self._legs[engine] = leg
        if not leg:
            self.workers[engine].order(partial(wait_with, self.lesson.data))
            return
        lesson = leg.record.lesson.changed({"epochs": leg.epochs})
        start = leg.record.moment(engine) if leg.record.curves[engine].scored else None
        self.workers[engine].order(partial(snapshots, lesson, engine, start))

    def _clear(self, record: Record, *engines: str) -> None:
        """The run begins again, and what a worker has done of it since is not taken."""
        for engine in engines:
            record.curves[engine] = Curve()
            self._legs.pop(engine, None)

    def _dismiss(self, engine: str) -> None:
        self.workers.pop(engine).close()
        self.is_compiled &= engine != "compiled"
        self._legs.pop(engine, None)

    def _collect(self) -> None:
        has_news = False
        for engine, worker in list(self.workers.items()):
            leg = self._legs[engine]
            for news in list(worker.news()):
                has_news = True
                if isinstance(news, Snapshot) and leg:
                    leg.record.curves[engine].add(news, leg.record.lesson)
                    self.is_compiled |= engine == "compiled"
                elif isinstance(news, Failure):
                    self.failure = f"The {engine} engine stopped: {news.message}."
                    self._dismiss(engine)
                    break
        if has_news:
            self._assign(running=not self.failure)
            self.changed.emit()
