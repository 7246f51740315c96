"""Lessons at the edges of what is allowed."""

import json

import pytest

from nnviz.cli import main
from tests.samples import write

ONE = {"X": [[0.5]], "Y": [[1]]}
TWO = {"X": [[0.5, -1], [1, 2]], "Y": [[1, 0], [0, 1]]}
HUGE = [[[1e6, -1e6, 1e6], [-1e6, 1e6, 1e6]]] * 2
EXTREMES = {
    "weights of 1e6": {"theta": HUGE, **TWO},
    "weights of 1e6, unsquashed": {"theta": HUGE, "hidden": "relu", "output": "softmax", **TWO},
    "one example and one unit": {"layers": [1, 1], **ONE},
    "one class": {"layers": [1, 2, 1], "X": [[1], [2]], "y": ["a", "a"], "classes": ["a"]},
    "20 layers": {"layers": [2] * 20, **TWO},
}


def lesson_file(folder, fields):
    return str(write(folder, json.dumps({"format": 1, "epochs": 2, **fields}), "lesson.json"))


@pytest.mark.parametrize("name", EXTREMES)
def test_an_extreme_lesson_is_traced_and_trained_in_finite_numbers(name, tmp_path, capsys):
    for command in ("trace", "train"):
        assert main([command, lesson_file(tmp_path, EXTREMES[name])]) == 0
        assert not {"nan", "inf", "−inf"} & set(capsys.readouterr().out.lower().split())


def test_a_batch_larger_than_the_data_is_refused(tmp_path, capsys):
    assert main(["train", lesson_file(tmp_path, {"layers": [2, 2], "batch_size": 3, **TWO})]) == 2
    assert "from 1 to 2, not 3" in capsys.readouterr().err
