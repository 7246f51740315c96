"""Seeded lessons, and right answers to them in every accepted form. No nnviz maths is used."""

import numpy as np

from nnviz.files.answers import as_answers
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.marking import mark
from tests.helpers import FUNCTION_COMBINATIONS, random_lesson

FUNCTIONS = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(0),
}
SLOPES = {
    "sigmoid": lambda z, a: a * (1 - a),
    "tanh": lambda z, a: 1 - a**2,
    "relu": lambda z, a: (z > 0).astype(z.dtype),
    "linear": lambda z, a: np.ones_like(z),
}


def batch_for(seed):
    """Sizes from 1 to 4, so that many matrices are square and many are vectors."""
    rng = np.random.default_rng(seed)
    functions = FUNCTION_COMBINATIONS[rng.integers(len(FUNCTION_COMBINATIONS))]
    sizes = rng.integers(1, 5, rng.integers(2, 5)).tolist()
    sizes[-1] += "softmax" in functions and sizes[-1] == 1
    m, labelled = int(rng.integers(1, 5)), bool(rng.integers(2)) and sizes[-1] > 1
    settings = {"batch_size": m, "lambda": float(rng.choice([0, 0.7]))}
    count = m + int(rng.integers(2))
    return MiniBatch.of(random_lesson(functions, sizes, count, seed, labelled, **settings))


def worked(batch, noted=lambda values: values, dtype=float, rounds_terms=False):
    """Each step is `noted` down before the next uses it."""
    lesson, m, steps = batch.lesson, len(batch.X), {}
    network, L = lesson.network, lesson.network.depth
    rate = lesson.settings["lambda"] / lesson.data.count
    theta = [None, *(weights.astype(dtype) for weights in batch.theta)]

    def note(name, values):
        steps[name] = noted(np.asarray(values, dtype))
        return steps[name]

    def times(left, right):
        return noted(left[:, :, None] * right[None]).sum(1) if rounds_terms else left @ right

    a = {1: np.vstack([np.ones(m), batch.X.T]).astype(dtype)}
    for n in range(2, L + 1):
        z = note(f"z{n}", times(theta[n - 1], a[n - 1]))
        out = note(f"a{n}", FUNCTIONS[network.activation(n)](z))
        a[n] = np.vstack([np.ones(m, dtype), out])
    Y = np.eye(len(out))[batch.y[:, 0].astype(int)].T if lesson.data.classes else batch.y.T
    costs = (out - Y) ** 2 / 2
    if network.cost != "quadratic":
        # Nobody takes the log of an output that they have rounded to 0.
        inside = np.where((out > 0) & (out < 1), out, FUNCTIONS[network.output](z.astype(float)))
        costs = -Y * np.log(inside) - (network.output == "sigmoid") * (1 - Y) * np.log(1 - inside)
    squares = sum((weights[:, 1:] ** 2).sum() for weights in theta[1:])
    note("J", noted(costs).sum() / m + rate / 2 * squares)
    for n in range(L, 1, -1):
        G = noted(out - Y if n == L else times(theta[n].T, steps[f"delta{n + 1}"])[1:])
        if n < L or network.cost == "quadratic":
            G = G * noted(SLOPES[network.activation(n)](steps[f"z{n}"], steps[f"a{n}"]))
        note(f"delta{n}", G)
    for n in range(1, L):
        Delta = note(f"Delta{n}", times(steps[f"delta{n + 1}"], a[n].T))
        grad = note(f"grad{n}", Delta / m + rate * theta[n] * (np.arange(len(a[n])) > 0))
        note(f"Theta{n}_new", theta[n] - lesson.settings["eta"] * grad)
    return steps


def to_digits(digits):
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"))


PRECISIONS = {
    "float64": worked,
    "float32": lambda batch: worked(batch, dtype=np.float32),
    "printed": lambda batch: {name: each.round(4) for name, each in worked(batch).items()},
    "2 decimals by hand": lambda batch: worked(batch, lambda values: values.round(2)),
    "3 decimals by hand": lambda batch: worked(batch, lambda values: values.round(3)),
    "each term rounded": lambda batch: worked(batch, lambda v: v.round(4), rounds_terms=True),
    "3 digits by hand": lambda batch: worked(batch, to_digits(3)),
}


