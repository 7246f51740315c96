import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.core.errors import InputError
from nnviz.files import lesson_file
from nnviz.files.lesson_file import KEYS, open_lesson, parse_lesson
from tests.helpers import SMALLEST_LESSON, first_trace, traces

LEFT_OUT = object()


def with_changes(changes):
    fields = {**SMALLEST_LESSON, **changes}
    return {key: value for key, value in fields.items() if value is not LEFT_OUT}


def test_the_optional_keys_have_their_documented_defaults():
    settings = parse_lesson(SMALLEST_LESSON).settings
    keys = ("hidden", "output", "cost", "eta", "lambda", "batch_size")
    assert [settings[key] for key in keys] == ["sigmoid", "sigmoid", "cross-entropy", 0.5, 0, 2]


def test_a_data_set_defaults_to_small_batches():
    assert parse_lesson({"format": 1, "data": "mnist", "layers": [784, 300, 10]}).batch_size == 10


def test_batches_take_the_rows_in_order_and_then_start_again():
    X = [[1], [2], [3]]
    batches = traces(parse_lesson(with_changes({"X": X, "Y": [[0]] * 3, "batch_size": 2})))
    first, second, third = next(batches), next(batches), next(batches)
    assert [each["X"].tolist() for each in (first, second, third)] == [X[:2], X[2:], X[:2]]
    assert (second["Theta1"] == first["Theta1_new"]).all()


def test_classes_give_the_order_of_the_output_units():
    fields = {"layers": [1, 2], "y": ["cat", "dog"], "classes": ["dog", "cat"]}
    lesson = parse_lesson(with_changes({**fields, "theta": LEFT_OUT, "Y": LEFT_OUT}))
    assert first_trace(lesson)["Y"].tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lamda": 1}, 'Did you mean "lambda"'),
        ({"Theta": 1}, 'Did you mean "theta"'),
        ({"learning_rate": 1}, 'Did you mean "eta"'),
        ({"Y": LEFT_OUT, "y": [0, 1], "classes": [0, 1]}, "a column of zeros and ones"),
        ({"x": 1}, 'Did you mean "X"'),
        ({"format": 2, "novelty": 1}, "format: 2 needs a newer nnviz"),
        ({"format": LEFT_OUT}, 'must say "format": 1'),
        ({"theta": [[[0.1], [0.2]], [[0.7, 0.5, 0.6]]]}, "theta: matrix 1 is 2×1, but 2×2 would"),
        ({"theta": [[[1, 1], [1, 1]], [[0.5, 0.6]]]}, "theta: matrix 2 is 1×2, but 1×3 would"),
        ({"Y": [[0, 1], [1, 0]]}, "theta: matrix 2 is 1×3, but 2×3 would"),
        ({"theta": LEFT_OUT}, "theta: is missing"),
        ({"layers": [1, 3, 1]}, r"layers: theta has the layers \[1, 2, 1\]"),
        ({"X": [[1], [2, 3]]}, "X: row 2 has 2 numbers, but row 1 has 1"),
        ({"X": [0.13, 0.42]}, "X: must be a list of rows"),
        ({"X": [[1], ["2"]]}, "X: row 2, column 1 must be a finite number"),
        ({"X": [[True], [2]]}, "X: row 1, column 1"),
        ({"X": [[10**400], [2]]}, "X: row 1, column 1"),
        ({"Y": [[0.9]]}, "Y: has 1 row, but X has 2"),
        ({"Y": [[4], [2]]}, "Y: row 1 holds 4, but cross-entropy needs targets from 0 to 1"),
        ({"output": "softmax"}, "Y: row 1 sums to 0.9"),
        ({"Y": LEFT_OUT, "y": [1, 2]}, '"y" and "classes"'),
        ({"Y": LEFT_OUT, "y": [1, 2], "classes": [1]}, r"y: label 2 is 2, .* classes are \[1\]"),
        ({"Y": LEFT_OUT, "y": [1, 1], "classes": [1, 1]}, "classes: names a label twice"),
        ({"batch_size": 0}, "batch_size: must be a whole number from 1"),
        ({"batch_size": 1.5}, "batch_size: must be a whole number"),
        ({"batch_size": 3}, "batch_size: must be a whole number from 1 to 2,"),
        ({"eta": float("nan")}, "eta: must be a finite number"),
        ({"lambda": -1}, "lambda: must be a finite number, 0 or more"),
        ({"hidden": "ReLU"}, 'hidden: .* Did you mean "relu"'),
        ({"hidden": "softmax"}, "hidden: cannot be"),
        ({"output": "linear"}, "cost: cross-entropy does not go with linear"),
        ({"data": "mnist"}, 'leave out "X"'),
        ({"theta": LEFT_OUT, "layers": [1, 9000, 9000, 1]}, "the limit is 10,000,000"),
    ],
)
def test_a_bad_lesson_names_the_field_and_what_would_fit(changes, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(with_changes(changes))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


@settings(max_examples=300)
@given(key=st.sampled_from(KEYS), value=json_values)
def test_any_value_is_either_usable_or_refused_with_a_message(key, value):
    try:
        trace = first_trace(parse_lesson(with_changes({key: value})))
    except InputError as error:
        assert 20 < len(str(error)) < 400
    else:
        assert trace.J >= 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them_read_alike(tmp_path, encoding):
    text = json.dumps(with_changes({"title": "Übung η"}), indent=1, ensure_ascii=False)
    (tmp_path / "a.json").write_text(text, encoding=encoding, newline="\r\n")
    assert open_lesson(str(tmp_path / "a.json")).title == "Übung η"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'{"format": 1\n"eta": 1}', "not valid JSON at line 2"),
        (b'{"eta": 1, "eta": 2}', '"eta" is given 2 times'),
        (b'{"title": "\xdcbung"}', "saved as UTF-8"),
        (b"[1]", "a lesson is a JSON object"),
        pytest.param(b"[" * 100_000, "not JSON that can be read", id="deeply nested"),
    ],
)
def test_an_unreadable_file_says_why(tmp_path, content, message):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        open_lesson(str(tmp_path / "a.json"))


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(lesson_file.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than 500 MB"):
        open_lesson(str(tmp_path / "huge.json"))
