"""A curve that stands among the matrices, light enough to draw at every step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from nnviz.core.matrix import Array, Axis, Matrix
from nnviz.gui import theme
from nnviz.gui.widgets.formula import draw_formula
from nnviz.gui.widgets.parts import LEFT, RIGHT, draw_text
from nnviz.text.numbers import cost_texts, precise

MOST_DOTS = 250
TICK_HEIGHT = 14


@dataclass(frozen=True, eq=False)
class SmallPlot:
    """`points` are x and y for each cell of a matrix. `tangent` is an x, a y and a slope."""

    xs: Array
    ys: Array
    points: tuple[Matrix, Array] | None = None
    tangent: tuple[float, float, float] | None = None
    symbol: str = ""
    names: tuple[str, str] = ("z", "")
    captions: Sequence[str] = ()


class PlotFigure:
    def __init__(self, plot: SmallPlot, box: QRectF) -> None:
        self.plot, self.box = plot, box
        self._low, self._high = float(plot.ys.min()), float(plot.ys.max())
        levels = self._low, self._high
        rounded = (precise(round(y, 2), 3) for y in levels)
        self._ticks = dict(
            zip(levels, cost_texts(*levels) if plot.tangent else rounded, strict=True)
        )
        left = 6 + max(map(QFontMetricsF(theme.font(10)).horizontalAdvance, self._ticks.values()))
        self._frame = box.adjusted(left, -12, 0, -TICK_HEIGHT)

    def point(self, x: float, y: float) -> QPointF:
        xs, inside = self.plot.xs, self._frame.adjusted(0, 8, 0, -8)
        across = (x - xs[0]) / ((xs[-1] - xs[0]) or 1)
        up = (y - self._low) / (self._high - self._low) if self._high > self._low else 0.5
        return QPointF(
            inside.left() + across * inside.width(), inside.bottom() - up * inside.height()
        )

    def draw(self, painter: QPainter) -> None:
        plot, colours = self.plot, theme.current()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.window))
        painter.drawRoundedRect(self._frame, 5, 5)
        self._draw_ticks(painter)
        painter.save()
        painter.setClipRect(self._frame)
        painter.setPen(QPen(QColor(colours.muted), 1.6))
        points = map(self.point, plot.xs, plot.ys, strict=True)
        painter.drawLines([QLineF(start, end) for start, end in pairwise(points)])
        if plot.points:
            self._draw_dots(painter, plot.points[0].values.ravel(), plot.points[1].ravel())
        if plot.tangent:
            x, y, slope = plot.tangent
            reach = (plot.xs[-1] - plot.xs[0]) / 2
            if slope:  # so that a steep line still ends near the frame
                reach = min(reach, (self._high - self._low) / abs(slope))
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawLine(*(self.point(x + side, y + side * slope) for side in (-reach, reach)))
            _draw_dot(painter, self.point(x, y))
        painter.restore()

    def draw_followed(self, painter: QPainter, index: Callable[[Axis], int]) -> None:
        if self.plot.points:
            xs, ys = self.plot.points
            cell = tuple(map(index, xs.axes))
            _draw_dot(painter, self.point(xs.values[cell], ys[cell]))

    def _draw_dots(self, painter: QPainter, xs: Array, ys: Array) -> None:
        """Of many, some at even ranks, which crowd just where all of them do."""
        ranks = np.linspace(0, len(xs) - 1, min(len(xs), MOST_DOTS)).round().astype(int)
        chosen = np.argsort(xs)[ranks]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(theme.current().accent, 0.55 if len(xs) <= 40 else 0.2))
        for point in map(self.point, xs[chosen], ys[chosen], strict=True):
            painter.drawEllipse(point, 3.5, 3.5)

    def _draw_ticks(self, painter: QPainter) -> None:
        plot, colours, frame, font = self.plot, theme.current(), self._frame, theme.font(10)
        for y, text in self._ticks.items():
            level = self.point(0, y).y()
            box = QRectF(self.box.left(), level - 7, frame.left() - self.box.left() - 4, 14)
            draw_text(painter, text, box, font, colours.muted, RIGHT)
        under = QRectF(frame.left(), frame.bottom(), frame.width(), TICK_HEIGHT)
        middle = plot.tangent[0] if plot.tangent else 0
        draw_text(painter, precise(plot.xs[0], 3), under, font, colours.muted, LEFT)
        draw_text(painter, f"{plot.names[0]} = {precise(middle, 3)}", under, font, colours.muted)
        draw_text(painter, precise(plot.xs[-1], 3), under, font, colours.muted, RIGHT)
        painter.setPen(QPen(QColor(colours.border), 1))
        painter.drawLine(
            QLineF(frame.center().x(), frame.top(), frame.center().x(), frame.bottom())
        )
        if plot.names[1]:
            side = QRectF(frame.center().x() + 2, frame.top(), 20, 24)
            draw_formula(painter, plot.names[1], side, 16, colours.muted)


def _draw_dot(painter: QPainter, point: QPointF) -> None:
    painter.setPen(QPen(QColor(theme.current().card), 1.5))
    painter.setBrush(QColor(theme.current().accent))
    painter.drawEllipse(point, 5.5, 5.5)
