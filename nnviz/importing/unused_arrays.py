"""Makes sure that no array is dropped silently, least of all a layer."""

from collections.abc import Sequence
from itertools import permutations

from nnviz.checking.names import LAMBDA_NAMES, spelling_of
from nnviz.core.errors import InputError, SettingError
from nnviz.core.matrix import Array
from nnviz.importing.array_table import list_example_names
from nnviz.importing.choices import Choices
from nnviz.importing.layer_names import is_vector
from nnviz.importing.names import Arrays
from nnviz.importing.positional import are_chained
from nnviz.importing.sources import Sources
from nnviz.importing.weights import sizes_of
from nnviz.lessons.settings import MAX_LAYERS
from nnviz.text.numbers import listed, shape_text

NO_LAYERS = "none"
WHICH_LAYERS = "Which are the layers, from the input to the output?"
NAMING_ADVICE = "Name data X and y, and weights Theta1, Theta2, … or W1, b1, W2, b2, …"


def select_layers(arrays: Arrays, choices: Choices) -> list[str]:
    """Return the names of the `arrays` that the user has listed as layers."""
    if (names := list(choices.take("layer_order", None))) == [NO_LAYERS]:
        return []
    matrices = [name for name, array in arrays.items() if array.dtype.kind != "U" and array.ndim]
    if not (names and set(names) <= set(matrices) and len(set(names)) == len(names)):
        options = listed(matrices, most=2 * MAX_LAYERS)
        raise SettingError("layer_order", f"must list different matrices of {options}.")
    return names


def ask_about_unused_layers(arrays: Arrays, theta: Sequence[Array], choices: Choices) -> None:
    """Ask, or raise, if one of `arrays` that `theta` lacks could be a layer or its biases."""
    unexplained, sizes = _find_unexplained(arrays, choices.used_arrays), sizes_of(theta)
    vectors = {name: array for name, array in unexplained.items() if is_vector(array)}
    bare_sizes = {len(weights) for weights in theta if not weights[:, 0].any()}
    if biases := {name: vector for name, vector in vectors.items() if vector.size in bare_sizes}:
        raise InputError(
            f"{_format_shapes(biases)} could be the biases of a layer. {NAMING_ADVICE}"
        )
    ends = {sizes[0], sizes[0] + 1, sizes[-1], sizes[-1] + 1}
    layers = {
        name: array
        for name, array in unexplained.items()
        if array.ndim == 2 and (name not in vectors or array.size == sizes[-1])
        if not ends.isdisjoint(array.shape) or len(array) == array.shape[1] in sizes
    }
    if layers and "layer_order" not in choices.given:
        used = listed(choices.in_force.get("layer_order") or sorted(choices.used_arrays))
        choices.ask(
            "layer_order",
            f"{_format_shapes(layers)} could be a layer too, beside {used}. {WHICH_LAYERS}",
        )


def ask_about_unnamed_layers(arrays: Arrays, choices: Choices) -> None:
    """Ask if two of `arrays`, in which no name says weights, could be layers for the data there."""
    unexplained = _find_unexplained(arrays, choices.used_arrays)
    matrices = {name: array for name, array in unexplained.items() if array.ndim == 2}
    data_sizes = {
        size + bias
        for name in choices.used_arrays
        for size in arrays[name].shape
        for bias in (0, 1)
    }
    if any(
        not is_vector(first)
        and not data_sizes.isdisjoint(first.shape)
        and are_chained(first, second)
        for first, second in permutations(matrices.values(), 2)
    ):
        question = f"{_format_shapes(matrices)} could be weights. {WHICH_LAYERS}"
        choices.ask("layer_order", f"{question} If none is, say {NO_LAYERS}.")


def report_unused_arrays(sources: Sources, choices: Choices) -> None:
    """Note each array of `sources` that was not used. Raise if a whole file was not."""
    used = choices.used_arrays | set(LAMBDA_NAMES.split())
    used_files = {file for name, file in sources.file_of_array.items() if name in used}
    unused = {name: array for name, array in sources.arrays.items() if name not in used}
    for file in dict.fromkeys(sources.file_of_array.values()):
        if file not in used_files:
            arrays = {name: unused[name] for name in unused if sources.file_of_array[name] == file}
            raise InputError(
                f"{file}: holds {_format_shapes(arrays)}, which would not be used beside the other "
                f"files. Leave it out, or rename its arrays. {NAMING_ADVICE}"
            )
    if unused:
        choices.note(f"Not used: {listed(list(unused))}.")


def _find_unexplained(arrays: Arrays, used: set[str]) -> Arrays:
    """Leave out data, the steps of a pass, and variants of a used array such as initial_Theta1."""
    examples = list_example_names(arrays)
    example_counts = {max(arrays[name].shape, default=0) for name in examples}
    return {
        name: array
        for name, array in arrays.items()
        if array.dtype.kind == "f" and array.size > 1 and example_counts.isdisjoint(array.shape)
        if name not in examples
        if not any(known in name and arrays[known].size == array.size for known in used)
        if not spelling_of(name) or name.startswith(("out", "hidden", "layer"))
    }


def _format_shapes(arrays: Arrays) -> str:
    return listed([f"{name} ({shape_text(array.shape)})" for name, array in arrays.items()])
