"""The runs on screen in figures, to pin, name and remove."""

from PySide6.QtCore import QEvent, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from nnviz.core.errors import InputError
from nnviz.gui import theme
from nnviz.gui.train import captions
from nnviz.gui.train.charts import run_colour
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.notebook import differences
from nnviz.gui.train.record import GOAL, Curve, Record
from nnviz.gui.widgets.keys import DELETE_KEYS
from nnviz.gui.widgets.parts import CENTRE, LEFT, RIGHT
from nnviz.text.numbers import epoch_text, seconds_text

# A title, a width and a tooltip.
COLUMNS = (
    ("Pin", 26, "A pinned run stays on the plot when other settings change"),
    ("Run", 0, "Double-click to name a run"),
    ("Engine", 62, ""),
    ("Epochs", 48, "How far it has trained"),
    ("Accuracy", 66, "Its latest score"),
    ("Per epoch", 60, "The median time of an epoch"),
    (f"To {GOAL:.0%}", 54, f"The time spent training until it first scored {GOAL:.0%}"),
    ("", 22, ""),
)
PIN, NAME, ENGINE, REMOVE = 0, 1, 2, len(COLUMNS) - 1
TEXT_SIZE, ROW_HEIGHT, LONGEST_NAME = 12, 20, 24
Flag, Trigger = Qt.ItemFlag, QTableWidget.EditTrigger


class RunsTable(QTableWidget):
    """A row for each run and engine."""

    refused = Signal(str)

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(0, len(COLUMNS))
        self._experiment = experiment
        self.rows: list[tuple[Record, str]] = []
        self.setAccessibleName("Runs")
        self.setToolTip("Space pins a run, F2 names it, and Delete removes it")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(Trigger.DoubleClicked | Trigger.EditKeyPressed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setMinimumSectionSize(ROW_HEIGHT)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        for column, (title, width, tip) in enumerate(COLUMNS):
            self.setHorizontalHeaderItem(column, heading := QTableWidgetItem(title))
            heading.setToolTip(tip)
            heading.setTextAlignment(LEFT if column <= ENGINE else RIGHT)
            self.setColumnWidth(column, width)
        self.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._take_entry)
        self.clicked.connect(self._click)

    def show_runs(self) -> None:
        experiment = self._experiment
        if self.state() == QTableWidget.State.EditingState:
            return
        runs = {experiment.record, *experiment.beside, *experiment.notebook.pinned}
        ordered = sorted(runs, key=self._rank)
        rows = [(run, engine) for run in ordered for engine in reversed(experiment.engines)]
        with QSignalBlocker(self):
            if rows != self.rows:
                self.rows = rows
                self._make_cells()
            for row, (run, engine) in enumerate(rows):
                for column, text in enumerate((engine, *_figures(run.curves[engine])), ENGINE):
                    self._cell(row, column).setText(text)
                if engine == experiment.lead_engine:
                    self._show_run(row, run)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS and self.currentRow() >= 0:
            self._remove(self.currentRow())
        elif event.key() == Qt.Key.Key_Space and self.currentRow() >= 0:
            run = self.rows[self.currentRow()][0]
            self._set_pinned(run, run.pin is None)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a wide table the figures spread out too, to stay near their names."""
        super().resizeEvent(event)
        for column, (_, width, _) in enumerate(COLUMNS[ENGINE:REMOVE], ENGINE):
            self.setColumnWidth(column, int(width * max(1, self.width() / 480)))

    def changeEvent(self, event: QEvent) -> None:
        """A presentation enlarges the text."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            scale = self.font().pixelSize() / TEXT_SIZE
            self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * scale))
            self.setColumnWidth(PIN, round(COLUMNS[PIN][1] * scale))
            self.rows = []  # so that the cells are made anew
            self.show_runs()

    def _rank(self, run: Record) -> tuple[int, int, int]:
        return len(differences(run.lesson, self._experiment.lesson)), run.size, run.pin or 0

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        assert item
        return item

    def _make_cells(self) -> None:
        self.setRowCount(0)
        self.setRowCount(len(self.rows))
        size = self.font().pixelSize()
        own_flags = {PIN: Flag.ItemIsUserCheckable, NAME: Flag.ItemIsEditable}
        for row, (_, engine) in enumerate(self.rows):
            is_first = engine == self._experiment.lead_engine
            for column in range(len(COLUMNS)):
                self.setItem(row, column, item := QTableWidgetItem())
                own = own_flags.get(column, Flag.NoItemFlags) if is_first else Flag.NoItemFlags
                item.setFlags(Flag.ItemIsEnabled | Flag.ItemIsSelectable | own)
                item.setTextAlignment(
                    CENTRE if column == REMOVE else LEFT if column <= ENGINE else RIGHT
                )
                item.setFont(theme.font(size, bold=column == NAME, aligned_digits=column > ENGINE))

    def _show_run(self, row: int, run: Record) -> None:
        current = self._experiment.record
        states = Qt.CheckState
        self._cell(row, PIN).setCheckState(states.Unchecked if run.pin is None else states.Checked)
        name, remove = self._cell(row, NAME), self._cell(row, REMOVE)
        name.setText(captions.run_name(run, self._experiment.lesson))
        name.setForeground(QColor(run_colour(run, self._experiment)))
        remove.setText("" if run is current else "×")
        remove.setToolTip("" if run is current else "Remove this run (Delete)")

    def _take_entry(self, item: QTableWidgetItem) -> None:
        """To name a run is to pin it."""
        run = self.rows[item.row()][0]
        if item.column() == NAME:
            automatic = captions.other_settings(run, self._experiment.lesson)
            run.name = " ".join(item.text().removesuffix(automatic).split())[:LONGEST_NAME]
        self._set_pinned(run, item.column() == NAME or item.checkState() == Qt.CheckState.Checked)

    def _set_pinned(self, run: Record, pinned: bool) -> None:
        try:
            if pinned:
                self._experiment.notebook.pin(run)
            else:
                run.pin = None
        except InputError as error:
            self.refused.emit(str(error))
        self._experiment.changed.emit()

    def _click(self, index: QModelIndex) -> None:
        if index.column() == REMOVE and index.data():
            self._remove(index.row())

    def _remove(self, row: int) -> None:
        run, experiment = self.rows[row][0], self._experiment
        if run is not experiment.record and run in experiment.notebook.records:
            experiment.remove(run)


def _figures(curve: Curve) -> tuple[str, ...]:
    times = (curve.typical_seconds, curve.seconds_to_goal)
    score = captions.score_text(curve.scored[-1].score) if curve.scored else "–"
    return (
        epoch_text(curve.latest.epochs_done),
        "diverged" if curve.latest.diverged else score,
        *("–" if seconds is None else seconds_text(seconds) for seconds in times),
    )
