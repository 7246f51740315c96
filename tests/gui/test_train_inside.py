import numpy as np
import pytest
from PySide6.QtCore import QPointF

from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.gui.train.inside.pad import as_mnist
from nnviz.training.engines import MatrixEngine
from tests.gui.lab import STROKES, curves, epochs_finished, finish, look_inside, settle
from tests.gui.user import CTRL, Key, choose, click, drag, point_at, press, type_into
from tests.helpers import SMALLEST_LESSON


@pytest.fixture
def trained(open_train, until):
    train = open_train("mnist-relu", layers=(784, 30, 10), epochs=2)
    click(train.settings.ticks["loop"])
    finish(train, until)
    return train


def latest(train):
    return train.experiment.record.moment(train.experiment.watched_engine)


def test_step_into_this_batch_shows_the_gradient_that_the_engine_applies_next(open_train, until):
    """Against an engine that never stopped. The worker then ends just where that one does."""
    train = open_train(epochs=2, batch_size=3)
    window, lesson = train.window(), train.lesson
    click(train.settings.ticks["loop"])
    until(lambda: latest(train).report.updates > 1000)
    click(train.size_card.step_button)
    session = window.step.session
    assert (window.step.isVisible(), train.experiment.is_running) == (True, False)
    assert window.picker.currentText() == f"From Train: size 3, batch {session.batch.number:,}"
    assert "the one that it then applies" in window.step.why.text.text()

    engine = MatrixEngine(lesson.backprop, lesson.start_theta(), lesson.data.training())
    rows = [
        row
        for epoch in (1, 2)
        for row in np.split(lesson.shuffled_rows(epoch), range(3, 50_000, 3))
    ]
    with np.errstate(all="ignore"):
        for number, batch in enumerate(rows, 1):
            engine.learn(batch)
            if number == session.batch.number:
                applied = [each.copy() for each in engine.theta]
    for grad, before, after in zip(session.trace.grad, session.batch.theta, applied, strict=True):
        np.testing.assert_allclose(before - 3 * grad, after, rtol=1e-6, atol=3e-4 * abs(grad).max())

    press(Key.Key_N)
    click(window.step.controls.buttons["reset"])
    assert session.batch is session.first
    click(window.header.send_button)
    assert (train.isVisible(), train.experiment.is_running) == (True, True)
    finish(train, until)
    np.testing.assert_array_equal(latest(train).theta[0], engine.theta[0])


def test_weights_and_their_change_since_the_start_are_images(trained):
    view = look_inside(trained, "Weights")
    now, start = latest(trained).theta[0], trained.lesson.start_theta()[0]
    np.testing.assert_allclose(view.values[4, 9], (now - start)[4, 1 + 9 * 28 :][:28], atol=1e-6)
    click(view.kind.buttons["Now"])
    np.testing.assert_array_equal(view.values.reshape(30, 784), now[:, 1:])
    assert len(view.gallery.images) == 30

    view = look_inside(trained, "Network")
    click(view.later_button)
    assert view.graph.graph.layers[-1].values.argmax() == 2  # the second test digit
    np.testing.assert_array_equal(view.graph.graph.edges[0].values, now)


def test_a_confusion_cell_opens_its_examples_and_a_mistake_opens_in_step(trained, until):
    view, window = look_inside(trained, "Confusion"), trained.window()
    until(lambda: view.answered)
    counts, labels = view.grid.counts, trained.lesson.data.test().targets[:, 0]
    assert np.trace(counts) / 10_000 == curves(trained)["matrix"].points[-1][1]
    click(view.grid, view.grid.cell_box(4, 9).center() * view.grid.zoom)
    assert f"{counts[4, 9]} examples of 4 read as 9" in view.caption.text()
    assert (len(view.rows), set(labels[view.rows])) == (counts[4, 9], {4})

    view = look_inside(trained, "Misread")
    until(lambda: view.answered)
    assert f"misreads {10_000 - np.trace(counts):,} of 10,000" in view.caption.text()
    click(view.tiles, view.tiles.boxes()[1].center() * view.tiles.zoom)
    steps = window.step.session.trace
    assert window.step.isVisible()
    assert view.tiles.labels[1] == f"{steps['y'].item():.0f}→{steps['a3'].argmax()}"


def test_a_drawn_digit_is_read_while_the_mouse_moves_and_can_be_stepped_through(trained):
    view, window = look_inside(trained, "Draw"), trained.window()
    for digit, stroke in STROKES.items():
        click(view.clear_button)
        assert not view.step_button.isEnabled()
        points = [QPointF(x, y) * view.pad.height() for x, y in stroke]
        outputs = [view.picture.layers[-1].tobytes() for _ in drag(view.pad, points)]
        assert len(set(outputs)) > 1
        assert f"reads your digit as {digit}" in view.caption.text()

    click(view.step_button)
    steps = window.step.session.trace
    np.testing.assert_array_equal(steps["X"][0], view.picture.pixels.ravel())
    np.testing.assert_allclose(steps["a3"][:, 0], view.picture.layers[-1], atol=1e-5)


@pytest.mark.parametrize("scale", [0.1, 1])
def test_a_drawing_is_sized_and_centred_as_mnists_digits_are(qapp, scale):
    def figures(images):
        ink = images.sum(axis=(1, 2))
        centres = [(images.sum(axis=axis) @ np.arange(28)) / ink for axis in (1, 2)]
        sides = np.maximum(*((images > 0.1).any(axis=axis).sum(axis=1) for axis in (1, 2)))
        return [each.mean() for each in (*centres, sides, ink)]

    drawn = [as_mnist([[QPointF(x, y) * scale for x, y in each]]) for each in STROKES.values()]
    digits = open_lesson("mnist").data.test()
    real = digits.features[np.isin(digits.targets[:, 0], list(STROKES))].reshape(-1, 28, 28) / 255
    *ours, our_ink = figures(np.array(drawn))
    *theirs, their_ink = figures(real)
    assert ours == pytest.approx(theirs, abs=0.8)
    assert our_ink == pytest.approx(their_ink, rel=0.25)
    assert as_mnist([[QPointF(0.3, 0.3)]])[14, 14] > 0.9


def test_the_engines_view_gives_the_difference_and_outlives_its_worker(open_train, until):
    train = open_train("spiral", epochs=3)
    finish(train, until)
    view = look_inside(train, "Engines")
    until(lambda: view.answered)
    difference = float(view.finding.text().split(": ")[1].split(",")[0].replace("−", "-"))
    assert 0 < difference < 1e-6
    assert "Mini-batch 241, of 10 examples" in view.caption.text()
    assert "round differently" in view.caption.text()

    train.board.inside.inspector.worker.process.kill()
    type_into(train.size_card.field, "1")
    finish(train, until)
    look_inside(train, "Engines")
    until(lambda: "failed" in view.caption.text() or view.answered)
    look_inside(train, "Engines")
    until(lambda: "very same work" in view.caption.text())
    assert "in any ∇: 0," in view.finding.text()


def test_gradients_are_seen_to_vanish_in_a_deep_sigmoid_network(open_train, until):
    train = open_train("circle", layers=(2, 6, 6, 6, 6, 1), hidden="sigmoid", epochs=1)
    finish(train, until)
    view = look_inside(train, "Gradients")
    first_sizes = [each.points[0][1] for each in view.plot.series]
    assert (len(first_sizes), first_sizes[0]) == (5, min(first_sizes))
    assert "smaller than ∇⁽⁵⁾: it vanishes" in view.caption.text()


def test_the_boundary_parts_the_points_that_are_drawn_on_it(open_train, until):
    train = open_train("xor", epochs=30, eta=0.3)
    finish(train, until)
    view = train.board.inside.view
    plane = view.plane
    click(view.points.buttons["Test"])
    columns, rows = (plane.cloud.places * len(plane.leaning)).astype(int).T
    right = (plane.leaning[rows, columns] > 0) == plane.cloud.classes
    assert right.mean() == pytest.approx(curves(train)["loop"].points[-1][1], abs=0.02)
    # Class 1 lies at the top left, where x₁ < 0 < x₂.
    picture, box = plane.grab().toImage(), plane.large_box()
    colours = [
        picture.pixelColor((corner * 0.97 + box.center() * 0.03).toPoint())
        for corner in (box.topLeft(), box.topRight())
    ]
    assert [colour.blue() > colour.red() for colour in colours] == [True, False]

    assert len(plane.maps) == 6
    point_at(plane, plane.map_boxes()[2].center() * plane.zoom)
    assert "Unit h₃ of layer 2" in view.caption.text()


def test_a_network_built_in_step_can_be_trained(window, until):
    choose(window.picker, "XOR, 2-6-1")
    press(Key.Key_E)
    click(window.step.edit_panel.hidden_layers.more)
    built = window.step.session.batch.theta
    click(window.header.send_button)
    assert window.picker.currentText() == "From Step: 2-6-6-1"
    np.testing.assert_array_equal(window.train.lesson.start_theta()[1], built[1])
    until(lambda: epochs_finished(window.train))
    press(Key.Key_1, CTRL)
    assert window.picker.currentText() == "XOR, 2-6-1 (edited)"


ODD_LESSONS = {
    "labels": lambda: open_lesson("forward"),
    "one example": lambda: open_lesson("mazur"),
    "real targets": lambda: parse_lesson(SMALLEST_LESSON),
    "one class": lambda: parse_lesson(
        {"format": 1, "theta": [[[2, 1]]], "X": [[1]], "y": ["A"], "classes": ["A"]}
    ),
    "diverging": lambda: open_lesson("xor").changed(
        {"hidden": "linear", "output": "linear", "cost": "quadratic", "eta": 9}
    ),
    "deep": lambda: open_lesson("xor").changed({"layers": (2, *[50] * 9, 1), "start": "zeros"}),
    "no hidden layer": lambda: open_lesson("mnist").changed(
        {"layers": (784, 10), "batch_size": 600}
    ),
}


@pytest.mark.parametrize("name", ODD_LESSONS)
def test_every_view_of_an_odd_lesson_fits_the_window(open_window, until, name):
    window = open_window(lesson=ODD_LESSONS[name]().changed({"epochs": 1}))
    train = window.train
    press(Key.Key_T, CTRL)
    finish(train, until)
    assert curves(train)
    titles = [
        title for title, each in train.board.inside.switch.buttons.items() if each.isVisible()
    ]
    assert {"Network", "Gradients", "Engines"} <= set(titles)
    for _ in ("small", "enlarged"):
        for title in titles:
            view = look_inside(train, title)
            until(lambda view=view: getattr(view, "answered", True))
            settle(train)
            window.grab()
            assert 0 < view.caption.heightForWidth(view.caption.width()) <= view.caption.height()
            assert (window.width(), window.height()) == (1280, 720)
        click(train.board.enlarge_buttons[1])
    assert train.board.learning.isVisible()


def test_a_view_goes_with_its_lesson_before_it_can_be_clicked(open_train):
    train = open_train(epochs=1)
    weights = look_inside(train, "Weights")
    train.open_lesson(open_lesson("blobs"), start=False)
    assert not weights.isVisible()
