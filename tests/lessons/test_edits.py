import numpy as np
import pytest

from nnviz.core.errors import InputError
from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons import edits
from nnviz.lessons.cell_edits import given_behind, with_block
from nnviz.lessons.mini_batch import MiniBatch


@pytest.fixture
def batch():
    return MiniBatch.of(open_lesson("forward"))


def written(batch, operand, corner, rows, notation="theta"):
    return with_block(batch, batch.trace(NOTATIONS[notation]), operand, corner, np.array(rows))


@pytest.mark.parametrize(
    ("notation", "operand", "corner", "place"),
    [
        ("theta", "Theta2.T", (1, 3), (3, 1)),
        ("wb", "Theta2", (3, 0), (3, 1)),
        ("wb", "Theta2_b", (2, 0), (2, 0)),
        ("rows", "Theta2_b", (0, 2), (2, 0)),
    ],
)
def test_one_cell_changes_one_weight(batch, notation, operand, corner, place):
    expected = batch.theta[1].copy()
    expected[place] = 9
    edited = written(batch, operand, corner, [[9]], notation)
    assert edited.theta[1].tolist() == edited.lesson.theta[1].tolist() == expected.tolist()
    assert 9 not in batch.theta[1]


def test_an_input_can_be_edited_where_it_is_shown_transposed_under_its_ones(batch):
    assert [given_behind(batch.trace(), name) for name in ("a1T", "a2_bias")] == ["X", None]
    assert MiniBatch.of(written(batch, "a1T", (2, 0), [[9]]).lesson).X[0, 1] == 9
    with pytest.raises(InputError, match="always 1"):
        written(batch, "a1T", (0, 0), [[9]])


def test_a_block_that_does_not_fit_says_what_would(batch):
    with pytest.raises(InputError, match=r"block is 3×2.*room for 2×3.*transpose would fit"):
        written(batch, "Theta1", (0, 0), np.zeros((3, 2)))


def test_an_edit_in_a_later_mini_batch_leaves_the_start_weights(batch):
    second = written(batch.following(batch.trace().theta_after), "Theta1", (0, 0), [[9]])
    assert (second.number, second.theta[0][0, 0], second.lesson.theta[0][0, 0]) == (2, 9, 0.1)
    assert edits.with_settings(second, {"eta": 2, "batch_size": 2}).theta is second.theta


def test_growing_and_shrinking_again_keeps_every_weight_and_input(batch):
    changed = batch
    for layer, units in ((1, 5), (2, 4), (3, 6)):
        changed = edits.with_units(changed, layer, units)
    assert changed.lesson.data.classes == tuple("123456")
    changed = edits.with_example_count(edits.with_hidden_layers(changed, 3), 7)
    assert (changed.lesson.network.sizes, changed.trace().m) == ((5, 4, 4, 4, 6), 7)
    changed = edits.with_example_count(edits.with_hidden_layers(changed, 1), 3)
    for layer, units in ((1, 2), (2, 2), (3, 4)):
        changed = edits.with_units(changed, layer, units)
    assert changed.trace().J == batch.trace().J


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda batch: edits.with_units(batch, 3, 3), "example 1 has the label 4"),
        (lambda batch: edits.with_units(batch, 2, 0), "from 1 to 10,000"),
        (lambda batch: edits.with_hidden_layers(batch, 31), "from 0 to 30"),
        (lambda batch: edits.with_example_count(batch, 10**9), "from 1 to 10,000"),
        (lambda batch: edits.with_hidden_layers(edits.with_units(batch, 2, 9999), 2), "the limit"),
    ],
)
def test_refusals(batch, edit, reason):
    with pytest.raises(InputError, match=reason):
        edit(batch)


def test_from_zeros_the_hidden_units_stay_alike(batch):
    batch = edits.with_settings(batch, {"start": "zeros"})
    for _ in range(5):
        batch = batch.following(batch.trace().theta_after)
    assert batch.theta[0].any()
    assert (batch.theta[0][0] == batch.theta[0][1]).all()
