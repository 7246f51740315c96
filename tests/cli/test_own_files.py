import json

import numpy as np
import pytest

from tests.samples import HEADER, LEAVES, leaves_file, table_text, write


def test_info_says_what_data_holds(nnviz, tmp_path):
    rows = [HEADER, *([*row[:3], n % 3 + 3] for n, row in enumerate(LEAVES)), ["?", 1, 1, 3]]
    path = write(tmp_path, table_text(rows))
    facts = json.loads(nnviz("info", path, "--json")[1])
    assert [facts[key] for key in ("examples", "features", "classes", "label")] == [
        30,
        3,
        [3, 4, 5],
        "kind",
    ]
    assert "line 32" in facts["notes"][1]
    assert "classes   3, 4 and 5" in nnviz("info", path)[1]


def test_a_question_names_the_option_that_answers_it(nnviz, tmp_path):
    path = write(tmp_path, table_text([row[:3] for row in (HEADER, *LEAVES)]))
    status, out, err = nnviz("info", path)
    assert (status, out) == (2, "") and err.endswith("Answer with --label LABEL.\n")
    assert json.loads(nnviz("info", path, "--label", "mass", "--json")[1])["classes"] == []


@pytest.mark.parametrize("ending", ["npz", "mat"])
def test_trained_weights_open_again_and_score_the_same(nnviz, tmp_path, ending):
    data, weights = leaves_file(tmp_path), tmp_path / f"weights.{ending}"
    out = nnviz("train", "--data", data, "--layers", "3,4,3", "--save", weights, "--json")[1]
    last = json.loads(out.splitlines()[-1])
    assert last["accuracy"] > 0.8
    facts = json.loads(nnviz("info", weights, "--json")[1])
    assert facts["layers"] == [3, 4, 3] and "--hidden" in facts["notes"][-1]
    options = "--hidden", "tanh", "--scaling", "standard", "--eta", 0, "--epochs", 1, "--json"
    options += "--test-share", 0.2
    again = json.loads(nnviz("train", weights, data, *options)[1])
    assert (again["accuracy"], again["cost"]) == (last["accuracy"], last["cost"])


def test_a_lesson_lends_its_network_to_other_data(nnviz, tmp_path):
    out = nnviz("train", "mnist-relu", "--data", leaves_file(tmp_path), "--epochs", 1)[1]
    assert out.startswith("Layers 3-100-3, matrix engine, batch size 24")


def test_an_exported_lesson_traces_and_checks_without_its_data_file(nnviz, tmp_path):
    data, lesson, answers = leaves_file(tmp_path), tmp_path / "a.json", tmp_path / "a.npz"
    before = nnviz("trace", data, "--notation", "wb", "--eta", 2, "--json")[1]
    assert nnviz("export", data, lesson, "--notation", "wb", "--eta", 2)[0] == 0
    data.unlink()
    assert nnviz("trace", lesson, "--json")[1] == before
    assert nnviz("export", lesson, answers)[0] == nnviz("check", lesson, answers)[0] == 0


def test_a_courses_files_with_no_test_set_are_checked_whole_and_in_their_order(nnviz, tmp_path):
    rng = np.random.default_rng(0)
    X, y, Theta1 = rng.normal(size=(40, 3)), np.arange(40) % 2 + 1, rng.normal(size=(2, 4))
    h = 1 / (1 + np.exp(-np.c_[np.ones(40), X] @ Theta1.T))
    for name, arrays in {
        "w": {"Theta1": Theta1},
        "d": {"X": X, "y": y},
        "a": {"d2": h - np.eye(2)[y - 1]},
    }.items():
        np.savez(tmp_path / name, **arrays)
    weights, data, answers = (tmp_path / f"{name}.npz" for name in "wda")
    options = "--data", data, "--scaling", "none", "--test-share", 0, "--json"
    assert json.loads(nnviz("check", weights, answers, *options)[1])["correct"]


@pytest.mark.parametrize("notation", ["theta", "wb", "rows"])
def test_exported_matrices_open_as_the_same_network(nnviz, tmp_path, notation):
    nnviz("export", "blobs", tmp_path / "a.npz", "--notation", notation)
    facts = json.loads(nnviz("info", tmp_path / "a.npz", "--scaling", "none", "--json")[1])
    assert facts["layers"] == [2, 1]


def test_endings_may_be_in_capitals(nnviz, tmp_path):
    write(tmp_path, table_text([HEADER, *LEAVES]), "LEAVES.CSV")
    assert nnviz("train", "--data", tmp_path, "--epochs", 1, "--save", tmp_path / "W.NPZ")[0] == 0
    assert json.loads(nnviz("info", tmp_path / "W.NPZ", "--json")[1])["layers"] == [3, 6, 3]
