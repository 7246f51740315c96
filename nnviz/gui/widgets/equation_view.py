"""Shows an equation, and turns the mouse and the keys into cells of its matrices."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPixmap, QResizeEvent, QWheelEvent

from nnviz.gui import theme
from nnviz.gui.widgets.canvas import Canvas, pixel_ratio
from nnviz.gui.widgets.equation import Equation, Marks
from nnviz.gui.widgets.equation_drawing import EquationDrawing, Figure, visible
from nnviz.gui.widgets.keys import ENTER_KEYS, MOVES, within
from nnviz.gui.widgets.matrix import MatrixFigure
from nnviz.gui.widgets.motion import Frame
from nnviz.gui.widgets.zoom import LEVELS, Zoom

STARTS_A_NUMBER = "0123456789+-−.["
WHEEL_NOTCH = 120


class EquationView(Canvas):
    roomy_size = 1100, 340
    pointed = Signal(object, object)  # a panel's key, or None; and a cell
    clicked = Signal(object, object)
    opened = Signal()  # Enter or a double click, on the selected cell
    typed = Signal(str)
    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.drawing: EquationDrawing
        self.marks = Marks()
        self.takes_letters: Callable[[], bool] = lambda: False
        self._zoom, self._progress, self._wheel = Zoom(), 1.0, 0
        self._still: tuple[tuple[theme.Theme, float], QPixmap] | None = None
        self._held: tuple[MatrixFigure, tuple[int, int]] | None = None
        self.setAccessibleName("Matrices")
        self.setToolTip("Point at a number to follow it. Click it, and the arrow keys move on.")
        self.setMinimumSize(620, 190)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def equation(self) -> Equation:
        return self.drawing.equation

    @property
    def figures(self) -> list[Figure]:
        return list(self.drawing.figures.values())

    def show_equation(self, equation: Equation, marks: Marks) -> None:
        self.marks, self.is_pointing = marks, False
        self.setAccessibleName(equation.formula)
        self.drawing = EquationDrawing(equation, self.area, self._zoom)
        for axis in self._zoom.axes:
            self._zoom.reveal(axis, marks.selected_index(axis))
        self._redraw()

    def show_marks(self, marks: Marks) -> None:
        self.marks = marks
        self.update()

    def show_progress(self, progress: float) -> None:
        if progress != self._progress:
            self._progress = progress
            self.update()

    def selected_rect(self) -> QRect:
        figure = self._selected_figure()
        box = visible(figure.cell_box(*self._selected_cell(figure)))
        box = figure.box if box.isEmpty() else box
        return QRectF(box.topLeft() * self.zoom, box.size() * self.zoom).toRect()

    def move_within_matrix(self, down: int, across: int) -> None:
        """In reading order, so that a matrix can be typed from end to end."""
        figure = self._selected_figure()
        (row, column), (rows, columns) = self._selected_cell(figure), figure.panel.axes.shape
        place = (row + down) * columns + column + across
        if (down or across) and 0 <= place < rows * columns:
            self.clicked.emit(figure.panel.key, divmod(place, columns))

    def toggle_zoom(self) -> None:
        self._zoom_to(0 if self.drawing.is_zoomed else LEVELS)

    def draw(self, painter: QPainter) -> None:
        if not hasattr(self, "drawing"):
            return
        ratio, motion = pixel_ratio(painter), self.equation.motion
        still = self._still_picture(ratio)
        painter.drawPixmap(QPointF(), still)
        self.drawing.draw_images(painter, self.marks)
        self.drawing.draw_hint(painter, self.hasFocus())
        if motion and self._progress < 1:
            Frame(painter, self.drawing, still, ratio).draw(motion, self._progress)
        else:
            self.drawing.draw_marks(painter, self.marks, self.is_pointing or self.hasFocus())

    def draw_page(self, painter: QPainter, marked: bool) -> None:
        self.drawing.draw_still(painter)
        self.drawing.draw_images(painter, self.marks if marked else self.marks.without_pixel())
        if marked:
            self.drawing.draw_marks(painter, self.marks, dim_the_rest=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scrolled.emit()
        if hasattr(self, "drawing"):
            self.show_equation(self.equation, self.marks)

    def event(self, event: QEvent) -> bool:
        """Claims its keys before the window's shortcuts can."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(self.hasFocus() and (event.key() in MOVES or self._is_typing(event)))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.hasFocus():
            event.ignore()
        elif event.key() in MOVES:
            self.clicked.emit(*self._moved(*MOVES[event.key()]))
        elif event.key() in ENTER_KEYS:
            self.opened.emit()
        elif self._is_typing(event):
            self.typed.emit(event.text())
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = None
        if not (figure := self.drawing.figure_at(self.point_of(event))):
            self.window().setFocus()
            return
        cell = figure.cell_at(self.point_of(event))
        self.setFocus()
        self.clicked.emit(figure.panel.key, cell)
        if isinstance(figure, MatrixFigure) and self.drawing.is_zoomed:
            self._held = figure, cell

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        figure = self.drawing.figure_at(self.point_of(event))
        if isinstance(figure, MatrixFigure) and not figure.cells:
            self._zoom_to(LEVELS, self.point_of(event))
        elif figure:
            self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.point_of(event)
        if self._held and event.buttons():
            self._put(*self._held, point)
            self._redraw()
        self._point_at(point)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(QPointF(-1, -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()  # a touchpad sends a notch in many small parts
        if notches := int(self._wheel / WHEEL_NOTCH):
            self._wheel, point = 0, event.position() / self.zoom
            self._zoom_to(min(max(self._zoom.level + notches, 0), LEVELS), point)
            self._point_at(point)

    def _point_at(self, point: QPointF) -> None:
        figure = self.drawing.figure_at(point)
        if self.is_pointing != bool(figure):
            self.update()
        self.show_pointing(bool(figure))
        self.pointed.emit(figure and figure.panel.key, figure and figure.cell_at(point))

    def _zoom_to(self, level: int, point: QPointF | None = None) -> None:
        """About the cell under the pointer, and along the other axes about the selection."""
        self.scrolled.emit()
        self._zoom.level = level
        for axis in self._zoom.axes:
            self._zoom.put(axis, self.marks.selected_index(axis), 0.5)
        if point and isinstance(figure := self.drawing.figure_at(point), MatrixFigure):
            self._put(figure, figure.cell_at(point), point)
        self._redraw()

    def _put(self, figure: MatrixFigure, cell: tuple[int, int], point: QPointF) -> None:
        offset, box = point - figure.box.topLeft(), figure.box
        shares = offset.y() / box.height(), offset.x() / box.width()
        for axis, index, share in zip(figure.panel.axes, cell, shares, strict=True):
            self._zoom.put(axis, index, share)

    def _redraw(self) -> None:
        self.drawing.follow_zoom()
        self._still = None
        self.update()

    def _still_picture(self, ratio: float) -> QPixmap:
        """Drawn once for each step, so that pointing and animating only draw on top of it."""
        look = theme.current(), ratio
        if not (self._still and self._still[0] == look):
            picture = QPixmap((self.area.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.current().card)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.drawing.draw_still(painter)
                self.drawing.draw_note(painter)
            self._still = look, picture
        return self._still[1]

    def _is_typing(self, event: QKeyEvent) -> bool:
        text, modifiers = event.text(), event.modifiers()
        if not text.strip() or modifiers & Qt.KeyboardModifier.ControlModifier:
            return False
        return text in STARTS_A_NUMBER or (self.takes_letters() and text.isprintable())

    def _selected_figure(self) -> Figure:
        return self.drawing.figures.get(self.marks.selected, self.figures[-1])

    def _selected_cell(self, figure: Figure) -> tuple[int, int]:
        rows, columns = map(self.marks.selected_index, figure.panel.axes)
        return rows, columns

    def _moved(self, down: int, across: int) -> tuple[Hashable, tuple[int, int]]:
        """Off the side of one matrix is into the next."""
        figure, figures = self._selected_figure(), self.figures
        (row, column), (rows, columns) = self._selected_cell(figure), figure.panel.axes.shape
        beside = figures.index(figure) + across
        leaves = not 0 <= column + across < columns or figure.panel.as_pictures
        if leaves and abs(across) == 1 and 0 <= beside < len(figures):
            panel = figures[beside].panel
            row = self.marks.selected_index(panel.axes.rows)
            return panel.key, (row, 0 if across > 0 else panel.axes.columns.size - 1)
        return figure.panel.key, (within(row + down, rows), within(column + across, columns))
