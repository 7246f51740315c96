import itertools
import re

import numpy as np
import pytest

from nnviz.core.arithmetic import Cell
from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.with_mistakes import rewriter_for, trained_with, training_pass
from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.table import MISTAKES
from nnviz.text.labels import Labels
from nnviz.text.mistakes import WORDINGS, silence
from nnviz.text.named_mistakes import attempts_at
from nnviz.training.engines import MatrixEngine
from tests.checking.learners import batch_for
from tests.helpers import first_trace, random_lesson

SIGMOIDS = ("sigmoid", "sigmoid", "cross-entropy")


def attempts(name, mistake, notation="theta", step=None, **settings):
    lesson = open_lesson(name).changed(settings)
    return attempts_at(lesson, first_trace(lesson, notation), mistake, step)


def every_attempt(batch, notation):
    trace = batch.trace(NOTATIONS[notation])
    rewriter = rewriter_for(batch.lesson, trace)
    for mistake in MISTAKES:
        for slip in rewriter.slips(mistake):
            yield from (Attempt.of(each, rewriter, trace) for each in slip.tries)


def test_the_silent_transposes_give_the_costs_that_learners_report():
    (missing,), (extra,) = (attempts("forward", f"{how}-transpose") for how in ("missing", "extra"))
    as_written, transposed = attempts("forward", "bias-as-column")
    assert pytest.approx(7.88810, abs=5e-6) == missing.wrong.J
    assert pytest.approx(8.03136, abs=5e-6) == transposed.wrong.J
    assert as_written.stop.name == "a2_bias"
    assert (as_written.clash.first.axis.size, as_written.clash.second.axis.size) == (3, 2)
    for ours, theirs in zip(extra.wrong.grad, transposed.wrong.grad, strict=True):
        assert np.array_equal(ours, theirs)


def test_silence_is_put_down_to_the_sizes_that_happen_to_agree():
    def said(*words, **settings):
        return " ".join(silence(attempts(*words, **settings)[-1], Labels(open_lesson(words[0]))))

    assert "3 columns (bias + 2 inputs), and a⁽¹⁾ has 3 rows (3 examples)" in said(
        "forward", "missing-transpose"
    )
    assert re.match(
        "Stops at z.*With 3 examples", said("forward", "missing-transpose", batch_size=2)
    )
    assert said("mnist", "labels-not-transposed").startswith("Silent with these shapes")
    assert said("forward", "early-update").startswith("Always silent")
    assert said("forward", "mean-missing", batch_size=1).endswith("because m is 1.")
    assert said("forward", "vector-broadcast", "wb", "z2", batch_size=2).startswith("Silent with")


def test_check_me_exposes_every_mistake_that_it_can_have():
    batch = MiniBatch.of(open_lesson("check-me"))
    made = list(every_attempt(batch, "theta"))
    assert set(MISTAKES) - {each.slip.mistake for each in made} == {
        "output-derivative-missing",
        "vector-broadcast",
        "unscaled-inputs",
    }
    assert not [each.slip for each in made if each.is_harmless or (each.luck and not each.stop)]


