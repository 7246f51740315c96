"""Following one number through the matrices, the graph and the steps."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.core.matrix import ALL
from nnviz.core.notation import NOTATIONS
from nnviz.data.picture import Picture
from nnviz.files.lesson_file import open_lesson
from nnviz.gui import theme
from nnviz.gui.widgets.equation import arrange
from nnviz.gui.widgets.pictures import pixel_box
from tests.gui.screen import (
    click_cell,
    go_to,
    line,
    middle_of,
    numbers_on_screen,
    on_edge,
    point_at_cell,
    unit_texts,
)
from tests.gui.user import LEFT_BUTTON, Key, choose, click, double_click, point_at, press, scroll


def sources(step):
    return {ref.operand: region for ref, region in step.matrices.view.marks.sources.items()}


def lit_edges(step):
    return step.graph.view.graph.lit


def test_pointing_at_a_cell_lights_what_made_it_until_the_pointer_leaves(window, painted_text):
    step = window.step
    go_to(step, "z2")
    point_at_cell(step, 2, (1, 2))
    assert line(step) == "= 0.2 · 1 + 0.4 · 0.284 + 0.6 · 0.96 = 0.89"
    assert sources(step) == {"Theta1": (1, ALL), "a1T": (ALL, 2)}
    assert lit_edges(step) == [[3, 4, 5], []]
    assert unit_texts(step, painted_text, 1) == ["+1", "0.284", "0.960"]
    assert {"0.200", "0.400", "0.600"} <= {text for _, text in painted_text(step.graph.view)}
    box = step.matrices.view.figures[2].cell_box(1, 2)
    edge = QPointF(box.center().x(), box.bottom() - 0.5).toPoint()
    assert step.matrices.view.grab().toImage().pixelColor(edge) == QColor(theme.LIGHT.accent)

    point_at(step.why, QPointF(20, 20))
    assert line(step).endswith("= 0.054")
    assert step.graph.example_label.text() == "Example 1 of 3"


def test_a_unit_shows_the_operand_that_is_pointed_at(window, painted_text):
    go_to(window.step, "a2")
    point_at_cell(window.step, 0, (0, 0))
    assert unit_texts(window.step, painted_text, 2) == ["+1", "0.054", "0.166"]


def test_the_way_back_lights_a_column_of_weights(window):
    go_to(window.step, "G2_bias")
    click_cell(window.step, 2, (2, 0))
    assert sources(window.step) == {"Theta2.T": (2, ALL), "delta3": (ALL, 0)}
    assert lit_edges(window.step) == [[], [2, 5, 8, 11]]


def test_the_keyboard_walks_through_cells_and_across_matrices(window):
    step = window.step
    go_to(step, "z2")
    for key, cell in [
        (Key.Key_M, ("z2", 0, 0)),
        (Key.Key_Down, ("z2", 1, 0)),
        (Key.Key_Left, ("a1T", 1, 2)),
        (Key.Key_Home, ("a1T", 0, 0)),
        (Key.Key_Left, ("Theta1", 1, 2)),
        (Key.Key_PageDown, ("a2", 1, 0)),
    ]:
        press(key)
        assert step.session.cell_of(step.session.cursor) == cell
    press(Key.Key_Escape)
    press(Key.Key_Right)
    assert step.session.operation.name == "a2_bias"


def test_a_unit_and_an_edge_explain_themselves(window):
    step, graph = window.step, window.step.graph.view
    go_to(step, "z3")
    point_at(graph, graph.places()[2].point(3))
    assert line(step) == "= 1 · 1 + 1.4 · 0.5135 + 1.8 · 0.5415 = 2.694"
    assert sources(step) == {"Theta2": (3, ALL), "a2_bias": (ALL, 0)}
    go_to(step, "Delta2")
    click(graph, on_edge(step, 1, 0, 0))
    assert line(step) == "= 0.889 · 1 + 0.838 · 1 + 0.923 · 1 = 2.65"


def test_a_unit_with_no_value_yet_gives_none_away(window):
    step, graph = window.step, window.step.graph.view
    go_to(step, "z2")
    before = line(step)
    point_at(graph, graph.places()[2].point(1))
    assert line(step) == before


def test_an_operand_leads_to_its_step_and_back(window):
    step = window.step
    go_to(step, "delta2")
    double_click(step.matrices.view, middle_of(step, 1, (1, 2)))
    assert step.session.operation.name == "S2"
    assert step.session.cell_of(step.session.cursor) == ("S2", 1, 2)
    z = next(box for piece, box in step.matrices.line.boxes if piece.cell)
    click(step.matrices.line, z.center())
    assert (step.session.operation.name, line(step)[-6:]) == ("z2", "= 0.89")
    press(Key.Key_Backspace)
    click(step.matrices.buttons["jump_back"])
    assert step.session.operation.name == "delta2"
    assert step.session.cell_of(step.session.cursor) == ("S2", 1, 2)
    assert not step.matrices.buttons["jump_back"].isEnabled()


def test_another_notation_keeps_the_step_and_the_number(window, painted_text):
    step = window.step
    go_to(step, "G2_bias")
    click_cell(step, 2, (2, 1))
    result = line(step).split(" = ")[-1]
    for notation, name, cell in (("rows", "G2", (1, 1)), ("wb", "G2", (1, 1))):
        choose(step.notation_picker, NOTATIONS[notation].title)
        assert step.session.cell_of(step.session.cursor) == (name, *cell)
        assert line(step).endswith(result)
    click(step.why.copy_button)
    assert QApplication.clipboard().text() == "G2 = w3.T @ delta3"
    click(step.why.language.buttons["Octave"])
    choose(step.notation_picker, NOTATIONS["theta"].title)
    assert step.why.code.text() == "G2_bias = Theta2' * delta3;"


@pytest.fixture
def mnist(open_window):
    step = open_window(big=open_lesson("mnist").changed({"batch_size": 600})).step
    go_to(step, "z2")
    return step


def test_heat_maps_zoom_to_the_right_numbers_about_the_pointer_and_pan(mnist, painted_text):
    view = mnist.matrices.view

    def assert_numbers_are_right():
        drawn = painted_text(view)
        for figure in view.figures:
            values = figure.panel.values[np.ix_(figure.rows.shown, figure.columns.shown)]
            np.testing.assert_allclose(numbers_on_screen(figure, drawn), values, atol=5.1e-3)

    point = QPointF(middle_of(mnist, 2, (20, 400)).toPoint())
    cell = view.figures[2].cell_at(point)
    scroll(view, point, 6)
    assert view.figures[2].cell_at(point) == cell
    assert view.figures[1].columns.shown == view.figures[2].columns.shown
    QTest.mousePress(view, LEFT_BUTTON, pos=point.toPoint())
    higher = point - QPointF(0, 3 * view.figures[2].rows.pitch)
    QTest.mouseMove(view, higher.toPoint())
    QTest.mouseRelease(view, LEFT_BUTTON, pos=higher.toPoint())
    assert view.figures[2].cell_at(higher) == cell
    assert_numbers_are_right()
    press(Key.Key_End)
    assert (view.figures[2].rows.shown[-1], view.figures[2].columns.shown[-1]) == (29, 599)
    press(Key.Key_Z)
    assert not any(figure.cells for figure in view.figures)


def test_a_row_of_weights_and_a_column_of_pixels_show_as_their_images(mnist):
    view, trace = mnist.matrices.view, mnist.session.trace
    click_cell(mnist, 2, (7, 300))
    _, unit, example = mnist.session.cell_of(mnist.session.cursor)
    picture = view.grab().toImage()

    def colours(index):
        box = arrange(view.equation, view.area)[index].image
        middles = (pixel_box(box, Picture(28), pixel).center().toPoint() for pixel in range(784))
        return np.array([picture.pixelColor(middle).getRgb()[:3] for middle in middles])

    red, _, blue = colours(0).T
    assert np.corrcoef(blue - red, trace["Theta1"][unit, 1:])[0, 1] > 0.9
    assert np.corrcoef(colours(1)[:, 0], trace["X"][example])[0, 1] < -0.95
