import re

import numpy as np
import pytest

from nnviz.core.notation import NOTATIONS
from tests.gui.screen import click_cell, go_to, line, numbers_on_screen, on_edge
from tests.gui.user import Key, choose, click, press, type_text


def test_each_outer_product_adds_in_until_the_sum_is_the_matrix_product(window, painted_text):
    step, total = window.step, 0
    view = step.matrices.view
    click(step.matrices.views.buttons["Loop"])
    for _ in range(3):
        drawn = painted_text(view)
        delta, a, outer, so_far, whole = (numbers_on_screen(each, drawn) for each in view.figures)
        total += outer
        np.testing.assert_allclose(outer, delta @ a, atol=2e-3)
        np.testing.assert_allclose(so_far, total, atol=2e-3)
        difference = float(view.equation.note.split(": ")[1].replace("−", "-"))
        assert difference == pytest.approx(abs(so_far - whole).max(), rel=0.05, abs=1e-14)
        title = step.why.title.text()
        press(Key.Key_Down)
    assert (title, difference < 1e-14) == ("The loop has caught up", True)


@pytest.mark.parametrize("notation", NOTATIONS.values(), ids=list(NOTATIONS))
def test_next_goes_round_for_each_example_and_back_retraces_it(window, notation):
    step, visited = window.step, []
    choose(step.notation_picker, notation.title)
    press(Key.Key_Right)
    press(Key.Key_L)
    while not step.session.at_end:
        visited.append((step.session.operation.name, step.session.cursor.example))
        press(Key.Key_Right)
    assert [example for name, example in visited if name == "Delta1"] == [0, 1, 2]
    assert [example for name, example in visited if name in ("J", "grad1")] == [2, 2]
    for place in reversed(visited):
        press(Key.Key_Left)
        assert (step.session.operation.name, step.session.cursor.example) == place


def test_an_input_edited_in_the_loop_is_that_examples(window):
    step = window.step
    go_to(step, "a1")
    press(Key.Key_L)
    press(Key.Key_Down)
    click_cell(step, 0, (0, 1))
    type_text("5")
    press(Key.Key_Return)
    assert np.argwhere(step.session.trace["X"] == 5).tolist() == [[1, 1]]


@pytest.mark.parametrize("notation", NOTATIONS.values(), ids=list(NOTATIONS))
def test_any_weight_can_be_proved(window, painted_text, notation):
    step = window.step
    choose(step.notation_picker, notation.title)

    def slopes():
        texts = " ".join(text for _, text in painted_text(step.matrices.view))
        found = re.findall(r"(?:backpropagation|difference): (\S+)", texts.replace("−", "-"))
        return list(map(float, found))

    press(Key.Key_P)
    assert slopes() == pytest.approx([-0.027540] * 2, abs=1e-6)
    click(step.graph.view, on_edge(step, 1, 0, 0))
    assert slopes() == pytest.approx([0.883417] * 2, abs=1e-6)
    assert line(step).endswith("/ (2 · 0.0001) = 0.88342")
    assert "is right" in step.why.text.text()
    press(Key.Key_P)
    assert (step.session.position, step.matrices.views.index) == (0, 0)
