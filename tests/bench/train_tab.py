"""How live the Train tab is, at 1280×720: python -m tests.bench.train_tab [PART…]

Qt is imported inside the functions, because each worker imports this module again.
"""

import json
import random
import subprocess
import sys
from itertools import pairwise
from statistics import median
from time import perf_counter

import psutil

from tests.bench.window import open_window, report, run_events

SIZES = (20, 50, 100, 300, 1000, 600, 200, 30, 5, 2, 1, 3)


class Frames:
    """When a widget was painted, and what `look` gave at that time."""

    def __init__(self, widget, look=lambda: None):
        from PySide6.QtCore import QEvent, QObject, QTimer

        self.seen = seen = []

        class Watcher(QObject):
            def eventFilter(self, watched, event):
                if event.type() == QEvent.Type.Paint:
                    value = look()
                    # Once the whole window has been painted and flushed.
                    QTimer.singleShot(0, lambda: seen.append((perf_counter(), value)))
                return False

        self._watcher = Watcher()
        widget.installEventFilter(self._watcher)


def fresh_start(window, name="mnist"):
    from nnviz.files.lesson_file import open_lesson

    window.train.experiment.reset()
    window.train.open_lesson(open_lesson(name))
    run_events(1500)
    return window.train


def drag_wildly(slider, moves, rng, milliseconds=16):
    """As a mouse would: the moves come on a clock of their own."""
    from PySide6.QtCore import Qt, QTimer

    from tests.gui.user import drag_to

    done = []

    def move():
        if len(done) < moves:
            done.append(
                rng.choice(
                    [size for size in SIZES if min(size, slider.maximum()) != slider.value()]
                )
            )
            drag_to(slider, min(done[-1], slider.maximum()))

    mouse = QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(move)
    mouse.start()
    while len(done) < moves:
        run_events(milliseconds)


def time_first_points(window):
    """From the mouse event until the plot has painted a trained point of the new size."""
    from tests.gui.user import drag_to, hold, let_go

    train, rng = fresh_start(window), random.Random(0)
    experiment, slider, plot = train.experiment, train.size_card.slider, train.board.learning.plot

    def newest():
        return {each.name: len(each.points) for each in plot.series}

    frames = Frames(plot.viewport(), newest)
    hold(slider, 10)
    for name, wild_moves in (("a move", 0), ("the last of 20 wild moves", 20)):
        waits = []
        for size in SIZES * 3:
            drag_wildly(slider, wild_moves, rng)
            if slider.value() == size:
                continue
            for run in [run for run in experiment.notebook.records if run.size == size]:
                experiment.notebook.records.remove(run)
            frames.seen.clear()
            start = perf_counter()
            drag_to(slider, size)
            run_events(500)
            curve = f"size {size:,}, matrix engine"
            waits.append(next(time for time, seen in frames.seen if seen.get(curve, 0) > 1) - start)
        report(f"to a new point, from {name}", waits)
    let_go(slider)


def time_frames(window):
    from PySide6.QtCore import Qt, QTimer

    from tests.gui.user import click, hold, let_go

    ticks, ticker = [], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    ticker.timeout.connect(lambda: ticks.append(perf_counter()))
    ticker.start()
    for name, views in (("mnist", ("Weights", "Network", "Confusion")), ("spiral", ("Boundary",))):
        for view in views:
            train = fresh_start(window, name)
            click(train.board.inside.switch.buttons[view])
            run_events(1500)
            slider = train.size_card.slider
            hold(slider, 10)
            for pace, moves in ((16, 300), (250, 24)):
                handle, plot = Frames(slider), Frames(train.board.learning.plot.viewport())
                start = perf_counter()
                ticks.clear()
                drag_wildly(slider, moves, random.Random(1), pace)
                seconds = perf_counter() - start
                rates = (len(frames.seen) / seconds for frames in (handle, plot))
                print(
                    f"{name}, {view}, a move every {pace} ms: "
                    + "the slider paints {:.0f} times a second, the plot {:.0f}".format(*rates)
                )
                report("    between the ticks of a 5 ms timer", [b - a for a, b in pairwise(ticks)])
            let_go(slider)
    click(train.board.inside.switch.buttons["Network"])


