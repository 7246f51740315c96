"""A plot's axes: their scales and ticks, and the stretch of them that is in view."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QResizeEvent, QTransform

import pyqtgraph as pg  # isort: skip  (after PySide6, or it may pick another binding)

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.widgets.parts import plain_button
from nnviz.gui.widgets.plot_model import Scale

DEEPEST_ZOOM = 500


class PlotFrame(pg.PlotWidget):  # type: ignore[misc]
    """A *place* is a point after its scales, such as a logarithm, and before the zoom."""

    def __init__(self, can_zoom: bool) -> None:
        self.magnification = 1.0  # first, as pyqtgraph resizes the plot while it makes it
        super().__init__(background=None, enableMenu=False)
        self.can_zoom = can_zoom
        self.scales: tuple[Scale, Scale] | None = None
        self.look: theme.Theme | None = None
        self.setStyleSheet("QGraphicsView { background: transparent }")
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(160, 100)
        self.hideButtons()
        self.getAxis("left").setWidth(46)
        self.getAxis("left").setGrid(150)
        self.getAxis("left").setZValue(-1000)
        self.getAxis("bottom").setHeight(34)
        self.unzoom_button = plain_button("Show all", "small")
        self.unzoom_button.setParent(self)
        self.unzoom_button.setToolTip("Zoom out again, as a double click or 0 does")
        self.unzoom_button.clicked.connect(self.unzoom)
        self.unzoom_button.hide()
        view = self.getViewBox()
        view.setMouseEnabled(can_zoom, can_zoom)
        view.setMouseMode(view.RectMode)
        view.sigRangeChangedManually.connect(self._note_zoom)
        view.sigRangeChanged.connect(self._place_ticks)
        view.sigResized.connect(self._place_ticks)

    @property
    def is_zoomed(self) -> bool:
        return not self.unzoom_button.isHidden()

    def show_scales(self, x: Scale, y: Scale) -> bool:
        """Returns whether they measure what the last ones did. If so, a zoom lasts."""
        before, self.scales = self.scales, (x, y)
        same_meaning = before is not None and _meanings(*before) == _meanings(x, y)
        self._follow_theme()
        if before != (x, y):
            self._set_limits()
            if not (self.is_zoomed and same_meaning):
                self.unzoom()
        return same_meaning

    def zoom_about(self, place: Array, factor: float) -> None:
        self.getViewBox().scaleBy((1 / factor, 1 / factor), center=QPointF(*place))
        self._note_zoom()

    def reveal(self, place: Array) -> None:
        if not self.in_view(self.to_scene(place[np.newaxis]))[0]:
            view = self.getViewBox()
            view.translateBy(tuple(place - np.mean(view.viewRange(), axis=1)))

    def unzoom(self) -> None:
        if self.scales:
            across, up = self._padded_ends()
            self.getViewBox().setRange(xRange=across, yRange=up, padding=0)
            self.unzoom_button.hide()
            self._place_ticks()

    def placed(self, points: object) -> Array:
        assert self.scales
        xs, ys = np.array(points, float).T
        return np.column_stack([self.scales[0].place(xs), self.scales[1].place(ys)])

    def to_scene(self, places: Array) -> Array:
        """The scene's coordinates are the widget's, until that is magnified."""
        view = self.getViewBox()
        frame, ((left, right), (bottom, top)) = view.sceneBoundingRect(), view.viewRange()
        scale = frame.width() / (right - left), -frame.height() / (top - bottom)
        points: Array = (places - (left, bottom)) * scale + (frame.left(), frame.bottom())
        return points

    def in_view(self, points: Array) -> Array:
        frame = self.getViewBox().sceneBoundingRect()
        offsets = abs(points - (frame.center().x(), frame.center().y()))
        inside: Array = (offsets <= (frame.width() / 2 + 1, frame.height() / 2 + 1)).all(axis=1)
        return inside

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if not self.closed:
            factor = self.magnification
            scene = QRectF(0, 0, self.width() / factor, self.height() / factor)
            pg.GraphicsView.setRange(self, scene, padding=0, disableAutoPixel=False)
            self.setTransform(QTransform.fromScale(factor, factor))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.unzoom()

    def _padded_ends(self) -> list[tuple[float, float]]:
        """Without this room, the outer ticks lose their labels."""
        assert self.scales
        paddings = (0.015 if self.can_zoom else 0.05, 0.05)
        ends = zip((scale.ends for scale in self.scales), paddings, strict=True)
        return [(low - (high - low) * pad, high + (high - low) * pad) for (low, high), pad in ends]

    def _set_limits(self) -> None:
        (left, right), (bottom, top) = self._padded_ends()
        least = {
            "minXRange": (right - left) / DEEPEST_ZOOM,
            "minYRange": (top - bottom) / DEEPEST_ZOOM,
        }
        self.getViewBox().setLimits(xMin=left, xMax=right, yMin=bottom, yMax=top, **least)

    def _note_zoom(self) -> None:
        if self.scales:
            shows_all = np.allclose(self.getViewBox().viewRange(), self._padded_ends(), atol=0)
            self.unzoom_button.adjustSize()
            self.unzoom_button.move(round(52 * self.magnification), 4)
            self.unzoom_button.setVisible(not shows_all)

    def _place_ticks(self) -> None:
        if not self.scales:
            return
        view = self.getViewBox()
        most = max(3, int(view.width() / 55)), max(3, min(7, int(view.height() / 26)))
        for side, scale, (start, end), count in zip(
            ("bottom", "left"), self.scales, view.viewRange(), most, strict=True
        ):
            low, high = scale.ends
            if max(start, low) < min(end, high):
                start, end = max(start, low), min(end, high)
            self.getAxis(side).setTicks([scale.ticks(start, end, count)])

    def _follow_theme(self) -> None:
        if self.look is theme.current():
            return
        self.look = colours = theme.current()
        for side, grid in (("left", colours.border), ("bottom", None)):
            axis = self.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(pg.mkPen(grid))
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=theme.font(11), tickTextOffset=4, hideOverlappingLabels=False)
        box = self.getViewBox().rbScaleBox
        box.setPen(pg.mkPen(colours.accent))
        box.setBrush(theme.faded(colours.accent, 0.12))


def _meanings(*scales: Scale) -> list[Scale]:
    return [replace(scale, low=0, high=1) for scale in scales]
