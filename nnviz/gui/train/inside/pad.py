"""A pad to draw a digit on, and that drawing as MNIST would have it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from nnviz.core.matrix import Array
from nnviz.data.mnist import SIDE
from nnviz.gui import theme
from nnviz.gui.widgets.keys import DELETE_KEYS, MOVES, Key, take_keys
from nnviz.gui.widgets.parts import draw_text

BOX = 20  # MNIST's digits just fit a square of this many pixels
PEN_WIDTH = 2.5  # which gives about as much ink as they have
PAD_PEN = 0.07  # of the pad's side
KEY_STEP = 0.1  # likewise
# The corner keys go slantwise, as they lie on a number pad.
PEN_MOVES = MOVES | {
    Key.Key_Home: (-1, -1),
    Key.Key_PageUp: (-1, 1),
    Key.Key_End: (1, -1),
    Key.Key_PageDown: (1, 1),
}
HOW_TO_DRAW = (
    "Draw a digit with the mouse, or with the arrow keys; Shift lifts the pen.\n"
    "A right click or Delete clears it."
)

Strokes = list[list[QPointF]]


def as_mnist(strokes: Strokes) -> Array:
    """Scaled to fit 20×20 pixels, with the centre of its ink in the middle of 28×28.

    The pen is applied after the scaling, so a small drawing is no fatter than a large one.
    """
    points = np.array([(point.x(), point.y()) for stroke in strokes for point in stroke])
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - PEN_WIDTH) / ((high - low).max() or 1)
    middle, centre = QPointF(*(low + high) / 2), QPointF(SIDE / 2, SIDE / 2)

    def inked(centre: QPointF) -> Array:
        image = QImage(SIDE, SIDE, QImage.Format.Format_Grayscale8)
        image.fill(0)
        with QPainter(image) as painter:
            scaled = [[(point - middle) * scale + centre for point in each] for each in strokes]
            _draw_strokes(painter, scaled, "white", PEN_WIDTH)
        pixels: Array = np.array(image.constBits()).reshape(SIDE, SIDE) / 255
        return pixels

    ink = inked(centre)
    down, across = (np.indices(ink.shape) * ink).sum(axis=(1, 2)) / ink.sum()
    return inked(centre + QPointF(round(SIDE / 2 - across), round(SIDE / 2 - down)))


class Pad(QWidget):
    """Square. Its strokes are in shares of its side, so they outlast a change of size."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.strokes: Strokes = []
        self._pen = QPointF(0.3, 0.2)  # where the keys draw
        take_keys(self, "Drawing pad", HOW_TO_DRAW)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def clear(self) -> None:
        self.strokes = []
        self._show_change()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.strokes.append([])
            self.mouseMoveEvent(event)
        else:
            self.clear()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes and event.buttons() & Qt.MouseButton.LeftButton:
            self.strokes[-1].append(_on_pad(event.position() / self.height()))
            self._show_change()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PEN_MOVES:
            down, across = PEN_MOVES[event.key()]
            start, self._pen = self._pen, _on_pad(self._pen + QPointF(across, down) * KEY_STEP)
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.strokes.append([start, self._pen])
            self._show_change()
        elif event.key() in DELETE_KEYS:
            self.clear()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedWidth(self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, box = theme.current(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.faint))
            painter.setBrush(QColor(colours.window))
            painter.drawRoundedRect(box, 6, 6)
            if not self.strokes:
                draw_text(painter, "Draw a digit here", box, theme.font(13), colours.waiting)
            scaled = [[point * self.height() for point in each] for each in self.strokes]
            _draw_strokes(painter, scaled, colours.text, PAD_PEN * self.height())
            if self.hasFocus():
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.drawEllipse(self._pen * self.height(), 4, 4)

    def _show_change(self) -> None:
        self.update()
        self.changed.emit()


def _on_pad(point: QPointF) -> QPointF:
    return QPointF(*np.clip((point.x(), point.y()), 0, 1))


def _draw_strokes(painter: QPainter, strokes: Strokes, colour: str, width: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    cap, join = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    painter.setPen(QPen(QColor(colour), width, c=cap, j=join))
    for stroke in strokes:
        if len(set(map(QPointF.toTuple, stroke))) == 1:
            painter.drawPoint(stroke[0])
        else:
            painter.drawPolyline(stroke)
