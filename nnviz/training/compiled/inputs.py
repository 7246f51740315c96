"""Lays out the examples for the kernel."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from nnviz.core.matrix import Array
from nnviz.data.dataset import Examples
from nnviz.training.compiled.cache import enable_cache
from nnviz.training.compiled.kernel import Inputs

COUNTED_ROWS = 1000


class _Copy(NamedTuple):
    """Some features in the kernel's type: one table, or the three arrays of a list."""

    features: Array
    form: tuple[np.dtype[Any], bool]  # the type, and whether they are listed
    arrays: tuple[Array, ...]

    def begins_with(self, features: Array) -> bool:
        own = self.features[: len(features)]
        return own.__array_interface__ == features.__array_interface__


# Kept so that a move of the slider need not copy them again. A run has a test set, and a training
# set in up to two forms.
_copies: deque[_Copy] = deque(maxlen=3)


def share_not_zero(examples: Examples) -> float:
    return float((examples.features[:COUNTED_ROWS] != 0).mean())


@np.errstate(over="ignore")  # an input past float32 shows as divergence
def inputs_of(
    examples: Examples, are_labels: bool, dtype: np.dtype[Any], sparse_share: float
) -> Inputs:
    """They are listed if less than `sparse_share` of them are not 0."""
    pixels: Array = np.empty((0, 0), np.uint8)
    numbers: Array = np.empty((0, 0), dtype)
    starts, places, values = (np.empty(0, each) for each in (np.intp, np.uint16, dtype))
    if share_not_zero(examples) < sparse_share:
        starts, places, values = _copy_of(examples, dtype, listed=True)
    elif examples.features.dtype == np.uint8:
        pixels = np.ascontiguousarray(examples.features)
    else:
        (numbers,) = _copy_of(examples, dtype, listed=False)
    pixels, numbers = _read_only(pixels), _read_only(numbers)
    scale, targets = 1 / float(examples.divisor), examples.targets.astype(dtype, order="C")
    return Inputs(pixels, numbers, starts, places, values, scale, targets, are_labels)


def _copy_of(examples: Examples, dtype: np.dtype[Any], listed: bool) -> tuple[Array, ...]:
    """It may go on past these examples."""
    features, form = examples.features, (dtype, listed)
    for copy in _copies:
        if copy.form == form and copy.begins_with(features):
            return copy.arrays
    arrays = _listed(examples, dtype) if listed else (np.ascontiguousarray(features, dtype),)
    _copies.append(_Copy(features, form, arrays))
    return arrays


def _read_only(table: Array) -> Array:
    """All alike, or numba would compile once for each kind."""
    view = table.view()
    view.flags.writeable = False
    return view


def _listed(examples: Examples, dtype: np.dtype[Any]) -> tuple[Array, ...]:
    count = np.count_nonzero(examples.features) + 1  # each 0 is written too, and then written over
    starts = np.zeros(len(examples) + 1, np.intp)
    places, values = np.zeros(count, np.uint16), np.zeros(count, dtype)
    _list_inputs(_read_only(examples.features), starts, places, values)
    values /= examples.divisor
    return starts, places, values


@njit
def _list_inputs(features: Array, starts: Array, places: Array, values: Array) -> None:
    count = 0
    for row in range(len(features)):
        for place, value in enumerate(features[row]):
            places[count], values[count] = place, value
            count += value != 0
        starts[row + 1] = count


enable_cache(_list_inputs)
