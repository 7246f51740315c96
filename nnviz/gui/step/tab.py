"""Lays out the Step tab. Each of its cards shows the driver's session."""

from collections.abc import Collection
from dataclasses import replace
from weakref import WeakSet

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.core.notation import NOTATIONS
from nnviz.files.document import END, Document
from nnviz.gui.actions import Command, make_actions
from nnviz.gui.preferences import remember
from nnviz.gui.step.banner import Banner
from nnviz.gui.step.cell_editing import CellEditing
from nnviz.gui.step.commands import enable_commands, step_commands
from nnviz.gui.step.controls import Controls
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.edit_panel import EditPanel
from nnviz.gui.step.focus import View
from nnviz.gui.step.graph_card import GraphCard
from nnviz.gui.step.matrix_card import MatrixCard
from nnviz.gui.step.operation_list import Note, OperationList
from nnviz.gui.step.positions import position_of
from nnviz.gui.step.quiz_card import QuizCard
from nnviz.gui.step.session import Session
from nnviz.gui.step.what_if.menu import MistakeMenu
from nnviz.gui.step.what_if.page import WhatIfPage
from nnviz.gui.step.what_if.state import WhatIf
from nnviz.gui.step.why_card import WhyCard
from nnviz.gui.widgets.entry import Bubble
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.halves import Halves
from nnviz.gui.widgets.inputs import Choice, Switch
from nnviz.gui.widgets.parts import STRETCH, Card, button, column, holder, row, stacked
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.corrections import Correction

SIDES = {"Steps": "The operations of the pass", "Edit": "Change the network and its settings (E)"}


