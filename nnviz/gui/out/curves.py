"""The scores behind the curves, as a tidy table. It knows nothing of Qt."""

from collections.abc import Iterator, Sequence

from nnviz.files.spreadsheet import as_table
from nnviz.gui.train.captions import run_name
from nnviz.gui.train.record import Record
from nnviz.lessons.lesson import Lesson
from nnviz.training.reports import Report

COLUMNS = (
    *("run", "engine", "batch_size", "epoch", "updates", "seconds", "epoch_seconds"),
    *("test_accuracy", "test_cost", "training_accuracy", "training_cost"),
)


def curves_table(curves: Sequence[tuple[Record, str]], lesson: Lesson) -> str:
    """Each curve is a run and an engine. A run's name says how it differs from the `lesson`."""
    gaps = range(1, max(run.lesson.network.depth for run, _ in curves))
    heading = [*COLUMNS, *(f"gradient_rms_{gap}" for gap in gaps)]
    rows = [
        [run_name(run, lesson), engine, run.size, *_measured(report, run.lesson)]
        for run, engine in curves
        for report in run.curves[engine].scored
    ]
    return as_table([heading, *(row + [None] * (len(heading) - len(row)) for row in rows)])


def _measured(report: Report, lesson: Lesson) -> Iterator[float | None]:
    yield from (report.epochs_done, report.updates, report.total_seconds)
    yield report.seconds if report.ends_epoch else None
    # With no test set, a run is scored on its training examples.
    is_tested = lesson.data.has_test_set
    for score in (report.score, report.training_score) if is_tested else (None, report.score):
        yield from (score.accuracy, score.cost) if score else (None, None)
    yield from report.gradient_sizes
