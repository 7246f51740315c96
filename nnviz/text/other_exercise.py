"""Signs that it is the lesson which differs from the exercise that the learner worked on."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from nnviz.checking.names import lambda_in
from nnviz.checking.verdict import Mark, Verdict
from nnviz.core.matrix import Array
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.caveats import OTHER_DATA
from nnviz.text.numbers import counted, shape_text
from nnviz.text.report import Report

ANOTHER_LESSON = "These answers seem to be for another lesson."
OWN_EXERCISE = (
    "First open the weights and the data that your code ran on, both at once; one file that holds "
    "Theta1, Theta2, X and y will do. With a test share of 0, all the examples are one mini-batch."
)
LARGEST_LIKELY_LAMBDA = 100  # a larger one is rather a penalty that is scaled wrongly


def with_doubts_about_the_lesson(
    report: Report, verdict: Verdict, batch: MiniBatch, answers: Mapping[str, Array]
) -> Report:
    first = verdict.first_wrong
    if misfit := _sign_of_another_lesson(verdict, OTHER_DATA in report.ignored.values()):
        paragraphs = [_about_the_misfit(batch, misfit, answers), OWN_EXERCISE]
        return replace(report, headline=ANOTHER_LESSON, paragraphs=paragraphs, corrections=[])
    if not first:
        return replace(report, paragraphs=[*_own_lambda(batch, answers), *report.paragraphs])
    difference, *others = report.paragraphs
    if not verdict.fits and (hint := _nudged(verdict) or _lambda_that_fits(batch, first)):
        return replace(report, paragraphs=[difference, hint], corrections=[])
    hints = " ".join(_hints(batch, answers, first, is_explained=bool(verdict.fits)))
    if "penalty-misscaled" in report.mistakes:
        hints = hints or _lambda_that_fits(batch, first)
    return replace(report, paragraphs=[difference, *filter(None, [hints]), *others])


def _sign_of_another_lesson(verdict: Verdict, has_other_data: bool) -> Mark | None:
    """An answer of a shape that this lesson does not have, if nothing speaks for the lesson."""
    if verdict.fits or any(each.status != "wrong" for each in verdict.marks):
        return None
    m, sizes = verdict.trace.m, verdict.trace.backprop.network.sizes
    lengths = {1, m, *sizes, *(size + 1 for size in sizes)}
    misfits = [each for each in verdict.marks if each.differing is None and not each.answer.defect]
    # One flat matrix of an odd length is rather a gradient that was unrolled wrongly.
    foreign = [
        each
        for each in misfits
        if not lengths.issuperset(each.answer.values.shape)
        if has_other_data or misfits[1:] or min(each.answer.values.shape) > 1
    ]
    return foreign[0] if foreign else None


def _about_the_misfit(batch: MiniBatch, misfit: Mark, answers: Mapping[str, Array]) -> str:
    name, layers = misfit.answer.name, "-".join(map(str, batch.lesson.network.sizes))
    rows, columns = answers[name].shape
    return (
        f"Your {name} is {shape_text((rows, columns))}, but this mini-batch has "
        f"{counted(len(batch.X), 'example')}, and layers {layers}."
    )


def _nudged(verdict: Verdict) -> str:
    """A gradient check calls the cost function last with one weight moved."""
    for answer in (each.answer for each in verdict.marks):
        if answer.fits and answer.step.endswith("_new") and not answer.says_new:
            given = answer.before_update(verdict.trace)
            if np.count_nonzero(answer.values != given) == 1 < given.size:
                return (
                    f"But one number of your {answer.name} is not the lesson’s, as when a gradient "
                    "check has moved it. Save from a plain call of your function, outside that."
                )
    return ""


def _own_lambda(batch: MiniBatch, answers: Mapping[str, Array]) -> Iterator[str]:
    ours = batch.lesson.settings["lambda"]
    if (theirs := lambda_in(answers)) not in (None, ours):
        yield f"Your λ is {theirs:g}, but this lesson has λ = {ours:g}."


def _hints(
    batch: MiniBatch, answers: Mapping[str, Array], first: Mark, is_explained: bool
) -> Iterator[str]:
    ours, step = batch.lesson.settings["lambda"], first.answer.step
    own = list(_own_lambda(batch, answers))
    yield from own if step.startswith(("J", "grad")) else ()
    if is_explained:
        return
    if batch.number > 1:
        yield (
            f"This is mini-batch {batch.number:,}, whose weights have been updated. "
            "Reset, in Step, returns to the first."
        )
    if step == "J" and first.answer.is_real:
        ratio = first.answer.values.flat[0] / first.right.flat[0] if first.right.flat[0] else 1
        if ratio > 1 and not (ours or own):
            yield "This lesson has λ = 0. If your code has a penalty, give the lesson the same λ."
        elif 0.99 < ratio < 1 and batch.lesson.network.cost == "cross-entropy":
            yield "A large ε inside the log would lower J a little, as here."


def _lambda_that_fits(batch: MiniBatch, J: Mark) -> str:
    """With a course's own files, it is the lesson's λ that is easily left at 0."""
    if J.answer.step != "J" or not J.answer.is_real:
        return ""
    own, right = float(J.answer.values.flat[0]), float(J.right.flat[0])
    squares = sum(float((theta[:, 1:] ** 2).sum()) for theta in batch.theta)
    penalty_at_1 = squares / (2 * batch.lesson.data.count)
    ours = batch.lesson.settings["lambda"]
    theirs = ours + (own - right) / penalty_at_1 if penalty_at_1 else 0
    rounded = float(f"{theirs:.2g}")
    is_likely = 0 < rounded <= LARGEST_LIKELY_LAMBDA and abs(theirs / rounded - 1) < 1e-4
    if not is_likely or rounded == ours:
        return ""
    return f"Your J is right for λ = {rounded:g}, but this lesson has λ = {ours:g}."
