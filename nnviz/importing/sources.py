"""Tells what each file is by its content, whatever it is called."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.data.idx import is_idx, read_idx
from nnviz.files.arrays import PICKLED, collect_unique, is_array_file, read_arrays, unless_damaged
from nnviz.files.content import (
    FORMATS,
    MAX_BYTES,
    hash_content,
    is_safetensors,
    read_content,
    refuse_unpacked,
)
from nnviz.files.document import Document
from nnviz.files.json_values import read_json, read_matrix
from nnviz.files.lesson_file import MAX_BYTES as MAX_JSON_BYTES
from nnviz.files.lesson_file import parse_document
from nnviz.files.octave_text import is_octave_text, read_octave_text
from nnviz.importing.folders import find_paths, stem_of
from nnviz.importing.names import Arrays, part_of
from nnviz.importing.positional import name_positional_arrays
from nnviz.importing.safetensors_file import read_safetensors
from nnviz.importing.workbook import is_workbook
from nnviz.text.numbers import listed

NIELSENS_COSTS = {"CrossEntropyCost": "cross-entropy", "QuadraticCost": "quadratic"}

Progress = Callable[[float], None]


@dataclass(eq=False)
class Sources:
    """Lessons by their names or paths, and the rest by the names of their files.

    `names` are as they were given, and `paths` has every file that was read.
    `settings` are those that a file of weights states.
    """

    names: Sequence[str] = ()
    paths: Sequence[Path] = ()
    documents: dict[str, Document] = field(default_factory=dict)
    tables: dict[str, bytes] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)
    array_files: list[str] = field(default_factory=list)
    file_of_array: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    is_matlab: bool = False
    weight_order: str = ""  # if the format has a usual one

    @property
    def has_own(self) -> bool:
        return bool(self.tables or self.array_files)


def read_sources(names: Sequence[str], progress: Progress = lambda share: None) -> Sources:
    paths, skipped = find_paths(names)
    sources, size = Sources(names, [path.absolute() for path in paths.values()]), 0
    if skipped:
        sources.notes.append(f"Not read: {listed([path.name for path in skipped])}.")
    # train/data.csv and test/data.csv are told apart by their directories.
    has_unique_names = len({path.name for path in paths.values()}) == len(paths)
    for name, path in paths.items():
        progress(0)
        with within(name):
            content = read_content(path, MAX_JSON_BYTES if _is_called_json(path) else MAX_BYTES)
            refuse_unpacked(size := size + len(content), MAX_BYTES)
            _add(sources, name, path.name if has_unique_names else name, path, content)
    if len(sources.array_files) > min(2, len(names)):  # too many to name each
        sources.array_files = [list(paths.values())[-1].resolve().parent.name]
    return sources


def _is_called_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _add(sources: Sources, name: str, short_name: str, path: Path, content: bytes) -> None:
    start = content[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    values: Mapping[str, object]
    if is_safetensors(content):
        values = unless_damaged(lambda: read_safetensors(content))
    elif is_workbook(content):
        sources.tables[short_name] = content
        return
    elif is_idx(content):
        values = {stem_of(path): read_idx(content)}
    elif content.startswith(b"\x93NUMPY"):
        values = unless_damaged(lambda: {stem_of(path): _npy(content)})
    elif is_array_file(content):
        values = read_arrays(content, MAX_BYTES)
        sources.is_matlab |= not content.startswith(b"PK")
    elif start.startswith(b"#") and is_octave_text(start.decode("latin-1").replace("\r", "")):
        values = read_octave_text(io.TextIOWrapper(io.BytesIO(content), "latin-1").read())
        sources.is_matlab = True
    elif start.startswith(b"{") or _is_called_json(path):
        fields = read_json(content)
        if not (isinstance(fields, dict) and fields.keys() >= {"sizes", "weights", "biases"}):
            document = parse_document(fields, path.stem)
            sources.documents[name] = replace(document, file_digest=hash_content(content))
            return
        values = _nielsens(fields, sources)
    else:
        sources.tables[short_name] = content
        return
    _add_arrays(sources, short_name, path, values)


def _add_arrays(sources: Sources, name: str, path: Path, values: Mapping[str, object]) -> None:
    arrays: Arrays = collect_unique(_arrays_in(values))
    for key, value in values.items():
        if value is PICKLED and (not arrays or not key.endswith("names")):
            raise InputError(
                f"{key} is a pickle of Python objects, which could run code, so it is not opened. "
                f"Save it as {key}.astype(str) or .astype(float), or a dictionary as **{key}."
            )
    for key, array in arrays.items():
        if array.dtype.kind not in "biufU" and array.size > 1:
            raise InputError(
                f"{key} has the type {array.dtype}, but must hold real numbers or text."
            )
    if not arrays:
        raise InputError(f"holds no matrix of numbers. {FORMATS}")
    arrays = {key: array for key, array in arrays.items() if array.dtype.kind in "biufU"}
    if (named := name_positional_arrays(arrays)) is not arrays:
        sources.notes.append(f"The arrays of {name} are taken to be {listed(list(named))}.")
        arrays = named
    if len(arrays) == 1 and re.fullmatch(r"(?i)theta_?\d+", stem_of(path)):
        arrays = dict.fromkeys(
            [stem_of(path)], *arrays.values()
        )  # each may have the same name in it
    for key in arrays:
        if key in sources.arrays:
            raise InputError(f"holds {key}, and so does another of these files. Open one of them.")
    sources.arrays |= arrays
    sources.file_of_array |= dict.fromkeys(arrays, name)
    sources.array_files.append(name)


def _npy(content: bytes) -> object:
    if b"'|O'" in content[:128]:
        return PICKLED
    return np.load(io.BytesIO(content), allow_pickle=False)


def _nielsens(fields: dict[str, Any], sources: Sources) -> dict[str, object]:
    """As network2.py saves them. Its units are all sigmoid."""
    values: dict[str, object] = {}
    for key in ("weights", "biases"):
        if not isinstance(fields[key], list):
            raise InputError(f"{key}: must be a list of matrices.")
        values[key] = [
            read_matrix(f"{key}, matrix {n}", each) for n, each in enumerate(fields[key], 1)
        ]
    sources.weight_order = "rows"
    cost = NIELSENS_COSTS.get(str(fields.get("cost")), "cross-entropy")
    sources.settings = {"hidden": "sigmoid", "output": "sigmoid", "cost": cost}
    return values


def _arrays_in(values: Mapping[str, object]) -> Iterator[tuple[str, Array]]:
    """A struct gives its fields, and a list of matrices is numbered from 1."""
    structs = (value for value in values.values() if isinstance(value, Mapping))
    field_counts = Counter(key for struct in structs for key in struct)
    for name, value in values.items():
        if isinstance(value, Mapping):
            # A field keeps its struct's name where that matters, or where its own is taken.
            is_shared = any(key in values or field_counts[key] > 1 for key in value)
            start = f"{name}." if is_shared or part_of(name) or name[-1:].isdecimal() else ""
            yield from _arrays_in({start + key: each for key, each in value.items()})
        elif isinstance(value, list) and value and all(map(_is_text, value)):
            yield name, np.concatenate(value)
        elif isinstance(value, list):
            yield from _arrays_in({f"{name}{n}": each for n, each in enumerate(value, 1)})
        elif isinstance(value, np.ndarray) and value.size:
            is_bytes = value.dtype.kind == "S"
            yield name, np.char.decode(value, "utf-8", "replace") if is_bytes else value


def _is_text(cell: object) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype.kind == "U" and cell.shape == (1,)
