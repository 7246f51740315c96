"""Lays out the Train tab, and passes what the user asks for to the experiment."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nnviz.core.errors import InputError, SettingError
from nnviz.data.points import Points
from nnviz.files.document import MOST_PINS
from nnviz.gui.actions import Command, make_actions
from nnviz.gui.train import captions, copies
from nnviz.gui.train.board import Board
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.hint import Hint
from nnviz.gui.train.notebook import differences
from nnviz.gui.train.plans import CLASSIC_SIZES
from nnviz.gui.train.settings_card import SettingsCard
from nnviz.gui.train.size_card import SizeCard
from nnviz.gui.widgets.form import SettingField, side_effect
from nnviz.gui.widgets.parts import column, row, set_look
from nnviz.gui.widgets.throttle import Throttle
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.settings import SETTINGS
from nnviz.training.sweep import sizes_within

FRAME_MS = 28


class TrainTab(QWidget):
    lesson_changed = Signal()
    stepped_into = Signal(object)  # a mini-batch for the Step tab

    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self.experiment = experiment = Experiment(lesson, self)
        self._was_shown, self._starts_when_shown = False, True
        self._refusal = self._notice = ""
        self.commands = make_actions(
            self,
            run=Command("Start", "Start or pause training", ("Space",), self._toggle),
            step_in=Command(
                "Step into this batch", "Open the next mini-batch in Step", ("I",), self._step_in
            ),
            compare=Command("Compare", "Run the classic sizes, or cancel", ("C",), self._compare),
            sweep=Command("Sweep", "Run a range of batch sizes, or cancel", ("S",), self._sweep),
            next=Command("Next", "Enlarge the next card", ("PgDown",), lambda: self.board.turn(1)),
            back=Command("Back", "The card before", ("PgUp",), lambda: self.board.turn(-1)),
            reset=Command("Reset", "Stop, and clear every run not pinned", (), experiment.reset),
        )
        self.size_card = SizeCard(self.commands)
        self.settings = SettingsCard(experiment, self.commands)
        self.hint, self.board = Hint(), Board(experiment)
        shown = column(self.hint, self.board, spacing=6, grow=self.board)
        body = row(self.settings, shown, grow=shown)
        self.setLayout(column(self.size_card, body, grow=body))

        self.frames = Throttle(self, FRAME_MS, self._show)
        experiment.changed.connect(self.frames.request)
        self.size_card.entered.connect(self._change)
        self.settings.entered.connect(self._change)
        self.settings.pattern_chosen.connect(self._change_pattern)
        self.settings.mistake_chosen.connect(experiment.make_mistake)
        self.board.runs.by_size.size_picked.connect(lambda size: self._change({"batch_size": size}))
        self.board.runs.by_size.options_changed.connect(self._follow_sweep_options)
        self.settings.refused.connect(self._tell_refusal)
        self.board.runs.table.refused.connect(self._tell_refusal)
        self.board.inside.opened.connect(self._open_in_step)
        self.show_settings()

    @property
    def lesson(self) -> Lesson:
        return self.experiment.lesson

    def open_lesson(self, lesson: Lesson, start: bool = True) -> None:
        self._starts_when_shown = start and not self.isVisible()
        self.experiment.visit(lesson, running=start and self.isVisible())
        self.board.inside.switch.show_index(0)
        self.board.present_lesson()
        self.show_settings()

    def describe(self, title: str, note: str) -> None:
        self.experiment.lesson = replace(self.lesson, title=title, note=note)
        self.lesson_changed.emit()

    def has_edited(self, lesson: Lesson) -> bool:
        """The batch size is there to be changed, and makes no other lesson of it."""
        is_described = (self.lesson.title, self.lesson.note) != (lesson.title, lesson.note)
        return is_described or bool(differences(self.lesson, lesson))

    def set_presenting(self, presenting: bool) -> None:
        self.settings.setHidden(presenting)
        self.size_card.summary.set_lines(2 if presenting else 1)
        self.hint.set_presenting(presenting)
        self.board.set_presenting(presenting)

    def warm_up(self) -> None:
        if not self._was_shown:
            self.experiment.set_running(False)

    def shut_down(self) -> None:
        self.experiment.close()
        self.board.inside.inspector.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._starts_when_shown:
            self.experiment.set_running(True)
        self._was_shown, self._starts_when_shown = True, False
        self._show(urgent=True)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._show(urgent=True)

    def show_settings(self) -> None:
        """The settings in force, in place of anything half typed or refused."""
        self._refusal = self._notice = ""
        self.size_card.show_lesson(self.lesson)
        self.settings.show_lesson(self.lesson)
        self.lesson_changed.emit()
        self.frames.request()

    @property
    def _fields(self) -> dict[str, SettingField]:
        forms = self.settings.form.fields | self.settings.points_form.fields
        return forms | {"batch_size": self.size_card.field}

    def _unless_refused(self, action: Callable[[], None]) -> None:
        """Or it would run with other settings than those on screen."""
        if not any(field.property("refused") for field in self._fields.values()):
            action()
            self.show_settings()

    def _toggle(self) -> None:
        if self.experiment.is_running:
            self.experiment.set_running(False)
        else:
            self._unless_refused(self.experiment.start)

    def _is_following(self, kind: str) -> bool:
        return bool(self.experiment.plan and self.experiment.plan.kind == kind)

    def _compare(self) -> None:
        if self._is_following("comparison"):
            self.experiment.cancel_plan()
        else:
            self.board.runs.show_page("Runs")
            self._unless_refused(self.experiment.compare)
            legs = self.experiment.plan.legs if self.experiment.plan else []
            if any(leg.record.pin is None for leg in legs):
                self._tell_refusal(f"Not all are pinned, because only {MOST_PINS} runs can be.")

    def _sweep(self) -> None:
        if self._is_following("sweep"):
            self.experiment.cancel_plan()
        else:
            self.board.runs.show_page("By size")
            self._unless_refused(self._start_sweep)

    def _start_sweep(self) -> None:
        by_size = self.board.runs.by_size
        self.experiment.sweep(by_size.epoch_count, by_size.seed_count)

    def _follow_sweep_options(self) -> None:
        """More seeds can only come from a sweep, so to choose them is to start one."""
        if self._is_following("sweep") or self.board.runs.by_size.seed_count > 1:
            self._start_sweep()
        self._show(urgent=True)

    def _step_in(self) -> None:
        engine = self.experiment.watched_engine
        moment = self.experiment.record.moment(engine)
        self._open_in_step(copies.next_batch(moment, engine, self.lesson.epochs))

    def _open_in_step(self, batch: MiniBatch) -> None:
        """Training waits meanwhile, so that it goes on from just these weights."""
        self.stepped_into.emit(batch)
        if not self.isVisible() and self.experiment.is_running:
            self._starts_when_shown = True
            self.experiment.set_running(False)

    def _change(self, settings: dict[str, object], start: bool = True) -> None:
        try:
            lesson = self.lesson.changed(settings)
        except InputError as error:
            self._refuse(next(iter(settings)), error)
            return
        if (lesson.settings, lesson.theta is None) != (
            self.lesson.settings,
            self.lesson.theta is None,
        ):
            self.experiment.visit(lesson, running=start or self.experiment.is_running)
        self.show_settings()
        self._notice = side_effect(settings)

    def _change_pattern(self, pattern: str) -> None:
        assert isinstance(self.lesson.data, Points)
        data = replace(self.lesson.data, pattern=pattern)
        self.experiment.visit(replace(self.lesson, data=data, note=""))
        self.show_settings()

    def _refuse(self, key: str, error: InputError) -> None:
        """The typed text stays, to be corrected. The run goes on with the settings that it had."""
        field = self._fields.get(key)
        typed = field.text() if field else ""
        self.show_settings()
        if field:
            field.setText(typed)
            set_look(field, "refused", True)
        reason = (
            f"{SETTINGS[error.key].title}: {error.reason}"
            if isinstance(error, SettingError)
            else error
        )
        self._tell_refusal(f"{reason} Nothing was changed.")

    def _tell_refusal(self, text: str) -> None:
        self._refusal = text
        self._show()

    def _show(self, urgent: bool = False) -> None:
        if not self.isVisible():
            return
        experiment = self.experiment
        self.settings.show_progress()
        self.board.show_runs(urgent)
        sizes = ", ".join(map(str, sizes_within(CLASSIC_SIZES, self.lesson)))
        texts = {
            "run": "Pause" if experiment.is_running else "Start",
            "compare": "Cancel" if self._is_following("comparison") else f"Compare {sizes}",
            "sweep": "Cancel" if self._is_following("sweep") else "Sweep",
        }
        for name, text in texts.items():
            self.commands[name].setText(text)
        failure = experiment.failure and f"{experiment.failure} Start goes on from where it was."
        self.size_card.say(
            self._notice or self._summary(),
            self._refusal or failure or captions.trouble(experiment.record),
        )

    def _summary(self) -> str:
        experiment = self.experiment
        if experiment.mistaken:
            return captions.hiding(experiment.record, experiment.mistaken)
        if experiment.mistake:
            return f"Only the right network trains: {experiment.mistake} is no silent mistake here."
        # With no other curve on the plot, a sweep's points are still there to compare.
        others = experiment.beside or experiment.notebook.comparable_with(self.lesson)
        runs = [*(run for run in others if run is not experiment.record), experiment.record]
        return captions.summary(runs, self.lesson, experiment.engines)
