"""Lines of code."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLabel


class CodeLabel(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("code")
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.setStyleSheet(f'font-family: "{fixed}"')


class MarkedLines(CodeLabel):
    """The wrong lines, and then the right ones."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_lines(self, wrong: Sequence[str], right: Sequence[str]) -> None:
        rows = [
            f"<tr><td>{sign}&nbsp;</td><td>{html.escape(line)}</td></tr>"
            for sign, lines in (("✗", wrong), ("✓", right))
            for line in dict.fromkeys(lines)
        ]
        self.setText(f"<table>{''.join(rows)}</table>")
        self.setVisible(bool(rows))
