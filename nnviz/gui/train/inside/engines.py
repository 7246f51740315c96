"""Both engines' gradients for one mini-batch, side by side."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.core.matrix import Array
from nnviz.core.notation import THETA
from nnviz.gui import theme
from nnviz.gui.train import captions
from nnviz.gui.train.inside.view import AskingView
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.matrix import HEADER, draw_image
from nnviz.gui.widgets.parts import CENTRE, Sentence, column, draw_text, holder
from nnviz.text.numbers import counted, epoch_text, precise
from nnviz.training.inspection import Agreement, compare_engines

SIGN_WIDTH, LARGEST_CELL = 26, 28
WHY_APART = "Their sums round differently, and each update amplifies that, so the curves drift"


class Subtraction(Canvas):
    """One heat map less another, and their difference, on one colour scale."""

    roomy_size = 800, 260

    def __init__(self) -> None:
        super().__init__()
        self.maps: dict[str, Array] = {}
        self.setAccessibleName("Both engines’ gradients")
        self.setToolTip("The last layer’s ∇ from each engine, and the difference, on one scale")

    def draw(self, painter: QPainter) -> None:
        if not self.maps:
            return
        colours, area = theme.current(), self.area
        first = next(iter(self.maps.values()))
        pitch = (area.width() + SIGN_WIDTH) / 3
        width = min(pitch - SIGN_WIDTH, first.shape[1] * LARGEST_CELL)
        height = min(area.height() - HEADER, first.shape[0] * LARGEST_CELL)
        top = (area.height() + HEADER - height) / 2
        for index, ((title, values), sign) in enumerate(zip(self.maps.items(), "−= ", strict=True)):
            place = QRectF(index * pitch, top, pitch - SIGN_WIDTH, height)
            box = QRectF(place.center().x() - width / 2, top, width, height)
            draw_image(painter, theme.signed_image(values, float(abs(first).max())), box)
            above = QRectF(place.left(), top - HEADER, place.width(), HEADER)
            draw_text(painter, title, above, theme.font(12), colours.muted)
            beside = QRectF(place.right(), top, SIGN_WIDTH, height)
            draw_text(painter, sign, beside, theme.font(17), colours.text)


class EnginesView(AskingView[Agreement]):
    title, help = "Engines", "Whether the loop and the matrix engine compute the same gradients"
    job = staticmethod(compare_engines)

    def build(self) -> tuple[QWidget, list[QWidget]]:
        self.picture, self.finding = Subtraction(), Sentence(look="finding")
        self.finding.setAlignment(CENTRE)
        return holder(column(self.picture, self.finding, spacing=6, grow=self.picture)), []

    def show_answer(self) -> None:
        self.picture.maps = {}
        self.picture.update()
        if not self.answered:
            self.finding.clear()
            return
        moment, agreement = self.answered
        symbol = THETA.symbol(f"grad{len(moment.theta)}")
        self.picture.maps = {
            name if name == "difference" else f"{symbol}, {name}": np.nan_to_num(values)
            for name, values in agreement.last_layer.items()
        }
        self.finding.setText(
            f"Largest difference in any ∇: {precise(agreement.largest_difference, 2)}, "
            f"among entries of up to {precise(agreement.largest_entry, 2)}"
        )
        gap = captions.engine_gap(self.experiment.record)
        drift = f": {gap[1] * 100:.1f} points at epoch {epoch_text(gap[0])}" if gap else ""
        why = (
            "With one example, they do the very same work"
            if agreement.m == 1
            else WHY_APART + drift
        )
        why = why if agreement.largest_entry else "Every gradient is 0, in both"
        examples = counted(agreement.m, "example")
        self.caption.setText(f"Mini-batch {moment.report.updates + 1:,}, of {examples}. {why}.")
