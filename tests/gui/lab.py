"""What a user can see on the Train tab, and the ways to get about in it."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from nnviz.gui.train.runs_table import COLUMNS
from tests.gui.user import click

TURN = np.linspace(0, 2 * np.pi, 13)
STROKES = {
    0: list(zip(0.5 + 0.2 * np.sin(TURN), 0.5 - 0.32 * np.cos(TURN), strict=True)),
    1: [(0.22, 0.1), (0.21, 0.25), (0.2, 0.4)],  # small, and in a corner
    7: [(0.25, 0.2), (0.5, 0.2), (0.75, 0.2), (0.6, 0.5), (0.45, 0.85)],
}


def settle(train):
    """Waits for the frames that are due."""
    while any(throttle.is_due for throttle in train.findChildren(type(train.frames))):
        QTest.qWait(5)


def finish(train, until):
    until(lambda: not train.experiment.is_running)
    settle(train)


def curves(train, chart="learning"):
    settle(train)
    return {each.label.split(":")[0]: each for each in getattr(train.board, chart).plot.series}


def said(train):
    settle(train)
    card = train.size_card
    return (card.problem if card.problem.isVisible() else card.summary).text()


def epochs_finished(train, engine="matrix"):
    return len(train.experiment.record.curves[engine].finished)


def table_rows(train):
    click(train.board.runs.switch.buttons["Runs"])
    settle(train)
    table = train.board.runs.table
    return [
        {title: table.item(row, column).text() for column, (title, *_) in enumerate(COLUMNS)}
        for row in range(table.rowCount())
    ]


def table_cell(train, name, column):
    """The widget and the point to click, in the first row of the run with this name."""
    row = [each["Run"] for each in table_rows(train)].index(name)
    table = train.board.runs.table
    table.scrollToItem(table.item(row, column))
    box = table.visualItemRect(table.item(row, column))
    return table.viewport(), QPointF(box.left() + 10, box.center().y())


def look_inside(train, title):
    click(train.board.inside.switch.buttons[title])
    return train.board.inside.view
