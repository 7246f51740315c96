"""The format of MNIST's files: a type, a shape, and then the numbers."""

import math

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array

TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def is_idx(content: bytes) -> bool:
    return (
        content[:2] == b"\0\0" and len(content) > 3 and content[2] in TYPES and 0 < content[3] < 5
    )


def read_idx(content: bytes) -> Array:
    kind, start = np.dtype(TYPES[content[2]]), 4 + 4 * content[3]
    shape = [int.from_bytes(content[place : place + 4]) for place in range(4, start, 4)]
    if len(content) != (size := start + kind.itemsize * math.prod(shape)):
        raise InputError(
            f"is cut short or damaged: its header promises {size:,} bytes, but it has "
            f"{len(content):,}. Download it again."
        )
    return np.frombuffer(content, kind, offset=start).reshape(shape)
