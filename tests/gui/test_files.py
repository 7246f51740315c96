import json
import time
from concurrent.futures import CancelledError
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox
from scipy.io import savemat

import nnviz
from nnviz.files.document import CONTROLS
from nnviz.gui.preview.form import ROWS
from nnviz.gui.waiting import wait_for
from nnviz.importing.choices import CHOICES
from tests.gui.lab import STROKES, finish, look_inside, table_cell, table_rows
from tests.gui.menus import in_dialogs, pick_by_keys, typing
from tests.gui.screen import click_cell, go_to
from tests.gui.user import CTRL, LEFT_BUTTON, Key, choose, click, drag, paste, press, type_into
from tests.helpers import SMALLEST_LESSON
from tests.samples import HEADER, LEAVES, course_weights, leaves_file, table_text, write

Button = QMessageBox.StandardButton


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT_BUTTON, Qt.KeyboardModifier(0)
        )
        QApplication.sendEvent(window, event)
    QTest.qWait(1)


def back_in(window):
    window.activateWindow()
    QApplication.processEvents()


def open_files(window, *paths, steps=()):
    with in_dialogs(*steps):
        drop(window, *paths)
    back_in(window)


def save(window, *steps):
    with in_dialogs(*steps):
        press(Key.Key_S, CTRL)
    back_in(window)


def from_menu(window, texts, *steps):
    click(window.header.menu_button)
    with in_dialogs(*steps):
        pick_by_keys(*texts)
    back_in(window)


def answering(button):
    return lambda box: click(box.button(button))


def accept(dialog):
    click(dialog.open_button)


def edit_a_weight(window, text="0.125"):
    click_cell(window.step, 2, (0, 0))
    paste(text)
    press(Key.Key_Escape)


def test_the_preview_asks_shows_and_takes_changes(window, tmp_path):
    rows = [[*HEADER, "<b>side"], *([*row, "NS"[n % 2]] for n, row in enumerate(LEAVES))]
    rows[4][0] = "NA"

    def work_through(dialog):
        back_in(dialog)
        editors = dialog.form.editors
        assert "could be the label" in dialog.status.text() and not dialog.open_button.isEnabled()
        choose(editors["label"], "kind")
        assert dialog.summary.text() == "29 examples · 5 inputs · 3 classes"
        assert "no value for length (line 5)" in dialog.notes.text()
        box = dialog.columns.visualItemRect(dialog.columns.item(0, 0))
        click(dialog.columns.viewport(), QPointF(box.left() + 10, box.center().y()))
        assert dialog.summary.text() == "30 examples · 4 inputs · 3 classes"
        type_into(editors["test_share"], "2")
        assert "from 0 to 0.9" in dialog.status.text() and not dialog.open_button.isEnabled()
        type_into(editors["test_share"], "0.5")
        type_into(editors["class_names"], "a, b, c", enter=False)
        accept(dialog)

    open_files(window, write(tmp_path, table_text(rows)), steps=[work_through])
    data = window.step.lesson.data
    assert data is window.train.lesson.data and window.picker.currentText() == "leaves.csv"
    assert (data.count, data.classes, data.input_names[-1]) == (15, tuple("abc"), "<b>side = S")


def test_the_preview_says_when_weights_do_not_fit_the_images(window, tmp_path):
    arrays = {"Theta1": np.ones((2, 9)), "X": np.eye(64)[:4], "y": [0, 1, 0, 1]}
    np.savez(tmp_path / "a.npz", **arrays)
    told = []

    def read(dialog):
        told.append(dialog.status.text())
        dialog.reject()

    open_files(window, tmp_path / "a.npz", steps=[read])
    assert "8 inputs and 2 outputs, but the data has 64" in told[0]


