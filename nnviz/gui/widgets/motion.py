"""Animates how a result comes about, by moving pieces of the equation's still picture."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap, QTransform

from nnviz.core.matrix import ALL
from nnviz.gui import theme
from nnviz.gui.widgets.equation import Motion
from nnviz.gui.widgets.equation_drawing import EquationDrawing
from nnviz.gui.widgets.matrix import MatrixFigure

TRAVEL = 46  # how far the ones slide, and the bias row falls


class Frame:
    """One moment of a motion. `ratio` is the still picture's pixels for each unit drawn."""

    def __init__(
        self, painter: QPainter, drawing: EquationDrawing, still: QPixmap, ratio: float
    ) -> None:
        self._painter, self._drawing, self._still, self._ratio = painter, drawing, still, ratio

    def draw(self, motion: Motion, progress: float) -> None:
        """Over the still picture, whose result is covered up first."""
        source, target = (self._drawing.figures[key] for key in (motion.source, motion.target))
        assert isinstance(source, MatrixFigure) and isinstance(target, MatrixFigure)
        painter = self._painter
        painter.fillRect(target.box.adjusted(-1, -1, 1, 1), theme.current().card)
        painter.fillRect(target.box, theme.faded(theme.current().window, 0.7))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if motion.kind == "fill":
            self._fill(motion, target, progress)
        elif motion.kind == "add":
            self._piece(target.box, target.box, _phase(progress, 0.6, 1))
            flying = _between(source.box, target.box, _phase(progress, 0, 0.7))
            self._piece(source.box, flying, 1 - _phase(progress, 0.6, 1))
        else:
            self._move(motion, source, target, progress)
        painter.restore()

    def _fill(self, motion: Motion, target: MatrixFigure, progress: float) -> None:
        rows, columns = target.rows.shown, target.columns.shown
        done_rows, done_columns = divmod(int(progress * len(rows) * len(columns)), len(columns))
        row, column = rows[done_rows], columns[done_columns]
        for done in ((slice(row), ALL), (row, slice(column + 1))):
            self._piece(target.cell_box(*done), target.cell_box(*done))
        marked = {**motion.sources((row, column)), motion.target: (row, column)}
        self._drawing.draw_sources(self._painter, marked, dim_the_rest=False)

    def _move(
        self, motion: Motion, source: MatrixFigure, target: MatrixFigure, progress: float
    ) -> None:
        gained_row, gained_column = (
            motion.kind == "slide" and after.bias > before.bias
            for before, after in zip(source.panel.axes, target.panel.axes, strict=True)
        )
        if motion.kind == "drop":
            row, fallen = source.cell_box(0, ALL), min(1, 2 * progress)
            self._painter.fillRect(
                row, theme.faded(theme.current().card, min(0.85, 8 * (1 - progress)))
            )
            self._piece(
                row, row.translated(-TRAVEL * fallen, 2 * TRAVEL * fallen**2), 1 - fallen**3
            )
        start, end = {"drop": (0.45, 1), "slide": (0, 0.6)}.get(motion.kind, (0, 1))
        share = _phase(progress, start, end)
        if target.cells:
            self._fly_cells(motion, source, target, share)
        elif motion.kind == "turn":
            self._turn(source.box, target.box, share)
        else:
            kept = source.cell_box(slice(motion.kind == "drop", None), ALL)
            placed = target.cell_box(slice(gained_row, None), slice(gained_column, None))
            self._piece(placed, _between(kept, placed, share))
        if gained_row or gained_column:
            ones, share = (
                target.cell_box(*((0, ALL) if gained_row else (ALL, 0))),
                _phase(progress, 0.5, 1),
            )
            away = QPointF(gained_column, gained_row) * TRAVEL * (share - 1)
            self._piece(ones, ones.translated(away), share)

    def _fly_cells(
        self, motion: Motion, source: MatrixFigure, target: MatrixFigure, share: float
    ) -> None:
        """Each on its own, so that the numbers stay upright while a matrix turns over."""
        shrink = share * (1 - share) if motion.kind == "turn" else 0  # to pass one another
        for cell in target.cells:
            if origin := motion.sources(cell).get(motion.source):
                start, end = source.cell_box(*origin), target.cell_box(*cell)
                box = _between(end if start.isEmpty() else start, end, share)
                across, down = box.width() * shrink, box.height() * shrink
                self._piece(end, box.adjusted(across, down, -across, -down))

    def _turn(self, start: QRectF, end: QRectF, share: float) -> None:
        """About the diagonal: the side that ran across ends up running down."""
        corner, stay = _between(start, end, share).topLeft(), 1 - share
        across = end.width() * share, start.height() * stay
        down = start.width() * stay, end.height() * share
        self._painter.setTransform(QTransform(*across, *down, corner.x(), corner.y()), combine=True)
        self._piece(end, QRectF(0, 0, 1, 1))

    def _piece(self, part: QRectF, place: QRectF, opacity: float = 1) -> None:
        if not part.isEmpty():
            self._painter.setOpacity(opacity)
            pixels = QRectF(part.topLeft() * self._ratio, part.size() * self._ratio)
            self._painter.drawPixmap(place, self._still, pixels)
            self._painter.setOpacity(1)


def _phase(progress: float, start: float, end: float) -> float:
    """From 0 to 1 between two moments, gently at both ends."""
    share = min(max((progress - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def _between(start: QRectF, end: QRectF, share: float) -> QRectF:
    corner = start.topLeft() * (1 - share) + end.topLeft() * share
    return QRectF(corner, start.size() * (1 - share) + end.size() * share)
