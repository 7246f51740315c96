import numpy as np
import pytest

import nnviz
from nnviz.checking.replay import MOST_INPUTS_NOTED
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.settings import MAX_LAYERS
from tests.checking.learners import (
    any_form,
    batch_for,
    exercise_4,
    marked,
    spoiled,
    w_and_b,
    worked,
)
from tests.helpers import random_lesson
from tests.mistakes.test_mistakes import SIGMOIDS, attempts

CHECK_ME = MiniBatch.of(open_lesson("check-me"))
SLOPE_AT_A = attempts("forward", "derivative-of-activation")[0].wrong


@pytest.mark.parametrize("first_seed", range(0, 600, 200))
def test_correct_answers_are_never_wrong_and_seldom_inconclusive(first_seed):
    precise_statuses = []
    for seed in range(first_seed, first_seed + 200):
        batch = batch_for(seed)
        form, steps, layout = any_form(batch, np.random.default_rng(seed))
        report = marked(batch, layout(steps))
        assert report.status != "wrong", (seed, form, report)
        if "by hand" not in form[0]:
            precise_statuses.append(report.status)
    assert precise_statuses.count("inconclusive") <= 2 < len(precise_statuses) / 40


def test_random_errors_never_pass_and_get_no_name():
    statuses = []
    for seed in range(40):
        batch, rng = batch_for(seed), np.random.default_rng(seed)
        form, steps, layout = any_form(batch, rng)
        report = marked(batch, spoiled(layout(steps), rng, form[0]))
        assert (report.correct, report.mistakes) == (False, []), (seed, form, report)
        statuses.append(report.status)
    assert statuses.count("wrong") >= 38


@pytest.mark.parametrize("step", ["a1T", "z2", "a2", "S2", "delta2", "Delta1", "grad1"])
def test_one_square_matrix_transposed_does_not_pass(step):
    steps = dict(nnviz.trace("backprop"))
    assert nnviz.check("backprop", steps)
    report = nnviz.check("backprop", steps | {step: steps[step].T})
    assert (report.correct, report.first_wrong) == (False, step)
    assert "the right matrix, transposed" in report.message


def test_a_lone_square_gradient_is_not_taken_to_be_turned():
    assert not nnviz.check("backprop", grad1=nnviz.trace("backprop")["grad1"].T)


@pytest.mark.parametrize("notation", ["theta", "wb", "rows"])
def test_our_own_steps_are_right_in_each_notation(notation):
    report = nnviz.check("check-me", nnviz.trace("check-me", notation=notation))
    assert report.correct and not report.ignored


def test_a_right_cost_says_what_it_leaves_unchecked():
    report = nnviz.check("forward", J=7.407, colour=[1, 2])
    assert report.correct and "proves nothing about the backward pass" in report.message
    assert "grad1" in report.unchecked and "J" not in report.unchecked
    assert report.ignored == {"colour": "not recognised"}
    assert (
        "biases that go with dW1 went"
        in nnviz.check("check-me", dW1=worked(CHECK_ME)["grad1"][:, 1:]).message
    )


@pytest.mark.parametrize(
    "answers",
    [{}, {"foo": 1}, {"J": None}, {"X": CHECK_ME.X, "y": CHECK_ME.y, "Theta1": CHECK_ME.theta[0]}],
)
def test_comparing_nothing_is_never_correct(answers):
    with pytest.raises(nnviz.InputError, match="nothing to compare"):
        nnviz.check("check-me", answers)


def test_a_lessons_own_targets_are_no_answer():
    with pytest.raises(nnviz.InputError, match="nothing to compare"):
        nnviz.check("mazur", Y=nnviz.trace("mazur")["Y"])


def test_a_cost_alone_is_named_only_with_digits_enough():
    assert {"extra-transpose", "bias-as-column"} <= set(nnviz.check("forward", J=8.0314).mistakes)
    coarse = nnviz.check("forward", J=7.9)
    assert (coarse.correct, coarse.mistakes) == (False, [])
    assert ["missing-transpose"] in coarse.possible


def test_placeholders_and_nan_are_wrong_and_unnamed():
    for values in (np.zeros((4, 3)), np.full((4, 3), np.nan)):
        report = nnviz.check("check-me", grad1=values)
        assert (report.first_wrong, report.mistakes) == ("grad1", [])
    assert "log of 0" in report.message
    small = nnviz.trace("mazur")
    assert abs(small["grad1"]).max() < 0.01
    assert nnviz.check("mazur", J=small.J, grad1=0 * small["grad1"]).first_wrong == "grad1"


def test_hand_work_is_judged_from_its_own_operands():
    steps = worked(CHECK_ME, lambda values: values.round(2))
    exact = worked(CHECK_ME)
    assert abs(steps["Delta2"] - exact["Delta2"]).max() > 0.005
    assert marked(CHECK_ME, steps)

    def slipping(values):
        slip = values.shape == (6, 7) and np.allclose(values, exact["z3"], atol=0.03)
        return values.round(2) + (0.5 * (np.arange(7) == 2) if slip else 0)

    report = marked(CHECK_ME, worked(CHECK_ME, slipping))
    statuses = {each.answer.name: each.status for each in report.marks}
    assert (report.first_wrong, report.mistakes) == ("z3", [])
    assert (statuses["a2"], statuses["a3"]) == ("right", "follows")
    assert list(statuses.values()).count("wrong") == 1


