"""Slow work with files, done beside the window, which meanwhile shows how far it has come."""

import gc
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Event, Thread

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from nnviz.gui.widgets.parts import STRETCH, column, label, plain_button, row
from nnviz.importing.sources import Progress

PATIENCE_SECONDS = 0.15
POLL_INTERVAL_MS = 30


class WaitDialog(QDialog):
    def __init__(self, parent: QWidget, doing: str, can_cancel: bool) -> None:
        super().__init__(parent)
        self._can_cancel = can_cancel
        self.setWindowTitle("nnviz")
        self.setFixedWidth(380)
        self.bar, self.cancel_button = QProgressBar(textVisible=False), plain_button("Cancel")
        self.cancel_button.clicked.connect(self.reject)
        layout = column(label(doing, wrap=True), self.bar, row(STRETCH, self.cancel_button))
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.cancel_button.setVisible(can_cancel)
        self.show_share(0)

    def show_share(self, share: float) -> None:
        self.bar.setRange(0, 100 * (0 < share < 1))
        self.bar.setValue(round(100 * share))

    def reject(self) -> None:
        if self._can_cancel:
            super().reject()


def in_thread[Result](work: Callable[[], Result]) -> Future[Result]:
    outcome = Future[Result]()

    def run() -> None:
        gc.disable()  # or this thread might be the one to destroy a forgotten Qt object
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)
        finally:
            gc.enable()

    Thread(target=run, daemon=True).start()
    return outcome


def wait_for[Result](
    parent: QWidget, doing: str, work: Callable[[Progress], Result], can_cancel: bool = True
) -> Result:
    """Raises what the work raises, or CancelledError. Cancelled work ends at its next progress."""
    cancelled, shares = Event(), [0.0]

    def progress(share: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        shares[0] = share

    wait([outcome := in_thread(lambda: work(progress))], PATIENCE_SECONDS)
    if not outcome.done():
        dialog = WaitDialog(parent, doing, can_cancel)
        poller = QTimer(dialog, interval=POLL_INTERVAL_MS)
        poller.timeout.connect(
            lambda: dialog.accept() if outcome.done() else dialog.show_share(shares[0])
        )
        poller.start()
        is_done = dialog.exec()
        poller.stop()
        dialog.deleteLater()
        if not is_done:
            cancelled.set()
            raise CancelledError
    return outcome.result()
