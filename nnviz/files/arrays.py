"""The named arrays of a .npz or .mat file. Nothing is ever unpickled."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
lazy from scipy.io import loadmat, savemat, whosmat
lazy from scipy.io.matlab import MatlabFunction, MatlabOpaque
lazy from scipy.sparse import issparse

from nnviz.core.errors import InputError
from nnviz.files.content import DAMAGED, KERAS_ADVICE, MAX_BYTES, refuse_unpacked
from nnviz.files.mat_tags import has_sound_tags
from nnviz.files.saving import write_file

PICKLED = object()  # stands for an array of Python objects
# Version 4 has no magic: a type code, two sizes and a complex flag, in either byte order.
MAT_V4 = re.compile(rb"[\0-\x34]\0\0\0.{8}[\0\1]\0\0\0|\0\0[\3\4].{9}\0\0\0[\0\1]", re.DOTALL)
PICKLED_NONE = re.compile(rb".{,80}'shape': \(\).{,300}\](\x94|q.)Nat.{,3}b\.\Z", re.DOTALL)

Named = Iterator[tuple[str, object]]


def is_array_file(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6", b"MATLAB 5")) or bool(MAT_V4.match(content))


def read_arrays(content: bytes, limit: int) -> dict[str, object]:
    """A struct becomes a dictionary, and a cell array a list."""
    read = _npz if content.startswith(b"PK") else _mat
    return unless_damaged(lambda: collect_unique(read(io.BytesIO(content), limit)))


def collect_unique[Value](variables: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    """Return `variables` by name. Raise if a name is repeated, as after `save -append`."""
    values: dict[str, Value] = {}
    for name, value in variables:
        if name in values:
            raise InputError(f"holds {name} twice. Save it again, without appending.")
        values[name] = value
    return values


def validate_dense_size(shape: tuple[int, ...]) -> None:
    """Raise if a sparse matrix of `shape` would be too large as a dense one."""
    refuse_unpacked(8 * math.prod(shape), MAX_BYTES)


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    if path.suffix.lower() == ".npz":
        np.savez(buffer, **arrays)
    else:
        savemat(buffer, arrays)
    write_file(path, buffer.getvalue())


def unless_damaged(read: Callable[[], dict[str, object]]) -> dict[str, object]:
    try:
        return read()
    except InputError, MemoryError:
        raise
    except Exception:  # a damaged file raises nearly any type, from deep in zlib, NumPy or SciPy
        raise InputError(DAMAGED) from None


def _npz(file: io.BytesIO, limit: int) -> Named:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if members and not any(each.filename.endswith(".npy") for each in members):
            raise InputError(_describe_archive(archive.namelist()))
        refuse_unpacked(sum(each.file_size for each in members), limit)
    file.seek(0)
    with np.load(file, allow_pickle=False) as arrays:
        for name in arrays.files:
            try:
                yield name, arrays[name]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                # np.savez pickles None too, which a learner may leave for a blank.
                yield name, None if PICKLED_NONE.match(arrays.zip.read(f"{name}.npy")) else PICKLED


def _describe_archive(member_names: list[str]) -> str:
    if "model.weights.h5" in member_names:
        return f"is a Keras model, which is not read. {KERAS_ADVICE}"
    if "[Content_Types].xml" in member_names or "mimetype" in member_names:
        return "is an office document. Save the table as CSV."
    return "is a zip archive. Unpack it first."


def _mat(file: io.BytesIO, limit: int) -> Named:
    shapes = collect_unique((name, shape) for name, shape, _ in whosmat(file))
    refuse_unpacked(sum(8 * math.prod(map(int, shape)) for shape in shapes.values()), limit)
    if (content := file.getvalue()).startswith(b"MATLAB") and not has_sound_tags(content, limit):
        raise InputError(DAMAGED)
    for name, value in loadmat(file, spmatrix=False).items():
        if not name.startswith("__"):
            yield name, _without_wrappers(value)


def _without_wrappers(value: Any) -> object:
    if isinstance(value, MatlabFunction | MatlabOpaque):  # it holds the variables that it captured
        return None
    if issparse(value):
        validate_dense_size(value.shape)
        value.tocsc().check_format()  # toarray would write wherever a damaged index points
        return value.toarray()
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.names and value.size == 1:
        return {name: _without_wrappers(value[name].item()) for name in value.dtype.names}
    if value.dtype.names:
        return [_without_wrappers(each) for each in value.reshape(-1, 1)]
    return list(map(_without_wrappers, value.ravel())) if value.dtype == object else value
