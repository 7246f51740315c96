"""A verdict in words and plain values, fit to print, to show, or to send between processes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.checking.diagnosis import Fit
from nnviz.checking.precision import FLOAT32, FLOAT32_TOLERANCE
from nnviz.checking.verdict import Mark, Outcome, Verdict
from nnviz.core.matrix import base_name
from nnviz.core.notation import NOTATIONS, Name, Notation
from nnviz.text.caveats import FLOAT32_ADVICE, caveats, explain_doubts, explain_last_digits
from nnviz.text.corrections import Correction, code_lines, corrections_for
from nnviz.text.difference import how_it_differs
from nnviz.text.mistakes import WORDINGS
from nnviz.text.numbers import counted, listed

STATUS_WORDS = {
    "right": "right",
    "wrong": "wrong",
    "follows": "follows from a wrong one",
    "unsure": "too few digits",
}
ROUNDING_SHARE = 0.02  # of a matrix's largest value: a smaller miss may be coarse rounding


@dataclass(frozen=True, eq=False)
class Report:
    """docs/checking.md describes the fields down to `ignored`."""

    status: Outcome
    notation: str
    first_wrong: str | None
    mistakes: list[str]
    explanations: list[list[str]]
    possible: list[list[str]]
    checked: list[str]
    unchecked: list[str]
    read: dict[str, str]
    ignored: dict[str, str]
    headline: str
    paragraphs: list[str]
    corrections: list[Correction]
    marks: Sequence[Mark]
    taught: Notation  # the lesson's notation, in which our own names are written

    @property
    def correct(self) -> bool:
        return self.status == "correct"

    @property
    def unchecked_text(self) -> str:
        own = str if self.taught.has_ones else self.taught.variable
        return f"Unchecked: {', '.join(map(own, self.unchecked))}" * bool(self.unchecked)

    @property
    def message(self) -> str:
        return " ".join([self.headline, *self.paragraphs])

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        lines = [self.headline, *self.paragraphs]
        for correction in self.corrections:
            lines += ["", *code_lines(correction)]
        lines += ["", *(f"{name}: {how}" for name, how in (self.read | self.ignored).items())]
        return "\n".join(lines)


def report_on(verdict: Verdict, ignored: Mapping[str, str], taught: Notation, n: int) -> Report:
    """The training set has `n` examples."""
    first = verdict.first_wrong
    explanations = [_ids(fit) for fit in verdict.fits]
    if first:
        headline = f"The first to differ is {title_of(first, taught)}."
        paragraphs = [
            how_it_differs(first.as_given),
            " ".join(_diagnosis(verdict)),
            *_later(verdict),
        ]
    else:
        headline = _format_headline(verdict)
        paragraphs = [*explain_doubts(verdict), *explain_last_digits(verdict)]
    corrections = list(corrections_for(verdict, n))
    return Report(
        status=verdict.outcome,
        notation=_get_notation_id(verdict.own_notation.backprop.notation),
        first_wrong=first.answer.step if first else None,
        mistakes=list(dict.fromkeys(each for ids in explanations for each in ids)),
        explanations=explanations,
        possible=[_ids(fit) for fit in verdict.possible],
        checked=verdict.checked,
        unchecked=verdict.unchecked,
        read=_how_each_was_read(verdict, taught),
        ignored=dict(ignored),
        headline=headline,
        paragraphs=list(
            filter(None, [*paragraphs, caveats(verdict, corrections, ignored, taught)])
        ),
        corrections=corrections,
        taught=taught,
        marks=[each.as_given for each in verdict.marks],
    )


def _format_headline(verdict: Verdict) -> str:
    """Return the headline of a `verdict` in which no answer is wrong."""
    if verdict.unverified:
        return "Inconclusive: a required step is not verified."
    if verdict.unread:
        return "Inconclusive: some of your answers may not have been read."
    if verdict.ambiguous:
        return "Inconclusive: the penalty may be missing."
    if verdict.is_too_coarse:
        return "Inconclusive: the numbers are not precise enough to tell."
    names = list(dict.fromkeys(mark.answer.name for mark in verdict.marks))
    if len(names) > 3:
        return f"All {len(names)} answers are right."
    return f"{listed(names)} {'are' if names[1:] else 'is'} right."


def _get_notation_id(notation: Notation) -> str:
    """Θ with the examples in rows has no ID of its own, and counts as `theta`."""
    return next((key for key, known in NOTATIONS.items() if known == notation), "theta")


def title_of(mark: Mark, taught: Notation) -> str:
    name, ours = mark.answer.name, _our_name(mark, taught)
    return name if name == ours else f"{name} (our {ours})"


def _our_name(mark: Mark, taught: Notation) -> str:
    notation, step = mark.answer.step_in(taught)
    return notation.variable(step)


def _ids(fit: Fit) -> list[str]:
    return [slip.mistake for slip in fit.slips]


def _deeds(fit: Fit) -> str:
    return " and ".join(f"{WORDINGS[each].deed} ({each})" for each in _ids(fit))


def _diagnosis(verdict: Verdict) -> Iterator[str]:
    if fits := verdict.fits:
        numbers = "these numbers" if verdict.explain_all else "just that"
        yield f"You get {numbers} if you {', or if you '.join(map(_deeds, fits))}."
        if len(fits) > 1:
            yield "Your answers cannot tell these apart."
        yield from (WORDINGS[each].why for each in _ids(fits[0]))
        return
    if verdict.possible:
        names = listed([" with ".join(_ids(fit)) for fit in verdict.possible], "or")
        yield (
            f"Your numbers would fit {names}, but with so few digits that may be luck. "
            "Give more digits, or more of your matrices."
        )
        return
    if verdict.first_wrong and verdict.first_wrong.answer.defect:
        return
    pairs = "nor does any pair" if verdict.has_tried_every_pair else "nor do the likeliest pairs"
    if verdict.has_tried_every_mistake:
        yield f"No mistake that nnviz knows gives these numbers, {pairs}."
    else:
        yield (
            "None of the mistakes that nnviz tried gives these numbers. With a smaller batch size "
            "or network, it tries them all."
        )
    if not ((mark := verdict.first_wrong) and mark.differing is not None):
        return
    if mark.answer.precision.is_float64 and mark.relative_error < FLOAT32_TOLERANCE[0]:
        yield FLOAT32_ADVICE
    step = verdict.trace.maker(mark.answer.step)
    if step and (unseen := [n for n in map(base_name, step.operands) if n in verdict.unchecked]):
        miss = abs(mark.answer.values - mark.right).max()
        if mark.answer.precision.is_rounded and miss < ROUNDING_SHARE * abs(mark.right).max():
            yield "The miss is small. If you rounded more on the way, give those steps too."
        else:
            yield f"The fault may lie in an earlier step that was not checked, such as {unseen[0]}."


def _later(verdict: Verdict) -> Iterator[str]:
    first = verdict.first_wrong
    later = [each for each in verdict.marks if first and each.answer.name != first.answer.name]
    follows, wrong = (
        list(dict.fromkeys(each.answer.name for each in later if each.status == status))
        for status in ("follows", "wrong")
    )
    if verdict.fits and not verdict.explain_all:
        yield "Something else is wrong further on. Correct this, and check again."
    elif not verdict.fits and follows and not wrong:
        yield f"The rest follows rightly from it: {listed(follows)}."


def how_read(mark: Mark) -> str:
    answer, name = mark.answer, Name.of(mark.answer.step)
    notes = [f"the {answer.part} alone"] if answer.part else []
    if name.stem not in ("Theta", "Delta", "grad", "J") and min(answer.values.shape) > 1:
        notes.append(f"examples in {'rows' if answer.is_turned else 'columns'}")
    decimals, digits, _ = answer.precision
    if answer.precision == FLOAT32:
        notes.append("float32")
    elif answer.precision.is_rounded and np.modf(np.nan_to_num(answer.values))[0].any():
        by_digits = decimals is None or decimals > (digits or decimals) + 1
        notes.append(
            counted(digits or 0, "digit") if by_digits else counted(decimals or 0, "decimal")
        )
    return ", ".join([*notes, *answer.how])


def _how_each_was_read(verdict: Verdict, taught: Notation) -> dict[str, str]:
    read = {}
    for name in dict.fromkeys(each.answer.name for each in verdict.marks):
        marks = [each for each in verdict.marks if each.answer.name == name]
        statuses = ", and in part ".join(dict.fromkeys(STATUS_WORDS[each.status] for each in marks))
        steps = listed([_our_name(each, taught) for each in marks])
        read[name] = f"{statuses}; read as {', '.join(filter(None, (steps, how_read(marks[0]))))}"
    return read
