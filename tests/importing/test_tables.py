import gzip

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nnviz.core.errors import InputError, OpenQuestion
from nnviz.data.picture import Picture
from tests.samples import HEADER, KINDS, LEAVES, all_of, leaves_file, opened, table_text, write

ROWS = [HEADER, *LEAVES]
CLEAN = table_text(ROWS)


def changed(column, change):
    return [HEADER, *([*row[:column], change(row[column]), *row[column + 1 :]] for row in LEAVES)]


def numbered(name, numbers):
    return [[name, *HEADER], *([n, *row] for n, row in zip(numbers, LEAVES, strict=False))]


SAME_TABLE = {
    "no header": table_text(LEAVES),
    "tabs": table_text(ROWS, "\t"),
    "uneven tabs": "".join(
        table_text([row], "\t" * (1 + (n % 7 == 3))) for n, row in enumerate(ROWS)
    ),
    "spaces": table_text([["  ", *row] for row in ROWS], "   "),
    "bars": table_text(ROWS, " | "),
    "spaces after commas": table_text(ROWS, ", "),
    "decimal commas": table_text(ROWS, ";").replace(".", ","),
    "decimal commas between spaces": table_text(LEAVES, " ").replace(".", ","),
    "quoted decimal commas": table_text([[f'"{c.replace(".", ",")}"' for c in r] for r in ROWS]),
    "thousands": table_text(changed(2, lambda mass: f'"{int(mass):,}"')),
    "thousands points": table_text(changed(2, lambda m: f"{int(m):_}"), ";")
    .replace(".", ",")
    .replace("_", "."),
    "currency": table_text(changed(1, lambda width: f"€ {width}")),
    "carriage returns": table_text(ROWS, end="\r"),
    "doubled line ends": table_text(ROWS, end="\r\r\n"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": table_text(ROWS, "\t", "\r\n").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}", 3),
    "other spellings": CLEAN.replace("oak", "OAK", 1).replace("ash", "ash.", 2),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Leaves, by size\nCollected in 2024,,,\n\n" + CLEAN,
    "units": table_text([HEADER, ["cm", "cm", "g", ""], *LEAVES]),
    "savetxt": "# " + table_text(ROWS, " "),
    "numbered header": table_text([[0, 1, 2, 3], *LEAVES]),
    "empty rows and columns": table_text(
        [[*row, "", ""] for row in [*ROWS[:9], [""] * 4, *ROWS[9:]]]
    )
    + ",,,,,\n\n",
    "totals and a source": CLEAN + "150,60,31000,Total\nSource: our garden\n",
    "repeated header": table_text([*ROWS[:9], HEADER, *ROWS[9:]]),
    "label first": table_text([[row[3], *row[:3]] for row in ROWS]),
    "row numbers": table_text(numbered('""', range(1, 31))),
    "row numbers with no header": table_text(numbered("", range(30))[1:]),
    "shuffled ids": table_text(numbered("LeafId", [n * 7919 % 1000 for n in range(30)])),
    "row names of R": table_text([HEADER, *numbered("", range(1, 31))[1:]], " "),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    clean, _ = opened(leaves_file(tmp_path))
    lesson, _ = opened(write(tmp_path, SAME_TABLE[form], "other.txt"))
    assert lesson.data.classes == ("ash", "oak", "élm")
    for ours, theirs in zip(all_of(lesson.data), all_of(clean.data), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_each_example_keeps_its_numbers_and_its_label(tmp_path):
    data = opened(leaves_file(tmp_path), scaling="none")[0].data
    rows = [(*x, data.classes[int(y[0])]) for x, y in zip(*all_of(data), strict=True)]
    assert sorted(rows) == sorted(written := [(*map(float, r[:3]), r[3]) for r in LEAVES])
    assert rows != written
    assert np.bincount(data.test().targets[:, 0]).tolist() == [2, 2, 2]


@pytest.mark.parametrize("scaling", ["standard", "range"])
def test_scaling_is_fitted_on_the_training_part_alone(tmp_path, scaling):
    raw = all_of(opened(path := leaves_file(tmp_path), scaling="none")[0].data)[0]
    known = raw[:24]
    start, spread = (
        (known.mean(0), known.std(0)) if scaling == "standard" else (known.min(0), np.ptp(known, 0))
    )
    np.testing.assert_allclose(
        all_of(opened(path, scaling=scaling)[0].data)[0], (raw - start) / spread, atol=1e-12
    )


def test_the_split_follows_its_own_seed_alone(tmp_path):
    path = leaves_file(tmp_path)
    usual, seeded, split = (
        all_of(opened(path, **each)[0].data)[0] for each in ({}, {"seed": 2}, {"split_seed": 2})
    )
    assert (usual == seeded).all() and (usual != split).any()
    assert not opened(path, test_share=0)[0].data.has_test_set


def test_text_features_are_one_hot_and_an_unclear_label_is_asked_for(tmp_path):
    rows = [
        [*HEADER, "side", "name"],
        *([*r, "NS"[n % 2], f"leaf {n}"] for n, r in enumerate(LEAVES)),
    ]
    path = write(tmp_path, table_text(rows))
    with pytest.raises(OpenQuestion, match="kind and side could be the label"):
        opened(path)
    lesson, notes = opened(path, label="KIND")
    assert lesson.data.input_names == ("length", "width", "mass", "side = N", "side = S")
    assert np.sort(all_of(lesson.data)[0][:, 3:]).tolist() == [[0, 1]] * 30
    assert "name (too many different texts)" in notes
    assert opened(path, label=5, leave_out=["mass", "kind"])[0].data.inputs == 2


def test_rows_that_are_left_out_are_named_with_the_reason(tmp_path):
    rows = [list(row) for row in ROWS]
    rows[3][0], rows[5][3], rows[8][1] = "NA", "", "about 2"
    rows[12].append("7")
    path = write(tmp_path, "Title\n" + table_text(rows))
    lesson, notes = opened(path)
    assert lesson.data.total == 26
    assert "no value for kind or length (lines 5 and 7)" in notes
    assert "other than a number in width (line 10)" in notes
    assert "more than 4 cells (line 14)" in notes
    filled = opened(path, missing="fill")[0].data
    assert filled.total == 27 and abs(all_of(filled)[0][:, 0]).min() < 1e-12


def test_numbers_are_predicted_only_when_asked_for(tmp_path):
    path = write(tmp_path, table_text([row[:3] for row in ROWS]))
    with pytest.raises(OpenQuestion, match="No column holds classes"):
        opened(path)
    lesson, _ = opened(path, label="mass")
    assert (lesson.network.output, lesson.data.classes) == ("linear", None)
    assert lesson.data.training().targets.std() == pytest.approx(1)


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("size,rooms,price", lambda n: (n * n + 0.5, n % 3, n * 1000.5), "rooms and price"),
        ("Class,age,lived", lambda n: (n % 3, n + 0.5, n % 2), "Class and lived"),
        ("x,y", lambda n: (n, n * n), (40, 1, None)),
        ("a,label", lambda n: (n / 7, "+-"[n % 2]), (40, 1, ("+", "-"))),
        ("0,1,label", lambda n: (n / 7 + 0.01, n / 3, "ab"[n % 2]), (40, 2, ("a", "b"))),
        ("kids,label", lambda n: ("3+" if n < 3 else n % 3, n % 2), (40, 4, ("0", "1"))),
        (
            "a,ticket,label",
            lambda n: (n / 7, n * 97 if n % 4 else f"A {n}", n % 2),
            (40, 1, ("0", "1")),
        ),
    ],
)
def test_the_tables_of_courses_are_not_misread(tmp_path, header, row, expected):
    path = write(tmp_path, f"{header}\n{table_text(map(row, range(40)))}")
    if isinstance(expected, str):
        with pytest.raises(OpenQuestion, match=expected):
            opened(path)
    else:
        lesson, notes = opened(path)
        assert (lesson.data.total, lesson.data.inputs, lesson.data.classes) == expected
        assert "The label is taken to be" in notes


