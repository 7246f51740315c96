"""An import is correct, or it asks. These run `nnviz info`, as a user would."""

import gzip
import io
import itertools
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file
from scipy import sparse
from scipy.io import savemat

import nnviz
from nnviz.cli import main
from tests.samples import HEADER, LEAVES, idx, leaves_file, table_text, write

RNG = np.random.default_rng(0)
X, LABELS = RNG.normal(size=(30, 4)), np.arange(30) % 3


@pytest.fixture
def info(capsys):
    """Return the JSON of `nnviz info`, or its error message."""

    def run(*arguments):
        status = main(["info", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        assert status == (0 if out else 2)
        return json.loads(out) if out else err

    return run


def write_table(directory, name="table.csv", **columns):
    pd.DataFrame(columns).to_csv(directory / name, index=False)
    return directory / name


def draw_layers(*sizes):
    """Return the weights and biases of each layer, as Keras lists them."""
    return [
        RNG.normal(size=shape) for pair in itertools.pairwise(sizes) for shape in (pair, pair[1])
    ]


def write_state_dict(directory, names, sizes):
    layers = draw_layers(*sizes)
    tensors = {f"{name}.weight": W.T.copy() for name, W in zip(names, layers[::2], strict=True)}
    tensors |= {f"{name}.bias": b for name, b in zip(names, layers[1::2], strict=True)}
    save_file(tensors, directory / "model.safetensors")
    return directory / "model.safetensors"


# Labels and tasks


@pytest.mark.parametrize("class_count", [1, 101])
@pytest.mark.parametrize("prefix", ["c", ""])
def test_a_column_named_label_is_the_label(info, tmp_path, class_count, prefix):
    labels = [f"{prefix}{n % class_count}" for n in range(303)]
    facts = info(write_table(tmp_path, label=labels, a=RNG.normal(size=303), b=np.arange(303) % 2))
    assert (facts["label"], len(facts["classes"])) == ("label", class_count)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": X[:, 0], "y": LABELS, "color": np.array(["red", "blue"] * 15)},
        {"smoker": ["no", "yes"] * 15, "bmi": X[:, 0], "charges": X[:, 1]},
        {
            "mpg": X[:, 0],
            "weight": X[:, 1],
            "origin": LABELS,
            "model": [f"car {n}" for n in range(30)],
        },
        {"survived": [0, 1] * 15, "class": LABELS, "age": X[:, 0]},
    ],
)
def test_two_possible_labels_are_a_question(info, tmp_path, columns):
    assert "Answer with --label" in info(write_table(tmp_path, **columns))


def test_a_sorted_first_column_with_no_header_is_the_label(info, tmp_path):
    assert info(write(tmp_path, table_text(np.c_[np.sort(LABELS), X])))["classes"] == [0, 1, 2]


@pytest.mark.parametrize(("label", "copy"), [("target", "species"), ("species", "target")])
def test_a_copy_of_the_label_is_a_question(info, tmp_path, label, copy):
    path = write_table(
        tmp_path, a=X[:, 0], target=LABELS, species=np.array(["u", "v", "w"])[LABELS]
    )
    assert f"is given away by {copy}" in info(path, "--label", label)
    assert info(path, "--label", label, "--label-copy", "drop")["inputs"] == ["a"]
    assert info(path, "--label", label, "--leave-out", copy)["inputs"] == ["a"]
    assert info(path, "--label", label, "--label-copy", "keep")["features"] > 1


def test_whole_numbers_are_classes_only_if_they_are_few(info, tmp_path):
    def read_scores(value_count, *options):
        path = write_table(
            tmp_path, hours=RNG.normal(size=200), score=30 + np.arange(200) % value_count
        )
        return info(path, "--label", "score", *options)

    assert (len(read_scores(6)["classes"]), read_scores(58)["classes"]) == (6, [])
    assert "Answer with --task" in read_scores(18)
    assert len(read_scores(18, "--task", "classes")["classes"]) == 18


@pytest.mark.parametrize("word", ["NA", "Na", "null"])
def test_a_class_that_is_spelled_like_a_gap_is_a_question(info, tmp_path, word):
    path = write_table(tmp_path, a=X[:, 0], label=np.array(["EU", word, "SA"])[LABELS])
    assert "Answer with --na" in info(path)
    assert info(path, "--na", "text")["classes"] == ["EU", word, "SA"]
    assert info(path, "--na", "missing")["examples"] == 20


