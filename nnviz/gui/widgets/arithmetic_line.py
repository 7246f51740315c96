"""One cell's arithmetic on one line, with as many terms as there is room for."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QResizeEvent

from nnviz.core.arithmetic import Cell
from nnviz.gui import theme
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.formula import draw_formula, formula_width
from nnviz.gui.widgets.parts import LEFT, draw_text
from nnviz.text.arithmetic import Piece

HEIGHT, PADDING, SYMBOL_SIZE = 32, 12, 17
# Most terms of a long sum, and the font's size: the first that fits is used.
ATTEMPTS = ((8, 15), (8, 13), (5, 13), (4, 13), (3, 13), (2, 13), (1, 13), (1, 11), (1, 9))


class Line(NamedTuple):
    """`pieces` takes the most terms to show. The `remark` is dropped if there is no room."""

    symbol: str
    place: str
    pieces: Callable[[int], list[Piece]]
    remark: str = ""


class ArithmeticLine(Canvas):
    roomy_size = 1, HEIGHT
    cell_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.line = Line("", "", lambda most: [])
        self.boxes: list[tuple[Piece, QRectF]] = []
        self._size, self._pointed = 0, QRectF()
        self.setAccessibleName("Arithmetic of the cell")
        self.setToolTip("Click a number to go to the step that made it")
        self.setMouseTracking(True)
        self.magnify(1)

    def magnify(self, factor: float) -> None:
        self.setFixedHeight(HEIGHT * max(8, int(8 * factor)) // 8)

    def show_line(self, line: Line) -> None:
        self.line, self._pointed = line, QRectF()
        left = PADDING + formula_width(line.symbol, SYMBOL_SIZE) + 2
        room, pieces_for = self.area.width() - left - PADDING, cache(line.pieces)
        for most, self._size in ATTEMPTS:
            pieces = [Piece(f" {line.place} ", is_note=True), *pieces_for(most)]
            if sum(map(self._width, pieces)) <= room:
                break
        self.setAccessibleDescription(line.symbol + "".join(piece.text for piece in pieces))
        remark = Piece(f"     {line.remark}", is_note=True)
        if line.remark and sum(map(self._width, [*pieces, remark])) <= room:
            pieces.append(remark)
        self.boxes = []
        for piece in pieces:
            self.boxes.append((piece, QRectF(left, 0, self._width(piece), HEIGHT)))
            left += self._width(piece)
        self.update()

    def draw(self, painter: QPainter) -> None:
        colours = theme.current()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.window))
        painter.drawRoundedRect(self.area, 6, 6)
        if not self._pointed.isEmpty():
            painter.setBrush(QColor(colours.accent_wash))
            painter.drawRoundedRect(self._pointed.adjusted(-3, 4, 3, -4), 4, 4)
        self._draw_terms(painter)

    def draw_page(self, painter: QPainter, marked: bool) -> None:
        """Without its strip, which stops short where the buttons stand."""
        painter.translate(-PADDING, PADDING / 2)
        self._draw_terms(painter)

    def _draw_terms(self, painter: QPainter) -> None:
        colours = theme.current()
        symbol = QRectF(PADDING, 0, formula_width(self.line.symbol, SYMBOL_SIZE) + 1, HEIGHT)
        draw_formula(painter, self.line.symbol, symbol, SYMBOL_SIZE, colours.accent)
        for piece, box in self.boxes:
            colour = colours.muted if piece.is_note else colours.text
            draw_text(
                painter, piece.text, box.adjusted(0, 0, 1, 0), self._font(piece), colour, LEFT
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_line(self.line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._term_at(event)[1])

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(QRectF())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._term_at(event)[0]:
            self.cell_clicked.emit(cell)

    def _point_at(self, box: QRectF) -> None:
        self._pointed = box
        self.show_clickable(not box.isEmpty())
        self.update()

    def _term_at(self, event: QMouseEvent) -> tuple[Cell | None, QRectF]:
        point = self.point_of(event)
        found = (
            (piece.cell, box) for piece, box in self.boxes if piece.cell and box.contains(point)
        )
        return next(found, (None, QRectF()))

    def _font(self, piece: Piece) -> QFont:
        return theme.font(min(self._size, 12) if piece.is_note else self._size)

    def _width(self, piece: Piece) -> float:
        return QFontMetricsF(self._font(piece)).horizontalAdvance(piece.text)
