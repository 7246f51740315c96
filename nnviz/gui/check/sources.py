"""Where the exercise comes from, and where the answers do: a watched file, or typed text."""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit

from nnviz.files.export.starter import answers_beside, write_starter
from nnviz.files.saving import validate_output_paths
from nnviz.gui import dialogs
from nnviz.gui.check.watch import Watch
from nnviz.gui.out.destination import ask_where
from nnviz.gui.step.driver import Driver
from nnviz.gui.widgets.form import SettingField, beside_title
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    Sentence,
    column,
    fix_width,
    label,
    plain_button,
    row,
)
from nnviz.lessons.edits import with_settings
from nnviz.text.numbers import counted

TYPING_PAUSE_MS = 450
EXAMPLE = "J = 1.234\nz2 = [0.12 -0.34 0.56;\n          0.78 0.9 -1.23]\ndb2 = …"


class SourcesCard(Card):
    """`source` is whichever was changed last."""

    changed = Signal()

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.source: Path | str = ""
        self.exercise = label(look="muted", wrap=True)
        self.penalty = SettingField("lambda")  # a course's files do not say it
        self.penalty.entered.connect(self._change_settings)
        self.starters = {
            ".py": plain_button("NumPy starter…"),
            ".m": plain_button("Octave starter…"),
        }
        for suffix, each in self.starters.items():
            each.setObjectName("narrow")
            each.setToolTip("Write a script with this lesson’s numbers, and blanks to fill")
            each.clicked.connect(partial(self.write_starter, suffix))
        self.exercise_button = plain_button("Use my course’s weights and data…", "narrow")
        self.exercise_button.setToolTip("Open them in place of this lesson")
        self.open_button = plain_button("Open a .npz or .mat file…")
        self.open_button.setToolTip("It is checked again at each save (Ctrl+O)")
        self.open_button.clicked.connect(self.ask_for_file)
        self.watched = Sentence()
        self.text = QPlainTextEdit(placeholderText=EXAMPLE, tabChangesFocus=True)
        self.text.setAccessibleName("Typed answers")
        self.text.setToolTip("Lines of name = numbers, as code or as printed")
        layout = column(
            label("1. Work it out", "title"),
            self.exercise,
            beside_title(self.penalty.accessibleName(), self.penalty),
            row(*self.starters.values(), spacing=6),
            self.exercise_button,
            STRETCH,
            label("2. Give what you have", "title"),
            label(
                "Any of the matrices will do, or J alone. Your code is never run.", "muted", True
            ),
            self.open_button,
            self.watched,
            label("Or type or paste:", "muted"),
            self.text,
            spacing=6,
        )
        layout.setStretchFactor(self.text, 20)
        super().__init__(layout, across=12)
        fix_width(self, 290)
        self.watch = Watch(self)
        self.watch.saved.connect(self._take_file)
        pause = QTimer(self, interval=TYPING_PAUSE_MS, singleShot=True)
        pause.timeout.connect(self._take_text)
        self.text.textChanged.connect(pause.start)

    def show_exercise(self) -> None:
        session = self._driver.session
        network = session.lesson.network
        self.exercise.setText(
            f"Mini-batch {session.batch.number:,}, just as it stands in Step: "
            f"{counted(session.trace.m, 'example')}, layers {'-'.join(map(str, network.sizes))}, "
            f"the {network.cost} cost."
        )
        self.penalty.show_value(session.lesson.settings["lambda"])
        self.penalty.setEnabled("edit" not in session.hidden)

    def ask_for_file(self) -> None:
        if path := dialogs.ask_for_answers(self):
            self.watch.follow(Path(path))

    def _change_settings(self, settings: dict[str, object]) -> None:
        with dialogs.refusing(self, "Nothing was changed."):
            self._driver.do(lambda session: session.change(with_settings(session.batch, settings)))
        self.show_exercise()

    def _take_file(self) -> None:
        assert self.watch.path
        dialogs.record_directory_of(self.watch.path)
        self.source = self.watch.path
        self.watched.setText(f"Watching {self.source.name}")
        self.watched.setToolTip(f"<pre>{html.escape(str(self.source))}</pre>")
        self.changed.emit()

    def _take_text(self) -> None:
        self.source = self.text.toPlainText().strip() or self.watch.path or ""
        self.changed.emit()

    def write_starter(self, suffix: str) -> None:
        """Ask for a path and write a starter there. An existing file may be a filled-in one."""
        kinds = {suffix: "Script"}
        if path := ask_where(self, "Write a starter", "starter", kinds, can_overwrite=False):
            session = self._driver.session
            with dialogs.refusing(self, "The starter was not written. Give another name."):
                validate_output_paths([path], (), overwrite=False)
                write_starter(path, session.batch, session.notation)
                self.watch.follow(answers_beside(path))
