import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.core.errors import InputError
from nnviz.core.network import Network
from nnviz.data.mnist import Mnist
from nnviz.data.picture import Picture
from nnviz.files import lesson_writer
from nnviz.files.document import Document
from nnviz.files.json_values import json_text, matrix_value, read_matrix
from nnviz.files.lesson_file import open_document, open_lesson, parse_document
from nnviz.files.lesson_writer import document_fields, save_document, save_lesson
from nnviz.files.run_fields import SavedCurve, SavedRun
from nnviz.lessons import BUILT_IN
from nnviz.lessons.edits import with_examples
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.lessons.with_mistakes import trained_with
from nnviz.training.live import LiveRun
from tests.samples import all_of, leaves_file, opened


def reopened(document):
    return parse_document(json.loads(json_text(document_fields(document))))


def numbers(batch):
    return [each.tolist() for each in (batch.X, batch.y, *batch.trace().theta_after)]


def saved_run(lesson):
    run = LiveRun(lesson, "matrix")
    reports = list(run.reports())
    curve = SavedCurve([each for each in reports if each.score], reports[-1], run.theta)
    return SavedRun("=mine", lesson, {"matrix": curve})


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_lesson_reopens_to_the_same_bits_even_later_and_edited(name):
    first = MiniBatch.of(lesson := open_lesson(name))
    later = first.following(first.trace().theta_after)
    for batch in (first, later, with_examples(later, later.X / 3, later.y)):
        again = reopened(Document(batch.lesson, batch)).mini_batch()
        assert numbers(again) == numbers(batch)
        assert (again.number, again.lesson.settings) == (batch.number, lesson.settings)
        assert (again.lesson.title, again.lesson.note) == (lesson.title, lesson.note)
        assert (again.lesson.theta is None) == (lesson.theta is None)


def test_the_numbers_do_not_depend_on_numpys_random_streams(tmp_path, monkeypatch):
    batch = MiniBatch.of(opened(leaves_file(tmp_path))[0])
    save_lesson(tmp_path / "a.json", batch)
    (tmp_path / "leaves.csv").unlink()
    monkeypatch.setattr(Network, "random_theta", lambda *_: [np.ones((1, 1))])
    monkeypatch.setattr(Lesson, "shuffled_rows", lambda self, _: np.arange(self.data.count))
    again = open_document(str(tmp_path / "a.json")).mini_batch()
    assert numbers(again) == numbers(batch)
    assert np.array_equal(
        np.hstack(all_of(again.lesson.data)), np.hstack(all_of(batch.lesson.data))
    )
    assert again.lesson.data.input_names == ("length", "width", "mass")


def test_mnist_at_another_size_is_named_and_not_copied():
    data = Mnist(Picture(20, "columns"), tuple("1234567890"))
    document = Document(Lesson.create("", data, {"layers": [400, 10]}))
    assert reopened(document).lesson.data == data
    assert len(json_text(document_fields(document))) < 50_000


def test_both_tabs_and_pinned_runs_share_one_copy_of_the_data(tmp_path):
    lesson = opened(leaves_file(tmp_path), epochs=2)[0]
    lesson = replace(lesson, theta=[each * 2 for each in lesson.start_theta()])
    runs = [saved_run(lesson), saved_run(trained_with("early-update", lesson))]
    document = Document(
        lesson, None, "rows", "grad1_b", ("code",), True, lesson.changed({"eta": 2}), runs
    )
    again = reopened(document)
    assert (again.notation, again.step, again.hide, again.in_train) == (
        "rows",
        "grad1_b",
        ("code",),
        True,
    )
    assert again.other.data is again.lesson.data and again.other.settings["eta"] == 2
    for ours, theirs in zip(again.runs, runs, strict=True):
        assert ours.lesson.theta is again.lesson.theta and ours.lesson.slip == theirs.lesson.slip
        assert ours.curves["matrix"][:2] == theirs.curves["matrix"][:2]
        assert (
            ours.curves["matrix"].theta[0].tobytes() == theirs.curves["matrix"].theta[0].tobytes()
        )


@pytest.mark.parametrize("kind", [np.uint8, np.float32, np.float64])
def test_a_packed_matrix_keeps_its_bits_and_notices_damage(kind):
    values = (np.random.default_rng(0).random((70, 50)) * 255).astype(kind).T
    packed = matrix_value(values)
    assert read_matrix("X", packed).tobytes() == values.tobytes()
    for change in ({"packed": packed["packed"][:-8]}, {"rows": 49}, {"rows": 51}, {"packed": 1}):
        with pytest.raises(InputError, match="X: its packed numbers are cut short"):
            read_matrix("X", packed | change)


@pytest.mark.parametrize("fault", ["full disk", "too large"])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault):
    def write_half(path, content):
        path.write_text("{")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.json").write_text("old")
    if fault == "full disk":
        monkeypatch.setattr(Path, "write_bytes", write_half)
    else:
        monkeypatch.setattr(lesson_writer, "MAX_BYTES", 10)
    with pytest.raises(InputError, match=r"No space left|opens only up to"):
        save_document(path, Document(open_lesson("forward")))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and guards links")
def test_a_save_through_a_link_reaches_the_file_and_keeps_its_mode(tmp_path):
    (real := tmp_path / "real.json").touch(0o640)
    (tmp_path / "link.json").symlink_to(real)
    save_document(tmp_path / "link.json", Document(open_lesson("mazur")))
    assert (
        open_lesson(str(real)).network.sizes == (2, 2, 2) and real.stat().st_mode & 0o777 == 0o640
    )


@pytest.fixture(scope="module")
def whole_file(tmp_path_factory):
    lesson = opened(leaves_file(tmp_path_factory.mktemp("data")), epochs=1, layers=[3, 3])[0]
    batch = MiniBatch.of(lesson, 2, [np.ones((3, 4))])
    batch = with_examples(batch, batch.X * 2, batch.y)
    document = Document(lesson, batch, "wb", "z2", ("edit",), False, lesson, [saved_run(lesson)])
    return json_text(document_fields(document))


@settings(max_examples=200)
@given(data=st.data())
def test_a_damaged_lesson_file_is_refused_or_can_be_saved_again(whole_file, data):
    parent = fields = json.loads(whole_file)
    for _ in range(data.draw(st.integers(1, 7))):
        if not (isinstance(parent, dict | list) and parent):
            break
        owner, key = (
            parent,
            data.draw(
                st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
            ),
        )
        parent = owner[key]
    owner[key] = data.draw(
        st.sampled_from([None, -1, 0, 2.5, 1e300, True, "x", [], [[]], [[9]], {}])
    )
    try:
        document = parse_document(fields)
        J = document.mini_batch().trace().J
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert reopened(document).mini_batch().trace().J == J
