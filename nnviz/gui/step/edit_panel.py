"""The fields that change the network, the examples and the settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QWidget

from nnviz.core.errors import InputError, SettingError
from nnviz.data.dataset import GivenData
from nnviz.gui.step.driver import Driver
from nnviz.gui.widgets.counter import Counter
from nnviz.gui.widgets.entry import Bubble
from nnviz.gui.widgets.form import SettingsForm, side_effect
from nnviz.gui.widgets.parts import STRETCH, button, column, scrolling
from nnviz.lessons import edits
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch

ROWS = (
    ("hidden", "output"),
    ("cost",),
    ("eta", "lambda"),
    ("start", "seed"),
    ("biases", "batch_size"),
)

Edit = Callable[[MiniBatch, Any], MiniBatch]


class EditPanel(QWidget):
    def __init__(self, driver: Driver, bubble: Bubble, restore: QAction) -> None:
        super().__init__()
        self._driver, self._bubble = driver, bubble
        self.examples = self._counter(edits.with_example_count)
        self.hidden_layers = self._counter(edits.with_hidden_layers)
        self._shown: Lesson | None = None
        self.units: list[Counter] = []
        self._layers = column(spacing=4)
        self.form = SettingsForm(ROWS)
        self.form.entered.connect(self._change_settings)
        self.restore_button = button(restore)
        counters = column(self.examples, self.hidden_layers, self._layers, spacing=4)
        content = column(counters, self.form, STRETCH, self.restore_button, spacing=12)
        content.setContentsMargins(6, 6, 6, 4)
        self.setLayout(column(scrolling(content)))
        driver.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self.show_lesson()

    def show_lesson(self) -> None:
        """What is in force, in place of anything half typed or refused."""
        if not self.isVisible():
            return
        lesson = self._shown = self._driver.session.lesson
        sizes, is_typed = lesson.network.sizes, isinstance(lesson.data, GivenData)
        while len(self.units) < len(sizes):
            self.units.append(self._counter(partial(_with_units, len(self.units) + 1)))
            self._layers.addWidget(self.units[-1])
        titles = ["Inputs", *(f"Units in layer {n}" for n in range(2, len(sizes))), "Outputs"]
        for index, counter in enumerate(self.units):
            counter.setVisible(index < len(sizes))
        for index, (counter, title) in enumerate(zip(self.units, titles, strict=False)):
            counter.show_count(sizes[index], title, is_typed or 0 < index < len(sizes) - 1)
        self.examples.show_count(lesson.data.count, "Examples", is_typed)
        self.hidden_layers.show_count(len(sizes) - 2, "Hidden layers", True)
        self.form.show_lesson(lesson)

    def _follow(self) -> None:
        if self._driver.session.lesson is not self._shown:  # a mere step must not undo typing
            self.show_lesson()

    def _counter(self, edit: Edit) -> Counter:
        counter = Counter()
        counter.entered.connect(lambda wanted: self._apply(counter, edit, wanted))
        return counter

    def _change_settings(self, settings: dict[str, object]) -> None:
        key = next(iter(settings))
        editor = self.form.fields.get(key) or self.form.choices[key]
        if self._apply(editor, edits.with_settings, settings) and (note := side_effect(settings)):
            self._tell(editor, note, is_error=False)

    def _apply(self, editor: QWidget, edit: Edit, wanted: object) -> bool:
        try:
            self._driver.do(lambda session: session.change(edit(session.batch, wanted)))
        except InputError as error:
            self.show_lesson()
            reason = error.reason if isinstance(error, SettingError) else error
            self._tell(editor, f"Not changed: {reason}")
            return False
        return True

    def _tell(self, editor: QWidget, text: str, is_error: bool = True) -> None:
        """Level with the field, but outside the panel, where it hides no other."""
        level = editor.mapTo(self, QPoint()).y()
        self._bubble.show_beside(self, QRect(self.width(), level - 10, 1, 1), text, is_error)


def _with_units(layer: int, batch: MiniBatch, wanted: object) -> MiniBatch:
    return edits.with_units(batch, layer, wanted)