def test_na_in_a_feature_is_a_question_only_among_codes(info, tmp_path):
    def read_feature(*texts):
        return info(write_table(tmp_path, kind=np.array(texts)[LABELS], label=[0, 1] * 15))

    assert "Answer with --na" in read_feature("EMEA", "NA", "APAC")
    assert read_feature("female", "NA", "male")["examples"] == 20


def test_a_table_of_labels_is_a_question(info, tmp_path):
    images = write(tmp_path, idx(RNG.integers(256, size=(30, 8, 8))), "images-idx3-ubyte")
    labels = write(tmp_path, idx(np.c_[LABELS, np.arange(30)]), "labels-idx2-int")
    assert "Answer with --label" in info(images, labels)
    facts = info(images, labels, "--label", "label1")
    assert (facts["features"], facts["classes"]) == (64, [0, 1, 2])


@pytest.mark.parametrize("scale", [1e160, 1e307, 1e-200])
def test_a_column_of_any_magnitude_is_scaled(tmp_path, scale):
    plain, scaled = (
        nnviz.trace(write_table(tmp_path, a=X[:, 0] * factor, label=LABELS))["a1"]
        for factor in (1, scale)
    )
    np.testing.assert_allclose(scaled, plain)


# Test sets


def test_test_rows_do_not_enter_training_unasked(info, tmp_path):
    parts = {"all": slice(30), "train": slice(24), "test": slice(24, 30)}
    paths = [
        write_table(tmp_path, f"{name}.csv", a=X[rows, 0], label=LABELS[rows])
        for name, rows in parts.items()
    ]
    assert "has all.csv beside train.csv" in info(tmp_path)
    for files in (paths, paths[::2], paths[:2]):
        assert "Answer with --shared-rows" in info(*files)
        facts = info(*files, "--shared-rows", "once")
        assert facts["examples"] == 30 and "24 to train on and 6 to test" in " ".join(
            facts["notes"]
        )
    np.savez(path := tmp_path / "a.npz", X=X, y=LABELS, X_test=X[:6], y_test=LABELS[:6])
    assert "Answer with --shared-rows" in info(path)


@pytest.mark.parametrize("shorten", [np.float32, lambda values: values.round(3)])
def test_copies_with_fewer_digits_are_shared_rows_too(info, tmp_path, shorten):
    np.savez(path := tmp_path / "a.npz", X=X, y=LABELS, X_test=shorten(X[:6]), y_test=LABELS[:6])
    assert "share 6 rows" in info(path)
    assert info(path, "--shared-rows", "once")["examples"] == 30


@pytest.mark.parametrize(
    "names",
    [
        ("train.csv", "holdout.csv"),
        ("blood_test_train.csv", "blood_test_test.csv"),
        ("train.csv", "new.csv"),
    ],
)
def test_a_split_into_files_is_kept(info, tmp_path, names):
    parts = zip(names, (slice(20), slice(20, 30)), strict=True)
    paths = [write_table(tmp_path, name, a=X[rows, 0], label=LABELS[rows]) for name, rows in parts]
    assert "20 to train on and 10 to test, as the files have them." in info(*paths)["notes"]


def test_a_column_that_names_the_split_is_the_split(info, tmp_path):
    usage = ["Training"] * 20 + ["PublicTest", "PrivateTest"] * 5
    facts = info(write_table(tmp_path, a=X[:, 0], label=LABELS, Usage=usage))
    assert facts["inputs"] == ["a"] and "20 to train on and 10 to test" in " ".join(facts["notes"])


def test_the_other_columns_of_a_one_hot_label_are_a_question(info, tmp_path):
    path = write_table(tmp_path, a=X[:, 0], **{f"class_{n}": (n == LABELS) * 1 for n in range(3)})
    assert "given away by class_1 and class_2" in info(path, "--label", "class_0")


def test_rows_that_repeat_by_chance_need_no_question(info, tmp_path):
    paths = [
        write_table(
            tmp_path,
            f"{part}.csv",
            a=RNG.integers(9, size=count),
            b=RNG.integers(9, size=count),
            label=RNG.integers(2, size=count),
        )
        for part, count in (("train", 160), ("test", 40))
    ]
    assert info(*paths)["examples"] == 200


