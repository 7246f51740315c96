import re
from itertools import cycle, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication

from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.gui import theme
from nnviz.gui.widgets.pictures import PictureFigure
from nnviz.lessons import BUILT_IN
from tests import published
from tests.gui.screen import go_to, line, numbers_on_screen, unit_texts
from tests.gui.user import Key, choose, click, drag_to, hold, let_go, press
from tests.helpers import FUNCTION_COMBINATIONS, SMALLEST_LESSON, random_lesson


def test_a_whole_mini_batch_shows_the_published_numbers(window, painted_text):
    step, seen = window.step, {}
    for operation in step.session.trace.operations:
        click(step.controls.buttons["next"])
        assert step.matrices.view.equation.formula == step.session.trace.formula(operation)
        drawn = painted_text(step.matrices.view)
        seen[operation.name] = numbers_on_screen(step.matrices.view.figures[-1], drawn)
        np.testing.assert_allclose(
            seen[operation.name], step.session.trace[operation.name], atol=5.1e-4
        )
    for name, expected in published.FORWARD.items():
        np.testing.assert_allclose(seen[name], np.atleast_2d(expected), atol=5.5e-4, err_msg=name)

    click(step.controls.buttons["next"])
    assert f"fell from 7.4070 to {step.session.trace.after.J:.4f}" in step.why.text.text()
    assert not step.controls.buttons["next"].isEnabled()

    click(step.controls.buttons["batch"])
    shown = numbers_on_screen(step.matrices.view.figures[2], painted_text(step.matrices.view))
    np.testing.assert_allclose(shown, seen["Theta1_new"])
    click(step.controls.buttons["reset"])
    shown = numbers_on_screen(step.matrices.view.figures[2], painted_text(step.matrices.view))
    assert shown.tolist() == [[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]]


def test_units_show_each_value_only_once_it_is_computed(window, painted_text):
    step = window.step
    assert unit_texts(step, painted_text, 1) == ["+1", "0.540", "−0.416"]
    go_to(step, "a1T")
    assert unit_texts(step, painted_text, 2) == ["+1", "h₁", "h₂"]
    go_to(step, "z2")
    assert unit_texts(step, painted_text, 2) == ["+1", "0.054", "0.166"]
    assert unit_texts(step, painted_text, 3) == []
    press(Key.Key_Down)
    assert unit_texts(step, painted_text, 2) == ["+1", "−0.524", "−0.588"]
    go_to(step, "delta2")
    assert unit_texts(step, painted_text, 2) == ["+1", "0.737", "0.951"]
    assert unit_texts(step, painted_text, 3) == ["0.838", "−0.140", "0.880", "0.897"]


def test_edges_show_weights_then_gradients_then_new_weights(window, painted_text):
    step = window.step

    def first_units_edges():
        return step.graph.view.strokes(0, step.graph.view.places(), [0, 1, 2])

    def texts():
        return {text for _, text in painted_text(step.graph.view)}

    blue, orange = theme.LIGHT.positive, theme.LIGHT.negative
    before = first_units_edges()
    assert [edge.colour for edge in before] == [blue] * 3
    assert before[0].width < before[1].width < before[2].width
    go_to(step, "grad1")
    assert [edge.colour for edge in first_units_edges()] == [blue, orange, orange]
    assert "−0.028" in texts()
    go_to(step, "Theta1_new")
    assert [edge.colour for edge in first_units_edges()] == [orange, blue, blue]
    assert first_units_edges()[0].width > before[0].width
    assert "0.300 → 0.314" in texts()


def test_a_fraction_beside_whole_numbers_keeps_its_decimals(open_window, painted_text):
    fields = {"format": 1, "X": [[0]], "Y": [[0]], "output": "linear", "cost": "quadratic"}
    theta = [[[0, 0]], [[0.5, 0]]]
    lesson = parse_lesson({**fields, "theta": theta, "hidden": "relu", "eta": 1})
    step = open_window(lesson=lesson).step
    go_to(step, "G2_bias")
    assert unit_texts(step, painted_text, 2) == ["0.250", "0.000"]
    go_to(step, "Theta2_new")
    click(step.matrices.view, step.matrices.view.figures[0].cell_box(0, 0).center())
    assert "0.500 → 0.000" in {text for _, text in painted_text(step.graph.view)}


def test_a_small_update_gets_the_digits_to_be_seen(open_window, painted_text):
    step = open_window(mazur=open_lesson("mazur")).step
    go_to(step, "Theta1_new")
    drawn = painted_text(step.matrices.view)
    assert numbers_on_screen(step.matrices.view.figures[-1], drawn)[0, 1] == 0.14978
    assert line(step) == "= 0.15 − 0.5 · 0.0004386 = 0.1498"


def test_a_vanishing_gradient_has_thin_edges(open_window):
    step = open_window(deep=open_lesson("backprop").changed({"layers": (3, *[3] * 8, 2)})).step
    go_to(step, "grad9")
    graph = step.graph.view
    first, last = (graph.strokes(gap, graph.places(), list(range(8))) for gap in (0, 8))
    assert 4 * max(each.width for each in first) < max(each.width for each in last)


