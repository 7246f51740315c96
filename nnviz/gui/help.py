"""Lists the keys, and the symbols of the notation in use."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from nnviz.core.notation import Notation
from nnviz.gui.actions import keys_of
from nnviz.gui.widgets.formula import rich_text
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.parts import STRETCH, Card, column, dialog_button, row, stacked
from nnviz.text.symbols import glossary

Groups = Mapping[str, Mapping[str, str]]

PAGES = {"Keys": "What each key does", "Symbols": "What each symbol stands for"}
IN_THE_MATRICES = {
    "Arrows": "Move through the cells",
    "Enter": "Edit the cell, or go to its step",
    "A digit": "Start to replace the value",
}
IN_THE_PICTURES = {
    "Tab": "Go to a plot, picture or divider",
    "Arrows": "Move in it, or draw on the pad",
    "Enter": "Open the point or example",
    "+, −, 0": "Zoom in, out, and back",
}


class HelpDialog(QDialog):
    """`commands` are those of Step, of Train and of the window."""

    def __init__(
        self, parent: QWidget, page: str, notation: Notation, *commands: Mapping[str, QAction]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and symbols")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        step, train, anywhere = (
            {keys_of(each): each.statusTip() for each in actions.values() if each.shortcuts()}
            for actions in commands
        )
        focused = {"In the matrices": IN_THE_MATRICES, "In Train’s pictures": IN_THE_PICTURES}
        keys = _page({"Step": step}, {"Anywhere": anywhere, "Train": train}, focused)
        symbols = _page(glossary(notation))
        symbols.setObjectName("prose")
        self.pages, self.switch = stacked(keys, symbols), Switch(PAGES)
        self.switch.chosen.connect(self._turn)
        self.switch.show_index(list(PAGES).index(page))
        self._turn()
        close = dialog_button("Close", "Back to the window (Esc)", self.accept, is_default=True)
        layout = column(row(self.switch, STRETCH, close), Card(column(self.pages), down=4))
        layout.setContentsMargins(14, 10, 14, 14)
        self.setLayout(layout)
        close.setFocus()

    def _turn(self) -> None:
        self.pages.setCurrentIndex(self.switch.index)


def _page(*columns: Groups) -> QLabel:
    cells = "".join(f"<td>{_table(groups)}</td>" for groups in columns)
    text = f"<table cellpadding=4><tr>{cells}</tr></table>"
    return QLabel(text, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignTop)


def _table(groups: Groups) -> str:
    rows: list[str] = []
    for title, entries in groups.items():
        above = 12 if rows else 2
        rows.append(f"<tr><td colspan=2 style='padding-top: {above}px'><b>{title}</b></td></tr>")
        rows += [
            f"<tr><td>{rich_text(term)}&emsp;</td><td>{rich_text(meaning)}</td></tr>"
            for term, meaning in entries.items()
        ]
    return f"<table cellpadding=2>{''.join(rows)}</table>"
