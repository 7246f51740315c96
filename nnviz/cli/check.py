"""`nnviz check`."""

import json
import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from nnviz.checking.verdict import Mark
from nnviz.cli.tables import table
from nnviz.cli.terminal import print_text
from nnviz.core.notation import NOTATIONS
from nnviz.files.answers import open_answers
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.marking import mark
from nnviz.text.corrections import code_lines
from nnviz.text.report import Report

EXIT_STATUSES = {"correct": 0, "wrong": 1, "inconclusive": 3}
KEYS = (
    *("status", "correct", "notation", "first_wrong", "mistakes", "message", "checked"),
    *("unchecked", "explanations", "possible", "read", "ignored"),
)


def print_check(
    batch: MiniBatch, answers: Path, notation: str, required: list[str], as_json: bool
) -> int:
    report = mark(batch, open_answers(answers), NOTATIONS[notation], required)
    print_text(_json(report) if as_json else "\n".join(_text(report)))
    return EXIT_STATUSES[report.status]


def _json(report: Report) -> str:
    corrections = [
        {
            "mistake": each.slip and each.slip.mistake,
            "numpy": [line.numpy for line in each.right],
            "octave": [line.octave for line in each.right],
        }
        for each in report.corrections
    ]
    fields = {key: getattr(report, key) for key in KEYS}
    return json.dumps(fields | {"corrections": corrections})


def _text(report: Report) -> Iterator[str]:
    yield report.headline
    yield from (textwrap.fill(each, 100) for each in report.paragraphs)
    for first in [each for each in report.marks if each.status in ("wrong", "follows")][:1]:
        yield from _beside(first)
    for correction in report.corrections:
        yield from ("", *([f"{correction.slip.mistake}:"] if correction.slip else ()))
        yield from code_lines(correction)
    notes = report.read | report.ignored
    yield ""
    yield from (f"{name:<{max(map(len, notes))}}  {how}" for name, how in notes.items())
    if report.unchecked:
        yield textwrap.fill(report.unchecked_text, 100)


def _beside(mark: Mark) -> Iterator[str]:
    differing = None if mark.differing is None else mark.laid_out(mark.differing)
    own = list(table(mark.laid_out(mark.answer.values), marked=differing, most_columns=6))
    right = list(table(mark.laid_out(mark.right), most_columns=6))
    title = "yours" + " (* differs)" * (differing is not None)
    width = max(map(len, [*own, title])) + 6
    yield ""
    for left, other in zip_longest([f"  {title}", *own], ["  right", *right], fillvalue=""):
        yield f"{left:<{width}}{other}".rstrip()
