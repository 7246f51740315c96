"""The right step over the wrong one, with the same cell followed in both."""

import numpy as np
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.core.arithmetic import Cell
from nnviz.core.matrix import base_name, turned_as
from nnviz.gui.step.driver import Driver
from nnviz.gui.step.marks import line_of
from nnviz.gui.step.what_if.notes import NotesCard
from nnviz.gui.step.what_if.scene import Scene, scenes
from nnviz.gui.widgets.arithmetic_line import ArithmeticLine, Line
from nnviz.gui.widgets.equation import Marks
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.panel import Panel
from nnviz.gui.widgets.parts import Card, column, label, row, set_look
from nnviz.text.arithmetic import Piece
from nnviz.text.labels import Labels

Spot = tuple[str, tuple[int, int]]  # a panel's key, and a cell


class PassCard(Card):
    def __init__(self, title: str, is_wrong: bool) -> None:
        self.view, self.line = EquationView(), ArithmeticLine()
        self.view.roomy_size = 940, 270
        self.line.setToolTip("")
        super().__init__(column(self.view, self.line, spacing=0, grow=self.view), across=10, down=8)
        self.title = label(title, "heading")
        set_look(self.title, "fault", is_wrong)
        self.title.setParent(self.view)
        self.title.move(4, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.line.magnify(min(self.width() / 960, self.height() / 320))
        self.title.adjustSize()

    def show_scene(self, scene: Scene, labels: Labels) -> None:
        self._scene, self._labels = scene, labels
        self.view.show_equation(scene.equation, Marks())

    def follow(self, spot: Spot) -> None:
        """In the matrix of that name if it is here, and otherwise in the result."""
        scene = self._scene
        panels = {each.key: each for each in scene.equation.items if isinstance(each, Panel)}
        if not scene.result:
            self.line.show_line(Line("", "", lambda _: [Piece(scene.remark)]))
            return
        panel = panels.get(spot[0], scene.result)
        i, j = (min(index, size - 1) for index, size in zip(spot[1], panel.axes.shape, strict=True))
        cell = Cell(base_name(panel.key), *((j, i) if panel.key.endswith(".T") else (i, j)))
        regions = dict(scene.trace.sources(cell)) if panel is scene.result else {}
        lit = {
            key: turned_as(key, regions[base_name(key)])
            for key in panels
            if base_name(key) in regions
        }
        self.view.show_marks(Marks.at([panel], (i, j))._replace(sources=lit))
        self.line.show_line(line_of(scene.trace, cell, self._labels))


class WhatIfPage(QWidget):
    def __init__(self, driver: Driver, choose: QAction) -> None:
        super().__init__()
        self._driver, self._selected = driver, ("", (0, 0))
        self.right, self.wrong = PassCard("Right", False), PassCard("Wrong", True)
        self.notes = NotesCard(driver, choose)
        cards = column(self.right, self.wrong)
        self.setLayout(row(cards, self.notes, grow=cards))
        for card in (self.right, self.wrong):
            card.view.pointed.connect(self._point)
            card.view.clicked.connect(self._select)
        driver.changed.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notes.set_roomy(self.width() >= 1340 and self.height() >= 800)

    def _show(self) -> None:
        session = self._driver.session
        if not session.what_if:
            return
        labels = Labels(session.lesson)
        right, wrong = scenes(session.what_if, session.position, labels)
        self.right.show_scene(right, labels)
        self.wrong.show_scene(wrong, labels)
        differing = wrong.result.differing if wrong.result else None
        i, j = (
            (0, 0) if differing is None else np.unravel_index(differing.argmax(), differing.shape)
        )
        self._select("", (int(i), int(j)))

    def _select(self, key: str, cell: tuple[int, int]) -> None:
        self._selected = key, cell
        self._point(None, None)

    def _point(self, key: str | None, cell: tuple[int, int] | None) -> None:
        for card in (self.right, self.wrong):
            card.follow((key, cell) if key and cell else self._selected)
