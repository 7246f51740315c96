"""Writes arithmetic with as few digits as will still give the result that is shown."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nnviz.core.arithmetic import Cell, Expression, Number
from nnviz.text.numbers import precise

FEWEST_DIGITS, ALL_DIGITS = 3, 17


class Piece(NamedTuple):
    """A note is a remark on the number before it, and no part of the arithmetic."""

    text: str
    cell: Cell | None = None
    is_note: bool = False


def written(
    forms: Sequence[Expression],
    value: float,
    most_terms: int,
    classes: Sequence[str] = (),
    digits: int = FEWEST_DIGITS,
) -> list[Piece]:
    """As in "= form = form = value", where a calculator given any form shows that value."""
    result, pieces = _text(digits, value), []
    said = {result}
    for form in (form.cut(most_terms) for form in forms):
        own = list(_pieces(form, _digits_needed(form, value, digits), classes))
        if (text := "".join(piece.text for piece in own)) not in said:
            said.add(text)
            pieces += [Piece(" = "), *own]
    if len(forms) == 1 and isinstance(forms[0], Number) and pieces:
        return pieces
    return [*pieces, Piece(" = "), Piece(result)]


def digits_to_tell_apart(value: float, other: float) -> int:
    differing = (n for n in range(FEWEST_DIGITS, 10) if _text(n, value) != _text(n, other))
    return next(differing, FEWEST_DIGITS)


def _digits_needed(form: Expression, value: float, fewest: int) -> int:
    with np.errstate(all="ignore"):
        # Where float64 itself loses the result, as in log(1 + 1e−20), no digits would help.
        goals = {_text(fewest, value), _text(fewest, form.evaluate(float))}
        for digits in range(fewest, ALL_DIGITS):
            if _text(fewest, form.evaluate(partial(_rounded, digits))) in goals:
                return digits
    return ALL_DIGITS


def _pieces(form: Expression, digits: int, classes: Sequence[str]) -> Iterator[Piece]:
    tokens = ["(", *filter(None, form.tokens()), ")"]
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if isinstance(token, str):
            yield Piece(token)
            continue
        text = classes[int(token.value)] if token.is_class else _text(digits, token.value)
        opens = isinstance(before, str) and before.endswith(("(", ", ", "if "))
        raised = after == "²" and not text.replace(".", "").isdecimal()
        needs_brackets = raised or (text.startswith("−") and not opens)
        yield Piece(f"({text})" if needs_brackets else text, token.cell)
        if token.note:
            yield Piece(f" [{token.note}]", is_note=True)


def _significant(digits: int, value: float) -> int:
    """As many decimals as digits from 1 up, so that 7.407 reads as it does in its cell."""
    return digits + sum(abs(value) >= step for step in (1, 10, 100)) if math.isfinite(value) else 1


def _text(digits: int, value: float) -> str:
    return precise(value, _significant(digits, value))


def _rounded(digits: int, value: float) -> float:
    return float(f"{value:.{_significant(digits, value)}g}")
