"""How large each layer's gradient is, as training goes on."""

import math

from PySide6.QtWidgets import QWidget

from nnviz.core.notation import THETA
from nnviz.gui import theme
from nnviz.gui.train import scales
from nnviz.gui.train.charts import epoch_scale
from nnviz.gui.train.inside.view import InsideView
from nnviz.gui.widgets.plot import Plot
from nnviz.gui.widgets.plot_model import Series
from nnviz.text.numbers import precise

MOST_LAYERS = 6
VANISHING = 10  # times smaller in the first layer than in the last


class GradientsView(InsideView):
    title, help = "Gradients", "The size of each layer’s gradient, to see it vanish"

    def build(self) -> tuple[QWidget, list[QWidget]]:
        self.plot = Plot("Gradient size by layer", label_room=40)
        return self.plot, []

    def refresh(self) -> None:
        lesson, colours = self.experiment.lesson, theme.current()
        curve = self.experiment.record.curves[self.experiment.watched_engine]
        gaps = lesson.backprop.gaps
        shown = sorted({*gaps[:: math.ceil(len(gaps) / MOST_LAYERS)][: MOST_LAYERS - 1], gaps[-1]})
        series = [
            Series(
                THETA.symbol(f"grad{gap}"),
                [(each.epochs_done, each.gradient_sizes[gap - 1]) for each in curve.scored],
                colour,
                weight="plain",
            )
            for gap, colour in zip(shown, (colours.accent, *colours.pins), strict=False)
        ]
        y = scales.GRADIENT.around(size for each in series for _, size in each.points)
        self.plot.show_series(series, epoch_scale([curve], lesson), y)
        sizes = curve.scored[-1].gradient_sizes if curve.scored else ()
        self.say(f"The root mean square of each ∇. {_finding(sizes)}")


def _finding(sizes: tuple[float, ...]) -> str:
    if len(sizes) < 2 or not all(map(math.isfinite, sizes)):
        return ""
    first, last = THETA.symbol("grad1"), THETA.symbol(f"grad{len(sizes)}")
    if not (sizes[0] and sizes[-1]):
        return f"{last if sizes[0] else first} is 0, so that layer does not learn."
    ratio = sizes[-1] / sizes[0]
    times = max(ratio, 1 / ratio)
    factor = f"{times:,.0f}" if 10 <= times < 1e6 else precise(times, 2)
    finding = f"{first} is {factor}× {'smaller' if ratio > 1 else 'larger'} than {last}"
    if len(sizes) == 2:
        return f"{finding}. Add hidden layers, with a scaled start, to see it vanish."
    return finding + ": it vanishes on the way back" * (ratio >= VANISHING) + "."
