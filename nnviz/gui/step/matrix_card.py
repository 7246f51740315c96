"""The matrices of this step, with the arithmetic of one cell under them."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QResizeEvent

from nnviz.core.arithmetic import Cell
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.equation_scene import equation_for
from nnviz.gui.step.focus import View
from nnviz.gui.step.marks import line_for, marks_for
from nnviz.gui.widgets.arithmetic_line import ArithmeticLine
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.parts import Card, button, column, row

LINE_PER_ZOOM = 0.85  # which matters in a presentation, where the matrices grow sooner
VIEW_HELP = {
    View.MATRICES: "The whole mini-batch at once",
    View.LOOP: "One example at a time, beside the matrices (L)",
    View.PROOF: "Check the selected weight’s gradient by finite differences (P)",
    View.QUIZ: "Hide each result, and ask for its shape and one cell (Q)",
}


class ViewSwitch(Switch):
    """In the corner of the matrices."""

    def __init__(self, driver: Driver, matrices: EquationView) -> None:
        super().__init__({view.value: text for view, text in VIEW_HELP.items()})
        self._driver = driver
        self.setParent(matrices)
        self.move(0, 2)
        layout = self.layout()
        assert layout
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)  # so it grows with its text
        self.chosen.connect(self._choose)
        driver.changed.connect(self._show)

    def _show(self) -> None:
        self.show_index(list(View).index(self._driver.session.view))

    def _choose(self) -> None:
        view = list(View)[self.index]
        self._driver.do(lambda session: session.show_view(view), animated=view is View.LOOP)


class MatrixCard(Card):
    def __init__(self, driver: Driver, view: EquationView, commands: Mapping[str, QAction]) -> None:
        self._driver, self.view, self.line = driver, view, ArithmeticLine()
        self.buttons = {
            name: button(commands[name], text, "small")
            for name, text in (("edit_cell", "Edit"), ("jump", "Its step"), ("jump_back", "Return"))
        }
        under = row(self.line, *self.buttons.values(), spacing=5, grow=self.line)
        super().__init__(column(view, under, spacing=0, grow=view), across=10, down=8)
        self.views = ViewSwitch(driver, view)
        view.pointed.connect(self._point)
        view.clicked.connect(self._select)
        self.line.cell_clicked.connect(self._follow_term)
        driver.changed.connect(self._show)
        driver.pointed.connect(self._light)
        driver.progressed.connect(view.show_progress)

    def resizeEvent(self, event: QResizeEvent) -> None:
        own = min(self.width() / 1130, self.height() / 400)
        self.line.magnify(max(own, LINE_PER_ZOOM * self.view.zoom))

    def _show(self) -> None:
        session = self._driver.session
        equation = equation_for(session)
        self._refs = [item.key for item in equation.items if isinstance(item, Panel)]
        self.view.show_equation(equation, marks_for(session, self._refs))
        self.line.show_line(line_for(session))

    def _light(self) -> None:
        self.view.show_marks(marks_for(self._driver.session, self._refs))
        self.line.show_line(line_for(self._driver.session))

    def _point(self, ref: Ref | None, cell: tuple[int, int]) -> None:
        self._driver.point(self._driver.session.at(ref, cell) if ref else None)

    def _select(self, ref: Ref, cell: tuple[int, int]) -> None:
        self._driver.do(lambda session: session.select(session.at(ref, cell)))

    def _follow_term(self, cell: Cell) -> None:
        session = self._driver.session
        term = session.at(Ref(session.ref_of(session.focus).scope, cell.name), cell[1:])
        self._driver.do(lambda session: session.jump(term))
