import gzip

import numpy as np
import pytest
from scipy.io import savemat

from nnviz.data.mnist import Mnist
from nnviz.data.picture import Picture
from nnviz.training.run import Run
from tests.samples import all_of, idx, octave_text, opened, write

X = np.random.default_rng(0).normal(size=(12, 3))
y = np.arange(12) % 3
FORMS = {
    "X and y": {"X": X, "y": y},
    "other names": {"data": X, "target": y[:, np.newaxis], "target_names": np.array(list("abc"))},
    "no names": {"arr_0": X, "arr_1": y},
    "in columns, one-hot": {"X": X.T, "Y": np.eye(3)[y].T},
    "one matrix": {"table": np.c_[X, y]},
    "split": {"Xtrain": X[:9], "ytrain": y[:9], "X_test": X[9:], "y_test": y[9:]},
}


def assert_holds_x_and_y(path):
    found = np.hstack(all_of(opened(path, scaling="none")[0].data))
    assert sorted(found.tolist()) == sorted(np.c_[X, y].tolist())


@pytest.mark.parametrize("form", FORMS)
def test_examples_are_found_among_arrays(tmp_path, form):
    np.savez_compressed(tmp_path / "a.npz", **FORMS[form])
    savemat(tmp_path / "a.mat", FORMS[form])
    assert_holds_x_and_y(tmp_path / "a.npz")
    assert_holds_x_and_y(tmp_path / "a.mat")


def test_octaves_text_and_labels_in_a_cell_array(tmp_path):
    assert_holds_x_and_y(write(tmp_path, octave_text(X=X, y=y[:, np.newaxis]), "a.mat"))
    savemat(tmp_path / "b.mat", {"X": X, "y": np.array(["pear", "fig"] * 6, object)})
    assert opened(tmp_path / "b.mat")[0].data.classes == ("fig", "pear")


def test_matlabs_images_lie_column_by_column(tmp_path):
    images = np.random.default_rng(0).random((5, 8, 8))
    savemat(tmp_path / "a.mat", {"X": [each.ravel("F") for each in images], "y": [10, 1, 2, 1, 2]})
    data = opened(tmp_path / "a.mat")[0].data
    assert data.classes == ("1", "2", "10")
    assert sorted(data.picture.images(all_of(data)[0]).tolist()) == sorted(images.tolist())


def test_a_folder_of_idx_files_trains_with_its_own_test_set(tmp_path):
    digits = Mnist().test()
    images, labels = digits.features.reshape(-1, 28, 28), digits.targets[:, 0]
    write(tmp_path, gzip.compress(idx(images[:2000]), 1), "train-images-idx3-ubyte.gz")
    write(tmp_path, idx(images[:2000]), "train-images.idx3-ubyte")
    write(tmp_path, gzip.compress(idx(labels[:2000])), "train-labels-idx1-ubyte.gz")
    lone = write(tmp_path, idx(images[2000:2500]), "t10k-images.idx3-ubyte")
    write(tmp_path, idx(labels[2000:2500]), "t10k-labels.idx1-ubyte")
    lesson, _ = opened(tmp_path, epochs=3)
    assert (lesson.data.count, lesson.data.total, lesson.data.picture) == (2000, 2500, Picture(28))
    assert list(Run(lesson, "matrix").reports())[-1].score.accuracy > 0.8
    assert opened(lone)[0].data.total == 500


@pytest.mark.parametrize("order", ["rows", "columns"])
def test_a_picture_places_each_pixel_where_its_image_has_it(order):
    picture = Picture(4, order)
    image = picture.images(np.arange(16))
    assert image[0, 1] == (1 if order == "rows" else 4)
    assert all(image[picture.place(n)] == n == picture.pixel(*picture.place(n)) for n in range(16))
    assert picture.rows(np.kron(image, np.ones((3, 3)))).tolist() == list(range(16))
