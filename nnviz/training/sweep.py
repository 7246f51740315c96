"""The runs that make up a sweep over batch sizes."""

from collections.abc import Iterable

from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import MAX_SEED

WIDE_GAP = 0.03  # between the engines' accuracies
WHY_APART = (
    "by luck: they compute the same gradients, but steps this large amplify the smallest "
    "rounding. A smaller η brings them together."
)
SWEPT_SIZES = (1, 3, 10, 30, 100, 600)


def sizes_within(sizes: Iterable[int], lesson: Lesson) -> list[int]:
    """The whole training set stands in for any size that is larger."""
    return sorted({min(size, lesson.largest_batch) for size in sizes})


def with_seeds(lesson: Lesson, count: int) -> list[Lesson]:
    """With the lesson's own seed, and with those that follow it."""
    seeds = ((lesson.settings["seed"] + step) % (MAX_SEED + 1) for step in range(count))
    return [lesson.changed({"seed": seed}) for seed in seeds]
