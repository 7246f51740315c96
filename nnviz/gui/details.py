"""Asks for a lesson's title and note, and for the controls that its readers should not see."""

from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QPlainTextEdit, QWidget

from nnviz.files.document import CONTROLS
from nnviz.gui.widgets.parts import STRETCH, column, dialog_button, label, row
from nnviz.lessons.lesson import Lesson


class DetailsDialog(QDialog):
    def __init__(self, parent: QWidget, lesson: Lesson, hidden: tuple[str, ...]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Title, note and controls")
        self.title, self.note = QLineEdit(lesson.title), QPlainTextEdit(tabChangesFocus=True)
        self.title.setAccessibleName("Title")
        self.note.setAccessibleName("Note")
        self.title.setToolTip("The lesson’s name in the picker")
        self.note.setToolTip("What to look for, and what to try next")
        self.note.setPlainText(lesson.note)
        self.note.setMinimumSize(460, 90)
        self.ticks = {name: QCheckBox(text) for name, text in CONTROLS.items()}
        for name, tick in self.ticks.items():
            tick.setObjectName("plain")
            tick.setToolTip("Hide this while the lesson is open")
            tick.setChecked(name in hidden)
        self.ok_button = dialog_button("OK", "Apply these (Enter)", self.accept, is_default=True)
        cancel_button = dialog_button("Cancel", "Change nothing (Esc)", self.reject)
        layout = column(
            column(label("Title", "muted"), self.title, spacing=3),
            column(label("Note, shown before the first step", "muted"), self.note, spacing=3),
            column(label("Hide, for a simpler screen", "muted"), *self.ticks.values(), spacing=6),
            row(STRETCH, cancel_button, self.ok_button),
            spacing=12,
        )
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.resize(520, 480)

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(name for name, tick in self.ticks.items() if tick.isChecked())
