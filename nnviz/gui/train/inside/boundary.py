"""With two inputs, every unit is a map of the plane. The output's is the decision boundary."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QWidget

from nnviz.core.matrix import Array, Axis
from nnviz.core.notation import THETA
from nnviz.gui import theme
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.widgets.canvas import Canvas, pixel_ratio
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.keys import MOVES, take_keys, within
from nnviz.gui.widgets.matrix import outline
from nnviz.gui.widgets.page import PagePainter
from nnviz.gui.widgets.parts import draw_text
from nnviz.gui.widgets.pictures import squares_in
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import Labels
from nnviz.text.numbers import precise
from nnviz.training.inspection import activations
from nnviz.training.reports import Moment
from nnviz.training.scoring import class_of

FINEST_GRID, COARSEST_GRID = 128, 12
MOST_PRODUCTS = 30_000_000  # for one picture, which then takes a few milliseconds
MOST_UNITS, MOST_LAYERS, MOST_POINTS = 36, 4, 2000
TITLE_HEIGHT, GAP = 16, 12
POINT_SETS = {"Training": "Show the training points", "Test": "Show the test points"}


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points and their classes. `places` are in shares of the map, from its top left."""

    places: Array
    classes: Array


@dataclass(frozen=True, eq=False)
class UnitMap:
    layer: int
    name: str
    values: Array

    def image(self, every: int = 1) -> QImage:
        values = self.values[::every, ::every]
        return theme.signed_image(values, float(abs(values).max()), pale=True)


def plane_of(lesson: Lesson) -> tuple[Array, float]:
    """The centre and the side of a square around all the points."""
    X = np.vstack([lesson.data.training().features, lesson.data.test().features])
    low, high = X.min(axis=0), X.max(axis=0)
    return (low + high) / 2, 1.1 * float((high - low).max()) or 1


def maps_of(moment: Moment) -> tuple[list[UnitMap], Array]:
    """The hidden units' maps, and how far the output leans to the second class, from −1 to 1."""
    lesson = moment.lesson
    cost = lesson.network.weight_count + 10 * sum(lesson.network.sizes)
    side = int(np.clip(math.sqrt(MOST_PRODUCTS / cost), COARSEST_GRID, FINEST_GRID))
    centre, length = plane_of(lesson)
    steps = ((np.arange(side) + 0.5) / side - 0.5) * length
    grid = np.stack(np.meshgrid(steps, -steps), axis=-1).reshape(-1, 2) + centre
    *hidden, output = (each.reshape(-1, side, side) for each in activations(moment, grid))
    maps = [
        UnitMap(layer, Labels(lesson).entry(Axis("units", len(units), layer), unit), values)
        for layer, units in list(enumerate(hidden, 2))[:MOST_LAYERS]
        for unit, values in enumerate(units[:MOST_UNITS])
    ]
    output = output.astype(float)
    return maps, np.clip(2 * output[0] - 1 if len(output) == 1 else output[1] - output[0], -1, 1)


