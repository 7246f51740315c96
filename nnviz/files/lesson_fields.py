"""One lesson from the keys that describe it, and where Step stands in it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnviz.core.errors import InputError, suggestion, within
from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, GivenData
from nnviz.data.mnist import Mnist
from nnviz.data.points import PATTERNS, Points
from nnviz.files.data_fields import check_labels
from nnviz.files.json_values import Fields, fields_of, read_matrix, text_of
from nnviz.lessons.lesson import Lesson, fitted_data
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.settings import MAX_EPOCHS, SETTINGS, checked, is_number, quoted, whole
from nnviz.text.numbers import counted

EXAMPLE_KEYS = ("X", "Y", "y", "classes")
LESSON_KEYS = ("title", "note", "theta", "data", *EXAMPLE_KEYS, *SETTINGS)
DATA_SETS = ("mnist", *PATTERNS)


def read_lesson(fields: Fields, default_title: str, data_sets: Sequence[Dataset]) -> Lesson:
    data = fitted_data(_data(fields, data_sets), fields)
    settings = checked({key: value for key, value in fields.items() if key in SETTINGS}, data.count)
    theta = None
    if "theta" in fields:
        theta = _theta(fields["theta"], data)
        sizes = (data.inputs, *map(len, theta))
        if settings.setdefault("layers", sizes) != sizes:
            raise InputError(f"layers: theta has the layers {list(sizes)}; give those, or none.")
    elif "layers" not in fields:
        raise InputError('theta: is missing. Give the weights, or "layers" for random ones.')
    title = text_of(fields, "title") or default_title
    lesson = Lesson.create(title, data, settings, theta, text_of(fields, "note"))
    # Random weights are saved as numbers too, in case another NumPy draws others from the seed.
    drawn = replace(lesson, theta=None)
    is_drawn = theta and "start" in fields and are_equal(theta, drawn.start_theta())
    return drawn if is_drawn else lesson


def read_batch(value: object, lesson: Lesson) -> MiniBatch:
    fields, data = fields_of(value, ("number", "rows", "theta", "X", "y")), lesson.data
    with within("number"):
        number = whole(1, MAX_EPOCHS * lesson.updates_per_epoch, fields.get("number", 1))
    theta = theta_like(fields["theta"], lesson) if "theta" in fields else None
    batch = MiniBatch.of(lesson, number, theta)
    if "rows" in fields:
        rows = read_matrix("rows", fields["rows"])
        if rows.size > lesson.batch_size or not np.isin(rows, np.arange(1, data.count + 1)).all():
            raise InputError(
                f"rows: must be at most {lesson.batch_size:,} example numbers, from 1 to "
                f'{data.count:,}. Leave out "batch" to begin with the first mini-batch.'
            )
        rows = rows.ravel().astype(int) - 1
        batch = MiniBatch(lesson, number, batch.theta, rows, *data.training().select(rows))
    if "X" in fields or "y" in fields:
        X, y = (_floats(name, fields.get(name)) for name in "Xy")
        if (X.shape, y.shape) != (batch.X.shape, batch.y.shape):
            raise InputError(
                "X and y must be {}×{} and {}×{}.".format(*batch.X.shape, *batch.y.shape)
            )
        check_labels("y", y, len(X), len(data.classes or ()))
        batch = replace(batch, X=X, y=y)
    return batch


def theta_like(matrices: object, lesson: Lesson) -> list[Array]:
    theta = _theta(matrices, lesson.data)
    if [weights.shape for weights in theta] != lesson.network.theta_shapes:
        raise InputError(f"theta: must have the layers {list(lesson.network.sizes)}.")
    return theta


def are_equal(ones: Sequence[Array], others: Sequence[Array]) -> bool:
    return len(ones) == len(others) and all(map(np.array_equal, ones, others, strict=True))


def _floats(name: str, value: object) -> Array:
    return read_matrix(name, value).astype(np.float64, copy=False)


def _data(fields: Fields, data_sets: Sequence[Dataset]) -> Dataset:
    given = [key for key in EXAMPLE_KEYS if key in fields]
    if "data" in fields:
        if given:
            raise InputError(f'data: brings its own examples, so leave out "{given[0]}".')
        if data_sets and is_number(fields["data"]):
            with within("data"):
                return data_sets[whole(1, len(data_sets), fields["data"]) - 1]
        if (name := text_of(fields, "data")) not in DATA_SETS:
            raise InputError(f"data: cannot be {quoted(name)}. {suggestion(name, DATA_SETS)}")
        return Points(name) if name in PATTERNS else Mnist()
    if given not in (["X", "Y"], ["X", "y", "classes"]):
        raise InputError(
            'the examples need "X" with "Y" (targets), or "X" with "y" and "classes" (labels), '
            f"but this lesson has {', '.join(map(quoted, given)) or 'none of them'}."
        )
    X = _floats("X", fields["X"])
    y, classes = (_floats("Y", fields["Y"]), None) if "Y" in fields else _labels(fields)
    if len(y) != len(X):
        raise InputError(
            f"{given[1]}: has {counted(len(y), 'label' if classes else 'row')}, but X has "
            f"{counted(len(X), 'row')}. Each example is one row of X, so {len(X)} would fit."
        )
    return GivenData(X, y, classes)


def _labels(fields: Fields) -> tuple[Array, tuple[str, ...]]:
    """Each label's place in `classes`, as a column; and the names of the classes."""
    for key in ("classes", "y"):
        labels = fields[key]
        if isinstance(labels, np.ndarray):
            labels = fields[key] = (labels.ravel() if 1 in labels.shape else labels).tolist()
        is_list = isinstance(labels, list) and labels
        if not (is_list and all(isinstance(each, str) or is_number(each) for each in labels)):
            raise InputError(
                f'{key}: must be a flat list of labels, such as [1, 2] or ["cat", "dog"], '
                f"not {quoted(labels)}."
            )
    places = {label: place for place, label in enumerate(fields["classes"])}
    if len(places) < len(fields["classes"]):
        raise InputError("classes: names a label twice. Each output unit needs its own.")
    for number, label in enumerate(fields["y"], 1):
        if label not in places:
            raise InputError(
                f"y: label {number} is {quoted(label)}, but the classes are {quoted(list(places))}."
            )
    return np.array([[places[label]] for label in fields["y"]]), tuple(map(str, places))


def _theta(matrices: object, data: Dataset) -> list[Array]:
    if not (isinstance(matrices, list) and matrices):
        raise InputError(f"theta: must be a list of weight matrices, not {quoted(matrices)}.")
    theta = [_floats(f"theta, matrix {n}", rows) for n, rows in enumerate(matrices, 1)]
    if data.classes and (data.outputs, len(theta[-1])) == (2, 1):
        raise InputError(
            'theta: has one output, but "classes" needs one for each class. For a single output, '
            'give "Y" as a column of zeros and ones, such as [[0], [1]], in place of y and classes.'
        )
    units_in = data.inputs
    for number, weights in enumerate(theta, 1):
        rows, columns = weights.shape
        is_last = number == len(theta)
        fitting = (data.outputs if is_last else rows, 1 + units_in)
        if weights.shape != fitting:
            source = "column of X" if number == 1 else f"row of matrix {number - 1}"
            each_row = ("class" if data.classes else "column of Y") if is_last else "unit"
            raise InputError(
                f"theta: matrix {number} is {rows}×{columns}, but {fitting[0]}×{fitting[1]} would "
                f"fit: a row for each {each_row}, a bias column, and a column for each {source}."
            )
        units_in = rows
    return theta
