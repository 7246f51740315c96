"""The pass as a list of formulas with their shapes. What is still to come is dimmed."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nnviz.core.trace import Trace
from nnviz.gui import theme
from nnviz.gui.widgets.formula import draw_formula, formula_width
from nnviz.gui.widgets.parts import LEFT, RIGHT, draw_text
from nnviz.text.explain import brief
from nnviz.text.numbers import shape_text

TYPESET_AHEAD = 30  # so that no step of a small network waits for its formula


@dataclass(frozen=True)
class Row:
    """A heading has no position."""

    text: str
    position: int | None = None
    shape: str = ""


class Note(NamedTuple):
    text: str
    is_fault: bool = False


class OperationList(QListWidget):
    position_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.notes: Mapping[int, Note] = {}
        self.position = self._least_height = 0
        self.setAccessibleName("Operations")
        self.setToolTip("Click a step to go there (Left, Right)")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_RowPainter(self))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.itemPressed.connect(self._report)

    def show_trace(self, trace: Trace, position: int, notes: Mapping[int, Note]) -> None:
        """A position's note stands in place of its shape."""
        self.notes = notes
        rows = _rows(trace)
        if rows != self.rows:
            self.rows = rows
            self._least_height = 24 if trace.backprop.notation.weights else 19  # for subscripts
            self.clear()
            self.addItems([f"{row.text} {row.shape}" for row in rows])
            self._fit_rows()
            for operation in trace.operations[:TYPESET_AHEAD]:
                formula_width(trace.formula(operation), 1)
        self.position = position
        self.scrollToItem(self.item_of(position))
        self.viewport().update()

    def item_of(self, position: int) -> QListWidgetItem:
        return self.item([row.position for row in self.rows].index(position))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()
        if self.rows:
            self.scrollToItem(self.item_of(self.position))

    def _fit_rows(self) -> None:
        """The whole pass at a glance, if the rows can stay readable."""
        height = min(max(self.height() // max(1, len(self.rows)), self._least_height), 32)
        for index in range(self.count()):
            self.item(index).setSizeHint(QSize(0, height))

    def _report(self, item: QListWidgetItem) -> None:
        position = self.rows[self.row(item)].position
        if position is not None:
            self.position_clicked.emit(position)


def _rows(trace: Trace) -> list[Row]:
    rows = [Row("what is given", 0)]
    for phase, steps in groupby(enumerate(trace.operations, 1), lambda step: step[1].phase):
        rows.append(Row(phase.upper()))
        rows += [
            Row(brief(trace, each), i, shape_text(trace[each.name].shape)) for i, each in steps
        ]
    return [*rows, Row("cost before and after", len(trace.operations) + 1)]


class _RowPainter(QStyledItemDelegate):
    def __init__(self, owner: OperationList) -> None:
        super().__init__(owner)
        self._owner = owner

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        row, colours = self._owner.rows[index.row()], theme.current()
        box = QRectF(option.rect)
        inside = box.adjusted(12, 0, -6, 0)
        if row.position is None:
            heading = box.adjusted(6, 4, 0, 0)
            draw_text(painter, row.text, heading, theme.font(10, bold=True), colours.muted, LEFT)
            return
        colour = colours.text if row.position < self._owner.position else colours.waiting
        if row.position == self._owner.position:
            colour = colours.accent
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent_wash))
            painter.drawRoundedRect(box, 5, 5)
        text, is_fault = self._owner.notes.get(row.position, Note(row.shape))
        font = theme.font(11, bold=is_fault, aligned_digits=True)
        draw_text(painter, text, inside, font, colours.error if is_fault else colour, RIGHT)
        inside.setRight(inside.right() - painter.fontMetrics().horizontalAdvance(text) - 6)
        size = 16 if box.height() >= 24 else 14
        draw_formula(painter, row.text, inside.translated(0, 1), size, colour, centred=False)
