"""The network graph, with one test example passing through it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from nnviz.core.matrix import Array, Axis
from nnviz.core.notation import THETA
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.widgets.graph import GraphView
from nnviz.gui.widgets.graph_model import Edges, Graph, Layer
from nnviz.gui.widgets.parts import plain_button
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import Labels, shortened
from nnviz.training.inspection import activations
from nnviz.training.scoring import class_of


class NetworkView(InsideView):
    title, help = "Network", "The weights as edges, and one example’s activations"

    def build(self) -> tuple[QWidget, list[QWidget]]:
        self.graph, self._example = GraphView(), 0
        self.graph.setMinimumHeight(100)
        self.graph.setToolTip("An edge is a weight, and a unit’s number is its activation")
        self.earlier_button, self.later_button = (plain_button(text, "small") for text in "‹›")
        for button, by, name in (
            (self.earlier_button, -1, "Previous"),
            (self.later_button, 1, "Next"),
        ):
            button.setToolTip(f"{name} example")
            button.setAccessibleName(f"{name} example")
            button.clicked.connect(partial(self._turn, by))
        return self.graph, [self.earlier_button, self.later_button]

    def refresh(self) -> None:
        moment, lesson = self.moment, self.moment.lesson
        examples = lesson.data.test()
        row = self._example % len(examples)
        X, _ = examples.select(np.array([row]))
        values = [X[0], *(each[:, 0].astype(float) for each in activations(moment, X))]
        layers = [_layer(lesson, number, each) for number, each in enumerate(values, 1)]
        theta = [np.nan_to_num(weights) for weights in moment.theta]
        limit = max(float(abs(weights).max()) for weights in theta)
        edges = [
            Edges(THETA.symbol(f"Theta{gap}"), weights, limit, opacity=1)
            for gap, weights in enumerate(theta, 1)
        ]
        self.graph.show_graph(graph := Graph(layers, edges, [[] for _ in edges]))
        example = "Test example" if lesson.data.has_test_set else "Example"
        names, read = lesson.data.class_names, class_of(values[-1][:, np.newaxis])[0]
        reading = f" is read as {shortened(names[read])}" if names and names[1:] else ""
        self.say(f"{example} {row + 1:,}{reading}. Edges: {graph.legend.replace(' · ', ', ')}.")

    def _turn(self, by: int) -> None:
        self._example += by
        self.refresh()


def _layer(lesson: Lesson, number: int, values: Array) -> Layer:
    axis = Axis("units", len(values), number)
    return Layer(
        count=len(values),
        symbol=THETA.symbol(f"a{number}"),
        values=values,
        limit=max(1, float(abs(values).max())),
        bias="none" if number == lesson.network.depth else "in use",
        bias_value=None,
        active=False,
        lit=np.zeros(1 + len(values), bool),
        followed=None,
        name_of=partial(Labels(lesson).entry, axis),
        picture=lesson.data.picture if number == 1 else None,
    )
