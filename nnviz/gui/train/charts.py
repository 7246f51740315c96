"""The two main plots: how well each run has learned, and how long an epoch takes."""

from dataclasses import replace

from nnviz.gui import theme
from nnviz.gui.train import captions, scales
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.notebook import differences
from nnviz.gui.train.record import Curve, Record
from nnviz.gui.train.scales import AGAINST, Measure
from nnviz.gui.widgets.inputs import Choice
from nnviz.gui.widgets.parts import RIGHT, Card, Sentence, column, fix_width, label, row
from nnviz.gui.widgets.plot import Plot
from nnviz.gui.widgets.plot_model import Dash, Point, Scale, Series
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import round_step, seconds_text

FEWEST_EPOCHS_SHOWN = 2


def engine_colour(engine: str) -> str:
    colours = theme.current()
    return {"loop": colours.loop, "matrix": colours.accent, "compiled": colours.compiled}[engine]


def engine_series(engine: str, text: str, points: list[Point]) -> Series:
    """The loop is dashed, so that it shows on top of the matrix engine's curve."""
    dash: Dash = "dashed" if engine == "loop" else "solid"
    return Series(text, points, engine_colour(engine), dash, name=f"{engine} engine")


def run_colour(record: Record, experiment: Experiment) -> str:
    colours = theme.current()
    if record is experiment.record:
        return engine_colour(experiment.lead_engine)
    if record is experiment.mistaken:
        return colours.text
    return colours.muted if record.pin is None else colours.pins[record.pin]


def plotted_runs(experiment: Experiment) -> list[tuple[Record, str]]:
    """The run and the engine of each learning curve, from the one drawn first."""
    others = [(run, experiment.engine_of(run)) for run in experiment.beside]
    return others + [(experiment.record, engine) for engine in reversed(experiment.engines)]


def epoch_scale(curves: list[Curve], lesson: Lesson) -> Scale:
    """It widens in a few round steps, so that the first epoch is not a sliver."""
    reach = max(curve.latest.epoch for curve in curves)
    widest = min(round_step(max(reach, FEWEST_EPOCHS_SHOWN), 1), lesson.epochs)
    return replace(scales.EPOCHS, high=max(widest, reach))


def _measures(lesson: Lesson) -> dict[str, Measure]:
    if lesson.data.has_test_set:
        titles = {
            "Test accuracy": Measure(False),
            "Test and training accuracy": Measure(False, True),
            "Test cost": Measure(True),
            "Test and training cost": Measure(True, True),
        }
    else:
        titles = {"Training accuracy": Measure(False), "Training cost": Measure(True)}
    return {
        title: each for title, each in titles.items() if each.is_cost or lesson.data.class_names
    }


