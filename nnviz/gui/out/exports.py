"""The Export menu: Step's mini-batch in the forms of `nnviz export`, and the trained weights."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from nnviz.files.weights_file import WEIGHT_FILES, save_weights
from nnviz.gui.dialogs import refusing
from nnviz.gui.out.destination import ask_where, confirm_overwrite, file_name, format_matlab_name
from nnviz.gui.shelf import Shelf, Tab
from nnviz.gui.waiting import wait_for
from nnviz.gui.widgets.entry import Bubble
from nnviz.text.numbers import counted, epoch_text

FORMS = {
    "NumPy script…": (".py",),
    "Octave script…": (".m",),
    "Every matrix…": (".npz", ".mat"),
    "Worksheet with answer key…": (".pdf",),
}


class ExportMenu(QMenu):
    starter_wanted = Signal(str)  # the script's ending

    def __init__(self, window: QWidget, shelf: Shelf, front: Callable[[], Tab]) -> None:
        super().__init__("Export", window)
        self._window, self._shelf, self._front = window, shelf, front
        self.bubble = Bubble(window)
        self._of_step = [
            *(self.addAction(text, partial(self._export, form)) for text, form in FORMS.items()),
            self.addAction("Worksheets in variants…", self._export_variants),
            self.addAction("NumPy starter…", partial(self.starter_wanted.emit, ".py")),
            self.addAction("Octave starter…", partial(self.starter_wanted.emit, ".m")),
        ]
        self.addAction("Weights…", self._export_weights)
        self.aboutToShow.connect(self._show_what_applies)

    def _show_what_applies(self) -> None:
        for action in self._of_step:
            action.setVisible(self._front() is self._shelf.step)

    def _export(self, endings: tuple[str, ...], variants: int = 0) -> None:
        from nnviz.files.export import ENDINGS, export, list_output_paths

        step = self._shelf.step
        name = (format_matlab_name if ".m" in endings else file_name)(step.lesson.title)
        kinds: Mapping[str, str] = {each: ENDINGS[each] for each in endings}
        if path := ask_where(self._window, "Export", name, kinds):
            notation = step.notation_picker.currentData()
            write = partial(export, step.session.batch, path, notation, variants=variants)
            with refusing(self._window, "Nothing was exported."):
                if not confirm_overwrite(
                    self._window, list_output_paths(path, variants=variants)[1:]
                ):
                    return
                doing = f"Writing {path.name}…"
                _, *lessons = wait_for(self._window, doing, lambda _: write(), can_cancel=False)
                beside = f", and {counted(len(lessons), 'lesson file')} beside it" * bool(lessons)
                self._tell(f"Wrote {path.name}{beside}.")

    def _tell(self, text: str) -> None:
        corner = QRect(self._window.width(), 50, 1, 1)
        self.bubble.show_beside(self._window, corner, text, is_error=False)

    def _export_variants(self) -> None:
        from nnviz.files.export import MAX_VARIANTS

        question = "How many variants? Each gets a lesson file beside the PDF."
        count, is_wanted = QInputDialog.getInt(self._window, "Export", question, 4, 1, MAX_VARIANTS)
        if is_wanted:
            self._export((".pdf",), count)

    def _export_weights(self) -> None:
        """As they are now, though training goes on behind the dialog."""
        experiment = self._shelf.train.experiment
        theta, title = self._shelf.step.session.batch.theta, "Export this mini-batch’s weights"
        if self._front() is self._shelf.train:
            moment = experiment.record.moment(engine := experiment.lead_engine)
            theta, epoch = moment.theta, epoch_text(moment.report.epochs_done)
            title = f"Export the {engine} engine’s weights, at epoch {epoch}"
        if path := ask_where(self._window, title, "weights", WEIGHT_FILES):
            with refusing(self._window, "Nothing was exported."):
                save_weights(path, theta)
                self._tell(f"Wrote {path.name}.")