class StepTab(QWidget):
    mistake_sent = Signal(str)  # to be trained

    def __init__(self, lesson: Lesson, notation: str = "theta") -> None:
        super().__init__()
        # Each lesson keeps its edits while another is open.
        self._sessions = {lesson: Session(MiniBatch.of(lesson), NOTATIONS[notation])}
        self.driver = Driver(self._sessions[lesson], self)
        self.bubble, equation = Bubble(self), EquationView()
        self.cells = CellEditing(self.driver, equation, self.bubble)
        self.commands = make_actions(
            self,
            **step_commands(self.driver, equation, self.cells),
            side=Command("Edit", "Edit the network, or list the steps", ("E",), self._turn_side),
            what_if=Command(
                "What if I…", "Make a mistake, and see what it does", ("W",), self._offer
            ),
        )
        self.notation_picker = self._notation_picker(notation)
        self.graph = GraphCard(self.driver, self.commands)
        self.matrices = MatrixCard(self.driver, equation, self.commands)
        self.mistakes = MistakeMenu(self.driver, self)
        self.what_if_button = button(self.commands["what_if"], look="small")
        self.why = WhyCard(self.driver, self.what_if_button)
        self.what_if = WhatIfPage(self.driver, self.commands["what_if"])
        self.what_if.notes.train_button.clicked.connect(self._send_mistake)
        self.quiz = QuizCard(self.driver)
        self.banner = Banner(self.driver)
        self.controls = Controls(self.driver, self.commands)
        self._lay_out()
        self.driver.changed.connect(self._show)
        self.driver.changed.emit()

    @property
    def session(self) -> Session:
        return self.driver.session

    @property
    def lesson(self) -> Lesson:
        return self.session.lesson

    def open_lesson(self, lesson: Lesson) -> None:
        self.driver.open(self.session_of(lesson))

    def session_of(self, lesson: Lesson) -> Session:
        notation = NOTATIONS[self.notation_picker.currentData()]
        if lesson not in self._sessions:
            self._sessions[lesson] = Session(MiniBatch.of(lesson), notation)
        self._sessions[lesson].use_notation(notation)
        return self._sessions[lesson]

    def add(self, document: Document, has_own_note: bool) -> None:
        """Its lesson then opens just where the document stands."""
        notation = NOTATIONS[document.notation] if document.notation else self.session.notation
        session = Session(document.mini_batch(), notation)
        session.has_own_note = has_own_note
        end = session.last_position if document.step == END else 0
        session.go_to(position_of(session.trace, document.step) or end)
        self._sessions[document.lesson] = session
        if document.notation:
            self.notation_picker.setCurrentIndex(self.notation_picker.findData(document.notation))

    def keep_only(self, lessons: Collection[Lesson]) -> None:
        self._sessions = {key: each for key, each in self._sessions.items() if key in lessons}

    def describe(self, title: str, note: str) -> None:
        batch = self.session.batch
        if (title, note) != (self.lesson.title, self.lesson.note):
            self.session.has_own_note |= note != self.lesson.note
            described = replace(batch, lesson=replace(self.lesson, title=title, note=note))
            self.driver.do(lambda session: session.change(described))

    def mark_saved(self, opened: Lesson) -> Lesson:
        """Returns the lesson with its edits, to which the session now belongs."""
        session = self._sessions.pop(opened)
        self._sessions[lesson := replace(session.lesson)] = session
        session.first = session.history.present = replace(session.batch, lesson=lesson)
        session.history.saved = WeakSet([session.first])
        return lesson

    def has_unsaved(self, lesson: Lesson) -> bool:
        return lesson in self._sessions and self._sessions[lesson].has_unsaved

    def has_edited(self, lesson: Lesson) -> bool:
        return lesson in self._sessions and self._sessions[lesson].is_edited

    def suppose(self, correction: Correction) -> None:
        """The mistake that a check has named. Θ with examples in rows is shown as plain Θ."""
        slip, picker = correction.slip, self.notation_picker
        assert slip
        index = picker.findText(correction.notation.title)
        picker.setCurrentIndex(index if index >= 0 else picker.findData("theta"))
        picker.activated.emit(picker.currentIndex())
        found = WhatIf.find(self.lesson, self.session.trace, slip.mistake, slip.sites[0])
        if found and index >= 0:
            found = replace(found, slip=slip, step=slip.sites[0], number=len(slip.tries) - 1)
        self.driver.do(lambda session: session.suppose(found))

    def set_presenting(self, presenting: bool) -> None:
        for widget in (self._side_card, self.why, self.what_if.notes, self.controls):
            widget.setVisible(not presenting)
        self.banner.set_presenting(presenting)

    def release(self) -> None:
        self.bubble.hide()
        self.edit_panel.show_lesson()
        if self.session.what_if and self.isVisible() and self.window().hasFocus():
            self.driver.do(lambda session: session.suppose(None))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.why.set_roomy(self.width() >= 1600 and self.height() >= 850)
        self.bubble.hide()

    def _notation_picker(self, notation: str) -> Choice:
        picker = Choice("Notation")
        picker.setToolTip("The same numbers, written as another course writes them")
        for name, each in NOTATIONS.items():
            picker.addItem(each.title, name)
        picker.setCurrentIndex(picker.findData(notation))
        picker.activated.connect(
            lambda: self.driver.do(lambda s: s.use_notation(NOTATIONS[picker.currentData()]))
        )
        # Only the user's own choice sends this, and not that of a file or a check.
        picker.textActivated.connect(lambda: remember("notation", picker.currentData()))
        return picker

    def _lay_out(self) -> None:
        self.operations = OperationList()
        self.operations.position_clicked.connect(self._go)
        self.edit_panel = EditPanel(self.driver, self.bubble, self.commands["restore"])
        self._pages, self.sides = stacked(self.operations, self.edit_panel), Switch(SIDES)
        self.sides.chosen.connect(lambda: self._show_side(self.sides.index))
        undo, redo = (button(self.commands[name], look="small") for name in ("undo", "redo"))
        heading = row(self.sides, STRETCH, undo, redo, spacing=4)
        heading.setContentsMargins(2, 2, 2, 0)
        self._side_card = Card(column(heading, self._pages, spacing=4), across=6, down=6)
        self._side_card.setFixedWidth(252)

        upper = row(self.graph, self.why)
        upper.setStretch(0, 2)
        upper.setStretch(1, 1)
        self.halves, self._lower = Halves("step_divider"), stacked(self.matrices, self.quiz)
        self.halves.fill(holder(upper), self._lower, upper_percent=46)
        self._stage = stacked(self.halves, self.what_if)
        body = row(self._side_card, self._stage, grow=self._stage)
        self.setLayout(column(self.banner, body, self.controls, grow=body))

    def _go(self, position: int) -> None:
        self.driver.do(lambda session: session.go_to(position), animated=True)

    def _turn_side(self) -> None:
        self._show_side(1 - self.sides.index)

    def _show_side(self, index: int) -> None:
        self.window().setFocus()  # or the focus would pass to a field, and keep the keys
        self.sides.show_index(index)
        self._pages.setCurrentIndex(index)
        self.bubble.hide()

    def _show(self) -> None:
        self.bubble.dismiss()
        session = self.session
        asked = bool(session.quiz.question)
        if self._lower.currentIndex() and not asked:
            self.window().setFocus()  # or it would pass on to whatever is next
        self._stage.setCurrentIndex(bool(session.what_if))
        self._lower.setCurrentIndex(asked)
        self.quiz.take_keys()
        self.operations.show_trace(session.trace, session.position + asked, _notes(session))
        enable_commands(self.commands, self.driver, self.cells)
        if "edit" in session.hidden and self.sides.index:
            self._show_side(0)
        self.sides.buttons["Edit"].setHidden("edit" in session.hidden)
        self.matrices.buttons["edit_cell"].setHidden("edit" in session.hidden)
        self.matrices.views.setHidden("views" in session.hidden)
        self.what_if_button.setHidden("what-if" in session.hidden)

    def _offer(self) -> None:
        buttons = self.what_if.notes.another_button, self.what_if_button, self.sides
        self.mistakes.offer(next((each for each in buttons if each.isVisible()), self.graph))

    def _send_mistake(self) -> None:
        assert self.session.what_if
        self.mistake_sent.emit(self.session.what_if.mistake)


def _notes(session: Session) -> dict[int, Note]:
    if session.what_if:
        return {n: Note(*each) for n, each in session.what_if.notes().items()}
    hidden = range(session.position + 1, session.last_position)
    return dict.fromkeys(hidden, Note("?")) if session.view is View.QUIZ else {}