def test_classes_can_be_renamed_and_merged(tmp_path):
    data = opened(leaves_file(tmp_path), class_names=["=A1", "tree", "tree"])[0].data
    assert data.classes == ("=A1", "tree")
    assert np.bincount(all_of(data)[1][:, 0].astype(int)).tolist() == [10, 20]


@pytest.mark.parametrize(
    ("text", "key", "answers"),
    [
        ("a;y\n1,234;x\n2,345;z\n", "decimal", {"point": [1234, 2345], "comma": [1.234, 2.345]}),
        ("a;y\n1.234;x\n987;z\n", "decimal", {"point": [1.234, 987], "comma": [987, 1234]}),
        ("0,1,2\n7,5,0\n8,5,1\n", "header", {"yes": [7, 8], "no": [0, 7, 8]}),
    ],
)
def test_a_real_ambiguity_is_a_question(tmp_path, text, key, answers):
    path, usual = write(tmp_path, text), {"label": "last", "scaling": "none"}
    with pytest.raises(OpenQuestion) as question:
        opened(path, **usual)
    assert question.value.key == key
    for answer, values in answers.items():
        assert sorted(all_of(opened(path, **usual, **{key: answer})[0].data)[0][:, 0]) == values


def beside_decimal_commas(folder, cells):
    """The cells are column b. Column a shows its own mark, and has a 1,125 of its own."""
    rows = [["1,125" if n == 1 else "2,5", cell, "xz"[n % 2]] for n, cell in enumerate(cells)]
    return write(folder, table_text([["a", "b", "y"], *rows], ";"))


