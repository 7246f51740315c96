"""Which step of a trace is on screen, and which of its numbers is followed."""

from enum import Enum

from nnviz.core.arithmetic import Cell
from nnviz.core.matrix import Matrix, base_name, look_up
from nnviz.core.notation import Notation
from nnviz.core.operation import Operation
from nnviz.core.proof import Proof
from nnviz.core.trace import Trace
from nnviz.files.document import END, START
from nnviz.gui.step.cursor import Cursor, Ref, Scope
from nnviz.gui.step.passes import Passes
from nnviz.gui.step.positions import is_per_example


class View(Enum):
    MATRICES = "Matrices"
    LOOP = "Loop"
    PROOF = "Proof"
    QUIZ = "Quiz"


class Focus:
    """`cursor` is what is selected. While the pointer is on a number, `hover` is followed."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._passes = trace, Passes(trace)
        self.position, self.view = 0, View.MATRICES
        self.cursor = Cursor()
        self.hover: Cursor | None = None

    @property
    def step_name(self) -> str:
        return self.operation.name if self.operation else END if self.at_end else START

    @property
    def notation(self) -> Notation:
        return self.trace.backprop.notation

    @property
    def last_position(self) -> int:
        return len(self.trace.operations) + 1

    @property
    def at_end(self) -> bool:
        return self.position == self.last_position

    @property
    def operation(self) -> Operation | None:
        return None if self.position == 0 or self.at_end else self.done[-1]

    @property
    def done(self) -> tuple[Operation, ...]:
        return self.trace.operations[: self.position]

    @property
    def scope(self) -> Scope:
        """Whose numbers this step shows."""
        looping = self.view is View.LOOP and self.operation and is_per_example(self.operation)
        return "one" if looping else "batch"

    @property
    def focus(self) -> Cursor:
        return self.hover or self.cursor

    @property
    def proof(self) -> Proof:
        assert self.operation
        name = self.operation.name.replace("grad", "Theta")
        axes = self.trace.matrices[name].axes
        return self._passes.proof(Cell(name, *self.cursor.cell(axes)))

    def trace_in(self, scope: Scope) -> Trace:
        if scope == "one":
            return self._passes.one(self.cursor.example)
        return self._passes.shown if scope == "batch" else self.trace.after

    def matrix(self, ref: Ref) -> Matrix:
        return look_up(self.trace_in(ref.scope).matrices, ref.operand)

    def ref_of(self, cursor: Cursor) -> Ref:
        if cursor.on and base_name(cursor.on.operand) in self.trace_in(cursor.on.scope).matrices:
            return cursor.on
        if self.view is View.PROOF:
            return Ref("batch", self.proof.cell.name)
        if self.operation:
            return Ref(self.scope, self.operation.name)
        if self.at_end:
            return Ref("after", f"a{self.trace.backprop.network.depth}")
        return Ref("batch", f"Theta{cursor.gap}")

    def cell_of(self, cursor: Cursor) -> Cell:
        scope, operand = self.ref_of(cursor)
        name = base_name(operand)
        return Cell(name, *cursor.cell(self.trace_in(scope).matrices[name].axes))

    def at(self, ref: Ref, cell: tuple[int, int]) -> Cursor:
        return self.cursor.moved_to(ref, self.matrix(ref).axes, cell)
