"""What `nnviz train` and `nnviz sweep` print as they go."""

import json
import sys
from collections.abc import Iterator

from tqdm import tqdm

from nnviz.cli.loading import BAR
from nnviz.lessons.lesson import Lesson
from nnviz.training.reports import Report, divergence_message
from nnviz.training.run import Run
from nnviz.training.scoring import Score
lazy from nnviz.training.compiled.engine import is_kernel_faster

DIVERGED = 1


class Printer:
    """Writes lines above a progress bar, which shows only on a terminal."""

    def __init__(self, lesson: Lesson, runs: int, as_json: bool) -> None:
        self._as_json, self.status = as_json, 0
        self.bar = tqdm(
            total=lesson.epochs * runs, bar_format=BAR, leave=False, disable=as_json or None
        )
        if not lesson.data.has_test_set:
            self.warn(
                "this lesson has no test set, so accuracy and cost are those of its own examples."
            )

    def warn(self, message: str) -> None:
        self.bar.write(f"nnviz: {message}", file=sys.stderr)

    def select_engine(self, requested: str, lesson: Lesson) -> str:
        """Return the engine that trains `lesson`, with a note if it is not the `requested` one."""
        if requested != "compiled" or is_kernel_faster(lesson):
            return requested
        self.warn(
            f"at batch size {lesson.batch_size:,} with these layers, the matrix engine is faster "
            "than the compiled one, and runs instead."
        )
        return "matrix"

    def table(self, line: str) -> None:
        if not self._as_json:
            self._write(line.rstrip())

    def epochs(
        self, run: Run, engine: str, diverged: str, **more_keys: int
    ) -> Iterator[tuple[Report, Score]]:
        """Trains, and prints the JSON. `diverged` has a place for the message that says so."""
        before = self.bar.n
        for report in run.reports():
            self.bar.update(before + report.epochs_done - self.bar.n)
            if report.diverged:
                self.warn(diverged.format(divergence_message(report.epoch)))
                self.status = DIVERGED
            elif score := report.score:
                if self._as_json:
                    keys = {"engine": engine, "batch_size": run.lesson.batch_size}
                    times = {"epoch": report.epoch, "seconds": report.seconds}
                    scores = {"accuracy": score.accuracy, "cost": score.cost}
                    self._write(json.dumps(keys | times | scores | more_keys))
                yield report, score
        self.bar.update(before + run.lesson.epochs - self.bar.n)

    def _write(self, line: str) -> None:
        self.bar.write(line)
        sys.stdout.flush()


def layers_text(lesson: Lesson) -> str:
    mistake = f", with {lesson.slip.mistake}" if lesson.slip else ""
    return f"Layers {'-'.join(map(str, lesson.network.sizes))}{mistake}"


def percent_text(accuracy: float | None) -> str:
    return "–" if accuracy is None else f"{accuracy:.2%}"
