"""The other settings, the engines with their progress, and the buttons that make many runs."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QCheckBox

from nnviz.data.points import PATTERNS, Points
from nnviz.gui.train import captions
from nnviz.gui.train.charts import engine_colour
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.widgets.bar import Bar
from nnviz.gui.widgets.form import ROW_GAP, SettingsForm, beside_title
from nnviz.gui.widgets.inputs import Choice
from nnviz.gui.widgets.parts import (
    RIGHT,
    STRETCH,
    Card,
    Sentence,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
)
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import POINT_SETTINGS
from nnviz.lessons.with_mistakes import trained_with
from nnviz.mistakes.table import MISTAKES
from nnviz.training import compiled
from nnviz.training.engines import NUMPY_ENGINES

ROWS = (
    ("layers",),
    ("hidden", "output"),
    ("cost",),
    ("eta", "lambda"),
    ("start", "biases"),
    ("epochs", "seed"),
)
ENGINE_WAYS = {
    "loop": "one example at a time",
    "matrix": "the whole mini-batch at once",
    "compiled": "the same maths as machine code",
}
HEIGHT_WITH_WAYS, WAY_HEIGHT, POINTS_HEIGHT = 500, 20, 54
PATTERN_TITLES = {name: "XOR" if name == "xor" else name for name in PATTERNS}


class SettingsCard(Card):
    entered = Signal(dict, bool)  # the change, and whether it should start training
    pattern_chosen = Signal(str)
    mistake_chosen = Signal(str)
    refused = Signal(str)

    def __init__(self, experiment: Experiment, commands: Mapping[str, QAction]) -> None:
        self._experiment = experiment
        self.form, self.points_form = SettingsForm(ROWS), SettingsForm([POINT_SETTINGS])
        self.pattern = Choice("Data")
        self.pattern.setToolTip("Other points for the same network")
        self.pattern.setFixedWidth(80)
        self._points = holder(
            row(
                column(label("Data", "muted"), self.pattern, spacing=2), self.points_form, spacing=8
            )
        )
        self.mistake = Choice("Mistake")
        self.mistake.setToolTip("Also train the network with a mistake that raises no error")
        self.mistake.setSizeAdjustPolicy(
            Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.mistake.setMaxVisibleItems(len(MISTAKES) + 1)
        self.mistake.opening.connect(self._list_mistakes)
        self.mistake.activated.connect(lambda: self.mistake_chosen.emit(self.mistake.currentData()))
        mistake = beside_title("Mistake", self.mistake)
        self.ticks = {engine: QCheckBox(engine.capitalize()) for engine in ENGINE_WAYS}
        self.bars = {engine: Bar(f"Progress of the {engine} engine") for engine in ENGINE_WAYS}
        self.progress = {engine: Sentence() for engine in ENGINE_WAYS}
        self._ways = {engine: label(way, "muted") for engine, way in ENGINE_WAYS.items()}
        engines = column(spacing=4)
        for engine, tick in self.ticks.items():
            tick.setObjectName(engine)
            tick.setToolTip(f"Train with the {engine} engine: {ENGINE_WAYS[engine]}")
            tick.setFocusPolicy(self.pattern.focusPolicy())
            self.progress[engine].setAlignment(RIGHT)
            heading = row(tick, self.progress[engine], grow=self.progress[engine])
            engines.addLayout(column(heading, self._ways[engine], self.bars[engine], spacing=2))
        self.compare_button, self.sweep_button = (
            button(commands["compare"]),
            button(commands["sweep"]),
        )
        for each in (self.compare_button, self.sweep_button):
            each.setObjectName("narrow")
        buttons = row(self.compare_button, self.sweep_button, spacing=6, grow=self.compare_button)
        self.sweep_button.setFixedWidth(70)
        self._fixed = label(look="muted", wrap=True)  # in place of settings that are hidden
        self._settings = holder(column(self._points, self.form, mistake, spacing=ROW_GAP))
        settings = scrolling(column(self._settings, self._fixed, STRETCH, spacing=0))
        super().__init__(column(settings, engines, buttons, grow=settings), across=12)
        self.setFixedWidth(244)
        self.form.entered.connect(self.entered)
        self.points_form.entered.connect(self.entered)
        self.pattern.activated.connect(lambda: self.pattern_chosen.emit(self.pattern.currentData()))
        for tick in self.ticks.values():
            tick.clicked.connect(self._choose_engines)

    def show_lesson(self, lesson: Lesson) -> None:
        self.form.show_lesson(lesson)
        self.points_form.show_lesson(lesson)
        self._fixed.setText(captions.settings_text(lesson))
        has_points = isinstance(lesson.data, Points)
        self._points.setVisible(has_points)
        self._show_ways()
        if isinstance(lesson.data, Points):
            self.pattern.show_choices(PATTERN_TITLES, lesson.data.pattern)

    def hide_settings(self, hidden: bool) -> None:
        self._settings.setHidden(hidden)
        self._fixed.setVisible(hidden)

    def show_progress(self) -> None:
        experiment = self._experiment
        if not self.mistake.view().isVisible() and self.mistake.currentData() != experiment.mistake:
            self._show_mistakes([])
        for engine, curve in experiment.record.curves.items():
            share = curve.latest.epochs_done / experiment.lesson.epochs
            text = captions.progress(curve, experiment.lesson, experiment.is_running)
            if experiment.plan:
                share = experiment.plan.share_done(engine)
                text = f"{experiment.plan.kind} {int(share * 100)}%"
            if engine == "compiled" and experiment.is_running and not experiment.is_compiled:
                text = "compiling…"
            is_used = engine in experiment.engines
            self.ticks[engine].setChecked(is_used)
            self.bars[engine].show_share(share * is_used, engine_colour(engine))
            self.progress[engine].setText(text if is_used else "off")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_ways()

    def _show_ways(self) -> None:
        """Only where they leave room for every setting. The ticks' tooltips say the same."""
        room = self.height() - POINTS_HEIGHT * (not self._points.isHidden())
        for number, way in enumerate(self._ways.values()):
            way.setVisible(room >= HEIGHT_WITH_WAYS + WAY_HEIGHT * (number == len(NUMPY_ENGINES)))

    def _list_mistakes(self) -> None:
        """Only as the list opens, because it takes a pass over each."""
        lesson = self._experiment.lesson
        self._show_mistakes([each for each in MISTAKES if trained_with(each, lesson)])

    def _show_mistakes(self, mistakes: list[str]) -> None:
        chosen = self._experiment.mistake
        self.mistake.show_choices(
            {each: each or "none" for each in ("", *mistakes, chosen)}, chosen
        )

    def _choose_engines(self) -> None:
        """To untick the only engine is to ask for the other."""
        ticked = [engine for engine, tick in self.ticks.items() if tick.isChecked()]
        if "compiled" in ticked and not compiled.is_installed():
            self.refused.emit(compiled.HOW_TO_GET)
            return
        others = [engine for engine in NUMPY_ENGINES if engine not in self._experiment.engines]
        self._experiment.use_engines(ticked or others)
