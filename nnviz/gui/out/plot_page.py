"""Draws a plot for a saved figure. pyqtgraph's own lines would stay as thin as on the screen."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from nnviz.gui import theme
from nnviz.gui.widgets.plot import Plot


def draw_plot(painter: QPainter, plot: Plot) -> None:
    painter.scale(plot.magnification, plot.magnification)
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        painter.save()
        painter.translate(axis.scenePos())
        painter.setFont(axis.style["tickFont"] or painter.font())
        _, grid, ticks = axis.generateDrawSpecs(painter) or (None, [], [])
        for pen, start, end in grid:
            painter.setPen(_scalable(pen))
            painter.drawLine(start, end)
        painter.setPen(theme.current().muted)
        for box, flags, text in ticks:
            painter.drawText(box, int(flags), text)
        painter.restore()
    painter.save()
    painter.setClipRect(plot.getViewBox().sceneBoundingRect())
    for line in plot.plotItem.items[: len(plot.series)]:
        pen = _scalable(line.opts["pen"])
        pen.setWidthF(pen.widthF() / plot.pen_scale)
        painter.strokePath(line.sceneTransform().map(line.getPath()), pen)
    painter.restore()
    plot.draw_over_lines(painter)


def _scalable(pen: QPen) -> QPen:
    pen = QPen(pen)
    pen.setCosmetic(False)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen
