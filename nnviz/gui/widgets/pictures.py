"""Rows and columns of pixels, and of their weights, drawn as the images that they are."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnviz.core.matrix import Array, Axis
from nnviz.data.picture import Picture
from nnviz.gui import theme
from nnviz.gui.widgets.matrix import HEADER, draw_image, outline
from nnviz.gui.widgets.panel import MOST_PICTURES, Panel
from nnviz.gui.widgets.parts import draw_text


def squares_in(box: QRectF, count: int) -> list[QRectF]:
    """As large as will fit, in rows about the middle of the box."""

    def side(across: int) -> float:
        return min(box.width() / across, box.height() / math.ceil(count / across))

    across = max(range(1, count + 1), key=side, default=1)
    pitch = side(across) if count else 0
    corner = box.center() - QPointF(across, math.ceil(count / across)) * pitch / 2
    return [
        QRectF(corner.x() + i % across * pitch, corner.y() + i // across * pitch, pitch, pitch)
        for i in range(count)
    ]


class PictureFigure:
    """A matrix whose rows are images, drawn as those images."""

    def __init__(self, panel: Panel, box: QRectF) -> None:
        assert panel.picture and panel.pictures is not None
        self.panel, self.box, self._picture = panel, box, panel.picture
        self._pictures = panel.pictures[:MOST_PICTURES]
        self._squares = squares_in(box, len(self._pictures))

    def cell_box(self, rows: int | slice, columns: int | slice) -> QRectF:
        """A pixel is too small to mark, so this is its whole picture."""
        if isinstance(rows, slice):
            return self.box
        return self._squares[rows].adjusted(2, 2, -2, -2) if rows < len(self._squares) else QRectF()

    def cell_at(self, point: QPointF) -> tuple[int, int]:
        distances = [(square.center() - point).manhattanLength() for square in self._squares]
        row = distances.index(min(distances))
        return row, pixel_at(self.cell_box(row, 0), self._picture, point)

    def draw(self, painter: QPainter, label_width: float) -> None:
        for row, pixels in enumerate(self._pictures):
            draw_ink(painter, pixels, self.cell_box(row, 0))


def draw_line_as_image(
    painter: QPainter, panel: Panel, box: QRectF, index: Callable[[Axis], int]
) -> None:
    """The row or column in focus, with the pixel in focus ringed."""
    assert panel.picture and panel.pixel_axis is not None
    pixels, lines = panel.axes[panel.pixel_axis], panel.axes[1 - panel.pixel_axis]
    values = (panel.values if panel.pixel_axis else panel.values.T)[index(lines), pixels.bias :]
    image, colours = panel.picture.images(values), theme.current()
    if lines.of == "examples":
        draw_ink(painter, image, box)
    else:
        draw_image(painter, theme.signed_image(image, float(abs(image).max())), box)
    title = panel.entry(lines, index(lines)) + " as an image" * (box.width() > 100)
    above = QRectF(box.left() - 8, box.top() - HEADER, box.width() + 16, HEADER - 2)
    draw_text(painter, title, above, theme.font(11), colours.muted)
    if (pixel := index(pixels) - pixels.bias) >= 0:
        outline(painter, pixel_box(box, panel.picture, pixel), QPen(QColor(colours.accent), 1.5))


def pixel_box(box: QRectF, picture: Picture, pixel: int) -> QRectF:
    (row, column), side = picture.place(pixel), box.width() / picture.side
    square = QRectF(box.left() + column * side, box.top() + row * side, side, side)
    return square.adjusted(-1.5, -1.5, 1.5, 1.5)


def pixel_at(box: QRectF, picture: Picture, point: QPointF) -> int:
    offset = (point - box.topLeft()) * picture.side / box.width()
    row, column = (min(max(int(each), 0), picture.side - 1) for each in (offset.y(), offset.x()))
    return picture.pixel(row, column)


def draw_ink(painter: QPainter, pixels: Array, box: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.current().window))
    painter.drawRoundedRect(box, 4, 4)
    draw_image(painter, theme.ink_image(pixels), box)
