"""What a report adds about the limits of its verdict."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nnviz.checking.verdict import Verdict
from nnviz.core.notation import Notation
from nnviz.text.corrections import Correction
from nnviz.text.numbers import listed

NOT_RECOGNISED = "not recognised"
NO_SUCH_STEP = "this pass has no such step"
OTHER_DATA = "differs from the lesson’s own"
FLOAT32_ADVICE = (
    "The error is too large for float64, but small enough to come from a float32 step or an ε. "
    "If your code has either, convert the answers to float32."
)


def explain_doubts(verdict: Verdict) -> Iterator[str]:
    """Yield each reason why `verdict` is inconclusive, with what would settle it."""
    if verdict.unverified:
        yield f"Required, but not verified: {listed(verdict.unverified)}."
    if verdict.unread:
        yield (
            f"{listed(verdict.unread)} could not be matched to a step, and may hold a wrong "
            "answer. Name each answer after its step, such as grad1, dW1 or delta2, and leave out "
            "what is not an answer."
        )
    if verdict.ambiguous:
        yield (
            f"In {listed(verdict.ambiguous)}, the sum is divided by m, but has no penalty. "
            "That is right only if your update adds it, so give the updated weights too."
        )
    if mistakes := [" with ".join(slip.mistake for slip in fit.slips) for fit in verdict.possible]:
        yield (
            f"At this precision, your numbers also fit the mistake {listed(mistakes, 'or', 5)}. "
            "Give more digits, or more of your matrices."
        )


def caveats(
    verdict: Verdict,
    corrections: Sequence[Correction],
    ignored: Mapping[str, str],
    taught: Notation,
) -> str:
    if not verdict.first_wrong:  # explain_doubts has named these
        ignored = {
            name: why
            for name, why in ignored.items()
            if name not in verdict.unread or why != NOT_RECOGNISED
        }
    about_answers = *_unsure(verdict), *_unchecked(verdict, taught), *_ignored(ignored)
    return " ".join([*_legend(verdict, corrections), *about_answers])


def _legend(verdict: Verdict, corrections: Sequence[Correction]) -> Iterator[str]:
    """What the lines of code assume, as far as the answers did not show it."""
    text = " ".join(line.numpy for each in corrections for line in each.right)
    if re.search(r"\bn\b", text):
        yield "In the code, n is the number of training examples."
    if "classes" in text:
        yield "In the code, classes is a row with each output’s label, and y a column of labels."
    if verdict.reading.in_rows is None and "@" in text:
        in_rows = corrections[0].notation.in_rows
        yield f"The code has each example in a {'row' if in_rows else 'column'}."


def explain_last_digits(verdict: Verdict) -> Iterator[str]:
    rounded = [
        each.answer.name
        for each in verdict.marks
        if each.status == "right" and each.is_carried and each.answer.precision.is_rounded
    ]
    if rounded:
        yield f"In {listed(rounded)}, the last digit is off by what rounding on the way explains."


def _unsure(verdict: Verdict) -> Iterator[str]:
    unsure = [each.answer for each in verdict.marks if each.status == "unsure"]
    float64 = [mark for mark in verdict.marks if mark.answer.precision.is_float64]
    inexact = [mark.answer for mark in float64 if mark.status == "unsure" and mark.is_carried]
    if inexact:
        names = list(dict.fromkeys(answer.name for answer in inexact))
        yield f"Not verified: {listed(names)}. {FLOAT32_ADVICE}"
    if names := list(dict.fromkeys(answer.name for answer in unsure if answer not in inexact)):
        yield f"Rounding leaves too little of {listed(names)} to judge. Keep more digits."
    for each in (each for each in unsure if each.step.endswith("_new")):
        if np.array_equal(each.values, each.before_update(verdict.trace)):
            yield f"As it stands, {each.name} shows no update at all."


def _unchecked(verdict: Verdict, taught: Notation) -> Iterator[str]:
    unchecked, own = set(verdict.unchecked), verdict.own_notation
    judged = [each for each in own.rewriter.right if each.name not in unchecked]
    is_correct = verdict.outcome == "correct"
    if is_correct and not any(each.phase in ("Backward", "Update") for each in judged):
        subject = "A right J" if "J" not in unchecked else "A right forward pass"
        yield f"{subject} proves nothing about the backward pass. Give the gradients too."
    elif is_correct:
        gaps = [n for n in own.backprop.gaps if {f"grad{n}", f"Theta{n}_new"} <= unchecked]
        if gaps:
            yield f"Still to check: {listed([taught.variable(f'grad{n}') for n in gaps])}."
    for given, missing in (("weights", "biases"), ("biases", "weights")):
        if names := _given_only(verdict, given):
            yield f"The {missing} that go with {listed(names)} went unchecked."


def _given_only(verdict: Verdict, part: str) -> list[str]:
    answers = [each.answer for each in verdict.marks]
    with_more = {each.step for each in answers if each.part != part}
    return [each.name for each in answers if each.step not in with_more]


def _ignored(ignored: Mapping[str, str]) -> Iterator[str]:
    if unknown := [name for name, why in ignored.items() if why == NOT_RECOGNISED]:
        yield f"Not recognised: {listed(unknown)}."
    if unread := [name for name, why in ignored.items() if why == NO_SUCH_STEP or "pickle" in why]:
        yield f"Not compared: {listed([f'{name} ({ignored[name]})' for name in unread])}."
    for name in (name for name, why in ignored.items() if why == OTHER_DATA):
        yield f"Your {name} {OTHER_DATA}. Is this the right lesson?"
