"""Wrong work never passes, and correct work beside it still does."""

import json
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import nnviz
from nnviz.cli import main
from nnviz.files.lesson_file import open_lesson

STEPS = dict(nnviz.trace("check-me"))
THETA = open_lesson("check-me").theta
EXIT_STATUSES = {"correct": 0, "wrong": 1, "inconclusive": 3}


def split_parameters(matrices, prefix=""):
    """Return `matrices`, each shaped like Θ, as CS231n's W1, b1, W2 and b2."""
    weights = {f"{prefix}W{n}": matrix[:, 1:].T for n, matrix in enumerate(matrices, 1)}
    return weights | {f"{prefix}b{n}": matrix[:, 0] for n, matrix in enumerate(matrices, 1)}


PARAMS = split_parameters(THETA)
GRADS = split_parameters([STEPS["grad1"], STEPS["grad2"]])
NAMED_GRADS = split_parameters([STEPS["grad1"], STEPS["grad2"]], "d")
UPDATED = split_parameters([STEPS["Theta1_new"], STEPS["Theta2_new"]])
NEGATED_GRADS = {name: -values for name, values in GRADS.items()}


def get_status(answers, lesson="check-me", **options):
    return nnviz.check(lesson, answers, **options).status


@pytest.fixture
def run_check(capsys):
    """Return the JSON of `nnviz check`, after comparing its status with the exit status."""

    def run(*arguments):
        exit_status = main(["check", *map(str, arguments), "--json"])
        result = json.loads(capsys.readouterr().out)
        assert exit_status == EXIT_STATUSES[result["status"]]
        assert result["correct"] == (exit_status == 0)
        return result

    return run


def set_first_cell(values, cell):
    changed = values.astype(type(cell))
    changed.flat[0] = cell
    return changed


DEFECTS = {
    "complex": lambda values: values + 1e-3j,
    "NaN": lambda values: set_first_cell(values, np.nan),
    "infinite": lambda values: set_first_cell(values, np.inf),
    "three axes": lambda values: np.stack([values, values]),
    "too large": lambda values: np.pad(values, 5),
    "ragged": lambda values: [*values.tolist(), [0.5] * 20],
}


@pytest.mark.parametrize("defect", DEFECTS)
@pytest.mark.parametrize("step", ["z2", "Y", "costs", "J", "delta2", "grad1", "Theta2_new"])
def test_a_defective_answer_under_a_steps_name_is_wrong(step, defect):
    report = nnviz.check("check-me", STEPS | {step: DEFECTS[defect](STEPS[step])})
    assert (report.status, report.first_wrong) == ("wrong", step)


def test_a_loose_name_is_passed_over_only_if_its_shape_does_not_fit():
    assert get_status(STEPS | {"h": np.ones((2, 3, 9)), "loss": [3.5, 2.5]}) == "correct"
    assert get_status({"z2": STEPS["z2"], "loss": STEPS["J"] + 1j}) == "wrong"


@pytest.mark.parametrize("text", ["6.2290 - 15.7080i", "(6.229-15.708j)", "NaN", "-Inf"])
def test_a_typed_number_that_is_not_real_is_wrong(run_check, tmp_path, text):
    (path := tmp_path / "answers.txt").write_text(f"J = {text}")
    assert run_check("check-me", path)["first_wrong"] == "J"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "utf-32", "cp1252"])
def test_text_answers_decode_as_tables_do(run_check, tmp_path, encoding):
    (path := tmp_path / "answers.txt").write_text("% résultat\r\nJ = 7.40697\r\n", encoding)
    assert run_check("forward", path)["status"] == "correct"


@pytest.mark.parametrize("text", ["J ≈ −0.25\n", "∇1 = 7.407", "Θ1_new = 7.407\n", "δ3 ≈ −0.25\n"])
def test_short_utf_8_text_is_not_taken_for_another_encoding(run_check, tmp_path, text):
    (path := tmp_path / "answers.txt").write_bytes(text.encode())
    assert list(run_check("forward", path)["read"]) == [text.split()[0]]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_every_type_in_an_octave_workspace_is_read_as_its_current_value(run_check, tmp_path):
    savemat(tmp_path / "given.mat", {name: STEPS[name] for name in ("J", "grad1", "grad2")})
    script = """
        load given.mat; s(2).size = 1; c = cell(1, 2, 2); P = eye(3)([2 3 1], :); D = eye(2);
        grad2 = sparse(grad2); report = @() norm(grad1); save correct.mat
        grad1 = -grad1; save handle.mat
        grad1 = -grad1; J += 2i; save complex.mat; save -v7 complex7.mat J grad2
        """
    subprocess.run(["octave-cli", "--eval", script], cwd=tmp_path, check=True, capture_output=True)
    assert run_check("check-me", tmp_path / "correct.mat", "--require", "gradients")["correct"]
    assert run_check("check-me", tmp_path / "handle.mat")["first_wrong"] == "grad1"
    for name in ("complex.mat", "complex7.mat"):
        assert "is complex" in run_check("check-me", tmp_path / name)["message"]


