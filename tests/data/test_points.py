import numpy as np
import pytest

from nnviz.core.errors import SettingError
from nnviz.data.points import PATTERNS, Points
from nnviz.files.lesson_file import open_lesson, parse_lesson

RULES = {
    "xor": lambda x, y: (x > 0) != (y > 0),
    "circle": lambda x, y: np.hypot(x, y) < 0.6,
    "blobs": lambda x, y: x + y > 0,
    "spiral": lambda x, y: np.cos(np.arctan2(y, x) - (np.hypot(x, y) - 0.1) / 0.9 * 3 * np.pi) < 0,
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_without_noise_the_classes_follow_their_rule_and_split_evenly(pattern):
    data = Points(pattern, noise=0, test_share=0.3)
    for examples, count in ((data.training(), 700), (data.test(), 300)):
        assert (len(examples), examples.targets.mean()) == (count, 0.5)
        assert (RULES[pattern](*examples.features.T) == examples.targets[:, 0]).mean() > 0.99
    assert (
        len(np.unique(np.vstack([data.training().features, data.test().features]), axis=0)) == 1000
    )


def test_noise_is_the_standard_deviation_of_each_move():
    clean, noisy = (Points("circle", noise).training().features for noise in (0, 0.2))
    assert (noisy - clean).std() == pytest.approx(0.2, rel=0.05)


def test_the_test_share_sets_how_large_a_batch_can_be():
    fields = {"format": 1, "data": "xor", "layers": [2, 1], "batch_size": 900}
    with pytest.raises(SettingError, match="from 1 to 800"):
        open_lesson("xor").changed({"batch_size": 900})
    lesson = parse_lesson({**fields, "test_share": 0.1})
    assert (lesson.data.count, lesson.batch_size) == (900, 900)
    assert lesson.changed({"test_share": 0.5}).batch_size == 500


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("mnist", {"noise": 0.1}, "only for the data xor"),
        ("xor", {"noise": -1}, "from 0 to 1"),
        ("xor", {"test_share": 20}, "from 0.1 to 0.9"),
    ],
)
def test_bad_settings_of_the_data_are_refused(name, change, message):
    with pytest.raises(SettingError, match=message):
        open_lesson(name).changed(change)
