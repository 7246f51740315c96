"""Writes a block of numbers into a matrix on screen, and so into what is given."""

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.kinds.moves import Move
from nnviz.core.matrix import ALL, Array, base_name
from nnviz.core.trace import Trace
from nnviz.lessons.edits import with_example_count, with_examples, with_weights
from nnviz.lessons.mini_batch import MiniBatch


def given_behind(trace: Trace, operand: str) -> str | None:
    """The given matrix that this one only rearranges, as a⁽¹⁾ᵀ does X."""
    name = base_name(operand)
    while operation := trace.maker(name):
        if not isinstance(operation.kind, Move):
            return None
        name = operation.operands[0]
    return name if name in trace.backprop.given_axes(trace.m) else None


def with_room_for(batch: MiniBatch, operand: str, first_row: int, block: Array) -> MiniBatch:
    """Rows pasted past the end of X or y become new examples, if the mini-batch is all of them."""
    if operand not in ("X", "y") or len(batch.X) < batch.lesson.data.count:
        return batch
    needed, given = first_row + len(block), batch.X if operand == "X" else batch.y
    if block.shape[1] == given.shape[1] and needed > len(given) and block.shape != given.shape:
        return with_example_count(batch, needed)
    return batch


def with_block(
    batch: MiniBatch,
    trace: Trace,
    operand: str,
    corner: tuple[int, int],
    block: Array,
    examples: slice = ALL,
) -> MiniBatch:
    """`trace` holds these `examples` of the mini-batch."""
    name, values = base_name(operand), _written(trace[operand], corner, block)
    values = values if name == operand else values.T
    while operation := trace.maker(name):
        move, name, wanted = operation.kind, operation.operands[0], values
        assert isinstance(move, Move)
        values = move.undo(wanted, trace[name])
        move.compute(result := np.empty(wanted.shape), values)
        if (result != wanted).any():
            raise InputError(f"that would change a cell that is fixed: {move.filler.note}.")
    if name in ("X", "y"):
        given = {"X": batch.X.copy(), "y": batch.y.copy()}
        given[name][examples] = values
        return with_examples(batch, **given)
    backprop = trace.backprop
    parts = backprop.split(batch.theta) | {name: values}
    layers = ((parts[each] for each in backprop.parts("Theta{}", gap)) for gap in backprop.gaps)
    return with_weights(batch, [backprop.join(*layer) for layer in layers])


def _written(matrix: Array, corner: tuple[int, int], block: Array) -> Array:
    # A list fits a vector, whichever way it lies.
    if 1 in matrix.shape and 1 in block.shape:
        block = block.reshape((-1, 1) if matrix.shape[1] == 1 else (1, -1))
    top, left = (0, 0) if block.shape == matrix.shape else corner
    result = matrix.copy()
    place = result[top : top + block.shape[0], left : left + block.shape[1]]
    if place.shape != block.shape:
        hint = " Its transpose would fit the whole matrix." * (block.T.shape == matrix.shape)
        raise InputError(
            "the block is {}×{}, but from this cell there is room for {}×{}.{}".format(
                *block.shape, *matrix[top:, left:].shape, hint
            )
        )
    place[...] = block
    return result
