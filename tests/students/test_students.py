"""nnviz names the mistakes in solutions that were written without looking at how it does so.

Each file in solutions/ is correct. A case edits its text as a student would have got it wrong,
runs it, and hands nnviz what it computed.
"""

import contextlib
import itertools
import runpy
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
import scipy.io

import nnviz
from nnviz.cli import main

HERE = Path(__file__).parent
QUADRATIC = {"cost": "quadratic"}

# Each solution's layer sizes, its lesson keys, and the names of its final gradients.
SOLUTIONS = {
    "ex4_rows.py": ((3, 5, 4), {}, "grad"),
    "columns.py": ((3, 5, 4), QUADRATIC, "grad1 grad2"),
    "deep_learning.py": ((3, 5, 4), {"hidden": "tanh"}, "dW1 db1 dW2 db2"),
    "cs231n.py": ((3, 5, 4), {"hidden": "relu", "output": "softmax"}, "dW1 db1 dW2 db2"),
    "nielsen.py": ((3, 5, 2, 4), QUADRATIC, "nabla_w nabla_b"),
    "one_output.py": ((3, 5, 1), {}, "dW1 db1 dW2 db2"),
    "four_layers.py": ((2, 5, 3, 4), {}, "grad1 grad2 grad3"),
    "ex4_rows.m": ((3, 5, 4), {}, "grad"),
    "ex4_loop.m": ((3, 5, 4), {}, "Theta1_grad Theta2_grad"),
    "columns.m": ((3, 5, 4), QUADRATIC, "grad1 grad2"),
    "one_output.m": ((3, 5, 1), {}, "dW1 db1 dW2 db2"),
    "four_layers.m": ((2, 5, 3, 4), {}, "Theta1_grad Theta2_grad Theta3_grad"),
}

# Other mistakes that give exactly the same numbers, so that naming them as well is fair.
# Reshaping a square matrix leaves it as it was, just as forgetting to transpose it does.
LOOKALIKES = {
    "extra-transpose": {"bias-as-column"},
    "bias-as-column": {"extra-transpose"},
    "missing-transpose": {"reshape-for-transpose"},
    "weights-not-transposed": {"reshape-for-transpose"},
    "labels-not-transposed": {"reshape-for-transpose"},
    "vector-broadcast": {"labels-not-transposed"},
}

# MNIST's labels count from 0.
DIGITS_PY, DIGITS_M = "[y - 1] -> [y]", "1:rows(Theta2) -> 0:9"


@dataclass(frozen=True)
class Case:
    solution: str
    label: str  # mistake IDs joined by "+"; after a ":", what sets this case apart
    edits: tuple[str, ...] = ()  # "old -> new", or "old ..." to stop before that text
    sizes: tuple[int, ...] | None = None
    m: int = 7
    final: str | None = None
    mnist: bool = False

    def __str__(self):
        return f"{self.solution}-{self.label}"

    @property
    def mistakes(self):
        return set(self.label.split(":")[0].split("+")) - {"correct"}

    @property
    def final_names(self):
        return (self.final or SOLUTIONS[self.solution][2]).split()

    def source(self):
        text = (HERE / "solutions" / self.solution).read_text()
        for edit in self.edits:
            old, _, new = edit.removesuffix(" ...").partition(" -> ")
            assert old in text, f"{self}: {old!r} is not in the solution"
            if edit.endswith(" ..."):
                text = text[: text.index(old)] + "return locals()" * self.solution.endswith(".py")
            else:
                text = text.replace(old, new)
        return text


def wrong(label, *edits, **settings):
    return Case("", label, edits, **settings)


