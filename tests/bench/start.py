"""How long the window and the commands take to start: python -m tests.bench.start

A window is timed from the start of its process until it has been painted once.
"""

import os
import subprocess
import sys
import tempfile
from statistics import median
from time import perf_counter

ROUNDS = 9
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print(flush=True), QApplication.exit()))
        return False

def run(*_, run=QApplication.exec):
    (window,) = (each for each in QApplication.topLevelWidgets() if each.isVisible())
    window.installEventFilter(watcher := Watcher())
    return run()

QApplication.exec = run
"""
BARE = """
import pyqtgraph
from PySide6.QtWidgets import QVBoxLayout, QWidget
app, window = QApplication([]), QWidget()
QVBoxLayout(window).addWidget(pyqtgraph.PlotWidget())
window.resize(1280, 720)
window.show()
app.exec()
"""
WINDOW = UNTIL_PAINTED + "from nnviz.cli import main; main([])"


def until_output(words, **variables):
    start = perf_counter()
    environment = os.environ | variables
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, env=environment) as run:
        assert run.stdout.readline()
        seconds = perf_counter() - start
        run.stdout.read()
    return seconds


def first_start():
    with tempfile.TemporaryDirectory() as empty:
        return until_output(["-c", WINDOW], XDG_CACHE_HOME=empty)


def main():
    cases = {
        "a bare window": lambda: until_output(["-c", UNTIL_PAINTED + BARE]),
        "nnviz": lambda: until_output(["-c", WINDOW]),
        "nnviz, for the first time": first_start,
        "import numpy": lambda: until_output(["-c", "import numpy; print()"]),
        "nnviz trace forward": lambda: until_output(["-m", "nnviz", "trace", "forward"]),
    }
    rounds = [[case() for case in cases.values()] for _ in range(ROUNDS)]
    seconds = list(map(median, zip(*rounds, strict=True)))
    for place, name in enumerate(cases):
        print(f"{name:<28}{seconds[place]:.3f} s  {seconds[place] / seconds[3 * (place > 2)]:.2f}×")


if __name__ == "__main__":
    main()