def test_data_that_opened_weights_may_have_seen_is_no_test_set(info, tmp_path):
    weights = write_state_dict(tmp_path, ["fc1", "fc2"], (3, 5, 3))
    options = weights, "--hidden", "relu", "--scaling", "none"
    for extra in ((), ("--test-share", 0.2)):
        notes = info(leaves_file(tmp_path), *options, *extra)["notes"]
        assert "test" not in notes[-1] and "may have been trained on them" in notes[-1]
    train = write(tmp_path, table_text([HEADER, *LEAVES[:20]]), "train.csv")
    test = write(tmp_path, table_text([HEADER, *LEAVES[20:]]), "test.csv")
    assert info(train, test, *options)["notes"][-1].endswith("of 10 test examples right.")


def test_a_directory_names_what_it_does_not_read(info, tmp_path):
    leaves_file(tmp_path)
    write(tmp_path, "1 2", "more.txt")
    write_state_dict(tmp_path, ["fc1", "fc2"], (3, 5, 3))
    facts = info(tmp_path, "--hidden", "relu", "--scaling", "none")
    assert (facts["examples"], facts["layers"]) == (30, [3, 5, 3])
    assert facts["notes"][0] == "Not read: more.txt."


# Weights


@pytest.mark.parametrize("sizes", [(4, 6, 5, 3), (4, 6, 3), (4, 3)])
@pytest.mark.parametrize("is_data_named", [True, False])
def test_positional_weights_are_used_beside_array_data(tmp_path, sizes, is_data_named):
    layers = draw_layers(*sizes)
    np.savez(weights := tmp_path / "weights.npz", *layers)
    data = tmp_path / "data.npz"
    np.savez(data, X=X, y=LABELS) if is_data_named else np.savez(data, X, LABELS)
    steps = nnviz.trace([weights, data], hidden="relu", scaling="none")
    np.testing.assert_allclose(steps["z2"].T, X @ layers[0] + layers[1])


def test_a_file_that_would_not_be_used_is_refused(info, tmp_path):
    np.savez(data := tmp_path / "data.npz", X=X, y=LABELS, extra=X[:, :2])
    assert "Not used: extra." in info(data)["notes"]
    np.savez(weights := tmp_path / "weights.npz", first=np.ones((4, 6)))
    assert "weights.npz: holds first (4×6)" in info(data, weights)


@pytest.mark.parametrize(
    "names",
    [
        ("fc1", "fc2", "class_head"),
        ("initial", "fc2", "out"),
        ("sample", "delta", "new"),
        ("layer1", "layer2", "fc"),
        ("branch.w1", "branch.w2", "theta3"),
    ],
)
def test_no_layer_is_dropped_for_its_name(info, tmp_path, names):
    facts = info(write_state_dict(tmp_path, names, (4, 16, 8, 3)), "--hidden", "relu")
    assert facts["layers"] == [4, 16, 8, 3] and "no biases" not in " ".join(facts["notes"])


def test_unnamed_matrices_that_fit_the_data_are_a_question(info, tmp_path):
    others = {"train_loss": RNG.normal(size=100), "weights": RNG.random(30)}
    np.savez(path := tmp_path / "a.npz", X=X, y=LABELS, **others)
    assert info(path)["examples"] == 30
    assert main(["train", "--weights", str(path)]) == 2
    np.savez(path, X=X, y=LABELS, T1=RNG.normal(size=(8, 5)), T2=RNG.normal(size=(3, 9)))
    assert "T1 (8×5) and T2 (3×9) could be weights" in info(path)
    assert "layers" not in info(path, "--layer-order", "none")
    options = "--layer-order", "T1,T2", "--bias-position", "first", "--scaling", "none"
    assert info(path, *options)["layers"] == [4, 8, 3]


def test_two_positional_arrays_are_not_taken_for_data_unasked(info, tmp_path):
    np.savez(path := tmp_path / "a.npz", *draw_layers(2, 8, 1)[::2])
    assert info(path)["layers"] == [2, 8, 1]
    np.savez(path, RNG.normal(size=(10, 784)), RNG.normal(size=10))
    assert "could be data, or one layer" in info(path)


@pytest.mark.parametrize("name", ["W_class", "W2_class", "V"])
def test_a_matrix_that_could_be_a_layer_is_a_question(info, tmp_path, name):
    W1, b1, W2, b2, W3, _ = draw_layers(4, 16, 8, 3)
    np.savez(path := tmp_path / "a.npz", W1=W1, b1=b1, W2=W2, b2=b2, **{name: W3})
    assert "Answer with --layer-order" in info(path, "--hidden", "relu")
    assert info(path, "--layer-order", f"W1,W2,{name}")["layers"] == [4, 16, 8, 3]
    assert info(path, "--layer-order", "W1,W2")["layers"] == [4, 16, 8]


