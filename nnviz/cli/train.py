"""`nnviz train`: a line for each epoch."""

from collections.abc import Callable, Sequence

from nnviz.cli.printer import Printer, layers_text, percent_text
from nnviz.core.matrix import Array
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import cost_text, counted
from nnviz.training.fusing import one_thread
from nnviz.training.run import Run

EPOCH_ROW = "{:>5}  {:>8}  {:>8}  {:>9}"


def print_training(
    lesson: Lesson,
    engine: str,
    as_json: bool,
    save: Callable[[Sequence[Array]], None] | None = None,
) -> int:
    """Train `lesson` with `engine`. `save` gets the final weights, unless the run diverges."""
    printer = Printer(lesson, 1, as_json)
    engine = printer.select_engine(engine, lesson)
    run = Run(lesson, engine)
    with one_thread(), printer.bar:
        printer.table(
            f"{layers_text(lesson)}, {engine} engine, batch size {lesson.batch_size}: "
            f"{counted(lesson.updates_per_epoch, 'update')} per epoch"
        )
        printer.table(EPOCH_ROW.format("epoch", "seconds", "accuracy", "cost"))
        diverged = "{} Nothing was saved." if save else "{}"
        for report, score in printer.epochs(run, engine, diverged):
            seconds = f"{report.seconds:.{3 if report.seconds > 0.01 else 5}f}"
            accuracy, cost = percent_text(score.accuracy), cost_text(score.cost)
            printer.table(EPOCH_ROW.format(report.epoch, seconds, accuracy, cost))
    if save and not printer.status:
        save(run.theta)
    return printer.status
