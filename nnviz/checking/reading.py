"""The ways in which a learner's named matrices can be read as steps of the pass.

A convention, such as examples in rows, holds for the whole file. Were it chosen matrix by matrix,
a square one that is wrongly transposed would pass.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from nnviz.checking.answer import Answer, Reading
from nnviz.checking.names import Spelling, list_layer_offsets, spelling_of
from nnviz.checking.precision import infer_precisions
from nnviz.checking.reader import Reader, Unsettled
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.core.notation import Name
from nnviz.core.trace import Trace

MOST_READINGS = 24


def readings(
    matrices: Mapping[str, Array], defects: Mapping[str, str], trace: Trace
) -> list[Reading]:
    """Return the readings of `matrices` under which the most shapes fit, the plainest first."""
    is_deep = trace.backprop.network.depth > 2
    spelt = {name: each for name in matrices if (each := spelling_of(name, is_deep))}
    spelt |= _name_first_layer(matrices, spelt)
    # The sure names come first, so that a vague one can give way to them.
    spellings = dict(sorted(spelt.items(), key=lambda pair: pair[1].is_vague))
    precisions = infer_precisions({name: matrices[name] for name in spellings})
    offsets = list_layer_offsets(spellings.values())

    def read_each_way(blank: Answer, choices: dict[str, Any]) -> Iterator[Reading]:
        try:
            yield Reader(trace, choices, offsets, blank).read(spellings[blank.name])
        except Unsettled as open_:
            for option in open_.options:
                yield from read_each_way(blank, choices | {open_.key: option})

    # Choices are made as names call for them, and hopeless ones are dropped on the way.
    found = [Reading([], [], {})]
    for name, spelling in spellings.items():
        blank = Answer(name, "", matrices[name], precisions[name], fits=False)
        blank = replace(blank, defect=defects.get(name, ""), is_loose=spelling.is_vague)
        ways = list(read_each_way(blank, {}))
        found = [
            merged
            for before in found
            for own in ways
            if before.agrees_with(own)
            for merged in before.iterate_merges(own)
        ]
        if len(found) > 8 * MOST_READINGS:  # where shapes cannot choose, the plainest must stay
            found.sort(key=lambda reading: reading.liberties)
        found = sorted(found, key=_merit, reverse=True)[: 8 * MOST_READINGS]
    found = [reading for reading in found if _has_usual_meanings(reading, spellings)] or found
    best = [each for each in found if _merit(each) == _merit(found[0])]
    # Where only square weights could tell, they are not turned, unless X @ W would have it so.
    for key in ("Θ turned", "w turned"):
        plain = [r for r in best if not r.choices.get(key)]
        with_rows = [r for r in best if key == "w turned" and r.choices.get("rows", True)]
        best = [r for r in best if not plain or r in plain or r in with_rows]
    distinct: dict[object, Reading] = {}
    for reading in best:
        distinct.setdefault(tuple(map(_key, reading.answers)), reading)
    plainest = sorted(
        distinct.values(), key=lambda reading: (reading.liberties, len(reading.superseded))
    )[:MOST_READINGS]
    if all(map(_find_contradiction, plainest)) and (pair := _find_contradiction(plainest[0])):
        first, second = pair
        raise InputError(
            f"{first.name} and {second.name} both stand for the step {first.step}, but their "
            "values differ. Keep one."
        )
    return plainest


def _name_first_layer(
    names: Collection[str], spellings: Mapping[str, Spelling]
) -> dict[str, Spelling]:
    """Beside dW2 and no dW1, a bare dW is the first layer's, as in CS231n's case study."""
    numbered = {(spelling.style, spelling.layer) for spelling in spellings.values()}
    return {
        name: first
        for name in ("W", "b", "dW", "db")
        if name in names and (name, 2) in numbered and (name, 1) not in numbered
        if (first := spelling_of(f"{name}1"))
    }


def _has_usual_meanings(reading: Reading, spellings: Mapping[str, Spelling]) -> bool:
    """Return False if `reading` gives a name a rare meaning that could excuse a wrong answer.

    D is the gradient, and is its sum only beside the gradient or the update. W is the weights,
    and is their gradient only if no other name is.
    """
    usual_steps = {
        answer.step
        for answer in reading.answers
        if not answer.is_reinterpreted or spellings[answer.name].style not in ("W", "w", "b", "B")
    }
    for answer in reading.answers:
        name, spelling = Name.of(answer.step), spellings[answer.name]
        is_d = spelling.style.lower() == "d"
        has_result = not usual_steps.isdisjoint((f"grad{name.layer}", f"Theta{name.layer}_new"))
        if is_d and name.stem == "Delta" and not has_result:
            return False
        is_w = spelling.meanings[0].step.startswith("Theta")
        if is_w and name.stem == "grad" and answer.step in usual_steps:
            return False
    return True


def _find_contradiction(reading: Reading) -> tuple[Answer, Answer] | None:
    """An unrolled vector is left out: if it differs, the report shows how it was unrolled."""
    answers = [answer for answer in reading.answers if not _list_unrollings(answer)]
    return next(
        (pair for pair in combinations(answers, 2) if pair[0].is_inconsistent_with(pair[1])), None
    )


def _merit(reading: Reading) -> tuple[int, int, int]:
    names = {answer.name: answer.fits for answer in reading.answers}
    names |= dict.fromkeys(reading.superseded, True)
    return sum(names.values()) + len(reading.given), len(reading.given), len(names)


def _key(answer: Answer) -> tuple[object, ...]:
    return answer.name, answer.step, answer.factor, answer.is_turned, *_list_unrollings(answer)


def _list_unrollings(answer: Answer) -> list[str]:
    return [note for note in answer.how if "unrolled" in note]
