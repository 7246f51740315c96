"""What the explanations claim must hold for the numbers beside them."""

from dataclasses import replace

import pytest

from nnviz.core.notation import NOTATIONS
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Role
from nnviz.files.lesson_file import open_lesson
from nnviz.text.explain import explain
from nnviz.text.findings import explain_end, explain_loop_step
from nnviz.text.labels import Labels
from nnviz.text.mistakes import silence, why_wrong
from nnviz.text.named_mistakes import attempts_at
from nnviz.training.one_by_one import OneByOne
from tests.helpers import first_trace, random_lesson

SIGMOIDS = ("sigmoid", "sigmoid", "cross-entropy")
SOFTMAX = ("sigmoid", "softmax", "cross-entropy")


def attempt_at(lesson, mistake, notation="theta", step=None):
    return attempts_at(lesson, first_trace(lesson, notation), mistake, step)[-1]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_loop_names_the_row_or_column_that_holds_its_example(notation):
    trace = first_trace(open_lesson("check-me"), notation)
    second = OneByOne(trace).trace_of(1)
    for operation in trace.operations:
        if operation.role not in (Role.MEAN_COST, *SUMS_OVER_EXAMPLES, Role.GRADIENT, Role.UPDATE):
            matrix, text = trace[operation.name], explain_loop_step(trace, operation, 1).text
            named = matrix[1] if "of row 2" in text else matrix[:, 1]
            assert named == pytest.approx(second[operation.name].ravel()), operation.name


def test_a_rising_cost_does_not_have_the_gradient_point_downhill():
    trace = first_trace(open_lesson("forward").changed({"eta": 100}))
    assert trace.after.J > trace.J
    assert "against the gradient leads downhill" in explain_end(trace).text


@pytest.mark.parametrize("functions", [SIGMOIDS, SOFTMAX])
@pytest.mark.parametrize("labelled", [False, True])
def test_cross_entropy_is_explained_for_targets_between_0_and_1(functions, labelled):
    trace = first_trace(lesson := random_lesson(functions, (2, 3), 4, labelled=labelled))
    assert ("weighs −log(a) by Y" in explain(lesson, trace, trace.maker("costs")).text) != labelled


@pytest.mark.parametrize(
    ("hidden", "sizes", "m", "mistake", "reason"),
    [
        ("linear", (2, 3, 2), 4, "hidden-derivative-missing", "every slope here is 1"),
        ("relu", (2, 3, 2), 4, "derivative-of-activation", "the same slope at a as at z"),
        ("tanh", (2, 1, 1), 4, "bias-sum-all", "only one unit to sum over"),
        ("tanh", (2, 3, 2), 1, "reshape-for-transpose", "reads the same either way"),
    ],
)
def test_a_harmless_mistake_is_given_its_reason(hidden, sizes, m, mistake, reason):
    lesson = random_lesson((hidden, *SIGMOIDS[1:]), sizes, m)
    assert reason in silence(attempt_at(lesson, mistake), Labels(lesson)).why


@pytest.mark.parametrize(
    ("mistake", "step"),
    [
        ("hidden-derivative-missing", None),
        ("derivative-of-activation", None),
        ("mean-missing", "grad1"),
        ("bias-sum-all", "Delta1"),
    ],
)
def test_a_mistake_that_zero_weights_hide_is_given_no_false_reason(mistake, step):
    lesson = random_lesson(SIGMOIDS, (2, 3, 2), 4)
    lesson = replace(lesson, theta=[0 * each for each in lesson.theta])
    why = silence(attempt_at(lesson, mistake, step=step), Labels(lesson)).why
    assert why.endswith("because the numbers happen to be the same.")


def test_an_extra_slope_after_softmax_is_written_as_it_is_computed():
    wrong = attempt_at(random_lesson(SOFTMAX, (2, 3), 4), "output-derivative-extra").wrong
    assert wrong.formula(wrong.maker("S2")) == "S⁽²⁾ = a⁽²⁾ ⊙ (1 − a⁽²⁾)"
    assert wrong["S2"] == pytest.approx(wrong["a2"] * (1 - wrong["a2"]))


def test_flat_biases_go_to_the_examples_as_their_words_say():
    attempt = attempt_at(random_lesson(SIGMOIDS, (2, 3), 3), "vector-broadcast", "wb")
    wrong = attempt.wrong
    added = wrong["z2"] - wrong["Theta1"] @ wrong["a1"]
    assert added[:, 1] == pytest.approx(wrong["Theta1_b"][1, 0])
    assert "each bias is added to one example’s column" in why_wrong(attempt)


def test_two_flipped_signs_are_not_said_to_mend_the_penalty():
    assert "except in the penalty" in why_wrong(attempt_at(open_lesson("check-me"), "sign-flipped"))
