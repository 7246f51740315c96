"""The kernel's matrix products. A matrix is a flat array, a start in it, and the width of a row."""

from typing import Any

import numpy as np
from numba import njit

from nnviz.core.matrix import Array
from nnviz.training.compiled.lanes import LANES, load, repeated, store, total

# Nothing here allocates, and counting the references to arrays would cost more than the maths.
# Nothing here is called from Python either, and a wrapper for that is slow to compile.
compiled = njit(
    error_model="numpy",
    _nrt=False,
    forceinline=True,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)

Place = tuple[Array, int]  # an array, and where a matrix starts in it


@compiled
def add_rows(out: Place, rows: Place, width: int, places: Array, values: Array) -> None:
    """One row += Σ values[k] × row places[k]."""
    for lane in range(0, width, LANES):
        start, odd = rows[1] + lane, len(places) % 2
        # Two sums, so that each addition need not wait for the one before.
        one, other = load(out[0], out[1] + lane), repeated(values.dtype.type(0))
        if odd:
            one += repeated(values[0]) * load(rows[0], start + places[0] * width)
        for pair in range(len(places) // 2):
            k = odd + 2 * pair
            one += repeated(values[k]) * load(rows[0], start + places[k] * width)
            other += repeated(values[k + 1]) * load(rows[0], start + places[k + 1] * width)
        store(out[0], out[1] + lane, one + other)


@compiled
def add_to_rows(out: Place, row: Place, width: int, places: Array, values: Array) -> None:
    """Each row places[k] += values[k] × one row."""
    for lane in range(0, width, LANES):
        term = load(row[0], row[1] + lane)
        for k in range(len(places)):
            place = out[1] + lane + places[k] * width
            store(out[0], place, load(out[0], place) + repeated(values[k]) * term)


@compiled
def add_product(
    out: Place, left: Place, steps: tuple[int, int], right: Place, shape: tuple[int, int, int]
) -> None:
    """out += left × right, four rows at a time. `steps` lead down and across in the left matrix."""
    (rows, inner, width), (down, across), sums = shape, steps, out[0]
    for lane in range(0, width, LANES):
        for row in range(0, rows, 4):
            at = out[1] + row * width + lane
            s0, s1 = load(sums, at), load(sums, at + width)
            s2, s3 = load(sums, at + 2 * width), load(sums, at + 3 * width)
            for k in range(inner):
                term = load(right[0], right[1] + k * width + lane)
                cell = left[1] + row * down + k * across
                s0 += spread(left[0], cell) * term
                s1 += spread(left[0], cell + down) * term
                s2 += spread(left[0], cell + 2 * down) * term
                s3 += spread(left[0], cell + 3 * down) * term
            store(sums, at, s0)
            store(sums, at + width, s1)
            store(sums, at + 2 * width, s2)
            store(sums, at + 3 * width, s3)


@compiled
def spread(array: Array, place: int) -> Any:
    return repeated(array[np.uintp(place)])  # unsigned, or numba would test it for being negative


@compiled
def dot(one: Place, other: Place, width: int) -> Any:
    terms = load(one[0], one[1]) * load(other[0], other[1])
    for lane in range(LANES, width, LANES):
        terms += load(one[0], one[1] + lane) * load(other[0], other[1] + lane)
    return total(terms)