def test_the_penalty_steps_add_up_as_drawn(open_window, painted_text):
    step = open_window(penalised=open_lesson("forward").changed({"lambda": 6})).step

    def matrices_at(name):
        go_to(step, name)
        drawn = painted_text(step.matrices.view)
        return [numbers_on_screen(figure, drawn) for figure in step.matrices.view.figures]

    _, mean, penalty, J = matrices_at("J")
    assert (mean.item(), (mean + penalty).item()) == pytest.approx((7.407, J.item()), abs=2e-4)
    Delta, theta, gradient = matrices_at("grad1")
    assert step.matrices.view.equation.signs == ["/ 3 + 2 ·", "="]
    np.testing.assert_allclose(Delta / 3 + 2 * theta, gradient, atol=1e-3)


def test_a_large_window_magnifies_and_clicks_still_land(window):
    step = window.step
    window.resize(2560, 1440)
    go_to(step, "z2")
    assert step.matrices.view.zoom > 1.5
    click(
        step.matrices.view,
        step.matrices.view.figures[2].cell_box(1, 2).center() * step.matrices.view.zoom,
    )
    assert step.session.cell_of(step.session.cursor) == ("z2", 1, 2)


def test_keys_work_at_once_and_after_clicks(window):
    step = window.step
    for key, position in [
        (Key.Key_Right, 1),
        (Key.Key_PageDown, 2),
        (Key.Key_Left, 1),
        (Key.Key_End, 22),
        (Key.Key_Right, 22),
        (Key.Key_PageUp, 21),
        (Key.Key_Home, 0),
        (Key.Key_Left, 0),
    ]:
        press(key)
        assert step.session.position == step.controls.scrubber.value() == position
    choose(window.picker, "Backpropagation, 3-4-2")
    click(step.controls.buttons["next"])
    press(Key.Key_Right)
    assert (step.lesson.network.sizes, step.session.position) == ((3, 4, 2), 2)


def test_play_runs_to_the_end_and_space_pauses(window, qtbot):
    step = window.step
    press(Key.Key_Space)
    assert (step.controls.buttons["play"].text(), step.session.position) == ("Pause", 1)
    press(Key.Key_Space)
    assert not step.driver.player.isActive()
    step.driver.player.setInterval(1)
    click(step.controls.buttons["play"])
    qtbot.waitUntil(lambda: step.session.at_end)
    assert step.controls.buttons["play"].text() == "Play"


def test_the_scrubber_moves_through_the_pass_while_held(window):
    hold(window.step.controls.scrubber, 3)
    drag_to(window.step.controls.scrubber, 10)
    assert window.step.session.operation.name == "J"
    let_go(window.step.controls.scrubber)


def test_mnist_shows_images_and_heat_maps(window):
    step = window.step
    choose(window.picker, "MNIST, 784-30-10")
    assert isinstance(step.matrices.view.figures[0], PictureFigure)
    assert step.graph.view.places()[0].image
    assert "430 strong edges of 23,860" in step.graph.legend.text()
    go_to(step, "z2")
    weights, _, sums = step.matrices.view.figures
    assert not weights.cells
    picture = step.matrices.view.grab().toImage()
    # Clear of the outline around the chosen cell, in row 0.
    strong = [(i, j) for i, j in np.argwhere(abs(sums.panel.values) > 5).tolist() if i > 1]
    colours = [picture.pixelColor(sums.cell_box(*cell).center().toPoint()) for cell in strong]
    assert len(strong) > 50
    assert [each.blue() > each.red() for each in colours] == [
        sums.panel.values[cell] > 0 for cell in strong
    ]


def test_an_update_that_overflows_says_so_and_keeps_the_last_batch(open_window):
    fields = {"hidden": "linear", "output": "linear", "cost": "quadratic", "eta": 50}
    step = open_window(wild=parse_lesson({**SMALLEST_LESSON, **fields})).step
    for _ in range(12):
        press(Key.Key_N)
    assert step.why.title.text() == "Training diverged"
    assert "smaller η" in step.why.text.text()
    assert np.isfinite(step.session.trace.after.J)


LESSONS = {
    **{name: lambda name=name: open_lesson(name) for name in BUILT_IN},
    **{
        "/".join(functions): lambda functions=functions: random_lesson(
            functions, (2, 3, 2), 2, biases="frozen", **{"lambda": 1}
        )
        for functions in FUNCTION_COMBINATIONS[::5]
    },
    "one of each": lambda: random_lesson(FUNCTION_COMBINATIONS[0], (1, 1), 1, labelled=True),
    "wide": lambda: random_lesson(FUNCTION_COMBINATIONS[0], (40, 400, 3), 300, labelled=True),
}


# The lessons on points differ little in Step, so they share out the notations.
ON_POINTS = dict(zip(("blobs", "xor", "circle", "spiral"), cycle(NOTATIONS)))
SHOWN = [
    (name, each) for name in LESSONS for each in NOTATIONS if ON_POINTS.get(name, each) == each
]


@pytest.mark.parametrize(("name", "notation"), SHOWN)
def test_every_step_fits_the_window_and_is_explained(open_window, name, notation):
    window = open_window(lesson=LESSONS[name]())
    step = window.step
    choose(step.notation_picker, NOTATIONS[notation].title)
    while not step.session.at_end:
        press(Key.Key_Right)
        QApplication.processEvents()  # the layouts settle
        assert (window.width(), window.height()) == (1280, 720)
        assert (
            step.why.text.parentWidget().height()
            <= step.why.text.parentWidget().parentWidget().height()
        )
        assert len(re.findall(r"\.(?: |<)", step.why.text.text())) in (2, 3), step.why.text.text()
        boxes = [figure.box for figure in step.matrices.view.figures]
        assert all(QRectF(step.matrices.view.rect()).contains(box) for box in boxes)
        assert all(left.right() < right.left() for left, right in pairwise(boxes))