def test_a_mistake_is_made_in_every_layer_or_at_one_step():
    deep = {"layers": [3, 4, 4, 2]}
    (everywhere,) = attempts("backprop", "hidden-derivative-missing", **deep)
    (once,) = attempts("backprop", "hidden-derivative-missing", step="delta2", **deep)
    assert [each for each in everywhere.damaged if "grad" in each] == ["grad1", "grad2"]
    assert [each for each in once.damaged if "grad" in each] == ["grad1"]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_each_wrong_pass_is_what_its_own_numpy_lines_do(notation):
    """NumPy is the judge of whether it stops, where, and of every number on the way."""
    stopped = set()
    for batch in map(batch_for, range(25)):
        lesson, trace = batch.lesson, batch.trace(NOTATIONS[notation])
        variable = trace.backprop.notation.variable
        slope = {"sigmoid": lambda z: (a := 1 / (1 + np.exp(-z))) * (1 - a), "linear": np.ones_like}
        slope |= {"tanh": lambda z: 1 - np.tanh(z) ** 2, "relu": lambda z: 1.0 * (z > 0)}
        given = {variable(name): trace[name] for name in trace.backprop.given_axes(trace.m)}
        given |= {f"{name}_prime": each for name, each in slope.items()}
        given |= {"np": np, "m": trace.m, "n": lesson.data.count, "lam": lesson.settings["lambda"]}
        given |= {"eta": lesson.settings["eta"], "classes": np.arange(lesson.data.outputs)}
        for attempt in every_attempt(batch, notation):
            if attempt.slip[:2] == ("vector-broadcast", 1):
                continue  # its mean is never shown as a line
            space = dict(given)
            for operation in attempt.wrong.operations:
                exec(attempt.code(operation).numpy, space)
                ours = attempt.wrong[operation.name]
                assert np.allclose(space[variable(operation.name)], ours), attempt.slip
                space[variable(operation.name)] = ours
            if attempt.clash:
                stopped.add(attempt.slip.mistake)
                line = re.sub(
                    r"^(\w+)_new = \w+ - ",
                    r"w = \1.copy(); w -= ",
                    attempt.code(attempt.stop).numpy,
                )
                with pytest.raises(ValueError, match=r"broadcast|mismatch|match exactly"):
                    exec(line, space)
    assert {"missing-transpose", "elementwise-product"} <= stopped


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_arithmetic_of_a_wrong_cell_gives_that_cell(notation):
    for batch in map(batch_for, range(25, 35)):
        for attempt in every_attempt(batch, notation):
            for operation in attempt.wrong.operations:
                values = attempt.wrong[operation.name]
                cell = Cell(operation.name, *(size - 1 for size in values.shape))
                for form in attempt.wrong.spellings(cell):
                    own = form.cut(1000).evaluate(float)
                    assert own == pytest.approx(values[-1, -1]), attempt.slip
                assert all(attempt.wrong[n][where].size for n, where in attempt.wrong.sources(cell))


def test_the_engine_trains_with_just_the_update_that_is_stepped_through():
    trained = set()
    shapes = itertools.product(([2, 2, 3], [3, 3, 3, 3]), ("cross-entropy", "quadratic"))
    for (sizes, cost), mistake in itertools.product(shapes, MISTAKES):
        lesson = random_lesson((*SIGMOIDS[:2], cost), sizes, 3, labelled=True, **{"lambda": 1})
        if wrong := trained_with(mistake, lesson):
            trained.add(mistake)
            trace = first_trace(lesson)
            attempt = Attempt.of(wrong.slip, rewriter_for(lesson, trace), trace)
            engine = MatrixEngine(training_pass(wrong), lesson.theta, lesson.data.training(), float)
            engine.learn(np.arange(3))
            assert not attempt.is_harmless
            assert all(map(np.allclose, engine.theta, attempt.wrong.theta_after, strict=True)), (
                mistake
            )
    assert set(MISTAKES) - trained == {"vector-broadcast", "unscaled-inputs", "bias-row-kept"}


def test_a_mistake_that_fails_on_a_short_last_batch_cannot_be_trained():
    lesson = open_lesson("xor")
    assert lesson.data.count % 3
    assert attempts("xor", "missing-transpose", batch_size=3)[0].stop is None
    assert trained_with("missing-transpose", lesson.changed({"batch_size": 3})) is None


def test_every_mistake_has_its_words():
    assert list(WORDINGS) == list(MISTAKES)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_what_is_called_always_silent_is_silent_with_other_sizes_too(notation):
    def batch(sizes, m):
        return MiniBatch.of(random_lesson(SIGMOIDS, sizes, m, labelled=True))

    stops = {each.slip for each in every_attempt(batch([2, 4, 6], 7), notation) if each.stop}
    for sizes, m in (([3, 3, 3], 3), ([2, 2, 3], 3), ([1, 1, 2], 1)):
        for attempt in every_attempt(batch(sizes, m), notation):
            if attempt.slip in stops and not (attempt.stop or attempt.is_harmless):
                assert attempt.luck, attempt.slip
