"""A seeded random walk through the window: `python -m tests.gui.walk SEED COUNT`.

The seed fixes the dice. What they fall on also depends on how far the workers have come.
"""

import gc
import multiprocessing
import os
import random
import sys
import threading
import traceback
from collections import Counter, deque
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)
from shiboken6 import delete, isValid

from nnviz.core.matrix import look_up
from nnviz.gui.recovery import Recovery
from nnviz.gui.step.cursor import Ref
from nnviz.gui.step.passes import Passes
from nnviz.gui.train.captions import run_name
from nnviz.gui.train.inside.pad import Pad
from nnviz.gui.train.notebook import differences
from nnviz.gui.waiting import WaitDialog
from nnviz.gui.widgets.canvas import Canvas
from tests.bench.window import open_window, run_events
from tests.gui import user
from tests.gui.menus import right_click, typing
from tests.gui.user import CTRL, Key
from tests.helpers import TEXTBOOK
from tests.samples import leaves_file

KEYS = (
    "Right Right Right Right Left End Home Up Down PageDown Return Tab Space Escape Backspace "
    "Tab Tab Plus Minus Delete F2 F11 C E E I J L M N P Q S W Z"
)
PICTURE_KEYS = "Left Right Up Down Home End Plus Plus Minus 0 Return Delete"
TEXTS = [*"0 1 2 3 7 10 30 600 0.5 0.01 -1 1e6 1e300 1/3 nan abc 2,3".split(), "", "2 3", "3 3 3"]  # noqa: SIM905
CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QTabBar)


