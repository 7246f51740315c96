"""Sends jobs to a worker. A user's data goes only once, or the slider would wait for it."""

import io
import pickle
from collections.abc import Callable
from typing import Any

from nnviz.data.own import OwnData

_held: list[OwnData] = []  # in a worker: the data that it was sent last


class Packer:
    def __init__(self) -> None:
        self._sent: OwnData | None = None

    def send(self, message: object, send_bytes: Callable[[memoryview], None]) -> None:
        pickler = _Pickler(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.sent = self._sent
        pickler.dump(message)
        send_bytes(packed.getbuffer())
        self._sent = pickler.sent


class _Pickler(pickle.Pickler):
    sent: OwnData | None

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, OwnData):
            return NotImplemented
        is_held, self.sent = value is self.sent, value
        return (_recall, ()) if is_held else (_hold, (vars(value).copy(),))


def _hold(state: dict[str, Any]) -> OwnData:
    _held[:] = [OwnData.__new__(OwnData)]
    vars(_held[0]).update(state)
    return _held[0]


def _recall() -> OwnData:
    return _held[0]
