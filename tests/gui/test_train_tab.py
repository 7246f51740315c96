import pytest

from tests.gui.lab import curves, epochs_finished, finish, said, settle
from tests.gui.user import Key, choose, click, drag_to, hold, let_go, press, type_into


@pytest.fixture
def train(open_train):
    return open_train()


def test_the_tab_starts_by_itself_and_both_plots_fill_within_the_first_epoch(train, until):
    until(lambda: len(curves(train, "time")) == 2)
    first_time = curves(train, "time")["loop"]
    until(lambda: epochs_finished(train, "loop") and epochs_finished(train, "matrix"))
    loop, matrix = (curves(train)[name].points for name in ("loop", "matrix"))

    assert first_time.points[0][1] > 0
    assert sum(0 < epoch < 1 for epoch, _ in loop) >= 5
    assert loop[0] == matrix[0]
    assert dict(loop)[1] > 0.7
    assert train.board.time.finding.text()
    assert train.size_card.updates.text() == "5,000"
    assert (train.window().width(), train.window().height()) == (1280, 720)


def test_dragging_the_slider_draws_a_new_curve_before_the_mouse_is_let_go(train, until):
    until(lambda: epochs_finished(train))
    card = train.size_card
    hold(card.slider, 10)
    for size in (17, 90, 280, 570):
        drag_to(card.slider, size)
    assert (card.field.text(), card.updates.text()) == ("600", "84")
    until(lambda: epochs_finished(train))

    shown = curves(train)
    assert card.slider.isSliderDown()
    assert dict(shown["size 600"].points)[1] < dict(shown["size 10"].points)[1] - 0.2
    assert [name for name, each in shown.items() if each.weight == "faint"] == ["size 10"]
    line = train.board.learning.plot.listDataItems()[1]
    assert list(zip(*line.getData(), strict=True)) == shown["size 600"].points
    let_go(card.slider)


def test_a_visited_size_shows_its_curves_at_once_and_goes_on_from_there(train, until):
    until(lambda: epochs_finished(train) >= 2)
    before = train.experiment.record.curves["matrix"]
    type_into(train.size_card.field, "600")
    until(lambda: epochs_finished(train))
    left_with = list(before.scored)

    click(train.size_card.slider, train.size_card.slider.point_of(10))
    assert len(curves(train)["size 10"].points) >= len(left_with)
    until(lambda: len(before.scored) > len(left_with))
    assert before.scored[: len(left_with)] == left_with
    assert list(before.finished) == list(range(1, len(before.finished) + 1))


def test_the_field_takes_any_size_and_the_keys_go_from_round_size_to_round_size(train):
    field, slider = train.size_card.field, train.size_card.slider
    type_into(field, "37")
    assert (slider.value(), train.size_card.updates.text()) == (37, "1,352")
    type_into(field, "2,500")
    assert (train.lesson.batch_size, slider.value()) == (2500, 1000)
    click(slider, slider.point_of(1000))
    assert train.lesson.batch_size == 1000
    click(slider, slider.point_of(28))
    press(Key.Key_Right)
    assert train.lesson.batch_size == 50
    press(Key.Key_Home)
    assert "At size 1 the loop and the matrices do the same work" in said(train)


def test_pause_holds_the_run_and_reset_clears_it(train, until, qtbot):
    until(lambda: epochs_finished(train))
    click(train.size_card.run_button)
    record, held = train.experiment.record, curves(train)
    qtbot.wait(150)
    assert train.size_card.run_button.text() == "Start"
    assert curves(train) == held

    before = epochs_finished(train)
    press(Key.Key_Space)
    until(lambda: epochs_finished(train) > before + 1)
    assert train.experiment.record is record
    assert list(record.curves["matrix"].finished) == list(range(1, epochs_finished(train) + 1))

    type_into(train.size_card.field, "100")
    click(train.size_card.reset_button)
    assert curves(train) == curves(train, "time") == {}
    assert train.size_card.run_button.text() == "Start"


def test_another_setting_reaches_the_engines_and_hides_the_earlier_sizes(open_train, until):
    train = open_train("xor", epochs=2)
    fields = train.settings.form.fields
    finish(train, until)
    type_into(train.size_card.field, "100")
    type_into(fields["epochs"], "3")
    finish(train, until)
    assert set(curves(train)) == {"size 10", "size 100", "loop"}

    type_into(fields["eta"], "0")
    finish(train, until)
    assert set(curves(train)) == {"matrix", "loop"}
    assert [len(each.points) for each in train.board.runs.by_size.time.series] == [1, 1]
    assert len({accuracy for _, accuracy in curves(train)["loop"].points}) == 1
    assert [label.text() for label in train.settings.progress.values()] == ["done", "done", "off"]
    assert [bar.share for bar in train.settings.bars.values()] == [1, 1, 0]

    type_into(fields["eta"], "0.01")
    assert set(curves(train)) == {"size 10", "size 100", "loop"}


