"""Fields for the settings of a lesson."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLayout, QWidget

from nnviz.core.costs import costs_for
from nnviz.gui.widgets.inputs import Choice, Field
from nnviz.gui.widgets.parts import column, label, row, set_look
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import SETTINGS

CHOICE_TITLES = {"relu": "ReLU", "normal": "N(0, 1)", "scaled": "scaled"}
GIVEN_WEIGHTS = "as given"
ROW_GAP = 6


class SettingField(Field):
    entered = Signal(dict, bool)  # the change, and whether it should start training

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key
        self.setAccessibleName(SETTINGS[key].title)
        self.setToolTip(SETTINGS[key].help)
        self.offered.connect(self._enter)

    def show_value(self, value: float | tuple[int, ...]) -> None:
        self.setText(", ".join(map(str, value)) if isinstance(value, tuple) else f"{value:.12g}")
        self.setCursorPosition(0)
        set_look(self, "refused", False)

    def _enter(self, text: str) -> None:
        # Leaving must not start a run: if it was to click Start, that click would pause it.
        self.entered.emit({self._key: SETTINGS[self._key].from_text(text)}, self.hasFocus())


class SettingsForm(QWidget):
    entered = Signal(dict, bool)  # the change, and whether it should start training

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.fields: dict[str, SettingField] = {}
        self.choices: dict[str, QComboBox] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(ROW_GAP)
        for line, keys in enumerate(rows):
            for place, key in enumerate(keys):
                title, editor = SETTINGS[key].title, self._editor(key)
                if len(keys) == 1:
                    grid.addLayout(beside_title(title, editor), line, 0, 1, 2)
                else:
                    grid.addLayout(column(label(title, "muted"), editor, spacing=2), line, place)
                grid.setColumnStretch(place, 1)

    def show_lesson(self, lesson: Lesson) -> None:
        for key, field in self.fields.items():
            field.show_value(lesson.settings.get(key, 0))
        for key, box in self.choices.items():
            box.setCurrentIndex(box.findData(lesson.settings[key]))
        if lesson.theta is not None and "start" in self.choices:
            self.choices["start"].setCurrentIndex(-1)

    def _editor(self, key: str) -> QWidget:
        setting = SETTINGS[key]
        if not setting.choices:
            field = self.fields[key] = SettingField(key)
            field.entered.connect(self.entered)
            return field
        box = self.choices[key] = Choice(setting.title)
        box.setToolTip(setting.help)
        box.setPlaceholderText(GIVEN_WEIGHTS)
        box.setMinimumWidth(90)
        for name in setting.choices:
            box.addItem(CHOICE_TITLES.get(name, name), name)
        box.activated.connect(partial(self._offer_choice, key))
        return box

    def _offer_choice(self, key: str, index: int) -> None:
        change = {key: self.choices[key].itemData(index)}
        # Otherwise no single change would lead from linear outputs to softmax.
        if key == "output" and self.choices["cost"].currentData() not in costs_for(change[key]):
            change["cost"] = costs_for(change[key])[0]
        self.entered.emit(change, True)


def beside_title(title: str, editor: QWidget) -> QLayout:
    """For one that has a line to itself."""
    words = label(title, "muted")
    words.setMinimumWidth(46)
    return row(words, editor, spacing=6, grow=editor)


def side_effect(change: Mapping[str, object]) -> str:
    if {"output", "cost"} <= change.keys():
        return "The cost is now {cost}, the one that goes with {output} outputs.".format_map(change)
    return ""