def test_a_failed_or_cancelled_open_leaves_the_lesson(window, tmp_path):
    edit_a_weight(window)
    before = window.step.session.batch
    open_files(window, leaves_file(tmp_path), steps=[lambda dialog: click(dialog.cancel_button)])
    for content, message in (("<html>", "web page"), ('{"format": 2}', "needs a newer nnviz")):
        told = []
        with in_dialogs(lambda box, told=told: (told.append(box.text()), box.accept())):
            drop(window, write(tmp_path, content))
            QTest.qWait(20)
        assert message in told[0]
    assert window.step.session.batch is before


def test_slow_reading_shows_its_progress_and_can_be_cancelled(window):
    ended = Event()

    def read(progress):
        try:
            while True:
                progress(0.4)
                time.sleep(0.005)
        finally:
            ended.set()

    def cancel(dialog):
        while dialog.bar.value() != 40:
            QTest.qWait(5)
        click(dialog.cancel_button)

    with pytest.raises(CancelledError), in_dialogs(cancel, waits=False):
        wait_for(window, "Reading…", read)
    assert ended.wait(10)


def test_a_courses_weights_stand_upright_and_read_a_drawn_digit(window, tmp_path, painted_text):
    theta, _ = course_weights()
    savemat(tmp_path / "ex.mat", theta)

    def answer(dialog):
        choose(dialog.form.editors["hidden"], "sigmoid")
        assert dialog.form.editors["pixel_order"].currentText() == "by columns"
        accept(dialog)

    open_files(window, tmp_path / "ex.mat", steps=[answer])
    press(Key.Key_2, CTRL)
    assert not window.train.experiment.is_running
    assert "Start" in painted_text(window.train.board.learning.plot)[-1][1]
    shown = look_inside(window.train, "Weights").values[0]
    np.testing.assert_allclose(shown, theta["Theta1"][0, 1:].reshape(20, 20, order="F"), 1e-6)
    view = look_inside(window.train, "Draw")
    for digit, stroke in STROKES.items():
        view.pad.clear()
        list(drag(view.pad, [QPointF(x, y) * view.pad.width() for x, y in stroke]))
        assert view.caption.text().endswith(f"reads your digit as {digit}.")


def test_a_saved_lesson_reopens_where_it_stood_with_its_note_and_controls(open_window, tmp_path):
    def describe(dialog):
        type_into(dialog.title, "<i>Week 3", enter=False)
        dialog.note.setPlainText("Mind the <shapes>.")
        for name in CONTROLS:
            click(dialog.ticks[name], QPointF(8, 8))
        click(dialog.ok_button)

    window, path = open_window(), tmp_path / "week.json"
    edit_a_weight(window)
    press(Key.Key_N)
    choose(window.step.notation_picker, "W and b, examples in rows")
    go_to(window.step, "delta2")
    from_menu(window, ["Title, note and controls…"], describe)
    assert window.isWindowModified()
    save(window, typing(path))
    assert (window.windowTitle(), window.isWindowModified()) == ("week.json[*] – nnviz", False)
    delta = window.step.session.trace["delta2"]
    assert (nnviz.trace(path)["delta2"] == delta).all()
    choose(window.picker, "Forward pass, 2-2-4")
    assert window.step.session.trace.J == nnviz.trace("forward").J
    window.close()

    window = open_window()
    from_menu(window, ["Open recent", f"week.json  –  {tmp_path.name}"])
    step = window.step
    assert (step.session.step_name, step.session.batch.number) == ("delta2", 2)
    assert (step.session.trace["delta2"] == delta).all()
    assert window.picker.currentText() == "<i>Week 3"
    hidden = step.notation_picker, step.what_if_button, step.matrices.views, step.why.code
    assert not any(each.isVisible() for each in (*hidden, step.sides.buttons["Edit"]))
    for key in (Key.Key_E, Key.Key_L, Key.Key_Home):
        press(key)
    press(Key.Key_2, CTRL)
    assert step.operations.isVisible() and step.session.view.value == "Matrices"
    assert "Mind the &lt;shapes&gt;." in step.why.text.text()
    edit_a_weight(window, "7")
    click_cell(step, 2, (0, 0))
    press(Key.Key_7)
    press(Key.Key_Return)
    assert not step.session.has_unsaved


