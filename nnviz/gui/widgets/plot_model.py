"""What a plot shows: its curves, and the scales that they are read on."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from nnviz.core.matrix import Array
from nnviz.text.numbers import round_step

Point = tuple[float, float]
Tip = Literal["dot", "hollow", "cross"]
Dash = Literal["solid", "dashed", "dotted", "mixed"]


@dataclass(frozen=True)
class Series:
    """`tip` marks the last point. A hollow one is an estimate, and no line leads to it.

    `name` is for the pointer. `ranges` has the lowest and highest y behind each point.
    """

    label: str
    points: Sequence[Point]
    colour: str
    dash: Dash = "solid"
    weight: Literal["faint", "plain", "bold"] = "bold"
    tip: Tip = "dot"
    label_below: bool = False
    name: str = ""
    ranges: Sequence[Point] = ()

    def has_range(self, number: int) -> bool:
        return bool(self.ranges) and len(set(self.ranges[number])) > 1


@dataclass(frozen=True)
class Scale:
    """`tick` writes a value briefly, and `tell` in full."""

    tick: Callable[[float], str]
    tell: Callable[[float], str]
    title: str = ""
    is_log: bool = False
    low: float = 0
    high: float = 1
    prefers_whole: bool = False

    def place(self, values: Array) -> Array:
        """NaN for what the scale cannot show."""
        with np.errstate(all="ignore"):
            places = np.log10(values) if self.is_log else values
        return np.where(np.isfinite(places), places, np.nan)

    @property
    def ends(self) -> tuple[float, float]:
        low, high = self.place(np.array([self.low, self.high])).tolist()
        return low, high

    def around(self, values: Iterable[float], from_zero: bool = True) -> Self:
        """With round ends, which seldom move as a curve grows."""
        shown = [each for each in values if math.isfinite(each) and (each > 0 or not self.is_log)]
        low, high = min(shown, default=0.1), max(shown, default=1)
        if self.is_log:
            low, high = 1 / round_step(1 / low, 1), round_step(high, 1)
            return replace(self, low=low, high=max(high, low * 2))
        low = 0 if from_zero else low
        step = round_step(high - low or 1, 5)
        low = step * math.floor(low / step)
        return replace(self, low=low, high=max(step * math.ceil(high / step), low + step))

    def ticks(self, start: float, end: float, most: int) -> list[tuple[float, str]]:
        """Places between these two, with their labels."""
        low, high = (10**start, 10**end) if self.is_log else (start, end)
        if self.is_log and end - start > 0.6:
            powers = range(math.floor(start), math.ceil(end) + 1)
            digits = (1, 2, 5) if (end - start) * 3 <= most + 1 else (1,)
            every = math.ceil((end - start) / most)
            values = [
                digit * 10.0**power for power in powers if power % every == 0 for digit in digits
            ]
        else:
            step = round_step(high - low, most)
            if self.prefers_whole and math.floor(high) > math.ceil(low):
                step = max(step, 1)
            values = [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
        slack = (end - start) * 1e-6
        return [
            (place, self.tick(value))
            for value, place in zip(values, self.place(np.array(values)).tolist(), strict=True)
            if start - slack <= place <= end + slack
        ]
