"""A digit drawn by hand, and what each layer makes of it."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLayout, QWidget

from nnviz.core.matrix import Array
from nnviz.core.notation import THETA
from nnviz.data.mnist import DIGITS
from nnviz.gui import theme
from nnviz.gui.train import copies
from nnviz.gui.train.inside.pad import Pad, as_mnist
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.matrix import draw_image
from nnviz.gui.widgets.parts import LEFT, RIGHT, draw_text, plain_button, row
from nnviz.gui.widgets.pictures import draw_ink, squares_in
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import number_format
from nnviz.training.inspection import activations

TITLE_HEIGHT, GAP = 16, 10
MOST_HIDDEN_LAYERS, MOST_DOTS = 3, 150


class LayersPicture(Canvas):
    """The input image, each hidden layer's activations, and the outputs as bars."""

    roomy_size = 340, 180

    def __init__(self) -> None:
        super().__init__()
        self.pixels: Array | None = None
        self.layers: list[Array] = []
        self.side, self.classes = 0, tuple[str, ...]()
        self.setAccessibleName("The network’s reading")
        self.setToolTip("Your digit as the network gets it, and each layer’s activations")

    def draw(self, painter: QPainter) -> None:
        area = self.area
        width = (area.width() - 2 * GAP) * 0.27
        inputs = QRectF(0, 0, width, area.height())
        hidden = inputs.translated(width + GAP, 0)
        outputs = QRectF(
            hidden.right() + GAP, 0, area.width() - hidden.right() - GAP, area.height()
        )
        self._draw_input(painter, _titled(painter, inputs, f"input, {self.side}×{self.side}"))
        shown = list(enumerate(self.layers[:-1], 2))[-MOST_HIDDEN_LAYERS:]
        for place, (number, values) in enumerate(shown):
            height = hidden.height() / len(shown)
            box = QRectF(hidden.left(), place * height, width, height)
            self._draw_units(painter, _titled(painter, box, THETA.symbol(f"a{number}")), values)
        if self.layers:
            title = f"outputs {THETA.symbol(f'a{len(self.layers) + 1}')}"
            self._draw_outputs(painter, _titled(painter, outputs, title), self.layers[-1])

    def _draw_input(self, painter: QPainter, box: QRectF) -> None:
        pixels = np.zeros((1, 1)) if self.pixels is None else self.pixels
        draw_ink(painter, pixels, squares_in(box, 1)[0])

    def _draw_units(self, painter: QPainter, box: QRectF, values: Array) -> None:
        limit = max(1, float(abs(values).max()))
        if len(values) > MOST_DOTS:
            side = math.ceil(math.sqrt(len(values)))
            grid = np.pad(values, (0, side**2 - len(values))).reshape(side, side)
            draw_image(painter, theme.signed_image(grid, limit), squares_in(box, 1)[0])
            return
        painter.setPen(Qt.PenStyle.NoPen)
        fills = theme.signed_colours(values, limit).tolist()
        for square, fill in zip(squares_in(box, len(values)), fills, strict=True):
            radius = min(square.width() * 0.42, 9)
            painter.setBrush(QColor(fill))
            painter.drawEllipse(square.center(), radius, radius)

    def _draw_outputs(self, painter: QPainter, box: QRectF, values: Array) -> None:
        colours, pitch = theme.current(), box.height() / len(values)
        write, limit = number_format(np.append(values, 0.5), 2), max(1, float(values.max()))
        for digit, value in enumerate(values.tolist()):
            line = QRectF(box.left(), box.top() + digit * pitch, box.width(), pitch)
            wins = self.pixels is not None and digit == values.argmax()
            font, colour = theme.font(11, wins, True), colours.accent if wins else colours.muted
            draw_text(painter, self.classes[digit], line, font, colour, LEFT)
            track = line.adjusted(13, pitch * 0.2, -34, -pitch * 0.2)
            painter.fillRect(track, QColor(colours.window))
            if self.pixels is not None:
                draw_text(painter, write(value), line, font, colour, RIGHT)
                track.setWidth(track.width() * max(0, value) / limit)
                painter.fillRect(track, QColor(colours.accent if wins else colours.faint))


def _titled(painter: QPainter, box: QRectF, title: str) -> QRectF:
    """Returns the room under the title."""
    above = QRectF(box.left(), box.top(), box.width(), TITLE_HEIGHT)
    draw_text(painter, title, above, theme.font(11), theme.current().muted)
    return box.adjusted(0, TITLE_HEIGHT, 0, 0)


class DrawingView(InsideView):
    title, help = "Draw", "Draw a digit, and see it read"

    @staticmethod
    def suits(lesson: Lesson) -> bool:
        return bool(lesson.data.picture) and set(lesson.data.classes or "?") <= {*DIGITS, "10"}

    def build(self) -> tuple[QLayout, list[QWidget]]:
        self.pad, self.picture = Pad(), LayersPicture()
        self.pad.changed.connect(self.refresh)
        self.clear_button = plain_button("Clear", "small")
        self.clear_button.setToolTip("Wipe the pad")
        self.clear_button.clicked.connect(self.pad.clear)
        self.step_button = plain_button("Step through it", "small")
        self.step_button.setToolTip("Open this digit in the Step tab, with these weights")
        self.step_button.clicked.connect(self._open)
        return row(self.pad, self.picture, grow=self.picture), [self.clear_button, self.step_button]

    @property
    def reading(self) -> int:
        return int(self.picture.layers[-1].argmax())

    def refresh(self) -> None:
        moment, picture, data = self.moment, self.picture, self.moment.lesson.data
        assert data.picture and data.classes
        self._inputs = data.picture.rows(as_mnist(self.pad.strokes)) if self.pad.strokes else None
        picture.pixels = None if self._inputs is None else data.picture.images(self._inputs)
        picture.side, picture.classes = data.picture.side, data.classes
        if self._inputs is None:
            picture.layers = [np.zeros(size) for size in moment.lesson.network.sizes[1:]]
            self.say("A drawing is scaled and centred as MNIST’s digits are.")
        else:
            layers = activations(moment, self._inputs[np.newaxis])
            picture.layers = [each[:, 0].astype(float) for each in layers]
            self.say(f"It reads your digit as {data.classes[self.reading]}.")
        for button in (self.clear_button, self.step_button):
            button.setEnabled(picture.pixels is not None)
        picture.update()

    def _open(self) -> None:
        assert self._inputs is not None
        self.opened.emit(copies.drawn_digit(self.moment, self._inputs, self.reading))
