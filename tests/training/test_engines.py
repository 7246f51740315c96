import tracemalloc
from itertools import islice

import numpy as np
import pytest

from nnviz.data.batches import in_batches
from nnviz.files.lesson_file import open_lesson
from nnviz.training.compiled.engine import CompiledEngine
from nnviz.training.engines import LoopEngine, MatrixEngine
from tests.helpers import FUNCTION_COMBINATIONS, random_lesson, traces

ENGINES = {"loop": LoopEngine, "matrix": MatrixEngine, "compiled": CompiledEngine}


def engine_for(lesson, name, dtype=np.float64):
    return ENGINES[name](lesson.backprop, lesson.start_theta(), lesson.data.training(), dtype)


def assert_engines_follow_the_trace(lesson, batches, dtype=np.float64, tolerance=1e-10):
    engines = [engine_for(lesson, name, dtype) for name in ENGINES]
    for rows, trace in zip(batches, traces(lesson), strict=False):
        for engine in engines:
            engine.learn(rows)
            for ours, traced in zip(engine.theta, trace.theta_after, strict=True):
                assert ours.dtype == dtype
                np.testing.assert_allclose(ours, traced, rtol=0, atol=tolerance)
    assert abs(engines[0].theta[-1] - lesson.start_theta()[-1]).max() > 1e-3


def batches_in_order(lesson, how_many):
    return [lesson.batch_rows(number + 1, shuffled=False) for number in range(how_many)]


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS, ids="/".join)
@pytest.mark.parametrize(
    ("sizes", "penalty", "labelled"),
    [((3, 2), 0, False), ((3, 5, 4), 0.5, True), ((1, 4, 1, 3), 0.5, False)],
)
def test_float64_engines_match_the_trace_over_100_batches(functions, sizes, penalty, labelled):
    settings = {"batch_size": 7, "lambda": penalty, "eta": 0.1}
    lesson = random_lesson(functions, sizes, 33, labelled=labelled, **settings)
    batches = batches_in_order(lesson, 100)
    assert len(batches[-1]) == 5
    assert_engines_follow_the_trace(lesson, batches)


def test_float64_engines_match_the_trace_on_mnist():
    lesson = open_lesson("mnist")
    batches = islice(in_batches(lesson.shuffled_rows(1), 10), 100)
    assert_engines_follow_the_trace(lesson, batches)


def test_float32_engines_match_the_trace_to_float32_precision():
    lesson = open_lesson("backprop")
    assert_engines_follow_the_trace(lesson, batches_in_order(lesson, 5), np.float32, 1e-5)


def test_at_size_1_the_engines_agree_to_the_last_bit():
    loop, matrix = (
        engine_for(open_lesson("mnist"), name, np.float32) for name in ("loop", "matrix")
    )
    for row in range(50):
        loop.learn(np.array([row]))
        matrix.learn(np.array([row]))
    assert all((a == b).all() for a, b in zip(loop.theta, matrix.theta, strict=True))


@pytest.mark.parametrize("name", ["loop", "matrix"])
def test_learning_allocates_no_weight_sized_buffer(name):
    engine = engine_for(open_lesson("mnist"), name, np.float32)
    engine.learn(np.arange(10))
    tracemalloc.start()
    engine.learn(np.arange(10))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < engine.theta[0].nbytes


def test_engines_keep_frozen_biases():
    lesson = open_lesson("mazur")
    assert_engines_follow_the_trace(lesson, batches_in_order(lesson, 10))
    engine = engine_for(lesson, "matrix")
    engine.learn(np.array([0]))
    assert [weights[:, 0].tolist() for weights in engine.theta] == [[0.35, 0.35], [0.6, 0.6]]
