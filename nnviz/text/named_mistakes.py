"""Makes a mistake that the user names, or says why it cannot be made."""

from nnviz.core.errors import InputError, suggestion
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import quoted
from nnviz.lessons.with_mistakes import rewriter_for, trained_with
from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.slips import Rewriter, Slip
from nnviz.text.mistakes import WORDINGS


def attempts_at(lesson: Lesson, trace: Trace, mistake: str, step: str | None) -> list[Attempt]:
    """The tries of a mistake that the user names: at every layer, or at one step alone."""
    rewriter = rewriter_for(lesson, trace)
    slips = _slips(rewriter, mistake)
    if step is not None:
        sites = list(dict.fromkeys(site for slip in slips for site in slip.sites))
        if step not in sites:
            raise InputError(
                f"at: {mistake} cannot be made at {step}. Choose from: {', '.join(sites)}."
            )
        slips = [slip._replace(sites=(step,)) for slip in slips if step in slip.sites]
    return [Attempt.of(each, rewriter, trace) for each in slips[0].tries]


def to_train(lesson: Lesson, mistake: str) -> Lesson:
    _slips(Rewriter(lesson.backprop, lesson.batch_size, lesson.data.has_pixels), mistake)
    if wrong := trained_with(mistake, lesson):
        return wrong
    if mistake == "bias-regularised":
        raise InputError(f"{mistake} changes nothing while λ is 0.")
    raise InputError(
        f"{mistake} cannot be trained: with these layers and this batch size, its shapes clash."
    )


def _slips(rewriter: Rewriter, mistake: str) -> list[Slip]:
    if mistake not in WORDINGS:
        raise InputError(f"mistake: cannot be {quoted(mistake)}. {suggestion(mistake, WORDINGS)}")
    if not (slips := list(rewriter.slips(mistake))):
        raise InputError(f"{mistake} cannot be made here: it needs {WORDINGS[mistake].needs}.")
    return slips