def split(name):
    stem = name.removesuffix("_new").rstrip("0123456789")
    return stem, int(name.removesuffix("_new")[len(stem) :] or 0)


def in_rows(steps):
    return {n: v.T if split(n)[0] in ("z", "a", "delta") else v for n, v in steps.items()}


def exercise_4(steps):
    names, L = {"delta": "d{}", "grad": "Theta{}_grad"}, max(split(n)[1] for n in steps)
    answers = {}
    for name, values in in_rows(steps).items():
        stem, layer = split(name)
        if stem == "a" and layer < L and f"z{layer + 1}" in steps:
            values = np.c_[np.ones(len(values)), values].astype(values.dtype)
        answers[names[stem].format(layer) if stem in names else name] = values
    return answers


def w_and_b(steps, turned=False):
    answers = {}
    for name, values in (in_rows(steps) if turned else steps).items():
        stem, layer = split(name)
        if stem in ("grad", "Theta"):
            W, b = (
                f"d{letter}{layer}" if stem == "grad" else f"{letter}{layer}" for letter in "Wb"
            )
            answers[W] = values[:, 1:].T if turned else values[:, 1:]
            answers[b] = values[:, 0] if turned else values[:, :1]
        elif stem != "Delta":
            short = {"z": "Z", "a": "A", "delta": "dZ"}
            answers[f"{short[stem]}{layer - 1}" if layer else "cost"] = values
    return answers


def unrolled(steps, order):
    grads = [values.ravel(order) for name, values in steps.items() if name.startswith("grad")]
    rest = {name: values for name, values in steps.items() if not name.startswith("grad")}
    return rest | ({"grad": np.concatenate(grads)} if grads else {})


LAYOUTS = {
    "columns": dict,
    "rows": in_rows,
    "exercise 4": exercise_4,
    "W and b": w_and_b,
    "X @ W": lambda steps: w_and_b(steps, turned=True),
    "unrolled in Octave": lambda steps: unrolled(steps, "F"),
    "unrolled in NumPy": lambda steps: unrolled(steps, "C"),
}
SHARES = {
    "all": lambda name, rng: True,
    "gradients": lambda name, rng: name.startswith("grad"),
    "J": lambda name, rng: name == "J",
    "some": lambda name, rng: name == "grad1" or rng.random() < 0.4,
}


def any_form(batch, rng):
    """Its description, the steps that the learner hands in, and the way to lay them out."""
    form = [rng.choice(list(table)).item() for table in (PRECISIONS, SHARES, LAYOUTS)]
    if form[1] == "some" and "unrolled" in form[2]:
        form[1] = "all"
    steps = PRECISIONS[form[0]](batch)
    return form, {n: v for n, v in steps.items() if SHARES[form[1]](n, rng)}, LAYOUTS[form[2]]


def spoiled(steps, rng, precision):
    """One answer has a random error of 20% to 100% of its size: in a cell, in all, or a factor.

    The error is drawn again if it changes nothing, as a factor of zeros or a lost digit does.
    """
    while True:
        name, wrong = draw_error(steps, rng, precision)
        if not np.allclose(wrong, steps[name], rtol=1e-3, atol=0):
            return steps | {name: wrong}


def draw_error(steps, rng, precision):
    name = rng.choice(list(steps)).item()
    values, how = np.atleast_2d(steps[name]).astype(float), rng.integers(3)
    size = rng.uniform(0.2, 1) * rng.choice([-1, 1])
    noise = rng.choice([-1, 1], values.shape) * rng.uniform(0.2, 1, values.shape)
    if how == 0:
        noise = size * (np.arange(values.size) == rng.integers(values.size)).reshape(values.shape)
    wrong = values * (1 + size) if how == 2 else values + noise * (abs(values).max() or 1)
    decimals = {"float64": 16, "float32": 16, "2 decimals by hand": 2, "3 decimals by hand": 3}
    return name, wrong.round(decimals.get(precision, 4))


def marked(batch, answers):
    return mark(batch, as_answers(answers))
