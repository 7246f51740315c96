"""Files that a released version saved open whole, and damaged copies of them are refused."""

import json
from pathlib import Path

import pytest

import nnviz
from nnviz.cli import main

PATHS = sorted((Path(__file__).parent / "released").glob("*.json"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_released_file_keeps_its_runs_and_data_through_a_save(path, tmp_path):
    assert main(["export", str(path), str(tmp_path / "copy.json")]) == 0
    original, copy = (json.loads(file.read_bytes()) for file in (path, tmp_path / "copy.json"))
    assert original["runs"]
    assert {key: copy[key] for key in original} == original


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (("theta", 0, 0, 0), 1e39, "outside the float32 range"),
        (("latest", 1), 0, "do not match the fraction"),
        (("latest", 3), 1, "do not match the fraction"),
        (("latest", 4), 1.7e308, "not a row of a run's measurements"),
        (("latest",), [1, 0, 0, 0, 0, None, None, None, None], "more updates than latest"),
    ],
)
def test_a_run_that_could_not_be_resumed_and_saved_is_refused(tmp_path, keys, value, message):
    fields = json.loads(PATHS[0].read_bytes())
    container = fields["runs"][0]["curves"]["matrix"]
    for key in keys[:-1]:
        container = container[key]
    container[keys[-1]] = value
    (tmp_path / "damaged.json").write_text(json.dumps(fields))
    with pytest.raises(nnviz.InputError, match=message):
        nnviz.trace(tmp_path / "damaged.json")
