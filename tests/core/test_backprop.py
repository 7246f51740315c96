import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.errors import InputError
from nnviz.core.network import Network
from nnviz.files.lesson_file import open_lesson, parse_lesson
from tests.helpers import (
    FUNCTION_COMBINATIONS,
    SMALLEST_LESSON,
    first_trace,
    random_lesson,
    textbook_cost,
)


def targets_of(lesson, trace):
    if lesson.data.classes:
        return np.eye(lesson.data.outputs)[trace["y"][:, 0].astype(int)]
    return trace["y"]


def finite_differences(lesson, trace, h=1e-6):
    theta = [weights.copy() for weights in lesson.start_theta()]
    gradients = [np.empty_like(weights) for weights in theta]
    for weights, gradient in zip(theta, gradients, strict=True):
        for cell in np.ndindex(weights.shape):
            middle, costs = weights[cell], []
            for nudged in (middle + h, middle - h):
                weights[cell] = nudged
                costs.append(textbook_cost(lesson, theta, trace["X"], targets_of(lesson, trace)))
            weights[cell] = middle
            gradient[cell] = (costs[0] - costs[1]) / (2 * h)
    return gradients


def largest_gap(ours, theirs):
    return max(abs(a - b).max() for a, b in zip(ours, theirs, strict=True))


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS, ids="/".join)
@given(
    sizes=st.lists(st.integers(1, 4), min_size=2, max_size=5),
    m=st.integers(1, 4),
    spare=st.integers(0, 3),
    penalty=st.sampled_from([0, 0.7]),
    labelled=st.booleans(),
    seed=st.integers(0, 10**6),
)
def test_cost_and_gradients_match_the_textbook(functions, sizes, m, spare, penalty, labelled, seed):
    settings = {"batch_size": m, "lambda": penalty, "eta": 0.05}
    lesson = random_lesson(functions, sizes, m + spare, seed, labelled, **settings)
    trace = first_trace(lesson)
    theta, X, Y = lesson.start_theta(), trace["X"], targets_of(lesson, trace)
    stepped = [weights - 0.05 * slope for weights, slope in zip(theta, trace.grad, strict=True)]

    assert pytest.approx(textbook_cost(lesson, theta, X, Y), abs=1e-10) == trace.J
    assert largest_gap(trace.grad, finite_differences(lesson, trace)) < 1e-6
    assert largest_gap(trace.theta_after, stepped) < 1e-14
    assert pytest.approx(textbook_cost(lesson, stepped, X, Y), abs=1e-10) == trace.after.J


def test_finite_differences_catch_a_wrong_gradient():
    lesson = open_lesson("backprop")
    trace = first_trace(lesson)
    without_the_mean = [trace["Delta1"], trace["Delta2"]]
    assert largest_gap(without_the_mean, finite_differences(lesson, trace)) > 1e-3


@pytest.mark.parametrize(
    ("name", "output_delta"), [("forward", "delta3"), ("backprop", "G3 S3 delta3")]
)
def test_operations_come_in_the_documented_order(name, output_delta):
    names = " ".join(each.name for each in first_trace(open_lesson(name)).operations)
    assert names == (
        f"a1 a1T z2 a2 a2_bias z3 a3 Y costs J {output_delta} G2_bias G2 S2 delta2 "
        "Delta2 Delta1 grad1 grad2 Theta1_new Theta2_new"
    )


def test_formulas_show_a_transpose_exactly_where_one_is_used():
    trace = first_trace(open_lesson("forward"))
    formulas = {each.name: trace.formula(each) for each in trace.operations}
    assert formulas["z2"] == "z⁽²⁾ = Θ⁽¹⁾ a⁽¹⁾ᵀ"
    assert formulas["z3"] == "z⁽³⁾ = Θ⁽²⁾ a⁽²⁾"
    assert formulas["Delta2"] == "Δ⁽²⁾ = δ⁽³⁾ a⁽²⁾ᵀ"
    assert formulas["Delta1"] == "Δ⁽¹⁾ = δ⁽²⁾ a⁽¹⁾"


def test_a_trace_cannot_be_changed():
    trace = first_trace(open_lesson("forward"))
    for matrix in trace.matrices.values():
        with pytest.raises(ValueError, match="read-only"):
            matrix.values[0, 0] = 9
    with pytest.raises(TypeError):
        trace.matrices["J"] = None


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_saturated_outputs_give_a_finite_cross_entropy(output):
    fields = {"format": 1, "theta": [[[0, 1e6], [0, -1e6]]], "X": [[1]], "Y": [[0, 1]]}
    trace = first_trace(parse_lesson({**fields, "output": output}))
    assert trace.J == 2e6


def test_overflow_names_the_step():
    fields = {**SMALLEST_LESSON, "X": [[1e200], [1]], "hidden": "linear", "output": "linear"}
    with pytest.raises(InputError, match="values of costs overflow"):
        first_trace(parse_lesson({**fields, "cost": "quadratic"}))


@pytest.mark.parametrize(
    ("output", "cost", "reason"),
    [("softmax", "quadratic", "depends on every z"), ("linear", "cross-entropy", "log a")],
)
def test_pairs_with_another_backward_pass_are_refused_with_the_reason(output, cost, reason):
    with pytest.raises(InputError, match=reason):
        Network((2, 2), output=output, cost=cost)


@pytest.mark.parametrize(("start", "spread"), [("normal", 1), ("scaled", 1 / 28)])
def test_start_weights_have_the_stated_spread(start, spread):
    theta = Network((784, 30, 10)).random_theta(start, np.random.default_rng(0))
    assert [weights.shape for weights in theta] == [(30, 785), (10, 31)]
    assert theta[0].std() == pytest.approx(spread, rel=0.02)
