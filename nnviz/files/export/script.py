"""Writes the whole pass as a script that needs only NumPy, or only Octave."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from nnviz.core.notation import Name, Notation
from nnviz.core.operation import Operation, Role
from nnviz.core.trace import Trace
from nnviz.files.export.source import NUMPY, OCTAVE, Language, language_of, opening, write_source
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.explain import explain
from nnviz.text.labels import Labels
from nnviz.text.numbers import shape_text

WIDTH = 96
LARGEST_EXPONENT = np.log(np.finfo(float).max)
PRINTING = {NUMPY: 'print(f"J = {J:#.15g}")', OCTAVE: r"fprintf('J = %#.15g\n', J);"}
FROM_Z = "Here some outputs are too near 0 or 1 to take their log, so the same cost comes from z."


def write_script(path: Path, batch: MiniBatch, notation: Notation) -> None:
    write_source(path, _lines(batch.lesson, batch.trace(notation), language_of(path)))


def _lines(lesson: Lesson, trace: Trace, language: Language) -> Iterator[str]:
    note = language.comment
    yield from opening(lesson, trace, language, f"Notation: {trace.backprop.notation.title}.")
    if language is NUMPY and _overflows(lesson, trace):
        yield from ("", 'np.seterr(over="ignore")  # where exp overflows, the sigmoid is rightly 0')
    explained = set()
    for phase, operations in groupby(trace.operations, lambda each: each.phase):
        yield from ("", "", f"{note} {f'---- {phase} ':-<{WIDTH}}")
        for operation in operations:
            why = explain(lesson, trace, operation)
            topic = (operation.role, why.title, Name.of(operation.name).part)
            yield ""
            if topic not in explained:
                explained.add(topic)
                for line in textwrap.wrap(f"{why.title}. {why.text}", WIDTH):
                    yield f"{note} {line}"
            yield from _step(lesson, trace, operation, language)
    yield from _step_names(trace, language)
    yield from ("", PRINTING[language])


def _step(lesson: Lesson, trace: Trace, operation: Operation, language: Language) -> Iterator[str]:
    note, axes = language.comment, trace.matrices[operation.name].axes
    code = trace.code(operation)
    if operation.role is Role.COSTS and operation.helpers[0] in code.numpy:
        yield f"{note} {FROM_Z}"
    shape = f"{shape_text(axes.shape)}: {Labels(lesson).meaning(axes)}"
    yield f"{note}     {trace.formula(operation)}" + f"     {shape}" * (operation.name != "J")
    yield code.numpy if language is NUMPY else code.octave


def _step_names(trace: Trace, language: Language) -> Iterator[str]:
    variables = {
        each.name: trace.backprop.notation.variable(each.name) for each in trace.operations
    }
    if others := {name: variable for name, variable in variables.items() if name != variable}:
        yield from ("", "", f"{language.comment} The same matrices, under nnviz's step names")
        yield from (f"{name} = {variable}{language.end}" for name, variable in others.items())


def _overflows(lesson: Lesson, trace: Trace) -> bool:
    return any(
        lesson.network.activation(gap + 1) == "sigmoid"
        and -trace[f"z{gap + 1}"].min() > LARGEST_EXPONENT
        for gap in trace.backprop.gaps
    )
