"""The wrong lines and the right ones, in the learner's own notation and names."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

import numpy as np

from nnviz.checking.answer import Reading
from nnviz.checking.pieces import pieces_of
from nnviz.checking.verdict import Verdict
from nnviz.core.activations import ACTIVATIONS
from nnviz.core.code import Code
from nnviz.core.kinds.algebra import Product
from nnviz.core.kinds.functions import Slope
from nnviz.core.kinds.moves import DropBias, Same
from nnviz.core.matrix import Matrix, base_name
from nnviz.core.notation import SHAPED_LIKE_THETA, Name, Notation
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Operation
from nnviz.core.trace import Trace
from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.draft import rewritten_as
from nnviz.mistakes.kinds.backward import LastExample, LastProduct, SlopeAt
from nnviz.mistakes.slips import Slip

COURSE_STEMS = {"a": "A", "z": "Z", "delta": "dZ", "G": "dA"}
SELDOM_NAMED = "G", "S", "costs"


class Correction(NamedTuple):
    """Without a `slip`, it is only the right lines for the first wrong step."""

    slip: Slip | None
    notation: Notation
    wrong: list[Code]
    right: list[Code]


def code_lines(correction: Correction) -> Iterator[str]:
    for language, title in enumerate(("NumPy ", "Octave")):
        for word, lines in (("wrong", correction.wrong), ("right", correction.right)):
            yield from (f"{title}  {word}:  {line[language]}" for line in lines)


def corrections_for(verdict: Verdict, n: int) -> Iterator[Correction]:
    """The training set has `n` examples."""
    reading = verdict.reading
    given = {each.step for each in reading.answers}

    def correction(slip: Slip | None, trace: Trace, *lines: Iterable[Code]) -> Correction:
        names = _own_names(reading, trace) | {"n": Code.alike("m" if n == trace.m else "n")}
        wrong, right = ([_renamed(line, names) for line in each] for each in lines)
        return Correction(slip, trace.backprop.notation, wrong, right)

    def right_lines(trace: Trace, steps: Iterable[Operation]) -> list[Code]:
        """From names that the learner has to one that they have, so that they run as they are."""
        whole = {
            part.name
            for step in steps
            for part in _spelt_out(_next_named(step, trace, given), trace, given)
        }
        write = _with_plain_logs(trace).code
        return [
            _as_written(reading, write, each) for each in trace.operations if each.name in whole
        ]

    for fit in verdict.fits:
        rewriter, trace = fit.suspects.rewriter, fit.suspects.trace
        for slip in fit.slips:
            (wrong, right), attempt = rewriter.changes(slip), Attempt.of(slip, rewriter, trace)
            wrong_lines = [_as_written(reading, attempt.code, each) for each in wrong]
            yield correction(slip, trace, wrong_lines, right_lines(trace, right))
    if (first := verdict.first_wrong) and not verdict.fits:
        for trace in (verdict.own_notation.trace, verdict.trace):
            makers = [trace.maker(each.name) for each in pieces_of([first.answer], trace.backprop)]
            if all(makers):
                yield correction(None, trace, (), right_lines(trace, filter(None, makers)))
                break


def _with_plain_logs(trace: Trace) -> Trace:
    """The cost as courses write it, unless an output is exactly 0 or 1 and so has no log."""
    name = f"a{trace.backprop.network.depth}"
    a = trace.matrices[name]
    if ((a.values == 0) | (a.values == 1)).any():
        return trace
    unsaturated = Matrix(np.full_like(a.values, 0.5), a.axes)
    return replace(trace, matrices={**trace.matrices, name: unsaturated})


def _next_named(step: Operation, trace: Trace, given: set[str]) -> Operation:
    """This step, or else the first after it that a solution is sure to have a name for."""
    if not _is_unnamed(step.name, given):
        return step
    user = next(each for each in trace.operations if step.name in map(base_name, each.operands))
    return _next_named(user, trace, given)


def _is_unnamed(step: str, given: set[str]) -> bool:
    return Name.of(step).stem in SELDOM_NAMED and step not in given


def _spelt_out(operation: Operation, trace: Trace, given: set[str]) -> Iterator[Operation]:
    """After the steps to it that most solutions have no name for."""
    for name in map(base_name, operation.operands):
        maker = trace.maker(name)
        if maker and _is_unnamed(name, given):
            yield from _spelt_out(maker, trace, given)
    yield operation


def _as_written(reading: Reading, write: Callable[[Operation], Code], step: Operation) -> Code:
    """σ′ takes z, since a may hold ones. In a loop, a sum grows by one term at a time."""
    if isinstance(step.kind, Slope) and step.kind.activation is ACTIVATIONS["sigmoid"]:
        return write(rewritten_as(step, SlopeAt("sigmoid"), *step.operands))
    in_a_loop = any(each.last_example for each in reading.answers)
    if not (in_a_loop and step.role in SUMS_OVER_EXAMPLES):
        return write(step)
    if isinstance(step.kind, LastProduct | LastExample):
        return write(replace(step, kind=Product() if step.operands[1:] else Same()))
    numpy, octave = write(step)
    return Code(
        numpy.replace(" = ", " += ", 1), re.sub(r"(\w+) = ", r"\1 = \1 + ", octave, count=1)
    )


def _renamed(line: Code, names: dict[str, Code]) -> Code:
    def in_language(language: int, text: str) -> str:
        return re.sub(r"\w+", lambda word: names.get(word[0], Code.alike(word[0]))[language], text)

    return Code(*starmap(in_language, enumerate(line)))


def _own_names(reading: Reading, trace: Trace) -> dict[str, Code]:
    """From our variables to those that the learner gave, or would give."""
    notation, choices, names = trace.backprop.notation, reading.choices, {}
    in_capitals = choices.get("numbering of A") == 1
    shift = in_capitals or choices.get("numbering of a", 0)
    weights_shift = choices.get("numbering of w", choices.get("numbering of steps", -1))
    renumbers_weights = notation.shift and weights_shift != -1
    for step in trace.matrices:
        name, ours = Name.of(step), notation.variable(step)
        if name.stem in SHAPED_LIKE_THETA and renumbers_weights:
            names[ours] = notation._replace(weights="W", shift=0).variable(step)
        elif name.stem not in SHAPED_LIKE_THETA and name.layer and shift:
            stem = COURSE_STEMS.get(name.stem, name.stem) if in_capitals else name.stem
            names[ours] = f"{stem}{int(name.layer) - shift}{name.suffix}{name.turned}"
    for answer in reading.answers:
        pieces = pieces_of([answer], trace.backprop)
        is_whole = len(pieces) == 1 and not (answer.part and notation.has_ones)
        is_alone = sum(each.name == answer.name for each in reading.answers) == 1
        if is_whole and is_alone and re.fullmatch(r"[A-Za-z]\w*", answer.name, re.ASCII):
            names[notation.variable(pieces[0].name)] = answer.name
    own = {ours: Code.alike(theirs) for ours, theirs in names.items()}
    for answer in reading.answers:
        # Their a2 may be our a2_bias, of which our a2 is then a part.
        bare, theirs = answer.step.removesuffix("_bias"), names.get(answer.step)
        if theirs and bare != answer.step and bare not in names:
            own[bare] = DropBias(as_row=not notation.in_rows).code().format(Code.alike(theirs))
    return own
