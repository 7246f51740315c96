"""What is drawn over a plot's curves: their tips, their labels, and the value pointed at."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from nnviz.gui import theme
from nnviz.gui.widgets.parts import LEFT, draw_text
from nnviz.gui.widgets.plot_model import Series, Tip

LABEL_HEIGHT, LONGEST_LABEL = 14, 150


def colour_of(series: Series) -> QColor:
    return theme.faded(series.colour, 0.5 if series.weight == "faint" else 1)


def label_width(series: Series) -> float:
    return min(QFontMetricsF(_font(series)).horizontalAdvance(series.label) + 2, LONGEST_LABEL)


def draw_labels(painter: QPainter, ends: Sequence[tuple[Series, QPointF]], bottom: float) -> None:
    boxes = [_label_box(series, end) for series, end in ends]
    line_up([box for (series, _), box in zip(ends, boxes, strict=True) if not series.label_below])
    spread_apart(boxes, bottom)
    for (series, end), box in zip(ends, boxes, strict=True):
        anchor = QPointF(box.left() - 1, box.center().y())
        if (anchor - end).manhattanLength() > 1.5 * LABEL_HEIGHT:
            painter.setPen(QPen(theme.faded(series.colour, 0.4), 0.8, Qt.PenStyle.DotLine))
            # Level for most of its way, or it would read as a trend.
            bend = QPointF(max(end.x(), anchor.x() - 12), end.y())
            painter.drawPolyline([end, bend, anchor])
    for (series, _), box in zip(ends, boxes, strict=True):
        painter.fillRect(box.adjusted(-1, 1, 0, -1), theme.faded(theme.current().card, 0.7))
        draw_text(painter, series.label, box, _font(series), series.colour, LEFT)


def draw_tip(painter: QPainter, series: Series, point: QPointF, tip: Tip) -> None:
    colour, is_faint = colour_of(series), series.weight == "faint"
    painter.setPen(QPen(colour, 1 if is_faint else 2))
    if tip == "cross":
        for corner in (QPointF(4, 4), QPointF(4, -4)):
            painter.drawLine(point - corner, point + corner)
        return
    radius = 4 if tip == "hollow" else 1.5 if is_faint else 2.2
    painter.setBrush(QColor(theme.current().card) if tip == "hollow" else colour)
    painter.drawEllipse(point, radius, radius)


def draw_note(painter: QPainter, lines: Sequence[str], point: QPointF, within: QRectF) -> None:
    """Beside the point, on whichever side has room."""
    colours, font = theme.current(), theme.font(11)
    width = min(max(map(QFontMetricsF(font).horizontalAdvance, lines)) + 16, within.width())
    box = QRectF(point.x() + 10, point.y() + 10, width, len(lines) * LABEL_HEIGHT + 10)
    if box.bottom() > within.bottom():
        box.moveBottom(point.y() - 10)
    box.moveRight(min(box.right(), within.right() - 1))
    painter.setPen(QPen(QColor(colours.faint), 1))
    painter.setBrush(QColor(colours.card))
    painter.drawRoundedRect(box, 5, 5)
    for index, line in enumerate(lines):
        place = QRectF(
            box.left() + 8, box.top() + 5 + index * LABEL_HEIGHT, width - 14, LABEL_HEIGHT
        )
        draw_text(painter, line, place, font, colours.text if index else colours.muted, LEFT)


def draw_placeholder(painter: QPainter, text: str, frame: QRectF) -> None:
    if text:
        font = theme.font(12)
        box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(text) + 16, 22)
        box.moveCenter(frame.center())
        painter.fillRect(box, QColor(theme.current().card))  # over the grid
        draw_text(painter, text, box, font, theme.current().muted)


def line_up(boxes: list[QRectF]) -> None:
    """Labels of curves that run close together share a column, beyond the longest of them."""
    groups: list[list[QRectF]] = []
    for box in sorted(boxes, key=QRectF.top):
        if not groups or box.top() - groups[-1][-1].top() > 1.5 * LABEL_HEIGHT:
            groups.append([])
        groups[-1].append(box)
    for group in groups:
        left = max(box.left() for box in group)
        for box in group:
            box.moveLeft(left)


def spread_apart(boxes: list[QRectF], bottom: float) -> None:
    """Moves boxes down, and then up from the bottom, until none overlap. Their order is kept."""
    downwards = sorted(boxes, key=QRectF.top)
    for index, box in enumerate(downwards):
        above = [other.bottom() for other in downwards[:index] if _share_a_column(box, other)]
        box.moveTop(max([0, box.top(), *above]))
    upwards = downwards[::-1]
    for index, box in enumerate(upwards):
        below = [other.top() for other in upwards[:index] if _share_a_column(box, other)]
        box.moveBottom(min([box.bottom(), bottom, *below]))


def _share_a_column(one: QRectF, other: QRectF) -> bool:
    return one.left() < other.right() and other.left() < one.right()


def _font(series: Series) -> QFont:
    return theme.font(11, bold=series.weight != "faint")


def _label_box(series: Series, end: QPointF) -> QRectF:
    top = end.y() + 3 if series.label_below else end.y() - LABEL_HEIGHT / 2
    return QRectF(end.x() + 8, top, label_width(series), LABEL_HEIGHT)
