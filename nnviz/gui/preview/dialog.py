"""Nothing is opened until the user has seen what the files were taken to hold."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from nnviz.core.errors import OpenQuestion, SettingError
from nnviz.gui.preview.columns import ColumnsTable
from nnviz.gui.preview.form import ChoicesForm
from nnviz.gui.train.inside.tiles import Tiles
from nnviz.gui.train.inside.weights import Gallery
from nnviz.gui.waiting import wait_for
from nnviz.gui.widgets.keys import ENTER_KEYS
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    Sentence,
    column,
    dialog_button,
    label,
    row,
    scrolling,
    set_look,
)
from nnviz.importing.choices import CHOICES
from nnviz.importing.proposal import Importer, Proposal
from nnviz.importing.weights import sizes_of
from nnviz.text.numbers import counted, shape_text

SHOWN_EXAMPLES = 16
OF_COLUMNS = ("label", "features", "leave_out", "task", "class_names")
# What has to be chosen afresh after each of these.
UPSETS = {
    "label": OF_COLUMNS,
    "sheet": (*OF_COLUMNS, "header", "decimal"),
    "separator": OF_COLUMNS,
    "header": OF_COLUMNS,
    "encoding": OF_COLUMNS,
    "features": ("leave_out",),
    "spellings": ("class_names",),
    "na": ("class_names",),
    "text_order": ("class_names",),
}


class PreviewDialog(QDialog):
    def __init__(self, parent: QWidget, importer: Importer, proposal: Proposal) -> None:
        super().__init__(parent)
        self._importer, self.proposal = importer, proposal
        self.setWindowTitle("Open")
        self.form, self.columns, self.gallery = ChoicesForm(), ColumnsTable(), Gallery()
        self.examples = Tiles(side=36)
        self.examples.setFixedHeight(52)
        self.examples.setEnabled(False)
        self.examples.setToolTip("The first examples, as the network gets them")
        self.summary, self.notes = label(look="finding"), label(wrap=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.matrices, self.status = label(look="muted", wrap=True), label(look="status", wrap=True)
        self.open_button = dialog_button("Open", "Open it as shown", self.accept, is_default=True)
        self.cancel_button = dialog_button("Cancel", "Open nothing (Esc)", self.reject)
        self._lay_out()
        self.form.chosen.connect(self._choose)
        self.columns.features_chosen.connect(partial(self._choose, "features"))
        self._show()
        asked = proposal.problem.key if isinstance(proposal.problem, SettingError) else ""
        self.form.editors.get(asked, self).setFocus()

    def accept(self) -> None:
        self.setFocus()  # takes what is half typed
        if not self.proposal.problem:
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In a field, Enter only takes its text."""
        if event.key() in ENTER_KEYS and isinstance(self.focusWidget(), QLineEdit):
            self.setFocus()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        title = Sentence(look="heading")
        title.setText(self._importer.name)
        fields = Card(column(scrolling(column(self.form, STRETCH))), across=12)
        fields.setFixedWidth(370)
        shown = column(self.matrices, self.gallery, self.columns, self.examples, spacing=6)
        for growing in (self.gallery, self.columns):
            shown.setStretchFactor(growing, 1)
        self._content = Card(shown, across=12)
        self._notes_card = Card(column(scrolling(column(self.notes, STRETCH))), across=12)
        self._notes_card.setFixedHeight(140)
        beside = column(self._content, self._notes_card, grow=self._content)
        body = row(fields, beside, grow=beside)
        heading = column(row(title, self.summary, grow=title), self.status, spacing=2)
        footer = row(STRETCH, self.cancel_button, self.open_button)
        layout = column(heading, body, footer, spacing=8, grow=body)
        layout.setContentsMargins(14, 14, 14, 10)
        self.setLayout(layout)
        self.resize(1020, 620)

    def _choose(self, key: str, value: object) -> None:
        given = self.proposal.choices.given
        kept = {name: each for name, each in given.items() if name not in UPSETS.get(key, ())}
        with suppress(CancelledError):
            self.proposal = propose(self, self._importer, kept | {key: value})
        self._show()

    def _show(self) -> None:
        proposal, problem = self.proposal, self.proposal.problem
        self.form.show_proposal(proposal)
        self.columns.show_proposal(proposal)
        self.columns.setVisible(bool(proposal.table or not proposal.theta))
        self.summary.setText(" · ".join(_facts(proposal)))
        self.notes.setText("\n".join(proposal.choices.notes))
        self._notes_card.setVisible(bool(proposal.choices.notes))
        self._show_pictures()
        text = str(problem or "This is what was understood. Change whatever is not right.")
        if isinstance(problem, SettingError):
            is_question = isinstance(problem, OpenQuestion) or problem.key not in CHOICES
            text = (
                problem.reason if is_question else f"{CHOICES[problem.key].title}: {problem.reason}"
            )
        self.status.setText(text)
        set_look(self.status, "asks", isinstance(problem, OpenQuestion))
        set_look(self.status, "fault", bool(problem) and not isinstance(problem, OpenQuestion))
        self.open_button.setEnabled(not problem)

    def _show_pictures(self) -> None:
        theta, lesson = self.proposal.theta, self.proposal.lesson
        data = lesson.data if lesson else self.proposal.data
        picture = data.picture if data else None
        self.examples.setVisible(bool(picture))
        if data and picture:
            examples = data.test()
            X, y = examples.select(np.arange(min(SHOWN_EXAMPLES, len(examples))))
            names = [data.classes[int(each)] for each in y.flat] if data.classes else []
            self.examples.show_examples(X, picture, names)
        self.gallery.setVisible(bool(theta and not self.proposal.table))
        self.matrices.setVisible(bool(theta))
        if theta:
            picture = picture if lesson else None  # until then, they may not fit the data
            shapes = ", ".join(shape_text(each.shape) for each in theta)
            what = "Below are the first layer’s weights" + ", as images" * bool(picture)
            self.matrices.setText(
                f"The Θ matrices are {shapes}." + f" {what}." * (not self.proposal.table)
            )
            first = theta[0][:, 1:]
            self.gallery.show_weights(picture.images(first) if picture else first[np.newaxis])


def propose(parent: QWidget, importer: Importer, given: Mapping[str, object]) -> Proposal:
    return wait_for(parent, f"Reading {importer.name}…", partial(importer.propose, given))


def _facts(proposal: Proposal) -> list[str]:
    facts = [f"layers {'-'.join(map(str, sizes_of(proposal.theta)))}"] if proposal.theta else []
    if data := proposal.data:
        classes = f"{data.outputs:,} class{'es' * (data.outputs > 1)}"
        facts += [counted(data.total, "example"), counted(data.inputs, "input")]
        facts.append(classes if data.classes else counted(data.outputs, "target"))
    elif proposal.table:
        facts.append(counted(len(proposal.table), "row"))
    return facts
