"""Painting for a saved figure, which must look alike in every viewer and at any size."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPainterPath

from nnviz.gui.widgets.canvas import pixel_ratio

Align = Qt.AlignmentFlag


class PagePainter(QPainter):
    """A drawing that keeps pixmaps for speed gives this painter the shapes themselves."""

    def drawText(self, box: QRectF, flags: int, text: str) -> None:  # type: ignore[override]
        """One line, as outlines, because the reader may lack the font."""
        metrics, text = QFontMetricsF(self.font()), text.replace("\n", " ")
        share = 1 if flags & Align.AlignRight else 0.5 if flags & Align.AlignHCenter else 0
        left = box.left() + share * (box.width() - metrics.horizontalAdvance(text))
        baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
        outlines = QPainterPath()
        outlines.setFillRule(Qt.FillRule.WindingFill)
        outlines.addText(QPointF(left, baseline), self.font(), text)
        self.fillPath(outlines, self.pen().color())

    def drawImage(self, box: QRectF, image: QImage) -> None:  # type: ignore[override]
        """Each cell as a block of pixels, because most viewers blur what they enlarge."""
        if not self.testRenderHint(QPainter.RenderHint.SmoothPixmapTransform):
            sides = (box.width(), image.width()), (box.height(), image.height())
            ratio = pixel_ratio(self)
            width, height = (cells * math.ceil(side * ratio / cells) for side, cells in sides)
            image = image.scaled(width, height)
        super().drawImage(box, image)
