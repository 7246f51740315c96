import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.io import savemat

from nnviz.core.errors import InputError, OpenQuestion
from nnviz.data.picture import Picture
from tests.samples import course_weights, leaves_file, octave_text, opened, write

_rng = np.random.default_rng(0)
A, B = THETA = [_rng.normal(size=shape) for shape in ((5, 4), (3, 6))]
(b1, W1), (b2, W2) = ((each[:, 0].copy(), each[:, 1:].copy()) for each in THETA)
ARRAYS = {
    "Θ": {"Theta1": A, "Theta2": B, "Theta1_grad": A * 0, "initial_Theta1": A * 2, "m": 5},
    "Θ transposed": {"theta_1": A.T, "theta_2": B.T},
    "W and b": {"W1": W1, "b1": b1[:, np.newaxis], "W2": W2, "b2": b2},
    "Nielsen's numbers": {"w2": W1, "b2": b1, "w3": W2, "b3": b2},
    "named by place": {"weights_input_hidden": W1.T, "weights_hidden_output": W2.T}
    | {"bias_output": b2, "bias_hidden": b1},
    "short names": {"wih": W1, "who": W2, "bh": b1, "bout": b2, "weight_decay": 0.1},
    "Θ without its biases": {"theta1": W1, "b1": b1, "theta2": W2, "bias_2": b2},
    "a workspace": {"Theta1": A, "Theta2": B, "b": b1},
    "scikit-learn": {"arr_0": W1.T, "arr_1": W2.T, "arr_2": b1, "arr_3": b2},
    "Keras": {"arr_0": W1.T, "arr_1": b1, "arr_2": W2.T, "arr_3": b2},
}


def assert_holds_theta(*paths, **given):
    lesson, _ = opened(*paths, **{"hidden": "tanh", **given})
    assert [each.tolist() for each in lesson.theta] == [A.tolist(), B.tolist()]
    return lesson


@pytest.mark.parametrize("form", ARRAYS)
def test_weights_are_found_among_arrays(tmp_path, form):
    np.savez(tmp_path / "a.npz", **ARRAYS[form])
    assert_holds_theta(tmp_path / "a.npz")


def test_one_theta_a_file_binary_or_text(tmp_path):
    savemat(tmp_path / "Theta1.mat", {"Theta": A})
    second = write(tmp_path, octave_text(Theta=B).replace("\n", "\r\n"), "Theta2.mat")
    assert_holds_theta(second, tmp_path / "Theta1.mat")
    assert_holds_theta(tmp_path)
    with pytest.raises(InputError, match="not the Θ before it"):
        opened(second)


def test_an_unrolled_vector_needs_its_sizes(tmp_path):
    vector = np.r_[A.ravel("F"), B.ravel("F")][:, np.newaxis]
    path = write(tmp_path, octave_text(nn_params=vector), "a.mat")
    with pytest.raises(OpenQuestion, match=r"38 weights\. What are the layer sizes"):
        opened(path)
    with pytest.raises(InputError, match="these have 31 weights"):
        opened(path, layers=[3, 4, 3])
    assert_holds_theta(path, layers=[3, 5, 3])
    np.save(tmp_path / "b.npy", np.r_[A.ravel(), B.ravel()])
    with pytest.raises(OpenQuestion, match="by rows, or by columns"):
        opened(tmp_path / "b.npy", layers=[3, 5, 3])
    assert_holds_theta(tmp_path / "b.npy", layers=[3, 5, 3], weight_order="rows")


def test_safetensors_are_ordered_by_their_shapes_and_need_an_activation(tmp_path):
    B2 = np.ones((2, 3))
    tensors = {"input.weight": W1, "input.bias": b1, "hidden.weight": W2, "hidden.bias": b2}
    save_file(tensors | {"output.weight": B2}, path := tmp_path / "model.bin")
    with pytest.raises(OpenQuestion, match="activation"):
        opened(path)
    lesson, notes = opened(path, hidden="relu")
    assert [each.tolist() for each in lesson.theta] == [A.tolist(), B.tolist(), [[0, 1, 1, 1]] * 2]
    assert "no biases for output.weight" in notes and "made up" in notes
    save_file(tensors | {"conv.weight": np.ones((2, 2, 3, 3))}, path)
    with pytest.raises(InputError, match=r"conv\.weight is of no fully connected layer"):
        opened(path)


