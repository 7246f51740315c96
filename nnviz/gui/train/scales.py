"""The quantities that the Train tab plots: how each is read from a report, and written."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from nnviz.gui.widgets.plot_model import Scale
from nnviz.text.numbers import cost_text, counted, epoch_text, precise, seconds_text
from nnviz.training.reports import Report
from nnviz.training.scoring import Score


def _short(value: float) -> str:
    return f"{value:,.10g}" if 1 <= value < 1e6 else precise(value, 6)


def _in_seconds(seconds: float) -> str:
    return f"{_short(seconds)} s"


def _in_milliseconds(seconds: float) -> str:
    return f"{_short(seconds * 1000)} ms"


ACCURACY = Scale(lambda share: f"{share * 100:.4g}%", "{:.2%}".format)
COST = Scale(_short, lambda J: f"J = {cost_text(J)}", is_log=True)
GRADIENT = Scale(_short, lambda size: precise(size, 2), is_log=True)
EPOCH_TIME = Scale(_in_seconds, seconds_text)
EPOCHS = Scale(_short, lambda epochs: f"epoch {epoch_text(epochs)}", "epoch", prefers_whole=True)
SECONDS = Scale(_in_seconds, lambda time: f"after {seconds_text(time)}", "time spent training")
UPDATES = Scale(_short, lambda n: f"after {counted(int(n), 'update')}", "updates", is_log=True)
SIZES = Scale(_short, lambda size: f"size {int(size):,}", "mini-batch size", is_log=True)


def epoch_time_around(times: Iterable[float]) -> Scale:
    scale = EPOCH_TIME.around(seconds * 1.05 for seconds in times if seconds)
    return replace(scale, tick=_in_milliseconds) if scale.high < 0.1 else scale


def accuracy_around(shares: list[float]) -> Scale:
    """At least ten points high, or noise would look like a trend."""
    scale = ACCURACY.around([*shares, max(0, max(shares, default=0) - 0.1)], from_zero=False)
    return replace(scale, high=min(scale.high, 1)) if shares else ACCURACY


class Against(NamedTuple):
    scale: Scale
    read: Callable[[Report], float]


AGAINST = {
    "epochs": Against(EPOCHS, lambda report: report.epochs_done),
    "seconds": Against(SECONDS, lambda report: report.total_seconds),
    "updates": Against(UPDATES, lambda report: report.updates),
}


class Measure(NamedTuple):
    is_cost: bool
    with_training: bool = False

    def read(self, score: Score | None) -> float:
        assert score
        return score.cost if self.is_cost or score.accuracy is None else score.accuracy
