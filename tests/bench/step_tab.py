"""How quickly the Step tab answers, at 1280×720: python -m tests.bench.step_tab"""

from tests.bench.window import open_window, report, run_events, timed


def time_steps(window):
    from nnviz.files.lesson_file import open_lesson

    mnist = open_lesson("mnist")
    lessons = {name: open_lesson(name) for name in ("forward", "backprop", "mazur")} | {
        "mnist": mnist,
        "mnist, batch 600": mnist.changed({"batch_size": 600}),
        "784-64-32-10, batch 37": mnist.changed({"layers": (784, 64, 32, 10), "batch_size": 37}),
    }
    for name, lesson in lessons.items():
        window.step.open_lesson(lesson)
        run_events(100)
        for action, seconds in step_tab_times(window.step).items():
            report(f"{action}, {name}", seconds)


def step_tab_times(step):
    """From a real key or mouse event until the window has painted, at every step of the pass."""
    import random
    from collections import defaultdict

    from PySide6.QtCore import QPointF
    from PySide6.QtWidgets import QApplication

    from nnviz.gui.step.what_if.state import WhatIf
    from tests.gui.screen import click_cell
    from tests.gui.user import Key, click, point_at, press, type_text

    times, rng = defaultdict(list), random.Random(0)
    matrices, graph = step.matrices.view, step.graph.view

    def somewhere_in(box):
        return box.topLeft() + QPointF(rng.random() * box.width(), rng.random() * box.height())

    def make(what_if):
        step.driver.do(lambda session: session.suppose(what_if))
        QApplication.processEvents()

    def show_frame(progress):
        step.driver.progressed.emit(progress)
        QApplication.processEvents()

    for key in [Key.Key_PageDown, Key.Key_PageUp] * 2:
        for _ in range(step.session.last_position):
            times["a step"].append(timed(press, key))
            step.driver.animation.stop()
            if key == Key.Key_PageDown and matrices.equation.motion:
                times["a frame of animation"] += [timed(show_frame, at) for at in (0.3, 0.7, 1)]
            for figure in matrices.figures:
                times["a hover"].append(timed(point_at, matrices, somewhere_in(figure.box)))
            unit = rng.choice(graph.places()).point(1)
            times["a hover"].append(timed(point_at, graph, unit))
            for index in range(len(matrices.figures)):
                click_cell(step, index, (0, slice(-1, None)))
                if step.cells.is_editable and matrices.marks.selected.operand != "y":
                    type_text(f"{rng.random():.3f}")
                    times["an edit"].append(timed(press, Key.Key_Return))
                    press(Key.Key_Escape)
    press(Key.Key_Escape)
    press(Key.Key_L)
    times["an example in the loop"] = [timed(press, Key.Key_Down) for _ in range(40)]
    press(Key.Key_Home)
    click_cell(step, 2, (0, 1))  # a first-layer weight, which has the most to run again
    press(Key.Key_P)
    times["a proof"] = [timed(press, key) for key in [Key.Key_Down, Key.Key_Up] * 10]
    press(Key.Key_P)
    press(Key.Key_Escape)
    press(Key.Key_E)
    panel = step.edit_panel
    for counter in (panel.units[1], panel.hidden_layers) * 5:
        times["a unit or layer"] += [timed(click, each) for each in (counter.more, counter.fewer)]
    press(Key.Key_E)
    what_if = WhatIf.find(step.lesson, step.session.trace, "bias-last")
    times["a mistake made"] = [timed(make, what_if)]
    times["a wrong step"] = [timed(press, Key.Key_PageDown) for _ in what_if.trace.operations]
    press(Key.Key_Escape)
    return times


if __name__ == "__main__":
    window = open_window({})
    time_steps(window)
    window.close()
