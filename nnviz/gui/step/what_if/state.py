"""Which mistake is being made, and where. It knows nothing of Qt."""

from dataclasses import dataclass, replace
from functools import cached_property

from nnviz.core.trace import Trace
from nnviz.gui.step.positions import position_of
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.with_mistakes import rewriter_for
from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.slips import Rewriter, Slip
from nnviz.text.numbers import shape_text


@dataclass(frozen=True, eq=False)
class WhatIf:
    """`slip` was chosen at `step`. `number` counts its tries from 0."""

    rewriter: Rewriter
    trace: Trace
    slip: Slip
    step: str
    only_here: bool = False
    number: int = 0

    @classmethod
    def find(cls, lesson: Lesson, trace: Trace, mistake: str, step: str = "") -> WhatIf | None:
        """At this step if it can be made there, and otherwise where it first can."""
        rewriter = rewriter_for(lesson, trace)
        slip = rewriter.offered_at(step, mistake) or next(rewriter.slips(mistake), None)
        return slip and cls(rewriter, trace, slip, step if step in slip.sites else slip.sites[0])

    def carried_to(self, lesson: Lesson, trace: Trace) -> WhatIf | None:
        found = self.find(lesson, trace, self.mistake, self.step)
        return found and replace(found, only_here=self.only_here, number=self.number)

    @property
    def mistake(self) -> str:
        return self.slip.mistake

    @cached_property
    def attempt(self) -> Attempt:
        slip = self.slip._replace(sites=(self.step,)) if self.only_here else self.slip
        return Attempt.of(slip.tries[self.number], self.rewriter, self.trace)

    @cached_property
    def left_out(self) -> list[str]:
        return self.rewriter.left_out(self.attempt.slip)

    @property
    def site(self) -> int:
        return position_of(self.trace, self.step) or 0

    @cached_property
    def span(self) -> tuple[int, int]:
        """The first position, and the last that the wrong pass reaches."""
        steps = enumerate(self.trace.operations, 1)
        done = {*self.attempt.wrong.matrices, *self.left_out}
        return 1, next(
            (n for n, each in steps if each.name not in done), len(self.trace.operations) + 1
        )

    def has_another_try(self, position: int) -> bool:
        return position == self.span[1] and self.number + 1 < len(self.slip.tries)

    def notes(self) -> dict[int, tuple[str, bool]]:
        """For the list of steps: what became of each, and whether that is a fault."""
        attempt, notes = self.attempt, {}
        for position, operation in enumerate(self.trace.operations, 1):
            if position >= self.span[1]:
                notes[position] = ("stops", True) if position == self.span[1] else ("", False)
            elif operation.name in self.left_out:
                notes[position] = "left out", True
            elif operation.name in attempt.damaged:
                shape = shape_text(attempt.wrong[operation.name].shape)
                is_reshaped = attempt.differing(operation.name) is None
                notes[position] = f"is {shape}" if is_reshaped else "differs", True
        return notes
