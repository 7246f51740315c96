"""A figure as it is at one moment, cut to its ink, as PNG or SVG."""

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPicture, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLabel, QWidget

from nnviz.gui import theme
from nnviz.gui.out.figures import Figure
from nnviz.gui.out.plot_page import draw_plot
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.page import PagePainter
from nnviz.gui.widgets.parts import LEFT, draw_text
from nnviz.gui.widgets.plot import Plot

SHARPNESS = 3  # pixels of the file for each one on an ordinary screen
MARGIN, GAP, TITLE_HEIGHT, CAPTION_HEIGHT = 14, 8, 19, 16
NARROWEST = 340  # for the words about a small drawing
METRES_PER_INCH = 0.0254


class Picture:
    """Recorded at once, so that a run can go on while the user chooses a file."""

    def __init__(self, figure: Figure) -> None:
        self._name, self._paper = figure.name, QColor(theme.current().card)
        self._recording = QPicture()
        window = figure.card.window()
        with _painter(self._recording) as painter:
            for part in figure.parts:
                _draw_part(painter, part, part.mapTo(window, QPoint()), figure.is_marked)
        body, self._words = self._ink(window.size()), QPicture()
        scale = max(map(_magnification, figure.parts))
        grown = QTransform.fromScale(scale, scale)
        with _painter(self._words) as painter:
            painter.scale(scale, scale)
            unscaled = grown.inverted()[0].mapRect(body)
            box = grown.mapRect(_draw_words(painter, figure.title(), figure.caption(), unscaled))
        self._box = (box + QMarginsF(*[MARGIN] * 4)).toAlignedRect()

    def image(self) -> QImage:
        image = QImage(self._box.size() * SHARPNESS, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._play(painter)
        # So that a slide or a page takes it at its size on the screen.
        dots = round(96 * SHARPNESS / METRES_PER_INCH)
        image.setDotsPerMeterX(dots)
        image.setDotsPerMeterY(dots)
        return image

    def png(self) -> bytes:
        self.image().save(file := QBuffer(), "PNG")  # type: ignore[call-overload]
        return bytes(file.data().data())

    def svg(self) -> bytes:
        page = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the tiny one cannot clip
        page.setOutputDevice(file := QBuffer())
        page.setResolution(self._recording.logicalDpiX())
        page.setSize(self._box.size())
        page.setViewBox(QRect(QPoint(), self._box.size() * SHARPNESS))
        page.setTitle(self._name)
        page.setDescription("A figure from nnviz")
        with QPainter(page) as painter:
            self._play(painter)
        return bytes(file.data().data())

    def _play(self, painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), self._box.size() * SHARPNESS), self._paper)
        for recording in (self._recording, self._words):
            painter.drawPicture(-self._box.topLeft() * SHARPNESS, recording)

    def _ink(self, size: QSize) -> QRectF:
        """The box round all that was drawn, without the card's spare room."""
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(self._paper)
        with QPainter(image) as painter:
            painter.scale(1 / SHARPNESS, 1 / SHARPNESS)
            painter.drawPicture(0, 0, self._recording)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(size.height(), size.width())
        rows, columns = np.nonzero(pixels != self._paper.rgb())
        if not len(rows):
            return QRectF(0, 0, 1, 1)
        return QRectF(
            *map(float, (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1))
        )


def _painter(recording: QPicture) -> PagePainter:
    painter = PagePainter(recording)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(SHARPNESS, SHARPNESS)
    return painter


def _magnification(part: QWidget) -> float:
    return part.zoom if isinstance(part, Canvas) else getattr(part, "magnification", 1.0)


def _draw_part(painter: QPainter, part: QWidget, corner: QPoint, is_marked: bool) -> None:
    painter.save()
    painter.translate(corner)
    if isinstance(part, Canvas):
        painter.scale(part.zoom, part.zoom)
        part.draw_page(painter, is_marked)
    elif isinstance(part, Plot):
        draw_plot(painter, part)
    elif isinstance(part, QLabel):
        colour = part.palette().windowText().color()
        draw_text(painter, part.text(), QRectF(part.rect()), part.font(), colour, part.alignment())
    painter.restore()


def _draw_words(painter: QPainter, title: str, caption: str, body: QRectF) -> QRectF:
    """Over and under the body. Returns the box round all three."""
    colours, whole, width = theme.current(), body, max(body.width(), NARROWEST)
    large, small = theme.font(14, bold=True), theme.font(12)
    titles = _lines(title, large, width)
    for lines, font, colour, top, height in (
        (titles, large, colours.text, body.top() - GAP - TITLE_HEIGHT * len(titles), TITLE_HEIGHT),
        (_lines(caption, small, width), small, colours.muted, body.bottom() + GAP, CAPTION_HEIGHT),
    ):
        for number, line in enumerate(lines):
            length = QFontMetricsF(font).horizontalAdvance(line) + 1
            box = QRectF(body.left(), top + number * height, length, height)
            draw_text(painter, line, box, font, colour, LEFT)
            whole = whole.united(box)
    return whole


def _lines(text: str, font: QFont, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and QFontMetricsF(font).horizontalAdvance(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
