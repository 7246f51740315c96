import numpy as np
import pytest
from PySide6.QtCore import QPointF

from nnviz.gui.train.runs_table import NAME, PIN, REMOVE
from nnviz.training.run import Run
from tests.gui.lab import curves, epochs_finished, finish, said, settle, table_cell, table_rows
from tests.gui.user import (
    Key,
    choose,
    click,
    double_click,
    drag,
    point_at,
    press,
    scroll,
    type_into,
    type_text,
)


@pytest.fixture
def train(open_train, until):
    train = open_train("xor", epochs=10, eta=0.3)
    finish(train, until)
    return train


def scored(lesson, **settings):
    return [each for each in Run(lesson.changed(settings), "matrix").reports() if each.score]


def test_one_click_runs_the_classic_sizes_and_the_table_and_summary_follow(train, until):
    click(train.settings.compare_button)
    finish(train, until)
    assert set(curves(train)) == {"size 1", "size 10", "size 600", "loop"}
    rows = {row["Run"]: row for row in table_rows(train) if row["Engine"] == "matrix"}
    for size in (1, 10, 600):
        reports, row = scored(train.lesson, batch_size=size), rows[f"size {size}"]
        accuracy = f"{reports[-1].score.accuracy:.1%}"
        assert (row["Epochs"], row["Accuracy"]) == ("10", accuracy)
        assert (row["To 90%"] != "–") == any(each.score.accuracy >= 0.9 for each in reports)
        assert f"{accuracy} from" in said(train)
    assert [row["To 90%"] == "–" for row in rows.values()] == [False, False, True]
    assert "from only 20 updates" in said(train)


def test_cost_on_both_sets_can_be_plotted_against_updates_or_seconds(train):
    chart, expected = train.board.learning, scored(train.lesson)[-1]
    choose(chart.measure, "Test and training cost")
    choose(chart.against, "by updates")
    shown = curves(train)
    assert shown["matrix"].points[-1] == (800, expected.score.cost)
    assert shown["training"].points[-1][0] == 800
    assert shown["training"].points[-1][1] != expected.score.cost
    choose(chart.against, "by seconds")
    for engine, times in curves(train, "time").items():
        total = sum(seconds for _, seconds in times.points)
        assert curves(train)[engine].points[-1][0] == pytest.approx(total)


def test_the_pointer_reads_a_value_and_a_box_or_the_wheel_zooms(train, painted_text):
    plot = train.board.learning.plot
    epoch, accuracy = plot.series[0].points[-4]
    point = QPointF(*plot.points_of(0)[-4])
    point_at(plot, point + QPointF(2, 2))
    texts = [text for _, text in painted_text(plot)]
    assert {f"epoch {epoch:g}", f"{accuracy:.2%}"} <= set(texts)

    whole = plot.getViewBox().viewRange()
    list(drag(plot, [point + QPointF(offset, 18 + offset / 3) for offset in (-60, 0, 30, 60)]))
    (left, right), _ = plot.getViewBox().viewRange()
    assert epoch - 2 < left < epoch < right < epoch + 2
    type_into(train.size_card.field, "20")
    settle(train)
    assert plot.getViewBox().viewRange()[0] == [left, right]
    click(plot.unzoom_button)
    assert plot.getViewBox().viewRange() == whole

    scroll(plot, point, 3)
    assert plot.is_zoomed
    double_click(plot.viewport(), point)
    assert (plot.is_zoomed, plot.getViewBox().viewRange()) == (False, whole)


def test_a_pinned_run_outlasts_other_settings_and_says_how_it_differs(train, until):
    click(*table_cell(train, "size 10", PIN))
    type_into(train.settings.form.fields["eta"], "0.01")
    finish(train, until)
    assert curves(train)["size 10, η 0.3"].dash == "mixed"
    assert "size 10, η 0.3 leads" in said(train)
    click(train.size_card.reset_button)
    assert list(curves(train)) == ["size 10, η 0.3"]

    choose(train.window().picker, "Circle, 2-6-1")
    assert not any("," in name for name in curves(train))
    click(*table_cell(train, "size 10, xor", PIN))
    assert [row["Run"] for row in table_rows(train)] == ["size 10", ""]


def test_a_run_can_be_named_and_removed(train, until):
    for size in ("20", "30"):
        type_into(train.size_card.field, size)
        finish(train, until)
    click(*table_cell(train, "size 10", NAME))
    press(Key.Key_F2)
    type_text("<b>is mine")
    press(Key.Key_Return)
    assert curves(train)["<b>is mine"].weight == "plain"
    assert train.window().pages.currentWidget() is train

    click(*table_cell(train, "size 20", REMOVE))
    assert set(curves(train)) == {"<b>is mine", "size 30", "loop"}
    click(*table_cell(train, "<b>is mine", NAME))
    press(Key.Key_Delete)
    assert set(curves(train)) == {"matrix", "loop"}


def test_a_sweep_fills_in_every_size_and_a_click_on_a_point_goes_there(train, until):
    by_size = train.board.runs.by_size
    choose(by_size.epochs, "2 epochs")
    click(train.settings.sweep_button)
    finish(train, until)
    sizes = (1, 3, 10, 30, 100, 600)
    expected = [(m, scored(train.lesson, batch_size=m, epochs=2)[-1].score.accuracy) for m in sizes]
    assert by_size.accuracy.series[0].points == expected
    assert [[m for m, _ in each.points] for each in by_size.time.series] == [list(sizes)] * 2
    assert said(train).startswith("After 2 epochs")

    at_once = []  # before the workers can add to it
    by_size.size_picked.connect(lambda: at_once.append(epochs_finished(train)))
    click(by_size.accuracy.viewport(), QPointF(*by_size.accuracy.points_of(0)[3]))
    assert (train.size_card.slider.value(), at_once) == (30, [2])
    finish(train, until)
    assert epochs_finished(train) == 10


def test_more_seeds_show_their_median_and_range(train, until):
    by_size = train.board.runs.by_size
    choose(by_size.seeds, "3 seeds")
    finish(train, until)
    runs = (scored(train.lesson, batch_size=30, epochs=1, seed=seed) for seed in (1, 2, 3))
    low, middle, high = np.sort([reports[-1].score.accuracy for reports in runs])
    series = by_size.accuracy.series[0]
    assert low < high
    assert (series.points[3], series.ranges[3]) == ((30, middle), (low, high))


def test_a_sweep_shows_progress_outlasts_the_slider_and_can_be_cancelled(open_train, until):
    train = open_train()
    settings, by_size = train.settings, train.board.runs.by_size
    click(settings.sweep_button)
    until(lambda: by_size.accuracy.series)
    type_into(train.size_card.field, "200")
    until(lambda: 200 in dict(by_size.accuracy.series[0].points))
    assert settings.sweep_button.text() == "Cancel"
    assert settings.progress["matrix"].text().startswith("sweep")
    assert 0 < settings.bars["loop"].share < settings.bars["matrix"].share < 1

    click(settings.sweep_button)
    settle(train)
    assert (settings.sweep_button.text(), train.experiment.is_running) == ("Sweep", False)
    assert {200, 600} <= dict(by_size.accuracy.series[0].points).keys()


def test_space_pins_from_any_cell_and_compare_says_when_the_pins_run_out(train, until):
    for seed in "23456":
        type_into(train.settings.form.fields["seed"], seed)
        click(*table_cell(train, "size 10", NAME))
        press(Key.Key_Space)
    assert len(train.experiment.notebook.pinned) == 5
    click(train.settings.compare_button)
    assert "Not all are pinned" in said(train)
