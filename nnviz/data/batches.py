"""Which rows make up each mini-batch."""

from collections.abc import Iterator

from nnviz.core.matrix import Array


def in_batches(rows: Array, batch_size: int) -> Iterator[Array]:
    """The last one may be short."""
    return (rows[start : start + batch_size] for start in range(0, len(rows), batch_size))
