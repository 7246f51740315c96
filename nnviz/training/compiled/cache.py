"""numba's cache of machine code, with any damaged entry compiled again."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import IndexDataCacheFile


def enable_cache(function: Any) -> None:
    """Cache the machine code of the jitted `function`, if some directory is writable."""
    with suppress(RuntimeError):
        function.enable_caching()
        function._cache._cache_file.__class__ = _VerifiedCacheFile


class _VerifiedCacheFile(IndexDataCacheFile):
    """Stores each entry under zlib's checksum: damaged machine code would crash the process."""

    def load(self, key: object) -> object:
        with suppress(Exception):  # unpickling damaged bytes raises nearly any type
            stored_key, entry = pickle.loads(zlib.decompress(super().load(key)))
            if stored_key == key:  # a damaged index may name another entry's file
                return entry
        return None

    def save(self, key: object, entry: object) -> None:
        with suppress(OSError):  # such as a full disk, which need not stop the training
            super().save(key, zlib.compress(self._dump((key, entry)), level=1))

    def _load_index(self) -> object:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}
