"""Accuracy and epoch time against the batch size, from every size that has been run."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import median

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nnviz.gui.train import scales
from nnviz.gui.train.charts import engine_series
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.plans import round_epochs
from nnviz.gui.train.record import Curve, Record
from nnviz.gui.train.scales import Measure
from nnviz.gui.widgets.inputs import Choice
from nnviz.gui.widgets.parts import Sentence, column, holder, row
from nnviz.gui.widgets.plot import Plot
from nnviz.gui.widgets.plot_model import Series
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import counted
from nnviz.training.sweep import with_seeds

SEED_COUNTS = (1, 3, 5)


class BySize(QWidget):
    size_picked = Signal(int)
    options_changed = Signal()

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self._experiment = experiment
        self._chosen_epochs: dict[int, int] = {}  # by the epochs of the whole lesson
        self.epochs, self.seeds = Choice("Epochs to compare at", "small"), Choice("Seeds", "small")
        self.epochs.setToolTip("After how many epochs to compare the sizes")
        self.epochs.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.epochs.activated.connect(self._choose_epochs)
        self.seeds.setToolTip("Repeat a sweep with other seeds, to show the median and the range")
        self.seeds.show_choices({count: counted(count, "seed") for count in SEED_COUNTS}, 1)
        self.seeds.activated.connect(self.options_changed)
        self.options = holder(row(self.epochs, self.seeds, spacing=4))
        self.accuracy = Plot("Accuracy by batch size", pickable=True)
        self.time = Plot("Seconds per epoch by batch size", pickable=True, label_room=40)
        self.accuracy_title, time_title = Sentence(), Sentence()
        time_title.setText("Seconds per epoch")
        layout = row(spacing=4)
        for title, plot, share in (
            (self.accuracy_title, self.accuracy, 9),
            (time_title, self.time, 10),
        ):
            plot.picked.connect(self._pick)
            layout.addLayout(column(title, plot, spacing=2, grow=plot), share)
        self.setLayout(layout)

    @property
    def epoch_count(self) -> int:
        """At first a tenth of a full run, when the sizes still differ most."""
        planned = self._experiment.lesson.epochs
        wanted = self._chosen_epochs.get(planned, planned / 10)
        return min(round_epochs(planned), key=lambda epochs: abs(epochs - wanted))

    @property
    def seed_count(self) -> int:
        return int(self.seeds.currentData())

    def show_runs(self) -> None:
        experiment, epochs = self._experiment, self.epoch_count
        lesson, runs = experiment.lesson, self.runs()
        if not self.epochs.view().isVisible():
            self.epochs.show_choices(
                {n: counted(n, "epoch") for n in round_epochs(lesson.epochs)}, epochs
            )
        measure = Measure(is_cost=not lesson.data.class_names)

        def result(curve: Curve) -> float | None:
            return measure.read(curve.finished[epochs].score) if epochs in curve.finished else None

        engines = experiment.engines[::-1]
        # Medians over different seeds would show the engines apart where they are not.
        both = [run for run in runs if all(epochs in run.curves[e].finished for e in engines)]
        alike = [run for run in runs if run in both or run.size not in {r.size for r in both}]
        results = [replace(_series(alike, engine, result), label="") for engine in engines]
        times = [_series(runs, engine, lambda curve: curve.typical_seconds) for engine in engines]
        largest = max(min(1000, lesson.data.count), *(run.size for run in runs), 2)
        x = replace(scales.SIZES, low=1, high=largest)
        values = [y for each in results for ends in each.ranges for y in ends]
        y = scales.COST.around(values) if measure.is_cost else scales.accuracy_around(values)
        for plot in (self.accuracy, self.time):
            plot.ring(lesson.batch_size)
        self.accuracy.show_series(results, x, y)
        slowest = (high for each in times for _, high in each.ranges)
        self.time.show_series(times, x, scales.epoch_time_around(slowest))
        self.accuracy_title.setText(_title(runs, lesson, epochs))

    def runs(self) -> list[Record]:
        experiment = self._experiment
        lessons = with_seeds(experiment.lesson, self.seed_count)
        return [run for each in lessons for run in experiment.notebook.comparable_with(each)]

    def _pick(self, size: float) -> None:
        self.size_picked.emit(round(size))

    def _choose_epochs(self) -> None:
        self._chosen_epochs[self._experiment.lesson.epochs] = self.epochs.currentData()
        self.options_changed.emit()


def _series(runs: list[Record], engine: str, read: Callable[[Curve], float | None]) -> Series:
    """For each size, the median over its seeds and their range."""
    by_size = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.size):
        if (value := read(run.curves[engine])) is not None:
            by_size[run.size].append(value)
    series = engine_series(engine, engine, [(m, median(each)) for m, each in by_size.items()])
    return replace(series, ranges=[(min(each), max(each)) for each in by_size.values()])


def _title(runs: list[Record], lesson: Lesson, epochs: int) -> str:
    """A size that diverged has no point, which must not look like one not yet tried."""
    latest = ((run.size, curve.latest) for run in runs for curve in run.curves.values())
    diverged = sorted({size for size, each in latest if each.diverged and each.epoch <= epochs})
    if diverged:
        return f"Diverged at size {', '.join(map(str, diverged))}"
    return f"{'Accuracy' if lesson.data.class_names else 'Cost'} after {counted(epochs, 'epoch')}"
