import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson
from nnviz.training.one_by_one import OneByOne
from tests.helpers import FUNCTION_COMBINATIONS, first_trace, lessons


@pytest.mark.parametrize("notation", NOTATIONS)
@given(lesson=st.sampled_from(FUNCTION_COMBINATIONS).flatmap(lessons))
def test_the_outer_products_add_up_to_the_matrix_product(notation, lesson):
    batch = first_trace(lesson, notation)
    loop = OneByOne(batch)
    singles = [loop.trace_of(example) for example in reversed(range(batch.m))][::-1]
    for name in batch.backprop.parts("Delta{}"):
        running = np.cumsum([single[f"{name}_one"] for single in singles], axis=0)
        np.testing.assert_allclose([single[name] for single in singles], running, atol=1e-13)
        np.testing.assert_allclose(running[-1], batch[name], atol=1e-13)
    join = np.vstack if notation == "rows" else np.hstack
    np.testing.assert_allclose(
        join([each["delta2"] for each in singles]), batch["delta2"], atol=1e-13
    )


def test_a_large_batch_gives_the_same_sums_in_any_order_of_visits():
    batch = first_trace(open_lesson("mnist").changed({"batch_size": 300}))
    loop = OneByOne(batch)
    for example in (299, 7, 150, 151, 0):
        first = slice(example + 1)
        expected = batch["delta2"][:, first] @ batch["a1"][first]
        np.testing.assert_allclose(loop.trace_of(example)["Delta1"], expected, atol=1e-13)
