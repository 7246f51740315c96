"""Keeps a copy of unsaved work, and offers it at the start after a crash.

Each window has a folder of lesson files, and holds a lock on it for as long as it lives.
"""

import shutil
import sys
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter
from zlib import crc32

from PySide6.QtCore import QCoreApplication, QLockFile, QObject, QStandardPaths, QTimer, Signal

from nnviz.core.errors import InputError
from nnviz.files.document import Document
from nnviz.files.lesson_file import open_document
from nnviz.gui import dialogs
from nnviz.gui.waiting import in_thread, wait_for
from nnviz.gui.window import MainWindow

DELAY_MS = 1000
REST_PER_WORK = 10  # a large data set is slow to write, and so is written less often


def default_home() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data, "nnviz", "unsaved")


class Recovery(QObject):
    _finished = Signal()

    def __init__(self, window: MainWindow, home: Path) -> None:
        super().__init__(window)
        self._window, self._home, self._ledger = window, home, window.files.ledger
        self._lock: QLockFile | None = None
        self._kept: dict[str, object] = {}  # the state that each file was made of
        self._writing: Future[float] | None = None
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self.keep)
        self._finished.connect(self._take_outcome)
        self._is_closed = False
        window.close_accepted.connect(self._discard_copy)
        # At a Windows log-off, Qt quits without a close event, so nobody was asked to save.
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._flush_copy)
        train = window.train
        for signal in (window.step.driver.changed, window.shelf.changed):
            signal.connect(self._keep_soon)
        for signal in (train.lesson_changed, train.experiment.changed):
            signal.connect(self._keep_soon)

    def offer(self) -> None:
        """The newest first. Once one is opened, any others wait for the next start."""
        for folder in dict.fromkeys(each.parent for each in _by_age(self._home, "*/*.json")[::-1]):
            if not (lock := _locked(folder)):
                continue
            with dialogs.refusing(self._window, "The unsaved work cannot be opened."):
                if self._offer(lock):
                    return
            lock.unlock()

    def keep(self) -> None:
        if self._writing or self._is_closed:
            return  # the end of a write leads back here
        unsaved = {_file_name(*each): each for each in self._ledger.unsaved()}
        states = {file: self._ledger.state_of(*each) for file, each in unsaved.items()}
        if not states:
            self.close()
        elif states != self._kept:
            changed = {
                file: self._ledger.copy_of(*each)
                for file, each in unsaved.items()
                if states[file] != self._kept.get(file)
            }
            self._kept = states
            self._writing = in_thread(partial(self._write, changed, set(states)))
            self._writing.add_done_callback(lambda _: self._finished.emit())

    def close(self) -> None:
        """For when all is saved, or the user has chosen to drop it."""
        if self._writing:
            wait([self._writing])
        self.timer.stop()
        if self._lock:
            _remove(self._lock)
        self._lock, self._writing, self._kept = None, None, {}

    def _discard_copy(self) -> None:
        self._is_closed = True
        self.close()

    def _flush_copy(self) -> None:
        """Bring the copy up to date, and wait until it is on disk."""
        self._finish_write()
        self.keep()
        self._finish_write()

    def _finish_write(self) -> None:
        if self._writing:
            wait([self._writing])
            self._take_outcome()

    def _keep_soon(self) -> None:
        if not self.timer.isActive() and (self._lock or self._ledger.unsaved()):
            self.timer.start()

    def _offer(self, lock: QLockFile) -> bool:
        if not (paths := _by_age(_folder_of(lock), "*.json")):
            return False
        answer = dialogs.may_recover(self._window, paths[-1].stat().st_mtime)
        if answer is False:
            _remove(lock)
        if not answer:
            return False
        documents = wait_for(
            self._window, "Reading…", lambda _: [open_document(str(each)) for each in paths]
        )
        self._window.files.recover(documents)
        self.close()
        self._lock = lock  # so the old copy stays until a new one is whole
        self.keep()
        return True

    def _write(self, changed: dict[str, Document], wanted: set[str]) -> float:
        """Beside the window. Returns the seconds that it took."""
        from nnviz.files.lesson_writer import save_document

        start = perf_counter()
        if not self._lock:
            self._home.mkdir(parents=True, exist_ok=True)
            self._lock = _locked(folder := Path(mkdtemp(dir=self._home)))
            if not self._lock:
                folder.rmdir()
                raise InputError(f"cannot write in {self._home}.")
        folder = _folder_of(self._lock)
        for file, document in changed.items():
            save_document(folder / file, document)
        for path in folder.glob("*.json"):
            if path.name not in wanted:
                path.unlink()
        return perf_counter() - start

    def _take_outcome(self) -> None:
        if not (self._writing and self._writing.done()):
            return
        writing, self._writing = self._writing, None
        kept, self._kept = self._kept, {}  # after a failure, the next change writes all again
        try:
            seconds = writing.result()
        except (InputError, OSError) as error:
            print(f"nnviz: no copy of the unsaved work is kept: {error}", file=sys.stderr)
        else:
            self._kept = kept
            self.timer.start(max(DELAY_MS, round(1000 * REST_PER_WORK * seconds)))


def _file_name(tab: QObject, name: str) -> str:
    return f"{type(tab).__name__.lower()}-{crc32(ascii(name).encode()):08x}.json"


def _by_age(folder: Path, pattern: str) -> list[Path]:
    """The oldest first."""
    times = {}
    for path in folder.glob(pattern):
        with suppress(OSError):  # another window may be removing its own
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__)


def _locked(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # it is free once its process has ended, and never by age
    return lock if lock.tryLock(0) else None


def _folder_of(lock: QLockFile) -> Path:
    return Path(lock.fileName()).parent


def _remove(lock: QLockFile) -> None:
    for path in _folder_of(lock).glob("*.json"):  # first, or another window might offer them
        with suppress(OSError):
            path.unlink()
    lock.unlock()
    shutil.rmtree(_folder_of(lock), ignore_errors=True)
