"""The Train tab's sentences. Each is computed from the runs on screen."""

from collections.abc import Mapping, Sequence

from nnviz.data.points import Points
from nnviz.gui.train.notebook import differences
from nnviz.gui.train.record import GOAL, Curve, Record
from nnviz.gui.widgets.form import CHOICE_TITLES
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import cost_text, counted, epoch_text, seconds_text
from nnviz.training.reports import Report, divergence_message
from nnviz.training.scoring import Score
from nnviz.training.sweep import WHY_APART, WIDE_GAP

SAME_SPEED = 1.15  # closer timings than this differ by noise
MOST_PHRASES = 3
SETTING_PHRASES = {
    "hidden": "{}",
    "output": "{} outputs",
    "cost": "{}",
    "eta": "η {:g}",
    "lambda": "λ {:g}",
    "start": "{} start",
    "biases": "{} biases",
    "seed": "seed {}",
    "noise": "noise {:g}",
    "test_share": "test share {:g}",
}


def run_name(record: Record, lesson: Lesson) -> str:
    """With all that parts it from this lesson, or it would pass for the batch size's doing."""
    return (record.name or f"size {record.size:,}") + other_settings(record, lesson)


def other_settings(record: Record, lesson: Lesson) -> str:
    phrases = [_phrase(record.lesson, key) for key in differences(record.lesson, lesson)]
    if len(phrases) > MOST_PHRASES:
        phrases[1:] = [f"{len(phrases) - 1} other settings"]
    return "".join(f", {phrase}" for phrase in phrases)


def settings_text(lesson: Lesson) -> str:
    keys = "layers", "hidden", "output", "cost", "eta", "lambda"
    return "\n".join([*(_phrase(lesson, key) for key in keys), counted(lesson.epochs, "epoch")])


def _phrase(lesson: Lesson, key: str) -> str:
    if key == "data":
        return lesson.data.pattern if isinstance(lesson.data, Points) else lesson.title
    if key == "slip":
        return lesson.slip.mistake if lesson.slip else "no mistake"
    if key == "theta":
        return "random weights" if lesson.theta is None else "given weights"
    value = lesson.settings[key]
    if key == "layers":
        return "-".join(map(str, value))
    return SETTING_PHRASES[key].format(CHOICE_TITLES.get(value, value))


def score_text(score: Score | None, as_cost: bool = False) -> str:
    assert score
    return (
        f"J = {cost_text(score.cost)}"
        if as_cost or score.accuracy is None
        else f"{score.accuracy:.1%}"
    )


def summary(runs: Sequence[Record], lesson: Lesson, engines: Sequence[str]) -> str:
    """`runs` has the current one last."""
    engine = engines[-1]
    compared = [
        run for run in runs if run.curves[engine].finished and run.lesson.data == lesson.data
    ]
    if len(compared) < 2:
        return (len(engines) > 1 and _wide_gap(runs[-1])) or trade_off(lesson)
    return f"{_standings(compared, lesson, engine)} {_race(compared, lesson, engine)}".strip()


def hiding(right: Record, wrong: Record) -> str:
    """How the run with a mistake compares, at the last epoch that both have finished."""
    assert wrong.lesson.slip
    name, curves = wrong.lesson.slip.mistake, [run.curves["matrix"] for run in (wrong, right)]
    if curves[0].latest.diverged:
        return f"With {name}, training diverged in epoch {curves[0].latest.epoch}."
    if not (epoch := max(curves[0].finished.keys() & curves[1].finished.keys(), default=0)):
        return f"The same network also trains with {name}, from the same start."
    scores = [score_text(each.finished[epoch].score) for each in curves]
    return (
        f"After {counted(epoch, 'epoch')}, the network with {name} has {scores[0]}, and the right "
        f"one {scores[1]}. Neither has raised an error."
    )


def trade_off(lesson: Lesson) -> str:
    if lesson.batch_size == 1:
        return (
            "At size 1 the loop and the matrices do the same work: one example, then one update. "
            "That gains nothing from matrices, and each update follows one example’s noise."
        )
    return (
        f"Each update averages {lesson.batch_size:,} examples. Larger batches give steadier steps "
        "and faster matrix products, but fewer updates per epoch to learn from."
    )