class Plane(Canvas):
    roomy_size = 800, 330
    pointer_moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.maps: list[UnitMap] = []
        self.leaning: Array = np.zeros((1, 1))
        self.cloud = Cloud(np.empty((0, 2)), np.empty(0))
        self.pointed: int | None = None
        self.setMouseTracking(True)
        take_keys(
            self, "Decision boundary", "Point at a unit’s map, or use the arrows, to enlarge it"
        )

    @property
    def pointed_map(self) -> UnitMap | None:
        return dict(enumerate(self.maps)).get(-1 if self.pointed is None else self.pointed)

    def large_box(self) -> QRectF:
        area = self.area
        side = min(area.height(), area.width() * 0.55)
        left = area.width() - side if self.maps else (area.width() - side) / 2
        return QRectF(left, (area.height() - side) / 2, side, side)

    def layer_boxes(self) -> dict[int, QRectF]:
        layers = sorted({each.layer for each in self.maps})
        pitch = self.large_box().left() / max(1, len(layers))
        return {
            layer: QRectF(
                index * pitch, TITLE_HEIGHT, pitch - GAP, self.area.height() - TITLE_HEIGHT
            )
            for index, layer in enumerate(layers)
        }

    def map_boxes(self) -> list[QRectF]:
        return [
            square.adjusted(1.5, 1.5, -1.5, -1.5)
            for layer, box in self.layer_boxes().items()
            for square in squares_in(box, sum(each.layer == layer for each in self.maps))
        ]

    def draw(self, painter: QPainter) -> None:
        colours, large, boxes = theme.current(), self.large_box(), self.map_boxes()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for layer, box in self.layer_boxes().items():
            top = min(
                b.top() for each, b in zip(self.maps, boxes, strict=True) if each.layer == layer
            )
            above = QRectF(box.left(), top - TITLE_HEIGHT - 1, box.width(), TITLE_HEIGHT)
            title = (
                f"hidden units {THETA.symbol(f'a{layer}')}"
                if box.width() > 110
                else THETA.symbol(f"a{layer}")
            )
            draw_text(painter, title, above, theme.font(11), colours.muted)
        for each, box in zip(self.maps, boxes, strict=True):
            painter.drawImage(box, each.image(every=max(1, len(each.values) // 32)))
        if unit := self.pointed_map:
            outline(painter, boxes[self.maps.index(unit)], QPen(QColor(colours.text), 1.5))
            painter.drawImage(large, unit.image())
        else:
            # A step in colour at 0 draws the boundary itself, however unsure the output is.
            stepped = np.where(self.leaning < 0, -0.2, 0.2) + 0.5 * self.leaning
            painter.drawImage(large, theme.signed_image(stepped, 1, pale=True))
        if isinstance(painter, PagePainter):
            _draw_cloud(painter, self.cloud, large, colours)
        else:
            side = round(large.width() * pixel_ratio(painter))
            points = _cloud_picture(self.cloud, side, colours)
            painter.drawPixmap(large, points, QRectF(points.rect()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.point_of(event)
        self._point(
            next((i for i, box in enumerate(self.map_boxes()) if box.contains(point)), None)
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Through the maps in order. The boundary itself comes before the first."""
        if event.key() in MOVES:
            place = 0 if self.pointed is None else self.pointed + 1
            place = within(place + sum(MOVES[event.key()]), 1 + len(self.maps))
            self._point(place - 1 if place else None)
        else:
            event.ignore()

    def _point(self, index: int | None) -> None:
        if index != self.pointed:
            self.pointed = index
            self.pointer_moved.emit()


@lru_cache(maxsize=1)
def _cloud_picture(cloud: Cloud, side: int, colours: theme.Theme) -> QPixmap:
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_cloud(painter, cloud, QRectF(picture.rect()), colours)
    return picture


def _draw_cloud(painter: QPainter, cloud: Cloud, square: QRectF, colours: theme.Theme) -> None:
    """Crosses and dots, so that colour is not all that parts the classes."""
    side = square.width()
    radius = side * float(np.clip(0.2 / math.sqrt(len(cloud.places) or 1), 0.007, 0.025))
    places = cloud.places * side + (square.left(), square.top())
    for place, is_second in zip(places.tolist(), cloud.classes, strict=True):
        point = QPointF(*place)
        if is_second:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.positive))
            painter.drawEllipse(point, radius, radius)
        else:
            painter.setPen(QPen(QColor(colours.negative), max(1, radius * 0.55)))
            arms = QPointF(radius, radius), QPointF(radius, -radius)
            painter.drawLines([QLineF(point - arm, point + arm) for arm in arms])


class BoundaryView(InsideView):
    title, help = "Boundary", "The decision boundary, and each hidden unit’s own map"

    @staticmethod
    def suits(lesson: Lesson) -> bool:
        return lesson.data.inputs == 2 and len(lesson.data.class_names or ()) == 2

    def build(self) -> tuple[QWidget, list[QWidget]]:
        self.plane, self.points = Plane(), Switch(POINT_SETS)
        self._cloud_of: object = None
        self.points.chosen.connect(self.refresh)
        self.plane.pointer_moved.connect(self.refresh)
        return self.plane, [self.points]

    def refresh(self) -> None:
        lesson, plane = self.moment.lesson, self.plane
        if not self.suits(lesson):  # the pointer leaves as another lesson takes this view away
            return
        plane.maps, plane.leaning = maps_of(self.moment)
        if self._cloud_of != (shown := (lesson.data, self.points.title)):
            self._cloud_of, plane.cloud = shown, _cloud(lesson, self.points.title == "Test")
        plane.update()
        self.points.setVisible(lesson.data.has_test_set)
        if unit := plane.pointed_map:
            low, high = (precise(float(end), 2) for end in (unit.values.min(), unit.values.max()))
            name = f"Unit {unit.name} of layer {unit.layer}"
            self.say(f"{name} goes from {low} to {high}; blue is above 0.")
            return
        first, second = lesson.data.class_names or ()
        hidden = sum(lesson.network.sizes[1:-1])
        hint = "Point at a unit’s map to enlarge it." if hidden else ""
        if hidden > len(plane.maps):
            hint = f"{len(plane.maps)} of {hidden:,} hidden units are shown."
        self.say(f"Orange is read as class {first} (crosses), blue as {second} (dots). {hint}")


def _cloud(lesson: Lesson, of_test_set: bool) -> Cloud:
    examples = (lesson.data.test() if of_test_set else lesson.data.training()).first(MOST_POINTS)
    centre, length = plane_of(lesson)
    classes = examples.targets[:, 0] if lesson.data.classes else class_of(examples.targets.T)
    return Cloud((examples.features - centre) / length * (1, -1) + 0.5, classes)
