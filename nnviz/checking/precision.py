"""How far a learner's numbers were rounded, as told by the numbers themselves."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

import numpy as np

from nnviz.core.matrix import Array

MAX_DIGITS = 10  # more significant digits than this lie within the float64 tolerance
SAMPLE_SIZE, MAX_MEDIAN_SIZE = 400, 10_000
# Each is a fraction of a cell, and a fraction of the matrix's largest value.
FLOAT32_TOLERANCE, FLOAT64_TOLERANCE = (1e-5, 4e-6), (1e-9, 1e-9)


class Precision(NamedTuple):
    """Rounded to so many `decimals`, or significant `digits`: whichever is coarser for a cell.

    Unless it `is_float64`, the arithmetic behind the digits may have been float32.
    """

    decimals: int | None = None
    digits: int | None = None
    is_float64: bool = False

    @property
    def is_rounded(self) -> bool:
        return not (self.decimals is None and self.digits is None)

    def unit(self, values: Array) -> Array:
        """Return each cell's resolution: its last digit, or the floating-point tolerance."""
        of_cell, of_largest = FLOAT64_TOLERANCE if self.is_float64 else FLOAT32_TOLERANCE
        sizes = abs(values)
        tolerance: Array = of_cell * sizes + of_largest * sizes.max()
        return np.maximum(tolerance, self.get_last_digit(values)) if self.is_rounded else tolerance

    def get_last_digit(self, values: Array) -> Array:
        """Return what the last printed digit of each cell is worth, or 0 if none is rounded."""
        last_digit = np.full(values.shape, 0 if self.decimals is None else 10.0**-self.decimals)
        if self.digits is not None:
            last_digit = np.maximum(last_digit, _decade(abs(values)) * 10.0 ** (1 - self.digits))
        return last_digit

    def rounded(self, values: Array) -> Array:
        if self.decimals is not None:
            return np.round(values, self.decimals)
        if self.digits is None:
            return values
        decade = _decade(abs(values))
        return np.round(values / np.where(decade, decade, 1), self.digits - 1) * decade


FLOAT32, FLOAT64 = Precision(), Precision(is_float64=True)


def infer_precisions(matrices: Mapping[str, Array]) -> dict[str, Precision]:
    """Return the precision of each of `matrices`, by name."""
    precisions = {name: _infer_precision(values) for name, values in matrices.items()}
    # float32 errors carry over into any float64 result that is computed from them.
    unrounded = FLOAT32 if FLOAT32 in precisions.values() else FLOAT64
    nonzero = [precisions[name] for name, values in matrices.items() if values.any()]
    # Among unrounded numbers, a matrix of zeros was not rounded to them either.
    are_zeros_exact = nonzero and not infer_carried_precision(nonzero).is_rounded
    return {
        name: unrounded
        if precision == FLOAT64 or (are_zeros_exact and not matrices[name].any())
        else precision
        for name, precision in precisions.items()
    }


def infer_carried_precision(precisions: Sequence[Precision]) -> Precision:
    """Return the precision of the steps that were not submitted: that of most `precisions`."""
    rounded = [precision for precision in precisions if precision.is_rounded]
    if 2 * len(rounded) <= len(precisions):
        return FLOAT32 if FLOAT32 in precisions else FLOAT64
    decimals = median_low(precision.decimals or MAX_DIGITS for precision in rounded)
    digits = median_low(precision.digits or MAX_DIGITS for precision in rounded)
    return Precision(max(decimals, 2), max(digits, 3))


def estimate_median(values: Array) -> float:
    """Return the median of `values`, or of a fixed random sample of them if there are many."""
    if values.size > MAX_MEDIAN_SIZE:
        values = values.flat[np.random.default_rng(0).integers(values.size, size=MAX_MEDIAN_SIZE)]
    return float(np.median(values))


@np.errstate(all="ignore")
def _infer_precision(values: Array) -> Precision:
    cells = values[np.isfinite(values) & (values != 0)]
    cells = cells[:: 1 + len(cells) // SAMPLE_SIZE]
    is_float32 = (cells == cells.astype(np.float32)).all()
    slack, max_digits = (1.2e-7, 6) if is_float32 else (1e-14, MAX_DIGITS)

    def count_decimals(scaled: Array) -> int | None:
        exponent = int(np.floor(np.log10(abs(scaled).max()))) if len(scaled) else 0
        for count in range(max(1, max_digits - exponent)):
            if (abs(np.round(scaled, count) - scaled) <= slack * abs(scaled)).all():
                return count
        return None

    decimals, digits = count_decimals(cells), count_decimals(cells / _decade(abs(cells)))
    if decimals == 0:  # nobody rounds to whole numbers, so these are meant as they stand
        return Precision(2)
    if decimals is None and digits is None:
        return FLOAT32 if is_float32 else FLOAT64
    return Precision(decimals, None if digits is None else max(2, digits + 1))


def _decade(sizes: Array) -> Array:
    """The power of ten of each first digit, and 0 for 0."""
    with np.errstate(all="ignore"):
        decade: Array = 10.0 ** np.floor(np.log10(sizes) + 1e-9)
    return decade
