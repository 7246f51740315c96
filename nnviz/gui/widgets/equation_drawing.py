"""An equation laid out in an area: its still picture, and the marks that go on top."""

from collections.abc import Hashable, Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from nnviz.core.matrix import Region
from nnviz.gui import theme
from nnviz.gui.widgets.equation import FORMULA_HEIGHT, SIGN_SIZE, Equation, Marks, arrange
from nnviz.gui.widgets.faults import draw_faults
from nnviz.gui.widgets.formula import draw_formula, formula_width
from nnviz.gui.widgets.matrix import HEADER, MatrixFigure, match_numbers, outline
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.parts import LEFT, RIGHT, draw_text
from nnviz.gui.widgets.pictures import PictureFigure, draw_line_as_image
from nnviz.gui.widgets.small_plot import PlotFigure, SmallPlot
from nnviz.gui.widgets.zoom import Zoom, readable_shape
from nnviz.text.numbers import shape_text

FORMULA_SIZE, CORNER_WIDTH = 24, 235
SMALLEST_MARK = 5

Figure = MatrixFigure | PictureFigure


class EquationDrawing:
    def __init__(self, equation: Equation, area: QRectF, zoom: Zoom) -> None:
        self.equation, self._area, self._zoom = equation, area, zoom
        self._corner_width = min(CORNER_WIDTH, area.width() / 4)
        self._places = dict(zip(equation.items, arrange(equation, area), strict=True))
        self._panels = {item: at for item, at in self._places.items() if isinstance(item, Panel)}
        self.plots = [
            PlotFigure(item, at.box)
            for item, at in self._places.items()
            if isinstance(item, SmallPlot)
        ]
        zoom.measure(
            pair
            for panel, at in self._panels.items()
            for pair in zip(
                panel.axes, readable_shape(at.box.width(), at.box.height()), strict=True
            )
        )
        self.figures: dict[Hashable, Figure] = {}

    def follow_zoom(self) -> None:
        self.figures = {
            panel.key: PictureFigure(panel, at.box)
            if panel.as_pictures
            else MatrixFigure(panel, at.box, *map(self._zoom.shown, panel.axes))
            for panel, at in self._panels.items()
        }
        match_numbers(self.matrices)

    @property
    def matrices(self) -> list[MatrixFigure]:
        return [figure for figure in self.figures.values() if isinstance(figure, MatrixFigure)]

    @property
    def is_zoomed(self) -> bool:
        return any(len(self._zoom.shown(axis)) < axis.size for axis in self._zoom.axes)

    def figure_at(self, point: QPointF) -> Figure | None:
        return next((each for each in self.figures.values() if each.box.contains(point)), None)

    def draw_still(self, painter: QPainter) -> None:
        colours, width = theme.current(), self._area.width()
        top = QRectF(self._corner_width, 0, width - 2 * self._corner_width, FORMULA_HEIGHT - 4)
        draw_formula(painter, self.equation.formula, top, FORMULA_SIZE, colours.text)
        for panel, place in self._panels.items():
            self.figures[panel.key].draw(painter, place.label_width)
            _draw_footer(painter, place.footer, panel.symbol, shape_text(panel.axes.shape))
            _draw_caption(painter, place.footer.adjusted(0, 25, 0, 0), panel.caption)
        for matrix in self.matrices:
            draw_faults(painter, matrix)
        for figure in self.plots:
            figure.draw(painter)
            _draw_plot_footer(painter, figure.plot, self._places[figure.plot].footer)
        for sign, place in zip(self.equation.signs, self._places.values(), strict=False):
            if sign == "|":
                x = round(place.sign.center().x()) + 0.5
                painter.setPen(QPen(QColor(colours.faint), 1))
                painter.drawLine(QLineF(x, place.sign.top() - HEADER, x, place.footer.bottom()))
            elif sign:
                draw_formula(painter, sign, place.sign, SIGN_SIZE, colours.muted)

    def draw_note(self, painter: QPainter) -> None:
        colours, width = theme.current(), self._area.width()
        beside = (width - formula_width(self.equation.formula, FORMULA_SIZE)) / 2
        room = max(self._corner_width, beside)
        corner = QRectF(width - room + 8, 0, room - 8, 17)
        draw_text(painter, self.equation.note, corner, theme.font(12), colours.text, RIGHT)

    def draw_images(self, painter: QPainter, marks: Marks) -> None:
        for panel, place in self._panels.items():
            if not place.image.isEmpty():
                draw_line_as_image(painter, panel, place.image, marks.focus_index)

    def draw_marks(self, painter: QPainter, marks: Marks, dim_the_rest: bool) -> None:
        self.draw_sources(painter, marks.sources, dim_the_rest)
        for key in marks.followed:
            figure = self.figures[key]
            box = figure.cell_box(*(marks.cell or map(marks.focus_index, figure.panel.axes)))
            # A rim, because the accent alone is lost on a heat map's blue.
            for colour, width in ((theme.current().card, 4.6), (theme.current().accent, 2.4)):
                outline(painter, visible(box), QPen(QColor(colour), width))
        for plot in self.plots:
            plot.draw_followed(painter, marks.focus_index)

    def draw_sources(
        self, painter: QPainter, sources: Mapping[Hashable, Region], dim_the_rest: bool
    ) -> None:
        colours = theme.current()
        for key, region in sources.items():
            figure = self.figures[key]
            box = visible(figure.cell_box(*region))
            if dim_the_rest:
                rest = QPainterPath()
                rest.addRect(figure.box)
                rest.addRect(box & figure.box)
                painter.fillPath(rest, theme.faded(colours.card, 0.5))
            outline(
                painter,
                box,
                QPen(QColor(colours.text), 1.6 if min(box.width(), box.height()) > 9 else 1),
            )

    def draw_hint(self, painter: QPainter, has_keys: bool) -> None:
        if self.is_zoomed:
            hints = "drag to pan · Z shows it all", "Z shows it all · Esc frees the keys"
        elif not all(figure.cells or figure.panel.asked for figure in self.matrices):
            hints = "scroll, or press Z, for numbers", "Z for numbers · Esc frees the keys"
        else:
            hints = self.equation.hint, "Esc frees the arrow keys, to step"
        box = QRectF(0, 16 * bool(self.equation.note), self._area.width(), 17)
        draw_text(painter, hints[has_keys], box, theme.font(11), theme.current().muted, RIGHT)


