import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMessageBox

import nnviz
from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.gui import theme
from nnviz.gui.out.destination import ask_where
from nnviz.gui.out.figures import visible_figures
from nnviz.gui.out.picture import SHARPNESS, Picture
from tests.gui.lab import finish, look_inside, settle
from tests.gui.menus import (
    copied_picture,
    count_of,
    entries,
    in_dialogs,
    look_alike,
    pick,
    pick_by_keys,
    pixels,
    rendered,
    right_click,
    save,
    typing,
)
from tests.gui.screen import click_cell, go_to, middle_of, point_at_cell
from tests.gui.user import CTRL, LEFT_BUTTON, Key, choose, click, paste, point_at, press

KINDS = {".png": "PNG", ".svg": "SVG"}
NAMED = {"format": 1, "X": [[1], [2]], "y": ["=A1", "b"], "classes": ["b", "=A1"], "layers": [1, 2]}


def copied(view, figure, form):
    menu = right_click(view, view.figures[figure].box.center() * view.zoom)
    pick(menu, next(each for each in entries(menu) if each.endswith(f" as {form}")))
    return QApplication.clipboard().text()


def evaluated(code):
    exec(code, {"np": np}, names := {})
    return {name: values.tolist() for name, values in names.items()}


def press_menu_key(window):
    point = QPoint(9, 9)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, point, window.mapToGlobal(point))
    QApplication.sendEvent(window, event)


def answer(button):
    def click_it(box):
        QTest.mouseClick(box.button(getattr(QMessageBox.StandardButton, button)), LEFT_BUTTON)

    return click_it


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_png_and_svg_show_the_same_sharp_matrices(window, tmp_path):
    step, view = window.step, window.step.matrices.view
    go_to(step, "z2")
    png = pixels(save(view, tmp_path / "a.png"))
    svg = save(view, tmp_path / "a.svg")
    assert not re.search("<image|<text|<font", svg.read_text())
    assert not re.search(r'stroke="#000000"[^>]*>\s*<path', svg.read_text())
    assert (abs(rendered(svg) - png).max(axis=2) > 60).mean() < 0.001
    assert count_of(theme.LIGHT.card, png[:30]) == png[:30].size // 3
    assert count_of(theme.LIGHT.text, png[:150]) > 1000  # the formula, in full ink
    result = view.figures[-1]
    fill = int(theme.signed_colours(result.panel.values, result.panel.limit, True)[1, 2])
    cell = result.cell_box(1, 2)
    assert 0.7 < count_of(fill, png) / (cell.width() * cell.height() * SHARPNESS**2) < 1


def test_a_dark_figure_is_on_the_dark_card(window):
    theme.apply(theme.DARK)
    picture = copied_picture(window.step.graph.view)
    assert count_of(theme.DARK.card, picture) > picture.size / 6
    assert count_of(theme.DARK.positive, picture) > 1000


def test_neither_the_pointer_nor_an_animation_shows_but_a_chosen_cell_does(window):
    step, views = window.step, (window.step.graph.view, window.step.matrices.view)
    go_to(step, "z2")
    plain = [copied_picture(view, QPointF(300, 2)) for view in views]
    step.driver.progressed.emit(0.3)
    for view, expected in zip(views, plain, strict=True):
        point_at_cell(step, 2, (1, 2))
        assert step.session.hover
        press_menu_key(window)
        pick_by_keys("Copy a figure", "Network graph" if view is views[0] else "Matrices")
        assert look_alike(pixels(QApplication.clipboard().image()), expected)
        window.activateWindow()
        point_at(view, QPointF(1, 1))
    assert look_alike(copied_picture(views[1], middle_of(step, 2, (1, 1))), plain[1])
    assert not count_of(theme.LIGHT.accent, plain[1])
    click_cell(step, 2, (1, 1))
    assert count_of(theme.LIGHT.accent, copied_picture(views[1])) > 2000


def test_the_matrix_under_the_pointer_is_copied_under_its_name(window):
    step, view = window.step, window.step.matrices.view
    go_to(step, "G2_bias")
    Theta2 = open_lesson("forward").theta[1]
    assert evaluated(copied(view, 0, "NumPy")) == {"Theta2T": Theta2.T.tolist()}
    assert copied(view, 0, "LaTeX").startswith(r"\Theta ^{(2)\mathsf{T}} = ")
    choose(window.step.notation_picker, "w and b, examples in columns")
    go_to(step, "z3")
    assert copied(view, 0, "MATLAB").startswith("w3 = [\n    1.1, 1.5;\n")
    press(Key.Key_End)
    assert list(evaluated(copied(view, 1, "NumPy"))) == ["a3_new"]


def test_a_hidden_answer_is_not_offered(window):
    step, view = window.step, window.step.quiz.view
    go_to(step, "a1T")
    press(Key.Key_Q)
    paste("2x3")
    press(Key.Key_Return)
    assert view.figures[-1].panel.asked
    menu = right_click(view, view.figures[-1].box.center())
    assert entries(menu) == ["Save figure…", "Copy picture"]
    menu.close()
    press_menu_key(window)
    pick_by_keys("Copy a matrix")
    offered = entries(QApplication.activePopupWidget())
    assert [each.split(",")[0] for each in offered] == ["Θ⁽¹⁾", "a⁽¹⁾ᵀ"]
    pick_by_keys(offered[0], "As text")
    assert QApplication.clipboard().text() == "0.1\t0.3\t0.5\n0.2\t0.4\t0.6"


