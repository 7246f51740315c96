"""What the start, the outcome, the loop and the proof show, in words that follow the numbers."""

from itertools import pairwise

from nnviz.core.operation import Operation
from nnviz.core.proof import NUDGE, Proof
from nnviz.core.trace import Trace
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.explain import Explanation
from nnviz.text.numbers import cost_texts, counted, precise


def explain_start(batch: MiniBatch, trace: Trace, note: str) -> Explanation:
    lesson, notation = batch.lesson, trace.backprop.notation
    if _are_twins(trace):
        return Explanation(
            "Units that start alike",
            "Every hidden unit of a layer has the same weights in and out. So each computes the "
            "same value, gets the same gradient and makes the same move. No number of "
            "mini-batches will set them apart.",
        )
    if batch.number > 1 and note:
        return Explanation(f"Mini-batch {batch.number:,}", note)
    if batch.number > 1:
        repeats = lesson.batch_size == lesson.data.count
        return Explanation(
            f"Mini-batch {batch.number:,}",
            "The weights carry on from the last mini-batch’s update. "
            + ("The same examples are used again." if repeats else "The next examples are in X."),
        )
    layout = (
        "Each Θ has a row for every unit that it feeds, with the bias in its first column."
        if notation.has_ones
        else f"Each {notation.weights} has a row for every unit that it feeds, and b holds the "
        "biases of those units."
    )
    held = f"X holds {counted(trace.m, 'example')}, one per row, and y holds the right answers."
    return Explanation("What we start with", note or f"{held} {layout}")


def _are_twins(trace: Trace) -> bool:
    pairs = list(pairwise(trace.like_theta("Theta{}")))
    return any(len(into) > 1 for into, _ in pairs) and all(
        (into == into[0]).all() and (out[:, 1:] == out[:, 1:2]).all() for into, out in pairs
    )


def explain_end(trace: Trace) -> Explanation:
    before, after = cost_texts(trace.J, trace.after.J)
    if trace.after.J < trace.J:
        outcome = f"The cost fell from {before} to {after}."
    elif trace.after.J > trace.J:
        outcome = (
            f"The cost rose from {before} to {after}: the way against the gradient leads downhill "
            f"only nearby, and η = {trace.backprop.eta:g} stepped too far."
        )
    else:
        outcome = f"The cost stayed at {before}."
    return Explanation(
        "Did it help?",
        "The same mini-batch went forward again, through the new weights. "
        f"{outcome} Next mini-batch goes on from these weights.",
    )


def explain_loop_step(trace: Trace, operation: Operation, example: int) -> Explanation:
    line = "row" if trace.matrices[operation.name].axes.rows.of == "examples" else "column"
    return Explanation(
        f"Example {example + 1} alone",
        f"A loop takes one example at a time, so its {trace.symbol(operation.name)} is a vector. "
        f"It holds the numbers of {line} {example + 1} of the matrix on the right. "
        "After the sums Δ, the loop starts again with the next example.",
    )


def explain_loop_sum(m: int, example: int, difference: float, on_biases: bool) -> Explanation:
    term = (
        "For the biases, each example adds its δ to the sum."
        if on_biases
        else "One example’s δ and activations make an outer product, which is added to the sum."
    )
    if left := m - example - 1:
        return Explanation(
            f"Add example {example + 1} of {m}",
            f"{term} The matrix on the right took them all at once. "
            f"The › above the graph adds the next, with {left:,} to go.",
        )
    gap = f"to within {precise(difference, 2)}, which is rounding" if difference else "exactly"
    return Explanation(
        "The loop has caught up",
        f"{term} With {counted(m, 'example')} in, it equals the matrix on the right {gap}.",
    )


def explain_proof(proof: Proof) -> Explanation:
    gap = precise(proof.difference, 2)
    if proof.confirms:
        verdict = f"The two differ by {gap}, so the gradient is right."
    elif proof.by_backprop == proof.difference == 0:
        verdict = "Both are 0: a small change in this weight does not move J."
    elif not proof.contradicts:
        verdict = "Here the slope is so small beside the rounding of J that this check cannot tell."
    elif proof.trace.backprop.network.hidden == "relu":
        verdict = f"The two differ by {gap}, as they do where a ReLU’s corner lies within ε."
    else:
        verdict = f"The two differ by {gap}: at this scale, ε is too coarse or is lost in rounding."
    return Explanation(
        "Prove a gradient",
        "The curve is J as this one weight varies, and the line has the slope that "
        f"backpropagation found. Nudging the weight by ε = {NUDGE:g} each way measures that slope "
        f"with forward passes alone. {verdict}",
    )
