"""The network graph, and which example it shows."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from nnviz.gui.step.driver import Driver
from nnviz.gui.step.graph_scene import GraphScene
from nnviz.gui.widgets.graph import GraphView
from nnviz.gui.widgets.graph_model import Spot
from nnviz.gui.widgets.parts import STRETCH, Card, button, column, label, row


class GraphCard(Card):
    def __init__(self, driver: Driver, commands: Mapping[str, QAction]) -> None:
        self._driver, self.view = driver, GraphView()
        self.example_label, self.legend = label(look="title"), label(look="muted")
        self.legend.setMinimumWidth(1)
        self.view.setToolTip("Point at a unit or an edge to find it in the matrices")
        self.earlier_button = button(commands["earlier"], "‹", "small")
        self.later_button = button(commands["later"], "›", "small")
        buttons = self.earlier_button, self.later_button
        heading = row(*buttons, self.example_label, STRETCH, self.legend, spacing=6)
        super().__init__(column(heading, self.view, spacing=4, grow=self.view), down=8)
        self.view.pointed.connect(self._point)
        self.view.clicked.connect(self._select)
        self.view.opened.connect(driver.jump_to_selected)
        driver.changed.connect(self._show)
        driver.pointed.connect(self._light)
        driver.progressed.connect(self.view.show_progress)

    def _show(self) -> None:
        self._scene = GraphScene(self._driver.session)
        self._light()

    def _light(self) -> None:
        session, graph = self._driver.session, self._scene.graph()
        self.view.show_graph(graph)
        self.example_label.setText(f"Example {session.focus.example + 1} of {session.trace.m}")
        self.legend.setText(graph.legend)

    def _point(self, spot: Spot | None) -> None:
        cursor = self._scene.cursor_at(spot) if spot else None
        self.view.show_pointing(bool(cursor))
        self._driver.point(cursor)

    def _select(self, spot: Spot) -> None:
        self._driver.changing.emit()
        if cursor := self._scene.cursor_at(spot):
            self._driver.select(cursor)
