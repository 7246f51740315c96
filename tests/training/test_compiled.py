"""What only the compiled engine can get wrong. test_engines.py holds it to the trace as well."""

import json
from dataclasses import astuple

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

from nnviz.cli import main
from nnviz.core.activations import ACTIVATIONS, HIDDEN_NAMES
from nnviz.core.backprop import Backprop
from nnviz.core.network import Network
from nnviz.data.batches import in_batches
from nnviz.data.dataset import Examples
from nnviz.files.lesson_file import open_lesson
from nnviz.training import compiled
from nnviz.training.compiled.cache import enable_cache
from nnviz.training.compiled.engine import CompiledEngine
from nnviz.training.compiled.functions import NUMBERS, activate, slope
from nnviz.training.compiled.inputs import inputs_of
from nnviz.training.compiled.lanes import LANES, load, store
from nnviz.training.engines import MatrixEngine, make_engine
from nnviz.training.live import LiveRun
from nnviz.training.reports import Moment
from nnviz.training.run import Run
from nnviz.training.scoring import Scorer
from tests.helpers import FUNCTION_COMBINATIONS


@settings(max_examples=80, deadline=None)
@given(
    st.sampled_from(FUNCTION_COMBINATIONS),
    st.lists(st.sampled_from([1, 3, 4, 15, 16, 17, 32, 33, 70, 290]), min_size=2, max_size=4),
    st.sampled_from([1, 2, 3, 5, 31, 64, 127, 128, 129, 260]),
    st.sampled_from([0.1, 0.5, 1]),
    st.tuples(*[st.booleans()] * 4),
)
def test_every_size_and_form_of_data_gives_the_matrix_engines_weights(
    functions, sizes, m, share, flags
):
    as_bytes, penalised, frozen, is_double = flags
    rng, network = np.random.default_rng(0), Network(tuple(sizes), *functions)
    X = rng.integers(1, 256, (260, sizes[0]), np.uint8) * (rng.random((260, sizes[0])) < share)
    features, divisor = (X, 255) if as_bytes else (X / -200, 1)
    examples = Examples(
        features, rng.integers(sizes[-1], size=(260, 1)), np.array(divisor, np.float32)
    )
    backprop = Backprop(network, 0.002, 0.5 * penalised, labelled=True, frozen_biases=frozen)
    theta, dtype = network.random_theta("scaled", rng), np.float64 if is_double else np.float32
    ours, theirs = (
        kind(backprop, theta, examples, dtype) for kind in (CompiledEngine, MatrixEngine)
    )
    rows = rng.permutation(260)
    ours.learner(m)[0](rows)
    for batch in in_batches(rows, m):
        theirs.learn(batch)
    for own, other, start in zip(ours.theta, theirs.theta, theta, strict=True):
        moved = abs(other - start).max()
        np.testing.assert_allclose(
            own, other, rtol=0, atol=1e-12 if is_double else 1e-5 + moved / 100
        )


@njit
def applied(number, z):
    a, S = np.empty_like(z), np.empty_like(z)
    for place in range(0, len(z), LANES):
        store(a, place, activate(number, load(z, place)))
        store(S, place, slope(number, load(a, place)))
    return a, S


@pytest.mark.parametrize("name", HIDDEN_NAMES)
def test_an_activation_keeps_float32s_digits_from_tiny_to_huge_and_passes_nan_on(name):
    sizes = np.geomspace(1e-30, 1e30, 6398)
    z = np.r_[sizes, -sizes, 0, np.inf, -np.inf, np.nan].astype(np.float32)
    a, S = applied(NUMBERS[name], z)
    right, right_slope = np.empty((2, len(z)))
    with np.errstate(all="ignore"):
        ACTIVATIONS[name].function.compute(z.astype(float), right)
        ACTIVATIONS[name].slope.compute(a.astype(float), right_slope)
    np.testing.assert_allclose(a, right, rtol=5e-6, atol=1e-37)
    np.testing.assert_allclose(S, right_slope, atol=1e-7)


