import pickle
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from nnviz.core.errors import InputError
from nnviz.files import answers as answers_module
from nnviz.files.answers import open_answers, typed_answers

VALUES = {"z2": np.array([[0.1, -2.5e-7, 3], [4, 5, 6]]), "J": np.array([[1 / 3]])}
OCTAVE_TEXT = (
    "# Created by Octave\n# name: z2\n# type: matrix\n# rows: 2\n# columns: 3\n"
    " 0.1 -2.5e-07 3\n 4 5 6\n\n\n# name: J\n# type: scalar\n0.33333333333333331\n\n\n"
)


def read(tmp_path, content, name="answers.mat"):
    (tmp_path / name).write_bytes(content)
    return open_answers(tmp_path / name)


def assert_same(matrices, expected=VALUES):
    assert {n: v.tolist() for n, v in matrices.items()} == {
        n: v.tolist() for n, v in expected.items()
    }


def test_each_format_reads_alike_whatever_the_files_name(tmp_path):
    np.savez_compressed(tmp_path / "a.npz", **VALUES)
    savemat(tmp_path / "b.mat", VALUES, do_compression=True)
    savemat(tmp_path / "c.mat", VALUES, format="4")
    saved = [(tmp_path / name).read_bytes() for name in ("a.npz", "b.mat", "c.mat")]
    windows = b"\xef\xbb\xbf" + OCTAVE_TEXT.replace("\n", "\r\n").encode()
    for content in (*saved, OCTAVE_TEXT.encode(), windows):
        assert_same(read(tmp_path, content, "answers").matrices)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_a_whole_octave_workspace_is_read(tmp_path):
    script = (
        "z2 = [0.1 -2.5e-7 3; 4 5 6]; J = single(0.5); f = @(x) x + 1; name = 'it''s'; r = 1:3; "
        "Y = [1; 2] == [1 2]; grads = {[1 2; 3 4], [5 6]}; s.dW1 = [7 8]; global g; g = [NA Inf]; "
        "save a.mat; save -v7 b.mat z2 J name Y grads s; save -binary c.mat z2"
    )
    subprocess.run(["octave-cli", "--eval", script], cwd=tmp_path, check=True)
    for name in ("a.mat", "b.mat"):
        matrices, _, skipped, *_ = open_answers(tmp_path / name)
        assert matrices["z2"].tolist() == VALUES["z2"].tolist()
        assert (matrices["J"].item(), matrices["Y"].tolist()) == (0.5, [[1, 0], [0, 1]])
        assert (matrices["grads[2]"].tolist(), matrices["dW1"].tolist()) == ([[5, 6]], [[7, 8]])
        assert skipped["name"] == "holds no plain numbers"
    with pytest.raises(InputError, match="save -v7"):
        open_answers(tmp_path / "c.mat")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_opened(tmp_path):
    trap = Trap(tmp_path / "sprung")
    np.savez(tmp_path / "a.npz", J=1.5, grads=np.array(trap, object))
    matrices, _, skipped, *_ = open_answers(tmp_path / "a.npz")
    assert list(matrices) == ["J"] and "pickled" in skipped["grads"]
    with pytest.raises(InputError, match="pickle"):
        read(tmp_path, pickle.dumps(trap))
    assert not trap.path.exists()


def test_a_file_cut_short_is_refused_with_a_reason(tmp_path):
    np.savez(tmp_path / "a.npz", **VALUES)
    savemat(tmp_path / "b.mat", VALUES)
    whole = (tmp_path / "a.npz").read_bytes(), (tmp_path / "b.mat").read_bytes()
    for content in (*(each[:-20] for each in whole), OCTAVE_TEXT.encode()[:90]):
        with pytest.raises(InputError, match="cut short"):
            read(tmp_path, content)
    with pytest.raises(InputError, match="is empty"):
        read(tmp_path, b"")


def test_what_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(answers_module, "MAX_BYTES", 10**6)
    np.savez_compressed(tmp_path / "a.npz", z2=np.zeros(200_000))
    savemat(tmp_path / "b.mat", {"z2": np.zeros(200_000)}, do_compression=True)
    for name in ("a.npz", "b.mat"):
        with pytest.raises(InputError, match="unpacks to over 1 MB"):
            open_answers(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "z2 = [0.1 -2.5e-7 3; 4 5 6]; J = 1/3",
        "z2 = np.array([[0.1, −2.5e-7, 3],\n  [4, 5, 6]])  # mine\nJ=1/3\n",
        ">> z2\nz2 =\n Columns 1 and 2:\n 0.1 -2.5e-07\n 4 5\n\n Column 3:\n\n 3\n 6\n\nJ = 1/3",
        "z2 =\n0.1\t-2.5e-7\t3\n4\t5\t6\nJ: 1/3",
        "z2 ≈ 0.1 -2.5e-7 3; 4 5 6\nJ = np.float64(0.3333333333333333)",
    ],
)
def test_typed_answers_read_as_code_or_as_printed(text):
    assert_same(typed_answers(text).matrices)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("0.5", "needs its name"), ("J = 1\nJ = 2", "twice"), ("z2 = [1 2; 3]", "z2: row 2 has 1")],
)
def test_typed_answers_that_cannot_be_read_say_why(text, reason):
    with pytest.raises(InputError, match=reason):
        typed_answers(text)


@given(st.integers(0, len(OCTAVE_TEXT)), st.integers(0, 9), st.text("#:=[]; \n0-9a", max_size=6))
def test_damaged_text_is_read_or_refused(tmp_path_factory, start, length, filler):
    text = OCTAVE_TEXT[:start] + filler + OCTAVE_TEXT[start + length :]
    try:
        matrices = read(tmp_path_factory.mktemp("text"), text.encode()).matrices
    except InputError as error:
        assert "answers.mat" in str(error)
    else:
        assert all(each.ndim == 2 for each in matrices.values())
