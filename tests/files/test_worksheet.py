"""The worksheet, as read back out of its PDF, and its variants."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from nnviz.core.errors import InputError
from nnviz.core.notation import NOTATIONS
from nnviz.files.answers import typed_answers
from nnviz.files.export import export
from nnviz.files.export.variants import variants_of
from nnviz.files.export.worksheet.grids import LABEL
from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.marking import mark
from tests.helpers import FUNCTION_COMBINATIONS, random_lesson

MAZUR = MiniBatch.of(open_lesson("mazur"))


def pages_of(path):
    """Each page's pieces of text, with their height and size. The first is the footer."""

    def pieces(page):
        found = []

        def visit(text, _, place, font, size):
            if text.strip():
                found.append((text.strip(), place[5], size))

        page.extract_text(visitor_text=visit)
        return found

    return list(map(pieces, PdfReader(path).pages))


def printed(pages, footer):
    """The numbers between a grid's labels and its caption, typed in under the caption's name."""
    matrices, rows = {}, {}
    for text, y, size in (each for page in pages if page[0][0].startswith(footer) for each in page):
        if size > LABEL.size:
            rows.setdefault(y, []).append(text)
            continue
        if caption := re.fullmatch(r"(\w+): .*", text):
            lines = list(map(" ".join, rows.values()))
            # J has no labels to part it from its formula, and is blank on a sheet.
            lines = re.findall(r"\d+\.\d+$", lines[-1]) if caption[1] == "J" else lines
            matrices[caption[1]] = "; ".join(lines)
        rows = {}
    return matrices


def assert_is_a_right_key(matrices, batch, notation):
    trace, variable = batch.trace(NOTATIONS[notation]), NOTATIONS[notation].variable
    steps = {variable(each.name): trace[each.name] for each in trace.operations}
    answers = typed_answers("\n".join(f"{name} = [{matrices[name]}]" for name in steps))
    for name, right in steps.items():
        np.testing.assert_allclose(answers.matrices[name], right, 0, 5.001e-5, err_msg=name)
    report = mark(batch, answers)
    assert report.correct and {each.status for each in report.marks} == {"right"}
    assert set(report.read) == set(steps)


@pytest.mark.parametrize(
    ("name", "notation"), [("forward", "theta"), ("mazur", "wb"), ("xor", "rows")]
)
def test_the_sheet_is_blank_and_the_key_is_right(tmp_path, name, notation):
    batch = MiniBatch.of(open_lesson(name))
    pages = pages_of(*export(batch, tmp_path / "sheet.pdf", notation))
    sheet, key = printed(pages, "Worksheet"), printed(pages, "Answer key")
    assert_is_a_right_key(key, batch, notation)
    given = map(
        NOTATIONS[notation].variable, batch.trace(NOTATIONS[notation]).backprop.given_axes(1)
    )
    assert sheet == dict.fromkeys(key, "") | {each: key[each] for each in given}


@pytest.mark.parametrize(
    ("name", "notation"), [("backprop", "rows"), ("check-me", "wb"), ("xor", "theta")]
)
def test_each_variants_key_passes_against_its_own_lesson_file(tmp_path, name, notation):
    pdf, *files = export(MiniBatch.of(open_lesson(name)), tmp_path / "s.pdf", notation, variants=2)
    assert [each.name for each in files] == ["s-1.json", "s-2.json"]
    pages, batches = pages_of(pdf), [MiniBatch.of(open_lesson(str(each))) for each in files]
    for number, batch in enumerate(batches, 1):
        assert_is_a_right_key(printed(pages, f"Answer key, variant {number}"), batch, notation)
        X = printed(pages, f"Worksheet, variant {number}")["X"]
        assert np.array_equal(typed_answers(f"X = [{X}]").matrices["X"], batch.X)
    J = printed(pages, "Answer key, variant 1")["J"]
    assert not mark(batches[1], typed_answers(f"J = {J}")).correct


