import numpy as np
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QApplication

import nnviz
from nnviz.files.lesson_file import open_lesson, parse_lesson
from tests.gui.screen import click_cell, go_to, line, middle_of, numbers_on_screen
from tests.gui.user import (
    CTRL,
    Key,
    choose,
    click,
    double_click,
    paste,
    press,
    type_into,
    type_text,
)


def enter(text):
    type_text(text)
    press(Key.Key_Return)


def result(step, painted_text):
    view = step.matrices.view
    drawn = painted_text(view)
    return numbers_on_screen(view.figures[-1], drawn)


def test_a_typed_weight_recomputes_the_same_step_and_can_be_undone(window, painted_text):
    step = window.step
    go_to(step, "z2")
    click_cell(step, 0, (0, 0))
    enter("1.1")
    assert step.session.operation.name == "z2"
    assert result(step, painted_text)[0].tolist() == [1.054, 0.476, 1.665]
    press(Key.Key_Z, CTRL)
    assert result(step, painted_text)[0, 0] == 0.054
    press(Key.Key_Z, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert result(step, painted_text)[0, 0] == 1.054


@pytest.mark.parametrize(
    ("figure", "cell", "text", "reason"),
    [
        (0, (1, 1), "1x", '"1x" is not a finite'),
        (1, (0, 1), "2", "always 1"),
        (0, (0, 0), "1 2 3 4", "room for"),
    ],
)
def test_a_bad_entry_is_refused_beside_its_cell(window, figure, cell, text, reason):
    step = window.step
    go_to(step, "z2")
    click_cell(step, figure, cell)
    before = step.session.trace
    enter(text)
    assert reason in step.bubble.text()
    assert step.bubble.isVisible()
    near = step.matrices.view.mapTo(step, middle_of(step, figure, cell).toPoint())
    assert step.bubble.geometry().intersects(QRect(near.x(), near.y() - 40, 1, 80))
    assert (step.cells.editor.text(), step.cells.editor.hasFocus()) == (text, True)
    press(Key.Key_Escape)
    assert not step.cells.editor.isVisible()
    assert not step.bubble.isVisible()
    assert step.session.trace is before
    assert not step.commands["undo"].isEnabled()


def test_a_bad_entry_left_by_a_click_is_still_answered(window):
    click_cell(window.step, 2, (0, 0))
    type_text("1x")
    click_cell(window.step, 3, (0, 0))
    assert window.step.bubble.isVisible()


def test_a_field_keeps_its_typing_through_a_step_and_then_lets_undo_through(window):
    step, field = window.step, window.step.edit_panel.form.fields["eta"]
    press(Key.Key_E)
    type_into(field, "2", enter=False)
    press(Key.Key_PageDown)
    press(Key.Key_Return)
    assert step.lesson.settings["eta"] == 2
    press(Key.Key_Z, CTRL)
    assert (field.text(), step.lesson.settings["eta"]) == ("0.5", 0.5)


def test_an_entry_that_overflows_changes_nothing(open_window):
    lesson = open_lesson("mazur").changed({"hidden": "linear", "output": "linear"})
    step = open_window(linear=lesson).step
    click_cell(step, 0, (0, 0))
    enter("1e200")
    assert "overflow" in step.bubble.text()
    assert step.lesson is lesson


def test_a_computed_cell_says_what_can_be_changed(window):
    go_to(window.step, "z2")
    click_cell(window.step, 2, (0, 0))
    type_text("5")
    assert "computed" in window.step.bubble.text()
    assert not window.step.cells.editor.isVisible()


def test_leaving_a_cell_keeps_what_was_typed_and_opening_one_loses_no_digit(window):
    step = window.step
    double_click(step.matrices.view, middle_of(step, 0, (0, 0)))
    assert step.cells.editor.text() == "0.5403023058681398"
    click_cell(step, 0, (1, 1))
    assert not step.commands["undo"].isEnabled()
    type_text("7")
    click_cell(step, 0, (2, 1))
    type_text("8")
    press(Key.Key_PageDown)
    assert step.session.trace["X"][1:, 1].tolist() == [7, 8]


def test_tab_and_down_take_an_entry_and_move_on_as_in_a_spreadsheet(window):
    click_cell(window.step, 2, (0, 1))
    for text, key in (("1", Key.Key_Down), ("2", Key.Key_Backtab), ("3", Key.Key_Backtab)):
        type_text(text)
        press(key)
    type_text("4")
    press(Key.Key_Tab)
    enter("5")
    assert window.step.session.trace["Theta1"].tolist() == [[0.1, 1, 4], [5, 2, 0.6]]


def test_return_leads_back_from_a_weight_that_was_edited_at_its_step(window):
    step = window.step
    go_to(step, "z3")
    click_cell(step, 0, (0, 0))
    press(Key.Key_J)
    enter("2")
    press(Key.Key_Backspace)
    assert (step.session.operation.name, step.session.trace["Theta2"][0, 0]) == ("z3", 2)


def test_a_label_is_typed_by_name_even_if_its_letter_is_a_shortcut(open_window):
    fields = {"format": 1, "layers": [1, 2], "X": [[1]], "y": ["yes"], "classes": ["yes", "no"]}
    step = open_window(lesson=parse_lesson(fields)).step
    click_cell(step, 1, (0, 0))
    enter("no")
    assert (step.session.batch.number, step.session.trace["Y"].tolist()) == (1, [[0], [1]])


def test_pasting_and_copying_blocks(window):
    step = window.step
    go_to(step, "G2_bias")
    click_cell(step, 0, (1, 2))
    paste("[1 2; 3 4]")  # into Θ⁽²⁾ᵀ
    assert step.session.trace["Theta2"][2:, 1:].tolist() == [[1, 3], [2, 4]]
    press(Key.Key_C, CTRL)
    assert QApplication.clipboard().text().splitlines()[2] == "1.5\t1.6\t3.0\t4.0"
    press(Key.Key_F2)
    paste("5\t6\n7\t8\n")
    press(Key.Key_Return)
    assert step.session.trace["Theta2"][2:, 1:].tolist() == [[5, 7], [6, 8]]


def test_more_rows_than_x_has_become_examples_in_one_undo(window):
    step = window.step
    click_cell(step, 0, (0, 0))
    paste("np.array([[0, 0], [0, 1], [1, 0], [1, 1], [2, 2]])")
    assert (step.session.trace["X"][4].tolist(), step.bubble.text()[:16]) == (
        [2, 2],
        "Added 2 examples",
    )
    press(Key.Key_Z, CTRL)
    assert step.session.trace.m == 3


def test_the_panel_changes_the_network_at_the_same_step(window, painted_text):
    step, panel = window.step, window.step.edit_panel
    go_to(step, "delta3")
    press(Key.Key_E)
    click(panel.hidden_layers.more)
    click(panel.examples.more)
    type_into(panel.units[1].field, "5")
    choose(panel.form.choices["hidden"], "tanh")
    choose(panel.form.choices["cost"], "quadratic")
    type_into(panel.form.fields["lambda"], "0.5")
    type_into(panel.form.fields["batch_size"], "2")
    assert (step.lesson.network.sizes, step.session.operation.name) == ((2, 5, 2, 4), "delta4")
    batch = step.session.batch
    expected = nnviz.trace(
        theta=batch.theta,
        X=batch.X,
        y=[4, 2],
        classes=[1, 2, 3, 4],
        hidden="tanh",
        cost="quadratic",
    )
    np.testing.assert_allclose(result(step, painted_text), expected["delta4"], atol=5.1e-4)
    click(panel.restore_button)
    assert (step.session.trace.J, step.session.operation.name) == (
        nnviz.trace("forward").J,
        "delta3",
    )


def test_a_refused_setting_is_named_beside_its_field(window):
    step, field = window.step, window.step.edit_panel.form.fields["eta"]
    press(Key.Key_E)
    type_into(field, "-1")
    assert step.bubble.isVisible()
    assert "0 or more" in step.bubble.text()
    assert (field.text(), step.lesson.settings["eta"]) == ("0.5", 0.5)


def test_a_seed_draws_weights_and_zeros_show_the_symmetry(window):
    step, form = window.step, window.step.edit_panel.form
    press(Key.Key_E)
    type_into(form.fields["seed"], "7")
    assert line(step) != "= 0.3"
    choose(form.choices["start"], "zeros")
    for _ in range(3):
        click(step.controls.buttons["batch"])
    assert step.why.title.text() == "Units that start alike"


def test_edits_outlast_a_visit_to_another_lesson(window):
    click_cell(window.step, 2, (0, 0))
    enter("9")
    choose(window.picker, "Mazur’s example, 2-2-2")
    assert pytest.approx(0.291027774, abs=1e-9) == window.step.session.trace.after.J
    choose(window.picker, "Forward pass, 2-2-4 (edited)")
    assert window.step.session.trace["Theta1"][0, 0] == 9


def test_a_pixel_of_a_zoomed_heat_map_changes_in_this_mini_batch_alone(open_window):
    step = open_window(digits=open_lesson("mnist")).step
    go_to(step, "z2")
    press(Key.Key_Z)
    pixel = step.matrices.view.figures[1].rows.shown[0]
    click_cell(step, 1, (pixel, 1))
    enter("0.25")
    assert step.session.trace["X"][1, pixel - 1] == 0.25
    assert 0.25 not in nnviz.trace("mnist")["a1"]
