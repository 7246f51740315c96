import numpy as np
import pytest

from nnviz.files.lesson_file import open_lesson
from tests.gui.screen import go_to
from tests.gui.user import Key, choose, press


def pixels(widget, box=None):
    image = (widget.grab(box.toRect()) if box else widget.grab()).toImage()
    return np.array(image.constBits()).astype(int)


def seek(step, progress):
    animation = step.driver.animation
    animation.pause()
    animation.setCurrentTime(int(progress * animation.duration()))


@pytest.mark.parametrize("lesson", ["forward", "mnist"])
@pytest.mark.parametrize("name", ["a1", "a1T", "z2", "a2_bias", "G2"])
def test_a_result_is_absent_at_first_and_in_its_place_at_the_end(open_window, lesson, name):
    step = open_window(lesson=open_lesson(lesson)).step
    choose(step.controls.speed, "Animation: slow")
    go_to(step, name)
    view, frames = step.matrices.view, []
    for progress in (0, 0.5, 0.999, 1):
        seek(step, progress)
        frames.append(pixels(view, view.figures[-1].box))
    start, half, nearly = (abs(frame - frames[-1]).mean() for frame in frames[:-1])
    assert nearly < min(start, half) / 2


def test_signals_run_forward_and_then_backward(window):
    step = window.step
    choose(step.controls.speed, "Animation: slow")

    def signals_x(progress):
        seek(step, 0)
        start = pixels(step.graph.view)
        seek(step, progress)
        changed = (pixels(step.graph.view) != start).reshape(-1, step.graph.view.width(), 4)
        return np.nonzero(changed)[1].mean()

    go_to(step, "z3")
    assert signals_x(0.25) < signals_x(0.55)
    go_to(step, "G2_bias")
    assert signals_x(0.25) > signals_x(0.55)


def test_keys_never_wait_and_off_is_off(window, qtbot):
    step, animation = window.step, window.step.driver.animation
    choose(step.controls.speed, "Animation: fast")
    for _ in range(5):
        press(Key.Key_Right)
    assert (step.session.position, animation.state()) == (5, animation.State.Running)
    qtbot.waitUntil(lambda: animation.state() == animation.State.Stopped)
    choose(step.controls.speed, "Animation: off")
    press(Key.Key_Right)
    assert (step.session.position, animation.state()) == (6, animation.State.Stopped)


@pytest.mark.parametrize(("name", "ceiling"), [("a2", 1), ("S2", 0.25)])
def test_the_function_is_plotted_with_this_batchs_values_on_it(open_window, name, ceiling):
    step = open_window(lesson=open_lesson("mnist")).step
    go_to(step, name)
    plot, trace = step.matrices.view.drawing.plots[0].plot, step.session.trace
    z, values = plot.points[0].values, plot.points[1]
    assert (values == trace[name]).all()
    np.testing.assert_allclose(np.interp(z, plot.xs, plot.ys), values, atol=1e-3)
    assert plot.ys.max() == pytest.approx(ceiling)
    assert plot.captions[0].startswith(f"{(trace['S2'] < 0.025).sum()} of 300")
