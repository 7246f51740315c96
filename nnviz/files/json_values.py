"""JSON as lesson files use it: strict on the way in, and with large matrices packed."""

import base64
import json
import math
import zlib
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np

from nnviz.core.errors import InputError, suggestion, within
from nnviz.core.matrix import Array
from nnviz.core.memory import require_memory
from nnviz.data.own import MAX_CELLS
from nnviz.lessons.settings import is_number, one_of, quoted, whole

MOST_LISTED = 2000  # a matrix with more cells is packed
PACKING_COPY_COUNT = 6  # compressed, in Base64, in the file's text, and read back
PACKED_TYPES = {"uint8": "u1", "float32": "<f4", "float64": "<f8"}

Fields = dict[str, Any]


def read_json(content: bytes) -> object:
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"is not valid JSON at {where}: {error.msg}. JSON has double quotes, a digit before "
            "each decimal point, commas only between items, and no comments."
        ) from None
    except UnicodeDecodeError:
        raise InputError("is not Unicode text. A lesson is a JSON file, saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not JSON that can be read: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> Fields:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"{quoted(key)} is given {count} times. Keep one.")
    return dict(pairs)


def json_text(value: object, indent: str = "") -> str:
    """With a line for each key and for each row of a matrix, for a person to read and edit."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f'{inner}"{key}": {json_text(each, inner)}' for key, each in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], list | dict):
        lines = [inner + json_text(each, inner) for each in value]
    else:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def fields_of(value: object, keys: Collection[str], required: Collection[str] = ()) -> Fields:
    if not isinstance(value, dict):
        raise InputError(f"must be an object with keys, not {quoted(value)}.")
    for key in value:
        if key not in keys:
            raise InputError(f"{quoted(key)} is not a key here. {suggestion(key, keys)}")
    for key in required:
        if key not in value:
            raise InputError(f"needs the keys {', '.join(required)}, and {key} is missing.")
    return value


def text_of(fields: Fields, key: str) -> str:
    text = fields.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"{key}: must be text in quotes, not {quoted(text)}.")
    return text


def list_of(fields: Fields, key: str, kind: type) -> list[Any]:
    items = fields.get(key, [])
    if not (isinstance(items, list) and all(isinstance(each, kind) for each in items)):
        what = "texts" if kind is str else "objects"
        raise InputError(f"{key}: must be a list of {what}, not {quoted(items)}.")
    return items


def matrix_value(values: Array) -> object:
    """Either form keeps every bit."""
    if values.size <= MOST_LISTED:
        return values.tolist()
    require_memory(PACKING_COPY_COUNT * values.nbytes, "saving this lesson", "Use less data.")
    kind = values.dtype.name if values.dtype.name in PACKED_TYPES else "float64"
    packed = zlib.compress(values.astype(PACKED_TYPES[kind], order="C", copy=False).data, level=1)
    rows, columns = values.shape
    text = base64.b64encode(packed).decode()
    return {"rows": rows, "columns": columns, "type": kind, "packed": text}


def read_matrix(name: str, value: object) -> Array:
    """A packed one keeps its type, and any other is float64."""
    with within(name):
        if isinstance(value, dict):
            values = _unpacked(value)
            return values if np.isfinite(values).all() else _listed(values)
        return _listed(value)


def _unpacked(value: Fields) -> Array:
    keys = "rows", "columns", "type", "packed"
    fields = fields_of(value, keys, required=keys)
    rows = whole(1, MAX_CELLS, fields["rows"])
    shape = rows, whole(1, MAX_CELLS // rows, fields["columns"])
    kind = np.dtype(PACKED_TYPES[one_of(tuple(PACKED_TYPES), fields["type"])])
    unpacker = zlib.decompressobj()
    try:
        size = kind.itemsize * math.prod(shape)
        content = unpacker.decompress(base64.b64decode(fields["packed"]), size + 1)
        if unpacker.eof:
            return np.frombuffer(content, kind).reshape(shape)
    except ValueError, TypeError, zlib.error:
        pass
    raise InputError("its packed numbers are cut short or damaged.")


def _listed(rows: object) -> Array:
    if isinstance(rows, np.ndarray):
        if rows.size and np.isfinite(rows).all():
            return np.array(rows, np.float64)
        rows = rows.tolist()  # for the checks below to find the fault
    if not (isinstance(rows, list) and rows and all(isinstance(r, list) and r for r in rows)):
        raise InputError(
            "must be a list of rows, such as [[0.1, 0.2], [0.3, 0.4]] or [[0.1], [0.3]], "
            f"not {quoted(rows)}."
        )
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} numbers, but row 1 has {len(rows[0])}.")
        for column, cell in enumerate(row, 1):
            if not is_number(cell):
                raise InputError(
                    f"row {number}, column {column} must be a finite number, not {quoted(cell)}."
                )
    return np.array(rows, np.float64)
