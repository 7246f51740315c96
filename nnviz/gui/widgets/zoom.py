"""Which stretch of each long axis is in view.

One level serves every matrix, and an axis shows the same stretch wherever it appears, so that the
sides which meet in a product go on matching.
"""

from collections.abc import Iterable

from nnviz.core.matrix import Axis

LEVELS = 6
ROOMY_WIDTH, TIGHT_WIDTH, READABLE_HEIGHT = 56, 44, 19


def readable_shape(width: float, height: float) -> tuple[int, int]:
    """A narrow matrix has smaller numbers, before it has fewer than three columns."""
    columns = max(int(width / ROOMY_WIDTH), min(3, int(width / TIGHT_WIDTH)))
    return int(height / READABLE_HEIGHT), columns


class Zoom:
    def __init__(self) -> None:
        self.level = 0
        self._readable: dict[Axis, int] = {}
        self._first: dict[Axis, int] = {}

    def measure(self, readable: Iterable[tuple[Axis, int]]) -> None:
        """From how many entries of an axis can be read, in each place where it is drawn."""
        self._readable = {}
        for axis, count in readable:
            self._readable[axis] = max(1, min(count, self._readable.get(axis, axis.size)))

    @property
    def axes(self) -> list[Axis]:
        return list(self._readable)

    def shown(self, axis: Axis) -> range:
        readable = self._readable.get(axis, axis.size)
        count = round(axis.size * (readable / axis.size) ** (self.level / LEVELS))
        first = min(max(self._first.get(axis, 0), 0), axis.size - count)
        return range(first, first + count)

    def put(self, axis: Axis, index: int, share: float) -> None:
        """Brings an entry to this share of the way along."""
        count = len(self.shown(axis))
        self._first[axis] = index - min(int(share * count), count - 1)

    def reveal(self, axis: Axis, index: int) -> None:
        shown = self.shown(axis)
        if index not in shown:
            self.put(axis, index, {shown.start - 1: 0, shown.stop: 1}.get(index, 0.5))
