"""The lesson's note, over the plots."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from nnviz.gui.widgets.formula import rich_text

LONGEST_NOTE = 300


class Hint(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("hint")
        self.setMinimumWidth(1)
        self._note, self._aside = "", ""
        self.hide()

    def show_note(self, note: str) -> None:
        """A long one would push the plots off the screen, so its tooltip has the rest."""
        self._note = note
        self.setText(textwrap.shorten(note, LONGEST_NOTE, placeholder=" …") + self._aside)
        self.setToolTip(rich_text(note) if len(note) > LONGEST_NOTE else "")
        self.setVisible(bool(note))

    def set_presenting(self, presenting: bool) -> None:
        self._aside = "  (Esc shows the settings.)" * presenting
        self.show_note(self._note)