def test_a_sparse_answer_is_compared():
    assert get_status({"J": STEPS["J"], "Y": sparse.csr_array(STEPS["Y"][::-1])}) == "wrong"


@pytest.mark.parametrize(
    "answers",
    [
        {"grad1": STEPS["grad1"], "results": {"grad1": -STEPS["grad1"]}},
        {"first": {"J": 1.5}, "second": {"J": STEPS["J"]}},
        {"grad1": STEPS["grad1"], "dW1": -GRADS["W1"]},
        {"grads": GRADS, "db2": -GRADS["b2"]},
    ],
)
def test_two_values_for_one_step_are_an_error(answers):
    with pytest.raises(nnviz.InputError, match="their values differ"):
        nnviz.check("check-me", answers)


def test_a_keyword_does_not_override_another_value():
    with pytest.raises(nnviz.InputError, match="their values differ"):
        nnviz.check("check-me", {"J": 1.5}, J=STEPS["J"])
    assert nnviz.check("check-me", {"J": STEPS["J"]}, J=STEPS["J"]).correct


@pytest.mark.parametrize("names", [("cost", "loss"), ("loss", "cost")])
def test_two_loose_names_that_disagree_do_not_pass_in_either_order(names):
    values = {"cost": STEPS["J"], "loss": 1.5}
    assert get_status({name: values[name] for name in names}) == "inconclusive"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda grads: {"params": PARAMS, "grads": grads},
        lambda grads: {"grads": grads, "params": PARAMS, "velocity": NEGATED_GRADS},
        lambda grads: {**PARAMS, "gradients": grads, "num_grads": NEGATED_GRADS},
        lambda grads: {"results": {"model": PARAMS, "grads": grads}},
        lambda grads: {"grads": [{"W": grads[f"W{n}"], "b": grads[f"b{n}"]} for n in (1, 2)]},
        lambda grads: {f"grads.{name}": values for name, values in grads.items()},
        lambda grads: {"grads": [(grads["W1"], grads["b1"]), (grads["W2"], grads["b2"])]},
        lambda grads: {"grads": SimpleNamespace(**grads), "m": NEGATED_GRADS},
        lambda grads: {f"layer{n}": {"dW": grads[f"W{n}"], "db": grads[f"b{n}"]} for n in (1, 2)},
        lambda grads: {f"d{name.removesuffix('1')}": values for name, values in grads.items()},
        dict,
    ],
)
def test_a_containers_name_qualifies_its_entries(wrap):
    assert get_status(wrap(GRADS), require="gradients") == "correct"
    assert get_status(wrap(GRADS | {"b2": -GRADS["b2"]})) == "wrong"


def test_a_name_with_two_meanings_has_one_throughout_the_file():
    assert get_status(UPDATED) == get_status(GRADS) == "correct"
    assert get_status(UPDATED | {"W2": GRADS["W2"]}) == "wrong"
    assert get_status(PARAMS | {"b1": GRADS["b1"]}) == "wrong"
    assert get_status({"params": GRADS}) == get_status(GRADS | NAMED_GRADS) == "wrong"
    for step in ("z3", "a3"):
        assert get_status({"outputs": STEPS[step]}) == "correct"
        assert get_status({"outputs": STEPS[step], "a3": STEPS["a3"]}) == "correct"
    assert get_status({"outputs": 2 * STEPS["a3"], "logits": STEPS["z3"]}) == "wrong"