def time_epochs(window):
    """Against `nnviz train`, before and after, with the window paused."""

    def by_command(engine, size):
        words = f"-m nnviz train --json --engine {engine} --batch-size {size} --epochs 4".split()
        lines = subprocess.run([sys.executable, *words], capture_output=True, check=True).stdout
        return [json.loads(line)["seconds"] for line in lines.splitlines()]

    train = fresh_start(window)
    experiment = train.experiment
    for size in (1, 10, 100, 600):
        experiment.reset()
        alone = {engine: by_command(engine, size) for engine in experiment.engines}
        experiment.visit(train.lesson.changed({"batch_size": size, "epochs": 1000}))
        while len(experiment.record.curves["loop"].finished) < 5:
            run_events(100)
        experiment.set_running(False)
        for engine in experiment.engines:
            curve = experiment.record.curves[engine]
            command = median(alone[engine] + by_command(engine, size))
            print(
                f"size {size}, {engine}: {curve.typical_seconds:.3f} s in the window, "
                f"{command:.3f} s by command, {curve.typical_seconds / command - 1:+.0%}"
            )


def watch_memory(window):
    """A new seed for every ten moves, or only thirteen runs would ever be made."""
    from tests.gui.user import hold, let_go

    train, rng = fresh_start(window), random.Random(2)
    slider, process = train.size_card.slider, psutil.Process()
    hold(slider, 10)
    for moves in range(10, 1010, 10):
        train.open_lesson(train.lesson.changed({"seed": moves}))
        drag_wildly(slider, 10, rng, milliseconds=70)
        if moves in (10, 100, 250, 500, 1000):
            own, *workers = (
                each.memory_info().rss / 1e6 for each in (process, *process.children())
            )
            print(f"after {moves} moves: window {own:.0f} MB, workers {sum(workers):.0f} MB")
    let_go(slider)


def time_compiled(window):
    """From the slider's move until 30 epochs are scored. Then the memory, and an idle window."""
    from tests.gui.user import click, drag_to, hold, let_go

    def until_done():
        start = perf_counter()
        while not experiment.record.curves["compiled"].has_reached(30):
            run_events(5)
        return perf_counter() - start

    train, process = fresh_start(window), psutil.Process()
    experiment, slider = train.experiment, train.size_card.slider
    train.settings.ticks["compiled"].click()
    print(f"from the tick until 30 epochs are done: {until_done():.2f} s")
    hold(slider, 10)
    for size in (600, 1, 10, 100):
        waits = []
        for seed in range(2, 7):
            train.open_lesson(train.lesson.changed({"seed": seed, "batch_size": 50}))
            drag_to(slider, size)
            waits.append(until_done())
        report(f"30 compiled epochs at size {size}", waits)
    let_go(slider)
    click(train.board.inside.switch.buttons["Confusion"])
    run_events(3000)
    everyone = [process, *process.children()]
    print(
        f"all {len(everyone)} processes: {sum(p.memory_info().rss for p in everyone) / 1e6:.0f} MB"
    )
    experiment.use_engines(["loop", "matrix"])
    experiment.set_running(False)
    run_events(1500)
    before = sum(sum(each.cpu_times()[:2]) for each in everyone)
    run_events(5000)
    print(
        f"idle for 5 s: {sum(sum(each.cpu_times()[:2]) for each in everyone) - before:.2f} s of CPU"
    )


PARTS = {
    "points": time_first_points,
    "frames": time_frames,
    "epochs": time_epochs,
    "memory": watch_memory,
    "compiled": time_compiled,
}


def main():
    from tests.gui.user import CTRL, Key, press

    window = open_window({})
    press(Key.Key_2, CTRL)
    for part in sys.argv[1:] or PARTS:
        PARTS[part](window)
    window.close()


if __name__ == "__main__":
    main()
