import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import nnviz as api
from tests.helpers import SMALLEST_LESSON

RUNNERS = {".py": [sys.executable], ".m": ["octave-cli"]}


def test_a_traced_mistake_prints_its_steps_and_stops_where_the_shapes_clash(nnviz):
    status, out, _ = nnviz("trace", "forward", "--mistake", "missing-transpose", "--json")
    assert (status, round(json.loads(out)["J"], 5)) == (0, 7.88810)
    status, out, _ = nnviz("trace", "check-me", "--mistake", "missing-transpose", "--json")
    printed = json.loads(out)
    assert (status, [step["name"] for step in printed["steps"]]) == (1, ["a1"])
    assert "3 columns" in printed["stopped"] and "7 rows" in printed["stopped"]


def test_bias_as_column_shows_the_error_and_then_the_silent_form(nnviz):
    out = nnviz("trace", "forward", "--mistake", "bias-as-column")[1]
    assert out.index("Stops at") < out.index("Silent with these shapes") < out.index("8.0314")
    printed = json.loads(nnviz("trace", "forward", "--mistake", "bias-as-column", "--json")[1])
    assert "stopped" in printed["first_try"] and "stopped" not in printed


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("trace forward --mistake missing-transpos", 'Did you mean "missing-transpose"'),
        ("trace forward --mistake unscaled-inputs", "needs pixels"),
        ("trace forward --mistake mean-missing --at z2", "Choose from: grad1, grad2"),
        ("trace forward --at z2", "needs --mistake"),
        ("train xor --mistake bias-row-kept", "shapes clash"),
        ("train xor --mistake sign-flipped --engine loop", "--engine matrix"),
        ("check forward nowhere.npz", "No such file"),
        ("export forward out.txt --starter", "ends in .py"),
    ],
)
def test_bad_requests_name_their_cause(nnviz, words, reason):
    status, out, err = nnviz(*words.split())
    assert (status, out) == (2, "") and reason in err


def test_training_with_a_mistake_shows_how_well_it_hides(nnviz):
    def accuracy(*words):
        return json.loads(nnviz("train", "xor", "--json", *words)[1].splitlines()[-1])["accuracy"]

    assert (
        accuracy("--mistake", "early-update") > 0.95 and accuracy("--mistake", "sign-flipped") < 0.6
    )


def test_check_gives_its_verdict_in_the_status_and_the_json(nnviz, tmp_path):
    def check(**answers):
        np.savez(tmp_path / "a.npz", **answers)
        status, out, err = nnviz("check", "backprop", tmp_path / "a.npz", "--json")
        return status, json.loads(out) if out else err

    steps = api.trace("backprop")
    status, printed = check(Theta1_grad=steps["grad1"], d3=steps["delta3"].T)
    assert (status, printed["correct"], printed["first_wrong"]) == (0, True, None)
    assert "grad2" in printed["unchecked"] and "examples in rows" in printed["read"]["d3"]
    status, printed = check(grad1=steps["Delta1"], grad2=steps["Delta2"])
    assert (status, printed["first_wrong"], printed["mistakes"]) == (1, "grad1", ["mean-missing"])
    assert printed["corrections"][0]["octave"] == ["grad1 = Delta1 / m;"]
    text = nnviz("check", "backprop", tmp_path / "a.npz")[1]
    assert "yours (* differs)" in text and "right:  grad1 = Delta1 / m" in text
    status, err = check(mine=[1.5])
    assert status == 2 and "mine: not recognised" in err


@pytest.mark.parametrize(
    ("lesson", "notation", "suffix"),
    [
        ("check-me", "theta", ".py"),
        ("backprop", "wb", ".py"),
        ("mazur", "rows", ".py"),
        ("check-me", "theta", ".m"),
        ("backprop", "rows", ".m"),
    ],
)
def test_a_starter_filled_in_rightly_is_right(nnviz, tmp_path, lesson, notation, suffix):
    if not shutil.which(RUNNERS[suffix][0]):
        pytest.skip("needs Octave")
    script = tmp_path / f"starter{suffix}"
    answers = tmp_path / ("answers.npz" if suffix == ".py" else "answers.mat")

    def checked():
        subprocess.run([*RUNNERS[suffix], script], cwd=tmp_path.parent, check=True)
        return nnviz("check", lesson, answers, "--json")

    assert nnviz("export", lesson, script, "--starter", "--notation", notation)[0] == 0
    assert "nothing to compare" in checked()[2]
    steps, text = api.trace(lesson, notation=notation), script.read_text("utf-8")
    for name in steps:
        line = steps.code(name)[suffix == ".m"]
        text, count = re.subn(rf"(?m)^{line.split()[0]} = (None|\[\];)", line, text)
        assert count == 1
    script.write_text(text, "utf-8")
    status, out, _ = checked()
    assert (status, json.loads(out)["ignored"]) == (0, {})
    assert len(json.loads(out)["read"]) == len(steps)

    assert "already exists" in nnviz("export", lesson, script, "--starter")[2]
    assert script.read_text("utf-8") == text


def test_a_title_or_a_class_name_stays_a_comment(nnviz, tmp_path):
    evil = "coding: x\nraise SystemExit(3)\r\u2028%}"
    lesson = {**SMALLEST_LESSON, "title": evil, "y": [evil, "b"], "classes": [evil, "b"]}
    del lesson["Y"]
    lesson["theta"] = [[[0.1, 0.2], [0.3, 0.4]]]
    assert nnviz("export", lesson, tmp_path / "s.py", "--starter")[0] == 0
    assert subprocess.run([sys.executable, "s.py"], cwd=tmp_path).returncode == 0
