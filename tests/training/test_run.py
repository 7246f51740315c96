from copy import deepcopy
from itertools import count, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.trace import trace
from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.training import run as run_module
from nnviz.training.engines import ENGINES
from nnviz.training.live import LiveRun, snapshots
from nnviz.training.reports import Moment
from nnviz.training.run import Run
from tests.helpers import SMALLEST_LESSON, random_lesson, textbook_cost


def test_the_score_is_accuracy_and_cost_on_the_test_set():
    lesson = open_lesson("mnist").changed({"epochs": 1, "batch_size": 100, "lambda": 2})
    run = Run(lesson, "matrix")
    score = list(run.reports())[-1].score

    X, y = lesson.data.test().select(np.arange(10_000))
    theta = [weights.astype(float) for weights in run.theta]
    a = X
    for weights in theta:
        a = 1 / (1 + np.exp(-(a @ weights[:, 1:].T + weights[:, 0])))
    assert score.accuracy == pytest.approx((a.argmax(axis=1) == y[:, 0]).mean(), abs=2e-4)
    Y = np.eye(10)[y[:, 0].astype(int)]
    assert score.cost == pytest.approx(textbook_cost(lesson, theta, X, Y), rel=1e-5)


def test_early_scores_fall_within_the_first_epoch_and_change_nothing():
    lesson = open_lesson("mnist").changed({"epochs": 2, "batch_size": 600})
    early = [each for each in LiveRun(lesson, "matrix").reports() if each.score]
    plain = [each for each in Run(lesson, "matrix").reports() if each.score]
    assert early[0].epochs_done == 0
    assert sum(0 < each.epochs_done < 1 for each in early) >= 5
    assert [(each.epoch, each.updates) for each in plain] == [(1, 84), (2, 168)]
    assert [each.score for each in early if each.ends_epoch] == [each.score for each in plain]


@pytest.mark.parametrize("engine", ENGINES)
@given(batch_size=st.integers(15, 200), stop=st.integers(0, 100))
def test_a_run_taken_up_at_any_moment_ends_as_if_it_had_never_stopped(engine, batch_size, stop):
    settings = {"epochs": 3, "batch_size": batch_size, "eta": 1, "test_share": 0.8}
    lesson = open_lesson("xor").changed(settings)
    whole = LiveRun(lesson, engine)
    moments = [Moment(lesson, each, deepcopy(whole.theta)) for each in whole.reports()]
    moment = moments[stop % (len(moments) - 1)]
    *_, last = (resumed := Run(lesson, engine, moment)).reports()
    assert (last.updates, last.score) == (3 * lesson.updates_per_epoch, moments[-1].report.score)
    assert last.total_seconds > moment.report.total_seconds
    for weights, expected in zip(resumed.theta, whole.theta, strict=True):
        np.testing.assert_array_equal(weights, expected)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["spiral", "backprop"])
def test_a_moments_next_batch_has_the_gradient_that_the_engine_applies(engine, name, monkeypatch):
    """Over the end of an epoch and its short last batch, and with typed examples too."""
    monkeypatch.setattr(run_module, "SECONDS_BETWEEN_REPORTS", -1)
    monkeypatch.setattr("nnviz.training.compiled.engine.EXAMPLES_A_CALL", 1)
    lesson = open_lesson(name)
    size = lesson.data.count * 3 // 4
    lesson = lesson.changed({"epochs": 3, "batch_size": size, "lambda": 2, "eta": 0.5})
    run = LiveRun(lesson, engine)
    moments = [Moment(lesson, each, deepcopy(run.theta)) for each in run.reports()]
    assert [each.report.updates for each in moments] == list(range(7))
    for now, then in pairwise(moments):
        gradients = now.next_batch().trace().grad
        for shown, before, after in zip(gradients, now.theta, then.theta, strict=True):
            np.testing.assert_allclose(shown, (before - after) / 0.5, atol=2e-6)


def test_a_live_run_also_scores_the_training_set_and_gauges_the_gradients():
    lesson = open_lesson("circle").changed({"epochs": 1, "eta": 0.5})
    *_, last = (run := LiveRun(lesson, "matrix")).reports()
    theta = [weights.astype(float) for weights in run.theta]
    X, Y = lesson.data.training().select(np.arange(800))
    assert last.training_score.cost == pytest.approx(textbook_cost(lesson, theta, X, Y), rel=1e-5)
    assert last.training_score.cost != pytest.approx(last.score.cost, rel=1e-5)
    gradients = trace(lesson.backprop, theta, X[:250], Y[:250]).grad
    sizes = [np.sqrt(np.mean(each**2)) for each in gradients]
    assert last.gradient_sizes == pytest.approx(sizes, rel=1e-3)


def test_snapshots_bring_every_score_and_thin_out_a_long_run():
    lesson = open_lesson("blobs").changed({"epochs": 2003, "batch_size": 800})
    sent = [each for each in snapshots(lesson, "matrix", None) if each]
    epochs = [report.epochs_done for each in sent for report in each.scored]
    assert epochs[:101] == list(range(101))
    assert {200, 300, 500, 1000, 2000, 2003} <= set(epochs)
    assert len(epochs) < 320
    assert sent[-1].latest.updates == 2003


def test_epoch_time_counts_learning_but_neither_scoring_nor_pauses(monkeypatch):
    now = [0.0]

    def taking(seconds, action):
        def timed(*arguments):
            now[0] += seconds
            return action(*arguments)

        return timed

    run = LiveRun(open_lesson("backprop").changed({"batch_size": 1, "epochs": 2}), "loop")
    monkeypatch.setattr(run_module, "training_clock", lambda: now[0])
    monkeypatch.setattr(run, "_learn", taking(1, run._learn))
    monkeypatch.setattr(run._scorer, "score", taking(100, run._scorer.score))
    seconds = []
    for report, pause in zip(run.reports(), count(1000)):
        now[0] += pause
        seconds += [report.seconds] * report.ends_epoch
    assert (seconds, report.total_seconds) == ([4, 4], 8)


def test_a_diverging_run_ends_with_one_report_that_says_so():
    lesson = random_lesson(("linear", "linear", "quadratic"), (3, 3, 2), 20, eta=5, epochs=500)
    *before, last = Run(lesson, "matrix").reports()
    assert last.diverged
    assert last.score is None
    assert before
    assert not any(each.diverged for each in before)


def test_saturated_sigmoids_are_not_divergence():
    lesson = parse_lesson({**SMALLEST_LESSON, "theta": [[[-500, -500]], [[-500, 1]]], "epochs": 3})
    assert sum(each.ends_epoch for each in Run(lesson, "matrix").reports()) == 3


@pytest.mark.parametrize(
    ("Y", "accuracy"), [([[1], [0]], 1), ([[1], [1]], 0.5), ([[0.9], [0.2]], None)]
)
def test_accuracy_exists_only_where_the_targets_are_classes(Y, accuracy):
    fields = {"format": 1, "theta": [[[0, 5]]], "X": [[1], [-1]], "Y": Y, "eta": 0, "epochs": 1}
    assert list(Run(parse_lesson(fields), "matrix").reports())[-1].score.accuracy == accuracy
