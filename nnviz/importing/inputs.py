"""The network's inputs, from a table's features. Scaling is fitted on the training part alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.data.picture import Picture
from nnviz.importing.choices import NO_IMAGE, Choices
from nnviz.importing.roles import are_pixels
from nnviz.importing.table import Column, Table, matrix_of, refuse_too_large
from nnviz.lessons.settings import MAX_UNITS
from nnviz.text.numbers import listed

SCALINGS = {
    "standard": "Numbers are scaled to mean 0 and deviation 1, by the training examples.",
    "range": "Numbers are scaled to lie from 0 to 1, by the training examples.",
    "pixels": "Pixels are divided by 255.",
    "none": "Numbers are used as they are.",
}


class OpenedWeights(NamedTuple):
    """What the import needs to know of weights that are opened with the data.

    If `is_optional`, they are a lesson's, and are used only if they fit. If `is_course_theta`, they
    are Θ matrices beside an X, as in Andrew Ng's exercises, whose images are used as they are.
    """

    input_count: int
    output_count: int
    is_optional: bool = False
    is_course_theta: bool = False


class Inputs(NamedTuple):
    X: Array
    divisor: Array
    names: tuple[str, ...]
    picture: Picture | None
    scaling: str


def make_inputs(
    table: Table,
    features: Sequence[Column],
    rows: Array,
    count: int,
    choices: Choices,
    weights: OpenedWeights | None,
) -> Inputs:
    """The first `count` of the rows are the training examples."""
    is_image, highest = are_pixels(features), max(column.high for column in features)
    if weights and not (weights.is_course_theta and is_image and highest <= 1.5):
        scaling = choices.ask(
            "scaling", "How were the inputs scaled when these weights were trained?"
        )
    elif is_image:
        usual = "pixels" if highest > 127 else "range" if highest > 1.5 else "none"
        scaling = choices.take("scaling", usual)
    else:
        scaling = choices.take("scaling", "standard")
    choices.note(SCALINGS[scaling])
    divisor = 255.0 if scaling == "pixels" else 1.0
    if is_image and scaling != "standard" and all(each.usable is None for each in features):
        X = matrix_of(features, rows)
        names: tuple[str, ...] = ()
        divisor = max(1, float(X[:count].max())) if scaling == "range" else divisor
    else:
        features = _order_one_hot_inputs(features, choices) if weights else features
        X, names = _encoded(features, rows, count, scaling, choices)
        divisor = 1
    if X.shape[1] > MAX_UNITS:
        raise InputError(
            f"has {X.shape[1]:,} features, but a layer has at most {MAX_UNITS:,} units."
        )
    side, picture = math.isqrt(len(features)), None
    is_ink = scaling in ("pixels", "range") or (scaling == "none" and highest < 1.5)
    is_square = is_image and is_ink and side**2 == len(features)
    if is_square and (order := choices.take("pixel_order", table.pixel_order)) != NO_IMAGE:
        picture = Picture(side, order)
        choices.note(f"Each example is shown as a {side}×{side} image, filled by {order}.")
    return Inputs(X, np.array(divisor, np.float32), names, picture, scaling)


def count_inputs(features: Sequence[Column]) -> int:
    return sum(len(column.texts) or 1 for column in features)


def _order_one_hot_inputs(features: Sequence[Column], choices: Choices) -> Sequence[Column]:
    texts = [column for column in features if column.texts]
    numbers = [column for column in features if not column.texts]
    if not (texts and numbers):
        return features
    names = listed([column.name for column in texts])
    question = f"Where were the one-hot inputs of {names} when these weights were trained?"
    orders = {"in-place": features, "last": numbers + texts, "first": texts + numbers}
    return orders[choices.ask("one_hot_order", question)]


def scaled(values: Array, count: int, scaling: str) -> Array:
    """A gap gets the mean."""
    values = values.astype(float)
    if scaling in ("standard", "range"):  # by a power of 2, exactly, or a square could overflow
        values = np.ldexp(values, -np.frexp(np.fmax.reduce(abs(values)))[1])
    known = values[:count][~np.isnan(values[:count])]
    known = known if len(known) else np.zeros(1)
    values[np.isnan(values)] = known.mean()
    if scaling in ("pixels", "none"):
        return values / 255 if scaling == "pixels" else values
    start, spread = (
        (known.mean(), known.std()) if scaling == "standard" else (known.min(), np.ptp(known))
    )
    result: Array = (values - start) / (spread if np.ptp(known) and spread else 1)
    return result


def _encoded(
    features: Sequence[Column], rows: Array, count: int, scaling: str, choices: Choices
) -> tuple[Array, tuple[str, ...]]:
    kinds = {each: np.unique(each.values[rows]) for each in features if each.texts}
    kinds = {column: found[~np.isnan(found)] for column, found in kinds.items()}
    width = len(features) - len(kinds) + sum(map(len, kinds.values()))
    refuse_too_large(len(rows), width)
    X, names = np.empty((len(rows), width)), list[str]()
    for column in features:
        values, place = column.values[rows], len(names)
        if column.texts:
            names += [f"{column.name} = {column.text_of(kind)}" for kind in kinds[column]]
            X[:, place : len(names)] = values[:, np.newaxis] == kinds[column]
        else:
            names.append(column.name)
            X[:, place] = scaled(values, count, scaling)
    if kinds:
        sizes = [f"{column.name} ({len(found)})" for column, found in kinds.items()]
        choices.note(f"One-hot, with an input for each text: {listed(sizes)}.")
    return X, tuple(names)
