"""Writes weights as Theta1, Theta2, …, for NumPy or for Octave and MATLAB."""

from collections.abc import Sequence
from pathlib import Path

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.files.arrays import write_arrays

WEIGHT_FILES = {".npz": "NumPy archive", ".mat": "Octave or MATLAB file"}


def validate_weights_suffix(path: Path) -> None:
    if path.suffix.lower() not in WEIGHT_FILES:
        raise InputError(
            f"save: the name must end in .npz or .mat, such as weights.npz, not {path}."
        )


def save_weights(path: Path, theta: Sequence[Array]) -> None:
    """As doubles, or all of a MATLAB script's arithmetic would turn single."""
    write_arrays(path, {f"Theta{n}": weights.astype(float) for n, weights in enumerate(theta, 1)})
