"""The network as units and edges: colour for sign, width for size."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPen

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.formula import draw_formula
from nnviz.gui.widgets.graph_model import FEW_EDGES, Edges, Graph, LayerPlaces, Spot, place_layers
from nnviz.gui.widgets.graph_units import draw_layer, draw_pill
from nnviz.gui.widgets.parts import draw_text

FOOTER = 28
LABEL_HEIGHT = 17
UNIT_CLEARANCE = 36
EDGE_REACH = 6  # a thin edge can be pointed at from this far
ARRIVAL = 0.8  # of an animation, when the signals reach their units


class Stroke(NamedTuple):
    """One edge as it is drawn: from the unit of Θ's `column` to the unit of its `row`."""

    row: int
    column: int
    line: QLineF
    colour: str
    width: float
    change: float


class GraphView(Canvas):
    roomy_size = 800, 300
    pointed = Signal(object)  # a Spot, or None
    clicked = Signal(object)
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.graph, self._progress = Graph([], [], []), 1.0
        self.setMinimumSize(380, 150)
        self.setMouseTracking(True)
        self.setAccessibleName("Network graph")

    def show_graph(self, graph: Graph) -> None:
        self.graph = graph
        self.update()

    def show_progress(self, progress: float) -> None:
        self._progress = progress
        if any(edges.flow for edges in self.graph.edges):
            self.update()

    def places(self) -> list[LayerPlaces]:
        return place_layers(self.graph.layers, self.area.adjusted(0, 2, 0, -FOOTER))

    def strokes(self, gap: int, places: list[LayerPlaces], cells: list[int]) -> list[Stroke]:
        edges, start, end = self.graph.edges[gap], places[gap], places[gap + 1]
        values = edges.values.flat[cells]
        widest = 5 if edges.values.size <= FEW_EDGES else 1.8
        widths = widest * (0.08 + 0.92 * _shares(values, edges.limit))
        moved = values - (values if edges.before is None else edges.before.flat[cells])
        changes = _shares(moved, float(abs(moved).max(initial=0)))
        strokes = []
        for cell, value, width, change in zip(
            cells, values.tolist(), widths.tolist(), changes.tolist(), strict=True
        ):
            row, column = divmod(cell, edges.values.shape[1])
            line = QLineF(start.point(column), end.point(row + end.layer.has_bias))
            strokes.append(Stroke(row, column, line, theme.sign_colour(value), width, change))
        return strokes

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if spot := self._spot_at(self.point_of(event)):
            self.clicked.emit(spot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._spot_at(self.point_of(event)):
            self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._spot_at(self.point_of(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def draw(self, painter: QPainter) -> None:
        places = self.places()
        labelled = [self._draw_edges(painter, gap, places) for gap in range(len(places) - 1)]
        on_their_way = self._progress < ARRIVAL and any(edges.flow for edges in self.graph.edges)
        for layer in places:
            if on_their_way and layer.layer.active:
                layer.layer = replace(layer.layer, values=None, bias_value=None)
            draw_layer(painter, layer, is_first=layer is places[0])
        for edges, strokes in zip(self.graph.edges, labelled, strict=True):
            _draw_edge_numbers(painter, edges, strokes)
        self._draw_symbols(painter, places)

    def draw_page(self, painter: QPainter, marked: bool) -> None:
        graph, progress = self.graph, self._progress
        self.graph, self._progress = graph if marked else _unmarked(graph), 1
        self.draw(painter)
        self.graph, self._progress = graph, progress

    def _spot_at(self, point: QPointF) -> Spot | None:
        places = self.places()
        for number, layer in enumerate(places, 1):
            if (unit := layer.unit_at(point)) is not None:
                return Spot(number, unit)
        for gap, (start, end) in enumerate(pairwise(places)):
            if start.x < point.x() < end.x:
                strokes = self.strokes(gap, places, self.graph.edges[gap].drawn)
                nearest = min(strokes, key=lambda stroke: _distance(stroke.line, point))
                if _distance(nearest.line, point) <= EDGE_REACH:
                    return Spot(gap + 1, nearest.column - 1, nearest.row)
        return None

    def _draw_edges(self, painter: QPainter, gap: int, places: list[LayerPlaces]) -> list[Stroke]:
        """Returns the lit edges, if there is room for their numbers."""
        edges, colours = self.graph.edges[gap], theme.current()
        strokes, lit = (
            self.strokes(gap, places, cells) for cells in (edges.drawn, self.graph.lit[gap])
        )
        crowded = len(strokes) > FEW_EDGES
        for stroke in strokes:
            if stroke.change:
                glow = theme.faded(colours.accent, 0.22 * stroke.change)
                painter.setPen(QPen(glow, stroke.width + 8 * stroke.change))
                painter.drawLine(stroke.line)
        opacity = edges.opacity * (0.55 if crowded else 1) * (0.5 if lit else 1)
        for group, strength, least in ((strokes, opacity, 0), (lit, 1, 2 if len(lit) == 1 else 1)):
            for stroke in group:
                painter.setPen(QPen(theme.faded(stroke.colour, strength), max(stroke.width, least)))
                painter.drawLine(stroke.line)
        if edges.flow and self._progress < ARRIVAL:
            share = self._progress / ARRIVAL
            _draw_signals(painter, strokes, share if edges.flow > 0 else 1 - share)
            return []
        return lit

    def _draw_symbols(self, painter: QPainter, places: list[LayerPlaces]) -> None:
        colours = theme.current()
        pitch = places[1].x - places[0].x

        # A deep network has room only for the symbols of this step.
        crowded = pitch < 70
        symbols = [(place.layer.symbol, place.x, place.layer.active) for place in places] + [
            (edges.symbol, place.x + pitch / 2, edges.active)
            for place, edges in zip(places, self.graph.edges, strict=False)
        ]
        shown = [each for each in symbols if each[2]][:1] if crowded else symbols
        width = 120 if crowded else pitch / 2
        for symbol, x, active in shown:
            box = QRectF(x - width / 2, self.area.height() - FOOTER + 4, width, FOOTER - 4)
            draw_formula(painter, symbol, box, 17, colours.accent if active else colours.muted)


def _unmarked(graph: Graph) -> Graph:
    layers = [replace(each, lit=each.lit & False, followed=None) for each in graph.layers]
    return replace(graph, layers=layers, lit=[[] for _ in graph.lit])


def _shares(values: Array, limit: float) -> Array:
    return abs(values) / (limit or 1)


def _distance(line: QLineF, point: QPointF) -> float:
    offset = point - line.p1()
    return abs(line.dx() * offset.y() - line.dy() * offset.x()) / line.length()


def _draw_signals(painter: QPainter, strokes: list[Stroke], share: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for stroke in strokes:
        painter.setBrush(QColor(stroke.colour))
        radius = 1.4 + stroke.width * 0.8
        painter.drawEllipse(stroke.line.pointAt(share), radius, radius)


def _draw_edge_numbers(painter: QPainter, edges: Edges, strokes: list[Stroke]) -> None:
    """Where the edges of one unit have fanned out, if there is room between them."""
    if (
        not strokes
        or min(len({each.row for each in strokes}), len({each.column for each in strokes})) > 1
    ):
        return
    write, font = edges.write, theme.font(11, bold=True)
    texts = [write(edges.values[each.row, each.column]) for each in strokes]
    if edges.before is not None:
        old = (write(edges.before[each.row, each.column]) for each in strokes)
        texts = [f"{before} → {after}" for before, after in zip(old, texts, strict=True)]
    widths = [QFontMetricsF(font).horizontalAdvance(text) + 12 for text in texts]
    share = max(0.34, (max(widths) / 2 + UNIT_CLEARANCE) / strokes[0].line.dx())
    from_one_start = len(strokes) > 1 and strokes[0].column == strokes[1].column
    points = [each.line.pointAt(1 - share if from_one_start else share) for each in strokes]
    if share > 0.5 or any(abs(a.y() - b.y()) < LABEL_HEIGHT for a, b in pairwise(points)):
        return
    for stroke, text, width, point in zip(strokes, texts, widths, points, strict=True):
        box = QRectF(0, 0, width, LABEL_HEIGHT)
        box.moveCenter(point)
        draw_pill(painter, box, QPen(QColor(stroke.colour), 1), QColor(theme.current().card))
        draw_text(painter, text, box, font, theme.current().text)
