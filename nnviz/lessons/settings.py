"""The settings of a lesson. A file, an option and a field in the window are all checked here."""

import json
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from nnviz.core.activations import HIDDEN_NAMES
from nnviz.core.costs import COST_NAMES, OUTPUT_NAMES
from nnviz.core.errors import InputError, SettingError, suggestion
from nnviz.core.network import START_NAMES

MAX_LAYERS = 32
MAX_UNITS = 10_000
MAX_EPOCHS = 100_000
MAX_SEED = 2**32 - 1


def quoted(value: object) -> str:
    """A user's value as they would write it, cut short enough for a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 40 else f"{text[:39]}…"


def is_number(value: Any) -> bool:
    """Finite, and not one of JSON's true and false, which Python counts as numbers."""
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _is_whole(value: Any, low: int, high: int) -> bool:
    return is_number(value) and value == int(value) and low <= value <= high


def whole(low: int, high: int, value: Any) -> int:
    if not _is_whole(value, low, high):
        raise InputError(f"must be a whole number from {low} to {high:,}, not {quoted(value)}.")
    return int(value)


def _rate(value: Any) -> float:
    if not (is_number(value) and value >= 0):
        raise InputError(f"must be a finite number, 0 or more, such as 0.5, not {quoted(value)}.")
    return float(value)


def between(low: float, high: float, value: Any) -> float:
    if not (is_number(value) and low <= value <= high):
        raise InputError(f"must be a number from {low:g} to {high:g}, not {quoted(value)}.")
    return float(value)


def one_of(names: tuple[str, ...], value: Any) -> str:
    if not (isinstance(value, str) and value in names):
        raise InputError(f"cannot be {quoted(value)}. {suggestion(str(value), names)}")
    return str(value)


def _layers(value: Any) -> tuple[int, ...]:
    if not (isinstance(value, list | tuple) and 2 <= len(value) <= MAX_LAYERS):
        raise InputError(
            f"must list 2 to {MAX_LAYERS} layer sizes, such as 784, 30, 10, not {quoted(value)}."
        )
    for units in value:
        if not _is_whole(units, 1, MAX_UNITS):
            raise InputError(f"must each have 1 to {MAX_UNITS:,} units, not {quoted(units)}.")
    return tuple(map(int, value))


def _number_from(text: str) -> object:
    """Text that is no number stays text, for the check to quote."""
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        return text
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def count_from(text: str) -> object:
    """Takes 5,000, as the window itself writes it."""
    grouped = re.fullmatch(r"\s*[1-9]\d{0,2}(,\d{3})+\s*", text)
    return _number_from(text.replace(",", "") if grouped else text)


def _sizes_from(text: str) -> list[object]:
    """From "784, 30, 10", "784 30 10", "[784, 30, 10]" or "784-30-10"."""
    if "," not in text:
        text = text.replace("-", " ")
    return [_number_from(word) for word in text.strip("[] ").replace(",", " ").split()]


@dataclass(frozen=True)
class Setting:
    title: str
    help: str
    check: Callable[[Any], Any] | None  # None: a whole number, up to the number of examples
    from_text: Callable[[str], object] = _number_from
    choices: tuple[str, ...] = ()


def choice_of(title: str, help: str, names: tuple[str, ...]) -> Setting:
    return Setting(title, help, partial(one_of, names), str, names)


# By their keys in a lesson file.
SETTINGS = {
    "layers": Setting("Layers", "Units in each layer, from input to output", _layers, _sizes_from),
    "hidden": choice_of("Hidden units", "Activation function of the hidden layers", HIDDEN_NAMES),
    "output": choice_of("Outputs", "Activation function of the output layer", OUTPUT_NAMES),
    "cost": choice_of("Cost", "The function that training makes smaller", COST_NAMES),
    "eta": Setting("Learning rate η", "How far each update moves against the gradient", _rate),
    "lambda": Setting("L2 penalty λ", "How strongly the weights are pulled towards 0", _rate),
    "start": choice_of(
        "Start weights", "N(0, 1), that divided by √(units in), or all 0", START_NAMES
    ),
    "biases": choice_of("Biases", "Whether the update moves them too", ("learned", "frozen")),
    "batch_size": Setting("Mini-batch size", "Examples for each update", None, count_from),
    "epochs": Setting(
        "Epochs", "Passes over the training set", partial(whole, 1, MAX_EPOCHS), count_from
    ),
    "seed": Setting(
        "Seed", "Fixes start weights and shuffling", partial(whole, 0, MAX_SEED), count_from
    ),
    "noise": Setting("Noise", "How far the points are scattered", partial(between, 0, 1)),
    "test_share": Setting(
        "Test share", "The part of the points kept for testing", partial(between, 0.1, 0.9)
    ),
}
POINT_SETTINGS = ("noise", "test_share")


def checked(settings: Mapping[str, object], examples: int) -> dict[str, Any]:
    result = {}
    for key, value in settings.items():
        check = SETTINGS[key].check or partial(whole, 1, examples)
        try:
            result[key] = check(value)
        except InputError as error:
            raise SettingError(key, str(error)) from None
    return result
