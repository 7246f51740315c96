"""How a row of inputs lies as a square image."""

from typing import NamedTuple

import numpy as np

from nnviz.core.matrix import Array

PIXEL_ORDERS = ("rows", "columns")


class Picture(NamedTuple):
    """NumPy lists an image's pixels row by row, and MATLAB column by column."""

    side: int
    order: str = "rows"

    def images(self, rows: Array) -> Array:
        return self._turned(rows.reshape(*rows.shape[:-1], self.side, self.side))

    def rows(self, images: Array) -> Array:
        """From square images of any size."""
        return self._turned(_resized(images, self.side)).reshape(*images.shape[:-2], -1)

    def place(self, pixel: int) -> tuple[int, int]:
        """Its row and column in the image."""
        major, minor = divmod(pixel, self.side)
        return (major, minor) if self.order == "rows" else (minor, major)

    def pixel(self, row: int, column: int) -> int:
        return row * self.side + column if self.order == "rows" else column * self.side + row

    def _turned(self, images: Array) -> Array:
        return images if self.order == "rows" else images.swapaxes(-1, -2)


def _resized(images: Array, side: int) -> Array:
    """Each new pixel is the mean of the area that it covers.

    For bytes every sum is a whole number that float32 holds, so all machines round alike.
    """
    old = images.shape[-1]
    if old == side:
        return images
    overlaps = np.eye(side).repeat(old, axis=1) @ np.eye(old).repeat(side, axis=0)
    overlaps = overlaps.astype(np.float32)
    means: Array = overlaps @ images @ overlaps.T / np.float32(old**2)
    return np.rint(means).astype(np.uint8) if images.dtype == np.uint8 else means
