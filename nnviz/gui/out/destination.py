"""Asks where to save a file."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnviz.files.saving import OutputExistsError, validate_output_paths
from nnviz.gui.dialogs import get_last_directory, record_directory_of, refusing

MAX_STEM_LENGTH = 56  # with a prefix, within MATLAB's 63 characters

_input_paths: set[Path] = set()


def protect_input_paths(paths: Iterable[Path]) -> None:
    """Keep the imported data and weights at `paths` from being chosen as an output."""
    _input_paths.update(paths)


def ask_where(
    parent: QWidget, title: str, name: str, kinds: Mapping[str, str], can_overwrite: bool = True
) -> Path | None:
    """Return an output path with a suffix from `kinds`, such as {".png": "PNG picture"}.

    `name` is offered with the first suffix, unless it has one of them. If `can_overwrite`, the
    user has agreed to replace any file at the path; otherwise the caller must refuse it.
    """
    filters = {ending: f"{description} (*{ending})" for ending, description in kinds.items()}
    endings = {text: ending for ending, text in filters.items()}
    offered = _with_ending(Path(name), next(iter(kinds)), kinds)
    dialog = QFileDialog(parent, title, get_last_directory(), ";;".join(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not can_overwrite)
    dialog.selectNameFilter(filters[offered.suffix])
    dialog.selectFile(offered.name)
    dialog.setDefaultSuffix(offered.suffix)
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(endings[text]))
    try:
        while dialog.exec():
            typed = Path(dialog.selectedFiles()[0])
            path = _with_ending(typed, endings[dialog.selectedNameFilter()], kinds)
            # The dialog has asked only about the name that it saw, and takes "rate 0.5" as whole.
            with refusing(parent, "Nothing was written."):
                validate_output_paths([path], _input_paths, overwrite=True)
                if path != typed and can_overwrite and not confirm_overwrite(parent, [path]):
                    continue
                record_directory_of(path)
                return path
            break
        return None
    finally:
        dialog.deleteLater()


def file_name(title: str) -> str:
    """ "forward-pass-2-2-4" for "Forward pass, 2-2-4", and "iris" for "iris.csv"."""
    words = re.findall(r"\w+", re.sub(r"\.[a-z]+$", "", title).lower().replace("’", ""))
    return "-".join(words)[:MAX_STEM_LENGTH] or "lesson"


def format_matlab_name(title: str) -> str:
    """Return a valid MATLAB identifier for `title`. Its prefix keeps it from hiding a function."""
    ascii_name = unicodedata.normalize("NFKD", file_name(title)).encode("ascii", "ignore").decode()
    return "_".join(["lesson", *re.findall(r"[a-z0-9]+", ascii_name[:MAX_STEM_LENGTH])])


def _with_ending(path: Path, ending: str, kinds: Mapping[str, str]) -> Path:
    """An ending that was typed counts for more than the chosen filter."""
    if path.suffix.lower() in kinds:
        return path.with_suffix(path.suffix.lower())
    return path.with_name(path.name + ending)


def confirm_overwrite(parent: QWidget, paths: Sequence[Path]) -> bool:
    """Return whether `paths` may be written, asking the user if any of them exists."""
    try:
        validate_output_paths(paths, _input_paths, overwrite=False)
    except OutputExistsError as error:
        question = f"{error}\nOverwrite?"
    else:
        return True
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    box = QMessageBox(QMessageBox.Icon.Warning, "nnviz", question, yes | no, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(no)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box.exec() == yes
