"""Scripts and files of matrices, run and loaded in NumPy and in real Octave."""

import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.io import loadmat

from nnviz.core.errors import InputError
from nnviz.core.notation import NOTATIONS
from nnviz.files.answers import open_answers
from nnviz.files.export import ENDINGS, export
from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.marking import mark
from tests.helpers import FUNCTION_COMBINATIONS, SMALLEST_LESSON, random_lesson

EVIL = "coding: x\n%{\nerror('out'); raise SystemExit(3)\r\u2028\x85\0\udc80 猫 \\"


def lessons():
    yield from map(open_lesson, ("forward", "backprop", "mazur", "check-me", "xor"))
    for number, functions in enumerate(FUNCTION_COMBINATIONS):
        settings = {"lambda": 0.7 * (number % 3), "biases": ("learned", "frozen")[number % 5 == 1]}
        yield random_lesson(functions, (2, 3, 4, 3), 5, number, number % 3 == 1, **settings)
    for functions in FUNCTION_COMBINATIONS[:4]:
        yield random_lesson(functions, (1, 1), 1, labelled=True)
        yield random_lesson(functions, (2, 3), 1)
        mild = random_lesson(functions, (2, 3, 3), 4, labelled=True)
        yield replace(mild, theta=[weights * 3000 for weights in mild.theta])
    named = {"title": EVIL, "X": [[1], [2]], "y": [EVIL, "b"], "classes": ["b", EVIL]}
    yield parse_lesson({"format": 1, "theta": [[[0.1, 0.2], [0.3, 0.4]]], **named})


CASES = [
    *product(map(MiniBatch.of, lessons()), NOTATIONS),
    (MiniBatch.of(open_lesson("mnist")), "wb"),
]
CHECK_ME = MiniBatch.of(open_lesson("check-me"))


def assert_is_the_pass(variables, printed, batch, notation):
    trace = batch.trace(NOTATIONS[notation])
    for operation in trace.operations:
        got, right = np.atleast_2d(variables[operation.name]), trace[operation.name]
        assert got.shape == right.shape, operation.name
        np.testing.assert_allclose(got, right, 1e-9, 1e-12 * max(1, abs(right).max()))
    (J,) = re.fullmatch(r"J = (\S+)\n?", printed).groups()
    assert float(J) == pytest.approx(trace.J, 1e-10) and len(re.findall(r"\d", J)) >= 10


def octave(folder, commands):
    if not shutil.which("octave-cli"):
        pytest.skip("needs Octave")
    (folder / "all_cases.m").write_text("\n".join(commands))
    words = ["octave-cli", "--norc", "all_cases.m"]
    return subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_numpy_scripts_give_the_numbers_of_the_trace(tmp_path, capsys):
    for batch, notation in CASES:
        (script,) = export(batch, tmp_path / "worked.py", notation)
        with np.errstate():
            variables = runpy.run_path(str(script))
        assert_is_the_pass(variables, capsys.readouterr().out, batch, notation)
        assert re.findall(r"(?m)^(?:import|from) .*", script.read_text("utf-8")) == [
            "import numpy as np"
        ]


def test_octave_scripts_give_the_numbers_of_the_trace(tmp_path):
    for number, (batch, notation) in enumerate(CASES):
        export(batch, tmp_path / f"case{number}.m", notation)
    runs = (f"clear; case{n}; save('-v6', 'case{n}.mat');" for n in range(len(CASES)))
    printed = octave(tmp_path, runs).splitlines()
    for number, (line, case) in enumerate(zip(printed, CASES, strict=True)):
        assert_is_the_pass(loadmat(tmp_path / f"case{number}.mat"), line, *case)


def test_a_script_starts_from_the_weights_and_examples_of_a_later_batch(tmp_path, capsys):
    first = MiniBatch.of(open_lesson("xor"))
    second = first.following(first.trace().theta_after)
    variables = runpy.run_path(str(*export(second, tmp_path / "later.py")))
    assert_is_the_pass(variables, capsys.readouterr().out, second, "theta")
    assert variables["J"] != pytest.approx(first.trace().J)


