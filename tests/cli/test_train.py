import json

import numpy as np
import pytest

from tests.helpers import SMALLEST_LESSON


def epochs_of(out):
    return [json.loads(line) for line in out.splitlines()]


def test_mnist_reaches_about_95_percent_in_30_epochs(nnviz):
    status, out, err = nnviz("train", "--json")
    epochs = epochs_of(out)
    assert (status, err) == (0, "")
    assert [each["epoch"] for each in epochs] == list(range(1, 31))
    assert list(epochs[0]) == ["engine", "batch_size", "epoch", "seconds", "accuracy", "cost"]
    assert (epochs[0]["engine"], epochs[0]["batch_size"]) == ("matrix", 10)
    assert 0.94 < epochs[-1]["accuracy"] < 0.96


def test_both_engines_start_from_the_seed(nnviz):
    def cost(engine, seed):
        words = f"train --engine {engine} --seed {seed} --batch-size 1000 --epochs 1 --json"
        return epochs_of(nnviz(*words.split())[1])[0]["cost"]

    assert cost("loop", 5) == pytest.approx(cost("matrix", 5), rel=1e-4)
    assert cost("matrix", 6) != pytest.approx(cost("matrix", 5), rel=1e-4)


def test_saved_weights_have_the_layers_asked_for(nnviz, tmp_path):
    out = nnviz("train", "--layers", "784,5,4,10", "--epochs", 1, "--save", tmp_path / "w.npz")[1]
    assert "5,000 updates per epoch" in out
    with np.load(tmp_path / "w.npz") as saved:
        shapes = {name: saved[name].shape for name in saved}
    assert shapes == {"Theta1": (5, 785), "Theta2": (4, 6), "Theta3": (10, 5)}
    assert [path.name for path in tmp_path.iterdir()] == ["w.npz"]


def test_a_lesson_without_a_test_set_says_what_was_measured(nnviz):
    status, out, err = nnviz("train", "backprop", "--epochs", 200, "--json")
    assert (status, epochs_of(out)[-1]["accuracy"]) == (0, 1)
    assert "no test set" in err


def test_divergence_keeps_the_earlier_epochs_and_the_older_file(nnviz, tmp_path):
    (tmp_path / "w.npz").write_text("older")
    lesson = {**SMALLEST_LESSON, "hidden": "linear", "output": "linear", "cost": "quadratic"}
    status, out, err = nnviz(
        "train", lesson, "--eta", 5, "--json", "--save", tmp_path / "w.npz", "--force"
    )
    assert status == 1
    assert f"diverged in epoch {len(epochs_of(out)) + 1}" in err
    assert epochs_of(out)
    assert (tmp_path / "w.npz").read_text() == "older"


@pytest.mark.parametrize(
    ("name", "goal"),
    [("blobs", 0.95), ("xor", 0.95), ("circle", 0.95), ("spiral", 0.9), ("mnist-relu", 0.975)],
)
def test_a_lesson_reaches_its_accuracy_at_its_defaults(nnviz, name, goal):
    engine = "compiled" if name == "mnist-relu" else "matrix"  # the same updates, sooner
    assert epochs_of(nnviz("train", name, "--engine", engine, "--json")[1])[-1]["accuracy"] >= goal


def test_no_straight_line_solves_xor(nnviz):
    words = ("train", "xor", "--layers", "2,1", "--epochs", 50, "--json")
    assert max(each["accuracy"] for each in epochs_of(nnviz(*words)[1])) < 0.8
