"""`nnviz sweep`: a line for each batch size and engine."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from statistics import median

from nnviz.cli.printer import Printer, layers_text, percent_text
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import cost_text, counted, seconds_text
from nnviz.training.fusing import one_thread
from nnviz.training.reports import Report
from nnviz.training.run import Run
from nnviz.training.scoring import Score
from nnviz.training.sweep import WHY_APART, WIDE_GAP, with_seeds

SWEEP_ROW = "{:>6}  {:>13}  {:<8}  {:>9}  {:>9}  {:>8}  {}"


def print_sweep(sized: Sequence[Lesson], engines: Sequence[str], seeds: int, as_json: bool) -> int:
    """A run that diverges does not keep the others from being made."""
    first = sized[0]
    printer = Printer(first, len(sized) * len(engines) * seeds, as_json)
    reached: dict[int, list[float]] = defaultdict(list)
    medians, spread = (f", medians of {seeds} seeds", "its range") if seeds > 1 else ("", "")
    with one_thread(), printer.bar:
        printer.table(f"{layers_text(first)}, after {counted(first.epochs, 'epoch')}{medians}")
        titles = "batch", "updates/epoch", "engine", "per epoch", "cost", "accuracy", spread
        printer.table(SWEEP_ROW.format(*titles))
        pairs = dict.fromkeys(
            (lesson, printer.select_engine(engine, lesson))
            for lesson, engine in product(sized, engines)
        )
        printer.bar.total = first.epochs * len(pairs) * seeds
        for lesson, engine in pairs:
            runs = []
            for each in with_seeds(lesson, seeds):
                seed = {"seed": each.settings["seed"]} if seeds > 1 else {}
                which = (
                    f"batch size {each.batch_size}, {engine} engine, seed {each.settings['seed']}"
                )
                runs.append(list(printer.epochs(Run(each, engine), engine, which + ": {}", **seed)))
            finished = [run for run in runs if len(run) == lesson.epochs]
            if finished:
                reached[lesson.batch_size].append(median(r[-1][1].accuracy or 0 for r in finished))
            cells = _outcome(finished, seeds)
            updates = f"{lesson.updates_per_epoch:,}"
            printer.table(SWEEP_ROW.format(lesson.batch_size, updates, engine, *cells))
        if apart := [str(m) for m, each in reached.items() if max(each) - min(each) > WIDE_GAP]:
            printer.table(f"At size {', '.join(apart)} the engines end apart {WHY_APART}")
    return printer.status


def _outcome(finished: list[list[tuple[Report, Score]]], seeds: int) -> tuple[str, str, str, str]:
    if not finished:
        return "–", "–", "–", "diverged"
    seconds = median(report.seconds for run in finished for report, _ in run)
    scores = [run[-1][1] for run in finished]
    accuracies = [score.accuracy for score in scores if score.accuracy is not None]
    notes = [f"{min(accuracies):.2%} to {max(accuracies):.2%}"] if len(accuracies) > 1 else []
    notes += [f"{seeds - len(finished)} diverged"] * (len(finished) < seeds)
    cost = cost_text(median(score.cost for score in scores))
    accuracy = percent_text(median(accuracies) if accuracies else None)
    return seconds_text(seconds), cost, accuracy, "; ".join(notes)
