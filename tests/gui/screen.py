"""What a user can see on the Step tab, and the ways to get about in it."""

import numpy as np
from PySide6.QtCore import QPointF

from tests.gui.user import click, point_at


def text_in(drawn, box):
    return [text for place, text in drawn if box.contains(place.center()) and text]


def numbers_on_screen(figure, drawn):
    rows, columns = figure.rows.shown, figure.columns.shown
    texts = [[text_in(drawn, figure.cell_box(i, j))[0] for j in columns] for i in rows]
    return np.char.replace(texts, "−", "-").astype(float)


def unit_texts(step, painted_text, layer):
    drawn, places = painted_text(step.graph.view), step.graph.view.places()[layer - 1]
    return [text for place in range(len(places.ys)) for text in text_in(drawn, places.box(place))]


def line(step):
    """The arithmetic under the matrices, without its remarks."""
    pieces = (piece for piece, _ in step.matrices.line.boxes)
    return "".join(piece.text for piece in pieces if not piece.is_note).strip()


def go_to(step, name):
    position = 1 + [each.name for each in step.session.trace.operations].index(name)
    item = step.operations.item_of(position)
    step.operations.scrollToItem(item)
    click(step.operations.viewport(), QPointF(step.operations.visualItemRect(item).center()))
    assert step.session.operation.name == name


def middle_of(step, figure, cell):
    view = step.matrices.view
    return view.figures[figure].cell_box(*cell).center() * view.zoom


def click_cell(step, figure, cell):
    click(step.matrices.view, middle_of(step, figure, cell))


def point_at_cell(step, figure, cell):
    point_at(step.matrices.view, middle_of(step, figure, cell))


def on_edge(step, gap, row, column):
    """Near its start, where no other edge crosses."""
    view = step.graph.view
    cell = row * view.graph.edges[gap].values.shape[1] + column
    return view.strokes(gap, view.places(), [cell])[0].line.pointAt(0.22) * view.zoom
