"""Which arrays are a network's weights and biases, and what their names say of their order."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations, pairwise
from statistics import mean

from nnviz.core.matrix import Array
from nnviz.importing.names import Arrays, natural, words_of

THETA = re.compile(r"(.*?)theta_?(\d*)", re.IGNORECASE)
_UNROLLED = re.compile(r"(nn_?)?param(eter)?s", re.IGNORECASE)
_SHORT = re.compile(r"([wb])(in|hid|out|[ihoxy]{1,2})")  # such as wih, who and bout
_MODULE_PARAMETER = re.compile(r"(?<!grad)(?<!grads)[./](weight|kernel|bias)(:0)?$")
WEIGHT_WORDS = {"weight", "weights", "kernel", "coef", "coefs", "w", "syn", "theta"}
BIAS_WORDS = {"bias", "biases", "intercept", "intercepts", "b"}
OTHER_WORDS = {"d", "grad", "delta", "nabla", "new", "initial", "decay", "sample", "class"}
# How far along the network a word puts a layer. Any other is in the middle.
DEPTHS = {
    **dict.fromkeys(("input", "in", "i", "x", "encoder", "enc", "first"), 0),
    **dict.fromkeys(("hidden", "hid", "h"), 1),
    **dict.fromkeys(("output", "out", "o", "y", "decoder", "dec", "classifier", "head"), 2),
    **dict.fromkeys(("final", "last"), 2),
}


def weight_names(arrays: Arrays, unnamed: Collection[str]) -> list[str]:
    """Return the weights among `arrays`, in their likely order.

    Of several sets of Θ, the one with the plainest name is taken. If no name says that it is of
    weights, those in `unnamed` are judged by their shapes.
    """
    names = [
        name
        for name in sorted(arrays, key=place_of)
        if arrays[name].dtype.kind != "U" and not name.endswith(".bias")
    ]
    if thetas := [match for match in map(THETA.fullmatch, names) if match]:
        plainest = min((not match[2], len(match[1]), match[1]) for match in thetas)
        return [each[0] for each in thetas if (not each[2], len(each[1]), each[1]) == plainest]
    if named := _with_words(names, WEIGHT_WORDS) or list(filter(_UNROLLED.fullmatch, names))[:1]:
        return named
    names = [name for name in names if name in unnamed]
    matrices = [name for name in names if not is_vector(arrays[name])]
    if 2 * sum(arrays[name].ndim == 1 for name in names) == len(names) > 2:  # as Keras lists them
        matrices = [name for name in names if arrays[name].ndim > 1]
    elif len(names) == 2 * len(matrices) + 2 > 2:  # one output, and biases as rows or columns
        matrices = names[::2]
    if len(arrays) == len(names) == 1 and not matrices and "idx1" not in names[0]:
        return names
    sides = [set(arrays[name].shape) for name in matrices if arrays[name].ndim == 2]
    stems = {tuple(words_of(name)) for name in matrices}
    are_data = len(names) == 2 == len(sides) and len(arrays[names[0]]) == len(arrays[names[1]])
    return matrices if len(sides) == len(matrices) > 1 == len(stems) and not are_data else []


def bias_names(arrays: Arrays, weights: Sequence[str]) -> list[str]:
    """Beside weights with no telling names, they are the other vectors."""
    others = [name for name in sorted(arrays, key=place_of) if name not in weights]
    vectors = [name for name in others if is_vector(arrays[name])]
    if any(WEIGHT_WORDS.intersection(_words(name)) for name in weights):
        layers = set(map(layer_of, weights))
        other_layers = {layer_of(name) for name in others if name not in vectors} - layers
        usual = [
            name for name in _with_words(vectors, BIAS_WORDS) if layer_of(name) not in other_layers
        ]
        return [
            name
            for name in vectors
            if name in usual or (BIAS_WORDS.intersection(_words(name)) and layer_of(name) in layers)
        ]
    return [name for name in others if words_of(name) == words_of(weights[0])]


def place_of(name: str) -> tuple[float, list[int], object]:
    depths = [DEPTHS[word] for word in _words(name) if word in DEPTHS]
    return mean(depths or [1]), list(map(int, re.findall(r"\d{1,9}", name))), natural(name)


def is_order_named(names: Sequence[str]) -> bool:
    """Return whether each of the sorted `names` says that it comes after the one before.

    So do fc2 after fc1, and output after hidden; but not layer1 after fc.
    """
    for before, after in pairwise(names):
        (depth, numbers, _), (next_depth, next_numbers, _) = place_of(before), place_of(after)
        words, next_words = _words(before), _words(after)
        # Keras calls its first layer dense, and the next dense_1.
        is_counted = words == next_words and (
            len(numbers) == len(next_numbers) or "kernel" in words
        )
        is_contradicted = words[:1] == next_words[:1] and next_numbers < numbers
        if is_contradicted or not (depth < next_depth or (is_counted and numbers < next_numbers)):
            return False
    return True


def keeps_numbered_order(names: Sequence[str]) -> bool:
    """Return whether each series in `names`, such as fc1, fc2 and fc3, counts up."""
    return not any(
        _words(before) == _words(after) and [] < place_of(after)[1] < place_of(before)[1]
        for before, after in combinations(names, 2)
    )


def layer_of(name: str) -> tuple[object, ...]:
    """What a layer's weights and its biases have in common."""
    words = [word for word in _words(name) if word not in WEIGHT_WORDS | BIAS_WORDS]
    return (*words, *place_of(name)[1])


def is_vector(array: Array) -> bool:
    return max(array.shape, default=1) == array.size


def _with_words(names: Sequence[str], wanted: set[str]) -> list[str]:
    """A module's parameter, such as class_head.weight, counts whatever the module is called."""
    return [
        name
        for name in names
        if (own := set(_words(name))) & wanted
        if not own & OTHER_WORDS or _MODULE_PARAMETER.search(name)
    ]


def _words(name: str) -> list[str]:
    words: list[str] = []
    for word in words_of(name):
        short = _SHORT.fullmatch(word)
        words += [short[1], *([short[2]] if short[2] in DEPTHS else short[2])] if short else [word]
    return words
