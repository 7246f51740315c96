import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
from scipy.io import savemat

from nnviz.core.errors import InputError
from nnviz.files.content import MAX_BYTES, read_content
from nnviz.importing import table
from tests.samples import idx, leaves_file, opened, write


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a file was unpickled",)


def saved(save, *arguments, **arrays):
    save(file := io.BytesIO(), *arguments, **arrays)
    return file.getvalue()


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "1,2")
    return file.getvalue()


TRAPS = np.array([Trap()], object)
REFUSED = {
    "is empty": b" \n",
    "MNIST is built in": gzip.compress(pickle.dumps((Trap(), 1), 2)),
    "is a pickle": saved(np.savez, X=TRAPS),
    "could run code": saved(np.save, TRAPS),
    "safetensors.torch.save_file": zipped("model/data.pkl"),
    "Save the table as CSV": zipped("[Content_Types].xml"),
    "Unpack it first": zipped("data.csv"),
    "save -v7": b"MATLAB 7.3 MAT-file",
    "ONNX model, which is not read. nnviz reads": b"\x08\x06\x12\x07pytorch",
    "web page": b"\n<!DOCTYPE html><title>1,2</title>",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "promises 36 bytes": idx(np.ones((5, 2, 2)))[:-1],
    "images, but no labels": idx(np.ones((5, 2, 2))),
    "cut short": saved(savemat, {"X": np.ones((9, 9))})[:300],
    "download it again": gzip.compress(b"1,2\n" * 99)[:-9],
    "no examples under it": b"a,b,c\n",
    "two columns or more": b"1\n2\n3\n",
    "line 3 holds a NUL": b"a,b\n1,x\n2,y\0z\n3,x\n4,y\n",
    "never closed": b'a,b\n1,x\n2,y\n3,"z\n',
    "swallows whole rows": b'a,b\n1,x\n2,"y\n3,y\n4,x"\n5,y\n',
    "each example needs one label": saved(np.savez, X=np.ones((5, 2)), y=np.ones(4)),
    "do not form one fully connected": saved(
        np.savez, Theta1=np.ones((5, 3)), Theta2=np.ones((2, 9))
    ),
    "NaN": saved(np.savez, Theta1=np.full((2, 3), np.nan)),
    "10,001 units": saved(np.savez, Theta1=np.ones((2, 10_002), np.int8)),
    "10,101 columns": b"1," * 10_100 + b"2\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_says_why(tmp_path, message):
    with pytest.raises(InputError) as error:
        opened(write(tmp_path, REFUSED[message], "data.csv"))
    assert message in str(error.value) and "data.csv" in str(error.value)


def test_an_empty_label_column_is_named_as_the_cause(tmp_path):
    path = write(tmp_path, "a,b,kind\n0.5,2.5,\n1.5,0.5,\n")
    with pytest.raises(InputError, match="Mostly empty: kind"):
        opened(path)
    with pytest.raises(InputError, match="no value at all for kind"):
        opened(path, label="kind")


def test_sizes_are_refused_before_anything_is_parsed(tmp_path, monkeypatch):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than 1,000 MB"):
        opened(tmp_path / "large.csv")
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_content(write(tmp_path, gzip.compress(bytes(10**6 + 1))), limit=10**6)
    monkeypatch.setattr(table, "MAX_ROWS", 29)
    monkeypatch.setattr(np, "loadtxt", lambda *_, **__: pytest.fail("it was parsed"))
    with pytest.raises(InputError, match="has 30 rows, but the limit is 29"):
        opened(leaves_file(tmp_path))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"label": "kinds"}, 'Did you mean "kind"'),
        ({"task": "numbers"}, "kind holds text"),
        ({"class_names": ["a"]}, "needs 3 names"),
        ({"features": []}, "no column is left"),
        ({"test_share": 1}, "from 0 to 0.9"),
        ({"encoding": "rot13"}, "must name an encoding"),
        ({"encoding": "ascii"}, "is not text in ascii"),
        ({"weight_order": "rows"}, "has no use"),
    ],
)
def test_a_bad_choice_is_named(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        opened(leaves_file(tmp_path), **given)
