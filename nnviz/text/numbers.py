"""How numbers are written."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from nnviz.core.matrix import Array

NumberFormat = Callable[[float], str]


def number_format(values: Array, decimals: int = 3) -> NumberFormat:
    """One format for a whole matrix, so that its digits line up and small values still show."""
    largest = float(np.abs(values).max(initial=0, where=np.isfinite(values)))
    if largest >= 1e5 or 0 < largest < 1e-3:
        return _scientific
    if (values == np.round(values)).all():
        return partial(fixed, 0)
    return partial(fixed, decimals + (largest < 0.1) - 2 * (largest >= 100))


def decimals_to_show(change: Array) -> int:
    """Enough for the largest move of an update to be seen."""
    largest = float(np.abs(change).max())
    return min(max(1 - math.floor(math.log10(largest or 1)), 3), 6)


def precise(value: float, digits: int = 8) -> str:
    return re.sub(r"e\+?(−?)0*", r"e\1", f"{value:z.{digits}g}".replace("-", "−"))


def cost_text(J: float) -> str:
    return f"{J:.4f}" if 0.01 <= J < 1e5 else _scientific(J, 3)


def cost_texts(before: float, after: float) -> tuple[str, str]:
    """With more digits where the usual ones would hide the change."""
    if before == after or cost_text(before) != cost_text(after):
        return cost_text(before), cost_text(after)
    digits = next(n for n in range(6, 18) if precise(before, n) != precise(after, n))
    return precise(before, digits), precise(after, digits)


def seconds_text(seconds: float) -> str:
    """To two or three digits, which is all that a timing is good for."""
    if seconds < 0.0995:
        return f"{seconds * 1000:.{1 if seconds < 1e-4 else 2}g} ms"
    return f"{seconds:.{2 if seconds < 10 else 1 if seconds < 100 else 0}f} s"


def epoch_text(epochs: float) -> str:
    """Rounded down, so that an epoch never reads as finished before it is."""
    parts = 100 if epochs < 1 else 10 if epochs < 10 else 1
    return f"{math.floor(epochs * parts + 1e-9) / parts:,.6g}"


def round_step(span: float, most_steps: int) -> float:
    """The smallest of 1, 2, 5, 10, 20, … at any scale that covers the span in so many steps."""
    power = 10.0 ** math.floor(math.log10(span / most_steps))
    return next(step for digit in (1, 2, 5, 10, 20) if (step := digit * power) * most_steps >= span)


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape))


def listed(names: Sequence[str], last: str = "and", most: int = 8) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def fixed(decimals: int, value: float) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def _scientific(value: float, decimals: int = 1) -> str:
    if value == 0 or not math.isfinite(value):
        return precise(value)
    digits, exponent = f"{value:.{decimals}e}".split("e")
    return f"{digits}e{int(exponent)}".replace("-", "−")
