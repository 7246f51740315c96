"""Asks a worker of its own for what would take the window more than a frame to find out."""

from collections.abc import Callable, Iterable
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer

from nnviz.training.worker import Failure, Worker

POLL_INTERVAL_MS = 15
REST_SECONDS = 0.15  # between questions, to leave the cores to the engines


class Question(NamedTuple):
    """The `job` gets the subject, and `answer` gets it back with the job's first news."""

    job: Callable[[Any], Iterable[object]]
    subject: object
    answer: Callable[[Any, object], None]


class Inspector(QObject):
    """One question at a time. Of those that come meanwhile, only the last is asked."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker: Worker | None = None
        self._asked: Question | None = None
        self._waiting: Question | None = None
        self._rested = 0.0
        self._poller = QTimer(self, interval=POLL_INTERVAL_MS)
        self._poller.timeout.connect(self._poll)

    def ask(self, question: Question) -> None:
        self._waiting = question
        if not self._poller.isActive():
            self._poller.start()

    def close(self) -> None:
        self._poller.stop()
        self._dismiss()

    def _dismiss(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = self._asked = None

    def _poll(self) -> None:
        if self._asked and self.worker:
            if (news := next(self.worker.news(), None)) is not None:
                asked, self._asked, self._rested = self._asked, None, perf_counter() + REST_SECONDS
                if isinstance(news, Failure):
                    self._dismiss()
                asked.answer(asked.subject, news)
        elif not self._waiting:
            self._poller.stop()
        elif perf_counter() > self._rested:
            if not (self.worker and self.worker.process.is_alive()):
                self._dismiss()
                self.worker = Worker()
            self._asked, self._waiting = self._waiting, None
            self.worker.order(partial(self._asked.job, self._asked.subject))