def test_pinned_runs_reopen_and_go_on_as_if_never_stopped(open_window, until, tmp_path):
    window, path = open_window(), tmp_path / "runs.json"
    open_files(window, leaves_file(tmp_path), steps=[accept])
    press(Key.Key_2, CTRL)
    type_into((train := window.train).settings.form.fields["epochs"], "3")
    finish(train, until)
    click(*table_cell(train, "size 10", 0))
    save(window, typing(path))
    rows = table_rows(train)
    type_into(train.settings.form.fields["epochs"], "5")
    finish(train, until)
    weights = train.experiment.record.moment("matrix").theta[0]
    window.close()

    window = open_window()
    open_files(window, path)
    train = window.train
    assert train.isVisible() and not window.isWindowModified()
    assert table_rows(train) == rows and train.experiment.record.pin == 0
    type_into(train.settings.form.fields["epochs"], "5")
    finish(train, until)
    from_menu(window, ["Export", "Weights…"], typing(tmp_path / "weights.npz"))
    assert (np.load(tmp_path / "weights.npz")["Theta1"] == weights).all()


def test_closing_asks_about_each_edited_lesson_and_a_failed_save_keeps_it_open(
    window, tmp_path, monkeypatch
):
    def close(*steps):
        with in_dialogs(*steps):
            press(Key.Key_Q, CTRL)
            QTest.qWait(20)
        back_in(window)
        return not window.isVisible()

    def refuse(path, content):
        raise OSError(28, "No space left on device")

    window.asks_before_closing = True
    path = write(tmp_path, old := json.dumps(SMALLEST_LESSON), "mine.json")
    press(Key.Key_N)
    assert not window.isWindowModified()
    edit_a_weight(window)
    open_files(window, path)
    edit_a_weight(window, "0.75")
    open_files(window, path, steps=[answering(Button.Cancel)])
    assert not close(answering(Button.Cancel))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", refuse)
        assert not close(answering(Button.Save), QMessageBox.accept)
    assert path.read_text() == old and window.step.session.has_unsaved
    assert close(answering(Button.Save), answering(Button.Discard))
    assert json.loads(path.read_text())["theta"][0][0][0] == 0.75


def test_saving_as_a_file_is_reopened_shows_what_was_saved(window, tmp_path):
    open_files(window, path := write(tmp_path, json.dumps(SMALLEST_LESSON), "mine.json"))
    edit_a_weight(window, "9")
    open_files(window, path, steps=[answering(Button.Save)])
    assert window.step.lesson.theta[0][0, 0] == 9 and not window.isWindowModified()


def test_a_file_keeps_its_own_parts_whatever_else_is_on_screen(window, tmp_path):
    def lesson_file(title, pattern):
        train = {"title": title, "data": pattern, "layers": [2, 1], "epochs": 1}
        run = {"name": title, "lesson": train, "curves": {}}
        fields = {**SMALLEST_LESSON, "title": title, "train_tab": train, "runs": [run]}
        return write(tmp_path, json.dumps(fields | {"hide": ["code"]}), f"{title}.json")

    open_files(window, first := lesson_file("A", "xor"))
    assert not window.isWindowModified()
    open_files(window, lesson_file("B", "circle"))
    choose(window.picker, "A")
    edit_a_weight(window)
    press(Key.Key_2, CTRL)
    choose(window.picker, "B")
    press(Key.Key_1, CTRL)
    save(window)
    saved = json.loads(first.read_text())
    assert (saved["theta"][0][0][0], saved["hide"]) == (0.125, ["code"])
    assert (saved["train_tab"]["data"], [run["name"] for run in saved["runs"]]) == ("xor", ["A"])


