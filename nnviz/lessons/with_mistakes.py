"""A lesson with a mistake made in it: to step through, or to train."""

from dataclasses import replace

from nnviz.core.backprop import Backprop
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson
from nnviz.mistakes.mistaken import Mistaken, can_train
from nnviz.mistakes.slips import Rewriter
from nnviz.mistakes.table import MISTAKES


def rewriter_for(lesson: Lesson, trace: Trace) -> Rewriter:
    return Rewriter(trace.backprop, trace.m, lesson.data.has_pixels)


def trained_with(mistake: str, lesson: Lesson) -> Lesson | None:
    """None unless it is silent in every mini-batch, a short last one included."""
    sizes = {lesson.batch_size, lesson.data.count % lesson.batch_size} - {0}
    rewriters = [Rewriter(lesson.backprop, m, lesson.data.has_pixels) for m in sizes]
    for slip in rewriters[0].slips(mistake):
        if all(can_train(each, slip) for each in rewriters):
            return replace(lesson, slip=slip)
    return None


def training_pass(lesson: Lesson) -> Backprop:
    return Mistaken(**vars(lesson.backprop), slip=lesson.slip) if lesson.slip else lesson.backprop


def testing_pass(lesson: Lesson) -> Backprop:
    """The right one, unless the mistake is in how the network reads its inputs."""
    is_kept = lesson.slip and MISTAKES[lesson.slip.mistake].changes_network
    return training_pass(lesson) if is_kept else lesson.backprop
