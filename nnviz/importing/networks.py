"""A network for data that comes without one, and data for weights that come without any."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nnviz.core.costs import costs_for
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, GivenData
from nnviz.data.mnist import Mnist
from nnviz.data.own import OwnData
from nnviz.importing.choices import Choices
from nnviz.importing.digits import accuracy, could_read_digits, digits_for, shares_by_activation
from nnviz.importing.weights import sizes_of
from nnviz.lessons.lesson import DATA_SET_BATCH_SIZE, MAX_BATCH_VALUES, Lesson
from nnviz.lessons.settings import POINT_SETTINGS
from nnviz.text.numbers import counted, listed

MADE_UP_EXAMPLES = 3


def settings_of(lesson: Lesson) -> dict[str, Any]:
    """Those that make sense with other data."""
    return {key: each for key, each in lesson.settings.items() if key not in POINT_SETTINGS}


def lesson_for_data(data: OwnData, base: Lesson | None, choices: Choices) -> Lesson:
    is_small = data.count * data.inputs < 200_000
    settings: dict[str, Any] = {
        "layers": (0, 6 if data.inputs <= 8 else 16 if is_small else 30, 0),
        "hidden": "tanh",
        "output": "softmax" if data.classes else "sigmoid",
        "start": "scaled",
        "eta": 0.1 if is_small else 0.03,
        "epochs": 2000 if data.count < 20 else 100 if is_small else 30,
    }
    if base:
        settings = settings_of(base)
    if not (data.classes or _are_zeros_and_ones(data)):
        settings |= {"output": "linear", "cost": "quadratic"}
        settings["eta"] = settings["eta"] if base else 0.01
    sizes = (data.inputs, *settings["layers"][1:-1], data.outputs)
    size = min(settings.get("batch_size", DATA_SET_BATCH_SIZE), data.count)
    theta = base.theta if base and base.network.sizes == sizes else None
    if base and base.theta and not theta:
        choices.note(
            f"The weights of “{base.title}” do not fit this data, so random ones are used."
        )
    settings |= {"layers": sizes, "batch_size": size}
    return Lesson.create(data.name, data, settings, theta, _about(data, choices))


def lesson_for_weights(
    name: str,
    theta: Sequence[Array],
    data: Dataset | None,
    at_hand: Lesson | None,
    said: Mapping[str, Any],
    choices: Choices,
) -> Lesson:
    """`said` has the settings that are known from elsewhere."""
    sizes = sizes_of(theta)
    # Only a file's own test set, or MNIST's, is known to be new to the weights.
    is_test_unseen = bool(data) and choices.given.keys().isdisjoint(("test_share", "shared_rows"))
    if not data and at_hand and _fits(at_hand.data, sizes) and not isinstance(at_hand.data, Mnist):
        data = at_hand.data
        choices.note(f"The examples are those of the lesson “{at_hand.title}”.")
    on_digits = not data and could_read_digits(sizes)
    if "hidden" in {*said, *choices.given} or len(theta) == 1:
        hidden = choices.take("hidden", said.get("hidden", "sigmoid"))
    else:
        hint = f" {shares_by_activation(theta)}" if on_digits else ""
        question = f"The file does not name the hidden units’ activation.{hint} Which is it?"
        hidden = choices.ask("hidden", question)
    settings = {"eta": 0.1, **said, "layers": sizes, "hidden": hidden}
    settings |= _output_and_cost(settings, data, choices)
    assumed = {"cost": f"the {settings['cost']} cost", "eta": f"η = {settings['eta']:g}"}
    if unstated := [text for key, text in assumed.items() if key not in {*said, *choices.given}]:
        choices.note(f"Assumed for training, as the file does not say: {listed(unstated)}.")
    if on_digits:
        data = digits_for(theta, hidden, choices)
    is_made_up = not data
    data = _fitted(data, sizes, choices) if data else _made_up(sizes, choices)
    # With no test set, the weights are there to check a pass over all of the examples.
    usual = DATA_SET_BATCH_SIZE if data.has_test_set else MAX_BATCH_VALUES // sum(sizes)
    settings["batch_size"] = min(settings.get("batch_size", usual), data.count)
    lesson = Lesson.create(name, data, settings, theta)
    if not isinstance(data, GivenData) and data.class_names:
        is_test = data.has_test_set and (is_test_unseen or on_digits)
        which = counted(len(data.test()), "test example" if is_test else "example")
        caveat = "" if is_test else " They may have been trained on them."
        choices.note(
            f"These weights get {accuracy(lesson, data.test()):.2%} of {which} right.{caveat}"
        )
    made_up = " The examples are made up." * is_made_up
    return replace(lesson, note=f"The weights are not random: they were read from a file.{made_up}")


def _output_and_cost(
    settings: Mapping[str, Any], data: Dataset | None, choices: Choices
) -> dict[str, str]:
    """Which class wins does not depend on them, so they are not asked for."""
    usual = (
        "softmax" if settings["hidden"] != "sigmoid" and settings["layers"][-1] > 1 else "sigmoid"
    )
    usual = "linear" if data and not (data.classes or _are_zeros_and_ones(data)) else usual
    output = choices.take("output", settings.get("output", usual))
    if "output" not in {*settings, *choices.given}:
        choices.note(f"The outputs are taken to be {output}.")
    cost = settings.get("cost", "cross-entropy")
    return {"output": output, "cost": cost if cost in costs_for(output) else costs_for(output)[0]}


def _made_up(sizes: tuple[int, ...], choices: Choices) -> GivenData:
    choices.note("The examples are made up. For real ones, open the weights together with data.")
    X = np.random.default_rng(0).uniform(0, 1, (MADE_UP_EXAMPLES, sizes[0])).round(1)
    y = np.arange(MADE_UP_EXAMPLES)[:, np.newaxis] % max(2.0, sizes[-1])
    return GivenData(X, y, tuple(map(str, range(1, sizes[-1] + 1))) if sizes[-1] > 1 else None)


def _about(data: OwnData, choices: Choices) -> str:
    label = listed(choices.in_force["label"])
    inputs = listed(choices.in_force["features"]) if data.input_names else "the pixels"
    scaling = " Numbers are scaled." * (choices.in_force["scaling"] != "none")
    return f"The network learns {label} from {inputs}.{scaling}"


def _are_zeros_and_ones(data: Dataset) -> bool:
    return bool(np.isin(data.training().targets, (0, 1)).all())


def _fits(data: Dataset, sizes: tuple[int, ...]) -> bool:
    return (data.inputs, data.outputs) == (sizes[0], sizes[-1])


def _fitted(data: Dataset, sizes: tuple[int, ...], choices: Choices) -> Dataset:
    numbers = tuple(map(str, range(sizes[-1])))
    if isinstance(data, OwnData) and data.classes:
        if (data.outputs, sizes[-1]) == (2, 1):
            choices.note("The one output is 0 for {} and 1 for {}.".format(*data.classes))
            data = data.relabelled(None, np.arange(2))
        elif set(data.classes or ()) < set(numbers):
            choices.note(f"The outputs are taken to be the classes 0 to {numbers[-1]}.")
            data = data.relabelled(numbers, np.array(data.classes, float))
    if not _fits(data, sizes):
        raise InputError(
            f"the weights have {counted(sizes[0], 'input')} and {counted(sizes[-1], 'output')}, "
            f"but the data has {data.inputs:,} and {data.outputs:,}."
        )
    return data
