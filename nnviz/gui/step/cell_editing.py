"""Typing, pasting and copying at the selected cell."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from nnviz.core.errors import InputError
from nnviz.core.matrix import ALL
from nnviz.files.copied import Copied
from nnviz.files.pasted import read_labels, read_numbers
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.entry import Bubble, CellEditor
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.lessons.cell_edits import given_behind, with_block, with_room_for
from nnviz.text.numbers import counted

COMPUTED = "This number is computed. Weights, inputs and labels can be changed."


class CellEditing(QObject):
    def __init__(self, driver: Driver, view: EquationView, bubble: Bubble) -> None:
        super().__init__(view)
        self._driver, self._view, self._bubble = driver, view, bubble
        self.editor = CellEditor(view, self._write)
        view.typed.connect(self.begin)
        view.opened.connect(self._open)
        view.scrolled.connect(self.editor.finish)
        driver.changing.connect(self.editor.finish)
        view.takes_letters = lambda: bool(self._classes())
        self.editor.left.connect(view.move_within_matrix)
        self.editor.cancelled.connect(bubble.hide)

    @property
    def is_editable(self) -> bool:
        session, ref = self._driver.session, self._selected()
        return given_behind(session.trace_in(ref.scope), ref.operand) is not None

    def begin(self, typed: str = "") -> None:
        if "edit" in self._driver.session.hidden:
            return
        self._driver.select(self._driver.session.cursor)  # in place of any hover
        if not self._view.marks.selected:
            self._driver.jump_to_selected()  # chosen in the graph
        if not self.is_editable:
            self._tell(COMPUTED)
            return
        session, ref = self._driver.session, self._selected()
        value = float(session.matrix(ref).values[session.cursor.cell(session.matrix(ref).axes)])
        classes = self._classes()
        present = classes[int(value)] if classes else repr(value).removesuffix(".0")
        self.editor.open(self._view.selected_rect(), present, typed)

    def paste(self) -> None:
        if self.is_editable:
            self._write(QGuiApplication.clipboard().text())
        else:
            self._tell(COMPUTED)

    def copy(self) -> None:
        values, classes = self._driver.session.matrix(self._selected()).values, self._classes()
        QGuiApplication.clipboard().setText(Copied(values, classes).as_text())
        self._tell("The whole matrix is copied.", is_error=False)

    def _open(self) -> None:
        if self.is_editable:
            self.begin()
        else:
            self._driver.jump_to_selected()

    def _selected(self) -> Ref:
        """As it lies on the screen, which may be transposed."""
        on_screen = self._view.marks.selected
        session = self._driver.session
        return on_screen if isinstance(on_screen, Ref) else session.ref_of(session.cursor)

    def _classes(self) -> tuple[str, ...] | None:
        return self._driver.session.lesson.data.classes if self._selected().operand == "y" else None

    def _write(self, text: str) -> bool:
        ref, classes, before = self._selected(), self._classes(), self._driver.session.trace.m

        def write(session: Session) -> None:
            block = read_labels(text, classes) if classes else read_numbers(text)
            batch, trace, examples = session.batch, session.trace_in(ref.scope), ALL
            corner = session.cursor.cell(session.matrix(ref).axes)
            if ref.scope == "one":
                examples = slice(session.cursor.example, session.cursor.example + 1)
            elif (larger := with_room_for(batch, ref.operand, corner[0], block)) is not batch:
                batch, trace = larger, larger.trace(session.notation)
            session.change(with_block(batch, trace, ref.operand, corner, block, examples))

        try:
            self._driver.do(write)
        except InputError as error:
            self._tell(f"Not changed: {error}")
            return False
        if added := self._driver.session.trace.m - before:
            other = "inputs are random" if ref.operand == "y" else "answers repeat the last one"
            self._tell(f"Added {counted(added, 'example')}, whose {other}.", is_error=False)
        return True

    def _tell(self, text: str, is_error: bool = True) -> None:
        self._bubble.show_beside(self._view, self._view.selected_rect(), text, is_error)
