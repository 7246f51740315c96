"""Writes every matrix of the pass into a .npz or .mat file."""

from pathlib import Path
from typing import Any

import numpy as np

from nnviz.core.notation import Notation
from nnviz.files.arrays import write_arrays
from nnviz.files.export.givens import class_numbers, given_matrices, scalars
from nnviz.files.export.source import NUMPY, OCTAVE
from nnviz.lessons.mini_batch import MiniBatch


def write_matrices(path: Path, batch: MiniBatch, notation: Notation) -> None:
    if path.suffix.lower() == ".npz":
        write_arrays(path, _named(batch, notation, NUMPY.penalty))
    else:  # as doubles, since Octave rounds whatever is divided by an integer type
        named = _named(batch, notation, OCTAVE.penalty)
        write_arrays(path, {name: np.asarray(value, np.float64) for name, value in named.items()})


def _named(batch: MiniBatch, notation: Notation, penalty: str) -> dict[str, Any]:
    """Theta1 is the whole Θ in every notation, as in a file of weights. w and b come beside it."""
    lesson, trace = batch.lesson, batch.trace(notation)
    named: dict[str, Any] = {name: value for name, value, _ in scalars(lesson, trace, penalty)}
    if lesson.data.classes:
        named["classes"] = class_numbers(lesson.data.classes)
    named |= {notation.variable(name): each for name, each in given_matrices(lesson, trace).items()}
    named |= lesson.backprop.split(trace.like_theta("Theta{}"))
    return named | {each.name: trace[each.name] for each in trace.operations}
