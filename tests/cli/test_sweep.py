import json
from statistics import median

import pytest


def lines_of(nnviz, words):
    status, out, err = nnviz(*words.split(), "--json")
    assert (status, err) == (0, "")
    return [{**json.loads(line), "seconds": None} for line in out.splitlines()]


def test_a_sweep_prints_the_lines_of_train_for_each_size_and_engine(nnviz):
    expected = [
        line
        for size in (7, 600)
        for engine in ("loop", "matrix")
        for line in lines_of(nnviz, f"train xor --epochs 2 --batch-size {size} --engine {engine}")
    ]
    assert len(expected) == 8
    assert lines_of(nnviz, "sweep xor --epochs 2 --batch-sizes 7,600") == expected


def test_the_usual_sizes_stop_at_the_whole_training_set(nnviz):
    lines = lines_of(nnviz, "sweep xor --epochs 1 --engine matrix --test-share 0.9")
    assert [line["batch_size"] for line in lines] == [1, 3, 10, 30, 100]


def test_the_table_has_the_median_and_range_over_the_seeds(nnviz):
    words = "sweep spiral --epochs 1 --batch-sizes 50 --engine matrix --seed 4 --seeds 3"
    lines = lines_of(nnviz, words)
    accuracies = [line["accuracy"] for line in lines]
    assert [line["seed"] for line in lines] == [4, 5, 6]
    assert len(set(accuracies)) > 1
    row = nnviz(*words.split())[1].splitlines()[-1]
    assert row.split()[:3] == ["50", "16", "matrix"]
    assert row.endswith(f"{median(accuracies):.2%}  {min(accuracies):.2%} to {max(accuracies):.2%}")


def test_a_size_that_diverges_is_named_and_the_others_still_run(nnviz):
    linear = "--layers 2,1 --output linear --cost quadratic --eta 1.8"
    status, out, err = nnviz(*f"sweep blobs {linear} --batch-sizes 1,800 --epochs 3".split())
    assert status == 1
    assert "batch size 1, loop engine, seed 3: Training diverged" in err
    assert ["diverged" in row for row in out.splitlines()[2:]] == [True, True, False, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--batch-sizes", "10,801"), "from 1 to 800, not 801"),
        (("--batch-sizes", "10,ten"), 'not "ten"'),
        (("--batch-sizes", "10,1,000"), "commas only between them"),
        (("--batch-sizes", ""), "must list sizes"),
        (("--seeds", "0"), "from 1 to 100"),
    ],
)
def test_bad_options_are_refused_before_any_training(nnviz, options, message):
    status, out, err = nnviz("sweep", "xor", *options)
    assert (status, out) == (2, "")
    assert message in err


def test_the_table_explains_a_gap_between_the_engines_only_where_there_is_one(nnviz, monkeypatch):
    words = "sweep", "xor", "--epochs", 1, "--batch-sizes", 10
    assert "by luck" not in nnviz(*words)[1]
    monkeypatch.setattr("nnviz.cli.sweep.WIDE_GAP", -1)
    assert "At size 10 the engines end apart by luck" in nnviz(*words)[1]
