import json

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox, QScrollArea

from nnviz.files.lesson_file import open_lesson, parse_lesson
from nnviz.gui import dialogs, theme
from nnviz.gui.help import HelpDialog
from nnviz.lessons import BUILT_IN
from tests.gui.user import CTRL, Key, choose, click, press
from tests.helpers import SMALLEST_LESSON


def listed(picker):
    return [picker.itemText(index) for index in range(picker.count())]


def open_by_key(monkeypatch, path, fields):
    path.write_text(json.dumps(fields))
    monkeypatch.setattr(dialogs, "ask_for_files", lambda parent: [str(path)])
    press(Key.Key_O, CTRL)


def test_each_tab_keeps_its_own_lesson(window):
    choose(window.picker, "Backpropagation, 3-4-2")
    assert not window.train.experiment.is_running
    press(Key.Key_2, CTRL)
    assert listed(window.picker) == [open_lesson(name).title for name in BUILT_IN[4:]]
    press(Key.Key_Right)
    press(Key.Key_1, CTRL)
    assert window.picker.currentText() == "Backpropagation, 3-4-2"
    assert window.step.session.position == 0


def test_an_opened_lesson_keeps_its_text_as_text(window, monkeypatch, tmp_path):
    fields = {**SMALLEST_LESSON, "title": "<b>Mine</b>", "note": "<img src=x> & more"}
    open_by_key(monkeypatch, tmp_path / "mine.json", fields)
    assert window.picker.currentText() == "<b>Mine</b>"
    assert window.windowTitle().startswith("mine.json")
    assert "&lt;img src=x&gt; &amp; more" in window.step.why.text.text()


def test_a_bad_file_gets_a_message_and_leaves_the_lesson_open(window, monkeypatch, tmp_path):
    press(Key.Key_Right)
    open_by_key(monkeypatch, tmp_path / "bad.json", {**SMALLEST_LESSON, "X": [[1, 2], [3, 4]]})
    assert "2×3 would fit" in window.findChild(QMessageBox).text()
    assert (window.step.lesson.network.sizes, window.step.session.position) == ((2, 2, 4), 1)


def test_a_listed_lesson_that_overflows_leaves_the_picker_on_the_open_one(open_window):
    wild = parse_lesson({**SMALLEST_LESSON, "title": "Wild", "X": [[1e308], [1]], "lambda": 1e308})
    window = open_window(forward=open_lesson("forward"), wild=wild)
    choose(window.picker, "Wild")
    assert "overflow" in window.findChild(QMessageBox).text()
    assert window.picker.currentText() == window.step.lesson.title == "Forward pass, 2-2-4"


def test_a_focused_widget_keeps_its_keys_until_escape(window):
    window.picker.setFocus()
    press(Key.Key_PageDown)
    assert (window.picker.currentIndex(), window.step.session.position) == (0, 1)
    press(Key.Key_Down)
    assert (window.picker.currentIndex(), window.step.session.cursor.example) == (1, 0)

    press(Key.Key_2, CTRL)
    click(window.train.settings.form.fields["layers"])
    press(Key.Key_Space)
    assert window.train.experiment.is_running
    press(Key.Key_Escape)
    press(Key.Key_Space)
    assert not window.train.experiment.is_running


@pytest.mark.parametrize("name", ["mnist", "circle"])
@pytest.mark.parametrize("height", [690, 720, 760])
def test_trains_settings_need_no_scrolling(open_window, name, height):
    window = open_window(lesson=open_lesson(name))
    window.train.open_lesson(window.train.lesson, start=False)
    window.resize(1280, height)
    press(Key.Key_2, CTRL)
    QApplication.processEvents()
    assert window.height() == height
    assert not window.train.settings.findChild(QScrollArea).verticalScrollBar().maximum()


def test_help_fits_the_screen_and_follows_the_notation(window):
    choose(window.step.notation_picker, "w and b, examples in columns")
    press(Key.Key_F1)
    dialog = window.findChild(HelpDialog)
    assert "Ctrl+Shift+S" in dialog.pages.currentWidget().text()
    click(dialog.switch.buttons["Symbols"])
    symbols = dialog.pages.currentWidget().text()
    assert "w<sup>(2)</sup>, b<sup>(2)</sup>" in symbols and "Θ" not in symbols
    assert dialog.height() <= 640 and dialog.width() <= 1240


def test_each_built_in_note_fits_its_card(window):
    why = window.step.why
    for lesson in window.shelf.built_in.values():
        why.text.setText(f'<p style="line-height: 112%">{lesson.note}</p>')
        QApplication.processEvents()
        assert not why.findChild(QScrollArea).verticalScrollBar().maximum(), lesson.title
    assert window.train.hint.text() == window.train.lesson.note


def test_the_icon_is_drawn(window):
    assert window.windowIcon().pixmap(64).toImage().pixelColor(32, 6).name() == theme.LIGHT.accent


def test_the_dark_theme_reaches_the_cards(window):
    press(Key.Key_D, CTRL)
    theme.apply_preferred()  # as when the system's theme changes, or at the next start
    corner = window.step.matrices.view.mapTo(window, window.step.matrices.view.rect().topLeft())
    assert window.grab().toImage().pixelColor(corner).name() == theme.DARK.card


def test_about_credits_mnist(window):
    window.commands["about"].trigger()
    assert "Yann LeCun" in window.findChild(QMessageBox).text()