def test_fewer_epochs_or_start_after_the_end_train_again(open_train, until):
    train = open_train("xor", epochs=4)
    finish(train, until)
    first = curves(train)["matrix"].points
    type_into(train.settings.form.fields["epochs"], "2")
    finish(train, until)
    assert curves(train)["matrix"].points == first[:-2]
    click(train.size_card.run_button)
    assert train.experiment.is_running
    finish(train, until)
    assert curves(train)["matrix"].points == first[:-2]


def test_an_engine_can_be_left_out_but_not_both(open_train, until):
    train = open_train("xor", epochs=2)
    ticks = train.settings.ticks
    click(ticks["loop"])
    type_into(train.size_card.field, "50")
    finish(train, until)
    assert (list(curves(train, "time")), epochs_finished(train, "loop")) == (["matrix"], 0)
    click(ticks["matrix"])
    finish(train, until)
    assert [tick.isChecked() for tick in ticks.values()] == [True, False, False]
    assert (list(curves(train, "time")), epochs_finished(train, "loop")) == (["loop"], 2)


def test_bad_entries_are_refused_and_change_nothing(train):
    lesson, fields, problem = train.lesson, train.settings.form.fields, train.size_card.problem
    for field, text, message in [
        (train.size_card.field, "0", "Mini-batch size: must be a whole number from 1"),
        (fields["eta"], "nan", "Learning rate η: must be a finite number"),
        (fields["layers"], "784, 30, 9", "784, 30, 10 would fit"),
    ]:
        type_into(field, text)
        assert problem.isVisible()
        assert message in problem.text()
        assert (field.text(), field.property("refused")) == (text, True)
        assert train.lesson is lesson
    press(Key.Key_Escape)
    settle(train)
    assert (field.text(), problem.isVisible()) == ("784, 30, 10", False)
    type_into(fields["layers"], "784 16 16 10")
    assert not problem.isVisible()
    assert train.lesson.network.sizes == (784, 16, 16, 10)


def test_typed_text_counts_when_a_button_or_a_list_is_used_next(train):
    form, card = train.settings.form, train.size_card
    click(card.run_button)
    type_into(form.fields["eta"], "-1", enter=False)
    click(card.run_button)
    assert (card.problem.isVisible(), train.experiment.is_running) == (True, False)
    type_into(form.fields["eta"], "0.5", enter=False)
    click(card.run_button)
    assert (train.lesson.settings["eta"], train.experiment.is_running) == (0.5, True)
    type_into(form.fields["seed"], "7", enter=False)
    choose(form.choices["hidden"], "tanh")
    assert (train.lesson.settings["seed"], train.lesson.network.hidden) == (7, "tanh")


def test_the_cost_follows_the_output_and_a_false_pair_is_refused(train):
    choices = train.settings.form.choices
    choose(choices["output"], "softmax")
    assert choices["cost"].currentText() == "cross-entropy"
    assert "The cost is now cross-entropy" in said(train)
    choose(choices["cost"], "quadratic")
    assert "does not go with softmax" in said(train)
    assert choices["cost"].currentText() == train.lesson.network.cost == "cross-entropy"


def test_the_points_can_be_changed_under_the_same_network(open_train):
    train = open_train("xor")
    settings, picker = train.settings, train.window().picker
    type_into(train.size_card.field, "800")
    assert picker.currentText() == "XOR, 2-6-1 – lesson"
    choose(settings.pattern, "spiral")
    type_into(settings.points_form.fields["noise"], "0.2")
    type_into(settings.points_form.fields["test_share"], "0.5")
    assert train.lesson.data == type(train.lesson.data)("spiral", 0.2, 0.5)
    assert (train.size_card.slider.maximum(), train.size_card.field.text()) == (500, "500")
    assert picker.currentText() == "XOR, 2-6-1 – lesson (edited)"
    choose(settings.form.choices["output"], "softmax")
    assert "Outputs: softmax needs two outputs or more" in said(train)


def test_a_diverging_run_stops_says_so_and_keeps_its_curve(open_train, until):
    train = open_train(hidden="linear", output="linear")
    finish(train, until)
    assert "diverged in epoch 1" in said(train)
    assert train.board.time.finding.text() == ""
    assert [(name, each.tip) for name, each in curves(train).items()] == [
        ("matrix", "cross"),
        ("loop", "cross"),
    ]


def test_a_dead_worker_is_reported_and_start_goes_on_from_its_curve(train, until):
    until(lambda: epochs_finished(train))
    train.experiment.workers["matrix"].process.kill()
    finish(train, until)
    kept = curves(train)["matrix"].points
    assert "The matrix engine stopped" in said(train)
    assert dict(kept)[1] > 0.7

    click(train.size_card.run_button)
    until(lambda: len(curves(train)["matrix"].points) > len(kept))
    assert curves(train)["matrix"].points[: len(kept)] == kept
    assert not train.size_card.problem.isVisible()


def test_a_worker_that_died_while_idle_is_replaced(open_train, until):
    train = open_train("xor", epochs=1)
    finish(train, until)
    for worker in train.experiment.workers.values():
        worker.process.kill()
        worker.process.join()
    type_into(train.size_card.field, "20")
    finish(train, until)
    assert (epochs_finished(train), train.size_card.problem.isVisible()) == (1, False)
