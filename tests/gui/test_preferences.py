from pathlib import Path

import pytest
from PySide6.QtCore import QPointF

from nnviz.gui import preferences
from nnviz.gui.window import MainWindow
from tests.gui.user import Key, choose, click, drag, press

KEYS = ("theme", "notation", "speed", "language", "step_divider", "train_divider", "geometry")


def choices(window):
    step = window.step
    return (
        step.notation_picker.currentData(),
        step.controls.speed.currentData(),
        step.why.language.title,
        round(step.halves.sizes()[0] / sum(step.halves.sizes()), 2),
    )


def test_choices_outlast_the_window(open_window):
    first = open_window()
    choose(first.step.notation_picker, "W and b, examples in rows")
    choose(first.step.controls.speed, "Animation: fast")
    press(Key.Key_Right)
    click(first.step.why.language.buttons["Octave"])
    list(drag(first.step.halves.handle(1), [QPointF(50, 5), QPointF(50, 45)]))
    assert choices(first)[3] > 0.5
    first.close()

    second = open_window()
    assert choices(second) == ("rows", "fast", "Octave", choices(first)[3])
    second.resize(1280, 500)
    assert preferences.restore_geometry(second) and second.height() == 720
    assert MainWindow({}, "wb").step.notation_picker.currentData() == "wb"


@pytest.mark.parametrize("value", [b"-400", b'@Variant(\xff\0, "a\n[[\xfe='])
def test_a_damaged_file_does_no_harm(open_window, tmp_path, value):
    path = Path(tmp_path, "nnviz", "nnviz.ini")
    path.parent.mkdir()
    path.write_bytes(b"[General]\n" + b"".join(b"%b=%b\n" % (key.encode(), value) for key in KEYS))
    window = open_window()
    assert choices(window) == ("theta", "normal", "NumPy", 0.46)
    assert not preferences.restore_geometry(window)
    choose(window.step.controls.speed, "Animation: slow")
    assert "speed=slow" in path.read_text(errors="ignore")
