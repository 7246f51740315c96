"""Lays out a network's weights as Θ. If the shapes allow two networks, it asks which."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from nnviz.core.errors import InputError, SettingError
from nnviz.core.matrix import Array
from nnviz.core.network import Network
from nnviz.files.lesson_fields import are_equal
from nnviz.importing.choices import Choices
from nnviz.importing.layer_names import (
    THETA,
    bias_names,
    is_order_named,
    is_vector,
    keeps_numbered_order,
    layer_of,
)
from nnviz.importing.names import Arrays, words_of
from nnviz.lessons.lesson import MAX_WEIGHTS
from nnviz.lessons.settings import MAX_LAYERS, MAX_UNITS
from nnviz.text.numbers import listed, shape_text

USUAL_ENDS = ((784, 10), (400, 10))
MAX_PERMUTED_LAYERS = 7
ORDERS = ("rows", "columns")


class Stack(NamedTuple):
    """One way to read the matrices. `hold_biases` says that each has them first, as Θ does."""

    names: tuple[str, ...]
    order: str
    hold_biases: bool


def read_theta(
    arrays: Arrays, names: list[str], usual_order: str, is_matlab: bool, choices: Choices
) -> list[Array]:
    """Return Θ from the `arrays` with these `names`.

    `usual_order` is that of the file's format, if it has one.
    """
    _refuse_other_networks(names, arrays)
    shapes = [np.atleast_2d(arrays[name]).shape for name in names]
    has_w_too = any(words_of(name) == ["w"] for name in arrays)  # as nnviz's own export has
    fit_whole = has_w_too or (len(names) > 1 and _follow(shapes, with_biases=True))
    are_whole = THETA.fullmatch(names[0]) and fit_whole
    biases = [] if are_whole else bias_names(arrays, names)
    choices.used_arrays.update(names, biases)
    is_numbered = re.search(r"\d|\.weight", names[0]) and "params" not in names[0]
    if len(names) == 1 and is_vector(arrays[names[0]]) and not (biases or is_numbered):
        theta = _rolled_up(names[0], arrays[names[0]].ravel(), is_matlab, choices)
    else:
        theta = _Layers(arrays, names, biases).theta(usual_order, choices)
    for number, weights in enumerate(theta, 1):
        if not np.isfinite(weights).all():
            raise InputError(f"weight matrix {number} holds NaN or infinity, as after diverging.")
    for units in sizes_of(theta):
        if not 1 <= units <= MAX_UNITS:
            raise InputError(f"a layer has {units:,} units, but must have 1 to {MAX_UNITS:,}.")
    if len(theta) == 1 and "layers" not in choices.in_force:
        choices.note("There is one Θ, and so no hidden layer. Files with one Θ each open together.")
    return [np.array(weights, np.float64, order="C") for weights in theta]


def sizes_of(theta: Sequence[Array]) -> tuple[int, ...]:
    return (theta[0].shape[1] - 1, *map(len, theta))


def _refuse_other_networks(names: list[str], arrays: Arrays) -> None:
    if (count := sum(arrays[name].size for name in names)) > MAX_WEIGHTS:
        raise InputError(f"has {count:,} weights, but the limit is {MAX_WEIGHTS:,}.")
    if len(names) >= MAX_LAYERS:
        raise InputError(f"has {len(names) + 1} layers, but the limit is {MAX_LAYERS}.")
    for name, array in arrays.items():
        is_scale = name.endswith(".weight") and array.ndim == 1  # as of a layer norm
        if "running_mean" in name or is_scale or (name in names and array.ndim > 2):
            raise InputError(f"{name} is of no fully connected layer, and nnviz has only those.")
    if re.fullmatch(r"(?i).*theta_?([2-9]|\d\d)", names[0]):
        raise InputError(f"holds {names[0]}, but not the Θ before it. Open their files together.")


def _follow(shapes: Sequence[tuple[int, ...]], with_biases: bool) -> bool:
    return all(after[1] == before[0] + with_biases for before, after in pairwise(shapes))


def _infer_usual_order(stacks: Sequence[Stack]) -> str:
    """Return the order that the names of the `stacks` stand for, or "" if they leave it open."""
    names = stacks[0].names
    if all(name.endswith(".weight") for name in names):  # PyTorch
        return "rows"
    if all("kernel" in words_of(name) for name in names):  # Keras and Flax
        return "columns"
    is_plain_theta = any(stack.hold_biases and stack.order == "rows" for stack in stacks)
    return "rows" if THETA.fullmatch(names[0]) and is_plain_theta else ""


class _Layers:
    def __init__(self, arrays: Arrays, names: list[str], biases: list[str]) -> None:
        self._arrays, self._names = arrays, tuple(names)
        by_layer = {layer_of(name): name for name in biases}
        pairs = {name: by_layer[layer_of(name)] for name in names if layer_of(name) in by_layer}
        if len(pairs) < len(biases) == len(names):
            pairs = dict(zip(names, biases, strict=True))
        elif len(pairs) < len(biases):
            loose = listed([name for name in biases if name not in pairs.values()])
            raise InputError(f"it is not clear which layer has {loose}. Name them W1, b1, W2, …")
        self._biases = {name: arrays[bias].ravel() for name, bias in pairs.items()}

    def theta(self, usual_order: str, choices: Choices) -> list[Array]:
        stacks = self._fitting(choices)
        usual_order = usual_order or _infer_usual_order(stacks)
        orders = {stack.order: stack for stack in reversed(stacks)}
        ways = [self._joined(stack) for stack in orders.values()]
        if not (usual_order or are_equal(ways[0], ways[-1])):
            each = " or ".join(f"in {order} ({self._sizes(orders[order])})" for order in ORDERS)
            order = choices.ask(
                "weight_order", f"The sizes fit either way. Do a unit’s weights lie {each}?"
            )
        else:
            order = choices.take(
                "weight_order", usual_order if usual_order in orders else stacks[0].order
            )
        if order not in orders:
            raise SettingError("weight_order", f"the sizes do not fit by {order}.")
        sequences = list(dict.fromkeys(each.names for each in stacks if each.order == order))
        if len(sequences) > 1:
            each = " or as ".join(map(", ".join, sequences[:3]))
            choices.ask("layer_order", f"The layers fit as {each}. Which is their order?")
        stack = orders[order]
        position = "first"
        if stack.hold_biases and THETA.fullmatch(stack.names[0]):
            position = choices.take("bias_position", "first")
        elif stack.hold_biases:
            question = (
                "Each matrix holds its biases too. Is a unit’s bias its first or last weight?"
            )
            position = choices.ask("bias_position", question)
        where = f", and its bias {position} in it" if stack.hold_biases else ""
        choices.note(
            f"Read from {listed(stack.names)}, with a {order[:-1]} for each unit fed{where}."
        )
        if bare := [
            name for name in stack.names if name not in self._biases and not stack.hold_biases
        ]:
            choices.note(f"There are no biases for {listed(bare)}, so those are 0.")
        return [np.roll(weights, position == "last", axis=1) for weights in self._joined(stack)]

    def _fitting(self, choices: Choices) -> list[Stack]:
        """Names that give each layer its own place are believed. Others are tried in any order."""
        names = choices.take("layer_order", None)
        is_told = is_order_named(self._names)
        stacks = list(self._stacks(self._names)) if names or is_told else []
        is_one_series = is_told and len({tuple(words_of(name)) for name in self._names}) == 1
        if not (stacks or names or is_one_series):
            if len(self._names) > MAX_PERMUTED_LAYERS:
                layers = listed(self._names, most=MAX_LAYERS)
                choices.ask("layer_order", f"The layers are {layers}. Which is their order?")
            sequences = filter(keeps_numbered_order, permutations(self._names))
            stacks = [stack for sequence in sequences for stack in self._stacks(sequence)]
        if not stacks:
            sizes = [
                f"{name} ({shape_text(self._arrays[name].shape)})" for name in names or self._names
            ]
            raise InputError(
                f"{listed(sizes)} do not form one fully connected network: each matrix needs a "
                "column for every row of the one before, and a bias for each row. Biases are "
                "paired with weights by name, as b1 with W1."
            )
        choices.in_force["layer_order"] = stacks[0].names
        return stacks

    def _stacks(self, names: tuple[str, ...]) -> Iterator[Stack]:
        is_theta = bool(THETA.fullmatch(names[0]))
        for hold_biases in [False] if self._biases else [is_theta, not is_theta]:
            for order in ORDERS:
                shapes = [self._matrix(name, order).shape for name in names]
                biases = (self._biases.get(name, np.zeros(1)).size for name in names)
                fit = (size in (1, rows) for size, (rows, _) in zip(biases, shapes, strict=True))
                if _follow(shapes, hold_biases) and all(fit):
                    yield Stack(names, order, hold_biases)

    def _matrix(self, name: str, order: str) -> Array:
        array = self._arrays[name]
        return np.atleast_2d(array if order == "rows" else array.T)

    def _joined(self, stack: Stack) -> list[Array]:
        matrices = {name: self._matrix(name, stack.order) for name in stack.names}
        if stack.hold_biases:
            return list(matrices.values())
        return [
            np.column_stack([np.broadcast_to(self._biases.get(name, 0), len(weights)), weights])
            for name, weights in matrices.items()
        ]

    def _sizes(self, stack: Stack) -> str:
        return "-".join(map(str, sizes_of(self._joined(stack))))


def _rolled_up(name: str, vector: Array, is_matlab: bool, choices: Choices) -> list[Array]:
    fitting = [
        f"{inputs}, {hidden}, {outputs}"
        for inputs, outputs in USUAL_ENDS
        for hidden, rest in [divmod(vector.size - outputs, inputs + 1 + outputs)]
        if hidden > 0 and not rest
    ]
    hint = f" {' or '.join(fitting)} would fit." * bool(fitting)
    held = f"{name} is one vector of {vector.size:,} weights"
    network = Network(choices.ask("layers", f"{held}. What are the layer sizes?{hint}"))
    if network.weight_count != vector.size:
        raise SettingError(
            "layers", f"these have {network.weight_count:,} weights, but {held}.{hint}"
        )
    if is_matlab:
        order = choices.take("weight_order", "columns")
    else:
        order = choices.ask("weight_order", "Was each Θ unrolled by rows, or by columns?")
    choices.note(f"Each Θ is taken from {name} by {order}, with the biases in its first column.")
    pieces = np.split(vector, np.cumsum([rows * columns for rows, columns in network.theta_shapes]))
    return [
        piece.reshape(shape, order="C" if order == "rows" else "F")
        for piece, shape in zip(pieces, network.theta_shapes, strict=False)
    ]
