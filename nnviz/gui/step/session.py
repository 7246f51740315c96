"""Where the learner is in a lesson, and what they have changed. It knows nothing of Qt."""

from dataclasses import replace

from nnviz.core.errors import InputError
from nnviz.core.matrix import base_name
from nnviz.core.notation import SHAPED_LIKE_THETA, THETA, Name, Notation
from nnviz.core.operation import Role
from nnviz.core.trace import Trace
from nnviz.gui.step.cursor import BIAS, Cursor, Ref
from nnviz.gui.step.focus import Focus, View
from nnviz.gui.step.history import History
from nnviz.gui.step.passes import Passes
from nnviz.gui.step.positions import position_of, same_position, sum_positions
from nnviz.gui.step.quiz import Quiz
from nnviz.gui.step.what_if.state import WhatIf
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch


class Session(Focus):
    def __init__(self, first: MiniBatch, notation: Notation = THETA) -> None:
        self.first, self.history, lesson = first, History(first), first.lesson
        super().__init__(first.trace(notation))
        if lesson.data.picture:  # a pixel with ink and the right class have more to show
            pixel, label = int(self.batch.X[0].argmax()), int(self.batch.y[0, 0])
            self.cursor = Cursor(units={1: pixel, lesson.network.depth: label})
        self.trail: list[tuple[int, Cursor, View]] = []  # where each jump came from
        self._arrival: tuple[int, Trace] | None = None
        self.quiz, self.notice = Quiz(), ""
        self.what_if: WhatIf | None = None
        self.divergence = ""  # why there is no next mini-batch
        self.hidden: tuple[str, ...] = ()  # controls, by a teacher's choice
        self.has_own_note = False

    @property
    def batch(self) -> MiniBatch:
        return self.history.present

    @property
    def lesson(self) -> Lesson:
        return self.batch.lesson

    @property
    def note(self) -> str:
        """One of ours may speak of numbers that have since been changed."""
        return self.lesson.note * (self.batch is self.first or self.has_own_note)

    @property
    def is_edited(self) -> bool:
        return self.lesson is not self.first.lesson

    @property
    def has_unsaved(self) -> bool:
        return self.batch not in self.history.saved

    @property
    def can_go_on(self) -> bool:
        if what_if := self.what_if:
            return self.position < what_if.span[1] or what_if.has_another_try(self.position)
        return not self.at_end

    # Moving

    def go_to(self, position: int) -> None:
        first, last = self.what_if.span if self.what_if else (0, self.last_position)
        self.position = min(max(position, first), last)
        self.quiz.put_away()
        self.notice = ""
        self.cursor, self.hover, self._arrival = self.cursor.released(), None, None
        operation = self.operation
        for name in map(Name.of, (*operation.operands, operation.name) if operation else ()):
            if name.stem in SHAPED_LIKE_THETA:
                self.cursor = replace(self.cursor, gap=int(name.layer))
        if self.view is View.PROOF and not (operation and operation.role is Role.GRADIENT):
            self.view = View.MATRICES

    def step(self, by: int) -> None:
        """A loop goes round for each example, and has J only once the last is in."""
        position, example = self.position + by, self.cursor.example
        if self.what_if and by > 0 and self.what_if.has_another_try(self.position):
            self.suppose(replace(self.what_if, number=self.what_if.number + 1))
            return
        if self.view is View.QUIZ and self._steps_within_quiz(by):
            return
        if self.view is View.LOOP:
            last_sum, more = sum_positions(self.trace)[-1], example + 1 < self.trace.m
            if self.position == last_sum and by > 0 and more:
                position, example = 1, example + 1
            elif self.position == 1 and by < 0 and example:
                position, example = last_sum, example - 1
            elif position == position_of(self.trace, "J") and more:
                position += by
            elif self.position == last_sum + 1 and by < 0:
                example = self.trace.m - 1
        self.cursor = replace(self.cursor, example=example)
        self.go_to(position)

    def turn_example(self, by: int) -> None:
        self.select(replace(self.cursor, example=(self.cursor.example + by) % self.trace.m))

    def select(self, cursor: Cursor) -> None:
        self.cursor, self.hover = cursor, None
        if self.view is View.PROOF and cursor.on:
            name = Name.of(cursor.on.operand)
            if name.stem in SHAPED_LIKE_THETA:
                self.position = position_of(self.trace, f"grad{name.layer}{name.part}") or 0
                self.cursor = cursor if name.stem == "grad" else cursor.released()

    def origin_of(self, cursor: Cursor) -> int | None:
        """The position of the step that made this cell, if that is another step."""
        scope, operand = self.ref_of(cursor)
        position = None if scope == "after" else position_of(self.trace, base_name(operand))
        return None if position == self.position else position

    def jump(self, cursor: Cursor) -> None:
        if (position := self.origin_of(cursor)) is not None:
            name = self.cell_of(cursor).name.removesuffix("_0")
            self.trail.append((self.position, self.cursor, self.view))
            self.cursor = cursor
            self.go_to(position)
            self.cursor = replace(self.cursor, on=Ref(self.scope, name))

    def jump_back(self) -> None:
        position, cursor, self.view = self.trail.pop()
        self.go_to(position)
        self.cursor = cursor

    def show_view(self, view: View) -> None:
        """A view that has nothing to add to this step goes to one where it has."""
        self.what_if = None
        if view is self.view:
            return
        if self.view is View.PROOF and self.trail:
            self.jump_back()
        origin, position = (self.position, self.cursor, self.view), self.position
        self.view = view
        if view is View.LOOP and self.scope != "one":
            position = sum_positions(self.trace)[0]
            self.cursor = replace(self.cursor, example=0)
        elif view is View.PROOF:
            parts = self.trace.backprop.parts("grad{}", self.cursor.gap)
            on_bias = self.cursor.unit(self.cursor.gap) == BIAS
            position = position_of(self.trace, parts[0 if on_bias else -1]) or 0
        if position != self.position or view is View.PROOF:
            self.trail.append(origin)
        self.go_to(position)
        if view is View.QUIZ:
            self.go_to(position if position < len(self.trace.operations) else 0)
            self.step(1)

    def answer(self, text: str) -> None:
        """To the quiz's question. The right cell, once found, is the one that is followed."""
        if self.quiz.question and self.quiz.answer(text):
            self._reveal()

    def suppose(self, what_if: WhatIf | None) -> None:
        """Goes to where the mistake is made."""
        self.show_view(View.MATRICES)
        self.what_if = what_if
        self.go_to(what_if.site if what_if else self.position)

    def _steps_within_quiz(self, by: int) -> bool:
        if self.quiz.question and by > 0:
            self.quiz.give_up()
            self._reveal()
        elif self.quiz.question:
            self.quiz.put_away()
        elif by > 0 and self.position < len(self.trace.operations):
            cell = self.quiz.ask(
                self.trace, self.trace.operations[self.position], self.batch.number
            )
            self.cursor = self.at(Ref("batch", cell.name), cell[1:]).released()
        else:
            return False
        return True

    def _reveal(self) -> None:
        assert self.quiz.question
        cell, remark = self.quiz.question.cell, self.quiz.remark
        self.go_to(self.position + 1)
        self.cursor, self.quiz.remark = self.at(Ref("batch", cell.name), cell[1:]), remark

    # Changing

    def change(self, batch: MiniBatch, is_edit: bool = True) -> None:
        """Raises, and changes nothing, if the new pass overflows."""
        if batch is not self.batch:
            trace = batch.trace(self.notation)
            self.history.add(batch, is_edit)
            self._adopt(trace)

    def hide(self, controls: tuple[str, ...]) -> None:
        self.hidden = controls
        if "views" in controls or (self.what_if and "what-if" in controls):
            self.show_view(View.MATRICES)

    def undo(self) -> None:
        self.history.undo()
        self._adopt(self.batch.trace(self.notation))

    def redo(self) -> None:
        self.history.redo()
        self._adopt(self.batch.trace(self.notation))

    def use_notation(self, notation: Notation) -> None:
        if notation != self.notation:
            self._adopt(self.batch.trace(notation))

    def next_batch(self) -> None:
        try:
            self.change(self.batch.following(self.trace.theta_after), is_edit=False)
        except InputError as error:
            self.divergence = f"In the next mini-batch, {error}"
        self.go_to(self.last_position if self.divergence else 0)

    def reset(self) -> None:
        if self.batch.number != (number := self.first.number):
            self.change(MiniBatch.of(self.lesson, number) if self.is_edited else self.first, False)
        self.go_to(0)

    def _adopt(self, trace: Trace) -> None:
        old, self.trace, self._passes = self.trace, trace, Passes(trace)
        self.divergence, self.hover = "", None
        self.quiz.put_away()
        if was := self.what_if:
            self.what_if = was.carried_to(self.lesson, trace)
        if (_names(old), old.m) != (_names(trace), trace.m):
            self.trail = []
        gap = min(self.cursor.gap, trace.backprop.gaps[-1])
        self.cursor = replace(self.cursor, example=min(self.cursor.example, trace.m - 1), gap=gap)
        if _names(old) != _names(trace):
            # From where the learner last went, so that a change and its reverse lead back there.
            arrival = self._arrival or (self.position, old)
            self.go_to(same_position(*arrival, trace))
            self._arrival = arrival
        elif self.what_if:
            self.go_to(self.position)
        self.notice = f"{was.mistake} cannot be made now." if was and not self.what_if else ""


def _names(trace: Trace) -> list[str]:
    return [operation.name for operation in trace.operations]
