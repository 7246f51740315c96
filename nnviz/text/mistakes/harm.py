"""What a mistake does to the cost, the gradients and the update."""

import math

import numpy as np

from nnviz.core.matrix import Array
from nnviz.mistakes.attempt import Attempt
from nnviz.text.numbers import cost_text, cost_texts, precise


def damage(attempt: Attempt) -> list[tuple[str, str]]:
    """The cost and each layer's gradient, by symbol, as far as the wrong pass got."""
    right, wrong = attempt.right, attempt.wrong
    if "J" not in wrong.matrices:
        return []
    texts = cost_texts(wrong.J, right.J)
    harm = [("J", "{}, not {}".format(*texts) if "J" in attempt.damaged else "unchanged")]
    if attempt.stop:
        return harm
    for gap, own, true in zip(right.backprop.gaps, wrong.grad, right.grad, strict=True):
        parts = right.backprop.parts("grad{}", gap)
        is_damaged = not set(parts).isdisjoint(attempt.damaged)
        symbols = ", ".join(map(right.symbol, reversed(parts)))
        harm.append((symbols, _gradient_error(own, true) if is_damaged else "unchanged"))
    return harm


def outcome(attempt: Attempt) -> str:
    """Judged by the right forward pass."""
    before, true, own = attempt.right.J, attempt.right.after.J, attempt.J_after
    if attempt.is_harmless:
        return ""
    if not math.isfinite(own):
        return "After the wrong update the cost overflows."
    if own == true:
        return "The update comes out the same."
    own_text, true_text = cost_texts(own, true)
    moves = "still lowers" if own < before else "raises"
    effect = f"{moves} the true cost: from {cost_text(before)} to {own_text}"
    if own == before:
        effect = f"leaves the true cost at {own_text}"
    luck = " A wrong step can be lucky, so a falling cost proves nothing." if own < true else ""
    return f"The wrong update {effect}, where the right one gives {true_text}.{luck}"


def _gradient_error(own: Array, true: Array) -> str:
    with np.errstate(all="ignore"):
        length, true_length = float(np.linalg.norm(own)), float(np.linalg.norm(true))
        if not (length and true_length):
            return "is 0" if true_length else "should be 0"
        degrees = math.degrees(math.acos(np.clip(np.vdot(own, true) / length / true_length, -1, 1)))
    ratio = length / true_length
    turn = f"points {precise(degrees, 2 + (degrees > 99))}° off" if degrees > 0.01 else ""
    size = f"{precise(ratio, 3)}× as long" if precise(ratio, 3) != "1" else ""
    return ", ".join(filter(None, (turn, size))) or "barely changed"
