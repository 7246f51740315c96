"""The window's few dialogs."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnviz import __version__
from nnviz.core.errors import OUT_OF_MEMORY, InputError
from nnviz.data import mnist
from nnviz.gui.widgets.parts import set_look
from nnviz.training.worker import ensure_working_directory

_last_directory: Path | None = None


def get_last_directory() -> str:
    """Return the directory of the file that was last opened or saved, where dialogs start."""
    working_directory = ensure_working_directory()
    exists = _last_directory and _last_directory.is_dir()
    return str(_last_directory if exists else working_directory)


def record_directory_of(path: Path) -> None:
    global _last_directory
    _last_directory = path.absolute().parent


def ask_for_files(parent: QWidget, title: str = "Open one file or several") -> list[str]:
    endings = "*.json *.csv *.tsv *.txt *.data *.dat *.npz *.npy *.mat *.safetensors *.gz *ubyte"
    kinds = f"Lessons, data and weights ({endings});;All (*)"
    return QFileDialog.getOpenFileNames(parent, title, get_last_directory(), kinds)[0]


def ask_for_folder(parent: QWidget) -> str:
    title = "Open a folder of data or weights"
    return QFileDialog.getExistingDirectory(parent, title, get_last_directory())


def ask_to_save(parent: QWidget, question: str) -> Literal["save", "discard", "cancel"]:
    answer = _ask(parent, question, "Save", "Don’t save")
    return "cancel" if answer is None else "save" if answer else "discard"


def may_include(parent: QWidget, names: Sequence[str]) -> bool:
    question = (
        f"The other tab or a pinned run uses your data from {', '.join(names)}. Saving them copies "
        "that data into the file, for anyone who gets it."
    )
    return _require_answer(parent, question, "Save them too", "Only this lesson")


def ask_to_save_copy(parent: QWidget, path: Path) -> bool:
    """Return True to save under another name, or False to overwrite the changes at `path`."""
    question = (
        f"Another window or program has changed {path.name} since this window opened or saved it. "
        "Overwriting the file discards those changes."
    )
    return _require_answer(parent, question, "Save as…", "Overwrite")


def may_recover(parent: QWidget, changed: float) -> bool | None:
    """None leaves it for the next start."""
    when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(changed))
    question = f"nnviz ended with unsaved work, last changed on {when}. Open it again?"
    return _ask(parent, question, "Open it", "Discard it")


def _require_answer(parent: QWidget, question: str, yes: str, no: str) -> bool:
    """Return whether `yes` is chosen. Cancel raises CancelledError, which `refusing` catches."""
    if (answer := _ask(parent, question, yes, no)) is None:
        raise CancelledError
    return answer


def _ask(parent: QWidget, question: str, yes: str, no: str) -> bool | None:
    save, discard = QMessageBox.StandardButton.Save, QMessageBox.StandardButton.Discard
    buttons = save | discard | QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nnviz", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(save).setText(yes)
    box.button(discard).setText(no)
    set_look(box.button(save), "primary", True)
    answer = box.exec()
    box.deleteLater()
    return answer == save if answer in (save, discard) else None


def ask_for_answers(parent: QWidget) -> str:
    kinds = "Answers (*.npz *.mat *.txt);;All (*)"
    return QFileDialog.getOpenFileName(parent, "Open your answers", get_last_directory(), kinds)[0]


def refuse(parent: QWidget, what: str, why: str) -> None:
    _tell(parent, "nnviz", f"{what}\n\n{why}", Qt.TextFormat.PlainText)


@contextmanager
def refusing(parent: QWidget, what: str) -> Iterator[None]:
    try:
        yield
    except CancelledError:
        pass
    except InputError as error:
        refuse(parent, what, str(error))
    except MemoryError:
        refuse(parent, what, OUT_OF_MEMORY[0].upper() + OUT_OF_MEMORY[1:])


def about(parent: QWidget) -> None:
    text = (
        f"### nnviz {__version__}\n\n"
        "Forward and backward propagation, shown as the matrix operations they are.\n\n"
        f"{mnist.credit()}\n\n"
        "The Inter typeface is by the Inter Project Authors, under the SIL Open Font License 1.1."
    )
    _tell(parent, "About nnviz", text, Qt.TextFormat.MarkdownText)


def _tell(parent: QWidget, title: str, text: str, text_format: Qt.TextFormat) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(text_format)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
