"""Names the arrays of an .npz file that were saved by position, unless they are layers."""

import re

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.importing.names import Arrays, natural
from nnviz.text.numbers import shape_text

POSITIONAL_NAME = re.compile(r"arr_\d+")
# In pairs as Keras loads them, or as scikit-learn's train_test_split returns them.
DATA_ORDERS = (
    ("X", "y"),
    ("X_train", "y_train", "X_test", "y_test"),
    ("X_train", "X_test", "y_train", "y_test"),
    ("X_train", "y_train", "X_val", "y_val", "X_test", "y_test"),
)


def name_positional_arrays(arrays: Arrays) -> Arrays:
    """Return `arrays` under the names of data, or of one layer, if their shapes are those."""
    if not all(map(POSITIONAL_NAME.fullmatch, arrays)):
        return arrays
    values = [arrays[name] for name in sorted(arrays, key=natural)]
    if len(values) == 2 and values[0].ndim == 2 and not _are_labels(values[1]):
        first, second = values
        if second.ndim == 2 and are_chained(first, second):
            return {"W1": first, "W2": second}
        if second.shape == first.shape[1:] != first.shape[:1]:  # as Keras has one layer
            return {"W1": first, "b1": second}
        if second.shape == first.shape[:1] and len(first) <= first.shape[1]:
            raise InputError(
                f"its arrays ({shape_text(first.shape)} and {len(second)}) could be data, or one "
                "layer. Save them by name, as X and y, or as W1 and b1."
            )
    for order in DATA_ORDERS:
        if len(order) == len(values) and _is_data(named := dict(zip(order, values, strict=True))):
            return named
    return arrays


def are_chained(first: Array, second: Array) -> bool:
    """Return whether `second` could be the layer after `first`, with or without a bias column."""
    return len(second) - first.shape[1] in (0, 1) or second.shape[1] - len(first) in (0, 1)


def _is_data(arrays: Arrays) -> bool:
    inputs, targets = ([arrays[name] for name in arrays if name[0] == initial] for initial in "Xy")
    pairs = zip(inputs, targets, strict=True)
    if not all(X.ndim >= 2 >= y.ndim > 0 and len(X) == len(y) for X, y in pairs):
        return False
    if any(len({array.shape[1:] for array in part}) > 1 for part in (inputs, targets)):
        return False
    matrices = [array for array in arrays.values() if array.ndim == 2]
    could_be_layers = len(matrices) > 1 and are_chained(*matrices[:2])
    return not could_be_layers or all(map(_are_labels, targets))


def _are_labels(values: Array) -> bool:
    """Biases may be whole numbers too, but then they are all alike."""
    if values.dtype.kind != "f":
        return True
    return bool((values == np.rint(values)).all() and values.min() < values.max())