def test_biases_under_another_name_are_not_taken_for_zero(info, tmp_path):
    np.savez(
        path := tmp_path / "a.npz",
        **dict(zip(("W1", "c1", "W2", "c2"), draw_layers(4, 6, 3), strict=True)),
    )
    assert "c1 (6) and c2 (3) could be the biases" in info(path)


def test_an_order_or_orientation_that_names_leave_open_is_a_question(info, tmp_path):
    path = write_state_dict(tmp_path, ("layer1", "layer2", "fc"), (2, 8, 8, 2))
    assert "Answer with --layer-order" in info(path)
    names = [f"blocks.{n}.{end}" for n in (0, 1) for end in ("input", "output")]
    assert "Answer with --layer-order" in info(write_state_dict(tmp_path, names, (8,) * 5))
    first, second = RNG.normal(size=(3, 10)), RNG.normal(size=(11, 3))
    np.savez(path := tmp_path / "a.npz", Theta1=first, Theta2=second)
    assert "Answer with --weight-order" in info(path)
    assert info(path, "--weight-order", "columns")["layers"] == [2, 10, 3]
    np.savez(path, W1=first, W2=second)
    assert "Answer with --bias-position" in info(path, "--weight-order", "columns")
    steps = nnviz.trace(path, hidden="tanh", weight_order="columns", bias_position="last")
    np.testing.assert_allclose(steps["z2"].T, steps["a1"][:, 1:] @ first[:-1] + first[-1])


def test_a_kernel_has_a_column_for_each_unit(tmp_path):
    W, b = draw_layers(2, 2)
    save_file({"Dense_0.kernel": W, "Dense_0.bias": b}, path := tmp_path / "a.safetensors")
    steps = nnviz.trace(path)
    np.testing.assert_allclose(steps["z2"].T, steps["a1"][:, 1:] @ W + b)


def test_a_square_matrix_of_examples_is_a_question(info, tmp_path):
    np.savez(path := tmp_path / "a.npz", X=X[:4], y=LABELS[:4])
    assert "Answer with --examples" in info(path)
    assert (nnviz.trace(path, examples="columns", scaling="none")["a1T"][1:] == X[:4]).all()


@pytest.mark.parametrize("highest", [1, 16, 255])
def test_weights_ask_how_images_were_scaled(info, tmp_path, highest):
    np.savez(data := tmp_path / "a.npz", X=RNG.integers(highest + 1, size=(30, 64)), y=LABELS)
    weights = write_state_dict(tmp_path, ["fc"], (64, 3))
    assert "Answer with --scaling" in info(weights, data)


def test_a_lessons_own_weights_ask_for_the_scaling_of_new_data(tmp_path):
    path = write_table(tmp_path, a=X[:, 0], b=X[:, 1], label=np.arange(30) % 4)
    with pytest.raises(nnviz.InputError, match="How were the inputs scaled"):
        nnviz.trace(["forward", path])


def test_weights_ask_for_the_order_of_one_hot_inputs(info, tmp_path):
    colors = np.array(["blue", "Red", "green"])[LABELS]
    data = write_table(tmp_path, a=X[:, 0], color=colors, b=X[:, 1], label=[0, 1] * 15)
    weights = write_state_dict(tmp_path, ["fc"], (5, 2))
    assert "Answer with --text-order" in info(weights, data, "--scaling", "none")
    assert "Answer with --one-hot-order" in info(
        weights, data, "--scaling", "none", "--text-order", "ascii"
    )
    steps = nnviz.trace(
        [weights, data], scaling="none", text_order="ascii", one_hot_order="last", test_share=0
    )
    expected = pd.get_dummies(pd.read_csv(data).drop(columns="label")).to_numpy(float)
    np.testing.assert_allclose(steps["a1"][:, 1:], expected)


def test_assumed_training_settings_are_noted(capsys, tmp_path):
    weights = str(write_state_dict(tmp_path, ["fc"], (4, 3)))
    assert main(["train", weights]) == 0
    assert "the cross-entropy cost and η = 0.1" in capsys.readouterr().err
    assert main(["train", weights, "--eta", "1", "--cost", "cross-entropy"]) == 0
    assert "Assumed" not in capsys.readouterr().err