def test_a_name_with_one_meaning_is_not_read_as_another_step():
    sums = {f"D{n}": STEPS[f"Delta{n}"] for n in (1, 2)}
    means = {name: values / 7 for name, values in sums.items()}
    assert nnviz.check("check-me", means).mistakes == ["penalty-missing"]
    assert "mean-missing" in nnviz.check("check-me", sums).mistakes
    assert get_status(sums | NAMED_GRADS) == "correct"
    assert get_status({"grad1": STEPS["grad2"]}) == "wrong"
    assert get_status({"Theta2_new": STEPS["Theta1_new"]}) == "wrong"
    assert get_status({"dW1": GRADS["W2"], "dW2": GRADS["W1"]}) == "wrong"
    assert get_status({"grad0": STEPS["grad1"], "grad1": STEPS["grad2"]}) == "correct"


@pytest.mark.parametrize(
    "unread",
    [
        -GRADS["W1"],
        -GRADS["b2"],
        -STEPS["delta2"].T,
        np.zeros(4),
        np.ones(6),
        np.full(42, 0.5),
        np.ones((7, 4, 3)),
        [-STEPS["grad1"], -STEPS["grad2"]],
        {"hidden layer": {"weights": -GRADS["W1"]}},
    ],
)
def test_an_unread_array_shaped_like_an_unverified_step_is_inconclusive(unread):
    report = nnviz.check("check-me", J=STEPS["J"], mine=unread)
    assert (report.status, report.correct, bool(report)) == ("inconclusive", False, False)
    assert "mine" in report.paragraphs[0]
    assert get_status({"J": STEPS["J"], "mine": unread, **NAMED_GRADS}) == "correct"


def test_partial_work_passes_beside_its_own_inputs_and_counters():
    X = STEPS["a1"][:, 1:]
    others = {
        "inputs": X.T,
        "first_layer": THETA[0],
        "sizes": [2, 4, 6],
        "epoch": 3,
        "noise": np.full((5, 9), 0.5),
    }
    assert get_status({"a2": STEPS["a2"], "copy": STEPS["a2"].T, **PARAMS, **others}) == "correct"


@pytest.mark.parametrize(
    "extra",
    [{"grads": "{'dW1': …}"}, {"grads": {"hidden": np.full((4, 4), 0.5)}}],
)
def test_gradients_that_cannot_be_read_are_inconclusive(extra):
    assert get_status({"J": STEPS["J"], **extra}) == "inconclusive"


def test_a_cost_that_was_not_summed_does_not_pass_beside_correct_gradients():
    assert get_status({"cost": STEPS["costs"].sum(axis=0), **NAMED_GRADS}) == "inconclusive"


def test_a_mean_without_the_penalty_needs_the_update():
    means = {"nabla_w": [STEPS[f"Delta{n}"][:, 1:] / 7 for n in (1, 2)]}
    assert get_status(means) == "inconclusive"
    assert (
        get_status(means | {name: STEPS[name] for name in ("Theta1_new", "Theta2_new")})
        == "correct"
    )


def test_complete_workspaces_pass_with_what_their_loops_leave():
    steps = nnviz.trace("backprop", notation="wb")
    sums = {
        "nabla_w": [steps["Delta1"], steps["Delta2"]],
        "nabla_b": [steps["Delta1_b"], steps["Delta2_b"]],
    }
    leftovers = {"sp": steps["S2"][:, -1:], "delta_nabla_w": [steps["Delta1"] / 3]}
    assert get_status(sums | leftovers, "backprop") == "correct"
    assert get_status({**UPDATED, "step": 0.1 * GRADS["W1"], "s2": 12.34, "d1": 4}) == "correct"


def test_settings_and_blanks_do_not_spoil_partial_work(run_check, tmp_path):
    steps = nnviz.trace("xor")
    np.savez(path := tmp_path / "answers.npz", J=steps.J, dW1=None, accuracy=0.4375)
    assert run_check("xor", path)["ignored"]["dW1"] == "left blank"
    assert run_check("xor", path)["correct"]
    assert get_status({"z2": steps["z2"], "epsilon": 1e-4}, "xor") == "correct"


def test_the_last_example_alone_does_not_meet_a_requirement():
    answers = {"delta2": STEPS["delta2"][:, -1]}
    assert (get_status(answers), get_status(answers, require="delta2")) == (
        "correct",
        "inconclusive",
    )


def test_a_pickled_entry_may_hide_a_wrong_gradient(run_check, tmp_path):
    np.savez(path := tmp_path / "answers.npz", J=STEPS["J"], grads=NEGATED_GRADS)
    assert run_check("check-me", path)["status"] == "inconclusive"


