"""Labelled copies of a run at one moment, for the Step tab. No edit there reaches the run."""

from dataclasses import replace

import numpy as np

from nnviz.core.matrix import Array
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.numbers import counted, epoch_text
from nnviz.training.reports import Moment


def next_batch(moment: Moment, engine: str, epochs: int) -> MiniBatch:
    batch = moment.next_batch()
    note = f"A copy of the {engine} engine’s weights after {_age(moment)}" + (
        ". Its run is over. Given another epoch, it would take these examples next, and apply "
        "the gradient that you reach here."
        if moment.report.epochs_done >= epochs
        else ", with the examples that it takes next. The gradient that you reach here is the one "
        "that it then applies."
    )
    return _labelled(batch, f"size {moment.lesson.batch_size:,}, batch {batch.number:,}", note)


def test_example(moment: Moment, row: int) -> MiniBatch:
    X, y = moment.lesson.data.test().select(np.array([row]))
    name = f"{'test example' if moment.lesson.data.has_test_set else 'example'} {row + 1:,}"
    note = f"X holds {name}, and the weights are a copy of the run’s after {_age(moment)}."
    return _labelled(_alone(moment, X, y), name, note)


def drawn_digit(moment: Moment, pixels: Array, reading: int) -> MiniBatch:
    digit = (moment.lesson.data.classes or ())[reading]
    note = (
        f"X holds your digit, and the weights are a copy of the run’s after {_age(moment)}. "
        f"Its label y is {digit}, as the network read it. If you drew another digit, change y."
    )
    return _labelled(
        _alone(moment, pixels.reshape(1, -1), np.array([[float(reading)]])), "your digit", note
    )


def _alone(moment: Moment, X: Array, y: Array) -> MiniBatch:
    theta = [weights.astype(float) for weights in moment.theta]
    return replace(MiniBatch.of(moment.lesson.changed({"batch_size": 1}), theta=theta), X=X, y=y)


def _labelled(batch: MiniBatch, name: str, note: str) -> MiniBatch:
    lesson = replace(batch.lesson, title=f"From Train: {name}", note=note, theta=batch.theta)
    return replace(batch, lesson=lesson)


def _age(moment: Moment) -> str:
    report = moment.report
    return f"{counted(report.updates, 'update')} (epoch {epoch_text(report.epochs_done)})"
