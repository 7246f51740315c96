"""What the network misreads: counted by class, and the worst cases."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QLayout, QWidget

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.train import copies
from nnviz.gui.train.inside.tiles import MOST_TILES, Tiles
from nnviz.gui.train.inside.view import AskingView
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.keys import MOVES, take_keys, within
from nnviz.gui.widgets.matrix import outline
from nnviz.gui.widgets.parts import RIGHT, draw_text, row
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import shortened
from nnviz.text.numbers import counted
from nnviz.training.inspection import Readings, read_test_set

MOST_CLASSES = 30
MARGIN = 14


class ConfusionGrid(Canvas):
    roomy_size = 300, 200
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.show_counts(None, (), (0, 0))
        self.setMouseTracking(True)
        take_keys(self, "Confusion matrix", "Click a cell, or use the arrows, to see its examples")

    def show_counts(
        self, counts: Array | None, names: tuple[str, ...], cell: tuple[int, int]
    ) -> None:
        self.counts, self._names, self._cell = counts, names, cell
        self.update()

    def cell_box(self, right: int, read: int) -> QRectF:
        frame, count = self._frame(), len(self._names)
        width, height = frame.width() / count, frame.height() / count
        return QRectF(frame.left() + read * width, frame.top() + right * height, width, height)

    def draw(self, painter: QPainter) -> None:
        if self.counts is None:
            return
        colours, counts = theme.current(), self.counts
        worst = max(1, int((counts - np.diag(np.diag(counts))).max()))
        width, height = self.cell_box(0, 0).width(), self.cell_box(0, 0).height()
        font = theme.font(int(np.clip(min(height * 0.68, width / 3), 8, 13)))
        has_room = height >= 10
        for (right, read), count in np.ndenumerate(counts):
            box = self.cell_box(right, read)
            if right == read:
                fill = theme.faded(colours.accent, 0.3 * count / max(1, counts[right].sum()))
            else:
                fill = theme.faded(colours.error, 0.5 * (count / worst) ** 0.75)
            painter.fillRect(
                box.adjusted(0.5, 0.5, -0.5, -0.5), fill if count else QColor(colours.window)
            )
            if count and has_room:
                draw_text(painter, str(count), box.adjusted(-2, 0, 2, 0), font, colours.text)
        for index, name in enumerate(self._names):
            box = self.cell_box(index, index)
            above = QRectF(box.left(), 0, box.width(), MARGIN)
            beside = QRectF(0, box.top(), self._frame().left() - 4, box.height())
            draw_text(painter, name, above, font, colours.muted)
            draw_text(painter, name, beside, font, colours.muted, RIGHT)
        outline(painter, self.cell_box(*self._cell), QPen(QColor(colours.text), 1.5))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.show_clickable(bool(self._cell_at(self.point_of(event))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(self.point_of(event)):
            self.chosen.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._names and event.key() in MOVES:
            (right, read), (down, across), count = self._cell, MOVES[event.key()], len(self._names)
            self.chosen.emit(within(right + down, count), within(read + across, count))
        else:
            event.ignore()

    def _frame(self) -> QRectF:
        widths = map(QFontMetricsF(theme.font(13)).horizontalAdvance, self._names)
        return self.area.adjusted(min(max(widths, default=0), 60) + 5, MARGIN, -1, -1)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        frame, count = self._frame(), len(self._names)
        right = (point.y() - frame.top()) * count // frame.height()
        read = (point.x() - frame.left()) * count // frame.width()
        return (
            (int(right), int(read)) if 0 <= min(right, read) <= max(right, read) < count else None
        )


class ReadingsView(AskingView[Readings]):
    """Shows some test examples, of which a click opens one in the Step tab."""

    job = staticmethod(read_test_set)
    tiles: Tiles

    @staticmethod
    def suits(lesson: Lesson) -> bool:
        return 2 <= len(lesson.data.class_names or ()) <= MOST_CLASSES

    def make_tiles(self, side: int) -> Tiles:
        self.tiles = Tiles(side)
        self.tiles.clicked.connect(self._open)
        return self.tiles

    def show_rows(self, rows: Array, labelled: bool) -> None:
        assert self.answered
        moment, readings = self.answered
        data, self.rows = moment.lesson.data, rows[:MOST_TILES]
        names = [shortened(name, 14) for name in data.class_names or ()]
        pairs = zip(readings.right[self.rows], readings.read[self.rows], strict=True)
        labels = [f"{names[right]}→{names[read]}" for right, read in pairs if labelled]
        self.tiles.show_examples(data.test().select(self.rows)[0], data.picture, labels)

    def show_nothing(self) -> None:
        self.tiles.show_examples(None, None, [])
        self.caption.setText("Reading the examples…")

    def _open(self, index: int) -> None:
        assert self.answered
        self.opened.emit(copies.test_example(self.answered[0], int(self.rows[index])))


class ConfusionView(ReadingsView):
    title, help = "Confusion", "Which classes are taken for which"

    def build(self) -> tuple[QLayout, list[QWidget]]:
        self.grid = ConfusionGrid()
        self._chosen: tuple[int, int] | None = None
        self.grid.chosen.connect(self._choose)
        layout = row(self.grid, self.make_tiles(side=32))
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        return layout, []

    def show_answer(self) -> None:
        if not self.answered:
            self.grid.show_counts(None, (), (0, 0))
            self.show_nothing()
            return
        moment, readings = self.answered
        counts = readings.confusion
        names = tuple(shortened(name, 14) for name in moment.lesson.data.class_names or ())
        commonest = divmod(int((counts - np.diag(np.diag(counts))).argmax()), len(counts))
        right, read = (
            self._chosen if self._chosen and max(self._chosen) < len(counts) else commonest
        )
        self.grid.show_counts(counts, names, (right, read))
        self.show_rows(
            readings.surest_first((readings.right == right) & (readings.read == read)), False
        )
        cases = counted(int(counts[right, read]), "example")
        invitation = ": click one to step through it" * bool(counts[right, read])
        self.say(
            "Rows are true classes, and columns what was read; click a cell. "
            f"{cases} of {names[right]} read as {names[read]}{invitation}.",
            moment,
        )

    def _choose(self, right: int, read: int) -> None:
        self._chosen = right, read
        self.show_answer()


class MisreadView(ReadingsView):
    title, help = "Misread", "The worst mistakes"

    def build(self) -> tuple[QWidget, list[QWidget]]:
        return self.make_tiles(side=42), []

    def show_answer(self) -> None:
        if not self.answered:
            self.show_nothing()
            return
        moment, readings = self.answered
        wrong = readings.surest_first(readings.right != readings.read)
        self.show_rows(wrong, labelled=True)
        share = f"{len(wrong):,} of {len(readings.right):,} examples"
        self.say(
            f"It misreads {share}, and was surest of these (true→read). "
            "Click one to step through it."
            if len(wrong)
            else f"It reads all {len(readings.right):,} examples rightly.",
            moment,
        )
