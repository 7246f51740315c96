"""Draws what is wrong with a matrix: the cells that differ, and a side that does not fit."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.widgets.matrix import MatrixFigure, draw_image, outline
from nnviz.gui.widgets.parts import draw_text

FLAG, OFFSET, TICK = 8, 13, 4


def draw_faults(painter: QPainter, figure: MatrixFigure) -> None:
    if figure.panel.differing is not None:
        (_flag_cells if figure.cells else _veil_the_rest)(painter, figure, figure.panel.differing)
    if figure.panel.clash is not None:
        _measure(painter, figure, figure.panel.clash)


def _flag_cells(painter: QPainter, figure: MatrixFigure, differing: Array) -> None:
    """With a corner, because red alone would be lost on orange, and on some eyes."""
    red = QColor(theme.current().error)
    for cell in figure.cells:
        if differing[cell]:
            box = figure.cell_box(*cell).adjusted(1.5, 1.5, -1.5, -1.5)
            outline(painter, box, QPen(red, 1))
            side, corner = min(FLAG, box.height() / 3), box.topLeft()
            painter.setBrush(red)
            painter.drawPolygon([corner, corner + QPointF(side, 0), corner + QPointF(0, side)])


def _veil_the_rest(painter: QPainter, figure: MatrixFigure, differing: Array) -> None:
    if not differing.any():
        return
    for rows in figure.rows.parts():
        for columns in figure.columns.parts():
            veil = np.where(differing[rows, columns], 0, 0.8)
            draw_image(
                painter, theme.ink_image(veil, theme.current().card), figure.cell_box(rows, columns)
            )
    outline(painter, figure.box.adjusted(-1, -1, 1, 1), QPen(QColor(theme.current().error), 1.5))


def _measure(painter: QPainter, figure: MatrixFigure, along: int) -> None:
    """A dimension line, as on a drawing, with the count in it."""
    colours, box, font = theme.current(), figure.box, theme.font(14, bold=True)
    start, end = (box.bottomLeft() if along else box.topRight()), box.bottomRight()
    outwards = QPointF(0, 1) if along else QPointF(1, 0)
    line = QLineF(start + outwards * OFFSET, end + outwards * OFFSET)
    painter.setPen(QPen(QColor(colours.error), 2))
    painter.drawLine(line)
    for point in (line.p1(), line.p2()):
        painter.drawLine(point - outwards * TICK, point + outwards * TICK)
    count = f"{figure.panel.axes[along].size:,}"
    label = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(count) + 8, 17)
    label.moveCenter(line.center())
    label.moveLeft(label.left() if along else max(label.left(), box.right() + 1))
    painter.fillRect(label, QColor(colours.card))
    draw_text(painter, count, label, font, colours.error)