def visible(box: QRectF) -> QRectF:
    """A cell of a heat map can be thinner than its own outline."""
    if box.isEmpty():
        return box
    across, down = (max(0, SMALLEST_MARK - side) / 2 for side in (box.width(), box.height()))
    return box.adjusted(-across, -down, across, down)


def _draw_footer(painter: QPainter, box: QRectF, symbol: str, shape: str) -> None:
    colours, font = theme.current(), theme.font(12, bold=True)
    symbol_width = formula_width(symbol, 18) + 1
    shape_width = QFontMetricsF(font).horizontalAdvance(shape) + 1
    left = box.center().x() - (symbol_width + 8 + shape_width) / 2
    draw_formula(painter, symbol, QRectF(left, box.top(), symbol_width, 26), 18, colours.text)
    shape_box = QRectF(left + symbol_width + 8, box.top() + 2, shape_width, 26)
    draw_text(painter, shape, shape_box, font, colours.muted, LEFT)


def _draw_caption(painter: QPainter, box: QRectF, caption: str) -> None:
    fits = QFontMetricsF(theme.font(12)).horizontalAdvance(caption) <= box.width()
    draw_text(painter, caption, box, theme.font(12 if fits else 10), theme.current().muted)


def _draw_plot_footer(painter: QPainter, plot: SmallPlot, box: QRectF) -> None:
    if plot.symbol:
        _draw_footer(painter, box, plot.symbol, "")
        _draw_caption(painter, box.adjusted(0, 25, 0, 0), plot.captions[0])
        return
    colours, font = theme.current(), theme.font(13, bold=True, aligned_digits=True)
    width = max(map(QFontMetricsF(font).horizontalAdvance, plot.captions)) + 2
    line = QRectF(box.center().x() - width / 2, box.top() + 3, width, 19)
    for caption, colour in zip(plot.captions, (colours.accent, colours.text), strict=True):
        draw_text(painter, caption, line, font, colour, RIGHT)
        line.translate(0, 19)