# Most transposes are silent only where two sizes happen to be equal, hence `m` and `sizes`.
# fmt: off
TABLE = {
    "ex4_rows.py": [
        wrong("output-derivative-extra",
              "d3 = h - y_matrix -> d3 = (h - y_matrix) * sigmoid_gradient(z3)"),
        wrong("sign-flipped", "h - y_matrix -> y_matrix - h"),
        wrong("labels-off-by-one:up", "[y - 1] -> [y % num_labels]"),
        wrong("labels-off-by-one:down", "[y - 1] -> [y - 2]"),
        wrong("mean-missing", "Delta1 / m -> Delta1.copy()", "Delta2 / m -> Delta2.copy()"),
        wrong("mean-twice", "d3 = h - y_matrix -> d3 = (h - y_matrix) / m"),
        wrong("bias-regularised:gradient", "[:, 1:] += ->  +=",
              "m * Theta1[:, 1:] -> m * Theta1", "m * Theta2[:, 1:] -> m * Theta2"),
        wrong("bias-regularised:cost", "[:, 1:] ** 2 -> **2", final="J"),
        wrong("bias-last", "np.ones(m), X -> X, np.ones(m)",
              "np.ones(m), sigmoid(z2) -> sigmoid(z2), np.ones(m)"),
        wrong("wrong-row-dropped", "Theta2)[:, 1:] -> Theta2)[:, :-1]"),
        wrong("derivative-of-activation", "sigmoid_gradient(z2) -> sigmoid_gradient(a2[:, 1:])"),
        wrong("hidden-derivative-missing", " * sigmoid_gradient(z2) -> "),
        wrong("penalty-misscaled:halved", "+= lam / m -> += lam / (2 * m)"),
        wrong("penalty-misscaled:brackets", "lam / (2 * m) -> lam / 2 * m", final="J"),
        wrong("activation-for-derivative", "* sigmoid_gradient(z2) -> * sigmoid(z2)"),
        wrong("product-in-cost:examples", "y_matrix * np.log(h) -> y_matrix @ np.log(h).T",
              "* np.log(1 - h) -> @ np.log(1 - h).T", final="J"),
        wrong("product-in-cost:units", "y_matrix * np -> y_matrix.T @ np",
              "y_matrix) * np -> y_matrix).T @ np", final="J"),
        wrong("missing-transpose:weights", "a1 @ Theta1.T -> a1 @ Theta1", sizes=(3, 4, 2)),
        wrong("weights-not-transposed", "d3 @ Theta2 -> d3 @ Theta2.T", sizes=(2, 3, 4)),
        wrong("reshape-for-transpose:delta", "d2.T -> d2.reshape(-1, m)",
              "d3.T -> d3.reshape(-1, m)"),
    ],
    "columns.py": [
        wrong("missing-transpose", "Theta1 @ a1.T -> Theta1 @ a1", m=4, sizes=(3, 5, 2)),
        wrong("missing-transpose:gradient", "delta3 @ a2.T -> delta3 @ a2", m=6),
        wrong("extra-transpose", "Theta2 @ a2 -> Theta2 @ a2.T", m=6),
        wrong("extra-transpose:gradient", "delta2 @ a1 -> delta2 @ a1.T", m=4, sizes=(3, 5, 2)),
        wrong("bias-as-column",
              "np.vstack([np.ones((1, m)), a2]) -> np.hstack([np.ones((m, 1)), a2.T])", m=6),
        wrong("labels-not-transposed", "one_hot.T -> one_hot", m=4, sizes=(2, 5, 4)),
        wrong("weights-not-transposed", "Theta2.T @ -> Theta2 @", sizes=(2, 3, 4)),
        wrong("output-derivative-missing", " * a3 * (1 - a3) -> "),
        wrong("elementwise-product", "Theta1 @ a1.T -> Theta1 * a1.T", m=4, sizes=(3, 4, 2)),
        wrong("reshape-for-transpose", "a1.T -> a1.reshape(-1, m)"),
        wrong("reshape-for-transpose:labels", "one_hot.T -> one_hot.reshape(-1, m)"),
        wrong("early-update", "(Theta2.T @ -> ((Theta2 - eta * grad2).T @"),
        wrong("bias-row-kept", "[1:] * sigmoid(z2) * (1 - sigmoid(z2)) ->  * a2 * (1 - a2)",
              "grad1[:, 1:] += ..."),
        wrong("bias-last:hidden", "np.ones((1, m)), a2 -> a2, np.ones((1, m))"),
        wrong("unscaled-inputs", "m = len(X) -> m, X = len(X), np.round(X * 255)", DIGITS_PY,
              mnist=True),
    ],
    "deep_learning.py": [
        wrong("bias-sum-all", ", axis=1, keepdims=True -> "),
        wrong("weights-not-transposed", "W2.T -> W2", sizes=(3, 4, 4)),
        wrong("elementwise-product:back", "np.dot(W2.T, dZ2) -> W2.T * dZ2", m=4, sizes=(3, 4, 4)),
        wrong("elementwise-product:gradient", "np.dot(dZ2, A1.T) -> dZ2 * A1.T",
              m=4, sizes=(3, 4, 4)),
        wrong("derivative-of-activation", "A1**2 -> np.tanh(A1) ** 2"),
        wrong("output-derivative-extra", "dZ2 = A2 - Y -> dZ2 = (A2 - Y) * A2 * (1 - A2)"),
        wrong("mean-missing", ".T) / m -> .T)", "True) / m -> True)"),
        wrong("reshape-for-transpose", "X.T -> X.reshape(-1, m)"),
        wrong("early-update", "    dZ1 = ->     W2 = W2 - learning_rate * dW2\n    dZ1 ="),
    ],
    "cs231n.py": [
        wrong("mean-missing", "dscores /= N -> "),
        wrong("mean-twice", "@ dscores + -> @ dscores / N +", "@ dhidden + -> @ dhidden / N +",
              ".sum(axis=0) -> .mean(axis=0)"),
        wrong("hidden-derivative-missing", "dhidden[hidden_layer <= 0] = 0 -> "),
        wrong("bias-sum-all", "sum(axis=0) -> sum()"),
        wrong("weights-not-transposed", "W2.T -> W2", sizes=(3, 4, 4)),
        wrong("labels-off-by-one", "y = y - 1 -> y = y - 2"),
    ],
    "nielsen.py": [
        wrong("output-derivative-missing", " * sigmoid_prime(zs[-1]) -> "),
        wrong("derivative-of-activation:hidden", "prime(zs[-k]) -> prime(activations[-k])"),
        wrong("derivative-of-activation:everywhere", "prime(zs[ -> prime(activations["),
        wrong("sign-flipped", "activations[-1] - y -> y - activations[-1]"),
        wrong("sum-overwritten", "] += -> ] ="),
        wrong("mean-missing", "nw / m -> nw", "nb / m -> nb"),
    ],
    "one_output.py": [
        wrong("vector-broadcast:cost", "y = y.reshape(-1, 1) -> ",
              "y_hat - y -> y_hat - y[:, None]", final="loss"),
        # The next product but one would stop with a shape error.
        wrong("vector-broadcast:delta", "y = y.reshape(-1, 1) -> ", "dz1 = ...", final="dW2 db2"),
    ],
    "four_layers.py": [
        wrong("derivative-of-activation:layer-3", "g_prime(z3) -> g_prime(a3[:, 1:])"),
        wrong("hidden-derivative-missing:layer-2", " * g_prime(z2) -> "),
        wrong("wrong-row-dropped:layer-2", "D3 @ Theta2[:, 1:] -> D3 @ Theta2[:, :-1]"),
        wrong("bias-regularised:layer-2", "np.insert(Theta2[:, 1:], 0, 0, axis=1) -> Theta2"),
        wrong("bias-last:layer-3", "np.insert(g(z3), 0, 1, axis=1) -> np.c_[g(z3), np.ones(m)]"),
    ],
    "ex4_rows.m": [
        wrong("output-derivative-extra",
              "d3 = a3 - y_matrix -> d3 = (a3 - y_matrix) .* sigmoidGradient(z3)"),
        wrong("sign-flipped", "a3 - y_matrix -> y_matrix - a3"),
        wrong("labels-off-by-one", "(y, :) -> (mod(y, num_labels) + 1, :)"),
        wrong("mean-missing", "D1 / m -> D1", "D2 / m -> D2"),
        wrong("mean-twice", "d3 = a3 - y_matrix -> d3 = (a3 - y_matrix) / m"),
        wrong("bias-regularised:everywhere", "(:, 2:end)(:) -> (:)", "(:, 2:end) += ->  +=",
              "(:, 2:end); -> ;"),
        wrong("bias-regularised:cost", "(:, 2:end)(:) -> (:)", final="J"),
        wrong("bias-last", "ones(m, 1) X -> X ones(m, 1)",
              "ones(m, 1) sigmoid(z2) -> sigmoid(z2) ones(m, 1)"),
        wrong("wrong-row-dropped", "d3 * Theta2(:, 2:end) -> d3 * Theta2(:, 1:end-1)"),
        wrong("derivative-of-activation", "Gradient(z2) -> Gradient(a2(:, 2:end))"),
        wrong("bias-row-kept",
              "Theta2(:, 2:end)) .* sigmoidGradient(z2) -> Theta2) .* a2 .* (1 - a2)",
              "Theta1_grad(:, 2:end) += -> %"),
    ],
    "ex4_loop.m": [
        wrong("output-derivative-extra", "a_3 - yk -> (a_3 - yk) .* sigmoidGradient(z_3)"),
        wrong("derivative-of-activation", "Gradient([1; z_2]) -> Gradient(a_2)"),
        wrong("hidden-derivative-missing", " .* sigmoidGradient([1; z_2]) -> "),
        wrong("wrong-row-dropped", "[1; z_2] -> [z_2; 1]", "delta_2(2:end) -> delta_2(1:end-1)"),
        wrong("wrong-row-dropped:after-the-slope", "delta_2(2:end) -> delta_2(1:end-1)"),
        wrong("wrong-row-dropped:a-one-in-the-slope", "delta_2(2:end) -> delta_2(1:end-1)",
              "sigmoidGradient([1; z_2]) -> [1; sigmoidGradient(z_2)]"),
        wrong("penalty-misscaled", "/ m + lambda / m -> / m + lambda / m / m"),
        wrong("sum-overwritten", "Delta_1 + -> ", "Delta_2 + -> "),
        wrong("labels-off-by-one", "(1:num_labels)' -> (0:num_labels-1)'"),
        wrong("mean-missing", "Delta_1 / m -> Delta_1", "Delta_2 / m -> Delta_2"),
        wrong("weights-not-transposed", "Theta2' * -> Theta2 *", sizes=(2, 3, 4)),
    ],
    "columns.m": [
        wrong("missing-transpose", "Theta1 * a1' -> Theta1 * a1", m=4, sizes=(3, 5, 2)),
        wrong("extra-transpose", "Theta2 * a2 -> Theta2 * a2'", m=6),
        wrong("bias-as-column", "[ones(1, m); a2] -> [ones(m, 1), a2']", m=6),
        wrong("labels-not-transposed", "one_hot' -> one_hot", m=4, sizes=(2, 5, 4)),
        wrong("weights-not-transposed", "Theta2' * -> Theta2 *", sizes=(2, 3, 4)),
        wrong("output-derivative-missing", " .* sigmoidGradient(z3) -> "),
        wrong("elementwise-product", "Theta1 * a1' -> Theta1 .* a1'", m=4, sizes=(3, 4, 2)),
        wrong("reshape-for-transpose", "a1' -> reshape(a1, [], m)"),
        wrong("early-update", "delta2 = -> Theta2 -= eta * grad2;\ndelta2 =",
              "Theta2_new = Theta2 - eta * grad2 -> Theta2_new = Theta2"),
        wrong("unscaled-inputs", "m = rows(X); -> m = rows(X); X = round(255 * X);", DIGITS_M,
              mnist=True),
    ],
    "one_output.m": [
        wrong("bias-sum-all", "sum(dZ1, 2) -> sum(dZ1(:))", "sum(dZ2, 2) -> sum(dZ2(:))"),
        wrong("vector-broadcast:cost", "Y = y' -> Y = y", "A2 - Y -> A2 - Y'", final="J"),
        wrong("vector-broadcast:delta", "Y = y' -> Y = y", "dZ1 = ...", final="dW2 db2"),
    ],
    "four_layers.m": [
        wrong("derivative-of-activation:layer-2", "Gradient(z2) -> Gradient(a2(2:end, :))"),
        wrong("hidden-derivative-missing:layer-3", " .* sigmoidGradient(z3) -> "),
        wrong("weights-not-transposed:layer-2", "Theta2(:, 2:end)' -> Theta2(:, 2:end)",
              sizes=(2, 3, 3, 4)),
        wrong("extra-transpose:layer-3", "Theta3 * a3 -> Theta3 * a3'", m=4, sizes=(2, 5, 3, 2)),
    ],
}

