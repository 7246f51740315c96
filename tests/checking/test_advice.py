"""What a report tells a learner to do must suit their own code."""

import numpy as np
import pytest
from scipy.io import savemat

import nnviz
from nnviz.cli import main
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons.mini_batch import MiniBatch
from tests.checking.learners import marked, worked
from tests.helpers import random_lesson
from tests.mistakes.test_mistakes import SIGMOIDS

STEPS = dict(nnviz.trace("check-me"))


def octave(report, which="right"):
    return [line.octave for each in report.corrections for line in getattr(each, which)]


def test_saturated_outputs_do_not_excuse_a_penalised_bias():
    lesson = random_lesson(SIGMOIDS, (20, 25, 10), 500, labelled=True, batch_size=500)
    lesson = lesson.changed({"lambda": 1})
    batch = MiniBatch.of(lesson, theta=[lesson.theta[0], 3 * lesson.theta[1]])
    steps = worked(batch)
    assert steps["a3"].min() < 1e-6
    biases = sum((each[:, 0] ** 2).sum() for each in batch.theta) / (2 * 500)
    assert biases < 0.002 * steps["J"]
    assert marked(batch, {"J": steps["J"] + biases}).mistakes == ["bias-regularised"]
    assert marked(batch, {"J": worked(batch, dtype=np.float32)["J"]})
    a, Y = steps["a3"], batch.trace()["Y"]
    with_epsilon = -(Y * np.log(a + 1e-7) + (1 - Y) * np.log(1 - a + 1e-7)).sum() / 500
    assert marked(batch, {"J": steps["J"] - batch.trace()["costs"].sum() / 500 + with_epsilon})


def test_a_loop_is_told_to_add_each_term():
    delta, a = STEPS["delta3"][:, -1:], STEPS["a2_bias"][:, -1:]
    report = nnviz.check("check-me", delta_3=delta, a_2=a, Delta2=delta @ a.T)
    assert octave(report, "wrong") == ["Delta2 = delta_3 * a_2';"]
    assert octave(report) == ["Delta2 = Delta2 + delta_3 * a_2';"]


def test_a_line_leaves_out_the_ones_of_the_learners_own_a():
    slope = (s := 1 / (1 + np.exp(-STEPS["a2"]))) * (1 - s)
    report = nnviz.check("check-me", a2=STEPS["a2_bias"].T, d2=(STEPS["G2"] * slope).T)
    assert octave(report, "wrong") == ["S2 = sigmoidGradient(a2(:, 2:end));"]
    assert octave(report)[2:] == ["S2 = sigmoidGradient(z2);", "d2 = G2 .* S2;"]


def test_an_unexplained_step_is_spelt_out_from_what_has_a_name():
    report = nnviz.check("check-me", d3=STEPS["delta3"], d2=STEPS["delta2"] ** 3)
    assert [line.split(" = ")[0] for line in octave(report)] == ["G2_bias", "G2", "S2", "d2"]


def test_the_lessons_own_notation_is_assumed():
    backprop = nnviz.trace("backprop", notation="rows")
    theta = open_lesson("backprop").theta
    lesson = {"theta": theta, "X": backprop["a1"], "Y": backprop["Y"], "notation": "rows"}
    steps = dict(nnviz.trace(lesson))
    assert nnviz.check(lesson, steps).unchecked == []
    assert octave(nnviz.check(lesson, z3=steps["z3"] + 1)) == ["z3 = a2 * W2' + b2;"]
    wrong = steps["a1"].copy()
    wrong[2, 1] += 1
    report = nnviz.check(lesson, a1=wrong)
    assert (
        f"1 of its {wrong.size} numbers" in report.message and "Row 3, column 2" in report.message
    )
    assert octave(report) == ["a1 = X;"]


@pytest.mark.parametrize("names", [("z2", "delta3"), ("z2",)])
def test_answers_to_another_lesson_are_called_that(names):
    report = nnviz.check("forward", {name: STEPS[name] for name in names})
    assert report.headline == "These answers seem to be for another lesson."
    assert not (report or report.corrections)


