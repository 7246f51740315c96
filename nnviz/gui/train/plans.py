"""Several runs to be made, in order. It knows nothing of Qt."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nnviz.gui.train.notebook import Notebook
from nnviz.gui.train.record import Record
from nnviz.lessons.lesson import Lesson
from nnviz.training.sweep import SWEPT_SIZES, sizes_within, with_seeds

CLASSIC_SIZES = (1, 10, 600)


class Leg(NamedTuple):
    """Train this run until it has finished so many epochs."""

    record: Record
    epochs: int


@dataclass
class Plan:
    kind: Literal["sweep", "comparison"]
    legs: list[Leg]

    def share_done(self, engine: str) -> float:
        goals = dict(self.legs)  # a run's last leg is its longest
        done = (
            epochs if curve.has_reached(epochs) else curve.latest.epochs_done
            for curve, epochs in ((run.curves[engine], goal) for run, goal in goals.items())
        )
        return sum(done) / sum(goals.values()) if goals else 1


def round_epochs(most: int) -> list[int]:
    """Epochs that every run is scored at, up to the last."""
    round_ones = (digit * 10**power for power in range(6) for digit in (1, 2, 3, 5))
    return [*(epochs for epochs in round_ones if epochs < most), most]


def sweep(notebook: Notebook, lesson: Lesson, epochs: int, seeds: int) -> Plan:
    """The large sizes come first, because they are quick."""
    sizes = sorted({*sizes_within(SWEPT_SIZES, lesson), lesson.batch_size}, reverse=True)
    runs = (each.changed({"batch_size": m}) for each in with_seeds(lesson, seeds) for m in sizes)
    return Plan("sweep", [Leg(notebook.take(each), epochs) for each in runs])


def comparison(records: list[Record], epochs: int) -> Plan:
    """The runs take turns, so that their curves grow together."""
    legs = [Leg(record, until) for until in round_epochs(epochs) for record in reversed(records)]
    return Plan("comparison", legs)
