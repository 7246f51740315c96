"""`nnviz trace`: every matrix of one mini-batch."""

from collections.abc import Callable, Iterator
from typing import Any

from nnviz.cli.json_output import print_json
from nnviz.cli.tables import table
from nnviz.cli.terminal import print_text
from nnviz.core.matrix import Array
from nnviz.core.notation import NOTATIONS
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.labels import Labels
from nnviz.text.numbers import cost_text, shape_text


def print_trace(batch: MiniBatch, notation: str, as_json: bool) -> int:
    lesson, trace = batch.lesson, batch.trace(NOTATIONS[notation])
    if as_json:
        fields = {"steps": steps_of(trace), **results_of(trace), "J_after": trace.after.J}
        print_json(fields)
        return 0
    before, after = cost_text(trace.J), cost_text(trace.after.J)
    last = f"\nJ = {before} before the update, and {after} after it."
    print_text("\n".join([lesson.title, *tables(lesson, trace), last]))
    return 0


def steps_of(trace: Trace) -> list[dict[str, Any]]:
    return [
        {
            "name": operation.name,
            "formula": trace.formula(operation),
            **trace.code(operation)._asdict(),
            "shape": trace[operation.name].shape,
            "value": trace[operation.name],
        }
        for operation in trace.operations
    ]


def results_of(trace: Trace) -> dict[str, Any]:
    return {
        "J": trace.J,
        "grad": trace.grad,
        "theta_after": trace.theta_after,
    }


def tables(
    lesson: Lesson, trace: Trace, marked: Callable[[str], Array | None] = lambda name: None
) -> Iterator[str]:
    labels = Labels(lesson)
    given = [(name, trace.symbol(name)) for name in ("X", *trace.backprop.parts("Theta{}"))]
    steps = [(operation.name, trace.formula(operation)) for operation in trace.operations]
    if any("₀" in formula for _, formula in steps):
        yield "A subscript 0 marks a matrix with its bias column set to 0."
    for name, formula in given + steps:
        values, axes = trace[name], trace.matrices[name].axes
        heading = name if name == formula else f"{name}:  {formula}"
        size = ", ".join(filter(None, (shape_text(axes.shape), labels.meaning(axes))))
        yield f"\n{heading}    [{size}]"
        rows, columns = ([labels.entry(axis, n) for n in range(axis.size)] for axis in axes)
        yield from table(values, (rows, columns), marked(name))