class Walk:
    """Files are saved in `folder`, and opened from there. `faults` has each one once."""

    def __init__(self, window, seed, folder):
        self.window, self.dice, self.folder = window, random.Random(seed), folder
        self.faults, self.tally, self._last, self._busy = {}, Counter(), deque(maxlen=12), []
        self._rescored = {}
        leaves_file(folder)
        self._actions = {
            self.use_control: 30,
            self.use_picture: 14,
            self.press_key: 26,
            self.edit_cell: 6,
            self.undo: 6,
            self.switch_tab: 6,
            self.switch_lesson: 2,
            self.use_menu: 2,
            self.use_file: 3,
            self.hide_controls: 1,
            self.type_answer: 1,
            self.kill_worker: 0.2,
        }

    def run(self, count):
        hook, sys.excepthook = sys.excepthook, self._note_fault
        self._owner = QObject()
        self._answer()
        try:
            for action in self.dice.choices(
                list(self._actions), list(self._actions.values()), k=count
            ):
                try:
                    self._take(action)
                except Exception:
                    self._note_fault(*sys.exc_info())
        finally:
            sys.excepthook = hook
            delete(self._owner)

    def at_rest(self):
        """What is alive once nothing runs. None of it may grow with the length of the walk."""
        self.window.train.experiment.set_running(False)
        self.window.step.driver.do(lambda session: None)
        self.window.check.sources.watch.set_active(False)
        for _ in range(1000):  # a view may be waiting for its worker
            run_events(20)
            if not self._repeating():
                break
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        alive = {
            "widgets": len(QApplication.allWidgets()),
            "dialogs": len(self.window.findChildren(QDialog)),
            "objects": len(self.window.findChildren(QObject)),
            "timers": len(self.window.findChildren(QTimer)),
            "repeating": self._repeating(),
            "threads": threading.active_count(),
            "processes": len(multiprocessing.active_children()),
        }
        self.window.check.sources.watch.set_active(self.window.check.isVisible())
        return alive

    def _repeating(self):
        timers = self.window.findChildren(QTimer)
        return sum(each.isActive() and not each.isSingleShot() for each in timers)

    # The actions

    def use_control(self):
        if controls := self._visible(self.window, lambda each: isinstance(each, CONTROLS)):
            self._use(self.dice.choice(controls))

    def use_picture(self):
        def is_picture(each):
            is_drawing = isinstance(each, Canvas | Pad) or not each.findChild(QWidget)
            return each.width() > 80 and each.height() > 50 and is_drawing

        picture = self._pick(self._visible(self.window, is_picture) or [self.window])
        here, there = self._point_in(picture), self._point_in(picture)
        self.dice.choice(
            [
                lambda: user.click(picture, here),
                lambda: user.click(picture, here),
                lambda: user.point_at(picture, here),
                lambda: user.double_click(picture, here),
                lambda: user.scroll(picture, here, self.dice.choice((-2, 2))),
                lambda: list(user.drag(picture, [here, there])),
                lambda: right_click(picture, here),
                lambda: self._use_keys_in(picture),
            ]
        )()

    def press_key(self):
        self._press(self._pick(KEYS.split()))

    def edit_cell(self):
        self._press("M")
        text = self._pick([*TEXTS, "[1 2; 3 4]"])
        if self.dice.random() < 0.5:
            QApplication.clipboard().setText(text)
            self._press("V", CTRL)
        else:
            self._press("F2")
            if isinstance(field := QApplication.focusWidget(), QLineEdit):
                user.type_into(field, text)

    def undo(self):
        self._press(self._pick("ZZY"), CTRL)

    def switch_tab(self):
        self._press(self._pick("111223T"), CTRL)

    def switch_lesson(self):
        if self.window.picker.isVisible():
            self._use(self.window.picker)

    def use_menu(self):
        self._press("F10")

    def use_file(self):
        self._press(self._pick("OS"), CTRL)

    def hide_controls(self):
        self.window.commands["details"].trigger()

    def type_answer(self):
        if (field := self.window.check.sources.text).isVisible():
            trace = self.window.step.session.trace
            name = self._pick([each.name for each in trace.operations])
            values = self.dice.choice([1, -1, 2]) * trace[name][:20, :20]
            field.setFocus()
            self._press("A", CTRL)
            user.paste(f"{name} = {values.tolist()}")

    def kill_worker(self):
        if workers := multiprocessing.active_children():
            self.dice.choice(workers).kill()

    # One step

    def _take(self, action):
        window = self.window
        window.activateWindow()
        QApplication.processEvents()
        if not QApplication.focusWidget():
            window.setFocus()
        self._last.append(action.__name__)
        self.tally[action.__name__] += 1
        if (experiment := window.train.experiment).is_running:
            self.tally.update(["training", *experiment.engines])
        action()
        QApplication.processEvents()
        while QApplication.activePopupWidget() or QApplication.activeModalWidget():
            run_events(2)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self._check()

    def _check(self):
        self._check_step()
        if self.window.train.isVisible():
            self._check_train()
        failure = self.window.train.experiment.failure
        assert not failure or "ended unexpectedly" in failure, failure

    def _check_step(self):
        session = self.window.step.session
        shown, fresh = session.trace, session.batch.trace(session.notation)
        assert shown.matrices.keys() == fresh.matrices.keys()
        for name in fresh.matrices:
            assert np.array_equal(shown[name], fresh[name]), f"{name} is stale"
        matrices = self.window.step.matrices.view
        for panel in matrices.equation.items if matrices.isVisible() else ():
            if isinstance(ref := getattr(panel, "key", None), Ref) and ref.scope == "batch":
                values = look_up(Passes(fresh).shown.matrices, ref.operand).values
                assert np.array_equal(panel.values, values), f"{ref.operand} is stale on screen"

    def _check_train(self):
        """The curves are those of the settings on screen, and end at their weights' own score."""
        train = self.window.train
        lesson, record = train.lesson, train.experiment.record
        assert record.size == lesson.batch_size and not differences(record.lesson, lesson)
        assert train.size_card.updates.text() == f"{-(-lesson.data.count // record.size):,}"
        if train.frames.is_due:
            train.frames.run()
        chart = train.board.learning
        for engine in train.experiment.engines if chart.isVisible() else ():
            curve = record.curves[engine]
            if not (curve.moment and curve.scored) or curve.latest.diverged:
                continue
            name = f"{run_name(record, lesson)}, {engine} engine"
            points = [each.points for each in chart.plot.series if each.name == name][-1]
            assert len(points) == len(curve.scored), f"{name} is stale"
            is_new = self._rescored.get(engine) is not curve.moment
            is_scored = curve.scored[-1].updates == curve.moment.report.updates
            if is_new and is_scored and "accuracy" in chart.measure.currentText():
                self._rescored[engine] = curve.moment
                self.tally["rescored"] += 1
                low, high = accuracy_bounds(lesson, curve.moment)
                assert low <= points[-1][1] <= high, f"{name}: {points[-1]}, not {low} to {high}"

    def _note_fault(self, *error):
        place = "".join(traceback.format_tb(error[2])[-2:])
        text = "".join(traceback.format_exception(*error, limit=-8, chain=False))
        self.faults.setdefault(place, f"After {', '.join(self._last)}:\n{text}")

    def _pick(self, options):
        choice = self.dice.choice(options)
        is_button = isinstance(choice, QAbstractButton)
        self._last.append(
            repr(choice.text()) if is_button else str(choice).partition("(")[0].split("gui.")[-1]
        )
        return choice

    def _press(self, name, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget() or self.window, Key[f"Key_{name}"], modifier)

    def _use_keys_in(self, picture):
        (picture.focusProxy() or picture).setFocus()
        for _ in range(4):
            self._press(self._pick(PICTURE_KEYS.split()))

    def _visible(self, top, is_wanted):
        return [
            each
            for each in top.findChildren(QWidget)
            if each.isVisible() and each.isEnabled() and each.window() is top and is_wanted(each)
        ]

    def _point_in(self, widget):
        return QPointF(*(self.dice.uniform(1, side - 1) for side in widget.size().toTuple()))

    def _use(self, control):
        self._pick([control])
        if isinstance(control, QLineEdit):
            control.setFocus()
            control.selectAll()
            QTest.keyClicks(control, self._pick(TEXTS))
            QTest.keyClick(control, self.dice.choice([Key.Key_Return, Key.Key_Return, Key.Key_Tab]))
        else:
            is_button = isinstance(control, QAbstractButton)
            user.click(control, None if is_button else self._point_in(control))

    # Whatever opens

    def _answer(self):
        QTimer.singleShot(2, self._owner, self._answer)  # first, as an answer may open another
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if not top or top in self._busy or isinstance(top, WaitDialog):
            return
        self._busy.append(top)
        self.tally[type(top).__name__] += 1
        try:
            if isinstance(top, QMenu):
                self._answer_menu(top)
            elif isinstance(top, QFileDialog):
                self._answer_file(top)
            elif isinstance(top, QDialog):
                self._answer_dialog(top)
            elif isinstance(box := top.parent(), QComboBox):
                QTest.keyClick(box.view(), Key.Key_Home)
                for _ in range(self._pick(range(max(box.count(), 1)))):
                    QTest.keyClick(box.view(), Key.Key_Down)
                QTest.keyClick(box.view(), Key.Key_Return)
        finally:
            self._busy.remove(top)
            if isValid(top):
                top.close()

    def _answer_menu(self, menu):
        while actions := [
            each for each in menu.actions() if each.isEnabled() and each.text() not in ("", "Quit")
        ]:
            action = self.dice.choice(actions)
            self._last.append(action.text())
            menu.setActiveAction(action)
            if not action.menu():
                QTest.keyClick(menu, Key.Key_Return)
                return
            menu = action.menu()

    def _answer_file(self, dialog):
        """Never by its own controls, which could lead out of the folder."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            names = ["one", "two", "three"]
        else:
            names = sorted(each.name for each in self.folder.iterdir() if each.suffix != ".py")
        typing(self.folder / self._pick(names))(dialog)

    def _answer_dialog(self, dialog):
        for _ in range(12):
            controls = isValid(dialog) and self._visible(dialog, lambda w: isinstance(w, CONTROLS))
            if not controls:
                return
            self._use(self.dice.choice(controls))


def accuracy_bounds(lesson, moment):
    """By textbook code. An example so near a tie that float32 may decide it counts either way."""
    examples, network = lesson.data.test(), lesson.network
    a, y = examples.select(np.arange(len(examples)))
    if max(abs(weights).max() for weights in moment.theta) > 1000:
        return 0, 1
    for layer, weights in enumerate(moment.theta, 1):
        function = network.output if layer == len(moment.theta) else network.hidden
        with np.errstate(over="ignore"):
            z = weights[:, 0] + a @ weights[:, 1:].T.astype(float)
            a = z if function == "softmax" else TEXTBOOK[function](z)
    if lesson.data.classes:
        right = y[:, 0].astype(int)
    else:
        right = y.argmax(1) if y.shape[1] > 1 else (y[:, 0] >= 0.5).astype(int)
    if a.shape[1] == 1:
        is_second = right == (len(lesson.data.class_names) - 1) if lesson.data.classes else right
        lead = np.where(is_second, 1, -1) * (a[:, 0] - 0.5)
    else:
        is_right = np.arange(a.shape[1]) == right[:, np.newaxis]
        lead = a[is_right] - np.where(is_right, -np.inf, a).max(1)
    doubt = 1e-4 * np.maximum(1, abs(a).max(1))
    return (lead > doubt).mean(), (lead > -doubt).mean()


def main(seed, count):
    with TemporaryDirectory() as home:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["XDG_CONFIG_HOME"] = home
        (folder := Path(home, "files")).mkdir()
        window = open_window({})
        recovery = Recovery(window, Path(home, "unsaved"))
        walk, told = Walk(window, seed, folder), 0
        for done in range(0, count, 250):
            walk.run(stretch := min(250, count - done))
            print(done + stretch, walk.at_rest(), *list(walk.faults.values())[told:], flush=True)
            told = len(walk.faults)
        window.close()
        recovery.close()
    print(dict(walk.tally), f"{told} faults")
    return bool(told or multiprocessing.active_children())


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
