"""No command replaces a file without --force, and none replaces a file that it reads."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import savemat

from nnviz.cli import commands
from tests.helpers import SMALLEST_LESSON


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_directory(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "existing"),
    [
        *(
            (f"export mazur out.{suffix}", f"out.{suffix}")
            for suffix in ("json", "py", "m", "npz", "mat", "pdf")
        ),
        ("export mazur out.py --starter", "out.py"),
        ("export mazur out.pdf --variants 3", "out-2.json"),
        ("train mazur --epochs 1 --save out.npz", "out.npz"),
    ],
)
def test_an_existing_file_is_replaced_only_with_force(nnviz, tmp_path, command, existing):
    (path := tmp_path / existing).write_bytes(b"my work")
    status, out, err = nnviz(*command.split())
    assert (status, out) == (2, "")
    assert f"{existing} already exists" in err and "--force" in err
    assert read_directory(tmp_path) == {path: b"my work"}
    assert nnviz(*command.split(), "--force")[0] == 0
    assert path.read_bytes() != b"my work"


@pytest.mark.parametrize(
    "command",
    [
        "train --data data --save data/set.npz",
        "train --data data/set.npz --save hard-link.npz",
        "train --weights workspace.mat --scaling none --save workspace.mat",
        "export net.json net.json",
        "export sheet-1.json ./sheet-1.json",
        "export sheet-1.json sheet.pdf --variants 1",
    ],
)
def test_an_input_file_is_never_replaced(nnviz, tmp_path, command):
    data = {"X": np.arange(8.0).reshape(4, 2), "y": np.array([0, 1, 0, 1])}
    (tmp_path / "data").mkdir()
    np.savez("data/set.npz", **data)
    (tmp_path / "hard-link.npz").hardlink_to("data/set.npz")
    savemat("workspace.mat", data | {"Theta1": np.ones((2, 3))})
    network = {"sizes": [2, 1], "weights": [[[0.1, 0.2]]], "biases": [[[0.3]]]}
    (tmp_path / "net.json").write_text(json.dumps(network))
    (tmp_path / "sheet-1.json").write_text(json.dumps(SMALLEST_LESSON))
    before = read_directory(tmp_path)
    status, _, err = nnviz(*command.split(), "--force")
    assert status == 2 and "is an input file" in err
    assert read_directory(tmp_path) == before


def test_a_file_that_appears_during_training_is_kept(nnviz, tmp_path, monkeypatch):
    def create_file_and_train(*arguments):
        (tmp_path / "out.npz").write_text("my work")
        return print_training(*arguments)

    print_training = commands.print_training
    monkeypatch.setattr(commands, "print_training", create_file_and_train)
    assert nnviz("train", "mazur", "--save", "out.npz")[0] == 2
    assert (tmp_path / "out.npz").read_text() == "my work"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has anonymous files")
@pytest.mark.parametrize("arguments", ["out.py", "out.pdf --variants 2"])
def test_an_export_that_is_killed_while_writing_leaves_nothing(tmp_path, arguments):
    script = (
        "import os, sys, nnviz.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); "
        "nnviz.cli.main(sys.argv[1:])"
    )
    result = subprocess.run([sys.executable, "-c", script, "export", "mazur", *arguments.split()])
    assert result.returncode == -9
    assert list(tmp_path.iterdir()) == []


def test_a_file_system_without_anonymous_files_is_written_too(nnviz, tmp_path, monkeypatch):
    monkeypatch.setattr("nnviz.files.saving._create_anonymous_file", lambda *_: None)
    assert nnviz("export", "mazur", "out.json")[0] == nnviz("trace", "out.json")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["out.json"]