def test_required_steps_must_be_verified(run_check, tmp_path):
    np.savez(
        path := tmp_path / "answers.npz", J=STEPS["J"], a2_bias=STEPS["a2_bias"], dW1=GRADS["W1"]
    )
    assert run_check("check-me", path, "--require", "J", "a2")["notation"] == "wb"
    assert run_check("check-me", path, "--require", "grad1", "--notation", "wb")["correct"]
    for step in ("gradients", "grad1", "grad1_b", "z2"):
        result = run_check("check-me", path, "--require", "J", step)
        assert (
            result["status"] == "inconclusive" and "Required, but not verified" in result["message"]
        )
    assert get_status({"J": 1.5}, require=["gradients"]) == "wrong"
    with pytest.raises(nnviz.InputError, match='Did you mean "gradients"'):
        nnviz.check("check-me", STEPS, require="gradient")


def test_frozen_biases_need_no_gradient():
    steps = nnviz.trace("mazur", notation="wb")
    assert (
        get_status({name: steps[name] for name in ("grad1", "grad2")}, "mazur", require="gradients")
        == "correct"
    )


@pytest.mark.parametrize(
    ("decimals", "expected"), [(20, "wrong"), (12, "wrong"), (8, "inconclusive")]
)
def test_float64_updates_without_weight_decay_do_not_pass(run_check, tmp_path, decimals, expected):
    for penalty, status in ((0, expected), (0.1, "correct")):
        updated = nnviz.trace("spiral", lambda_=penalty).theta_after
        answers = {f"Theta{n}_new": theta.round(decimals) for n, theta in enumerate(updated, 1)}
        np.savez(path := tmp_path / "answers.npz", **answers)
        result = run_check("spiral", path, "--lambda", 0.1)
        assert result["status"] == status or (penalty == 0 and result["status"] == "wrong")
        assert (["penalty-missing"] in result["explanations"] + result["possible"]) == (
            penalty == 0
        )


def test_the_tolerance_is_that_of_the_answers_own_type():
    gradient = STEPS["grad1"]
    assert get_status({"grad1": gradient * (1 + 1e-12)}) == "correct"
    assert get_status({"grad1": gradient * (1 + 2e-6)}) == "wrong"
    assert get_status({"grad1": np.float32(gradient * (1 + 2e-6))}) == "correct"
    through_float32 = {"grad1": np.float32(7 * gradient).astype(float) / 7}
    report = nnviz.check("check-me", through_float32)
    assert report.status == "inconclusive" and "convert the answers to float32" in report.message
    assert get_status(through_float32 | {"a2": np.float32(STEPS["a2"])}) == "correct"


@pytest.mark.parametrize("decimals", [2, 3, 4])
@pytest.mark.parametrize("mistake", ["early-update", "derivative-of-activation", "mean-twice"])
def test_rounding_does_not_let_a_known_mistake_pass(capsys, mistake, decimals):
    main(["trace", "backprop", "--mistake", mistake, "--json"])
    gradients = json.loads(capsys.readouterr().out)["grad"]
    answers = {f"grad{n}": np.round(values, decimals) for n, values in enumerate(gradients, 1)}
    assert get_status(answers, "backprop") != "correct"


def test_correct_answers_pass_once_their_digits_rule_out_every_mistake():
    gradient = nnviz.trace("mazur")["grad1"]
    coarse, fine = (nnviz.check("mazur", grad1=gradient.round(decimals)) for decimals in (3, 7))
    assert (coarse.status, fine.status) == ("inconclusive", "correct")
    assert ["missing-transpose"] in coarse.possible
    assert get_status({"z2": nnviz.trace("backprop")["z2"].round(2)}, "backprop") == "correct"


def test_a_cost_whose_digits_hide_its_penalty_is_inconclusive(run_check, tmp_path):
    for decimals, expected in ((4, "inconclusive"), (9, "correct")):
        J = nnviz.trace("spiral", lambda_=0.001).J
        (path := tmp_path / "answers.txt").write_text(f"J = {J:.{decimals}f}")
        assert run_check("spiral", path, "--lambda", 0.001)["status"] == expected


def test_a_mistake_is_named_in_a_pass_too_large_for_a_full_search():
    lesson = {"data": "mnist", "layers": [784, 600, 10], "batch_size": 600, "start": "scaled"}
    gradients = nnviz.trace(lesson).grad
    assert nnviz.check(lesson, grads=[np.float32(gradient) for gradient in gradients]).correct
    assert nnviz.check(lesson, grads=[-gradient for gradient in gradients]).mistakes == [
        "sign-flipped"
    ]
