"""The MNIST digits, which ship beside this file. CREDIT.md gives their authors and licence."""

import gzip
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock

import numpy as np

from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, Examples
from nnviz.data.idx import read_idx
from nnviz.data.picture import Picture

SIDE, LARGEST_SIDE = 28, 64
DIGITS = tuple("0123456789")
TEST_COUNT = 10_000
AS_PUBLISHED = Picture(SIDE)

# The window unpacks the digits in the background; a lesson that needs them sooner waits for that.
_unpacking = Lock()


@dataclass
class Mnist(Dataset):
    """The classic split: the first 50,000 of the 60,000 training digits, and the test set.

    Weights from elsewhere may want another size of image, or the digits in another order.
    """

    picture: Picture = AS_PUBLISHED
    classes: tuple[str, ...] = DIGITS

    count = 50_000
    outputs = 10
    has_pixels = has_test_set = True

    def __post_init__(self) -> None:
        self.inputs = self.picture.side**2

    def training(self) -> Examples:
        with _unpacking:
            return self._examples("train", self.count)

    def test(self) -> Examples:
        return self._examples("t10k", TEST_COUNT)

    def _examples(self, part: str, count: int) -> Examples:
        places = np.argsort(self.classes).astype(np.uint8)
        labels = places[_read(f"{part}-labels-idx1-ubyte.gz")[:count, np.newaxis]]
        return Examples(_pixels(part, count, self.picture), labels, np.array(255, np.float32))


def credit() -> str:
    return (files(__name__) / "CREDIT.md").read_text(encoding="utf-8")


@lru_cache(maxsize=4)
def _pixels(part: str, count: int, picture: Picture) -> Array:
    return picture.rows(_read(f"{part}-images-idx3-ubyte.gz")[:count])


@cache
def _read(name: str) -> Array:
    return read_idx(gzip.decompress((files(__name__) / name).read_bytes()))
