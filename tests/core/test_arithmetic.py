"""The line under the matrices is read here as a calculator would read it: from its text."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.core.arithmetic import Cell
from nnviz.core.kinds.base import Kind
from nnviz.core.kinds.learning import Penalty
from nnviz.core.kinds.moves import ZeroBiases
from nnviz.core.notation import NOTATIONS
from nnviz.core.operation import Operation, Role
from nnviz.files.lesson_file import open_lesson
from nnviz.text.arithmetic import written
from nnviz.training.one_by_one import OneByOne
from tests.helpers import FUNCTION_COMBINATIONS, TEXTBOOK, first_trace, lessons, random_lesson

CALCULATOR = {
    **{name: getattr(np, name) for name in ("exp", "log", "tanh", "sign")},
    **{"σ": TEXTBOOK["sigmoid"], "ReLU": TEXTBOOK["relu"], "id": TEXTBOOK["linear"]},
}
CLASSES = [str(number) for number in range(10)]


def calculate(text):
    for ours, pythons in (
        ("−", "-"),
        ("·", "*"),
        ("²", "**2"),
        ("label ", ""),
        (" is class ", " == "),
        (", else", " else"),
    ):
        text = text.replace(ours, pythons)
    with np.errstate(over="ignore"):
        return float(eval(text, dict(CALCULATOR)))


def sides(trace, cell, most_terms=2, digits=3):
    value = trace[cell.name][cell[1:]]
    pieces = written(trace.spellings(cell), value, most_terms, CLASSES, digits)
    return "".join(piece.text for piece in pieces if not piece.is_note).split(" = ")[1:]


def cells_of(trace):
    for operation in trace.operations:
        yield from (Cell(operation.name, *at) for at in np.ndindex(trace[operation.name].shape))


def with_every_extra(trace):
    """The batch with what the window adds to it, and the last example of the loop."""
    extras = [
        Operation("", Role.GRADIENT, 1, "Theta1_0", ZeroBiases(), ("Theta1",)),
        Operation("", Role.MEAN_COST, 1, "penalty", Penalty(0.3, False), ("Theta1",)),
    ]
    return trace.extended(extras), OneByOne(trace).trace_of(trace.m - 1)


@pytest.mark.parametrize("functions", FUNCTION_COMBINATIONS, ids="/".join)
@settings(max_examples=8)
@given(data=st.data(), notation=st.sampled_from(list(NOTATIONS)), most_terms=st.integers(1, 5))
def test_each_cells_arithmetic_evaluates_to_that_cell(functions, data, notation, most_terms):
    lesson = data.draw(lessons(functions, scales=(1, 1, 40, 3000)))
    for trace in with_every_extra(first_trace(lesson, notation)):
        for cell in cells_of(trace):
            value = trace[cell.name][cell[1:]]
            for side in sides(trace, cell, most_terms, digits=16):
                assert calculate(side) == pytest.approx(value, rel=1e-8, abs=1e-9), (cell, side)
            # As shown, with few digits, the arithmetic still rounds to the result beside it.
            *forms, result = sides(trace, cell, most_terms)
            for form in forms:
                assert calculate(form) == pytest.approx(calculate(result), rel=5.1e-3, abs=1e-9)


def test_those_networks_use_every_kind_of_operation():
    def concrete(kind):
        found = {each for child in kind.__subclasses__() for each in concrete(child)}
        is_ours = kind.__module__.startswith("nnviz.core")  # the wrong kinds are tested apart
        return {kind, *found} if is_ours and not kind.__abstractmethods__ else found

    used = {
        type(operation.kind)
        for notation in NOTATIONS
        for labelled in (False, True)
        for trace in with_every_extra(
            first_trace(
                random_lesson(FUNCTION_COMBINATIONS[0], (2, 2, 2), 2, 0, labelled), notation
            )
        )
        for operation in trace.operations
    }
    assert used == concrete(Kind)


@pytest.mark.parametrize("notation", NOTATIONS)
@settings(max_examples=10)
@given(lesson=st.sampled_from(FUNCTION_COMBINATIONS).flatmap(lessons))
def test_a_cell_depends_on_the_cells_that_light_up_and_no_others(notation, lesson):
    trace = first_trace(lesson, notation)
    for cell in cells_of(trace):
        operation, lit = trace.maker(cell.name), dict(trace.sources(cell))
        spoilt = {}
        for name in (each.removesuffix(".T") for each in operation.operands):
            spoilt[name] = np.full_like(trace[name], 7.0)
            if name in lit:
                spoilt[name][lit[name]] = trace[name][lit[name]]
        inputs = [
            spoilt.get(name, trace[name]) if "." not in name else spoilt[name[:-2]].T
            for name in operation.inputs
        ]
        operation.kind.compute(out := np.empty(trace[cell.name].shape), *inputs)
        assert out[cell[1:]] == pytest.approx(trace[cell.name][cell[1:]], abs=1e-12), cell


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (Cell("z2", 0, 1), ["0.1 · 1 + 0.3 · (−0.99) + 0.5 · (−0.654)", "−0.524"]),
        (Cell("a2", 0, 1), ["1 / (1 + exp(−(−0.524)))", "0.372"]),
        (Cell("S2", 0, 1), ["σ(−0.524) · (1 − σ(−0.524))", "0.372 · (1 − 0.372)", "0.234"]),
        (Cell("a1T", 1, 1), ["−0.99"]),
    ],
)
def test_how_a_line_reads(cell, expected):
    assert sides(first_trace(open_lesson("forward")), cell) == expected


def test_a_long_sum_shows_its_largest_terms_and_the_remainder():
    trace = first_trace(open_lesson("mnist"))
    pieces = written(trace.spellings(Cell("z2", 4, 2)), trace["z2"][4, 2], most_terms=3)
    terms = abs(trace["Theta1"][4] * trace["a1T"][:, 2])
    shown = [piece.cell.column for piece in pieces if piece.cell and piece.cell.name == "Theta1"]
    assert shown == sorted(np.argsort(terms)[-3:])
    assert [piece.text for piece in pieces if piece.is_note] == [" [782 other terms]"]
    assert re.fullmatch(r"−?\d+\.\d+", pieces[-1].text)