PAIRS = [
    ("ex4_rows.py", "output-derivative-extra", "derivative-of-activation"),
    ("ex4_rows.py", "labels-off-by-one:up", "bias-regularised:gradient"),
    ("columns.py", "missing-transpose", "output-derivative-missing"),
    ("deep_learning.py", "derivative-of-activation", "bias-sum-all"),
    ("cs231n.py", "mean-missing", "hidden-derivative-missing"),
    ("four_layers.py", "derivative-of-activation:layer-3", "bias-regularised:layer-2"),
    ("ex4_rows.m", "sign-flipped", "wrong-row-dropped"),
    ("ex4_loop.m", "mean-missing", "derivative-of-activation"),
    ("columns.m", "output-derivative-missing", "early-update"),
]
# fmt: on


def pair(solution, *labels):
    first, second = (next(c for c in TABLE[solution] if c.label == label) for label in labels)
    label = "+".join(sorted(first.mistakes | second.mistakes))
    return replace(first, solution=solution, label=label, edits=first.edits + second.edits)


WRONG = [replace(case, solution=name) for name, cases in TABLE.items() for case in cases]
WRONG += [pair(*each) for each in PAIRS]

CORRECT = [Case(name, "correct") for name in SOLUTIONS]
# Where every matrix is square, shapes no longer tell which way round it is.
CORRECT += [
    Case(name, f"correct:square-{m}", sizes=(3,) * len(sizes), m=m)
    for name, (sizes, _, _) in SOLUTIONS.items()
    for m in (3, 4)
    if sizes[-1] > 1
]
CORRECT += [
    Case("columns.py", "correct:mnist", (DIGITS_PY,), mnist=True),
    Case("columns.m", "correct:mnist", (DIGITS_M,), mnist=True),
]


