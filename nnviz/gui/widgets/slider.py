"""Sliders whose handle jumps to a click, and follows the mouse at once."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from nnviz.gui import theme
from nnviz.gui.widgets.parts import draw_text


class Slider(QAbstractSlider):
    handle_radius = 7
    track_width = 5
    inset = 12
    tallness = 22

    def __init__(self, name: str) -> None:
        super().__init__()
        self._past_the_end = False
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(80, self.tallness)

    def show_value(self, value: int) -> None:
        """Without a signal. A value past the end leaves the handle at the end."""
        self._past_the_end = value > self.maximum()
        with QSignalBlocker(self):
            self.setValue(value)
        self.update()

    def show_maximum(self, maximum: int) -> None:
        """Without a signal, even if the handle has to move."""
        with QSignalBlocker(self):
            self.setMaximum(maximum)

    def point_of(self, value: int) -> QPointF:
        """Before the slider is magnified, as it is with its text in a presentation."""
        length = self.width() / theme.magnification(self) - 2 * self.inset
        return QPointF(self.inset + self._share_of(value) * length, self.handle_radius + 4)

    def _share_of(self, value: int) -> float:
        return value / max(1, self.maximum())

    def _stops(self) -> list[int]:
        return list(range(self.maximum() + 1))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.setMinimumHeight(round(self.tallness * theme.magnification(self)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = event.position().x() / theme.magnification(self)
            self.setValue(min(self._stops(), key=lambda stop: abs(self.point_of(stop).x() - x)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        start, handle, end = map(self.point_of, (self.minimum(), self.value(), self.maximum()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(theme.magnification(self), theme.magnification(self))
            for colour, until in ((colours.border, end), (colours.accent, handle)):
                painter.setPen(QPen(QColor(colour), self.track_width, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, until)
            self._draw_scale(painter)
            painter.setPen(QPen(QColor(colours.accent), 3))
            painter.setBrush(QColor(colours.accent_wash if self.hasFocus() else colours.card))
            painter.drawEllipse(handle, self.handle_radius, self.handle_radius)

    def _draw_scale(self, painter: QPainter) -> None:
        """A plain slider has none."""


class LogSlider(Slider):
    """Holds any whole number in its range, but the mouse and the keys go from stop to stop."""

    handle_radius = 11
    track_width = 7
    inset = 20
    tallness = 50

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.show_stops([1])
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(420)
        self.actionTriggered.connect(self._snap_step)

    def show_stops(self, stops: list[int]) -> None:
        self._round_values = stops
        with QSignalBlocker(self):
            self.setRange(stops[0], stops[-1])
        self.update()

    def _share_of(self, value: int) -> float:
        return math.log(value / self.minimum()) / (math.log(self.maximum() / self.minimum()) or 1)

    def _stops(self) -> list[int]:
        return self._round_values

    def _snap_step(self) -> None:
        """Qt has just proposed a position, for a key or the wheel."""
        proposed, value = self.sliderPosition(), self.value()
        if proposed > value:
            self.setSliderPosition(min(stop for stop in self._stops() if stop >= proposed))
        elif proposed < value:
            self.setSliderPosition(max(stop for stop in self._stops() if stop <= proposed))

    def _draw_scale(self, painter: QPainter) -> None:
        colours = theme.current()
        for stop in self._stops():
            point, chosen = self.point_of(stop), stop == self.value() and not self._past_the_end
            box = QRectF(point.x() - self.inset, point.y() + 16, 2 * self.inset, 18)
            colour = colours.accent if chosen else colours.muted
            draw_text(painter, str(stop), box, theme.font(12, bold=chosen), colour)
