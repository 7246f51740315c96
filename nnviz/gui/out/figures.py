"""Which figures are on the screen, what each is made of, and its words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from nnviz.gui.check.tab import CheckTab
from nnviz.gui.step.focus import View
from nnviz.gui.step.tab import StepTab
from nnviz.gui.train.charts import plotted_runs
from nnviz.gui.train.inside.tiles import Tiles
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.train.record import Record
from nnviz.gui.train.tab import TrainTab
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.widgets.parts import Sentence
from nnviz.gui.widgets.plot import Plot

# What the screen asks the user to do makes no sense on paper.
_INVITATION = re.compile(r"[;:] click [^.]*|(^|(?<=\.) +)(click|point at|choose) [^.]*\.?", re.I)


@dataclass(frozen=True)
class Figure:
    """The `parts` of a `card` keep their places. The words are read as late as the parts are.

    `curves` gives the run and the engine of each curve behind it.
    """

    name: str
    card: QWidget
    parts: Sequence[QWidget]
    title: Callable[[], str] = str
    caption: Callable[[], str] = str
    is_marked: bool = False
    curves: Callable[[], list[tuple[Record, str]]] | None = None


def visible_figures(step: StepTab, train: TrainTab, check: CheckTab) -> list[Figure]:
    comparison = _matrices("Comparison", check.comparison, check.comparison.view)
    figures = [*_in_step(step), *(_in_train(train) if train.isVisible() else ()), comparison]
    return [figure for figure in figures if figure.card.isVisible()]


def _in_step(step: StepTab) -> Iterator[Figure]:
    graph, card, page = step.graph, step.matrices, step.what_if
    # Some cell is always followed, but only one that the user chose belongs in the figure.
    is_chosen = bool(step.session.cursor.on) or step.session.view is View.PROOF
    words = graph.example_label.text, graph.legend.text
    yield Figure("Network graph", graph, [graph.view], *words, is_marked=is_chosen)
    matrices = _matrices("Matrices", card, card.view)
    yield replace(matrices, parts=[card.view, card.line], is_marked=True) if is_chosen else matrices
    yield replace(_matrices("Quiz question", step.quiz, step.quiz.view), is_marked=True)
    for each in (page.right, page.wrong):
        yield replace(
            _matrices(f"{each.title.text()} step", each, each.view), title=each.title.text
        )


def _matrices(name: str, card: QWidget, view: EquationView) -> Figure:
    return Figure(name, card, [view], caption=lambda: _for_paper(view.equation.note))


def _in_train(train: TrainTab) -> Iterator[Figure]:
    experiment, board = train.experiment, train.board
    learning, time, by_size = board.learning, board.time, board.runs.by_size

    def on_each_engine(runs: list[Record]) -> list[tuple[Record, str]]:
        return [(run, engine) for run in runs for engine in experiment.engines]

    yield Figure(
        "Learning curves",
        learning,
        [learning.plot],
        learning.measure.currentText,
        learning.finding.text,
        curves=partial(plotted_runs, experiment),
    )
    yield Figure(
        "Seconds per epoch",
        time,
        [time.plot],
        time.plot.accessibleName,
        lambda: " · ".join(filter(None, (time.finding.text(), time.caption.text()))),
        curves=lambda: on_each_engine([experiment.record]),
    )
    yield Figure(
        "By batch size",
        by_size,
        _parts(by_size),
        lambda: "By batch size",
        curves=lambda: on_each_engine(by_size.runs()),
    )
    inside = _inside(board.inside.view)
    if isinstance(inside.parts[0], Plot):
        inside = replace(inside, curves=lambda: [(experiment.record, experiment.watched_engine)])
    yield inside


def _inside(view: InsideView) -> Figure:
    parts = [part for part in _parts(view) if part is not view.caption]
    name = view.help if isinstance(parts[0], Tiles) else parts[0].accessibleName()
    return Figure(name, view, parts, lambda: name, lambda: _for_paper(view.caption.text()))


def _parts(card: QWidget) -> list[QWidget]:
    kinds = Canvas, Plot, Sentence
    return [part for part in card.findChildren(QWidget) if isinstance(part, kinds)]


def _for_paper(text: str) -> str:
    return _INVITATION.sub("", text)
