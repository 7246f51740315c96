"""How a wrong answer differs from the right matrix."""

import numpy as np

from nnviz.checking.verdict import Mark
from nnviz.text.numbers import precise, shape_text


def how_it_differs(mark: Mark) -> str:
    own, right = mark.laid_out(mark.answer.values), mark.laid_out(mark.right)
    if mark.answer.defect:
        expected = "one real number" if right.size == 1 else f"{shape_text(right.shape)} and real"
        return f"It {mark.answer.defect}. It should be {expected}."
    is_turned = own.shape == right.T.shape and np.allclose(own, right.T, 0, 0.01 * abs(right).max())
    turned = " It is the right matrix, transposed." * (is_turned and min(own.shape) > 1)
    if mark.differing is None:
        how = "".join(f"; {each}" for each in mark.answer.how if "should" in each)
        wanted = how or f", but should be {shape_text(right.shape)}"
        return f"It is {shape_text(own.shape)}{wanted}.{turned}"
    if not np.isfinite(own).all():
        return (
            "It holds NaN or infinity. Look for the log of 0, which a saturated output gives, or "
            "for a division by 0."
        )
    row, column = mark.worst_cell
    digits = next((n for n in range(4, 12) if _differ(own[row, column], right[row, column], n)), 4)
    values = (
        f"{precise(own[row, column], digits + 1)}, not {precise(right[row, column], digits + 1)}"
    )
    if own.size == 1:
        return f"It is {values}."
    cells = int(mark.differing.sum())
    return (
        f"{cells:,} of its {own.size:,} numbers {'differs' if cells == 1 else 'differ'}"
        f"{' by more than rounding' * mark.answer.precision.is_rounded}. "
        f"Row {row + 1}, column {column + 1} is {values}.{turned}{_factor(mark)}"
    )


def _factor(mark: Mark) -> str:
    own, right = mark.answer.values, mark.right
    if np.count_nonzero(right) < 2:
        return ""
    with np.errstate(all="ignore"):
        factor = float(np.vdot(own, right) / np.vdot(right, right))
    gap = abs(own - factor * right).max()
    if not gap < min(2 * mark.answer.precision.unit(own).max(), 0.02 * abs(own).max()):
        return ""
    if abs(factor - 1) < 0.005:  # to three digits, that is no factor
        return ""
    if 0 < factor < 1:
        return f" It is the right matrix divided by {precise(1 / factor, 3)}."
    return f" It is {precise(factor, 3)} times the right matrix."


def _differ(one: float, other: float, digits: int) -> bool:
    return precise(one, digits) != precise(other, digits)
