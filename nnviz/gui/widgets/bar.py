"""A thin bar of progress."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnviz.gui import theme


class Bar(QWidget):
    """Qt's own bar repaints at once, and with it all that was waiting for the next frame."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.share, self._colour = 0.0, ""
        self.setAccessibleName(name)
        self.setFixedHeight(5)

    def show_share(self, share: float, colour: str) -> None:
        self.share, self._colour = min(share, 1), colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, share in ((theme.current().border, 1), (self._colour, self.share)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, self.width() * share, self.height()), 2, 2)
