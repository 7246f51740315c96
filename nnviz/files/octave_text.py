"""Reads what Octave's plain `save` writes. SciPy reads only the binary formats."""

import math
import re
from collections import deque
from typing import NamedTuple

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.files.arrays import collect_unique, validate_dense_size

_BLOCK = re.compile(r"^# name: (\S*) *\n# type: (?:global )?(.*?) *\n", re.MULTILINE)
_HEADER = re.compile(r"^# (\w+): (\d+)", re.MULTILINE)
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_NUMERIC = re.compile(
    r"((float|bool|u?int\d+|complex|diagonal|sparse) )*(matrix|scalar|complex)|bool"
)

MAX_RANGE_LENGTH = 10_000_000


class _Block(NamedTuple):
    """`body` is the text up to the next name, which may be that of a nested block."""

    name: str
    type: str
    body: str


def is_octave_text(text: str) -> bool:
    return bool(_BLOCK.search(text))


@np.errstate(all="raise", under="ignore")  # Octave writes no number that its type cannot hold
def read_octave_text(text: str) -> dict[str, object]:
    """Return the variables in `text`. A cell array is a list, and a struct a dictionary.

    A function handle is None, and any other value that is not numeric is the name of its type.
    """
    tokens = _BLOCK.split(text)[1:]
    blocks = deque(map(_Block, tokens[::3], tokens[1::3], tokens[2::3], strict=True))
    variables = []
    while blocks:
        name = blocks[0].name
        try:
            variables.append(_read_variable(blocks))
        except InputError:
            raise
        except ValueError, LookupError, TypeError, ArithmeticError, RecursionError:
            raise InputError(f"is cut short or damaged, in {name}. Save it again.") from None
    return collect_unique(variables)


def _read_variable(blocks: deque[_Block]) -> tuple[str, object]:
    """Remove the first of `blocks`, and all that are nested in it."""
    name, type_name, body = blocks.popleft()
    header = {key: int(count) for key, count in _HEADER.findall(body)}
    tokens = _COMMENT.sub("", body).replace("NA", "NaN").split()
    if type_name == "cell":
        shape = map(int, tokens) if "ndims" in header else (header["rows"], header["columns"])
        return name, [_read_variable(blocks)[1] for _ in range(math.prod(shape))]
    if type_name in ("scalar struct", "struct", "class", "function handle"):
        # A handle's nested variables are those that it captured, with their earlier values.
        fields = dict(_read_variable(blocks) for _ in range(header.get("length", 0)))
        if type_name == "function handle":
            return name, None
        return name, fields if type_name == "scalar struct" else _split_struct_array(fields)
    if type_name in ("range", "double_range"):
        return name, _expand_range(*map(float, tokens[:3]))
    if type_name == "null_matrix":
        return name, np.empty(0)
    if type_name == "permutation matrix":
        tokens = [text for index, row in enumerate(tokens, 1) for text in (row, str(index), "1")]
        matrix = _read_sparse(tokens, (header["size"],) * 2)
        return name, matrix.T if "# orient: r" in body else matrix
    return name, _read_matrix(type_name, header, tokens) if _NUMERIC.fullmatch(
        type_name
    ) else type_name


def _split_struct_array(fields: dict[str, object]) -> list[dict[str, object]]:
    """Each of the `fields` is a cell array with an entry for each struct."""
    columns = [entries for entries in fields.values() if isinstance(entries, list)]
    return [dict(zip(fields, entries, strict=True)) for entries in zip(*columns, strict=True)]


def _expand_range(start: float, end: float, step: float) -> Array:
    count = math.floor((end - start) / step + 1e-9) + 1
    if count > MAX_RANGE_LENGTH:
        raise ValueError
    return start + step * np.arange(count)[np.newaxis]


def _read_matrix(type_name: str, header: dict[str, int], tokens: list[str]) -> Array:
    shape: tuple[int, ...] = header.get("rows", 1), header.get("columns", 1)
    if "diagonal" in type_name:
        tokens = [
            text for index, cell in enumerate(tokens, 1) for text in (str(index),) * 2 + (cell,)
        ]
    if "sparse" in type_name or "diagonal" in type_name:
        values = _read_sparse(tokens, shape)
    elif "ndims" in header:
        shape, tokens = tuple(map(int, tokens[: header["ndims"]])), tokens[header["ndims"] :]
        values = _parse_numbers(tokens).reshape(shape, order="F")
    else:
        values = _parse_numbers(tokens).reshape(shape)
    is_single = type_name.startswith("float") and values.dtype.kind == "f"
    return values.astype(np.float32) if is_single else values


def _read_sparse(tokens: list[str], shape: tuple[int, ...]) -> Array:
    """`tokens` has the row, the column and the value of each cell that is not 0."""
    validate_dense_size(shape)
    cells = _parse_numbers(tokens[2::3])
    rows, columns = (np.array(tokens[axis::3], int) - 1 for axis in (0, 1))
    matrix = np.zeros(shape, cells.dtype)
    matrix[rows, columns] = cells
    return matrix


def _parse_numbers(tokens: list[str]) -> Array:
    """A complex number is written as (real,imaginary)."""
    if not (tokens and tokens[0].startswith("(")):
        return np.array(tokens, np.float64)
    parts = np.array([token.strip("()").split(",") for token in tokens], np.float64)
    return parts.view(np.complex128).ravel()
