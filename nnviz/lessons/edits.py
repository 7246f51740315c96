"""What a learner can change. Each edit gives a new mini-batch, or raises and changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from string import ascii_uppercase

import numpy as np

from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, GivenData
from nnviz.lessons.lesson import MAX_BATCH_VALUES, Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.settings import MAX_LAYERS, MAX_UNITS, whole

MAX_ADDED_EXAMPLES = 10_000
NEW_LAYER_UNITS = 3


def with_settings(batch: MiniBatch, settings: Mapping[str, object]) -> MiniBatch:
    """A new seed or start draws new weights. Anything else goes on with the present ones."""
    if "seed" in settings or "start" in settings:
        start = {"start": batch.lesson.settings["start"]}
        return MiniBatch.of(batch.lesson.changed({**start, **settings}))
    lesson = batch.lesson.changed(settings)
    if lesson.settings == batch.lesson.settings:
        return batch
    if lesson.batch_size != batch.lesson.batch_size:
        return MiniBatch.of(lesson, batch.number, batch.theta)
    return replace(batch, lesson=lesson)


def with_weights(batch: MiniBatch, theta: Sequence[Array]) -> MiniBatch:
    """Before the first update, these are the lesson's start weights too."""
    lesson = replace(batch.lesson, theta=theta) if batch.number == 1 else batch.lesson
    return replace(batch, lesson=lesson, theta=theta)


def with_examples(batch: MiniBatch, X: Array, y: Array) -> MiniBatch:
    """Typed examples change for good. A data set's change in this mini-batch alone."""
    lesson = batch.lesson
    if isinstance(lesson.data, GivenData):
        all_X, all_y = lesson.data.training().select(np.arange(lesson.data.count))
        all_X[batch.rows], all_y[batch.rows] = X, y
        lesson = _rebuilt(lesson, GivenData(all_X, all_y, lesson.data.classes), lesson.theta)
    return replace(batch, lesson=lesson, X=X, y=y)


def with_example_count(batch: MiniBatch, wanted: object) -> MiniBatch:
    """New examples have random inputs and the last one's target. The last ones go first."""
    lesson, data = batch.lesson, batch.lesson.data
    total = whole(1, max(MAX_ADDED_EXAMPLES, data.count), wanted)
    X, y = data.training().select(np.minimum(np.arange(total), data.count - 1))
    X[data.count :] = _random_inputs(lesson, X.shape)[data.count :]
    size = total if lesson.batch_size == data.count else min(lesson.batch_size, total)
    lesson = _rebuilt(lesson, GivenData(X, y, data.classes), lesson.theta, batch_size=size)
    return MiniBatch.of(lesson, batch.number, batch.theta)


def with_hidden_layers(batch: MiniBatch, wanted: object) -> MiniBatch:
    """Layers come and go just before the output."""
    inputs, *hidden, outputs = batch.lesson.network.sizes
    number = whole(0, MAX_LAYERS - 2, wanted)
    hidden += (hidden[-1:] or [NEW_LAYER_UNITS]) * number
    return _with_sizes(batch, (inputs, *hidden[:number], outputs))


def with_units(batch: MiniBatch, layer: int, wanted: object) -> MiniBatch:
    sizes = list(batch.lesson.network.sizes)
    sizes[layer - 1] = whole(1, MAX_UNITS, wanted)
    return _with_sizes(batch, tuple(sizes))


def _with_sizes(batch: MiniBatch, sizes: tuple[int, ...]) -> MiniBatch:
    """Every weight that still has a place is kept, and the new ones are drawn."""
    old = batch.lesson
    data = _resized_data(old, sizes[0], sizes[-1]) if isinstance(old.data, GivenData) else old.data
    drawn = _rebuilt(old, data, None, layers=sizes)
    fresh = drawn.start_theta()
    if isinstance(data, GivenData):
        fresh = [weights.round(2) for weights in fresh]  # easier to follow by hand
    lesson = replace(drawn, theta=_overlaid(fresh, old.start_theta()))
    theta = _overlaid(fresh, batch.theta)
    if data is old.data:
        return replace(batch, lesson=lesson, theta=theta)
    return MiniBatch.of(lesson, batch.number, theta)


def _overlaid(fresh: Sequence[Array], kept: Sequence[Array]) -> list[Array]:
    result = [weights.copy() for weights in fresh]
    for new, old in [*zip(result[:-1], kept[:-1], strict=False), (result[-1], kept[-1])]:
        rows, columns = np.minimum(new.shape, old.shape)
        new[:rows, :columns] = old[:rows, :columns]
    return result


def _resized_data(lesson: Lesson, inputs: int, outputs: int) -> GivenData:
    data, examples = lesson.data, lesson.data.training()
    if data.count * (inputs + outputs) > MAX_BATCH_VALUES:
        raise InputError(f"the examples would hold over {MAX_BATCH_VALUES:,} numbers, the limit.")
    X = _random_inputs(lesson, (data.count, inputs))
    X[:, : data.inputs] = examples.features[:, :inputs]
    if not data.classes:
        Y = np.pad(examples.targets, ((0, 0), (0, max(0, outputs - data.outputs))))
        return GivenData(X, Y[:, :outputs], None)
    for row in np.flatnonzero(examples.targets >= outputs)[:1]:
        label = data.classes[int(examples.targets[row, 0])]
        raise InputError(f"example {row + 1} has the label {label}. Give it another label first.")
    return GivenData(X, examples.targets, _class_names(data.classes, outputs))


def _class_names(classes: tuple[str, ...], wanted: int) -> tuple[str, ...]:
    numbers = map(str, count(0 if "0" in classes else 1))
    names = numbers if classes[-1].isdecimal() else chain(ascii_uppercase, numbers)
    taken = set(classes)
    unused = (name for name in names if name not in taken)
    return tuple(islice(chain(classes, unused), wanted))


def _random_inputs(lesson: Lesson, shape: tuple[int, ...]) -> Array:
    rng = np.random.default_rng([lesson.settings["seed"], *shape])
    return rng.uniform(-1, 1, shape).round(1)


def _rebuilt(
    lesson: Lesson, data: Dataset, theta: Sequence[Array] | None, **settings: object
) -> Lesson:
    return Lesson.create(lesson.title, data, lesson.settings | settings, theta, lesson.note)
