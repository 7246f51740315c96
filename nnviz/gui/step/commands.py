"""What the keys and buttons of the Step tab do, and when each can be used."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction

from nnviz.gui.actions import Command
from nnviz.gui.step.cell_editing import CellEditing
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.focus import View
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.equation_view import EquationView

BEHIND_CONTROLS = {
    "edit": ("side", "edit_cell", "paste"),
    "views": ("loop", "proof", "quiz"),
    "what-if": ("what_if",),
}


def step_commands(driver: Driver, matrices: EquationView, cells: CellEditing) -> dict[str, Command]:
    def do(action: Callable[[Session], object], animated: bool = False) -> Callable[[], None]:
        return partial(driver.do, action, animated)

    def next_example() -> None:
        driver.do(lambda s: s.turn_example(1), animated=driver.session.scope == "one")

    def zoom() -> None:
        for view in filter(EquationView.isVisible, matrices.window().findChildren(EquationView)):
            view.toggle_zoom()

    def toggle(view: View) -> Callable[[Session], None]:
        return lambda s: s.show_view(View.MATRICES if s.view is view else view)

    forward, back = do(lambda s: s.step(1), animated=True), do(lambda s: s.step(-1))
    table: dict[str, tuple[str, str, tuple[str, ...], Callable[[], object]]] = {
        "next": ("Next  →", "The next operation", ("Right", "PgDown"), forward),
        "back": ("←  Back", "The operation before", ("Left", "PgUp"), back),
        "play": ("Play", "Step automatically, or stop", ("Space",), driver.toggle_play),
        "first": ("First step", "Back to what is given", ("Home",), do(lambda s: s.go_to(0))),
        "last": (
            "Last step",
            "On to the outcome",
            ("End",),
            do(lambda s: s.go_to(s.last_position)),
        ),
        "reset": ("Reset", "Back to the first weights and mini-batch", (), do(Session.reset)),
        "batch": ("Next mini-batch", "Go on with the new weights", ("N",), do(Session.next_batch)),
        "earlier": (
            "Previous example",
            "The example before",
            ("Up",),
            do(lambda s: s.turn_example(-1)),
        ),
        "later": ("Next example", "The next example", ("Down",), next_example),
        "loop": ("Loop", "One example at a time, or all", ("L",), do(toggle(View.LOOP), True)),
        "proof": ("Proof", "Prove the selected weight’s gradient", ("P",), do(toggle(View.PROOF))),
        "quiz": ("Quiz", "Be asked for each result, or not", ("Q",), do(toggle(View.QUIZ))),
        "cells": ("Cells", "Let the arrow keys move through the cells", ("M",), matrices.setFocus),
        "jump": ("Its step", "Go to the step that made this cell", ("J",), driver.jump_to_selected),
        "jump_back": ("Return", "Return from that step", ("Backspace",), do(Session.jump_back)),
        "zoom": ("Zoom", "Zoom heat maps in to numbers, or out", ("Z",), zoom),
        "edit_cell": ("Edit this cell", "Change the selected cell", ("F2",), cells.begin),
        "paste": ("Paste", "Paste a block at the selected cell", ("Ctrl+V",), cells.paste),
        "copy": ("Copy", "Copy the selected matrix", ("Ctrl+C",), cells.copy),
        "undo": ("Undo", "Undo the last change", ("Ctrl+Z",), do(Session.undo)),
        "redo": ("Redo", "Redo it", ("Ctrl+Shift+Z", "Ctrl+Y"), do(Session.redo)),
        "restore": ("Restore the lesson", "Back to the lesson as it was opened", (), do(_restore)),
    }
    return {name: Command(*entry) for name, entry in table.items()}


def _restore(session: Session) -> None:
    session.change(session.first)


def enable_commands(actions: Mapping[str, QAction], driver: Driver, cells: CellEditing) -> None:
    session = driver.session
    has_cells = not (session.what_if or session.quiz.question)  # or they are out of sight
    usable = {
        "back": session.position > bool(session.what_if) or session.quiz.question,
        "next": session.can_go_on,
        "batch": not session.divergence,
        "jump": has_cells and session.origin_of(session.cursor) is not None,
        "jump_back": has_cells and session.trail,
        "edit_cell": has_cells and cells.is_editable,
        **dict.fromkeys(("cells", "paste", "copy"), has_cells),
        "undo": session.history.past,
        "redo": session.history.future,
        "restore": session.is_edited,
    }
    for control, names in BEHIND_CONTROLS.items():
        usable |= {name: usable.get(name, True) and control not in session.hidden for name in names}
    for name, can in usable.items():
        actions[name].setEnabled(bool(can))
    actions["play"].setText("Pause" if driver.player.isActive() else "Play")
