"""A field for each choice that matters to these files."""

import csv
import io
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nnviz.core.errors import SettingError
from nnviz.gui.widgets.form import CHOICE_TITLES
from nnviz.gui.widgets.inputs import Choice, Field
from nnviz.gui.widgets.parts import column, holder, label, set_look
from nnviz.importing.choices import CHOICES
from nnviz.importing.proposal import Proposal

ROWS = (
    ("sheet",),
    ("layers",),
    ("layer_order",),
    ("hidden", "output"),
    ("weight_order", "digit_order"),
    ("bias_position", "examples"),
    ("label", "task"),
    ("class_names",),
    ("na", "label_copy"),
    ("one_hot_order", "text_order"),
    ("scaling", "targets"),
    ("pixel_order", "missing"),
    ("test_share", "split_seed"),
    ("shared_rows", "spellings"),
    ("separator", "decimal"),
    ("header", "encoding"),
)
TITLES = CHOICE_TITLES | {
    "standard": "mean 0, deviation 1",
    "range": "from 0 to 1",
    "pixels": "divided by 255",
    "drop": "leave out",
    "fill": "fill the gaps",
    "rows": "by rows",
    "columns": "by columns",
    "once": "use each once",
    "in-place": "in place",
    "ascii": "by character code",
    "0": "the digit 0",
    "1": "the digit 1",
}


class ChoicesForm(QWidget):
    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Choice | Field] = {}
        self._cells = {key: self._cell(key) for keys in ROWS for key in keys}
        self._shown: set[str] = set()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)

    def show_proposal(self, proposal: Proposal) -> None:
        """The fields past a problem stay, so that nothing jumps while it is put right."""
        values, problem = proposal.choices.in_force | dict(proposal.choices.given), proposal.problem
        self._shown = {*proposal.choices.in_force, *(self._shown if problem else ())}
        self._lay_out()
        for key, editor in self.editors.items():
            set_look(editor, "asked", isinstance(problem, SettingError) and problem.key == key)
            if key in values and isinstance(editor, Field):
                editor.setText(_text_of(values[key]))
                editor.setCursorPosition(0)
            elif key == "label" and isinstance(editor, Choice) and proposal.table:
                names = [each.name for each in proposal.table.columns]
                chosen = list(proposal.choices.in_force.get(key) or ())
                editor.clear()
                editor.addItems(names)
                editor.setPlaceholderText(", ".join(chosen) or "choose…")
                editor.setCurrentIndex(editor.findText(chosen[0]) if len(chosen) == 1 else -1)
            elif key in values and isinstance(editor, Choice):
                if key in proposal.choices.options:
                    editor.clear()
                    for option in proposal.choices.options[key]:
                        editor.addItem(option, option)
                editor.setCurrentIndex(editor.findData(values[key]))

    def _lay_out(self) -> None:
        line = place = 0
        for keys in ROWS:
            for key in keys:
                span, cell = 2 // len(keys), self._cells[key]
                if key in self._shown:
                    line, place = (
                        (line + 1, 0) if place + span > 2 or key == "separator" else (line, place)
                    )
                    self._grid.addWidget(cell, line, place, 1, span)
                    self._grid.setColumnStretch(place, 1)
                    place += span
                cell.setVisible(key in self._shown)

    def _cell(self, key: str) -> QWidget:
        setting = CHOICES[key]
        editor = self._choice(key) if setting.choices or key in ("label", "sheet") else Field()
        if isinstance(editor, Field):
            editor.offered.connect(lambda text: self.chosen.emit(key, setting.from_text(text)))
        editor.setAccessibleName(setting.title)
        editor.setToolTip("The column to learn" if key == "label" else setting.help)
        self.editors[key] = editor
        cell = holder(column(label(setting.title, "muted"), editor, spacing=3))
        cell.setParent(self)
        return cell

    def _choice(self, key: str) -> Choice:
        box = Choice(key)
        box.setPlaceholderText("choose…")
        box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for name in CHOICES[key].choices:
            box.addItem(TITLES.get(name, name), name)
        box.activated.connect(partial(self._offer, key, box))
        return box

    def _offer(self, key: str, box: Choice, index: int) -> None:
        self.chosen.emit(key, box.itemData(index) or [box.itemText(index)])


def _text_of(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return "" if value is None else str(value)
    return ", ".join(map(_cell_text, value))


def _cell_text(value: object) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow([value])
    return text.getvalue()
