"""The words above a worksheet's matrices: all that is needed to work it without the program."""

from collections.abc import Iterator

from nnviz.core.trace import Trace
from nnviz.files.export.worksheet.cards import DECIMALS, rounds_the_given
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import counted, precise

DEFINITIONS = {
    "sigmoid": "σ(z) = 1/(1 + exp(−z)),    σ′(z) = σ(z) (1 − σ(z))",
    "tanh": "tanh′(z) = 1 − tanh(z)²",
    "relu": "ReLU(z) = max(0, z),    ReLU′(z) = 1 if z > 0, else 0",
    "linear": "id(z) = z,    id′(z) = 1",
    "softmax": "softmax(z) = exp(z) / Σ exp(z), summed over one example’s outputs",
}


def network_text(lesson: Lesson, m: int) -> str:
    network = lesson.network
    hidden = f"{network.hidden.replace('relu', 'ReLU')} hidden units, " * (network.depth > 2)
    frozen = " Its biases are frozen." * lesson.backprop.frozen_biases
    return (
        f"The {'-'.join(map(str, network.sizes))} network, with {hidden}{network.output} outputs "
        f"and the {network.cost} cost, meets a mini-batch of {counted(m, 'example')}.{frozen}"
    )


def task_text(trace: Trace) -> str:
    rounded = " The given numbers are rounded, so a last digit may differ."
    task = f"Fill in each grid. Keep {DECIMALS} decimals, or more for tiny values."
    return task + rounded * rounds_the_given(trace)


def formulas(lesson: Lesson, trace: Trace) -> Iterator[str]:
    network, backprop = lesson.network, trace.backprop
    settings = {"m": trace.m, "η": lesson.settings["eta"]}
    if backprop.penalty:
        settings |= {"λ": lesson.settings["lambda"], "n": lesson.data.count}
    yield ",    ".join(f"{symbol} = {precise(value)}" for symbol, value in settings.items())
    activations = dict.fromkeys(network.activation(gap + 1) for gap in backprop.gaps)
    yield from (DEFINITIONS[each] for each in activations)


def signs(trace: Trace) -> Iterator[str]:
    """What the signs in this pass's formulas mean."""
    used = " ".join(map(trace.formula, trace.operations))
    line = "row" if trace.backprop.notation.in_rows else "column"
    meanings = {
        "⊙": "⊙ multiplies cell by cell.",
        "log": "log is the natural logarithm.",
        "ΣΣ": "ΣΣ adds up every cell.",
        "Σ δ": "Σ\N{NO-BREAK SPACE}δ adds up over the examples.",
        "+ b": f"The biases b are added to every {line}.",
        "λ": "The penalty adds up the squared weights of every layer.",
        "₀": "A subscript 0 sets a matrix’s bias column to 0.",
    }
    return (meaning for sign, meaning in meanings.items() if sign in used)
