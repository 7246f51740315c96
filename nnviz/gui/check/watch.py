"""Signals when the file at a path changes."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

POLL_INTERVAL_MS = 60


class Watch(QObject):
    """Polls the path. A file system watcher follows an inode, and loses a replaced directory."""

    modified = Signal()  # the previous content is gone
    saved = Signal()  # and the file has been stable for one interval

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self._signature: tuple[int, ...] = ()
        self._is_settling = self._is_active = False
        self._timer = QTimer(self, interval=POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_signature)

    def follow(self, path: Path) -> None:
        self.path = path.absolute()
        self._signature, self._is_settling = _read_signature(path), False
        self.set_active(self._is_active)
        self.saved.emit()

    def set_active(self, is_active: bool) -> None:
        """Poll only while `is_active`. A change in between is found on activation."""
        self._is_active = is_active
        self._timer.stop()
        if is_active and self.path:
            self._timer.start()
            self._poll_signature()

    def _poll_signature(self) -> None:
        assert self.path
        if (signature := _read_signature(self.path)) != self._signature:
            self._signature, self._is_settling = signature, True
            self.modified.emit()
        elif self._is_settling:
            self._is_settling = False
            self.saved.emit()


def _read_signature(path: Path) -> tuple[int, ...]:
    """Return values that change with any write to `path`, or () if it does not exist."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
