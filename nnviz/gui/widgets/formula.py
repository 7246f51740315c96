"""Typesets the formulas of `nnviz.core`, which are written in plain Unicode: z⁽²⁾ = Θ⁽¹⁾ a⁽¹⁾ᵀ."""

import html
import math
import re
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nnviz.core.notation import RAISED
from nnviz.gui.widgets.canvas import pixel_ratio
from nnviz.gui.widgets.page import PagePainter
from nnviz.gui.widgets.typesetter import EM, typeset
from nnviz.text.latex import UNRAISE, latex_formula

SPACE, ASCENT, DESCENT = 0.28 * EM, 1.15 * EM, 0.4 * EM

_RAISED_RUN = re.compile(f"[{RAISED}]+")


def draw_formula(
    painter: QPainter, text: str, box: QRectF, size: float, colour: str, centred: bool = True
) -> None:
    """On one line, made smaller if the box is too narrow."""
    size = min(size, math.floor(box.width() / formula_width(text, 1)))
    if size < 1:
        return
    left = box.center().x() - formula_width(text, size) / 2 if centred else box.left()
    top = box.center().y() + size * (0.32 - ASCENT / EM)
    corner = QPointF(round(left), round(top))
    if isinstance(painter, PagePainter):
        _draw_words(painter, text, corner, size / EM, colour)
    else:
        painter.drawPixmap(corner, _picture(text, size, colour, pixel_ratio(painter)))


def formula_width(text: str, size: float) -> float:
    words = text.split(" ")
    return (sum(_word(word)[1].width() for word in words) + SPACE * (len(words) - 1)) * size / EM


def rich_text(text: str) -> str:
    """For a label: real superscripts, formulas kept on one line, and any markup left as text."""
    unbroken = re.sub(" ([=+−]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", html.escape(text))
    unbroken = unbroken.replace("/∂", "/\N{WORD JOINER}∂")
    raised = _RAISED_RUN.sub(lambda run: f"<sup>{run[0].translate(UNRAISE)}</sup>", unbroken)
    raised = re.sub("(?<=[Δ∇])[wWb](?=<sup>)", r"<sub>\g<0></sub>", raised)
    return f'<span style="white-space: pre-wrap">{raised}</span>'


@lru_cache(maxsize=512)
def _picture(text: str, size: float, colour: str, ratio: float) -> QPixmap:
    scale = size / EM * ratio
    width, height = formula_width(text, EM) * scale, (ASCENT + DESCENT) * scale
    picture = QPixmap(math.ceil(width) + 1, math.ceil(height))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        _draw_words(painter, text, QPointF(), scale, colour)
    picture.setDevicePixelRatio(ratio)
    return picture


def _draw_words(painter: QPainter, text: str, corner: QPointF, scale: float, colour: str) -> None:
    painter.save()
    painter.translate(corner)
    painter.scale(scale, scale)
    left = 0.0
    for word in text.split(" "):
        svg, box = _word(word)
        # Without a width of 0, Qt gives each glyph a black outline when it writes an SVG.
        coloured = svg.replace('fill="black"', f'fill="{colour}" stroke-width="0"')
        place = QRectF(left, ASCENT + box.top(), box.width(), box.height())
        QSvgRenderer(QByteArray(coloured.encode())).render(painter, place)
        left += box.width() + SPACE
    painter.restore()


@lru_cache(maxsize=1024)
def _word(word: str) -> tuple[str, QRectF]:
    """An SVG and its box about the baseline. Typesetting is slow, and formulas share most words."""
    latex = latex_formula(word).replace(r"\nabla ", r"\text{∇}") or r"\;"
    svg = typeset(latex)
    return svg, QSvgRenderer(QByteArray(svg.encode())).viewBoxF()
