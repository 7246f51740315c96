"""Prints JSON that holds large matrices, without a copy of them in memory."""

import json
import sys
from collections.abc import Iterator

import numpy as np


def print_json(value: object) -> None:
    """Print `value` as `json.dumps` would, with each array as a list of rows."""
    sys.stdout.writelines(_encode_chunks(value))
    print()


def _encode_chunks(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else ''}{json.dumps(key)}: "
            yield from _encode_chunks(item)
        yield "}"
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 1):
        yield "["
        for index, item in enumerate(value):
            yield ", " if index else ""
            yield from _encode_chunks(item)
        yield "]"
    else:
        yield json.dumps(value, default=np.ndarray.tolist)
