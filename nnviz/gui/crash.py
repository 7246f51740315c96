"""What the user sees of a failure that nobody foresaw."""

import os
import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QtMsgType, Signal, qInstallMessageHandler, qVersion
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from nnviz import __version__

MOST_DIALOGS = 5
APOLOGY = (
    "nnviz met an error that it did not expect.\n\n"
    "Your work is still here. If anything looks wrong, save it and start nnviz again. "
    "The details help whoever mends this."
)


def start_qt() -> QApplication:
    """Where Qt would abort, as on a display that does not answer, this says why and exits."""
    said: list[str] = []

    def listen(kind: QtMsgType, _: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"nnviz: {_why_not(said or [message])}", file=sys.stderr, flush=True)
            os._exit(2)  # Qt aborts as soon as this returns
        said.append(message)

    qInstallMessageHandler(listen)
    app = QApplication(["nnviz"])
    qInstallMessageHandler(None)
    for message in said:
        print(message, file=sys.stderr)
    return app


def _why_not(said: list[str]) -> str:
    why = f"Qt cannot open a window: {' '.join(said).strip().rstrip('.')}."
    if any("could not connect to display" in each for each in said):
        names = filter(os.environ.get, ("WAYLAND_DISPLAY", "DISPLAY"))
        displays = " or ".join(f"{os.environ[name]} ({name})" for name in names)
        why = f"the window cannot connect to the display {displays}."
    return f"{why} 'nnviz trace' and 'nnviz train' work without a window."


def run_reporting(window: QWidget) -> int:
    """Runs the event loop, with a dialog for any error in it."""
    sys.excepthook = CrashReporter(window).report
    return QApplication.exec()


class CrashReporter(QObject):
    """An error in painting comes again with each frame, so each place is told of only once."""

    _caught = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._places, self._dialogs = window, set[object](), 0
        self._details: list[str] = []  # of the dialog that is open, or about to be
        self._box: QMessageBox | None = None
        # No dialog may open in the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException, trail: TracebackType | None
    ) -> None:
        """To be `sys.excepthook`."""
        place = kind, *[(frame.f_code, line) for frame, line in traceback.walk_tb(trail)][-1:]
        if place not in self._places:
            self._places.add(place)
            sys.__excepthook__(kind, error, trail)
            self._details.append("".join(traceback.format_exception(kind, error, trail)))
            self._caught.emit()

    def _show(self) -> None:
        if not self._box and self._details and self._dialogs < MOST_DIALOGS:
            self._dialogs += 1
            self._box = self._open_box()
        if self._box:
            self._box.setDetailedText(self._text())

    def _open_box(self) -> QMessageBox:
        parent = QApplication.activeModalWidget() or self._window
        close = QMessageBox.StandardButton.Close
        box = QMessageBox(QMessageBox.Icon.NoIcon, "nnviz", APOLOGY, close, parent)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.disconnect()  # or it would close the dialog
        copy.clicked.connect(lambda: QApplication.clipboard().setText(self._text()))
        box.setEscapeButton(close)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.destroyed.connect(self._forget_box)
        box.open()
        return box

    def _forget_box(self) -> None:
        self._box, self._details = None, []

    def _text(self) -> str:
        versions = f"nnviz {__version__}, Python {platform.python_version()}, Qt {qVersion()}"
        return "\n".join([f"{versions}, {platform.platform()}\n", *self._details])