@pytest.mark.parametrize(
    ("name", "ending", "notation"),
    [  # marking is slow, and taking turns gives each lesson and each notation both endings
        (name, (".npz", ".mat")[number % 2], notation)
        for number, (name, notation) in enumerate(
            product(("forward", "mazur", "check-me"), NOTATIONS)
        )
    ],
)
def test_a_file_of_matrices_holds_the_pass_and_is_correct(tmp_path, name, ending, notation):
    batch = MiniBatch.of(open_lesson(name))
    answers = open_answers(*export(batch, tmp_path / f"all{ending}", notation))
    trace, report = batch.trace(NOTATIONS[notation]), mark(batch, answers)
    steps = [each.name for each in trace.operations]
    assert all(np.array_equal(answers.matrices[step], trace[step]) for step in ["X", *steps])
    assert np.array_equal(answers.matrices["Theta2"], batch.theta[1])
    assert report.correct and set(report.read) == set(steps)
    assert set(report.ignored.values()) == {"given by the lesson"}


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_pass_whose_matrices_are_all_square_is_correct(tmp_path, notation):
    batch = MiniBatch.of(random_lesson(FUNCTION_COMBINATIONS[0], (2, 2, 2), 2))
    assert mark(batch, open_answers(*export(batch, tmp_path / "all.npz", notation))).correct


def test_octave_can_work_on_from_a_mat_file(tmp_path):
    export(CHECK_ME, tmp_path / "pass.mat", "wb")
    gaps = "norm(w2 * X' + b2 - z2), norm([b3, w3] - Theta2), norm(Delta1_b / m - grad1_b)"
    printed = octave(
        tmp_path, ["load pass.mat", f"disp([{gaps}, norm((y == classes)' - Y)] < 1e-12)"]
    )
    assert printed.split() == ["1"] * 4


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_lesson_file_opens_as_the_same_pass(tmp_path, notation):
    (path,) = export(CHECK_ME, tmp_path / "lesson.json", notation)
    assert MiniBatch.of(open_lesson(str(path))).trace().J == CHECK_ME.trace().J


def test_every_ending_is_written_without_qt(tmp_path):
    program = """
import sys, pathlib
from nnviz.files.export import ENDINGS, export
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons.mini_batch import MiniBatch
assert not {"fpdf", "scipy"} & set(sys.modules)
for ending in ENDINGS:
    export(MiniBatch.of(open_lesson("mazur")), pathlib.Path(sys.argv[1], "OUT" + ending.upper()))
assert "PySide6" not in sys.modules
"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], stderr=-2) == b""
    assert sorted(each.suffix.lower() for each in tmp_path.iterdir()) == sorted(ENDINGS)


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("out.txt", {}, r"must end in one of \.json"),
        ("out.pdf", {"starter": True}, r"ends in \.py"),
        ("out.py", {"variants": 2}, "are for a worksheet"),
        ("out.pdf", {"variants": 101}, "from 1 to 100"),
        ("out.pdf", {"variants": -1}, "from 1 to 100"),
        ("out.py", {"notation": "row"}, 'Did you mean "rows"'),
        ("nowhere/out.npz", {}, "No such file or directory"),
        ("x" * 300 + ".py", {}, "cannot write"),
        ("numpy.py", {}, "would hide the numpy"),
        ("random.py", {"starter": True}, "would hide the random"),
        ("exp.m", {}, "would hide the exp"),
        ("save.m", {"starter": True}, "would hide the save"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, name, options, reason):
    with pytest.raises(InputError, match=reason):
        export(CHECK_ME, tmp_path / name, **options)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("ending", [".py", ".m", ".npz", ".mat"])
def test_too_many_weights_are_refused(tmp_path, ending):
    wide = parse_lesson(SMALLEST_LESSON).changed({"layers": [1, 1000, 1000, 1]})
    with pytest.raises(InputError, match="at most 1,000,000"):
        export(MiniBatch.of(wide), tmp_path / f"wide{ending}")
