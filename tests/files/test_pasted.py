import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.errors import InputError
from nnviz.files.pasted import read_labels, read_numbers

MATRIX = [[1, -2.5, 0], [0.004, 5, 6]]


@pytest.mark.parametrize(
    "text",
    [
        "1\t-2.5\t0\r\n0.004\t5\t6\r\n",
        "1\t−2,5\t0\n4,00E-03\t5\t6",
        "\ufeff1,-2.5,0\n\n.004,5,6\n",
        "1;-2.5;0\n0.004;5;6",
        "1 -2.5 0; 0.004 5 6",
        "bias\tx1\tx2\n1\t-2.5\t0\n0.004\t5\t6",
        "W =\n\n   1.0e+03 *\n\n  0.001 -0.0025 0\n  0.000004 0.005 0.006\n",
        "[1 -2.5 0; 4e-3 5 6]",
        "Theta1 = [1, -5/2, 0;  % first unit\n  0.004, 5, ...\n 6];",
        "[1 -2.5 0\n 0.004 5 6]",
        "[1 0.004; -2.5 5; 0 6]'",
        "Theta1 =\n\n   1.0000  -2.5000        0\n   0.0040   5.0000   6.0000\n\n",
        "W = np.array([[1, -2.5, 0],  # first unit\n   [0.004, 5, 6],\n])",
        "array([[ 1.0e+00, -2.5e+00,  0.0e+00],\n  [ 4.0e-03,  5.0e+00,  6.0e+00]], dtype=float32)",
        "[[ 1.  -2.5\n   0. ]\n [ 0.004  5.  6. ]]",
        "np.array([[1, 0.004], [-2.5, 5], [0, 6]]).T",
        "tensor([[ 1.0000, -2.5000,  0.0000],\n  [ 0.0040, 5.0000, 6.0000]], requires_grad=True)",
    ],
)
def test_the_ways_that_people_copy_a_matrix(text):
    assert read_numbers(text).tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "value"), [("0,5", 0.5), (" −3 ", -3), ("0,125", 0.125), ("1/4", 0.25)]
)
def test_one_typed_number(text, value):
    assert read_numbers(text).tolist() == [[value]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no number"),
        ("abc", '"abc" is not a finite number'),
        ("nan", "finite"),
        ("NaN NaN\n1 2", "finite"),
        ("1e999", "finite"),
        ("1/0", "finite"),
        ("1,000", "decimal comma or thousands"),
        ("0,5\n1,5", "one number or two"),
        ("1\t\t3", "an empty cell"),
        ("1.5,,3", "an empty cell"),
        ("[1 2; 3]", "row 2 has 1 values, but row 1 has 2"),
        ("[1 - 2]", '"-" is not'),
        ("[[1, 2, ..., 9]]", "leaves numbers out"),
        ("[[[1]], [[2]]]", "not one matrix"),
        ("[[1; 2], [3; 4]]", "not one matrix"),
        ("[1 2] * 3", "not one matrix"),
        ("np.array([1, 2, 3, 4]).reshape(2, 2)", "not one matrix"),
        ("np.diag([1, 2])", "not one matrix"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        read_numbers(text)


@given(st.text("0123456789.,;-e[]() \t\n'T=/x", max_size=14))
def test_any_text_is_read_or_refused(text):
    try:
        assert np.isfinite(read_numbers(text)).all()
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "places"),
    [("big cat\r\n2\r\n", [[0], [1]]), ("[2; 2.0]", [[1], [1]]), ("['dog', \"dog\"]", [[2, 2]])],
)
def test_labels_are_read_by_name(text, places):
    assert read_labels(text, ("big cat", "2", "dog")).tolist() == places


def test_an_unknown_label_lists_the_classes():
    with pytest.raises(InputError, match=r'"C" is not a class. The classes are \["A", "B"\]'):
        read_labels("C", ("A", "B"))
