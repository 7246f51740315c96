"""The pinned runs, as a lesson file holds them."""

from collections.abc import Sequence

from nnviz.core.matrix import Array
from nnviz.files.run_fields import SavedCurve, SavedRun
from nnviz.gui.train.experiment import Experiment
from nnviz.gui.train.record import Record
from nnviz.training import compiled
from nnviz.training.live import Snapshot


def state(experiment: Experiment) -> set[tuple[Record, str, int]]:
    """It changes as one is pinned, named or trained further."""
    return {
        (run, run.name, sum(curve.latest.updates for curve in run.curves.values()))
        for run in experiment.notebook.pinned
    }


def saved(experiment: Experiment) -> list[SavedRun]:
    return [
        SavedRun(
            run.name,
            run.lesson,
            {
                engine: SavedCurve(list(curve.scored), curve.latest, _theta(run, engine))
                for engine, curve in run.curves.items()
                if curve.latest.updates
            },
        )
        for run in sorted(experiment.notebook.pinned, key=lambda run: run.pin or 0)
    ]


def restore(experiment: Experiment, runs: Sequence[SavedRun]) -> None:
    """In place of all other runs, one of which might be taken for a saved one."""
    experiment.notebook.records = records = [Record(run.lesson) for run in runs]
    for pin, (record, run) in enumerate(zip(records, runs, strict=True)):
        record.name, record.pin = run.name, pin
        for engine, (scored, latest, theta) in run.curves.items():
            record.curves[engine].add(Snapshot(scored, latest, list(theta or ())), run.lesson)
            if not theta:
                record.curves[engine].moment = None
    if compiled.is_installed() and any("compiled" in run.curves for run in runs):
        experiment.engines = list(dict.fromkeys([*experiment.engines, "compiled"]))
    experiment.visit(experiment.lesson, running=False)


def _theta(run: Record, engine: str) -> Sequence[Array] | None:
    moment = run.curves[engine].moment
    return moment.theta if moment else None
