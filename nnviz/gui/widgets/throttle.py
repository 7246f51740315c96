"""Keeps a stream of changes from asking for more drawing than the eye can use."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer

REST_PER_WORK = 4  # slow work is done less often, and so takes at most a fifth of the time


class Throttle(QObject):
    """Acts on a request as soon as it has rested. The last request is never lost."""

    def __init__(self, parent: QObject, rest_ms: int, action: Callable[[], None]) -> None:
        super().__init__(parent)
        self._rest, self._action, self._rested = rest_ms / 1000, action, 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.run)

    @property
    def is_due(self) -> bool:
        return self._timer.isActive()

    def request(self) -> None:
        if not self.is_due:
            self._timer.start(max(0, round((self._rested - perf_counter()) * 1000)))

    def run(self) -> None:
        self._timer.stop()
        start = perf_counter()
        self._action()
        self._rested = start + max(self._rest, (perf_counter() - start) * (1 + REST_PER_WORK))
