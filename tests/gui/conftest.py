import multiprocessing

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QPainter

from nnviz.files.lesson_file import open_lesson
from nnviz.gui import theme
from nnviz.gui.widgets.equation_view import EquationView
from nnviz.gui.window import MainWindow
from tests.gui.user import CTRL, Key, press


@pytest.fixture
def open_window(qtbot, qapp, tmp_path):
    """Opens the real window at 1280×720. Closing it must leave no process behind."""
    if theme.current() is not theme.LIGHT or not qapp.styleSheet():
        qapp.setStyle("Fusion")
        theme.apply(theme.LIGHT)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    windows = []

    def opened(**lessons):
        window = MainWindow(lessons)
        window.asks_before_closing = False
        windows.append(window)
        qtbot.addWidget(window)
        window.step.driver.set_speed("off")
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield opened
    for window in windows:
        window.close()
    assert not multiprocessing.active_children()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def painted_text(monkeypatch):
    """Repaints a widget, and returns each text that it really drew, with the box it went in."""
    drawn = []
    draw = QPainter.drawText

    def spy(painter, box, flags, text):
        drawn.append((box, text))
        return draw(painter, box, flags, text)

    def repaint(widget):
        drawn.clear()
        if isinstance(widget, EquationView):
            widget.show_equation(widget.equation, widget.marks)  # drops its finished picture
        with monkeypatch.context() as patch:
            patch.setattr(QPainter, "drawText", spy)
            widget.grab()
        return list(drawn)

    return repaint


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@pytest.fixture
def open_train(open_window):
    """The Train tab on a built-in lesson with some settings changed."""

    def opened(name="mnist", **settings):
        window = open_window(lesson=open_lesson(name).changed(settings))
        press(Key.Key_2, CTRL)
        return window.train

    return opened
