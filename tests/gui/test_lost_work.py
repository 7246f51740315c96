"""The window overwrites nothing unasked, and keeps unsaved work through what can go wrong."""

import json
import re
import shutil

import numpy as np
import pytest
from PySide6.QtCore import QMetaObject
from PySide6.QtWidgets import QApplication, QLineEdit

from nnviz.gui.recovery import Recovery
from tests.gui.menus import in_dialogs, typing
from tests.gui.test_faults import copies, dismissed
from tests.gui.test_files import (
    Button,
    accept,
    answering,
    back_in,
    edit_a_weight,
    from_menu,
    open_files,
    save,
)
from tests.gui.user import CTRL, Key, press
from tests.helpers import SMALLEST_LESSON
from tests.samples import write


def read_first_weight(path):
    return json.loads(path.read_text())["theta"][0][0][0]


def test_save_asks_before_it_undoes_a_newer_save(open_window, tmp_path):
    path = write(tmp_path, json.dumps(SMALLEST_LESSON), "mine.json")
    open_files(first := open_window(), path)
    open_files(second := open_window(), path)
    edit_a_weight(second, "2")
    save(second)
    back_in(first)
    edit_a_weight(first, "1")
    save(first, answering(Button.Cancel))
    assert read_first_weight(path) == 2 and first.isWindowModified()
    save(first, answering(Button.Discard))
    assert read_first_weight(path) == 1

    back_in(second)
    save(second, answering(Button.Save), typing(tmp_path / "copy.json"))
    assert (read_first_weight(path), read_first_weight(tmp_path / "copy.json")) == (1, 2)


def test_save_does_not_ask_about_a_file_that_was_only_touched(window, tmp_path):
    open_files(window, path := write(tmp_path, json.dumps(SMALLEST_LESSON), "mine.json"))
    for weight in (3, 4):
        path.write_bytes(path.read_bytes())
        edit_a_weight(window, str(weight))
        save(window)
        assert read_first_weight(path) == weight


def test_a_starter_is_never_written_over_a_file(window, tmp_path):
    path = write(tmp_path, "J = 1  # my work", "starter.py")
    from_menu(window, ["Export", "NumPy starter…"], typing(path))
    assert "already exists" in dismissed()
    assert path.read_text() == "J = 1  # my work"


def test_a_variants_lesson_file_is_replaced_only_after_a_question(window, tmp_path):
    path = write(tmp_path, "my work", "sheet-2.json")
    steps = lambda dialog: (dialog.setIntValue(2), dialog.accept()), typing(tmp_path / "sheet")
    from_menu(window, ["Export", "Worksheets in variants…"], *steps, answering(Button.No))
    assert list(tmp_path.glob("sheet*")) == [path] and path.read_text() == "my work"
    from_menu(window, ["Export", "Worksheets in variants…"], *steps, answering(Button.Yes))
    assert json.loads(path.read_text())["format"] == 1


def test_an_imported_file_is_never_replaced(window, tmp_path):
    np.savez(path := tmp_path / "data.npz", X=np.arange(8.0).reshape(4, 2), y=[0, 1, 0, 1])
    before = path.read_bytes()
    open_files(window, path, steps=[accept])
    from_menu(window, ["Export", "Weights…"], typing(path), answering(Button.Yes))
    assert "is an input file" in dismissed()
    assert path.read_bytes() == before


def test_the_recovery_copy_outlasts_a_quit_but_not_an_accepted_close(window, tmp_path):
    Recovery(window, home := tmp_path / "unsaved")
    window.asks_before_closing = True
    edit_a_weight(window, "7")
    QMetaObject.invokeMethod(QApplication.instance(), "aboutToQuit")
    assert read_first_weight(*copies(home)) == 7
    with in_dialogs(answering(Button.Cancel)):
        window.close()
    assert copies(home)
    with in_dialogs(answering(Button.Discard)):
        window.close()
    window.asks_before_closing = False
    QMetaObject.invokeMethod(QApplication.instance(), "aboutToQuit")
    assert not copies(home)


def test_saving_training_and_checking_outlive_the_start_directory(
    open_window, until, tmp_path, monkeypatch
):
    (directory := tmp_path / "start").mkdir()
    monkeypatch.chdir(directory)
    window = open_window()
    open_files(window, write(directory, json.dumps(SMALLEST_LESSON), "mine.json"))
    edit_a_weight(window, "5")
    shutil.rmtree(directory)
    save(window, typing(tmp_path / "rescued.json"))
    assert read_first_weight(tmp_path / "rescued.json") == 5

    directory.mkdir()
    monkeypatch.chdir(directory)
    directory.rmdir()
    press(Key.Key_2, CTRL)
    until(lambda: window.train.experiment.record.curves["matrix"].latest.updates)
    assert not window.train.experiment.failure


@pytest.mark.parametrize("title", ["Forward pass, 2-2-4", "3 étapes", "end", "逆伝播", "x" * 90])
def test_the_suggested_name_of_an_octave_script_is_a_matlab_identifier(
    open_window, tmp_path, title
):
    window, names = open_window(), []
    open_files(window, write(tmp_path, json.dumps(SMALLEST_LESSON | {"title": title}), "a.json"))

    def read_name(dialog):
        names.append(dialog.findChild(QLineEdit, "fileNameEdit").text())
        dialog.reject()

    from_menu(window, ["Export", "Octave script…"], read_name)
    assert re.fullmatch(r"lesson\w{0,57}\.m", names[0], re.ASCII)
