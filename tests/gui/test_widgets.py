from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from nnviz.core.matrix import Axis
from nnviz.gui.train.scales import EPOCHS
from nnviz.gui.widgets.formula import draw_formula, formula_width
from nnviz.gui.widgets.panel import Ruler
from nnviz.gui.widgets.plot_marks import line_up, spread_apart
from nnviz.gui.widgets.plot_model import Scale


def ink_of(text, colour="#ff0000"):
    image = QImage(600, 80, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        draw_formula(painter, text, QRectF(image.rect()), 40, colour, centred=False)
    return np.array(image.constBits()).reshape(80, 600, 4)


def test_epoch_ticks_are_whole_until_a_zoom_leaves_too_few():
    assert [text for _, text in EPOCHS.ticks(0, 2, 8)] == ["0", "1", "2"]
    assert [text for _, text in EPOCHS.ticks(0.5, 1.5, 2)] == ["0.5", "1", "1.5"]


def test_a_formula_is_drawn_whole_and_in_its_colour(qapp):
    text = "z⁽²⁾ = Θ⁽¹⁾ a⁽¹⁾ᵀ"
    pixels = ink_of(text)
    solid = pixels[..., 3] == 255
    inked = np.flatnonzero(pixels[..., 3].any(axis=0))
    assert (pixels[solid] == (255, 0, 0, 255)).all()
    assert solid.sum() > 300
    assert inked[-1] == pytest.approx(formula_width(text, 40), abs=4)
    assert np.diff(inked).max() < 20


def test_superscripts_are_raised(qapp):
    def top(text):
        return np.flatnonzero(ink_of(text)[..., 3].any(axis=1))[0]

    assert top("a⁽²⁾") < top("a(2)") < top("a")


@given(
    count=st.integers(1, 900),
    bias=st.booleans(),
    first=st.integers(0, 2),
    length=st.floats(30, 900),
)
def test_a_point_in_a_row_finds_that_row(count, bias, first, length):
    axis = Axis("units", count, 1, bias)
    ruler = Ruler(axis, range(min(first, axis.size - 1), axis.size), 10, length)
    for index in ruler.shown:
        start, extent = ruler.span(index)
        assert ruler.index_at(start + extent / 2) == index


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 300)), max_size=12))
def test_curve_labels_never_overlap(corners):
    boxes = [QRectF(x, y, 50, 14) for x, y in corners]
    spread_apart(boxes, bottom=300)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert all(box.bottom() <= 300 for box in boxes)


def test_a_label_moves_past_a_longer_curve_that_runs_beside_its_own():
    boxes = [QRectF(x, y, 50, 14) for x, y in ((10, 0), (200, 8), (30, 100))]
    line_up(boxes)
    assert [box.left() for box in boxes] == [200, 200, 30]


@given(
    values=st.lists(st.floats(1e-30, 1e30), min_size=1, max_size=4),
    is_log=st.booleans(),
    most=st.integers(3, 12),
)
def test_a_scale_holds_its_values_and_has_a_few_true_ticks(values, is_log, most):
    scale = Scale(repr, repr, is_log=is_log).around([*values, float("nan"), float("inf")])
    assert scale.low <= min(values) * (1 + 1e-9)
    assert scale.high >= max(values) * (1 - 1e-9)
    ticks = scale.ticks(*scale.ends, most)
    assert 1 <= len(ticks) <= most + 2
    for place, text in ticks:
        assert float(text) == pytest.approx(10**place if is_log else place)
