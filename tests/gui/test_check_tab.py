import subprocess
import sys

import numpy as np
import pytest

import nnviz
from nnviz.core.notation import NOTATIONS
from tests.gui.menus import in_dialogs, typing
from tests.gui.test_files import drop
from tests.gui.user import CTRL, Key, choose, click, paste, press, type_into


@pytest.fixture
def check(window):
    press(Key.Key_3, CTRL)
    return window.check


def headline(check, until, start):
    until(lambda: check.verdict.headline.text().startswith(start))
    return check.verdict.text.text()


def test_typed_answers_are_named_shown_and_lead_to_the_step_tab(check, until):
    click(check.sources.text.viewport())
    paste("z2 = [0.9 -0.101 0.242; 1.2 -0.118 0.231]\nfoo = 1")
    text = headline(check, until, "The first to differ is z2")
    assert "missing-transpose" in text and "Not recognised: foo" in text
    yours, right = (each.panel for each in check.comparison.view.figures)
    assert yours.differing.all() and np.array_equal(right.values, nnviz.trace("forward")["z2"])
    assert "Theta1 @ a1T" in check.verdict.code[0].text()
    assert "Theta1 * a1T" in check.verdict.code[1].text()
    assert "examples in columns, 3 decimals" in check.answers.list.item(0).text()

    choose(check.window().picker, "Backpropagation, 3-4-2")
    until(lambda: "should be 4×4" in check.verdict.text.text())
    assert check.isVisible()
    choose(check.window().picker, "Forward pass, 2-2-4")
    until(lambda: "missing-transpose" in check.verdict.text.text())
    click(check.verdict.step_button)
    step = check.window().step
    assert step.what_if.isVisible() and step.session.what_if.mistake == "missing-transpose"


def test_a_starter_is_written_and_each_save_of_its_answers_is_checked(check, until, tmp_path):
    script, answers = tmp_path / "starter.py", tmp_path / "answers.npz"
    with in_dialogs(typing(script)):
        click(check.sources.starters[".py"])
    headline(check, until, "Waiting for answers.npz")
    script.write_text(script.read_text().replace("J = None", "J = 7.40697"))
    subprocess.run([sys.executable, script], cwd=tmp_path.parent, check=True)
    assert "proves nothing" in headline(check, until, "J is right")

    np.savez(tmp_path / "draft.npz", J=np.nan, z2=np.full((2, 3), np.inf))
    (tmp_path / "draft.npz").replace(answers)
    assert "NaN" in headline(check, until, "The first to differ is z2")
    check.grab()
    answers.write_bytes(answers.read_bytes()[:100])
    assert "cut short" in headline(check, until, "That could not be checked")
    assert not check.answers.isVisible()
    np.savez(answers, dW2=nnviz.trace("forward")["grad2"][:, 1:].T)
    headline(check, until, "dW2 is right")
    assert check.comparison.view.figures[0].panel.axes.shape == (2, 4)


def test_the_check_outlives_its_worker(check, until):
    until(lambda: check.inspector.worker)
    check.inspector.worker.process.kill()
    check.inspector.worker.process.join()
    click(check.sources.text.viewport())
    paste("J = 7.407")
    headline(check, until, "J is right")


def test_a_mistake_made_with_theta_opens_with_theta_from_any_notation(check, until):
    step = check.window().step
    choose(step.notation_picker, NOTATIONS["wb"].title)
    click(check.sources.text.viewport())
    steps = nnviz.trace("forward")
    paste(f"z3 = {steps['z3'].T.tolist()}\nG2 = {steps['G2_bias'][:-1].T.tolist()}")
    assert "wrong-row-dropped" in headline(check, until, "The first to differ is G2")
    click(check.verdict.step_button)
    assert step.what_if.isVisible() and step.session.what_if.mistake == "wrong-row-dropped"


def test_the_penalty_is_set_beside_the_answers(check, until):
    click(check.sources.text.viewport())
    paste(f"J = {nnviz.trace('forward', lambda_=3).J}")
    assert "right for λ" in headline(check, until, "The first to differ is J")
    type_into(check.sources.penalty, "3")
    headline(check, until, "J is right")
    assert check.window().step.lesson.settings["lambda"] == 3


@pytest.mark.parametrize("is_tab_visible", [True, False])
def test_the_result_follows_the_path_when_its_directory_is_replaced(
    check, until, tmp_path, is_tab_visible
):
    (directory := tmp_path / "homework").mkdir()
    np.savez(path := directory / "answers.npz", J=nnviz.trace("forward").J)
    drop(check.window(), path)
    headline(check, until, "J is right")
    if not is_tab_visible:
        press(Key.Key_1, CTRL)
    directory.rename(tmp_path / "old")
    if is_tab_visible:
        headline(check, until, "Waiting for answers.npz")
    directory.mkdir()
    np.savez(path, J=1.234)
    press(Key.Key_3, CTRL)
    assert check.report is None
    headline(check, until, "The first to differ is J")


def test_an_inconclusive_result_says_what_was_not_read(check, until):
    click(check.sources.text.viewport())
    paste("J = 7.40697\nmy_gradient = [0.1 0.2 0.3; 0.4 0.5 0.6]")
    assert "my_gradient could not be matched" in headline(check, until, "Inconclusive")
