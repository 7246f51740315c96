"""Draws one matrix: as coloured cells with numbers where they fit, and otherwise as a heat map."""

from collections import defaultdict
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from nnviz.core.matrix import ALL
from nnviz.gui import theme
from nnviz.gui.widgets.canvas import pixel_ratio
from nnviz.gui.widgets.panel import Panel, Ruler
from nnviz.gui.widgets.parts import CENTRE, LEFT, RIGHT, draw_text
from nnviz.text.numbers import number_format

HEADER = 20
SMALLEST_FONT, SMALLEST_PICTURE = 9, 12

Texts = dict[tuple[int, int], str]


class MatrixFigure:
    """Some rows and columns of a panel. `cells` is what is written there; a heat map has none."""

    def __init__(self, panel: Panel, box: QRectF, rows: range, columns: range) -> None:
        self.panel, self.box = panel, box
        self.rows = Ruler(panel.axes.rows, rows, box.top(), box.height())
        self.columns = Ruler(panel.axes.columns, columns, box.left(), box.width())
        self._values = panel.values[rows.start : rows.stop, columns.start : columns.stop]
        self.cells, self.font_size = self._fit_numbers()

    def cell_box(self, rows: int | slice, columns: int | slice) -> QRectF:
        """Empty if none of these cells is in view."""
        (top, height), (left, width) = self.rows.span(rows), self.columns.span(columns)
        return QRectF(left, top, width, height)

    def cell_at(self, point: QPointF) -> tuple[int, int]:
        return self.rows.index_at(point.y()), self.columns.index_at(point.x())

    def draw(self, painter: QPainter, label_width: float) -> None:
        if self.panel.asked:
            self._draw_blanks(painter, self.panel.asked)
        elif self.cells:
            self._draw_cells(painter)
        else:
            self._draw_heat_map(painter)
        if label_width:
            self._draw_row_labels(painter, label_width)
        self._draw_column_labels(painter)
        dashed = QPen(QColor(theme.current().muted), 1, Qt.PenStyle.DashLine)
        for ruler, bias in ((self.rows, (0, ALL)), (self.columns, (ALL, 0))):
            if ruler.axis.bias and ruler.shown.start == 0:
                outline(painter, self.cell_box(*bias).adjusted(0.5, 0.5, -0.5, -0.5), dashed)

    def _fit_numbers(self) -> tuple[Texts, int]:
        """With as many decimals as can be read, down to two."""
        largest = min(int(self.rows.pitch * 0.68), max(13, int(self.rows.pitch * 0.4)))
        if largest < SMALLEST_FONT or self.columns.pitch < 14 or self.panel.asked:
            return {}, 0
        places = list(product(self.rows.shown, self.columns.shown))
        for decimals, smallest in {self.panel.decimals: 11, 3: 11, 2: SMALLEST_FONT}.items():
            write = self.panel.write or number_format(self._values, decimals)
            cells = {
                cell: "1" if self._is_one(*cell) else write(value)
                for cell, value in zip(places, self._values.ravel().tolist(), strict=True)
            }
            longest = max(cells.values(), key=len)
            for size in range(largest, min(smallest, largest) - 1, -1):
                metrics = QFontMetricsF(theme.font(size, aligned_digits=True))
                margin = size * (0.9 if size > 11 else 0.55)
                if metrics.horizontalAdvance(longest) + margin <= self.columns.pitch:
                    return cells, size
        return (cells, 11) if not self.panel.coloured else ({}, 0)

    def _is_one(self, row: int, column: int) -> bool:
        on_bias = (self.rows.axis.bias and row == 0) or (self.columns.axis.bias and column == 0)
        return self.panel.has_ones and on_bias

    def _draw_cells(self, painter: QPainter) -> None:
        colours, font = theme.current(), theme.font(self.font_size, aligned_digits=True)
        fills = theme.signed_colours(self._values, self.panel.limit, behind_text=True)
        widest = max(map(QFontMetricsF(font).horizontalAdvance, self.cells.values()))
        margin = max(0, (self.columns.pitch - widest) / 2)
        gap = 1 if self.rows.pitch > 22 else 0.5
        for (cell, text), fill in zip(self.cells.items(), np.ravel(fills).tolist(), strict=True):
            box = self.cell_box(*cell)
            plain = self._is_one(*cell) or not self.panel.coloured
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.window if plain else fill))
            painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), 3, 3)
            if plain:
                draw_text(painter, text, box, font, colours.text)
            else:
                draw_text(painter, text, box.adjusted(0, 0, -margin, 0), font, colours.text, RIGHT)

    def _draw_blanks(self, painter: QPainter, asked: tuple[int, int]) -> None:
        colours, boxes = theme.current(), [self.box]
        if min(self.rows.pitch, self.columns.pitch) >= 8:
            boxes = [self.cell_box(*cell) for cell in product(self.rows.shown, self.columns.shown)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.window))
        for box in boxes:
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3)
        if len(boxes) > 1 or self.panel.values.size == 1:
            draw_text(
                painter, "?", self.cell_box(*asked), theme.font(15, bold=True), colours.accent
            )

    def _draw_heat_map(self, painter: QPainter) -> None:
        for rows, columns in product(self.rows.parts(), self.columns.parts()):
            box = self.cell_box(rows, columns)
            if self._is_one(rows.start, columns.start):
                painter.fillRect(box, QColor(theme.current().border))
            else:
                values = self.panel.values[rows, columns]
                draw_image(painter, theme.signed_image(values, self.panel.limit), box)

    def _draw_row_labels(self, painter: QPainter, width: float) -> None:
        left, shown = self.box.left() - width, self.rows.shown
        for index in shown if self.rows.pitch >= 12 else (shown[0], shown[-1]):
            top, height = self.rows.span(index)
            if height < 12:
                top, height = min(top, self.box.bottom() - 12), 12
            self._draw_label(painter, self.rows, index, QRectF(left, top, width - 6, height), RIGHT)

    def _draw_column_labels(self, painter: QPainter) -> None:
        top, axis, shown = self.box.top() - HEADER, self.columns.axis, self.columns.shown
        has_pictures = self.panel.pictures_along(axis) is not None
        last = QFontMetricsF(theme.font(11)).horizontalAdvance(self.panel.entry(axis, shown[-1]))
        if self.columns.pitch >= (SMALLEST_PICTURE if has_pictures else min(last + 2, 34)):
            for index in shown:
                left, width = self.columns.span(index)
                box = QRectF(left, top, width, HEADER - 2)
                self._draw_label(painter, self.columns, index, box, CENTRE)
        else:
            box = QRectF(self.box.left(), top, self.box.width(), HEADER - 2)
            self._draw_label(painter, self.columns, shown[0], box, LEFT)
            self._draw_label(painter, self.columns, shown[-1], box, RIGHT)

    def _draw_label(
        self, painter: QPainter, ruler: Ruler, index: int, box: QRectF, align: Qt.AlignmentFlag
    ) -> None:
        pictures = self.panel.pictures_along(ruler.axis)
        if pictures is not None and ruler.pitch >= SMALLEST_PICTURE:
            side = min(box.width(), box.height(), HEADER + 4)
            square = QRectF(0, 0, side, side)
            square.moveCenter(box.center())
            if align == RIGHT:
                square.moveRight(box.right())
            draw_image(painter, theme.ink_image(pictures[index]), square)
        else:
            text = self.panel.entry(ruler.axis, index)
            draw_text(painter, text, box, theme.font(11), theme.current().muted, align)


def match_numbers(figures: list[MatrixFigure]) -> None:
    """Side by side, cells of one size get one font size, or all go without numbers."""
    peers = defaultdict(list)
    for figure in figures:
        if figure.panel.coloured and not figure.panel.asked:
            peers[round(figure.rows.pitch), round(figure.columns.pitch)].append(figure)
    for group in peers.values():
        size = min(figure.font_size for figure in group)
        for figure in group:
            figure.cells, figure.font_size = figure.cells if size else {}, size


def outline(painter: QPainter, box: QRectF, pen: QPen) -> None:
    if not box.isEmpty():
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)


def draw_image(painter: QPainter, image: QImage, box: QRectF) -> None:
    """Cells that share a screen pixel are averaged, not dropped. Larger ones stay crisp."""
    ratio = pixel_ratio(painter)
    width = max(1, min(image.width(), round(box.width() * ratio)))
    height = max(1, min(image.height(), round(box.height() * ratio)))
    painter.drawImage(
        box, image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
    )
