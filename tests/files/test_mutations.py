"""Valid files and texts with a few bytes changed. Each is read, or refused with a sentence."""

import io
import json
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save
from scipy.io import savemat

from nnviz.core.errors import InputError
from nnviz.files.answers import typed_answers
from nnviz.files.arrays import read_arrays
from nnviz.files.lesson_file import parse_lesson
from nnviz.files.octave_text import read_octave_text
from nnviz.files.pasted import read_labels, read_numbers
from nnviz.importing.opening import open_files
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.marking import Submission, mark_submission
from tests.helpers import SMALLEST_LESSON
from tests.samples import HEADER, LEAVES, idx, octave_text, table_text, write

X, y = np.arange(24.0).reshape(12, 2) / 8, np.arange(12.0)[:, np.newaxis] % 3
THETA = {"Theta1": np.full((3, 3), 0.5), "Theta2": np.full((3, 4), -0.25)}
BATCH = MiniBatch.of(parse_lesson(SMALLEST_LESSON))
WORKSPACE = (
    "# name: r\n# type: double_range\n# base, limit, increment\n1 3 1\n\n"
    "# name: grads\n# type: cell\n# rows: 1\n# columns: 1\n"
    "# name: <cell-element>\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n2\n\n"
    "# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n# length: 1\n"
    "# name: J\n# type: float scalar\n0.5\n\n"
    "# name: z2\n# type: int32 matrix\n# ndims: 2\n 2 2\n 1\n 2\n 3\n 4\n"
)
PIECES = [
    *b"0 1 -1 99999999999 1e308 1e-320 1e39 nan Inf NA . , ; : = # [ ] { } \" ' / null".split(),
    *(b"", b" ", b"\t", b"\n", b"\r", b"\0", b"\xff", "²".encode(), "٣".encode(), b"9" * 5000),
]


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def mat(**arrays):
    savemat(file := io.BytesIO(), arrays)
    return file.getvalue()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


FILES = {
    "table.csv": table_text([HEADER, *LEAVES[:12]]),
    "numbers.txt": table_text(np.hstack([X, y]), " "),
    "european.csv": table_text([HEADER, *LEAVES[:12]], ";").replace(".", ","),
    "data.mat": octave_text(X=X, y=y),
    "weights.mat": octave_text(**THETA, X=X[:3], y=y[:3]),
    "workspace.mat": WORKSPACE,
    "data.npz": npz(X=X, y=y),
    "binary.mat": mat(X=X, y=y, s={"name": "oak", "J": 1.5}),
    "table.npy": npy(np.hstack([X, y])),
    "images-idx3-ubyte": idx(np.arange(48).reshape(12, 2, 2)),
    "weights.safetensors": save({"0.weight": X[:3], "0.bias": y[:3, 0].copy()}),
    "nielsen.json": json.dumps({"sizes": [2, 1], "weights": [[[1, 2]]], "biases": [[[3]]]}),
    "lesson.json": json.dumps(SMALLEST_LESSON | {"eta": 0.5, "step": "z2", "hide": ["edit"]}),
    "points.json": json.dumps({"format": 1, "data": "xor", "layers": [2, 3, 1], "noise": 0.1}),
}
TEXTS = [
    "z2 = [0.1 -2e-3; 1/3 4]';\nJ: 0.5 % cost",
    "grad1 = np.array([[1., 2.], [3., 4.]], dtype=float32).T",
    "a2 =\n 1.0e+03 *\n\n Columns 1 through 2\n 1 2\n Column 3\n 3",
    "a\tb\r\n0,5\t1,25\r\n",
    "{'ash'; 'oak'}",
]


def mutated(content, edits):
    content = content if isinstance(content, bytes) else content.encode()
    for place, length, piece in edits:
        start = place % (len(content) + 1)
        content = content[:start] + piece + content[start + length :]
    return content


EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 3), st.sampled_from(PIECES)), max_size=3
)


def check_file(folder, name, edits):
    write(folder, idx(y[:, 0]), "labels-idx1-ubyte")
    path = write(folder, mutated(FILES[name], edits), name)
    try:
        assert np.isfinite(open_files([str(path)], {})[0].mini_batch().trace().J)
    except InputError as error:
        assert str(error).endswith((".", "?", "…"))
    assert len(list(mark_submission(Submission(BATCH, path)))) == 1


def check_text(text, edits):
    text = mutated(text, edits).decode(errors="replace")
    with suppress(InputError):
        assert np.isfinite(read_numbers(text)).all()
    with suppress(InputError):
        assert set(read_labels(text, ["ash", "oak"]).flat) <= {0, 1}
    with suppress(InputError):
        assert all(each.ndim == 2 for each in typed_answers(text).matrices.values())


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=10)
@given(edits=EDITS)
def test_a_mutated_file_is_read_or_refused(tmp_path_factory, name, edits):
    check_file(tmp_path_factory.getbasetemp(), name, edits)


@given(st.sampled_from(TEXTS), EDITS)
def test_a_mutated_text_is_read_or_refused(text, edits):
    check_text(text, edits)


@pytest.mark.parametrize(("old", "new"), [("\n0.5", "\n1e39"), (" 2 2", " 2 1e39")])
def test_a_number_too_large_for_its_octave_type_is_damage(old, new):
    with pytest.raises(InputError, match="damaged"):
        read_octave_text(WORKSPACE.replace(old, new))


@pytest.mark.parametrize(
    ("value", "place", "byte"), [(X, 176, 8), (X, 176, 14), (X, 145, 8), ("some text", 156, 1)]
)
def test_a_mat_file_that_would_crash_scipy_is_refused(value, place, byte):
    """A type that there is not, that of a matrix, an imaginary part, and text with no shape."""
    plain = mutated(mat(X=value), [(place, 1, bytes([byte]))])
    packed = zlib.compress(plain[128:])
    tag = np.array([15, len(packed)], np.uint32).tobytes()
    for content in (plain, plain[:128] + tag + packed):
        with pytest.raises(InputError, match="damaged"):
            read_arrays(content + mat(y=y)[128:], 10**6)
