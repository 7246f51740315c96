"""A matrix as lines of text."""

from collections.abc import Iterator, Sequence

from nnviz.core.matrix import Array
from nnviz.text.numbers import number_format

MOST_ROWS, MOST_COLUMNS = 12, 8


def table(
    values: Array,
    names: tuple[Sequence[str], Sequence[str]] | None = None,
    marked: Array | None = None,
    most_columns: int = MOST_COLUMNS,
) -> Iterator[str]:
    """`names` are those of the rows and of the columns. A `marked` cell gets a star."""
    write = number_format(values, decimals=6)
    rows, columns = _shown(len(values), MOST_ROWS), _shown(values.shape[1], most_columns)

    def cell(i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return "…"
        return write(values[i, j]) + ("" if marked is None else "*" if marked[i, j] else " ")

    cells = [[cell(i, j) for j in columns] for i in rows]
    if names:
        left, above = (
            ["…" if n is None else own[n] for n in shown]
            for own, shown in zip(names, (rows, columns), strict=True)
        )
        cells = [["", *above], *([name, *line] for name, line in zip(left, cells, strict=True))]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    for line in filter(any, cells):
        yield "".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True))


def _shown(size: int, most: int) -> Sequence[int | None]:
    """The indices to print; None stands for those left out."""
    return range(size) if size <= most else [*range(most - 3), None, size - 2, size - 1]
