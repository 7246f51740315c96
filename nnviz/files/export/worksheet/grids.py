"""Lays cards out in rows, and draws each as a grid: blank, or with its numbers."""

import math
from collections.abc import Sequence

from nnviz.files.export.worksheet.cards import Card
from nnviz.files.export.worksheet.paper import (
    ACCENT,
    GREY,
    INK,
    LEFT,
    RULE,
    SHADE,
    WIDTH,
    Paper,
    Style,
)
from nnviz.files.export.worksheet.typesetting import typeset

CELL_WIDTH, LABEL_WIDTH, GUTTER = 15.0, 11.0, 6.0
BLANK_HEIGHT, FILLED_HEIGHT = 7.5, 5.2  # handwriting needs more room than print
HEADING, TITLE, FORMULA, COLUMN_LABELS, CAPTION = 9.0, 4.0, 7.5, 4.0, 9.0
FORMULA_SIZE, NUMBER_SIZE = 12, 10
LABEL, CARD_TITLE = Style(8, GREY), Style(9.5, bold=True)
RAGGEDNESS = {2: 1.0, 3: 1.2, 4: 1.4}  # so many columns must shorten a section by this factor

Row = list[tuple[float, float, Card]]  # each card, after its left edge and its width


def draw_section(paper: Paper, heading: str, cards: Sequence[Card], blank: bool) -> None:
    def height(row: Row) -> float:
        return max(_height(card, blank) for _, _, card in row)

    layouts = {columns: _rows(paper, cards, columns) for columns in RAGGEDNESS}
    rows = layouts[min(layouts, key=lambda n: sum(map(height, layouts[n])) * RAGGEDNESS[n])]
    paper.make_room(HEADING + height(rows[0]))
    draw_heading(paper, heading)
    for row in rows:
        paper.make_room(height(row))
        for left, width, card in row:
            _draw_card(paper, card, left, width, blank)
        paper.y += height(row)


def draw_heading(paper: Paper, heading: str) -> None:
    style = Style(13, bold=True)
    paper.text(LEFT, paper.y + 4.5, heading, style)
    start, y = LEFT + paper.width(heading, style) + 3, paper.y + 3.3
    paper.pen(RULE, 0.2).line(start, y, LEFT + WIDTH, y)
    paper.y += HEADING


def _rows(paper: Paper, cards: Sequence[Card], columns: int) -> list[Row]:
    pitch, used = (WIDTH + GUTTER) / columns, columns
    rows: list[Row] = []
    for card in cards:
        grid = LABEL_WIDTH + CELL_WIDTH * len(card.column_labels)
        formula = paper.end(typeset(paper, card.formula, FORMULA_SIZE))
        words = max(paper.width(card.title, CARD_TITLE), paper.width(card.caption, LABEL))
        span = math.ceil((max(grid, formula, words) + GUTTER) / pitch)
        if used + span > columns:
            rows.append([])
            used = 0
        rows[-1].append((LEFT + used * pitch, span * pitch - GUTTER, card))
        used += span
    return rows


def _height(card: Card, blank: bool) -> float:
    cells = len(card.cells) * (BLANK_HEIGHT if blank else FILLED_HEIGHT)
    return (TITLE + FORMULA) * bool(card.title) + COLUMN_LABELS + cells + CAPTION


def _draw_card(paper: Paper, card: Card, left: float, width: float, blank: bool) -> None:
    """A given matrix has only a symbol, which fits in the corner between its labels."""
    top = paper.y + (TITLE + FORMULA) * bool(card.title) + COLUMN_LABELS
    paper.text(left, paper.y + TITLE - 1, card.title, CARD_TITLE)
    baseline = paper.y + TITLE + 5 if card.title else top - 1.3
    paper.draw(left, baseline, typeset(paper, card.formula, FORMULA_SIZE))
    left += LABEL_WIDTH
    step = BLANK_HEIGHT if blank else FILLED_HEIGHT
    _draw_grid(paper, card, left, top, step)
    if not blank:
        _draw_numbers(paper, card, left, top)
    below = top + step * len(card.cells) + 3.4
    overhang = max(0, LABEL_WIDTH + paper.width(card.caption, LABEL) - width)
    paper.text(left - overhang, below, card.caption, LABEL)


def _draw_grid(paper: Paper, card: Card, left: float, top: float, step: float) -> None:
    width, height = CELL_WIDTH * len(card.column_labels), step * len(card.row_labels)
    paper.pen(RULE, 0.15, SHADE).rect(left, top, width, height, "D" if card.title else "DF")
    for j, label in enumerate(card.column_labels):
        x = left + j * CELL_WIDTH
        paper.pen(RULE, 0.15).line(x, top, x, top + height)
        paper.text(x + CELL_WIDTH / 2, top - 1.3, label, LABEL, "centre", CELL_WIDTH - 1)
    for i, label in enumerate(card.row_labels):
        y = top + i * step
        paper.pen(RULE, 0.15).line(left, y, left + width, y)
        paper.text(left - 1.3, y + step / 2 + 0.9, label, LABEL, "right", LABEL_WIDTH + 1)
    paper.pen(GREY, 0.3).rect(left, top, width, height)


def _draw_numbers(paper: Paper, card: Card, left: float, top: float) -> None:
    """Their right edges line up, and the widest is centred."""
    style, room = Style(NUMBER_SIZE, ACCENT if card.title else INK), CELL_WIDTH - 1.6
    widest = max(paper.width(cell, style) for row in card.cells for cell in row)
    style = style._replace(size=NUMBER_SIZE * room / max(room, widest))
    for i, row in enumerate(card.cells):
        for j, cell in enumerate(row):
            x = left + j * CELL_WIDTH + (CELL_WIDTH + min(room, widest)) / 2
            paper.text(x, top + (i + 0.5) * FILLED_HEIGHT + 1.15, cell, style, "right")
