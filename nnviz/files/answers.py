"""Reads a learner's named matrices: from a file, from typed text, or from a notebook's values."""

import re
from collections.abc import Mapping
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from nnviz.checking.names import spelling_of
from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.files.arrays import PICKLED, is_array_file, read_arrays
from nnviz.files.containers import flatten_containers
from nnviz.files.content import decode_text, read_content
from nnviz.files.octave_text import is_octave_text, read_octave_text
from nnviz.files.pasted import read_numbers
from nnviz.text.numbers import precise, shape_text

MAX_BYTES = 200_000_000  # packed and unpacked
SAVE_AGAIN = "Save it with np.savez in Python, or with save -v7 in Octave or MATLAB."

_ASSIGNMENT = re.compile(
    r"""(?:^|;)[ \t>]*([^\W\d][\w⁽⁾^(){}\[\].'"]*|∇\S*)[ \t]*[=:≈]""", re.MULTILINE
)
# As courses print it: "Cost after iteration 0: 0.69", with "Checking ..." over it, and a remark
# in brackets under it.
_PRINTED_COST = re.compile(r"^\s*(?:cost|loss) +(?![ =:≈])[^:\n]+:", re.MULTILINE | re.IGNORECASE)
_REMARK = re.compile(
    r"[#%].*|^>>[^=\n]*$|^\s*\([a-z]+ [a-z]+ .*\)\s*$|^[A-Z][a-z]+ [^=:\n]*\.\.\.\s*$", re.MULTILINE
)
_COLUMN_HEADING = re.compile(r"^\s*Columns? \d+(?: (?:through|and) \d+)?:?\s*$", re.MULTILINE)


class Answers(NamedTuple):
    """`defects` says why some of the `matrices` cannot be right, whatever their values.

    `skipped` says why each other name is of no use. Those that are `opaque` may hide an answer,
    and `stacks` holds the arrays with over two axes among them.
    """

    matrices: dict[str, Array]
    defects: dict[str, str]
    skipped: dict[str, str]
    opaque: list[str]
    stacks: dict[str, Array]


def open_answers(path: Path) -> Answers:
    return as_answers(read_answer_values(path))


def read_answer_values(path: Path) -> Mapping[str, object]:
    with within(str(path)):
        return _parse(read_content(path, MAX_BYTES))


def typed_answers(text: str) -> Answers:
    return as_answers(_typed(text))


def as_answers(values: Mapping[str, object]) -> Answers:
    answers = Answers({}, {}, {}, [], {})
    for name, value in flatten_containers(values).items():
        _add_answer(answers, name, value)
    return answers


def _add_answer(answers: Answers, name: str, value: object) -> None:
    spelling, array = spelling_of(name), _to_array(value)
    is_step_name = bool(spelling and (not spelling.is_vague or spelling.style == "costs"))
    if value is PICKLED:
        answers.skipped[name] = "is pickled, so not opened (save a dictionary as **its_name)"
        answers.opaque.append(name)
    elif (value is None and spelling) or (array is not None and not array.size):
        answers.skipped[name] = "left blank"
    elif array is None and is_step_name and isinstance(value, list | tuple):
        answers.matrices[name] = np.full((1, 1), np.nan)
        answers.defects[name] = "is not a rectangular array of numbers"
    elif array is None:
        answers.skipped[name] = "holds no plain numbers"
        is_inert = value is None or callable(value) or isinstance(value, ModuleType)
        if (is_step_name or name in ("grads", "gradients")) and not is_inert:
            answers.opaque.append(name)
    elif array.ndim > 2 and not is_step_name:
        answers.skipped[name] = f"has {array.ndim} dimensions"
        answers.stacks[name] = array
    else:
        matrix = np.atleast_2d(array).real
        answers.matrices[name] = matrix.reshape(-1, matrix.shape[-1]).astype(float, copy=False)
        if array.ndim > 2:
            answers.defects[name] = f"has {array.ndim} dimensions, {shape_text(array.shape)}"
        elif array.dtype.kind == "c" and array.imag.any():
            cell = array[array.imag != 0].flat[0]
            answers.defects[name] = (
                f"is complex ({precise(cell.real, 5)} {'−' if cell.imag < 0 else '+'} "
                f"{precise(abs(cell.imag), 5)}i), as the log or root of a negative number is"
            )


def _to_array(value: Any) -> Array | None:
    if hasattr(type(value), "detach"):  # a PyTorch tensor
        value = value.detach().cpu()
    if hasattr(type(value), "toarray"):  # a sparse matrix
        value = value.toarray()
    if not (isinstance(value, Number | list | tuple) or hasattr(type(value), "__array__")):
        return None
    try:
        array = np.asarray(value)
        array = array.astype(float) if array.dtype == object and array.ndim else array
    except ValueError, TypeError:
        return None
    return (array.squeeze() if array.ndim > 2 else array) if array.dtype.kind in "biufc" else None


def _parse(content: bytes) -> Mapping[str, object]:
    if content.startswith(b"\x93NUMPY"):
        raise InputError("holds one array, with no name. Use np.savez(path, grad1=grad1, …).")
    if is_array_file(content):
        return read_arrays(content, MAX_BYTES)
    if (text := decode_text(content)) is None:
        raise InputError(f"is not a .npz or .mat file, nor text in a common encoding. {SAVE_AGAIN}")
    return read_octave_text(text) if is_octave_text(text) else _typed(text)


def _typed(text: str) -> dict[str, object]:
    """Lines of name = numbers, as code or as printed."""
    before, *pieces = _ASSIGNMENT.split(_PRINTED_COST.sub("J =", _REMARK.sub("", text)))
    if before.strip() or not pieces:
        raise InputError("each answer needs its name, as in J = 1.234 or z2 = [0.1 −0.2; 0.3 0.4].")
    values: dict[str, object] = {}
    for name, numbers in zip(pieces[::2], pieces[1::2], strict=True):
        if name in values:
            raise InputError(f"{name} is given twice. Keep one.")
        try:
            blocks = [
                each for each in _COLUMN_HEADING.split(numbers.strip().rstrip(";")) if each.strip()
            ]
            matrices = [read_numbers(block, real_only=False) for block in blocks]
            values[name] = np.hstack(matrices) if matrices else np.empty(0)
        except InputError as error:
            if spelling_of(name):
                raise InputError(f"{name}: {error}") from None
            values[name] = numbers  # such as "Name: …", which is then passed over
        except ValueError:
            raise InputError(f"{name}: its blocks of columns differ in height.") from None
    return values
