import numpy as np
import pytest

from nnviz.core.trace import trace
from nnviz.files.lesson_file import open_lesson
from nnviz.training.engines import LoopEngine
from nnviz.training.inspection import activations, compare_engines, read_test_set
from nnviz.training.reports import Moment
from nnviz.training.run import Run


@pytest.fixture(scope="module", params=["mnist", "spiral"])
def moment(request):
    lesson = open_lesson(request.param).changed({"epochs": 1, "batch_size": 100})
    *_, report = (run := Run(lesson, "matrix")).reports()
    return Moment(lesson, report, run.theta)


def traced(moment, rows):
    return trace(moment.lesson.backprop, moment.theta, *moment.lesson.data.test().select(rows))


def test_activations_are_those_of_the_step_tab(moment):
    expected = traced(moment, np.arange(7))
    for layer, values in enumerate(activations(moment, expected["X"]), 2):
        np.testing.assert_allclose(values, expected[f"a{layer}"], atol=1e-5)
    assert layer == moment.lesson.network.depth


def test_the_confusion_matrix_has_a_row_for_each_true_class(moment):
    (readings,) = read_test_set(moment)
    counts, labels = readings.confusion, moment.lesson.data.test().targets[:, 0].astype(int)
    assert counts.sum(axis=1).tolist() == np.bincount(labels).tolist()
    assert np.trace(counts) / counts.sum() == moment.report.score.accuracy


def test_the_worst_mistakes_are_those_won_by_the_widest_margin(moment):
    (readings,) = read_test_set(moment)
    wrong = readings.surest_first(readings.read != readings.right)
    steps = traced(moment, wrong)
    a, Y = steps[f"a{moment.lesson.network.depth}"], steps["Y"]
    margins = abs(2 * a[0] - 1) if len(a) == 1 else a.max(axis=0) - (a * Y).sum(axis=0)
    assert (np.diff(margins) < 1e-5).all()
    assert margins[0] > margins[-1] > 0


def test_the_engines_agree_to_rounding_on_the_next_batch(moment):
    (agreement,) = compare_engines(moment)
    gradients = moment.next_batch().trace().grad
    assert agreement.largest_entry == pytest.approx(
        max(abs(each).max() for each in gradients), 1e-4
    )
    assert 0 < agreement.largest_difference < 1e-4 * agreement.largest_entry
    np.testing.assert_allclose(agreement.last_layer["loop"], gradients[-1], atol=1e-5)


def test_an_engine_that_skipped_an_example_would_be_seen_to_differ(moment, monkeypatch):
    learn = LoopEngine.learn
    monkeypatch.setattr(
        LoopEngine, "learn", lambda self, rows: learn(self, rows[[1, *range(1, 100)]])
    )
    (agreement,) = compare_engines(moment)
    assert agreement.largest_difference > 1e-3 * agreement.largest_entry
