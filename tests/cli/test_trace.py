import json

import numpy as np
import pytest

from tests import published


@pytest.mark.parametrize("case", published.CASES)
def test_every_published_number_comes_out(nnviz, case):
    lesson, numbers, tolerance = published.CASES[case]
    status, out, err = nnviz("trace", lesson, "--json")
    result = json.loads(out)
    steps = {step["name"]: step for step in result["steps"]}

    assert (status, err) == (0, "")
    assert result["J"] == pytest.approx(numbers["J"], abs=tolerance)
    assert result["grad"] == [steps["grad1"]["value"], steps["grad2"]["value"]]
    for name, expected in numbers.items():
        assert tuple(steps[name]["shape"]) == np.atleast_2d(expected).shape
        np.testing.assert_allclose(steps[name]["value"], expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(("penalty", "J"), published.FORWARD_J_BY_LAMBDA.items())
def test_published_costs_with_a_penalty(nnviz, penalty, J):
    out = nnviz("trace", "forward", "--lambda", penalty, "--json")[1]
    assert json.loads(out)["J"] == pytest.approx(J, abs=5e-4)


def test_mazurs_weights_after_the_update(nnviz):
    result = json.loads(nnviz("trace", published.MAZUR_LESSON, "--json")[1])
    without_bias = np.array(result["theta_after"])[:, :, 1:]
    np.testing.assert_allclose(without_bias, published.MAZUR_NEW_WEIGHTS, rtol=0, atol=1e-8)
    assert result["J_after"] == pytest.approx(0.280471447, abs=1e-8)


def test_the_table_labels_each_matrix(nnviz):
    out = nnviz("trace", "forward")[1]
    assert "z2:  z⁽²⁾ = Θ⁽¹⁾ a⁽¹⁾ᵀ    [2×3, 2 hidden units × 3 examples]" in out
    assert "h₁  0.054017  −0.523820  0.665184" in out
    assert "J = 7.4070 before the update" in out


def test_the_table_shortens_large_matrices(nnviz):
    lines = nnviz("trace", "mnist")[1].splitlines()
    assert any("x₇₈₄" in line and "…" in line for line in lines)
    assert len(lines) < 500
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize(("notation", "z2"), [("wb", [2, 3]), ("rows", [3, 2])])
def test_other_notations_keep_the_names_and_give_gradients_shaped_like_theta(nnviz, notation, z2):
    theta, other = (
        json.loads(nnviz("trace", "forward", "--json", "--notation", name)[1])
        for name in ("theta", notation)
    )
    assert {step["name"]: step["shape"] for step in other["steps"]}["z2"] == z2
    for key in ("grad", "theta_after"):
        for ours, theirs in zip(other[key], theta[key], strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-14)
