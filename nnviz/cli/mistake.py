"""`nnviz trace --mistake`: a wrong pass, as far as it goes."""

import textwrap
from collections.abc import Iterator
from typing import Any

from nnviz.cli.json_output import print_json
from nnviz.cli.terminal import print_text
from nnviz.cli.trace import results_of, steps_of, tables
from nnviz.core.notation import NOTATIONS
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.mistakes.attempt import Attempt
from nnviz.text import mistakes
from nnviz.text.labels import Labels
from nnviz.text.named_mistakes import attempts_at

STOPPED = 1


def print_mistake(
    batch: MiniBatch, notation: str, mistake: str, at: str | None, as_json: bool
) -> int:
    lesson, trace = batch.lesson, batch.trace(NOTATIONS[notation])
    *earlier, last = attempts_at(lesson, trace, mistake, at)
    labels = Labels(lesson)
    if as_json:
        first_try = {"first_try": _fields(earlier[0], labels)} if earlier else {}
        print_json(_fields(last, labels) | first_try)
    else:
        print_text(f"{lesson.title}: what if I {mistakes.WORDINGS[mistake].deed}?")
        for attempt in earlier:
            print_text("\n".join(["\nAs first written:", *_summary(attempt, labels)]))
            print_text("\nTransposed until it fits:")
        stars = "A star marks each number that differs from the right pass."
        lines = stars, *tables(lesson, last.wrong, last.differing), "", *_summary(last, labels)
        print_text("\n".join(lines))
    return STOPPED if last.stop else 0


def _fields(attempt: Attempt, labels: Labels) -> dict[str, Any]:
    wrong, (title, why) = attempt.wrong, mistakes.silence(attempt, labels)
    fields = {
        "steps": steps_of(wrong),
        "mistake": attempt.slip.mistake,
        "differs": attempt.damaged,
        "silent": not attempt.stop,
        "message": f"{title}. {why}",
    }
    if not attempt.stop:
        return fields | results_of(wrong)
    J = {"J": wrong.J} if "J" in wrong.matrices else {}
    return fields | J | {"stopped": f"{title}. {why}", "stopped_at": attempt.stop.name}


def _summary(attempt: Attempt, labels: Labels) -> Iterator[str]:
    wrong, right = attempt.rewriter.changes(attempt.slip)
    yield from (f"  wrong:  {attempt.code(each).numpy}" for each in wrong)
    yield from (f"  right:  {attempt.right.code(each).numpy}" for each in right)
    yield textwrap.fill(mistakes.why_wrong(attempt), 100)
    yield textwrap.fill(". ".join(mistakes.silence(attempt, labels)), 100)
    yield from (f"  {symbol}: {harm}" for symbol, harm in mistakes.damage(attempt))
    if not (attempt.stop or attempt.is_harmless):
        yield textwrap.fill(mistakes.outcome(attempt), 100)
