"""Undoes what a solution does in place to its weights and examples before they are saved."""

from dataclasses import replace
from typing import Literal

import numpy as np

from nnviz.core.matrix import Array
from nnviz.importing.choices import Choices
from nnviz.importing.names import Arrays
from nnviz.importing.table import Table

ORDERS: tuple[Literal["F", "C"], ...] = "F", "C"


def with_own_biases(theta: list[Array], arrays: Arrays, choices: Choices) -> list[Array]:
    """They may have been set to 0 for the penalty, and still be in an unrolled vector."""
    if any(each[:, 0].any() for each in theta):
        return theta
    ends = np.cumsum([each.size for each in theta])
    for name, vector in arrays.items():
        if vector.size == ends[-1] == max(vector.shape, default=0) and vector.dtype.kind == "f":
            for order in ORDERS:
                pieces = zip(np.split(vector.ravel(), ends[:-1]), theta, strict=True)
                whole = [np.array(p.reshape(t.shape, order=order), float) for p, t in pieces]
                if all(
                    np.array_equal(w[:, 1:], t[:, 1:]) for w, t in zip(whole, theta, strict=True)
                ):
                    choices.note(f"Each Θ has 0 for its biases, so those of {name} are taken.")
                    choices.used_arrays.add(name)
                    return list(map(np.ascontiguousarray, whole))
    return theta


def without_ones(table: Table, inputs: int, choices: Choices) -> Table:
    """X may have the bias unit's column already."""
    first, *others = table.columns
    if first.low == first.high == 1 and len(others) == inputs + max(1, len(table.label)):
        choices.note(f"{first.name} is all ones, so it is taken for the bias unit, and left out.")
        return replace(table, columns=others)
    return table
