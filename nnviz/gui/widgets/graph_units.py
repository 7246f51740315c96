"""Draws the units of one layer of the graph."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from nnviz.gui import theme
from nnviz.gui.widgets.graph_model import NAME_ROOM, LayerPlaces
from nnviz.gui.widgets.matrix import outline
from nnviz.gui.widgets.parts import LEFT, RIGHT, draw_text
from nnviz.gui.widgets.pictures import pixel_box
from nnviz.text.numbers import precise


def draw_layer(painter: QPainter, places: LayerPlaces, is_first: bool) -> None:
    layer, colours = places.layer, theme.current()
    if layer.has_bias:
        _draw_bias_unit(painter, places)
    if places.image:
        _draw_picture(painter, places, places.image)
        return
    fills = [colours.card] * layer.count
    if layer.values is not None:
        fills = theme.signed_colours(layer.values, layer.limit, places.has_numbers).tolist()
    # Units thinner than a pixel would only paint over each other.
    units = range(0, layer.count, max(1, int(1 / places.pitch)))
    followed = [] if layer.followed in (None, -1) else [layer.followed]
    for unit in [*(unit for unit in units if unit not in followed), *followed]:
        box = places.box(unit + layer.has_bias)
        plain = QPen(QColor(colours.faint if layer.values is None else colours.muted), 1)
        plain.setWidthF(1 if places.height >= 10 else 0.5)
        draw_pill(painter, box, _pen(places, unit, plain), QColor(fills[unit]))
        if places.has_numbers:
            _draw_unit_text(painter, places, unit, box, is_first)
        elif places.has_names and not layer.has_bias:
            beside = QRectF(box.right() + 6, box.top(), NAME_ROOM, box.height())
            draw_text(painter, layer.name_of(unit), beside, theme.font(11), colours.muted, LEFT)


def draw_pill(painter: QPainter, box: QRectF, pen: QPen, fill: QColor) -> None:
    painter.setPen(pen)
    painter.setBrush(fill)
    radius = min(box.width(), box.height()) / 2
    painter.drawRoundedRect(box, radius, radius)


def _pen(places: LayerPlaces, unit: int, plain: QPen) -> QPen:
    """As in the matrices: the accent for the number followed, and ink for those that made it."""
    layer, colours, weight = places.layer, theme.current(), 1 if places.has_numbers else 0.6
    if unit == layer.followed:
        return QPen(QColor(colours.accent), 2.8 * weight)
    if layer.lit[unit + 1]:
        return QPen(QColor(colours.text), 1.7 * weight, plain.style())
    return plain


def _draw_picture(painter: QPainter, places: LayerPlaces, box: QRectF) -> None:
    layer, colours = places.layer, theme.current()
    assert layer.values is not None and layer.picture
    lit = np.flatnonzero(layer.lit[1:])
    painter.setPen(QColor(colours.text if len(lit) > 1 else colours.faint))
    painter.setBrush(theme.faded(colours.window, 0.82))
    painter.drawRoundedRect(box, 4, 4)
    painter.drawImage(box, theme.ink_image(layer.picture.images(layer.values)))
    if len(lit) == 1:
        pixel = pixel_box(box, layer.picture, int(lit[0]))
        outline(painter, pixel, QPen(QColor(colours.accent), 2))


def _draw_unit_text(
    painter: QPainter, places: LayerPlaces, unit: int, box: QRectF, is_first: bool
) -> None:
    layer, colours = places.layer, theme.current()
    name, font = layer.name_of(unit), theme.font(12)
    if layer.values is not None:
        text = layer.write(layer.values[unit])
        size = 10 if len(text) > 6 else 13 if box.width() >= 58 else 11
        draw_text(painter, text, box, theme.font(size), colours.text)
    elif layer.has_bias:
        draw_text(painter, name, box, font, colours.waiting)
    if is_first:
        draw_text(painter, name, box.translated(-box.width() - 8, 0), font, colours.muted, RIGHT)
    elif not layer.has_bias:
        beside = QRectF(box.right() + 8, box.top(), NAME_ROOM, box.height())
        colour = colours.muted
        if layer.targets is not None:
            target = float(layer.targets[unit])
            short = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideRight, NAME_ROOM / 2)
            name = f"{short}   Y = {precise(target, 3)}"
            colour = colours.text if target else colours.muted
        draw_text(painter, name, beside, font, colour, LEFT)


def _draw_bias_unit(painter: QPainter, places: LayerPlaces) -> None:
    layer, colours, box = places.layer, theme.current(), places.box(0)
    colour = colours.text if layer.bias == "in use" else colours.faint
    text, fill = "+1", QColor(colours.card)
    if layer.bias_value is not None and places.has_numbers:
        text = layer.write(layer.bias_value)
        fill = QColor(int(theme.signed_colours(np.array(layer.bias_value), layer.limit, True)))
    draw_pill(painter, box, _pen(places, -1, QPen(QColor(colour), 1, Qt.PenStyle.DashLine)), fill)
    if box.width() >= 16:
        draw_text(painter, text, box, theme.font(13 if box.width() >= 58 else 11), colour)
