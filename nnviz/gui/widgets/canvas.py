"""A drawing that grows as a whole, text included, on a large screen or a projector."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget


class Canvas(QWidget):
    """Subclasses draw within `area`, which stops growing at about `roomy_size`."""

    roomy_size: tuple[int, int]
    is_pointing, _boost = False, 1.0

    def boost(self, factor: float) -> None:
        """Grows sooner than its kind does, by this factor."""
        self._boost = factor
        self.resizeEvent(QResizeEvent(self.size(), self.size()))
        self.update()

    @property
    def zoom(self) -> float:
        width, height = self.roomy_size
        factor = self._boost * min(self.width() / width, self.height() / height)
        return max(1, int(8 * factor) / 8)

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.zoom, self.height() / self.zoom)

    def point_of(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.zoom

    def show_clickable(self, clickable: bool) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        )

    def show_pointing(self, is_pointing: bool) -> None:
        """At a number that lights others, which a tooltip would cover."""
        self.is_pointing = is_pointing
        self.show_clickable(is_pointing)
        if is_pointing:
            QToolTip.hideText()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def draw_page(self, painter: QPainter, marked: bool) -> None:
        """For a saved figure: at rest, and with the selection only if it is to be `marked`."""
        self.draw(painter)

    def event(self, event: QEvent) -> bool:
        if self.is_pointing and event.type() == QEvent.Type.ToolTip:
            return True
        # The right button is for the menu, and must not change the figure that it is to save.
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.RightButton:
            event.ignore()
            return False
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.zoom, self.zoom)
            self.draw(painter)


def pixel_ratio(painter: QPainter) -> float:
    """Screen pixels for each unit drawn."""
    return painter.device().devicePixelRatioF() * painter.worldTransform().m11()