def last_a_and_b(path, **given):
    lesson, notes = opened(path, scaling="none", test_share=0, **given)
    X = all_of(lesson.data)[0]
    assert X[:2, 0].tolist() == [2.5, 1.125]
    return X[-2:, 1].tolist(), notes


@pytest.mark.parametrize("before", [0, 5000], ids=["at once", "past the first lines"])
def test_thousands_commas_beside_decimal_commas_are_a_question(tmp_path, before):
    path = beside_decimal_commas(tmp_path, ["987"] * (1 + before) + ["1,234", "2,000"])
    with pytest.raises(OpenQuestion, match=r'In b, "1,234" could be 1234 or 1\.234: other'):
        opened(path)
    assert last_a_and_b(path, decimal="point")[0] == [1234, 2000]
    assert last_a_and_b(path, decimal="comma")[0] == [1.234, 2]


@pytest.mark.parametrize(
    ("first", "expected"), [("1,234,567", 1234), ("999.5", 1234), ("0,125", 1.234), ("7,5", 1.234)]
)
def test_a_column_that_shows_its_own_decimal_mark_is_read_by_it(tmp_path, first, expected):
    values, notes = last_a_and_b(beside_decimal_commas(tmp_path, [first, "987", "1,234"]))
    assert values == [987, expected] and "decimal" not in notes


def test_three_decimals_throughout_follow_the_file_with_a_note(tmp_path):
    path = beside_decimal_commas(tmp_path, ["5,100", "1,234", "2,000"])
    values, notes = last_a_and_b(path)
    assert values == [1.234, 2] and "If they are thousands" in notes
    assert last_a_and_b(path, decimal="point")[0] == [1234, 2000]


@pytest.mark.parametrize("last_line", ["", "The end\n"], ids=["as bytes", "through pandas"])
@pytest.mark.parametrize("label_first", [True, False])
def test_pixels_are_images_with_the_label_at_either_end(tmp_path, label_first, last_line):
    pixels = np.random.default_rng(0).integers(256, size=(12, 64))
    pixels[:, [0, -1]] = 0
    parts = [np.arange(12)[:, np.newaxis] % 4 + 1, pixels]
    text = table_text(np.hstack(parts if label_first else parts[::-1]).tolist()) + last_line
    data = opened(write(tmp_path, text))[0].data
    assert (data.picture, data.classes, data.has_pixels) == (Picture(8), tuple("1234"), True)
    found = np.hstack(all_of(data)) * ([255] * 64 + [1])
    assert sorted(found.round().tolist()) == sorted(np.c_[pixels, parts[0] - 1].tolist())


def test_a_file_named_test_is_the_test_set(tmp_path):
    train = write(tmp_path, table_text(ROWS[:21]), "train.csv")
    test = write(tmp_path, table_text([HEADER, *LEAVES[20:]], ";"), "test.csv")
    data = opened(test, train, scaling="none")[0].data
    assert sorted(data.test().features[:, 2]) == sorted(float(row[2]) for row in LEAVES[20:])
    write(tmp_path, table_text([row[:3] for row in ROWS]), "test.csv")
    with pytest.raises(InputError, match=r"test\.csv lacks kind"):
        opened(train, test)


CELLS = st.sampled_from(["1", "2.5", "0,5", "-3", "", "NA", "1e999", '"', "#", " ", *KINDS])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=6), st.sampled_from(",;\t "))
def test_any_table_opens_or_is_refused(tmp_path, rows, separator):
    try:
        lesson, _ = opened(write(tmp_path, table_text(rows, separator)), label="last")
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert np.isfinite(np.hstack(all_of(lesson.data))).all()
