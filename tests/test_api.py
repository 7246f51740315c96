import json
import subprocess
import sys

import numpy as np
import psutil
import pytest

import nnviz
from tests import published

ARRAYS = {
    "theta": [np.array(weights) for weights in published.MAZUR_LESSON["theta"]],
    "X": np.array([[0.05, 0.1]]),
    "Y": np.array([[0.01, 0.99]]),
    "cost": "quadratic",
}


def test_a_name_a_path_a_dictionary_and_arrays_give_the_same_steps(tmp_path):
    (path := tmp_path / "mazur.json").write_text(json.dumps(published.MAZUR_LESSON))
    stacked = {**ARRAYS, "theta": np.array(ARRAYS["theta"]), "eta": np.float32(0.5)}
    for steps in (
        nnviz.trace("mazur", biases="learned"),
        nnviz.trace(path),
        nnviz.trace(published.MAZUR_LESSON),
        nnviz.trace(**ARRAYS),
        nnviz.trace(**stacked),
    ):
        np.testing.assert_allclose(steps["a3"], published.MAZUR["a3"], atol=1e-8)
        assert steps.J_after == pytest.approx(0.280471447, abs=1e-8)
        assert list(steps)[:3] == ["a1", "a1T", "z2"]


def test_mazurs_frozen_biases():
    assert nnviz.trace("mazur").J_after == pytest.approx(0.291027774, abs=1e-9)


def test_settings_and_notation():
    steps = nnviz.trace("forward", notation="rows", lambda_=4)
    assert pytest.approx(published.FORWARD_J_BY_LAMBDA[4], abs=5e-4) == steps.J
    assert (steps["z2"].shape, steps.grad[0].shape) == ((3, 2), (2, 3))
    assert steps.code("z2").octave == "z2 = a1 * W1' + b1;"
    assert steps.formula("a1") == "a⁽¹⁾ = X"


@pytest.mark.parametrize("y", [np.array([2, 0]), np.array([[2], [0]]), [np.int64(2), 0]])
def test_labels_in_any_flat_shape(y):
    steps = nnviz.trace(layers=(1, 3), X=np.ones((2, 1), int), y=y, classes=range(3))
    assert steps["Y"].T.tolist() == [[0, 0, 1], [1, 0, 0]]


def test_the_callers_arrays_and_ours_stay_apart():
    X = ARRAYS["X"].copy()
    steps = nnviz.trace(**{**ARRAYS, "X": X})
    X[:] = steps["a1"][:] = steps.grad[0][:] = 7
    assert 7 not in np.append(steps["a1"], steps["grad1"])


@pytest.mark.parametrize(
    ("arguments", "fields", "reason"),
    [
        ((), {**ARRAYS, "X": ARRAYS["X"].T}, "Each example is one row of X"),
        ((), {**ARRAYS, "X": np.array([[1, np.nan]])}, "row 1, column 2 must be a finite"),
        ((), {**ARRAYS, "X": np.ones(2)}, "must be a list of rows"),
        ((), {**ARRAYS, "lr": 1}, 'Did you mean "eta"'),
        (("forward",), {"X": [[1, 2]]}, "brings its own"),
        (("forward",), {"notation": "row"}, 'Did you mean "rows"'),
        (("foward",), {}, 'Did you mean "forward"'),
        ((ARRAYS["theta"],), {}, "give arrays by name"),
    ],
)
@pytest.mark.parametrize("function", [nnviz.trace, nnviz.show])
def test_bad_input_names_its_cause(function, arguments, fields, reason):
    with pytest.raises(nnviz.InputError, match=reason):
        function(*arguments, **fields)


def test_an_unknown_step_suggests_a_known_one():
    with pytest.raises(KeyError, match='"grad2"'):
        nnviz.trace("forward")["gard2"]


def test_show_opens_a_window_without_running_an_unguarded_script_again(tmp_path, qtbot):
    (script := tmp_path / "homework.py").write_text(
        "import sys, nnviz\nprint('ran', flush=True)\n"
        "nnviz.show(layers=[1, 1], X=[[1]], Y=[[1]], wait=False)\n"
        "print('PySide6' in sys.modules, flush=True)\ninput()"
    )
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as user:
        ours = psutil.Process(user.pid)
        try:
            # The window starts its workers only once it is up.
            qtbot.waitUntil(lambda: len(ours.children(recursive=True)) >= 3, timeout=20_000)
        finally:
            for window in ours.children():
                window.terminate()
        assert user.communicate("\n", timeout=20)[0] == "ran\nFalse\n"
