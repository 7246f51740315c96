"""The first layer's weights, as the images that they look for."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.core.matrix import Array
from nnviz.gui import theme
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.matrix import draw_image
from nnviz.gui.widgets.pictures import squares_in
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import precise

MOST_UNITS = 100
KINDS = {
    "Change": "How each weight has moved since the start",
    "Now": "The weights themselves, whose random start looks like noise",
}


class Gallery(Canvas):
    roomy_size = 800, 300

    def __init__(self) -> None:
        super().__init__()
        self.images: list[QImage] = []
        self.setAccessibleName("First-layer weights")
        self.setToolTip("A square for each unit, with each weight in its pixel’s place")

    def show_weights(self, values: Array) -> float:
        """Returns the one scale for all, which a few extreme weights must not wash out."""
        limit = float(np.quantile(abs(values[:MOST_UNITS]), 0.998))
        self.images = [theme.signed_image(each, limit) for each in values[:MOST_UNITS]]
        self.update()
        return limit

    def draw(self, painter: QPainter) -> None:
        for image, square in zip(self.images, squares_in(self.area, len(self.images)), strict=True):
            draw_image(painter, image, QRectF(square).adjusted(1.5, 1.5, -1.5, -1.5))


class WeightsView(InsideView):
    title, help = "Weights", "What each unit of the first layer looks for"

    @staticmethod
    def suits(lesson: Lesson) -> bool:
        return bool(lesson.data.picture)

    def build(self) -> tuple[QWidget, list[QWidget]]:
        self.gallery, self.kind = Gallery(), Switch(KINDS)
        self._were_given = False
        self.kind.chosen.connect(self.refresh)
        return self.gallery, [self.kind]

    def refresh(self) -> None:
        theta, picture = self.moment.theta[0], self.moment.lesson.data.picture
        assert picture
        if self._were_given != (are_given := self.moment.lesson.theta is not None):
            self._were_given = are_given
            self.kind.show_index(are_given)  # trained ones are no noise, and have yet to change
        values = theta[:MOST_UNITS, 1:].astype(float)
        if self.kind.title == "Change":
            values -= self.experiment.record.start_theta[0][:MOST_UNITS, 1:]
        self.values = picture.images(np.nan_to_num(values))
        limit = self.gallery.show_weights(self.values)
        units = f"The first {MOST_UNITS} units’" if len(theta) > MOST_UNITS else "Each unit’s"
        what = "weights, less their start" if self.kind.title == "Change" else "weights"
        self.say(
            f"{units} {what}. Ink on blue excites it, and on orange quiets it; "
            f"full colour is ±{precise(limit, 2)}."
        )
