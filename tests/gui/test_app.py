"""The real program, in a process of its own."""

import subprocess
import sys
import time

import psutil
import pytest

from nnviz.cli import main
from nnviz.gui import system


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_workers_do_not_outlive_a_killed_window():
    app = psutil.Popen([sys.executable, "-m", "nnviz"], stderr=subprocess.DEVNULL)
    try:
        wait_for(
            lambda: sum("spawn_main" in " ".join(each.cmdline()) for each in app.children()) == 2
        )
        children = app.children()
    finally:
        app.kill()
        app.wait()
    wait_for(lambda: all(map(has_ended, children)))


@pytest.mark.skipif(sys.platform != "linux", reason="Qt brings all it needs elsewhere")
@pytest.mark.parametrize(
    ("display", "table", "libraries", "message"),
    [
        ("DISPLAY", "X11", {}, "needs a display"),
        ("DISPLAY", "X11", {"libabsent.so.1": "libabsent1"}, "apt-get install libabsent1"),
        ("WAYLAND_DISPLAY", "WAYLAND", {"libgone.so.0": "libgone0"}, "libgone.so.0"),
    ],
)
def test_what_qt_lacks_is_named_before_it_can_abort(
    monkeypatch, capsys, display, table, libraries, message
):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    if libraries:
        monkeypatch.setenv(display, "unused")
    monkeypatch.setattr(system, f"{table}_LIBRARIES", libraries)
    assert main([]) == 2
    assert message in capsys.readouterr().err