def test_sheets_come_first_and_share_no_leaf_of_paper(tmp_path):
    pdf, *_ = export(MAZUR, tmp_path / "s.pdf", "wb", variants=2)
    owners = [page[0][0].split(" · ")[0] for page in pages_of(pdf)]
    parts = [f"{kind}, variant {n}" for kind in ("Worksheet", "Answer key") for n in (1, 2)]
    assert owners == sorted(owners, key=parts.index)
    assert [owners.index(each) % 2 for each in parts[:3]] == [0, 0, 0]


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS)
def test_variants_differ_and_are_easy_by_hand(functions):
    batch = MiniBatch.of(random_lesson(functions, (1, 1, 2), 2))
    variants = list(islice(variants_of(batch), 40))
    assert len({str(each.theta) for each in variants}) == 40
    assert len({str(each.X) for each in variants}) == 40
    for each in variants:
        numbers = np.concatenate([each.X, each.y, *each.theta], axis=None)
        assert (numbers == numbers.round(1)).all() and abs(numbers).max() <= 1
        z = each.trace()["z2"]
        assert functions[0] != "relu" or (z.max() > 0 and abs(z).min() > 0.005)


def test_variants_depend_on_the_seed_alone():
    assert next(variants_of(MAZUR)).theta[0].tolist() == [[-0.8, 0.7, 0.6], [-0.5, -0.1, -0.2]]
    reseeded = MiniBatch.of(MAZUR.lesson.changed({"seed": 2}))
    assert next(variants_of(reseeded)).X.tolist() != next(variants_of(MAZUR)).X.tolist()


def test_every_function_is_defined_on_the_sheet(tmp_path):
    lessons = [("relu", "softmax", "cross-entropy"), ("tanh", "linear", "quadratic")]
    for functions, words in zip(lessons, [("max", "summed"), ("tanh", "id")], strict=True):
        batch = MiniBatch.of(random_lesson(functions, (1, 2, 2), 1))
        texts = [text for text, _, _ in pages_of(*export(batch, tmp_path / "s.pdf"))[0]]
        assert set(words) <= set(texts[: texts.index("Given")])


def test_any_title_and_class_names_are_plain_text(tmp_path):
    classes = ["猫", "犬", "**Iris-versicolor** {nb}", ""]
    fields = {"title": "<b>猫\n\udc80" + "long " * 900, "y": ["犬"], "classes": classes}
    lesson = parse_lesson({"format": 1, "layers": [1, 4], "X": [[1]], **fields})
    pages = pages_of(*export(MiniBatch.of(lesson), tmp_path / "s.pdf"))
    text = " ".join(text for text, _, _ in pages[0])
    assert "<b>□ □long" in text and "“**Iris-versicolor** {nb}”" in text
    assert printed(pages, "Worksheet")["y"] == "2"


@pytest.mark.parametrize(("sizes", "m"), [((11, 1), 1), ((1, 1), 11), ((1,) * 7, 1)])
def test_a_lesson_too_large_for_paper_is_refused(tmp_path, sizes, m):
    batch = MiniBatch.of(random_lesson(FUNCTION_COMBINATIONS[0], sizes, m))
    with pytest.raises(InputError, match="fits up to 6 layers of 10 units"):
        export(batch, tmp_path / "s.pdf")


def test_a_full_disk_leaves_the_old_worksheet_and_no_variants(tmp_path, monkeypatch):
    def write_unless_pdf(path, content):
        if content.startswith(b"%PDF"):
            raise OSError(28, "No space left on device")
        write_bytes(path, content)

    write_bytes = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", write_unless_pdf)
    (tmp_path / "s.pdf").write_text("old")
    with pytest.raises(InputError, match=r"s\.pdf: No space left"):
        export(MAZUR, tmp_path / "s.pdf", variants=2)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_no_variant_has_all_its_examples_in_one_class():
    batch = MiniBatch.of(
        random_lesson(("sigmoid", "sigmoid", "quadratic"), (2, 2), 2, labelled=True)
    )
    assert all(len(set(each.y.flat)) == 2 for each in islice(variants_of(batch), 20))
