import gzip
import hashlib
from importlib.resources import files

import numpy as np
import pytest

from nnviz.data.mnist import Mnist
from nnviz.files.lesson_file import open_lesson


@pytest.mark.parametrize(
    ("name", "md5"),
    [
        ("train-images-idx3-ubyte", "6bbc9ace898e44ae57da46a324031adb"),
        ("train-labels-idx1-ubyte", "a25bea736e30d166cdddb491f175f624"),
        ("t10k-images-idx3-ubyte", "2646ac647ad5339dbf082846283269ea"),
        ("t10k-labels-idx1-ubyte", "27ae3e4e09519cfbb04c329615203637"),
    ],
)
def test_the_shipped_files_are_the_originals(name, md5):
    content = gzip.decompress((files("nnviz.data.mnist") / f"{name}.gz").read_bytes())
    assert hashlib.md5(content).hexdigest() == md5


def test_the_classic_split_with_pixels_from_0_to_1():
    training, test = Mnist().training(), Mnist().test()
    assert (len(training), len(test)) == (50_000, 10_000)
    X, y = training.select(np.arange(5))
    assert y.ravel().tolist() == [5, 0, 4, 1, 9]
    assert (training.features[:5] / 255 == X).all()
    assert test.targets[:5].ravel().tolist() == [7, 2, 1, 0, 4]


def test_each_epoch_uses_every_example_once_in_a_new_order():
    lesson = open_lesson("mnist").changed({"batch_size": 20_000})
    batches = [lesson.batch_rows(number, shuffled=True) for number in range(1, 7)]
    first, second = np.concatenate(batches[:3]), np.concatenate(batches[3:])
    assert [len(rows) for rows in batches] == [20_000, 20_000, 10_000] * 2
    assert lesson.updates_per_epoch == 3
    assert sorted(first) == sorted(second) == list(range(50_000))
    assert first.tolist() != second.tolist()