def test_own_data_goes_into_another_lessons_file_only_if_wanted(window, tmp_path):
    open_files(window, leaves_file(tmp_path), steps=[accept])
    choose(window.picker, "Backpropagation, 3-4-2")
    save(window, typing(tmp_path / "a.json"), answering(Button.Discard))
    assert "data_sets" not in json.loads((tmp_path / "a.json").read_text())
    save(window, answering(Button.Save))
    assert json.loads((tmp_path / "a.json").read_text())["data_sets"][0]["name"] == "leaves.csv"


def test_a_note_in_train_and_an_edited_copy_are_not_dropped_unasked(window):
    def describe(dialog):
        dialog.note.setPlainText("Try size 1.")
        click(dialog.ok_button)

    press(Key.Key_2, CTRL)
    choose(window.picker, "XOR, 2-6-1")
    from_menu(window, ["Title, note and controls…"], describe)
    with in_dialogs(answering(Button.Cancel)):
        choose(window.picker, "Spiral, 2-8-8-1")
    assert window.picker.currentText() == "XOR, 2-6-1 (edited)"
    assert window.train.hint.text() == "Try size 1."
    press(Key.Key_I)
    edit_a_weight(window)
    press(Key.Key_2, CTRL)
    with in_dialogs(answering(Button.Cancel)):
        press(Key.Key_I)
    assert window.step.session.batch.theta[0][0, 0] == 0.125


def test_the_export_menu_writes_the_mini_batch_on_screen(window, tmp_path):
    edit_a_weight(window)
    from_menu(window, ["Export", "NumPy script…"], typing(tmp_path / "pass"))
    exec((tmp_path / "pass.py").read_text(encoding="utf-8"), space := {})
    assert float(space["J"]) == pytest.approx(window.step.session.trace.J, abs=1e-12)
    steps = lambda dialog: (dialog.setIntValue(2), dialog.accept()), typing(tmp_path / "sheet")
    from_menu(window, ["Export", "Worksheets in variants…"], *steps)
    assert window.exports.bubble.text() == "Wrote sheet.pdf, and 2 lesson files beside it."
    assert {each.name for each in tmp_path.glob("sheet*")} == {
        "sheet.pdf",
        "sheet-1.json",
        "sheet-2.json",
    }


def test_a_courses_files_can_be_chosen_one_after_the_other(window, tmp_path):
    theta, _ = course_weights()
    X = np.random.default_rng(0).uniform(size=(30, 400))
    savemat(tmp_path / "weights.mat", theta)
    savemat(tmp_path / "data.mat", {"X": X, "y": np.arange(30)[:, np.newaxis] % 10 + 1})

    def answer(dialog):
        choose(dialog.form.editors["hidden"], "sigmoid")
        accept(dialog)

    press(Key.Key_3, CTRL)
    with in_dialogs(typing(tmp_path / "weights.mat"), typing(tmp_path / "data.mat"), answer):
        click(window.check.sources.exercise_button)
    batch = window.step.session.batch
    assert window.check.isVisible()
    assert np.array_equal(batch.X, X) and np.array_equal(batch.theta[0], theta["Theta1"])


def test_the_preview_asks_for_the_sheet(window, tmp_path):
    frame = pd.read_csv(leaves_file(tmp_path))
    with pd.ExcelWriter(path := tmp_path / "leaves.xlsx") as writer:
        frame[:12].to_excel(writer, sheet_name="spring", index=False)
        frame.to_excel(writer, sheet_name="autumn", index=False)

    def choose_sheet(dialog):
        assert "spring and autumn" in dialog.status.text() and not dialog.open_button.isEnabled()
        choose(dialog.form.editors["sheet"], "autumn")
        accept(dialog)

    open_files(window, path, steps=[choose_sheet])
    assert window.step.lesson.data.total == 30


def test_the_preview_has_a_field_for_every_question():
    assert {key for keys in ROWS for key in keys} == CHOICES.keys() - {"features", "leave_out"}
