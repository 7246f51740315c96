"""Whether a mistake raises an error with these shapes, and why."""

from typing import NamedTuple

from nnviz.core.operation import PRODUCTS
from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.kinds.moves import Beside, Reshape
from nnviz.mistakes.shapes import Meeting, Side
from nnviz.text.labels import Labels
from nnviz.text.numbers import counted


class Silence(NamedTuple):
    title: str
    why: str


def silence(attempt: Attempt, labels: Labels) -> Silence:
    if attempt.clash:
        where = attempt.wrong.symbol(attempt.clash.operation.name)
        return Silence(f"Stops at {where}", _clash(attempt, attempt.clash, labels))
    if attempt.stop:
        where = attempt.wrong.symbol(attempt.stop.name)
        return Silence(f"Overflows at {where}", "The shapes fit, but the numbers pass 1e308.")
    if attempt.is_harmless:
        reason = _why_harmless(attempt)
        return Silence("Harmless here", f"Neither J nor the update changes, because {reason}.")
    if not (luck := attempt.luck):
        return Silence("Always silent", "Every shape stays as it should be, so no error is raised.")
    first, second = (_side(attempt, side, labels) for side in (luck.first, luck.second))
    if luck.stretches:
        return Silence(
            "Silent, by broadcasting",
            f"{first}, and {second}. NumPy and Octave both repeat a single one to fit.",
        )
    return Silence(
        "Silent with these shapes",
        f"{first}, and {second}. They fit by luck; other sizes would raise an error.",
    )


def _why_harmless(attempt: Attempt) -> str:
    """A mistake's usual reason is given only if it holds. Zero weights can hide most of them."""
    right, wrong, names = attempt.right, attempt.wrong, attempt.slip.sites
    layers = [each.layer for each in right.operations if each.name in names]
    reshaped = [wrong[each.name] for each in wrong.operations if isinstance(each.kind, Reshape)]
    match attempt.slip.mistake:
        case "mean-missing" | "mean-twice" | "sum-overwritten" if right.m == 1:
            return "m is 1"
        case "output-derivative-missing" | "hidden-derivative-missing" if all(
            (right[f"S{layer}"] == 1).all() for layer in layers
        ):
            return "every slope here is 1"
        case "derivative-of-activation" if set(names).isdisjoint(attempt.damaged):
            return "these units have the same slope at a as at z"
        case "bias-sum-all" if all(right.backprop.network.sizes[layer] == 1 for layer in layers):
            return "there is only one unit to sum over"
        case "bias-regularised":
            return "λ or the biases are 0"
        case "penalty-missing":
            return "the weights are 0"
        case "early-update" if not any(right[f"grad{layer}"].any() for layer in layers):
            return "the early update is 0"
        case "reshape-for-transpose" if all(1 in each.shape for each in reshaped):
            return "a single row or column reads the same either way"
    return "the numbers happen to be the same"


def _side(attempt: Attempt, side: Side, labels: Labels) -> str:
    lines = counted(side.axis.size, ("row", "column")[side.along])
    meaning = labels.axis(side.axis).strip("()") if side.axis.of != "nothing" else ""
    return f"{attempt.wrong.symbol(side.operand)} has {lines}" + f" ({meaning})" * bool(meaning)


def _clash(attempt: Attempt, clash: Meeting, labels: Labels) -> str:
    first, second = (_side(attempt, side, labels) for side in (clash.first, clash.second))
    if isinstance(clash.operation.kind, Beside):
        return f"{first}, but {second}. Side by side, they must be equally tall."
    if clash.second.operand not in clash.operation.operands:
        return f"{first}, but {second}, and there is a one for each example."
    if clash.first.along != clash.second.along and clash.operation.role in PRODUCTS:
        rule = "A product needs as many of each."
    else:
        rule = "Cell by cell, the shapes must agree."
    sides = sorted((clash.first.axis, clash.second.axis), key=lambda axis: axis.of != "examples")
    if [axis.of for axis in sides] == ["examples", "units"]:
        rule += f" With {counted(sides[1].size, 'example')}, these two would fit."
    return f"{first}, but {second}. {rule}"
