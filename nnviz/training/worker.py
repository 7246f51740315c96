"""A process for heavy work, where it can neither freeze the window nor be slowed by it."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from nnviz.core.errors import OUT_OF_MEMORY
from nnviz.data.dataset import Dataset
from nnviz.training.fusing import one_thread
from nnviz.training.packing import Packer

# A job yields its news, and None wherever it has none but could give way to the next job.
Job = Callable[[], Iterable[object]]


@dataclass(frozen=True)
class Failure:
    message: str


def ensure_working_directory() -> Path:
    """Return the working directory. If it has been deleted, change to the home directory first."""
    try:
        return Path.cwd()
    except FileNotFoundError:
        home = Path.home()
        os.chdir(home if home.is_dir() else home.anchor)
        return Path.cwd()


class Worker:
    """The window's end. No method waits for the process, except `close`."""

    def __init__(self) -> None:
        ensure_working_directory()  # which spawn passes to the child
        context = get_context("spawn")
        self._connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self._job_number, self._packer = 0, Packer()
        # Weights fill the pipe, so each end would otherwise have to wait for the other.
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._receiver = Thread(target=self._receive, daemon=True)
        self._receiver.start()

    def order(self, job: Job) -> None:
        """In place of the job before, of which nothing more is heard."""
        self._job_number += 1
        self._sender.submit(self._send, self._job_number, job)

    def news(self) -> Iterator[object]:
        while not self._inbox.empty():
            match self._inbox.get():
                case (self._job_number | None, message):
                    yield message

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.join()
        self._connection.close()

    def _send(self, number: int, job: Job) -> None:
        if number == self._job_number:
            self._packer.send((number, job), self._connection.send_bytes)

    def _receive(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._inbox.put(self._connection.recv())
        self._inbox.put((None, Failure("its process ended unexpectedly")))


def wait_with(data: Dataset) -> Iterable[object]:
    """The job of an idle worker: to have the data at hand."""
    data.training()
    data.test()
    return ()


def serve(connection: Connection[object, tuple[int, Job]]) -> None:
    """The worker's end. It returns when the pipe closes, so it cannot outlive the window."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    one_thread()
    if sys.platform == "linux":  # elsewhere, epochs are timed by the wall clock
        os.nice(5)  # so that the window never waits for a core
    with suppress(EOFError, OSError):
        while True:
            number, job = connection.recv()
            if connection.poll():
                continue
            for message in _messages(job):
                if connection.poll():
                    break
                if message is not None:
                    connection.send((number, message))


def _messages(job: Job) -> Iterator[object]:
    try:
        yield from job()
    except MemoryError:
        yield Failure(OUT_OF_MEMORY.removesuffix("."))
    except Exception as error:  # a worker may have no terminal, so the window has to tell
        yield Failure(f"{type(error).__name__}: {error}")
