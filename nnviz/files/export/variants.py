"""Copies of a lesson with other numbers, which are easy to work with by hand."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

import numpy as np

from nnviz.core.matrix import Array
from nnviz.data.dataset import GivenData
from nnviz.lessons.lesson import DEFAULTS, Lesson
from nnviz.lessons.mini_batch import MiniBatch

TENTHS = [tenths / 10 for tenths in range(-10, 11) if tenths]
REAL_TARGETS = [tenths / 10 for tenths in range(1, 10)]
KINK = 1e-4  # nearer to 0 than this, rounding decides ReLU's slope


def variants_of(batch: MiniBatch) -> Iterator[MiniBatch]:
    """Without end. No two share their weights, nor their inputs unless X is a single number."""
    # Unlike NumPy's generators, Random.random gives the same stream in every version.
    rng = Random(batch.lesson.settings["seed"])
    seen: set[tuple[str, bytes]] = set()
    for number in count(1):
        while True:
            variant = _drawn(batch, rng, f"{batch.lesson.title}, variant {number}")
            marks = {("theta", np.concatenate(variant.theta, axis=None).tobytes())}
            marks |= {("X", variant.X.tobytes())} if variant.X.size > 1 else set()
            if seen.isdisjoint(marks) and _is_fair(variant):
                break
        seen |= marks
        yield variant


def _drawn(batch: MiniBatch, rng: Random, title: str) -> MiniBatch:
    lesson, network = batch.lesson, batch.lesson.network
    theta = [_pick(rng, TENTHS, shape) for shape in network.theta_shapes]
    data = GivenData(_pick(rng, TENTHS, batch.X.shape), _targets(batch, rng), lesson.data.classes)
    settings = {key: lesson.settings[key] for key in ("layers", *DEFAULTS)}
    return MiniBatch.of(Lesson.create(title, data, settings, theta))


def _targets(batch: MiniBatch, rng: Random) -> Array:
    data = batch.lesson.data
    if data.classes:
        return _pick(rng, range(data.outputs), batch.y.shape)
    is_binary = np.isin(batch.y, (0, 1)).all()
    is_one_hot = is_binary and data.outputs > 1 and (batch.y.sum(axis=1) == 1).all()
    if is_one_hot or batch.lesson.network.output == "softmax":
        one_hot: Array = np.eye(data.outputs)[_pick(rng, range(data.outputs), (len(batch.y),))]
        return one_hot
    return _pick(rng, (0.0, 1.0) if is_binary else REAL_TARGETS, batch.y.shape)


def _pick(rng: Random, options: Sequence[float], shape: tuple[int, ...]) -> Array:
    picks = [options[int(rng.random() * len(options))] for _ in np.ndindex(shape)]
    return np.reshape(picks, shape)


def _is_fair(variant: MiniBatch) -> bool:
    """The examples are not all of one class. No ReLU sits on its kink, and no layer of them is
    silent, which would leave only zeros.
    """
    network, trace = variant.lesson.network, variant.trace()
    if (
        len(variant.y) > 1
        and len(variant.lesson.data.class_names or ()) > 1
        and (variant.y == variant.y[0]).all()
    ):
        return False
    sums = (trace[f"z{layer}"] for layer in range(2, network.depth) if network.hidden == "relu")
    return all(abs(z).min() >= KINK and z.max() > 0 for z in sums)
