"""Small files of each form that users bring."""

from functools import cache

import numpy as np

from nnviz.data.mnist import Mnist
from nnviz.data.picture import Picture
from nnviz.files.lesson_file import parse_lesson
from nnviz.importing.opening import open_files
from nnviz.training.run import Run

KINDS = ("ash", "élm", "oak")
HEADER = ["length", "width", "mass", "kind"]
_rng = np.random.default_rng(0)
LEAVES = [
    [
        f"{n % 3 + _rng.normal(5, 0.3):.1f}",
        f"{_rng.normal(2, 0.5):.2f}",
        str(900 + 7 * n**2 % 311),
        KINDS[n % 3],
    ]
    for n in range(30)
]


def table_text(rows, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def write(folder, content, name="leaves.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def leaves_file(folder):
    return write(folder, table_text([HEADER, *LEAVES]))


def opened(*paths, **given):
    """The lesson, and the notes as one text."""
    document, notes, *_ = open_files(list(map(str, paths)), given)
    return document.lesson, " ".join(notes)


def all_of(data):
    """X and y: the training examples, then the test examples."""
    parts = [data.training(), *[data.test()] * data.has_test_set]
    return tuple(
        map(np.vstack, zip(*(each.select(np.arange(len(each))) for each in parts), strict=True))
    )


def idx(array):
    sizes = b"".join(size.to_bytes(4) for size in array.shape)
    return bytes([0, 0, 8, array.ndim]) + sizes + array.astype(np.uint8).tobytes()


def octave_text(**matrices):
    return "# Created by Octave\n" + "".join(
        f"# name: {name}\n# type: matrix\n# rows: {len(rows)}\n# columns: {len(rows[0])}\n"
        + table_text([["", *map(repr, row)] for row in rows.tolist()], " ")
        + "\n\n"
        for name, rows in matrices.items()
    )


@cache
def course_weights():
    """400-16-10, laid out as in Andrew Ng's exercise: pixels by columns, and the digit 0 last.

    They are trained by rows and rearranged here, so that no code under test knows their order.
    """
    data_set = {"mnist_side": 20, "pixel_order": "rows", "classes": list("0123456789")}
    fields = {"data": 1, "data_sets": [data_set], "layers": [400, 16, 10], "start": "scaled"}
    lesson = parse_lesson({"format": 1, **fields, "eta": 1, "batch_size": 50, "epochs": 2})
    assert lesson.data == Mnist(Picture(20))
    run = Run(lesson, "matrix")
    accuracy = list(run.reports())[-1].score.accuracy
    first, second = (weights.astype(float) for weights in run.theta)
    first[:, 1:] = first[:, 1:].reshape(16, 20, 20).transpose(0, 2, 1).reshape(16, 400)
    return {"Theta1": first, "Theta2": np.roll(second, -1, axis=0)}, accuracy