def test_a_class_that_looks_like_a_formula_is_copied_as_text_and_pastes_back(open_window):
    step = open_window(named=parse_lesson(NAMED)).step
    click_cell(step, 1, (0, 0))
    press(Key.Key_C, CTRL)
    texts = [QApplication.clipboard().text(), copied(step.matrices.view, 1, "MATLAB")]
    assert texts[0].splitlines() == ["'=A1", "b"]
    for text in texts:
        click_cell(step, 1, (0, 0))
        paste("b")
        assert step.session.trace["y"].tolist() == [[0], [0]]
        paste(text)
        assert step.session.trace["y"].tolist() == [[1], [0]]


def test_the_wrong_pass_and_a_learners_answer_can_be_copied(window, until):
    press(Key.Key_3, CTRL)
    click(window.check.sources.text.viewport())
    paste("z2 = [0.9 -0.101 0.242; 1.2 -0.118 0.231]")
    until(lambda: window.check.report is not None)
    assert evaluated(copied(window.check.comparison.view, 0, "NumPy"))["yours"][1][0] == 1.2
    click(window.check.verdict.step_button)
    press(Key.Key_Right)
    page = window.step.what_if
    wrong = page.wrong.view.figures[-1].panel
    assert evaluated(copied(page.wrong.view, -1, "NumPy")) == {wrong.key: wrong.values.tolist()}
    reds = [count_of(theme.LIGHT.error, copied_picture(c.view)) for c in (page.right, page.wrong)]
    assert reds[0] == 0 < reds[1]


def test_curves_are_saved_with_every_score_and_drawn_with_their_ink(open_train, until, tmp_path):
    train = open_train("blobs", epochs=3)
    finish(train, until)
    record, plot = train.experiment.record, train.board.learning.plot
    record.name = "=η"
    rows = read_csv(save(plot, tmp_path / "a.csv", "Save curves as CSV…"))
    assert {(row["run"], row["batch_size"]) for row in rows} == {("'=η", str(record.size))}
    for engine in ("loop", "matrix"):
        curve = record.curves[engine]
        own, last = [row for row in rows if row["engine"] == engine], curve.scored[-1]
        assert [float(row["test_cost"]) for row in own] == [r.score.cost for r in curve.scored]
        assert (own[0]["epoch"], own[0]["training_cost"], own[-1]["epoch"]) == ("0.0", "", "3.0")
        assert float(own[-1]["training_accuracy"]) == last.training_score.accuracy
        assert float(own[-1]["seconds"]) == last.total_seconds
        assert int(own[-1]["updates"]) == 3 * train.lesson.updates_per_epoch

    picture = copied_picture(plot, QPointF(*plot.points_of(0)[-2]))
    assert look_alike(picture, copied_picture(plot, QPointF(2, 2)))
    assert count_of(theme.LIGHT.text, picture[:100]) > 1000  # the title
    assert count_of(theme.LIGHT.loop, picture) > 2 * plot.width()  # thicker than on the screen

    svg = save(train.board.inside.view.plane, tmp_path / "b.svg").read_text()
    assert svg.count("<image") == 1 + len(train.board.inside.view.plane.maps)


def test_scores_without_a_test_set_are_training_scores(window, until, tmp_path):
    press(Key.Key_T, CTRL)
    until(lambda: window.train.experiment.record.has_finished_an_epoch)
    press_menu_key(window)
    with in_dialogs(typing(tmp_path / "a")):
        pick_by_keys("Save curves as CSV", "Learning curves")
    first = read_csv(tmp_path / "a.csv")[0]
    assert first["test_cost"] == ""
    assert float(first["training_cost"]) == pytest.approx(nnviz.trace("forward")["J"].item())


def test_every_inside_view_is_a_figure_without_its_instructions(open_window, until):
    window = open_window(lesson=open_lesson("mnist").changed({"epochs": 1, "batch_size": 500}))
    press(Key.Key_2, CTRL)
    train = window.train
    train.experiment.use_engines(["matrix"])
    finish(train, until)
    for title in ("Weights", "Network", "Gradients", "Confusion", "Engines", "Misread"):
        view = look_inside(train, title)
        until(lambda view=view: getattr(view, "answered", True))
        settle(train)
        figure = visible_figures(window.step, train, window.check)[-1]
        picture = pixels(Picture(figure).image())
        assert picture.shape[1] > 1000 and picture[120:-180].std() > 8, title
        assert "lick" not in figure.caption() and figure.caption().endswith("."), title
    right_click(view.tiles).close()
    assert train.isVisible()  # a left click would have opened the example in Step
    assert right_click(look_inside(train, "Draw").pad) is None


def test_a_failed_save_tells_why_and_leaves_no_draft(window, until, tmp_path):
    (tmp_path / "taken.v2.png").mkdir()
    menu = right_click(window.step.graph.view)
    told = []
    with in_dialogs(typing(tmp_path / "taken.v2"), lambda b: told.append(b.text())):
        pick(menu, "Save figure…")
        until(lambda: told)
    assert "Nothing was written" in told[0] and "must be a file" in told[0]
    assert [each.name for each in tmp_path.iterdir()] == ["taken.v2.png"]


def test_the_dialog_adds_the_ending_asks_before_replacing_and_keeps_its_folder(window, tmp_path):
    def ask(*steps):
        with in_dialogs(*steps):
            return ask_where(window, "Save", "figure", KINDS)

    def as_svg(dialog):
        QTest.keyClick(dialog.findChild(QComboBox, "fileTypeCombo"), Key.Key_Down)

    assert ask(as_svg, typing(tmp_path / "a")) == tmp_path / "a.svg"
    assert ask(typing("b.SVG")) == tmp_path / "b.svg"
    for name in ("old", "rate 0.5"):
        (old := tmp_path / f"{name}.png").touch()
        assert ask(typing(name), answer("No")) is None
        assert ask(typing(name), answer("Yes")) == old
