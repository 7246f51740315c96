"""Random lessons, and a second implementation of the cost that shares no code with nnviz."""

import itertools
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from nnviz.core.activations import HIDDEN_NAMES
from nnviz.core.costs import COSTS
from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import parse_lesson
from nnviz.lessons.mini_batch import MiniBatch

FUNCTION_COMBINATIONS = [(hidden, *pair) for hidden in HIDDEN_NAMES for pair in COSTS]

SMALLEST_LESSON = {
    "format": 1,
    "theta": [[[0.4, 0.1], [0.3, 0.2]], [[0.7, 0.5, 0.6]]],
    "X": [[0.13], [0.42]],
    "Y": [[0.9], [0.23]],
}

TEXTBOOK = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.where(z > 0, z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}


def random_lesson(functions, sizes, count, seed=0, labelled=False, **settings):
    rng = np.random.default_rng(seed)
    fields = dict(zip(("hidden", "output", "cost"), functions, strict=True))
    fields["theta"] = [
        rng.normal(scale=0.5, size=(units_out, 1 + units_in)).tolist()
        for units_in, units_out in itertools.pairwise(sizes)
    ]
    fields["X"] = rng.normal(size=(count, sizes[0])).tolist()
    if labelled:
        fields["y"] = rng.integers(sizes[-1], size=count).tolist()
        fields["classes"] = list(range(sizes[-1]))
    else:
        Y = rng.uniform(0.1, 0.9, size=(count, sizes[-1]))
        fields["Y"] = (Y / Y.sum(1, keepdims=True) if "softmax" in functions else Y).tolist()
    return parse_lesson({"format": 1, **fields, **settings})


@st.composite
def lessons(draw, functions, scales=(1,)):
    """Small networks of any depth, with every setting that changes the list of operations."""
    sizes = draw(st.lists(st.integers(1, 4), min_size=2, max_size=4))
    m, spare = draw(st.integers(1, 4)), draw(st.integers(0, 2))
    settings = {
        "batch_size": m,
        "eta": 0.05,
        "lambda": draw(st.sampled_from([0, 0.7])),
        "biases": draw(st.sampled_from(["learned", "frozen"])),
    }
    seed, labelled = draw(st.integers(0, 10**6)), draw(st.booleans())
    lesson = random_lesson(functions, sizes, m + spare, seed, labelled, **settings)
    scale = draw(st.sampled_from(scales))
    return replace(lesson, theta=[*lesson.theta[:-1], lesson.theta[-1] * scale])


def first_trace(lesson, notation="theta"):
    return MiniBatch.of(lesson).trace(NOTATIONS[notation])


def traces(lesson):
    batch = MiniBatch.of(lesson)
    while True:
        yield (trace := batch.trace())
        batch = batch.following(trace.theta_after)


def textbook_cost(lesson, theta, X, Y):
    """J, one example at a time, for X and Y with one example per row."""
    network, total = lesson.network, 0.0
    for a, target in zip(X, Y, strict=True):
        for layer, weights in enumerate(theta, 1):
            function = network.output if layer == len(theta) else network.hidden
            a = TEXTBOOK[function](weights[:, 0] + weights[:, 1:] @ a)
        if network.cost == "quadratic":
            total += ((a - target) ** 2).sum() / 2
        elif network.output == "softmax":
            total -= (target * np.log(a)).sum()
        else:
            total -= (target * np.log(a) + (1 - target) * np.log(1 - a)).sum()
    squares = sum((weights[:, 1:] ** 2).sum() for weights in theta)
    return total / len(X) + lesson.settings["lambda"] / (2 * lesson.data.count) * squares
