"""Whether 1,234 is over a thousand. A column's other numbers say so best, and then the file's."""

from collections.abc import Sequence
from typing import NamedTuple

from nnviz.importing.cells import certain_marks, is_ambiguous, readings
from nnviz.importing.choices import Choices
from nnviz.lessons.settings import quoted

EXAMPLES = {"point": "1.234", "comma": "1,234"}


class Decimals(NamedTuple):
    """What a file's first lines show. `mark` is None if they have neither, or both."""

    mark: str | None
    suspects: tuple[str, ...]  # the marks that may stand for thousands all the same
    unmarked: list[int]  # the columns of numbers that show no mark of their own


def find_decimals(rows: Sequence[list[str]], separator: str, choices: Choices) -> Decimals:
    columns = list(zip(*rows, strict=True))
    own = list(map(certain_marks, columns))
    marks = set[str]().union(*own)
    mark = choices.take("decimal", marks.pop() if len(marks) == 1 else None)
    choices.in_force["decimal"] = mark or "point"
    # Only beside semicolons is 1.234 likely to be over a thousand.
    suspects = ("comma", "point") if separator == "semicolon" else ("comma",)
    unmarked = [n for n, cells in enumerate(columns) if not own[n] and any(map(readings, cells))]
    return Decimals(mark, suspects, unmarked)


def mark_of_column(name: str, cells: Sequence[str], file: Decimals, choices: Choices) -> str:
    """The decimal mark by which to read those of its cells that allow both."""
    if not (doubt := next(filter(is_ambiguous, cells), None)):
        return "point"
    if len(own := certain_marks(cells)) == 1:
        return own.pop()
    written = "comma" if "," in doubt else "point"
    if "decimal" in choices.given or written not in file.suspects:
        return file.mark or "point"
    values = readings(doubt)
    question = f"In {name}, {quoted(doubt)} could be {values['point']:g} or {values['comma']:g}"
    if file.mark is None:
        return str(choices.ask("decimal", f"{question}. Which is the decimal mark?"))
    if file.mark != written:
        return file.mark
    if any(readings(cell) and not is_ambiguous(cell) for cell in cells):
        why = f"other columns have a decimal {written}, but this one has whole numbers"
        return str(choices.ask("decimal", f"{question}: {why}. Which is its decimal mark?"))
    choices.note(
        f"A column with only such numbers as {EXAMPLES[written]} is taken to have a decimal "
        f"{written}, as others do. If they are thousands, choose the other decimal mark."
    )
    return written