def test_nielsens_json_names_its_functions(tmp_path):
    biases = [each[:, np.newaxis].tolist() for each in (b1, b2)]
    fields = {"sizes": [3, 5, 3], "weights": [W1.tolist(), W2.tolist()], "biases": biases}
    path = write(tmp_path, json.dumps(fields | {"cost": "QuadraticCost"}), "net.json")
    assert_holds_theta(path)
    network = opened(path)[0].network
    assert (network.hidden, network.output, network.cost) == ("sigmoid", "sigmoid", "quadratic")


def test_square_matrices_get_a_question(tmp_path):
    np.savez(path := tmp_path / "a.npz", W1=W1[:3], b1=b2, W2=W2[:, :3], b2=b2)
    with pytest.raises(OpenQuestion, match="fit either way"):
        opened(path, hidden="tanh")
    assert (
        opened(path, hidden="tanh", weight_order="columns")[0].theta[0][:, 1:] == W1[:3].T
    ).all()


def test_layers_keep_their_order_where_the_reverse_would_fit_too(tmp_path):
    path, sizes = (
        tmp_path / "a.npz",
        lambda **given: opened(path, hidden="tanh", **given)[0].network.sizes,
    )
    np.savez(path, weights1=np.ones((3, 4)), weights2=np.ones((4, 1)))
    assert sizes() == (3, 4, 1)
    np.savez(path, np.ones((3, 4)), np.ones(4), np.ones((4, 1)), np.ones(1))
    assert sizes() == (3, 4, 1)
    np.savez(path, **{"decoder.weight": np.ones((6, 2)), "encoder.weight": np.ones((2, 6))})
    assert sizes() == (6, 2, 6)
    np.savez(path, **{"up.weight": np.ones((6, 2)), "down.weight": np.ones((2, 6))})
    with pytest.raises(OpenQuestion, match="Which is their order"):
        sizes()
    assert sizes(layer_order=["up.weight", "down.weight"]) == (2, 6, 2)
    np.savez(path, W1=np.ones((2, 4)), W2=np.ones((4, 3)))
    with pytest.raises(OpenQuestion, match=r"rows \(3-2-4\) or in columns \(2-4-3\)"):
        sizes()


def test_weights_with_data_ask_for_its_scaling_and_must_fit(tmp_path):
    np.savez(path := tmp_path / "a.npz", Theta1=A, Theta2=B)
    with pytest.raises(OpenQuestion, match="How were the inputs scaled"):
        opened(path, leaves_file(tmp_path), hidden="tanh")
    assert assert_holds_theta(path, leaves_file(tmp_path), scaling="none").data.total == 30
    with pytest.raises(InputError, match="3 inputs and 3 outputs, but the data has 2 and 3"):
        opened(path, leaves_file(tmp_path), hidden="tanh", scaling="none", leave_out="mass")


def test_the_order_of_pixels_and_digits_is_found_by_trying(tmp_path):
    theta, accuracy = course_weights()
    savemat(path := tmp_path / "ex.mat", theta)
    with pytest.raises(OpenQuestion, match=r"read \d\d% with sigmoid"):
        opened(path)
    lesson, notes = opened(path, hidden="sigmoid")
    assert (lesson.data.picture, lesson.data.classes) == (
        Picture(20, "columns"),
        tuple("1234567890"),
    )
    assert (lesson.theta[0] == theta["Theta1"]).all()
    assert accuracy > 0.88 and f"get {accuracy:.1%}"[:-2] in notes
    assert "get 0." in opened(path, hidden="sigmoid", digit_order="0")[1]
    savemat(path, {name: each[::-1] for name, each in theta.items()})
    with pytest.raises(OpenQuestion, match="does not show the pixel order"):
        opened(path, hidden="sigmoid")
