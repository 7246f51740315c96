"""Writes an exercise: a lesson's data, a blank for each step, and the line that saves them."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from nnviz.checking.judge import refuse_too_large
from nnviz.core.notation import Notation
from nnviz.core.operation import Operation, Role
from nnviz.core.trace import Trace
from nnviz.files.export.source import (
    OCTAVE,
    Language,
    ascii_times,
    language_of,
    opening,
    write_source,
)
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.labels import Labels
from nnviz.text.numbers import shape_text

ADVICE = "Fill in any blanks, run this file, and let nnviz check"
TASKS = {
    Role.INPUTS: "the inputs",
    Role.INPUT_ONES: "the inputs with the bias unit",
    Role.TRANSPOSE: "the same, ready for the first product",
    Role.WEIGHTED_SUM: "weighted sums",
    Role.ACTIVATION: "activations",
    Role.HIDDEN_ONES: "the same with the bias unit",
    Role.TARGETS: "the targets",
    Role.COSTS: "the cost of each output",
    Role.MEAN_COST: "the mean cost, with the penalty",
    Role.COST_SLOPE: "dC/da",
    Role.SLOPE: "the activation's slope",
    Role.DELTA: "dC/dz",
    Role.CANCELLED_DELTA: "dC/dz",
    Role.BACK_PRODUCT: "the error, sent back",
    Role.DROP_BIAS: "dC/da",
    Role.BIAS_SUM: "dC/d(bias), summed over the examples",
    Role.GRADIENT_SUM: "dC/d(weight), summed over the examples",
    Role.GRADIENT: "the gradient of J",
    Role.UPDATE: "after one step of gradient descent",
}


def answers_beside(starter: Path) -> Path:
    return starter.with_name(language_of(starter).answers)


def write_starter(path: Path, batch: MiniBatch, notation: Notation) -> None:
    language = language_of(path)
    refuse_too_large(batch, "a starter, which spells out every number,")
    write_source(path, _lines(batch.lesson, batch.trace(notation), language))


def _lines(lesson: Lesson, trace: Trace, language: Language) -> Iterator[str]:
    note, variable = language.comment, trace.backprop.notation.variable
    yield from opening(
        lesson, trace, language, f"{ADVICE} {language.answers}.", ["from pathlib import Path", ""]
    )
    phase = ""
    for operation in trace.operations:
        if operation.phase != phase:
            yield from ("", f"{note} {(phase := operation.phase)}")
        blank = f"{variable(operation.name)} = {language.blank}{language.end}"
        yield f"{blank}  {note} {_task(operation, trace, Labels(lesson))}"
    yield ""
    yield _saving([variable(each.name) for each in trace.operations], language)


def _task(operation: Operation, trace: Trace, labels: Labels) -> str:
    axes = trace.matrices[operation.name].axes
    if operation.name == "J":
        return TASKS[operation.role]
    return ascii_times(f"{TASKS[operation.role]}; {shape_text(axes.shape)}, {labels.meaning(axes)}")


def _saving(names: list[str], language: Language) -> str:
    if language is OCTAVE:
        quoted = ", ".join(f"'{name}'" for name in names)
        path = f"fullfile(fileparts(mfilename('fullpath')), '{language.answers}')"
        return f"save({path}, '-v7', {quoted});"
    return (
        f'steps = """\n{textwrap.fill(" ".join(names), 90)}\n""".split()\n'
        "filled = {name: globals()[name] for name in steps if globals().get(name) is not None}\n"
        'script = Path(globals().get("__file__", "notebook"))\n'
        f'np.savez(script.with_name("{language.answers}"), **filled)'
    )