def _standings(runs: Sequence[Record], lesson: Lesson, engine: str) -> str:
    """The best run, and those of the smallest and the largest size, at the last common epoch."""
    epoch = max(set.intersection(*(set(run.curves[engine].finished) for run in runs)))
    reports = {run: run.curves[engine].finished[epoch] for run in runs}
    best = max(runs, key=lambda run: _merit(reports[run]))
    rest = sorted((run for run in runs if run is not best), key=lambda run: run.size)

    def result(run: Record) -> str:
        report = reports[run]
        updates = counted(report.updates, "update")
        if _merit(report) < _merit(reports[best]) and not differences(run.lesson, best.lesson):
            noisier = counted(report.updates, "noisier update")
            updates = noisier if run.size < best.size else f"only {updates}"
        return f"{score_text(report.score)} from {updates}"

    others = (
        f"{run_name(run, lesson)} has {result(run)}" for run in dict.fromkeys((rest[0], rest[-1]))
    )
    is_tied = any(score_text(reports[run].score) == score_text(reports[best].score) for run in rest)
    return (
        f"After {counted(epoch, 'epoch')}, {run_name(best, lesson)} "
        f"{'shares the lead' if is_tied else 'leads'} with {result(best)}; {', and '.join(others)}."
    )


def _merit(report: Report) -> float:
    assert report.score
    return -report.score.cost if report.score.accuracy is None else report.score.accuracy


def _race(runs: Sequence[Record], lesson: Lesson, engine: str) -> str:
    """A run that has had less time than the quickest may yet beat it."""
    times = {run: time for run in runs if (time := run.curves[engine].seconds_to_goal)}
    if not times:
        return ""
    quickest = min(times, key=times.__getitem__)
    name, taken = run_name(quickest, lesson), seconds_text(times[quickest])
    return (
        f"Quickest to {GOAL:.0%} so far: {name}, in {taken}{', compiled' * (engine == 'compiled')}."
    )


def engine_gap(record: Record) -> tuple[float, float] | None:
    """The latest epoch at which both engines were scored, and the gap in accuracy there."""
    loop, matrix = (
        {each.epochs_done: each.score.accuracy for each in record.curves[name].scored if each.score}
        for name in ("loop", "matrix")
    )
    epoch = max(loop.keys() & matrix.keys(), default=0)
    one, other = loop.get(epoch), matrix.get(epoch)
    return None if one is None or other is None or not epoch else (epoch, abs(one - other))


def _wide_gap(record: Record) -> str:
    epoch, gap = engine_gap(record) or (0, 0)
    if gap <= WIDE_GAP:
        return ""
    return f"The engines are {gap * 100:.0f} points apart at epoch {epoch_text(epoch)}, {WHY_APART}"


def latest_scores(record: Record, engines: Sequence[str], as_cost: bool) -> str:
    """With their epochs if these differ, or the slower engine would seem to learn worse."""
    shown = engines[-2:]  # a third would not fit
    latest = {name: each for name in shown for each in record.curves[name].scored[-1:]}
    apart = len({each.epochs_done for each in latest.values()}) > 1
    return " · ".join(
        f"{name} {score_text(each.score, as_cost)}"
        + f" at {'' if index else 'epoch '}{epoch_text(each.epochs_done)}" * apart
        for index, (name, each) in enumerate(latest.items())
    )


def speed_up(curves: Mapping[str, Curve]) -> str:
    """Of the last two engines: what matrices gain on the loop, or compiling on those."""
    times = {name: curve.typical_seconds or 0 for name, curve in list(curves.items())[-2:]}
    if len(times) < 2 or not all(times.values()):
        return ""
    so_far = "" if all(curves[name].finished for name in times) else " so far"
    fast, slow = sorted(times, key=times.__getitem__)
    if (ratio := times[slow] / times[fast]) < SAME_SPEED:
        return f"about the same speed{so_far}"
    against = f" as {slow}" * (len(curves) > 2)
    return f"{fast} is {ratio:.1f}× as fast{against}{so_far}"


def about_time(lesson: Lesson, engines: Sequence[str]) -> str:
    if "compiled" in engines:
        return "Compiled: the same maths, with no Python between steps."
    return (
        f"Passes per epoch: {lesson.data.count:,} in the loop, "
        f"{lesson.updates_per_epoch:,} as matrices."
    )


def awaiting(lesson: Lesson, running: bool) -> str:
    """In place of the curves, before there are any."""
    if running:
        return "Starting…"
    if lesson.theta is None:
        return "Press Start to train."
    return "Press Start to train on from the given weights."


def progress(curve: Curve, lesson: Lesson, running: bool) -> str:
    if curve.latest.diverged:
        return "diverged"
    if curve.has_reached(lesson.epochs):
        return "done"
    if not curve.latest.updates:
        return "starting" if running else "ready"
    return f"epoch {int(curve.latest.epochs_done) + 1:,} of {lesson.epochs:,}"


def trouble(record: Record) -> str:
    epochs = [curve.latest.epoch for curve in record.curves.values() if curve.latest.diverged]
    if epochs:
        return divergence_message(min(epochs))
    for curve in record.curves.values():
        ends = [any(each.gradient_sizes) for each in curve.scored[:1] + curve.scored[-1:]]
        if ends == [True, False] and curve.seconds_to_goal is None:
            return (
                "Learning has stopped: the units are so saturated that every gradient is 0. "
                "Try a smaller learning rate η."
            )
    return ""
