"""Matrices whose rows and columns know what they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, Self

from numpy.typing import NDArray

Array = NDArray[Any]

# A block of cells, as NumPy would index it: (2, ALL) is a row.
Region = tuple[int | slice, int | slice]
ALL = slice(None)


@dataclass(frozen=True)
class Axis:
    """The examples of a mini-batch, or the units of a layer, perhaps with its bias unit first."""

    of: Literal["examples", "units", "nothing"]
    count: int
    layer: int = 0
    bias: bool = False
    bias_last: bool = False  # by a mistake; it is then one of the `count`

    @property
    def size(self) -> int:
        return self.count + self.bias


SINGLE = Axis("nothing", 1)


class Axes(NamedTuple):
    rows: Axis
    columns: Axis

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.size, self.columns.size

    @property
    def T(self) -> Axes:
        return Axes(self.columns, self.rows)


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Array
    axes: Axes

    @property
    def T(self) -> Matrix:
        return Matrix(self.values.T, self.axes.T)

    @cached_property
    def largest(self) -> float:
        return float(max(self.values.max(), -self.values.min()))


class Transposable(Protocol):
    @property
    def T(self) -> Self: ...


def look_up[Value: Transposable](values: Mapping[str, Value], operand: str) -> Value:
    """An operand is a name, or a name transposed as in NumPy: "Theta2" or "Theta2.T"."""
    value = values[base_name(operand)]
    return value.T if operand.endswith(".T") else value


def base_name(operand: str) -> str:
    return operand.removesuffix(".T")


def turned_as(operand: str, region: Region) -> Region:
    """From a place in a matrix to the same place in this operand of it, or back."""
    return region if operand == base_name(operand) else (region[1], region[0])
