"""Tries weights on MNIST, where the order of their pixels and of their outputs shows."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from nnviz.core.errors import SettingError
from nnviz.core.matrix import Array
from nnviz.data.dataset import Examples
from nnviz.data.mnist import DIGITS, LARGEST_SIDE, Mnist
from nnviz.data.picture import PIXEL_ORDERS, Picture
from nnviz.importing.choices import Choices
from nnviz.importing.weights import sizes_of
from nnviz.lessons.lesson import Lesson
from nnviz.training.scoring import Scorer

DIGIT_ORDERS = {"0": DIGITS, "1": (*DIGITS[1:], "0")}
SMALLEST_SIDE = 8
TRIED_DIGITS = 500
SURE_SHARE = 0.6  # no wrong order of pixels or digits reads so many


def could_read_digits(sizes: tuple[int, ...]) -> bool:
    side = math.isqrt(sizes[0])
    return (sizes[0], sizes[-1]) == (side**2, 10) and SMALLEST_SIDE <= side <= LARGEST_SIDE


def shares_by_activation(theta: Sequence[Array]) -> str:
    shares = {each: max(_shares(theta, each).values()) for each in ("sigmoid", "tanh", "relu")}
    each = ", ".join(f"{share:.0%} with {hidden}" for hidden, share in shares.items())
    return f"Of {TRIED_DIGITS} MNIST digits, the weights read {each}."


def digits_for(theta: Sequence[Array], hidden: str, choices: Choices) -> Mnist:
    shares = _shares(theta, hidden)
    order, first = max(shares, key=shares.__getitem__)
    if shares[order, first] >= SURE_SHARE:
        order, first = choices.take("pixel_order", order), choices.take("digit_order", first)
    else:
        first = choices.take("digit_order", "0")
        order = choices.ask(
            "pixel_order",
            f"With {hidden} units, these weights read at most {max(shares.values()):.0%} of "
            "MNIST’s digits, which does not show the pixel order. Is it by rows, or by columns?",
        )
    if order not in PIXEL_ORDERS:
        raise SettingError("pixel_order", "MNIST’s digits are images: choose rows or columns.")
    digits = _digits(theta, order, first)
    choices.note(
        f"The examples are MNIST’s digits at {digits.picture.side}×{digits.picture.side}, with the "
        f"pixels by {order}, from 0 to 1. "
        f"The outputs are {'1 to 9, then 0' if first == '1' else '0 to 9'}."
    )
    return digits


def accuracy(lesson: Lesson, examples: Examples) -> float:
    with np.errstate(all="ignore"):
        theta = [weights.astype(np.float32) for weights in lesson.start_theta()]
    return Scorer(lesson, theta, examples).score().accuracy or 0


def _digits(theta: Sequence[Array], order: str, first: str) -> Mnist:
    return Mnist(Picture(math.isqrt(sizes_of(theta)[0]), order), DIGIT_ORDERS[first])


def _shares(theta: Sequence[Array], hidden: str) -> dict[tuple[str, str], float]:
    settings = {"layers": sizes_of(theta), "hidden": hidden, "output": "softmax"}
    shares = {}
    for key in product(PIXEL_ORDERS, DIGIT_ORDERS):
        lesson = Lesson.create("", _digits(theta, *key), settings, theta)
        shares[key] = accuracy(lesson, lesson.data.test().first(TRIED_DIGITS))
    return shares
