"""The card that compares runs: by batch size, or in a table."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from nnviz.gui.train.by_size import BySize
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.runs_table import RunsTable
from nnviz.gui.widgets.inputs import Switch
from nnviz.gui.widgets.parts import STRETCH, Card, column, row, set_look

PAGES = {
    "By size": "Accuracy and time for each size run. Click a point to go there.",
    "Runs": "The runs in figures, to pin, name and remove",
}


class RunsPanel(Card):
    def __init__(self, experiment: Experiment, enlarge_button: QWidget) -> None:
        self.by_size, self.table = BySize(experiment), RunsTable(experiment)
        self.switch, self._pages = Switch(PAGES), QStackedWidget()
        set_look(self.switch, "tight", True)
        self._pages.addWidget(self.by_size)
        self._pages.addWidget(self.table)
        self.switch.chosen.connect(self.show_runs)
        heading = row(self.switch, STRETCH, self.by_size.options, enlarge_button, spacing=4)
        super().__init__(
            column(heading, self._pages, spacing=6, grow=self._pages), across=10, down=8
        )

    def show_page(self, title: str) -> None:
        self.switch.show_index(list(PAGES).index(title))

    def show_runs(self) -> None:
        self._pages.setCurrentIndex(self.switch.index)
        self.by_size.options.setVisible(self.switch.index == 0)
        (self.table if self.switch.index else self.by_size).show_runs()
