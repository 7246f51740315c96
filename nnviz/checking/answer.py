"""A learner's matrices, once it is settled which steps they stand for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nnviz.checking.names import Part
from nnviz.checking.precision import Precision
from nnviz.core.matrix import Array
from nnviz.core.notation import SHAPED_LIKE_THETA, THETA, Name, Notation
from nnviz.core.trace import Trace

COLUMNS: dict[Part, slice] = {"": slice(None), "weights": slice(1, None), "biases": slice(1)}


@dataclass(frozen=True, eq=False)
class Answer:
    """A learner's matrix for a step, with its examples in columns, or laid out as Θ is.

    It should be `factor` times the step's own, or that for the `last_example` alone.
    If it is a⁽¹⁾ and `lacks_ones`, they have been added. `how` tells what was made of it.
    A `defect`, such as being complex, makes it wrong whatever its `values`. If it `is_loose`, its
    name may mean something else; if it `is_reinterpreted`, the step is not its first meaning.
    """

    name: str
    step: str
    values: Array
    precision: Precision
    fits: bool
    part: Part = ""
    factor: float = 1
    last_example: bool = False
    lacks_ones: bool = False
    is_turned: bool = False
    how: tuple[str, ...] = ()
    defect: str = ""
    is_loose: bool = False
    is_reinterpreted: bool = False

    @property
    def is_real(self) -> bool:
        return not self.defect and bool(np.isfinite(self.values).all())

    def is_inconsistent_with(self, other: Answer) -> bool:
        """Return whether `other` gives different values for some cells of the same step."""
        is_comparable = (
            (self.step, self.last_example) == (other.step, other.last_example)
            and {self.part, other.part} != {"weights", "biases"}
            and all(answer.fits and answer.is_real for answer in (self, other))
        )
        if not is_comparable:
            return False
        first, second = (
            answer.values[:, COLUMNS["" if answer.part else self.part or other.part]]
            / answer.factor
            for answer in (self, other)
        )
        tolerance = self.precision.unit(first) + other.precision.unit(second)
        return first.shape == second.shape and bool((abs(first - second) > tolerance).any())

    @property
    def says_new(self) -> bool:
        return any(word in self.name.lower() for word in ("new", "after", "updated"))

    def before_update(self, trace: Trace) -> Array:
        """For new weights: the same part of the lesson's own."""
        return trace[self.step.removesuffix("_new")][:, COLUMNS[self.part]]

    def step_in(self, notation: Notation) -> tuple[Notation, str]:
        """Its step in that notation, or in Θ's if only that has one."""
        name = Name.of(self.step)
        is_whole_theta = name.stem in SHAPED_LIKE_THETA and not self.part
        has_ones = name.suffix == "_bias" or (self.step == "a1" and not self.lacks_ones)
        if notation.has_ones or is_whole_theta or has_ones or name.turned:
            return THETA, self.step
        return notation, f"{name.stem}{name.layer}{'_b' * (self.part == 'biases')}{name.suffix}"


@dataclass(frozen=True, eq=False)
class Reading:
    """`given` names the learner's copies of the lesson's own weights, which are no answers.

    Loose names that are `superseded` fit a step for which another name is used. Those that are
    `disputed` too have other values than that name, which is no less loose.
    """

    answers: list[Answer]
    given: list[str]
    choices: dict[str, Any]
    superseded: tuple[str, ...] = ()
    disputed: tuple[str, ...] = ()

    @property
    def in_rows(self) -> bool | None:
        """None if no answer tells, as the inputs and the targets do not."""
        steps = {each.step for each in self.answers}
        return self.choices.get("rows") if steps - {"a1", "a1T", "Y"} else None

    @property
    def has_ones(self) -> bool | None:
        """Whether the biases are kept in Θ. None if no answer tells."""
        if any(each.part for each in self.answers):
            return False
        for each in self.answers:
            name = Name.of(each.step)
            if name.stem in SHAPED_LIKE_THETA or name.suffix == "_bias":
                return True
        inputs = [each for each in self.answers if each.step in ("a1", "a1T") and each.fits]
        return not inputs[0].lacks_ones if inputs else None

    @property
    def liberties(self) -> int:
        """How many of its choices could excuse a mistake."""
        return sum(
            own.startswith("grad") if isinstance(own, str) else bool(own)
            for key, own in self.choices.items()
            if key.startswith("meaning") or key.endswith(("divided", "Y"))
        )

    def agrees_with(self, other: Reading) -> bool:
        return all(self.choices.get(key, choice) == choice for key, choice in other.choices.items())

    def iterate_merges(self, other: Reading) -> Iterator[Reading]:
        """Yield each way to add `other`, which reads one more name."""
        merged = replace(self, given=self.given + other.given, choices=self.choices | other.choices)
        rivals = [
            (old, new)
            for new in other.answers
            for old in self.answers
            if new.is_loose and (old.step, old.part) == (new.step, new.part)
        ]
        if not rivals:
            yield replace(merged, answers=self.answers + other.answers)
            return
        old, new = rivals[0]
        added = [answer for answer in other.answers if all(answer is not new for _, new in rivals)]
        merged = replace(merged, answers=self.answers + added)
        is_copy = new.is_real and old.is_real and not new.is_inconsistent_with(old)
        if is_copy or not (old.is_loose or new.is_reinterpreted):
            yield replace(merged, superseded=(*self.superseded, new.name))
        elif old.is_reinterpreted or new.is_reinterpreted:
            yield merged
        else:
            for kept, dropped in ((old, new), (new, old)):
                yield replace(
                    merged,
                    answers=[kept if answer is old else answer for answer in merged.answers],
                    superseded=(*self.superseded, dropped.name),
                    disputed=(*self.disputed, dropped.name),
                )
