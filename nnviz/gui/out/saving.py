"""Saves a figure or its curves where the user says, or tells why it cannot."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QWidget

from nnviz.files.saving import write_file
from nnviz.gui import dialogs
from nnviz.gui.out.curves import curves_table
from nnviz.gui.out.destination import ask_where, file_name
from nnviz.gui.out.figures import Figure
from nnviz.gui.out.picture import Picture
from nnviz.gui.train.charts import plotted_runs
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.record import Record

DESCRIPTIONS = {".png": "PNG picture", ".svg": "SVG drawing", ".csv": "CSV table"}


def save_figure(parent: QWidget, figure: Figure) -> None:
    picture = Picture(figure)
    _save(parent, "figure", file_name(figure.name), {".png": picture.png, ".svg": picture.svg})


def save_curves(
    parent: QWidget, experiment: Experiment, curves: Sequence[tuple[Record, str]] = ()
) -> None:
    """Unless told which, those of the learning curves."""
    table = curves_table(curves or plotted_runs(experiment), experiment.lesson)
    # Without the mark at its start, Excel garbles the η in a run's name.
    _save(parent, "curves", "curves", {".csv": lambda: table.encode("utf-8-sig")})


def _save(parent: QWidget, what: str, name: str, forms: Mapping[str, Callable[[], bytes]]) -> None:
    kinds = {ending: DESCRIPTIONS[ending] for ending in forms}
    if path := ask_where(parent, f"Save the {what}", name, kinds):
        with dialogs.refusing(parent, f"The {what} could not be saved."):
            write_file(path, forms[path.suffix]())
