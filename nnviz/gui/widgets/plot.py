"""Curves that are labelled at their ends, and tell their values to the pointer or the keys."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip

import pyqtgraph as pg  # isort: skip  (after PySide6, or it may pick another binding)

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.widgets import plot_marks as marks
from nnviz.gui.widgets.keys import ENTER_KEYS, FAR, MOVES, Key, take_keys, within
from nnviz.gui.widgets.parts import draw_text
from nnviz.gui.widgets.plot_frame import PlotFrame
from nnviz.gui.widgets.plot_model import Scale, Series

REACH = 24  # a point answers the pointer from this far
WIDTHS = {"faint": 1, "plain": 1.6, "bold": 2.2}
DASHES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
    "mixed": Qt.PenStyle.DashDotLine,
}
ZOOM_KEYS: dict[int, float] = {Key.Key_Plus: 2, Key.Key_Equal: 2, Key.Key_Minus: 0.5}
HOW_TO_READ = "Point at a curve, or use the arrow keys, for its values."
HOW_TO_ZOOM = "Drag a box, scroll, or press + and − to zoom."
HOW_TO_PICK = "Click a point, or press Enter, to go to it."


class Spot(NamedTuple):
    """A point of a series, by the number of each."""

    series: int
    point: int


class Plot(PlotFrame):
    """One that is `pickable` marks each point for a click, and does not zoom."""

    picked = Signal(float)  # the x of a point

    def __init__(self, name: str, pickable: bool = False, label_room: int = 8) -> None:
        super().__init__(can_zoom=not pickable)
        self.series: list[Series] = []
        self.ringed: float | None = None
        self.placeholder = ""  # shown while there is no curve
        self._pickable, self._label_room = pickable, label_room
        self._places: list[Array] = []
        self._lines: list[Any] = []
        self._pointer: QPointF | None = None
        self._keyed = Spot(FAR, FAR)  # the end of the top curve, however far that has come
        take_keys(self, name, f"{HOW_TO_READ}\n{HOW_TO_PICK if pickable else HOW_TO_ZOOM}")

    @property
    def pen_scale(self) -> float:
        """pyqtgraph's pens are measured in the screen's own pixels."""
        return float(self.magnification * self.devicePixelRatioF())

    def show_series(self, series: list[Series], x: Scale, y: Scale) -> None:
        """Later series are drawn over earlier ones."""
        series = [each for each in series if each.points]
        if (series, (x, y), self.look) == (self.series, self.scales, theme.current()):
            return
        self._show_lines(series, self.series if self.show_scales(x, y) else [])
        longest = max((marks.label_width(each) + 10 for each in series if each.label), default=0)
        room = max(self._label_room, 20 * math.ceil(longest / 20))
        if room != self.plotItem.layout.getContentsMargins()[2]:
            self.plotItem.layout.setContentsMargins(0, 0, room, 0)
        self.viewport().update()

    def show_placeholder(self, text: str) -> None:
        if text != self.placeholder:
            self.placeholder = text
            self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        """A presentation enlarges its font, and all of it is then drawn larger."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.parent():
            self.magnification = theme.magnification(self)
            self.resizeEvent(None)
            self._show_lines(self.series, [])

    def ring(self, x: float) -> None:
        if x != self.ringed:
            self.ringed = x
            self.viewport().update()

    def points_of(self, index: int) -> Array:
        """Of a series, in the scene."""
        return self.to_scene(self._places[index])

    # The pointer and the keys

    def viewportEvent(self, event: QEvent) -> bool:
        is_covering = event.type() == QEvent.Type.ToolTip and self._pointed_spot()
        return bool(is_covering or super().viewportEvent(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._pointer = None if event.buttons() else event.position() / self.magnification
        if spot := self._pointed_spot():
            QToolTip.hideText()
        can_pick = self._pickable and spot
        shape = Qt.CursorShape.PointingHandCursor if can_pick else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._pointer = None
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick(self._spot_at(event.position() / self.magnification))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, spot = event.key(), self._keyed_spot()
        if spot and key in MOVES:
            self._move(spot, *MOVES[key])
        elif spot and key in ZOOM_KEYS and self.can_zoom:
            if np.isfinite(place := self._places[spot.series][spot.point]).all():
                self.zoom_about(place, ZOOM_KEYS[key])
        elif key == Key.Key_0:
            self.unzoom()
        elif key in ENTER_KEYS:
            self._pick(spot)
        else:
            event.ignore()
        self.viewport().update()

    def _pick(self, spot: Spot | None) -> None:
        if spot and self._pickable:
            self.picked.emit(self.series[spot.series].points[spot.point][0])

    def _move(self, spot: Spot, down: int, across: int) -> None:
        """Sideways along a curve, and up or down to the nearest x on another."""
        if across:
            self._keyed = spot._replace(point=max(0, spot.point + across))
        else:
            other, x = (spot.series - down) % len(self.series), self._x_of(spot.series)[spot.point]
            self._keyed = Spot(other, int(abs(self._x_of(other) - x).argmin()))
        moved = self._keyed_spot()
        assert moved
        if np.isfinite(place := self._places[moved.series][moved.point]).all():
            self.reveal(place)
        self.setAccessibleDescription(", ".join(self._tell(moved)))

    def _x_of(self, index: int) -> Array:
        return np.array([x for x, _ in self.series[index].points])

    def _keyed_spot(self) -> Spot | None:
        if not (self.hasFocus() and self.series):
            return None
        index = within(self._keyed.series, len(self.series))
        return Spot(index, within(self._keyed.point, len(self.series[index].points)))

    def _pointed_spot(self) -> Spot | None:
        return self._spot_at(self._pointer) if self._pointer else None

    def _spot_at(self, pointer: QPointF) -> Spot | None:
        nearest, reach = None, float(REACH)
        for index in range(len(self.series)):
            points = self.points_of(index)
            distances = np.hypot(*(points - (pointer.x(), pointer.y())).T)
            distances[~self.in_view(points)] = np.inf
            if distances.min() <= reach:
                nearest, reach = Spot(index, int(distances.argmin())), float(distances.min())
        return nearest

    def _tell(self, spot: Spot) -> list[str]:
        assert self.scales
        series, (x, y) = self.series[spot.series], self.scales
        across, up = series.points[spot.point]
        is_estimate = series.tip == "hollow" and spot.point == len(series.points) - 1
        lines = [series.name or series.label, x.tell(across), y.tell(up) + " so far" * is_estimate]
        if series.has_range(spot.point):
            lines.append(" to ".join(map(y.tell, series.ranges[spot.point])))
        return lines

    # Drawing

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        self.draw_over_lines(painter)
        if not self.series:
            frame = self.getViewBox().sceneBoundingRect()
            marks.draw_placeholder(painter, self.placeholder, frame)
        elif spot := self._pointed_spot() or self._keyed_spot():
            place = self.points_of(spot.series)[[spot.point]]
            if self.in_view(place)[0]:
                series, point = self.series[spot.series], QPointF(*place[0])
                marks.draw_tip(painter, replace(series, weight="bold"), point, "hollow")
                marks.draw_note(painter, self._tell(spot), point, self.range)

    def draw_over_lines(self, painter: QPainter) -> None:
        """The tips, the labels and the title of the x axis."""
        if not self.scales:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        frame, ends = self.getViewBox().sceneBoundingRect(), []
        under = QRectF(frame.left(), self.range.height() - 15, frame.width(), 14)
        draw_text(painter, self.scales[0].title, under, theme.font(11), theme.current().muted)
        for index, series in enumerate(self.series):
            points = self.points_of(index)
            visible = np.flatnonzero(self.in_view(points)).tolist()
            self._draw_marks(painter, series, points, visible)
            if visible and series.label:
                ends.append((series, QPointF(*points[visible[-1]])))
        marks.draw_labels(painter, ends, frame.bottom())

    def _draw_marks(
        self, painter: QPainter, series: Series, points: Array, visible: list[int]
    ) -> None:
        last = len(points) - 1
        dotted = visible if self._pickable else [last - 1] if series.tip == "hollow" else []
        for number in sorted({*dotted, last}.intersection(visible)):
            x, point = series.points[number][0], QPointF(*points[number])
            if series.has_range(number):
                ends = self.to_scene(self.placed([(x, y) for y in series.ranges[number]]))
                painter.setPen(QPen(theme.faded(series.colour, 0.4), 4))
                painter.drawLine(QPointF(*ends[0]), QPointF(*ends[1]))
            if x == self.ringed:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(series.colour))
                radius = 4 if series.dash == "dashed" else 6.5  # both show where two coincide
                painter.drawEllipse(point, radius, radius)
            marks.draw_tip(painter, series, point, series.tip if number == last else "dot")

    def _show_lines(self, series: list[Series], drawn: list[Series]) -> None:
        while len(self._lines) < len(series):
            self._lines.append(pg.PlotCurveItem(antialias=True))
            self._places.append(np.empty((0, 2)))
            self.addItem(self._lines[-1], ignoreBounds=True)
        for index, line in enumerate(self._lines):
            line.setVisible(index < len(series))
        for index, each in enumerate(series):
            if drawn[index : index + 1] != [each]:
                places = self._places[index] = self.placed(each.points)
                places = places[:-1] if each.tip == "hollow" else places
                width, style = WIDTHS[each.weight] * self.pen_scale, DASHES[each.dash]
                pen = pg.mkPen(marks.colour_of(each), width=width, style=style)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                self._lines[index].setData(*places.T, pen=pen, antialias=True, connect="finite")
                # Far quicker for a wide line, but it would begin the dashes anew at each point.
                self._lines[index].setSegmentedLineMode(
                    "on" if each.dash == "solid" and width > 1 else "off"
                )
        self.series = series
