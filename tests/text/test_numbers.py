import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.text.numbers import number_format


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.5, -0.25, -0.0001], ["0.500", "−0.250", "0.000"]),
        ([1, 0, -2], ["1", "0", "−2"]),
        ([0.01234], ["0.0123"]),
        ([123.456], ["123.5"]),
        ([-2e-7, 0], ["−2.0e−7", "0"]),
    ],
)
def test_a_matrix_has_one_format_and_a_true_minus(values, texts):
    assert list(map(number_format(np.array(values)), values)) == texts


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_the_largest_value_never_loses_its_leading_digits(value):
    text = number_format(np.array([value]))(value)
    assert float(text.replace("−", "-")) == pytest.approx(value, rel=0.05, abs=0)