def test_a_courses_files_are_one_mini_batch_and_its_printed_cost_is_read(tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(size=(40, 4)).round(2), np.arange(40)[:, np.newaxis] % 3 + 1
    theta = rng.normal(size=(5, 5)), rng.normal(size=(3, 6))
    savemat(tmp_path / "weights.mat", {"Theta1": theta[0], "Theta2": theta[1]})
    savemat(
        tmp_path / "data.mat", {"X": X, "y": y, "X1": X + 1, "y_matrix": np.eye(3)[y.flat[:] - 1]}
    )
    J = nnviz.trace(theta=theta, X=X, y=y.ravel(), classes=[1, 2, 3]).J
    (tmp_path / "out.txt").write_text(
        f"Name: A Student\nChecking Cost Function ... \nCost at (w/ lambda = 0): {J:f} \n"
        "(this value should be about 1.0)\n"
    )
    files = [str(tmp_path / name) for name in ("weights.mat", "out.txt", "data.mat")]
    assert (
        main(["check", *files[:2], "--data", files[2], "--hidden=sigmoid", "--scaling=none"]) == 0
    )


def test_the_right_lines_run_from_the_learners_own_names():
    batch = MiniBatch.of(open_lesson("check-me"))
    d3, z2 = STEPS["delta3"].T, STEPS["z2"].T
    slope = STEPS["S2"].T
    report = nnviz.check("check-me", z2=z2, d3=d3, d2=(d3 @ batch.theta[1])[:, :-1] * slope)
    own = {"d3": d3, "z2": z2, "Theta2": batch.theta[1], "sigmoid_prime": lambda z: slope}
    exec("\n".join(line.numpy for line in report.corrections[0].right), own)
    assert report.mistakes == ["wrong-row-dropped"] and np.allclose(own["d2"], STEPS["delta2"].T)


def test_weights_without_their_biases_leave_those_unchecked():
    steps = nnviz.trace("check-me", notation="wb")
    report = nnviz.check("check-me", grad_w2=steps["grad1"], grad_w3=steps["grad2"])
    assert report.correct
    assert [name for name in report.unchecked if "grad" in name] == ["grad1_b", "grad2_b"]


def test_a_later_mini_batch_is_pointed_out():
    first = MiniBatch.of(open_lesson("check-me"))
    report = marked(first.following(first.trace().theta_after), {"z2": STEPS["z2"]})
    assert "This is mini-batch 2" in report.message


def test_a_workspace_that_was_changed_in_place_is_its_own_exercise(tmp_path, capsys):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6, 4)), np.arange(6)[:, np.newaxis] % 3 + 1
    theta = rng.normal(size=(5, 5)), rng.normal(size=(3, 6))
    steps = nnviz.trace(theta=theta, X=X, y=y.ravel(), classes=[1, 2, 3], lambda_=3)
    workspace = {f"Theta{n}": np.c_[0 * t[:, 0], t[:, 1:]] for n, t in enumerate(theta, 1)}
    workspace["nn_params"] = np.concatenate([each.ravel("F") for each in theta])[:, np.newaxis]
    workspace |= {
        "X": steps["a1"],
        "y": y,
        "J": steps.J,
        "Theta1_grad": steps["grad1"],
        "lambda": 3,
    }
    savemat(path := str(tmp_path / "all.mat"), workspace)
    assert main(["check", path, path, "--hidden=sigmoid", "--scaling=none"]) == 0
    assert "J and Theta1_grad are right" in capsys.readouterr().out


def test_a_weight_that_a_gradient_check_moved_is_pointed_out():
    theta = [each.copy() for each in open_lesson("forward").theta]
    theta[1][-1, -1] += 1e-3
    z3 = theta[1] @ nnviz.trace("forward")["a2_bias"]
    report = nnviz.check("forward", z3=z3, Theta1=theta[0], Theta2=theta[1])
    assert "one number of your Theta2" in report.message and not report.corrections


def test_another_lambda_is_pointed_out_even_beside_right_answers():
    report = nnviz.check("forward", J=nnviz.trace("forward").J, lam=3)
    assert report.correct and "Your λ is 3, but this lesson has λ = 0" in report.message
