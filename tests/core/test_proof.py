from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.arithmetic import Cell
from nnviz.core.matrix import Matrix
from nnviz.core.notation import NOTATIONS
from nnviz.core.proof import Proof
from nnviz.files.lesson_file import open_lesson
from nnviz.text.findings import explain_proof
from tests.helpers import FUNCTION_COMBINATIONS, first_trace, lessons, textbook_cost

SMOOTH = [functions for functions in FUNCTION_COMBINATIONS if "relu" not in functions]


@pytest.mark.parametrize("notation", NOTATIONS)
@given(lesson=st.sampled_from(SMOOTH).flatmap(lessons))
def test_nudging_agrees_with_backpropagation_for_every_weight(notation, lesson):
    trace = first_trace(lesson, notation)
    for name in trace.backprop.parts("Theta{}"):
        for proof in (Proof(trace, Cell(name, *at)) for at in np.ndindex(trace[name].shape)):
            assert not proof.contradicts
            assert proof.confirms or abs(proof.by_backprop) < 1e-4


def test_the_curve_is_the_textbook_cost():
    lesson = open_lesson("backprop").changed({"lambda": 2})
    trace = first_trace(lesson)
    theta = [weights.copy() for weights in lesson.theta]
    for theta[0][1, 2], cost in zip(*Proof(trace, Cell("Theta1", 1, 2)).curve, strict=True):
        assert cost == pytest.approx(textbook_cost(lesson, theta, trace["X"], trace["Y"].T))


def test_a_wrong_gradient_is_not_called_right():
    trace = first_trace(open_lesson("forward"))
    wrong = Matrix(trace["grad1"] * 1.001, trace.matrices["grad1"].axes)
    proof = Proof(replace(trace, matrices={**trace.matrices, "grad1": wrong}), Cell("Theta1", 0, 1))
    assert proof.contradicts
    assert "is right" not in explain_proof(proof).text


def test_a_slope_lost_in_rounding_is_not_called_right():
    deep = open_lesson("backprop").changed({"layers": (3, *[2] * 30, 2)})
    proof = Proof(first_trace(deep), Cell("Theta1", 0, 1))
    assert 0 < abs(proof.by_backprop) < 1e-14
    assert "cannot tell" in explain_proof(proof).text
