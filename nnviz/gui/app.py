"""Starts the application."""

import gc
import signal
from collections.abc import Mapping
from importlib import import_module
from threading import Thread

from PySide6.QtCore import QSize, QTimer
from threadpoolctl import threadpool_limits

from nnviz.data.mnist import Mnist
from nnviz.gui import preferences, theme
from nnviz.gui.crash import run_reporting, start_qt
from nnviz.gui.window import MainWindow
from nnviz.importing.sources import Sources

PREFERRED_SIZE = QSize(1440, 860)
WARM_UP_DELAY_MS = 300


def run_app(sources: Sources, notation: str | None, given: Mapping[str, object]) -> int:
    """`given` has the choices that were made about the sources already."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler never runs while Qt waits
    threadpool_limits(1)
    app = start_qt()
    app.setStyle("Fusion")
    theme.apply_preferred()
    app.styleHints().colorSchemeChanged.connect(theme.apply_preferred)

    window = MainWindow({}, notation)
    if notation:
        sources.documents = {
            name: each.in_notation(notation) for name, each in sources.documents.items()
        }
    if not sources.has_own:
        window.files.take(sources, given)
    room = window.screen().availableSize()
    window.resize(PREFERRED_SIZE.boundedTo(room))
    if preferences.restore_geometry(window) or window.size() == PREFERRED_SIZE:
        window.show()
    else:
        window.showMaximized()
    window.activateWindow()

    def ask() -> None:
        """These dialogs belong over the window."""
        from nnviz.gui.recovery import Recovery, default_home

        Recovery(window, default_home()).offer()
        if sources.has_own:
            window.files.take(sources, given)

    def warm_up() -> None:
        """Behind the first picture, so that no new formula, MNIST lesson or run has to wait."""
        if window.isVisible():
            Thread(target=_load_ahead, daemon=True).start()
            window.train.warm_up()

    QTimer.singleShot(0, ask)
    QTimer.singleShot(WARM_UP_DELAY_MS, warm_up)
    return run_reporting(window)


def _load_ahead() -> None:
    try:
        Mnist().training()
        import_module("ziamath")
    finally:  # only now, or this thread might be the one to destroy a forgotten Qt object
        gc.freeze()
        gc.enable()
