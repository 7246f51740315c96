"""Refuses work that would not fit in memory, before it starts."""

import math
from pathlib import Path

import numpy as np

from nnviz.core.errors import InputError

CONTAINER_LIMIT_PATH = Path("/sys/fs/cgroup/memory.max")
MIN_CHECKED_BYTES = 200_000_000
BASELINE_BYTES = 800_000_000  # for the interpreter, the libraries and the loaded data


def require_memory(byte_count: int, task: str, advice: str) -> None:
    """Raise InputError with `task` and `advice` unless `byte_count` bytes are available."""
    if byte_count < MIN_CHECKED_BYTES:
        return
    try:
        np.empty(byte_count, np.uint8)  # reserves address space, but touches no page
        fits = byte_count + BASELINE_BYTES <= _read_container_limit()
    except MemoryError:
        fits = False
    if not fits:
        raise InputError(
            f"{task} needs about {byte_count / 1e9:.1f} GB of memory, which is more than this "
            f"process can have. {advice}"
        )


def _read_container_limit() -> float:
    """A container's limit fails no allocation: the kernel kills the process instead."""
    try:
        return int(CONTAINER_LIMIT_PATH.read_text())
    except OSError, ValueError:
        return math.inf