class LearningChart(Card):
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self.plot = experiment, Plot("Learning curves", label_room=60)
        self.measure, self.against = (
            Choice("What to plot", "title"),
            Choice("Plot against", "small"),
        )
        self.measure.setToolTip("What to plot")
        self.against.setToolTip("What to plot it against")
        self.against.show_choices({name: f"by {name}" for name in AGAINST}, "epochs")
        fix_width(self.against, 104)
        self.finding = Sentence()
        self.finding.setAlignment(RIGHT)
        for choice in (self.measure, self.against):
            choice.activated.connect(self.show_runs)
        heading = row(self.measure, self.against, self.finding, spacing=6, grow=self.finding)
        super().__init__(column(heading, self.plot, spacing=2, grow=self.plot), across=12, down=8)

    def show_runs(self) -> None:
        experiment = self._experiment
        measure = self._chosen_measure()
        lead, current = experiment.lead_engine, experiment.record
        shown = plotted_runs(experiment)
        series = [self._series(run, engine, measure) for run, engine in shown]
        if measure.with_training:
            trained = [(run, engine) for run, engine in shown if engine == lead]
            prominent = [each for each in trained if each[0] is current or each[0].pin is not None]
            series[:0] = [self._series(*each, measure, on_training=True) for each in prominent]

        x = AGAINST[self.against.currentData()].scale
        if x is scales.EPOCHS:
            x = epoch_scale([run.curves[engine] for run, engine in shown], experiment.lesson)
        else:
            x = x.around(across for each in series for across, _ in each.points)
        y = scales.ACCURACY
        if measure.is_cost:
            y = scales.COST.around(up for each in series for _, up in each.points)
        self.plot.show_series(series, x, y)
        self.plot.show_placeholder(captions.awaiting(experiment.lesson, experiment.is_running))
        self.finding.setText(captions.latest_scores(current, experiment.engines, measure.is_cost))

    def _chosen_measure(self) -> Measure:
        measures, title = _measures(self._experiment.lesson), self.measure.currentText()
        title = title if title in measures else next(iter(measures))
        if not self.measure.view().isVisible():
            self.measure.show_choices({each: each for each in measures}, title)
        self.measure.setFixedWidth(self.measure.fontMetrics().horizontalAdvance(title) + 34)
        return measures[title]

    def _series(
        self, run: Record, engine: str, measure: Measure, on_training: bool = False
    ) -> Series:
        experiment, curve = self._experiment, run.curves[engine]
        against = self.against.currentData()
        points = curve.points(AGAINST[against], measure, on_training)
        name = captions.run_name(run, experiment.lesson)
        # Beside the compiled engine's curves, it must be plain whose each one is.
        is_named = "compiled" in experiment.engines and (run is experiment.record) == (
            engine == "compiled"
        )
        label = f"{name}, {engine}" if is_named else name
        if run is not experiment.record:
            series = Series(label, points, run_colour(run, experiment), weight="faint")
            if run is experiment.mistaken:
                series = replace(series, label=run.name or experiment.mistake)
            if run.pin is not None or run is experiment.mistaken:
                is_alike = not differences(run.lesson, experiment.lesson)
                series = replace(series, weight="plain", dash="solid" if is_alike else "mixed")
        elif engine == experiment.lead_engine:
            series = engine_series(engine, label if experiment.beside else engine, points)
        else:
            # It trails along the other engine's curve, so its label goes under that.
            series = replace(
                engine_series(engine, engine, points), label_below=against != "seconds"
            )
        tip = "cross" if curve.latest.diverged else series.tip
        series = replace(series, tip=tip, name=f"{name}, {engine} engine")
        if on_training:
            own = "training" if run is experiment.record else ""
            return replace(
                series, label=own, name=f"{series.name}, training", dash="dotted", weight="plain"
            )
        return series


class TimeChart(Card):
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self.plot = experiment, Plot("Seconds per epoch", label_room=100)
        title = label("Seconds per epoch", "title")
        title.setToolTip(
            "Only an engine’s own work is timed, not testing or drawing.\n"
            "A hollow point is the epoch under way, at its rate so far."
        )
        title.setContentsMargins(0, 4, 0, 4)
        self.finding, self.caption = Sentence(look="finding"), Sentence()
        self.finding.setAlignment(RIGHT)
        heading = row(title, self.finding, grow=self.finding)
        layout = column(heading, self.plot, self.caption, spacing=2, grow=self.plot)
        super().__init__(layout, down=8)

    def show_runs(self) -> None:
        experiment, record = self._experiment, self._experiment.record
        curves = {engine: record.curves[engine] for engine in experiment.engines}
        series = [_time_series(engine, curve) for engine, curve in curves.items()]
        # The other sizes count too, or the scale would hide what a move of the slider did.
        times = [
            run.curves[engine].typical_seconds or 0
            for run in experiment.notebook.comparable_with(experiment.lesson)
            for engine in curves
        ]
        times += [seconds for each in series for _, seconds in each.points]
        y = scales.epoch_time_around(times)
        self.plot.show_series(series, epoch_scale(list(curves.values()), experiment.lesson), y)
        self.finding.setText(captions.speed_up(curves))
        self.caption.setText(captions.about_time(experiment.lesson, experiment.engines))


def _time_series(engine: str, curve: Curve) -> Series:
    """The label has the typical time, because fast epochs lie too low to read off the axis."""
    text = f"{engine}: {seconds_text(curve.typical_seconds or 0)}"
    if not curve.estimate:
        return engine_series(engine, text, curve.seconds)
    return replace(engine_series(engine, text, [*curve.seconds, curve.estimate]), tip="hollow")