# Formats


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_sheet_reads_as_its_csv_does(info, tmp_path, suffix):
    frame, path = pd.read_csv(csv_path := leaves_file(tmp_path)), tmp_path / f"leaves.{suffix}"
    frame.to_excel(path, index=False, startrow=2, startcol=1)
    assert (nnviz.trace(path)["a1"] == nnviz.trace(csv_path)["a1"]).all()
    with pd.ExcelWriter(path) as writer:
        frame[:12].to_excel(writer, sheet_name="2023", index=False)
        frame.to_excel(writer, sheet_name="2024", index=False)
    assert "has the sheets 2023 and 2024" in info(path)
    assert info(path, "--sheet", "2024")["examples"] == 30
    assert "has no data in “2025”" in info(path, "--sheet", "2025")
    path.write_bytes(path.read_bytes()[:-99])
    assert "cut short or damaged" in info(path)


def write_tensor(directory, dtype, data, header_length=80):
    entry = {"dtype": dtype, "shape": [1, 2], "data_offsets": [0, len(data)]}
    header = json.dumps({"0.weight": entry}).encode().ljust(header_length)
    return write(directory, len(header).to_bytes(8, "little") + header + data, "a.safetensors")


@pytest.mark.parametrize("header_length", [80, 0x0280, 0x8B1F])  # the last two are other magics
def test_bfloat16_widens_exactly(tmp_path, header_length):
    steps = nnviz.trace(write_tensor(tmp_path, "BF16", b"\xc0\x3f\x49\xc0", header_length))
    np.testing.assert_allclose(steps["z2"][0], steps["a1"][:, 1:] @ [1.5, -3.140625], 1e-13)


def test_a_tensor_type_that_is_not_read_is_named(info, tmp_path):
    assert "F8_E4M3" in info(write_tensor(tmp_path, "F8_E4M3", b"\1\2"))


@pytest.mark.parametrize(
    "save",
    [
        lambda path: savemat(path, {"X": sparse.csc_array(X), "y": LABELS}),
        lambda path: savemat(path, {"X": np.float32(X), "y": LABELS}, format="4"),
        lambda path: np.savez(path, X[:21], LABELS[:21], X[21:], LABELS[21:]),
        lambda path: np.savez(path, X[:21], X[21:], LABELS[:21], LABELS[21:]),
    ],
    ids=["sparse", "version 4", "in pairs", "as train_test_split"],
)
def test_arrays_are_read_in_each_form(info, tmp_path, save):
    save(buffer := io.BytesIO())
    facts = info(write(tmp_path, gzip.compress(gzip.compress(buffer.getvalue())), "data"))
    assert (facts["examples"], facts["features"], facts["classes"]) == (30, 4, [0, 1, 2])


def test_a_table_is_not_taken_for_an_archive(info, tmp_path):
    text = "a,label\n" + "1.5,ketchup\n" * 20 + "2.50000,mustard\n" * 20
    assert text[257:262] == "ustar"
    assert info(write(tmp_path, text))["examples"] == 40


def test_a_models_file_gets_the_advice_for_its_library(info, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "model.keras", "w") as archive:
        archive.writestr("model.weights.h5", b"\x89HDF\r\n")
    zipfile.ZipFile(path).extractall(tmp_path / "unpacked")
    assert "model.get_weights()" in info(path) and "model.get_weights()" in info(
        tmp_path / "unpacked"
    )
    legacy = write(tmp_path, b"\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19.", "model.pth")
    assert "is a PyTorch pickle" in info(legacy)


@pytest.mark.parametrize("control", ["\x1b[31m", "\x1b]0;", "\x9b", "\x07", "\u202e"])
def test_control_characters_do_not_reach_the_terminal(capsys, tmp_path, control):
    table = write_table(tmp_path, **{f"{control}a": X[:, 0]}, label=LABELS)
    np.savez(
        arrays := tmp_path / f"{control}.npz", X=X, y=np.array([f"{control}{n}" for n in LABELS])
    )
    np.savez(answers := tmp_path / "answers.npz", J=1.5, **{control: X})
    for arguments in (
        ["info", table],
        ["trace", table],
        ["info", arrays],
        ["trace", arrays],
        ["check", "forward", answers],
        ["info", table, "--label", "none"],
    ):
        main(list(map(str, arguments)))
        printed = "".join(capsys.readouterr())
        assert printed and control[0] not in printed
