"""The card that shows one view into the network at a time."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from nnviz.gui.inspector import Inspector
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.inside.boundary import BoundaryView
from nnviz.gui.train.inside.drawing import DrawingView
from nnviz.gui.train.inside.engines import EnginesView
from nnviz.gui.train.inside.gradients import GradientsView
from nnviz.gui.train.inside.network import NetworkView
from nnviz.gui.train.inside.readings import ConfusionView, MisreadView
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.train.inside.weights import WeightsView
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.parts import STRETCH, Card, column, row, set_look

VIEWS: tuple[type[InsideView], ...] = (
    BoundaryView,
    WeightsView,
    NetworkView,
    GradientsView,
    ConfusionView,
    MisreadView,
    DrawingView,
    EnginesView,
)


class InsidePanel(Card):
    opened = Signal(object)  # a mini-batch to step through

    def __init__(self, experiment: Experiment, enlarge_button: QWidget) -> None:
        self._experiment, self._pages = experiment, QStackedWidget()
        self._views: dict[type[InsideView], InsideView] = {}  # each is made when first shown
        self.switch = Switch({view.title: view.help for view in VIEWS})
        set_look(self.switch, "tight", True)
        self.switch.chosen.connect(self.show_run)
        heading = row(self.switch, STRETCH, enlarge_button, spacing=4)
        super().__init__(
            column(heading, self._pages, spacing=6, grow=self._pages), across=10, down=8
        )
        self.inspector = Inspector(self)
        experiment.changed.connect(self._replace_unsuited)

    @property
    def view(self) -> InsideView:
        kind = VIEWS[self.switch.index]
        if kind not in self._views:
            view = self._views[kind] = kind(self._experiment, self.inspector)
            view.opened.connect(self.opened)
            self._pages.addWidget(view)
        return self._views[kind]

    def show_run(self) -> None:
        suited = [view.suits(self._experiment.lesson) for view in VIEWS]
        for button, suits in zip(self.switch.buttons.values(), suited, strict=True):
            button.setVisible(suits)
        if not suited[self.switch.index]:
            self.switch.show_index(suited.index(True))
        self._pages.setCurrentWidget(self.view)
        self.view.refresh()

    def _replace_unsuited(self) -> None:
        """At once, and not with the next frame: a click on it would find another lesson."""
        shown = self._pages.currentWidget()
        if isinstance(shown, InsideView) and not shown.suits(self._experiment.lesson):
            self.show_run()
