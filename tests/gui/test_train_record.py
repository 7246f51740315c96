import pytest

from nnviz.core.errors import InputError
from nnviz.files.lesson_file import open_lesson
from nnviz.gui.train import captions
from nnviz.gui.train import notebook as notebook_module
from nnviz.gui.train.notebook import MOST_PINS, MOST_RECORDS, Notebook
from nnviz.gui.train.record import Record
from nnviz.training.live import Snapshot
from nnviz.training.reports import Report
from nnviz.training.scoring import Score
from tests.gui.lab import curves, epochs_finished, finish, said
from tests.gui.user import click, type_into

MNIST, BOTH = open_lesson("mnist"), ["loop", "matrix"]


def filled(record, loop=(), matrix=(), accuracies=(0.5,) * 9):
    """With epochs that took these times."""
    for engine, times in (("loop", loop), ("matrix", matrix)):
        for epoch, (seconds, accuracy) in enumerate(zip(times, accuracies, strict=False), 1):
            updates, total = epoch * record.lesson.updates_per_epoch, sum(times[:epoch])
            report = Report(epoch, 1, seconds, updates, total, Score(accuracy, 0.1))
            record.curves[engine].add(Snapshot([report], report, []), record.lesson)
    return record


def record_of(size, *times, **named):
    return filled(Record(MNIST.changed({"batch_size": size})), *times, **named)


def test_the_last_four_sizes_that_finished_an_epoch_are_shown_beside_a_run():
    notebook = Notebook()
    for size in (1, 2, 3, 5, 10, 20, 50, 2, 100):
        record = notebook.take(MNIST.changed({"batch_size": size}))
        record.was_visited = True
        filled(record, matrix=[1] * (size != 50))
    assert [each.size for each in notebook.beside(record)] == [5, 10, 20, 2]
    assert notebook.beside(notebook.take(MNIST.changed({"seed": 2}))) == []


def test_the_oldest_runs_are_dropped_but_never_a_pinned_one():
    notebook = Notebook()
    for seed in range(200):
        record = notebook.take(MNIST.changed({"seed": seed}))
        if seed < MOST_PINS:
            notebook.pin(record)
        notebook.trim([record], [record])
    seeds = [each.lesson.settings["seed"] for each in notebook.records]
    assert seeds == [*range(MOST_PINS), *range(200 - MOST_RECORDS + MOST_PINS, 200)]
    with pytest.raises(InputError, match="Unpin one first"):
        notebook.pin(record)


def test_a_run_whose_weights_had_no_room_keeps_its_curve_and_trains_again(
    open_train, until, monkeypatch
):
    monkeypatch.setattr(notebook_module, "MOST_WEIGHT_BYTES", 0)
    train = open_train("xor", epochs=3)
    finish(train, until)
    first, points = train.experiment.record, curves(train)["matrix"].points
    type_into(train.size_card.field, "20")
    finish(train, until)
    assert [curve.moment for curve in first.curves.values()] == [None] * 3
    assert curves(train)["size 10"].points == points
    click(train.size_card.slider, train.size_card.slider.point_of(10))
    assert epochs_finished(train) == 0
    finish(train, until)
    assert curves(train)["size 10"].points == points


@pytest.mark.parametrize(
    ("loop", "matrix", "words"),
    [
        ([2, 2, 9], [0.4], "matrix is 5.0× as fast"),
        ([1], [1.05], "about the same speed"),
        ([1], [2], "loop is 2.0× as fast"),
        ([], [1], ""),
    ],
)
def test_the_speed_up_is_the_ratio_of_median_times(loop, matrix, words):
    curves = record_of(10, loop, matrix).curves
    assert captions.speed_up({engine: curves[engine] for engine in BOTH}) == words


def test_an_unfinished_epoch_is_a_hollow_point_at_its_rate(window):
    record, chart = filled(window.train.experiment.record, matrix=[0.5]), window.train.board.time
    record.curves["loop"].add(Snapshot([], Report(1, 0.25, 0.5), []), record.lesson)
    chart.show_runs()
    shown = [(each.label, each.points, each.tip) for each in chart.plot.series]
    assert shown == [("loop: 2.00 s", [(1, 2)], "hollow"), ("matrix: 0.50 s", [(1, 0.5)], "dot")]
    assert chart.finding.text() == "matrix is 4.0× as fast so far"


def test_sizes_are_compared_at_an_epoch_that_all_finished():
    runs = [
        record_of(1, matrix=[1.5] * 2, accuracies=[0.8, 0.85]),
        record_of(600, matrix=[0.1] * 5, accuracies=[0.3, 0.6, 0.9, 0.95, 0.99]),
        record_of(30),
        record_of(10, matrix=[0.2] * 3, accuracies=[0.89, 0.92, 0.93]),
    ]
    assert captions.summary(runs, MNIST, BOTH) == (
        "After 2 epochs, size 10 leads with 92.0% from 10,000 updates; size 1 has 85.0% from "
        "100,000 noisier updates, and size 600 has 60.0% from only 168 updates. "
        "Quickest to 90% so far: size 600, in 0.30 s."
    )


def test_the_summary_follows_the_numbers_and_not_a_slogan():
    runs = [
        record_of(10, matrix=[1], accuracies=[0.7]),
        record_of(600, matrix=[1], accuracies=[0.8]),
    ]
    assert captions.summary(runs, MNIST, BOTH).startswith("After 1 epoch, size 600 leads")
    runs[0] = record_of(10, matrix=[1], accuracies=[0.8])
    assert "shares the lead" in captions.summary(runs, MNIST, BOTH)
    assert "only" not in captions.summary(runs, MNIST, BOTH)


def test_a_wide_gap_between_the_engines_is_explained():
    record = filled(record_of(10, loop=[1], accuracies=[0.65]), matrix=[1], accuracies=[0.8])
    caption = captions.summary([record], MNIST, BOTH)
    assert caption.startswith("The engines are 15 points apart at epoch 1, by luck")


def test_the_engines_scores_name_their_epochs_when_these_differ():
    record = record_of(10, [1], [1, 1, 1], accuracies=(0.5, 0.6, 0.7))
    assert (
        captions.latest_scores(record, BOTH, False) == "loop 50.0% at epoch 1 · matrix 70.0% at 3"
    )
    assert (
        captions.latest_scores(record_of(10, [1], [1]), BOTH, False) == "loop 50.0% · matrix 50.0%"
    )


def test_runs_scored_on_other_points_are_not_ranked():
    xor = open_lesson("xor")
    runs = [filled(Record(each), matrix=[1]) for each in (xor.changed({"noise": 0.5}), xor)]
    assert captions.summary(runs, xor, BOTH) == captions.trade_off(xor)


def test_a_saturated_network_is_said_to_have_stopped(open_train, until):
    train = open_train("xor", epochs=2, cost="quadratic", eta=1e12)
    finish(train, until)
    assert "every gradient is 0" in said(train)
