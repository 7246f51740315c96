import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson
from tests.helpers import FUNCTION_COMBINATIONS, first_trace, lessons, random_lesson


def variables_for(lesson, trace):
    """What docs/maths.md says that the lines of code expect."""
    variable = trace.backprop.notation.variable
    given = {variable(name): trace[name] for name in trace.backprop.given_axes(trace.m)}
    classes = np.arange(lesson.data.outputs)
    numbers = {"m": trace.m, "n": lesson.data.count, "eta": lesson.settings["eta"]}
    return {**given, **numbers, "classes": classes, "lam": lesson.settings["lambda"]}


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS, ids="/".join)
@settings(max_examples=12)
@given(data=st.data())
def test_every_notation_gives_the_same_cost_gradients_and_update(functions, data):
    lesson = data.draw(lessons(functions))
    theta, wb, rows = (first_trace(lesson, notation) for notation in NOTATIONS)
    for other in (wb, rows):
        assert pytest.approx((theta.J, theta.after.J), abs=1e-12) == (other.J, other.after.J)
        for ours, theirs in zip(
            other.grad + other.theta_after, theta.grad + theta.theta_after, strict=True
        ):
            np.testing.assert_allclose(ours, theirs, atol=1e-12, strict=True)
        assert not [each.name for each in other.operations if "_bias" in each.name]
    for name in ("z2", "a2", "Y", "delta2"):
        np.testing.assert_allclose(wb[name], theta[name], atol=1e-12, strict=True)
        np.testing.assert_allclose(rows[name], theta[name].T, atol=1e-12, strict=True)


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS, ids="/".join)
@settings(max_examples=12)
@given(data=st.data())
def test_each_numpy_line_gives_its_matrix(functions, data):
    lesson = data.draw(lessons(functions, scales=(1, 1, 40, 3000)))
    for notation in NOTATIONS:
        trace = first_trace(lesson, notation)
        space = {"np": np, **variables_for(lesson, trace)}
        for operation in trace.operations:
            line = trace.code(operation).numpy
            with np.errstate(over="ignore"):
                exec(line, space)
            result = np.atleast_2d(space[line.split(" = ")[0]])
            expected = trace[operation.name]
            np.testing.assert_allclose(result, expected, 1e-8, 1e-9, err_msg=line, strict=True)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_each_octave_line_gives_its_matrix(tmp_path):
    def literal(value):
        rows = (" ".join(map(repr, row)) for row in np.atleast_2d(value).tolist())
        return f"[{'; '.join(rows)}]"

    script, checks = [], 0
    for number, functions in enumerate(FUNCTION_COMBINATIONS * 2):
        changes = {"lambda": number % 3, "biases": ("learned", "frozen")[number % 5 % 2]}
        lesson = random_lesson(
            functions, (3, 1 + number % 3, 2), 4, number, number % 7 < 3, **changes
        )
        lesson.theta[-1] *= 1 if number < len(FUNCTION_COMBINATIONS) else 3000
        for notation in NOTATIONS:
            trace = first_trace(lesson, notation)
            script.append("clear;")
            for name, value in variables_for(lesson, trace).items():
                script.append(f"{'lambda' if name == 'lam' else name} = {literal(value)};")
            for operation in trace.operations:
                line, expected = trace.code(operation).octave, literal(trace[operation.name])
                result = line.split(" = ")[0]
                script += [
                    line,
                    f"e = {expected}; assert({result}, e, 1e-8 * (1 + abs(e))); disp(1)",
                ]
                checks += 1
    (path := tmp_path / "lines.m").write_text("\n".join(script))
    done = subprocess.run(["octave-cli", "--norc", path], capture_output=True, text=True)
    assert done.stdout.count("1\n") == checks, done.stderr


@pytest.mark.parametrize(
    ("notation", "formula", "line"),
    [
        ("theta", "z⁽²⁾ = Θ⁽¹⁾ a⁽¹⁾ᵀ", "z2 = Theta1 @ a1T"),
        ("wb", "z⁽²⁾ = w⁽²⁾ a⁽¹⁾ + b⁽²⁾", "z2 = w2 @ a1 + b2"),
        ("rows", "z⁽²⁾ = a⁽¹⁾ W⁽¹⁾ᵀ + b⁽¹⁾", "z2 = a1 @ W1.T + b1"),
    ],
)
def test_each_notation_numbers_its_layers_in_its_own_way(notation, formula, line):
    trace = first_trace(open_lesson("forward"), notation)
    assert (trace.formula(trace.maker("z2")), trace.code(trace.maker("z2")).numpy) == (
        formula,
        line,
    )
