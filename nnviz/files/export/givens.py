"""The numbers that a pass starts from, as a script or a file of arrays holds them."""

import re
from collections.abc import Sequence

import numpy as np

from nnviz.core.matrix import Array
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson


def scalars(lesson: Lesson, trace: Trace, penalty: str) -> list[tuple[str, float, str]]:
    """Each with its name and meaning. `penalty` is what λ is called."""
    return [
        ("m", trace.m, "examples in this mini-batch"),
        ("n", lesson.data.count, "examples in the training set"),
        ("eta", lesson.settings["eta"], "the learning rate"),
        (penalty, lesson.settings["lambda"], "the penalty's lambda"),
    ]


def class_numbers(classes: Sequence[str]) -> list[int]:
    """Their own names if those are numbers, and otherwise 1, 2, …"""
    if all(re.fullmatch(r"0|[1-9][0-9]{0,8}", each) for each in classes):
        return list(map(int, classes))
    return list(range(1, len(classes) + 1))


def given_matrices(lesson: Lesson, trace: Trace) -> dict[str, Array]:
    given = {name: trace[name] for name in trace.backprop.given_axes(trace.m)}
    if classes := lesson.data.classes:
        given["y"] = np.array(class_numbers(classes))[given["y"].astype(int)]
    return given
