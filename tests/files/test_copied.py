import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.io import loadmat

from nnviz.files.copied import Copied
from nnviz.files.pasted import read_labels, read_numbers
from nnviz.files.spreadsheet import as_table

PASTABLE = Copied.as_text, Copied.as_numpy, Copied.as_matlab
NUMBERS = np.array([[0.1 + 0.2, -1e-300, 5e300], [np.nan, -np.inf, 1 / 3]])
NAMES = ("=1+1", "'=1+1", '"=2"', "-1", "it's", "big, cat; [50%]", "a\\b\n=c\t@d", "η_#}", " +x")
LABELS = np.arange(len(NAMES), dtype=float)[::-1, np.newaxis]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e300, 1e300)))
def test_a_copy_pastes_back_exactly(values):
    for write in PASTABLE:
        assert np.array_equal(read_numbers(write(Copied(values))), values)


@pytest.mark.parametrize("write", PASTABLE)
@pytest.mark.parametrize("classes", [NAMES, tuple("987654321"), (*"12345678", "-0.5")])
def test_labels_paste_back(write, classes):
    assert np.array_equal(read_labels(write(Copied(LABELS, classes)), classes), LABELS)


def test_python_gets_the_same_numbers_and_names():
    exec(Copied(NUMBERS, variable="z2").as_numpy(), space := {"np": np})
    exec(Copied(LABELS, NAMES, "y").as_numpy(), space)
    exec(Copied(LABELS[-2:], ("7", "-1"), "digits").as_numpy(), space)
    assert np.array_equal(space["z2"], NUMBERS, equal_nan=True)
    assert space["y"].tolist() == [[name] for name in NAMES[::-1]]
    assert space["digits"].tolist() == [[-1], [7]]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_gets_the_same_numbers_and_names(tmp_path):
    lines = [
        Copied(NUMBERS, variable="z2").as_matlab(),
        Copied(LABELS, NAMES, "y").as_matlab(),
        "bytes = cellfun(@double, y, 'UniformOutput', false); save -v7 got.mat z2 bytes",
    ]
    (tmp_path / "pasted.m").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run(["octave-cli", "--norc", "--no-history", "pasted.m"], cwd=tmp_path, check=True)
    got = loadmat(tmp_path / "got.mat")
    assert np.array_equal(got["z2"], NUMBERS, equal_nan=True)
    assert tuple(bytes(map(int, each[0])).decode() for each in got["bytes"][::-1, 0]) == NAMES


def test_no_name_becomes_a_formula_in_a_spreadsheet():
    text = Copied(LABELS, NAMES).as_text()
    cells = [cell for (cell,) in csv.reader(io.StringIO(text, newline=""), delimiter="\t")]
    assert cells[::-1] == ["'=1+1", "''=1+1", *NAMES[2:6], "a\\b\n'=c\t'@d", *NAMES[7:-1], "' +x"]
    assert as_table([["@a", "-b", -0.5, None, "c,d"]]) == "'@a,'-b,-0.5,,\"c,d\"\r\n"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["a;=1+1", 'a;"=1+1"', "a; @x", "a\t-1+1", "a\n+1", "a,=1"])
def test_a_name_stays_text_under_any_separator(name, separator):
    for written_separator in ",\t":
        text = as_table([["run", name]], written_separator)
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        assert not [
            cell for row in rows for cell in row if cell.strip('" ').startswith(tuple("=+-@"))
        ]


def test_latex_has_the_symbol_and_rounded_numbers():
    latex = Copied(np.array([[1 / 3, -2], [np.nan, -np.inf]]), symbol="new ∇w⁽²⁾ᵀ").as_latex()
    assert latex.splitlines() == [
        r"\text{new}\, \nabla _{w}^{(2)\mathsf{T}} = \left[\begin{array}{rr}",
        r"  0.333 & -2.000 \\",
        r"  \text{NaN} & -\infty",
        r"\end{array}\right]",
    ]
    assert r"-1.2 \times 10^{-5} & 0" in Copied(np.array([[-1.23e-5, 0]])).as_latex()


def test_latex_escapes_names():
    latex = Copied(np.zeros((1, 1)), ["\\x_{1} & 5%\n$^"]).as_latex()
    assert r"\text{\textbackslash{}x\_\{1\} \& 5\% \$\textasciicircum{}}" in latex


def test_latex_puts_dots_for_the_middle_of_a_large_matrix():
    assert Copied(np.arange(40.0 * 100).reshape(40, 100)).as_latex().splitlines()[4:7] == [
        r"  300 & 301 & 302 & 303 & \cdots & 399 \\",
        r"  \vdots & \vdots & \vdots & \vdots & \ddots & \vdots \\",
        r"  3900 & 3901 & 3902 & 3903 & \cdots & 3999",
    ]
