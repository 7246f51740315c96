"""The columns of a table, each with its part and its first values. A tick makes it a feature."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from nnviz.gui import theme
from nnviz.gui.widgets.parts import LEFT
from nnviz.importing.proposal import Proposal
from nnviz.importing.roles import why_unfit
from nnviz.importing.table import Column, Table

WIDTHS = {"Column": 170, "Used as": 170, "First values": 100}
ROW_HEIGHT, FIRST_VALUES = 22, 8
Flag, Ticked = Qt.ItemFlag, Qt.CheckState


class ColumnsTable(QTableWidget):
    features_chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__(0, len(WIDTHS))
        self.setAccessibleName("Columns")
        self.setToolTip("Tick the columns to learn from")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalHeaderLabels(list(WIDTHS))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setHighlightSections(False)
        header.setSectionResizeMode(len(WIDTHS) - 1, QHeaderView.ResizeMode.Stretch)
        for place, width in enumerate(WIDTHS.values()):
            self.setColumnWidth(place, width)
        # Queued, because the answer replaces the very item that is being changed.
        self.itemChanged.connect(self._take_ticks, Qt.ConnectionType.QueuedConnection)

    def show_proposal(self, proposal: Proposal) -> None:
        table, chosen = proposal.table, proposal.choices.in_force
        label, features = chosen.get("label") or (), set(chosen.get("features", ()))
        with QSignalBlocker(self):
            self.setRowCount(len(table.columns) if table else 0)
            for row, column in enumerate(table.columns if table else ()):
                assert table
                is_label, is_feature = column.name in label, column.name in features
                use = "the label" if is_label else _use(column, table, is_feature, bool(label))
                values = (
                    column.text_of(each) or "–" for each in column.values[:FIRST_VALUES].tolist()
                )
                colours = theme.current()
                colour = colours.text if is_feature or not label else colours.muted
                for place, text in enumerate((column.name, use, ",  ".join(values))):
                    self.setItem(row, place, item := QTableWidgetItem(text))
                    item.setForeground(QColor(colours.accent if is_label else colour))
                    item.setFont(theme.font(12, bold=is_label))
                    item.setFlags(Flag.ItemIsEnabled | Flag.ItemIsSelectable)
                    if label and not (place or is_label):
                        item.setFlags(item.flags() | Flag.ItemIsUserCheckable)
                        item.setCheckState(Ticked.Checked if is_feature else Ticked.Unchecked)

    def _take_ticks(self) -> None:
        items = filter(None, (self.item(row, 0) for row in range(self.rowCount())))
        self.features_chosen.emit(
            [each.text() for each in items if each.checkState() == Ticked.Checked]
        )


def _use(column: Column, table: Table, is_feature: bool, has_label: bool) -> str:
    if is_feature:
        return "one-hot feature" if column.texts else "feature"
    why = why_unfit(column, table)
    return f"no: {why}" if why else "no" if has_label else "text" if column.texts else "numbers"
