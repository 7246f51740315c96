"""A traced mini-batch again, one example at a time, to be watched beside the matrices."""

from dataclasses import replace

import numpy as np

from nnviz.core.kinds.algebra import Accumulate
from nnviz.core.matrix import Array, Matrix
from nnviz.core.operation import needed_for
from nnviz.core.trace import Trace, run
from nnviz.training.program import Program

CHECKPOINT_BYTES = 20_000_000


class OneByOne:
    """In an example's trace, Delta1_one is its own term and Delta1 the sum with those before."""

    def __init__(self, batch: Trace) -> None:
        self.batch, backprop = batch, batch.backprop
        self._sums = backprop.parts("Delta{}")
        self._operations = needed_for([*self._sums, "costs"], backprop.operations(1))
        self._program = Program(backprop, self._operations, batch.like_theta("Theta{}"), width=1)
        # Sums are kept at intervals, so that going back need not start from the first example.
        zeros = [np.zeros_like(batch[name]) for name in self._sums]
        self._interval = 1 + batch.m * sum(each.nbytes for each in zeros) // CHECKPOINT_BYTES
        self._checkpoints = [zeros]

    def trace_of(self, example: int) -> Trace:
        batch, rows = self.batch, slice(example, example + 1)
        given = {name: batch[name] for name in batch.backprop.parts("Theta{}")}
        given |= {"X": batch["X"][rows], "y": batch["y"][rows]}
        terms = [each for each in self._operations if each.name in self._sums]
        own = [each for each in self._operations if each.name not in self._sums]
        own += [replace(each, name=f"{each.name}_one") for each in terms]
        additions = [
            replace(each, kind=Accumulate(), operands=(f"{each.name}_before", f"{each.name}_one"))
            for each in terms
        ]
        before = {
            f"{name}_before": Matrix(values, batch.matrices[name].axes)
            for name, values in zip(self._sums, self._sums_before(example), strict=True)
        }
        return run(batch.backprop, own, given).extended(additions, **before)

    def _sums_before(self, example: int) -> list[Array]:
        kept = min(example // self._interval, len(self._checkpoints) - 1)
        sums = [each.copy() for each in self._checkpoints[kept]]
        program, calls = self._program, self._program.calls(self._sums)
        with np.errstate(all="ignore"):
            for row in range(kept * self._interval, example):
                program.X[...], program.y[...] = self.batch["X"][row], self.batch["y"][row]
                for call in calls:
                    call()
                for total, name in zip(sums, self._sums, strict=True):
                    total += program.buffers[name]
                if row + 1 == len(self._checkpoints) * self._interval:
                    self._checkpoints.append([each.copy() for each in sums])
        return sums