def test_a_mistake_in_rounded_work_is_named_in_the_learners_own_names():
    steps = {n: v for n, v in worked(CHECK_ME).items() if n.startswith(("z", "delta"))}
    steps["delta2"] = (CHECK_ME.theta[1].T @ steps["delta3"])[1:]
    report = marked(CHECK_ME, {name: each.round(3) for name, each in w_and_b(steps).items()})
    assert (report.first_wrong, report.mistakes) == ("delta2", ["hidden-derivative-missing"])
    assert report.corrections[0].right[-1] == ("dZ1 = dA1 * S1", "dZ1 = dA1 .* S1;")


def test_a_known_mistake_is_named_though_an_unknown_one_follows():
    steps = worked(CHECK_ME)
    report = marked(CHECK_ME, {"delta3": -steps["delta3"], "grad1": steps["grad1"] * 1.234})
    assert report.mistakes == ["sign-flipped"]
    assert "Something else is wrong further on" in report.message


def test_a_cost_for_another_lambda_is_called_that():
    J = nnviz.trace("forward", lambda_=3).J
    assert "right for λ = 3, but this lesson has λ = 0" in nnviz.check("forward", J=J).message
    unexplained = nnviz.check("forward", J=J + 0.1234).message
    assert "for λ" not in unexplained and "This lesson has λ = 0. If" in unexplained
    assert "Your λ is 3, but this lesson has λ = 0" in nnviz.check("forward", J=9, lam=3).message


def test_float32_work_on_more_inputs_than_a_hand_would_round_is_judged_and_diagnosed():
    lesson = random_lesson(SIGMOIDS, (400, 25, 10), 300, labelled=True, batch_size=300)
    batch = MiniBatch.of(lesson)
    assert batch.X.size > MOST_INPUTS_NOTED
    steps = exercise_4(worked(batch, dtype=np.float32) | {"a1": batch.X.T.astype(np.float32)})
    assert marked(batch, steps)
    own = {name: steps[name] for name in ("a1", "z2", "a2", "J", "d3")}
    report = marked(batch, own | {"d2": steps["d3"] @ batch.theta[1][:, 1:]})
    assert (report.first_wrong, report.mistakes) == ("delta2", ["hidden-derivative-missing"])


def test_a_mistake_is_named_in_the_deepest_network():
    batch = MiniBatch.of(random_lesson(("tanh", *SIGMOIDS[1:]), (6,) * MAX_LAYERS, 3))
    assert marked(batch, {"grad1": -worked(batch)["grad1"]}).mistakes == ["sign-flipped"]


def test_a_lesson_too_large_to_check_is_refused():
    with pytest.raises(nnviz.InputError, match="at most 2,500,000"):
        nnviz.check({"data": "mnist", "layers": [784, 30, 10], "batch_size": 5000}, J=1)


@pytest.mark.parametrize(
    ("lesson", "answers"),
    [
        ("forward", {"Theta1_grad": [[0.77, 0, 0], [0.98, -0.01, -0.03]]}),
        ("mazur", {"W2_new": [[0.38, 0.43], [0.51, 0.56]]}),
        ("mazur", {"W1_new": [[0.15, 0.2], [0.25, 0.3]]}),
        ("backprop", {"J": 0.26}),
        ("forward", {f"grad{n}": each.round(2) for n, each in enumerate(SLOPE_AT_A.grad, 1)}),
    ],
)
def test_coarse_rounding_is_no_licence_to_be_wrong(lesson, answers):
    assert not nnviz.check(lesson, answers)


def test_an_unexplained_factor_is_pointed_out():
    report = nnviz.check("check-me", grad1=worked(CHECK_ME)["grad1"] / 2)
    assert not report.mistakes and "the right matrix divided by 2." in report.message


def test_a_history_of_costs_is_passed_over():
    assert nnviz.check("forward", J=7.407, costs=[7.4, 5.0, 4.0], loss=3)


@pytest.mark.parametrize("shortened", [np.round, np.trunc])
def test_a_large_pass_printed_to_four_decimals_still_shows_a_penalised_bias(shortened):
    settings = {"batch_size": 2000, "lambda": 1}
    batch = MiniBatch.of(random_lesson(SIGMOIDS, (20, 25, 10), 2000, labelled=True, **settings))
    right = {name: worked(batch)[name] for name in ("J", "grad1", "grad2")}
    wrong = {name: each.copy() for name, each in right.items()}
    for name, theta in zip(("grad1", "grad2"), batch.theta, strict=True):
        wrong[name][:, 0] += theta[:, 0] / 2000

    def printed(steps):
        return {name: shortened(each * 1e4) / 1e4 for name, each in steps.items()}

    assert marked(batch, printed(right))
    report = marked(batch, printed(wrong))
    assert report.first_wrong == "grad1" and "the right matrix" not in report.message
    assert shortened is np.trunc or report.mistakes == ["bias-regularised"]
