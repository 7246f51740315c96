"""What goes wrong around the window, and what is left of the work."""

import errno
import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from nnviz.cli import main
from nnviz.files.lesson_file import open_lesson
from nnviz.gui import crash, dialogs, recovery
from nnviz.gui.recovery import Recovery
from tests.bench.window import run_events
from tests.gui.menus import in_dialogs, typing
from tests.gui.test_files import answering, back_in, edit_a_weight, save
from tests.gui.user import Key, click, press
from tests.gui.walk import Walk

Button = QMessageBox.StandardButton


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    monkeypatch.setattr(recovery, "REST_PER_WORK", 0)
    return tmp_path / "unsaved"


def copies(home):
    return sorted(home.glob("*/*.json"))


def dismissed():
    box = QApplication.activeModalWidget()
    text = box.text()
    box.close()
    return text


def edit(window, text="0.125"):
    edit_a_weight(window, text)
    assert window.isWindowModified()


def test_a_short_random_walk_meets_no_fault_and_leaks_nothing(window, tmp_path):
    (folder := tmp_path / "files").mkdir()
    walk = Walk(window, 1, folder)
    before = walk.at_rest()
    walk.run(30)
    after = walk.at_rest()
    assert not walk.faults, "\n".join(walk.faults.values())
    assert (after["dialogs"], after["repeating"]) == (0, 0)
    assert after["widgets"] < 1.5 * before["widgets"]  # Edit keeps a row for each layer seen
    assert after["threads"] - 2 * after["processes"] <= before["threads"] + 1


def test_unsaved_work_is_offered_once_its_window_is_gone(
    open_window, home, tmp_path, until, monkeypatch
):
    first = open_window()
    keeper = Recovery(first, home)
    assert not keeper.timer.isActive()
    edit(first)
    first.train.describe("Mine", "")
    first.train.experiment.notebook.pin(first.train.experiment.record)
    until(lambda: len(copies(home)) == 2 and not keeper.timer.isActive())

    second = open_window()
    heir = Recovery(second, home)
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(dialogs, "may_recover", lambda *question: asked.append(question))
        heir.offer()
    assert not asked

    left = shutil.copytree(copies(home)[0].parent, tmp_path / "left", ignore=lambda *_: ["lock"])
    keeper.close()
    assert not list(home.iterdir())
    left.rename(home / "left")
    with in_dialogs(answering(Button.Cancel)):
        heir.offer()
    assert len(copies(home)) == 2 and not second.isWindowModified()
    with in_dialogs(answering(Button.Save)):
        heir.offer()
    back_in(second)
    assert second.step.session.trace.J == first.step.session.trace.J
    assert second.train.lesson.title == "Mine" and len(second.train.experiment.notebook.pinned) == 1
    assert len(second.files.ledger.unsaved()) == 2

    save(second, typing(tmp_path / "mine.json"))
    until(lambda: not list(home.iterdir()))
    assert not second.isWindowModified() and not heir.timer.isActive()


def test_a_damaged_copy_is_named_and_can_be_discarded(window, home):
    (home / "left").mkdir(parents=True)
    (home / "left" / "step.json").write_text('{"format": 1, "the')
    keeper = Recovery(window, home)
    with in_dialogs(answering(Button.Save)):
        keeper.offer()
    assert "step.json" in dismissed()
    with in_dialogs(answering(Button.Discard)):
        keeper.offer()
    assert not list(home.iterdir())


def test_a_full_disk_costs_neither_the_old_file_nor_the_work(
    window, home, tmp_path, monkeypatch, until, capsys
):
    def fill_up(path, content):
        path.write_text("{")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save(window, typing(path := tmp_path / "mine.json"))
    old, keeper = path.read_bytes(), Recovery(window, home)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        edit(window)
        until(lambda: "no copy of the unsaved work" in capsys.readouterr().err)
        assert not window.files.save()
    assert "No space left" in dismissed()
    assert path.read_bytes() == old and window.isWindowModified()
    back_in(window)
    press(Key.Key_Right)
    until(lambda: copies(home))
    assert (open_lesson(str(copies(home)[0])).theta[0] == window.step.lesson.theta[0]).all()
    keeper.close()


def test_errors_share_one_dialog_and_none_is_told_twice(window, monkeypatch):
    def fail_thrice():
        for failing in (lambda: 1 / 0, lambda: [][0]) * 3:
            QTimer.singleShot(0, failing)
        run_events(20)
        return [each for each in window.findChildren(QMessageBox) if each.isVisible()]

    edit(window)
    edited = window.step.session.batch
    monkeypatch.setattr(sys, "excepthook", crash.CrashReporter(window).report)
    (box,) = fail_thrice()
    click(next(each for each in box.buttons() if each.text() == "Copy details"))
    copied = QApplication.clipboard().text()
    assert copied.count("ZeroDivisionError") == copied.count("IndexError") == 1
    assert copied.startswith("nnviz ") and box.isVisible()
    click(box.button(Button.Close))
    assert not fail_thrice() and window.step.session.batch is edited


def test_an_error_in_the_last_save_keeps_the_window_open(window, qtbot, monkeypatch):
    edit(window)
    window.asks_before_closing = True
    monkeypatch.setattr(window.files, "save", lambda: 1 / 0)
    with qtbot.captureExceptions() as errors, in_dialogs(answering(Button.Save)):
        window.close()
    window.asks_before_closing = False
    assert window.isVisible() and len(errors) == 1


def python(code, **environment):
    command = [sys.executable, "-c", f"from nnviz.gui.crash import *\n{code}"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_an_error_in_painting_does_not_end_the_program():
    ended = python("""
from PySide6.QtCore import QTimer
class Broken(QWidget):
    def paintEvent(self, event):
        QTimer.singleShot(50, lambda: app.exit(7 if app.activeModalWidget() else 1))
        1 / 0
app, window = start_qt(), Broken()
window.show()
sys.exit(run_reporting(window))
""")
    assert ended.returncode == 7 and ended.stderr.count("Traceback") == 1


def test_a_part_of_qt_that_cannot_be_loaded_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    assert main([]) == 2
    assert "PySide6.QtWidgets" in capsys.readouterr().err and gc.isenabled()


def test_qt_without_its_platform_gets_a_message_and_no_abort():
    ended = python("start_qt()", QT_QPA_PLATFORM="absent")
    assert ended.returncode == 2
    assert ended.stderr.startswith("nnviz: ") and '"absent"' in ended.stderr