def test_it_learns_mnist_and_goes_on_from_a_moment_to_the_same_bits():
    lesson = open_lesson("mnist").changed({"epochs": 2, "batch_size": 7})
    whole, first = Run(lesson, "compiled"), Run(lesson, "compiled")
    last = list(whole.reports())[-1]
    assert last.score.accuracy > 0.8 and last.updates == 2 * 7143
    report = next(first.reports())
    rest = Run(lesson, "compiled", Moment(lesson, report, first.theta))
    assert list(rest.reports())[-1].score == last.score
    assert (rest.theta[0] == whole.theta[0]).all()


@pytest.mark.parametrize("name", ["mnist", "mnist-relu", "spiral", "backprop"])
def test_its_own_forward_pass_scores_as_the_list_does(name):
    lesson = open_lesson(name).changed({"epochs": 1, "lambda": 0.5})
    run = LiveRun(lesson, "compiled")
    last = list(run.reports())[-1]
    sets = lesson.data.test(), lesson.data.training().first(10_000)
    for score, examples in zip((last.score, last.training_score), sets, strict=True):
        listed = Scorer(lesson, run.theta, examples).score()
        assert astuple(score) == pytest.approx(astuple(listed), abs=2e-4)


@pytest.mark.parametrize(("share", "array"), [(0, "numbers"), (1.1, "values")])
def test_examples_are_cast_once_for_all_runs_and_never_taken_for_others(share, array):
    X = np.arange(1.0, 13).reshape(6, 2)

    def cast(features):
        examples = Examples(features, np.zeros((len(features), 1)), np.array(1, np.float32))
        return getattr(inputs_of(examples, False, np.dtype(np.float32), share), array).ravel()

    assert np.shares_memory(cast(X), cast(X[:4]))
    for other in (X[2:], X[::2], X[:, :1], X + 1):
        assert cast(other)[: other.size].tolist() == other.ravel().tolist()


def test_divergence_is_noticed():
    lesson = open_lesson("mnist").changed({"hidden": "relu", "output": "linear", "eta": 1e9})
    assert next(each for each in Run(lesson, "compiled").reports() if each.diverged).epoch == 1


@pytest.mark.parametrize("command", ["train --batch-size", "sweep --batch-sizes"])
@pytest.mark.parametrize(("batch_size", "expected"), [(10, "compiled"), (800, "matrix")])
def test_the_output_names_the_engine_that_ran(command, batch_size, expected, capsys, monkeypatch):
    engine_types = []

    def record_engine(*arguments):
        engine_types.append(type(engine := make_engine(*arguments)))
        return engine

    monkeypatch.setattr("nnviz.training.run.make_engine", record_engine)
    assert main(f"{command} {batch_size} spiral --engine compiled --epochs 1 --json".split()) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["engine"] == expected
    assert engine_types == [{"compiled": CompiledEngine, "matrix": MatrixEngine}[expected]]
    assert ("runs instead" in err) == (expected == "matrix")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_rebuilt(suffix, tmp_path, monkeypatch):
    def call_with_new_dispatcher():
        enable_cache(function := numba.njit(add_one))
        assert function(1) == 2
        return bool(function.stats.cache_hits)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert [call_with_new_dispatcher(), call_with_new_dispatcher()] == [False, True]
    (path,) = tmp_path.rglob(f"*.{suffix}")
    content = path.read_bytes()
    middle = len(content) // 2
    for damaged in (b"", content[:middle], content[:middle] + bytes(200) + content[middle + 200 :]):
        path.write_bytes(damaged)
        assert [call_with_new_dispatcher(), call_with_new_dispatcher()] == [False, True]


def add_one(value):
    return value + 1


def test_without_numba_the_command_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setattr(compiled, "is_installed", lambda: False)
    assert main(["train", "--engine", "compiled"]) == main(["sweep", "--engine", "compiled"]) == 2
    assert capsys.readouterr().err.count('pip install ".[fast]"') == 2
