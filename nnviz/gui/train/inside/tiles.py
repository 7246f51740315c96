"""Examples as tiles to click."""

import math

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from nnviz.core.matrix import Array
from nnviz.data.picture import Picture
from nnviz.gui import theme
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.keys import ENTER_KEYS, MOVES, take_keys, within
from nnviz.gui.widgets.matrix import outline
from nnviz.gui.widgets.parts import draw_text
from nnviz.gui.widgets.pictures import draw_ink
from nnviz.text.numbers import precise

MOST_TILES = 200
LABEL_HEIGHT = 14
WIDEST = 190  # for a long label


class Tiles(Canvas):
    """As many as fit: images, or else the first inputs as numbers."""

    roomy_size = 200, 280
    clicked = Signal(int)

    def __init__(self, side: int) -> None:
        super().__init__()
        self._side, self._keyed = side, 0
        self.show_examples(None, None, [])
        self.setMouseTracking(True)
        take_keys(
            self, "Examples", "Click an example to step through it, or use the arrows and Enter"
        )

    def show_examples(self, X: Array | None, picture: Picture | None, labels: list[str]) -> None:
        self.X, self._picture, self.labels = X, picture, labels
        self.update()

    def boxes(self) -> list[QRectF]:
        area, below = self.area, LABEL_HEIGHT * bool(self.labels)
        side = self._side if self._picture else max(self._side, 44)
        down = max(1, round(area.height() / (side + below)))
        height = area.height() / down
        widths = map(QFontMetricsF(theme.font(11)).horizontalAdvance, set(self.labels))
        pitch = max(height - below, min(max(widths, default=0) + 8, WIDEST))
        across = max(1, math.floor(area.width() / pitch))
        width = area.width() / across
        count = min(across * down, 0 if self.X is None else len(self.X))
        return [
            QRectF(i % across * width, i // across * height, width, height) for i in range(count)
        ]

    def draw(self, painter: QPainter) -> None:
        self.draw_page(painter, marked=False)
        if self.hasFocus() and (boxes := self.boxes()):
            box = boxes[within(self._keyed, len(boxes))].adjusted(1, 1, -1, -1)
            outline(painter, box, QPen(QColor(theme.current().accent), 2))

    def draw_page(self, painter: QPainter, marked: bool) -> None:
        colours = theme.current()
        for index, box in enumerate(self.boxes()):
            assert self.X is not None
            side = min(box.width(), box.height() - LABEL_HEIGHT * bool(self.labels)) - 2
            square = QRectF(box.center().x() - side / 2, box.top() + 1, side, side)
            if self._picture:
                draw_ink(painter, self._picture.images(self.X[index]), square)
            else:
                _draw_numbers(painter, self.X[index], square)
            if self.labels:
                under = QRectF(box.left(), square.bottom(), box.width(), LABEL_HEIGHT)
                draw_text(painter, self.labels[index], under, theme.font(11), colours.text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.show_clickable(self._tile_at(event) is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._tile_at(event)) is not None:
            self.clicked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        boxes = self.boxes()
        index = within(self._keyed, len(boxes))
        if boxes and event.key() in MOVES:
            down, across = MOVES[event.key()]
            in_a_row = sum(not box.top() for box in boxes)
            self._keyed = within(index + down * in_a_row + across, len(boxes))
            self.setAccessibleDescription(" ".join(self.labels[self._keyed :][:1]))
            self.update()
        elif boxes and event.key() in ENTER_KEYS:
            self.clicked.emit(index)
        else:
            event.ignore()

    def _tile_at(self, event: QMouseEvent) -> int | None:
        point = self.point_of(event)
        return next((index for index, box in enumerate(self.boxes()) if box.contains(point)), None)


def _draw_numbers(painter: QPainter, inputs: Array, square: QRectF) -> None:
    colours = theme.current()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.window))
    painter.drawRoundedRect(square, 4, 4)
    lines = [precise(round(value, 2), 3) for value in inputs[:2].tolist()] + ["…"] * (
        len(inputs) > 2
    )
    for index, line in enumerate(lines):
        middle = square.center().y() + (index - len(lines) / 2) * 12
        box = QRectF(square.left(), middle, square.width(), 12)
        draw_text(painter, line, box, theme.font(10), colours.text)
