"""The next step's operands with its result hidden, and the field for the answer."""

from dataclasses import replace

from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.equation_scene import operation_equation
from nnviz.gui.step.focus import View
from nnviz.gui.step.marks import sources_on_screen
from nnviz.gui.step.matrix_card import ViewSwitch
from nnviz.gui.step.quiz import Question
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.equation import Equation, Marks
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.inputs import Field
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.parts import (
    STRETCH,
    Card,
    column,
    fix_width,
    label,
    plain_button,
    row,
    set_look,
)


class QuizCard(Card):
    def __init__(self, driver: Driver) -> None:
        self._driver, self.view = driver, EquationView()
        self.prompt, self.field = label(look="title"), Field()
        self.field.setAccessibleName("Your answer")
        self.field.setToolTip("Type your answer, and press Enter")
        fix_width(self.field, 130)
        self.check_button, self.show_button = plain_button("Check"), plain_button("Show me")
        self.check_button.setToolTip("Check this answer (Enter)")
        self.show_button.setToolTip("Show the result without answering (Page Down)")
        set_look(self.check_button, "primary", True)
        under = row(STRETCH, self.prompt, self.field, self.check_button, self.show_button, STRETCH)
        super().__init__(column(self.view, under, spacing=0, grow=self.view), across=10, down=8)
        self.views = ViewSwitch(driver, self.view)
        self.field.textEdited.connect(self._take_letter)
        self.field.returnPressed.connect(self._answer)
        self.check_button.clicked.connect(self._answer)
        self.show_button.clicked.connect(lambda: driver.do(lambda s: s.step(1), animated=True))
        self.view.clicked.connect(self.take_keys)
        self._asked: tuple[object, bool] | None = None
        driver.changed.connect(self._show)

    def take_keys(self) -> None:
        if self.isVisible():
            self.field.setFocus()
            self.field.selectAll()

    def _take_letter(self, text: str) -> None:
        """The field has the keys, but no answer has a Z or a Q in it."""
        letter = text[-1:].upper()
        if letter in ("Z", "Q"):
            self.field.setText(text[:-1])
        if letter == "Z":
            self.view.toggle_zoom()
        elif letter == "Q":
            self._driver.do(lambda session: session.show_view(View.MATRICES))

    def _answer(self) -> None:
        self._driver.do(lambda session: session.answer(self.field.text()))

    def _show(self) -> None:
        session = self._driver.session
        question, before = session.quiz.question, self._asked
        self._asked = (question.cell, question.wants_cell) if question else None
        if not question:
            return
        if self._asked != before:
            self.field.clear()
        self.prompt.setText("The marked cell is" if question.wants_cell else "Its shape is")
        self.field.setPlaceholderText("a number" if question.wants_cell else "rows × columns")
        self.view.show_equation(*_scene(session, question))


def _scene(session: Session, question: Question) -> tuple[Equation, Marks]:
    """Without a plot of the function, which has the results on it."""
    whole = operation_equation(session, question.operation)
    *operands, result = (each for each in whole.items if isinstance(each, Panel))
    signs = list(whole.signs[: len(operands)])
    if question.operation.name == "J":  # its mean and its penalty would give it away
        operands = [each for each in operands if each.key.operand != "mean"]
        signs = ["", "→"][-len(operands) :]
    if not question.wants_cell:
        return Equation(whole.formula, operands, [*signs[:-1], f"{signs[-1]}  ?"]), Marks()
    cell = question.cell[1:]
    blank = replace(result, asked=cell, coloured=True, write=None)
    keys = [each.key for each in operands]
    lit = sources_on_screen(session, keys, Ref("batch", question.cell.name), cell)
    marks = Marks.at([blank], cell)._replace(sources=lit if question.has_missed else {})
    return Equation(whole.formula, [*operands, blank], signs), marks
