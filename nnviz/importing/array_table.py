"""Finds the examples and their labels among named arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.importing.choices import Choices
from nnviz.importing.names import Arrays, natural, part_of, words_of
from nnviz.importing.table import Column, Table, columns_of, refuse_too_large
from nnviz.text.numbers import listed, shape_text

INPUT_WORDS = {"x", "data", "image", "images", "features", "inputs"}
LABEL_WORDS = {"y", "label", "labels", "target", "targets"}


def names_examples(arrays: Arrays) -> bool:
    return bool(_named(arrays, INPUT_WORDS) and _named(arrays, LABEL_WORDS))


def array_table(name: str, arrays: Arrays, pixel_order: str, choices: Choices) -> Table:
    parts: dict[str, dict[str, Array]] = {}
    # A workspace has others with such names as train_loss.
    candidates = list_example_names(arrays) if names_examples(arrays) else list(arrays)
    for key, array in arrays.items():
        if array.size > 1 and key in candidates:
            parts.setdefault(part_of(key), {})[key] = array
    if "" in parts and (names_examples(parts[""]) or len(parts) == 1) and "train" not in parts:
        parts["train"] = parts[""]
    test_part = "test" if "test" in parts else "val"
    used = [part for part in ("train", "val", "test") if part in parts]
    if not used:
        raise InputError("holds no matrix of numbers.")
    first = _pair(parts[used[0]], None, choices)
    pairs = [first, *(_pair(parts[part], first.is_transposed, choices) for part in used[1:])]
    if len({(X.shape[1], None if y is None else y.shape[1]) for X, y, *_ in pairs}) > 1:
        raise InputError("its training and test examples differ in their sizes.")
    refuse_too_large(sum(len(X) for X, *_ in pairs), pairs[0][0].shape[1])
    labels, label_name = first.y, first.label_name
    X, stem = np.vstack([X for X, *_ in pairs]), "column " if labels is None else "x"
    columns = columns_of(X, [f"{stem}{n + 1}" for n in range(X.shape[1])])
    targets = []
    if labels is not None:
        targets = _targets(
            label_name, np.vstack([y for _, y, *_ in pairs if y is not None]), choices
        )
    is_test = np.repeat([part == test_part for part in used], [len(X) for X, *_ in pairs])
    return Table(
        name,
        columns + targets,
        lambda row: f"example {row + 1}",
        is_test if is_test.any() and not is_test.all() else None,
        tuple(column.name for column in targets),
        pixel_order,
        [(f"the {part} arrays", len(X)) for part, (X, *_) in zip(used, pairs, strict=True)],
    )


def list_example_names(arrays: Arrays) -> list[str]:
    """Return the names in `arrays` that are those of inputs or labels."""
    return _named(arrays, INPUT_WORDS) + _named(arrays, LABEL_WORDS)


def _named(arrays: Arrays, words: set[str]) -> list[str]:
    def fits(name: str) -> bool:
        own = set(words_of(name))
        return (
            bool(own & words)
            and "names" not in own
            and (words is LABEL_WORDS or not own & LABEL_WORDS)
        )

    return [name for name in arrays if fits(name)]


class _Pair(NamedTuple):
    """X and y, each with an example in a row. X `is_transposed` if the file had it otherwise."""

    X: Array
    y: Array | None
    label_name: str = ""
    is_transposed: bool = False


def _pair(arrays: Arrays, is_transposed: bool | None, choices: Choices) -> _Pair:
    """Find X and y in `arrays`. If either orientation fits, `is_transposed` decides, if given."""
    matrices = [name for name, array in arrays.items() if max(array.shape) < array.size]
    inputs = (
        _named(arrays, INPUT_WORDS)
        or [name for name in matrices if not _is_one_hot(arrays[name])]
        or matrices
    )
    if set(inputs) == {"data", "images"}:  # scikit-learn has the same pixels in both
        inputs = ["data"]
    labels = _named(arrays, LABEL_WORDS) or [name for name in arrays if name not in inputs]
    if set(labels) == {"y", "Y"}:  # the second is the first, one-hot
        labels = ["y"]
    if "X" in inputs and "y" in labels:  # a workspace has others, such as X1 and y_matrix
        inputs, labels = ["X"], ["y"]
    if len(inputs) != 1 or len(labels) > 1:
        sizes = [f"{name} ({shape_text(array.shape)})" for name, array in arrays.items()]
        raise InputError(
            f"holds {listed(sizes)}. Data is one matrix X with its labels y, and weights are "
            "Theta1, Theta2, … or W1, b1, …"
        )
    X = arrays[inputs[0]]
    choices.used_arrays.update(inputs, labels)
    if X.dtype.kind == "U":
        raise InputError(f"{inputs[0]} holds text. Save a table with text in it as CSV.")
    if not labels and X.ndim > 2:
        raise InputError(f"{inputs[0]} holds images, but no labels. Open both files together.")
    if not labels:
        return _Pair(X.reshape(len(X), -1), None)
    y = np.atleast_2d(arrays[labels[0]].squeeze())
    counts = [y.shape[1]] if len(y) == 1 else y.shape[:2]
    is_transposed = _are_examples_columns(
        inputs[0], X, arrays[labels[0]], counts, is_transposed, choices
    )
    if is_transposed:
        choices.note(f"{inputs[0]} has an example in each column, and is transposed.")
        X = np.moveaxis(X, -1, 0)
    if len(X) not in counts or y.ndim > 2:
        raise InputError(
            f"{inputs[0]} is {shape_text(X.shape)} and {labels[0]} is {shape_text(y.shape)}, but "
            "each example needs one label."
        )
    is_file = "idx" in labels[0]
    label_name = "label" if is_file else labels[0]
    return _Pair(X.reshape(len(X), -1), y if len(y) == len(X) else y.T, label_name, is_transposed)


def _are_examples_columns(
    name: str,
    X: Array,
    y: Array,
    label_counts: Sequence[int],
    is_transposed: bool | None,
    choices: Choices,
) -> bool:
    if not (X.ndim == 2 and len(X) in label_counts and X.shape[1] in label_counts):
        return X.shape[-1] in label_counts and len(X) not in label_counts
    if is_transposed is not None:
        return is_transposed
    if len(X) != X.shape[1]:  # y has the shape of X
        return bool(
            choices.take("examples", "columns" if len(X) < X.shape[1] else "rows") == "columns"
        )
    if np.array_equal(X, X.T) or (y.ndim == 2 and y.shape[1] < len(y)):
        return False
    question = f"{name} is square. Is each example a row or a column?"
    return bool(choices.ask("examples", question) == "columns")


def _is_one_hot(y: Array) -> bool:
    is_wide = y.ndim == 2 and y.shape[1] > 1 and y.dtype.kind != "U"
    return is_wide and bool((y.sum(axis=1) == 1).all() and np.isin(y, (0, 1)).all())


def _targets(name: str, y: Array, choices: Choices) -> list[Column]:
    if y.dtype.kind == "U":
        found, places = np.unique(np.char.strip(y[:, 0]), return_inverse=True)
        texts = sorted(found.tolist(), key=natural)
        new_places = {text: place for place, text in enumerate(texts)}
        return [
            Column(name, np.array([new_places[text] for text in found.tolist()])[places], texts)
        ]
    if _is_one_hot(y):
        choices.note(f"{name} is one-hot, so its columns are the classes, counted from 0.")
        return [Column(name, y.argmax(axis=1), is_class_index=True)]
    numbers = [""] if y.shape[1] == 1 else range(1, y.shape[1] + 1)
    return [Column(f"{name}{n}", values) for n, values in zip(numbers, y.T, strict=True)]