def problem(case, mnist_batch):
    """The lesson for nnviz, and the X, y, theta, lambda and eta that the student starts from."""
    if case.mnist:
        X, y, *theta = (mnist_batch[name] for name in ("X", "y", "Theta1", "Theta2"))
        return "mnist", (X, y.ravel(), theta, 0.0, 3.0)
    sizes, keys, _ = SOLUTIONS[case.solution]
    sizes = case.sizes or sizes
    rng = np.random.default_rng(1)
    theta = [rng.normal(0, 0.8, (out, 1 + into)) for into, out in itertools.pairwise(sizes)]
    X = rng.normal(size=(case.m, sizes[0]))
    # A cycle, so that square one-hot labels differ from their transpose.
    y = np.arange(1, case.m + 1) % max(sizes[-1], 2)
    if sizes[-1] == 1:
        targets = {"Y": y[:, None]}
    else:
        y += 1
        targets = {"y": y, "classes": list(range(1, sizes[-1] + 1))}
    lesson = {"theta": theta, "X": X, "lambda": 0.9, "eta": 0.5, **targets, **keys}
    return lesson, (X, y, theta, 0.9, 0.5)


@pytest.fixture(scope="session")
def mnist_batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    starter = folder / "starter.py"
    assert main(["export", "mnist", str(starter), "--starter"]) == 0
    with contextlib.chdir(folder):
        return runpy.run_path(str(starter))


