"""The batch size, the buttons that run it, and the sentence under them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction

from nnviz.gui.widgets.form import SettingField
from nnviz.gui.widgets.parts import Card, Sentence, button, column, fix_width, label, row, set_look
from nnviz.gui.widgets.slider import LogSlider
from nnviz.lessons.lesson import Lesson

ROUND_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 600, 1000)
CLOSEST_STOPS = 1.45  # as a ratio; any closer, and their labels would touch


class SizeCard(Card):
    entered = Signal(dict, bool)  # the change, and whether it should start training

    def __init__(self, commands: Mapping[str, QAction]) -> None:
        self.field = SettingField("batch_size")
        self.field.setObjectName("large")
        fix_width(self.field, 96)
        self.slider = LogSlider("Mini-batch size")
        self.slider.setToolTip("Drag to train with another mini-batch size")
        self.updates = label(look="figure")
        fix_width(self.updates, 108)
        self.summary, self.problem = Sentence(), label(look="error", wrap=True)
        self.problem.setMinimumSize(1, self.summary.height())
        self.problem.hide()
        self.run_button = button(commands["run"], width=80)
        self.step_button, self.reset_button = button(commands["step_in"]), button(commands["reset"])
        set_look(self.run_button, "primary", True)
        controls = row(
            column(label("Mini-batch size", "muted"), self.field, spacing=2),
            self.slider,
            column(label("Updates per epoch", "muted"), self.updates, spacing=2),
            row(self.run_button, self.step_button, self.reset_button, spacing=6),
            spacing=14,
        )
        controls.setAlignment(self.slider, Qt.AlignmentFlag.AlignBottom)
        super().__init__(column(controls, self.summary, self.problem, spacing=6), down=8)
        self.field.entered.connect(self.entered)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)

    def show_lesson(self, lesson: Lesson) -> None:
        largest = min(lesson.largest_batch, ROUND_SIZES[-1])
        smaller = (size for size in ROUND_SIZES if size * CLOSEST_STOPS <= largest)
        self.slider.show_stops([*smaller, largest])
        self.slider.show_value(lesson.batch_size)
        self.field.show_value(lesson.batch_size)
        self.updates.setText(f"{lesson.updates_per_epoch:,}")

    def say(self, summary: str, problem: str) -> None:
        self.summary.setText(summary)
        self.problem.setText(problem)
        self.summary.setVisible(not problem)
        self.problem.setVisible(bool(problem))

    def _slide(self) -> None:
        self.entered.emit({"batch_size": self.slider.value()}, True)
