"""A data set as an entry of a lesson file's "data_sets", and back."""

import math
from typing import Any

import numpy as np

from nnviz.core.errors import InputError, within
from nnviz.data.dataset import Dataset, Examples
from nnviz.data.mnist import DIGITS, LARGEST_SIDE, Mnist
from nnviz.data.own import OwnData
from nnviz.data.picture import PIXEL_ORDERS, Picture
from nnviz.files.json_values import (
    Fields,
    fields_of,
    list_of,
    matrix_value,
    read_matrix,
    text_of,
)
from nnviz.lessons.settings import is_number, one_of, quoted, whole

MNIST_KEYS = ("mnist_side", "pixel_order", "classes")
OWN_KEYS = ("name", "inputs", "classes", "pixel_order", "divisor", "X", "y", "X_test", "y_test")


def data_fields(data: Mnist | OwnData) -> Fields:
    fields: Fields = {"classes": list(data.classes)} if data.classes else {}
    fields |= {"pixel_order": data.picture.order} if data.picture else {}
    if isinstance(data, Mnist):
        return {"mnist_side": data.picture.side, **fields}
    divisor = float(data.training().divisor)
    fields = {"name": data.name, "inputs": list(data.input_names), **fields, "divisor": divisor}
    parts = {"": data.training()} | ({"_test": data.test()} if data.has_test_set else {})
    for part, examples in parts.items():
        fields[f"X{part}"] = matrix_value(examples.features)
        fields[f"y{part}"] = matrix_value(examples.targets)
    return fields


def read_data(fields: Fields) -> Dataset:
    classes = tuple(list_of(fields, "classes", str))
    if len(set(classes)) < len(classes):
        raise InputError("classes: names a label twice. Each output unit needs its own.")
    return _mnist(fields, classes) if "mnist_side" in fields else _own(fields, classes)


def _mnist(fields: Fields, classes: tuple[str, ...]) -> Mnist:
    fields_of(fields, MNIST_KEYS, required=MNIST_KEYS)
    if tuple(sorted(classes)) != DIGITS:
        raise InputError(f"classes: must be the ten digits, in any order, not {quoted(classes)}.")
    with within("mnist_side"):
        side = whole(1, LARGEST_SIDE, fields["mnist_side"])
    return Mnist(_picture(fields, side), classes)


def _own(fields: Fields, classes: tuple[str, ...]) -> OwnData:
    is_split = "X_test" in fields or "y_test" in fields
    fields_of(fields, OWN_KEYS, required=OWN_KEYS[-4:] if is_split else ("X", "y"))
    training = _examples(fields, "", classes)
    test = _examples(fields, "_test", classes) if is_split else None
    widths = {(each.features.shape[1], each.targets.shape[1]) for each in (training, test) if each}
    if len(widths) > 1:
        raise InputError("X_test and y_test must have the columns of X and y.")
    inputs, names = training.features.shape[1], tuple(list_of(fields, "inputs", str))
    if len(names) not in (0, inputs):
        raise InputError(f"inputs: must name all {inputs} columns of X, or none.")
    picture = _picture(fields, math.isqrt(inputs)) if "pixel_order" in fields else None
    if picture and picture.side**2 != inputs:
        raise InputError(f"pixel_order: {inputs} inputs are no square image.")
    return OwnData(text_of(fields, "name"), training, test, classes or None, names, picture)


def _picture(fields: Fields, side: int) -> Picture:
    with within("pixel_order"):
        return Picture(side, one_of(PIXEL_ORDERS, fields["pixel_order"]))


def _examples(fields: Fields, part: str, classes: tuple[str, ...]) -> Examples:
    X, y = (read_matrix(name + part, fields[name + part]) for name in "Xy")
    check_labels(f"y{part}", y, len(X), len(classes))
    divisor = fields.get("divisor", 1)
    if not (is_number(divisor) and 1 <= divisor <= 255):
        raise InputError(f"divisor: must be a number from 1 to 255, not {quoted(divisor)}.")
    return Examples(X, y, np.array(divisor, np.float32))


def check_labels(name: str, y: Any, rows: int, classes: int) -> None:
    if len(y) != rows:
        raise InputError(f"{name}: has {len(y):,} rows, but there are {rows:,} examples.")
    if classes and not (y.shape[1] == 1 and np.isin(y, range(classes)).all()):
        raise InputError(f"{name}: must be one column of class numbers, from 0 to {classes - 1}.")