@pytest.fixture(scope="session")
def octave_folder(tmp_path_factory, mnist_batch):
    """What every Octave case saved. One process runs them all, as starting it is the slow part."""
    if not shutil.which("octave-cli"):
        pytest.skip("Octave is not installed")
    folder = tmp_path_factory.mktemp("octave")
    lines = [
        "1;",
        "function g = sigmoid(z), g = 1 ./ (1 + exp(-z)); end",
        "function g = sigmoidGradient(z), g = sigmoid(z) .* (1 - sigmoid(z)); end",
    ]
    for number, case in enumerate(CORRECT + WRONG):
        if case.solution.endswith(".m"):
            _, (X, y, theta, lam, eta) = problem(case, mnist_batch)
            given = {"X": X, "y": y[:, None].astype(float), "lambda": lam, "eta": eta}
            given |= {f"Theta{layer}": each for layer, each in enumerate(theta, 1)}
            scipy.io.savemat(folder / f"given{number}.mat", given)
            lines += [f"clear -v; load given{number}.mat", case.source()]
            # Both of Octave's usual formats get their turn.
            lines += [f"save {'-v7' if number % 2 else '-text'} all{number}.mat"]
            lines += [f"save final{number}.mat {' '.join(case.final_names)}"]
    (folder / "cases.m").write_text("\n".join(lines) + "\n")
    octave = ["octave-cli", "--norc", "--no-history", "--quiet", "cases.m"]
    run = subprocess.run(octave, cwd=folder, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr
    return folder


def run_python(case, given):
    module = {}
    exec(case.source(), module)
    with np.errstate(over="ignore"):  # unscaled pixels overflow exp
        return module["solve"](*given)


@pytest.fixture
def check(request, mnist_batch):
    def check(case, shown):
        lesson, given = problem(case, mnist_batch)
        if case.solution.endswith(".m"):
            folder = request.getfixturevalue("octave_folder")
            return nnviz.check(lesson, folder / f"{shown}{(CORRECT + WRONG).index(case)}.mat")
        answers = run_python(case, given)
        if shown == "final":
            answers = {name: answers[name] for name in case.final_names}
        return nnviz.check(lesson, answers)

    return check


@pytest.mark.parametrize("shown", ["all", "final"])
@pytest.mark.parametrize("case", CORRECT, ids=str)
def test_a_correct_solution_is_called_correct(check, case, shown):
    result = check(case, shown)
    assert result.correct, str(result)
    assert not result.mistakes


@pytest.mark.parametrize("shown", ["all", "final"])
@pytest.mark.parametrize("case", WRONG, ids=str)
def test_a_mistake_is_named(check, case, shown):
    result = check(case, shown)
    assert not result.correct, str(result)
    fair = case.mistakes.union(*(LOOKALIKES.get(each, ()) for each in case.mistakes))
    assert case.mistakes <= set(result.mistakes) <= fair, str(result)


@pytest.mark.parametrize("blur", [np.float32, lambda a: np.round(a, 4)], ids=["float32", "rounded"])
@pytest.mark.parametrize("case", [CORRECT[0], *WRONG[:4]], ids=str)
def test_lost_digits_do_not_change_the_verdict(case, blur):
    lesson, given = problem(case, None)
    answers = run_python(case, given)
    names = ["z2", "a2", "h", "J", "d3", "d2", "Theta1_grad", "Theta2_grad"]
    result = nnviz.check(lesson, {name: blur(answers[name]) for name in names})
    assert result.correct == (not case.mistakes), str(result)
    assert set(result.mistakes) == case.mistakes, str(result)
