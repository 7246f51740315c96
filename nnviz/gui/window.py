"""The main window: its tabs, under a header that follows them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QTabBar,
    QTableView,
    QWidget,
)

from nnviz.core.notation import NOTATIONS
from nnviz.gui import preferences, theme
from nnviz.gui.actions import make_actions
from nnviz.gui.check.tab import CheckTab
from nnviz.gui.commands import menu_items, window_commands
from nnviz.gui.dialogs import refusing
from nnviz.gui.files import Files
from nnviz.gui.handover import Handover
from nnviz.gui.header import TABS, Header
from nnviz.gui.out.exports import ExportMenu
from nnviz.gui.presentation import Presentation
from nnviz.gui.shelf import Shelf, Tab
from nnviz.gui.train.inside.pad import PEN_MOVES, Pad
from nnviz.gui.widgets.halves import KEY_STEPS, Divider
from nnviz.gui.widgets.keys import MOVES, Key
from nnviz.gui.widgets.parts import GAP, column, stacked
from nnviz.lessons.lesson import Lesson

# The keys that a focused widget keeps from the window. Text fields and matrices claim their own.
OWN_KEYS: dict[type[QWidget], set[int]] = {
    QAbstractSlider: {*MOVES},
    QComboBox: {*MOVES, Key.Key_Space},
    QAbstractButton: {Key.Key_Space},
    QTableView: {Key.Key_Space},
    QTabBar: {Key.Key_Left, Key.Key_Right},
    Divider: {*KEY_STEPS},
    Pad: {*PEN_MOVES},
}


class MainWindow(QWidget):
    """`opened` holds lessons by name or path."""

    close_accepted = Signal()  # all work has been saved, or discarded by the user

    def __init__(self, opened: Mapping[str, Lesson], notation: str | None = None) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(theme.HERE / "icon.svg")))
        notation = notation or preferences.recall("notation", NOTATIONS, "theta")
        self.presentation = Presentation(self)
        self.shelf, self.asks_before_closing = Shelf(opened, notation, self), True
        self.step, self.train = self.shelf.step, self.shelf.train
        self.check = CheckTab(self.step.driver)
        self.files = Files(self, self.shelf, lambda: self.front, self._bring_forward)
        self.handover = Handover(self, self.shelf, self.files, self.show_tab)
        self.exports = ExportMenu(self, self.shelf, lambda: self.front)
        self.commands = make_actions(self, **window_commands(self))
        self.pages = stacked(self.step, self.train, self.check)
        self.pages.setContentsMargins(GAP, GAP, GAP, GAP)
        self.header = Header(self.commands, self.step.notation_picker, menu_items(self))
        self.picker = self.header.picker
        self.setLayout(column(self.header, self.pages, spacing=0, grow=self.pages))
        self.header.tabs.currentChanged.connect(self._turn_to)
        self.picker.activated.connect(self._pick)
        for signal in (self.step.driver.changed, self.train.lesson_changed, self.shelf.changed):
            signal.connect(self._show_header)
        self.train.experiment.changed.connect(self._show_title)
        self.train.stepped_into.connect(self.handover.step_into)
        self.step.mistake_sent.connect(self.handover.train_mistake)
        self.check.sources.exercise_button.clicked.connect(self.files.ask_for_exercise)
        self.exports.starter_wanted.connect(self.check.sources.write_starter)
        self.check.slip_chosen.connect(self.handover.step_through)
        self.show_tab(self.step)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focused = self.focusWidget()
            if any(
                isinstance(focused, kind) and event.key() in keys for kind, keys in OWN_KEYS.items()
            ):
                event.accept()
                return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths_in(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """The program that they come from is kept waiting until this returns."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, partial(self._open_dropped, _paths_in(event)))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.setFocus()  # a half-typed field would otherwise restart the workers as it is left
        if self.asks_before_closing and not self.files.may_close():
            event.ignore()
            return
        self.close_accepted.emit()
        preferences.remember_geometry(self)
        self.train.shut_down()
        self.check.shut_down()

    @property
    def front(self) -> Tab:
        """The one whose lesson is on screen. Check follows Step."""
        return self.train if self.pages.currentWidget() is self.train else self.step

    def show_tab(self, tab: QWidget) -> None:
        self.setFocus()
        self.header.tabs.setCurrentIndex(self.pages.indexOf(tab))
        self.pages.setCurrentWidget(tab)
        self._show_header()

    def _turn_to(self, index: int) -> None:
        self.show_tab((self.step, self.train, self.check)[index])

    def _bring_forward(self, tab: Tab) -> None:
        if tab is not self.front:
            self.show_tab(tab)

    def _show_header(self) -> None:
        tab, hidden, header = self.front, self.shelf.hidden, self.header
        self.picker.show_choices(self.shelf.titles(tab), self.shelf.chosen[tab])
        for index, name in enumerate(TABS):
            is_offered = name not in hidden or index == self.pages.currentIndex()
            if header.tabs.isTabVisible(index) != is_offered:
                header.tabs.setTabVisible(index, is_offered)
            self.commands[name].setEnabled(is_offered)
        self.commands["send"].setEnabled("train" not in hidden)
        self.commands["send"].setText(
            "Back to training" if self.handover.is_visiting else "Train this network"
        )
        header.send_button.setVisible(not self.pages.currentIndex() and "train" not in hidden)
        header.notation.setVisible(tab is self.step and "notation" not in hidden)
        self.train.settings.hide_settings("settings" in hidden)
        self.train.hint.show_note(self.train.lesson.note if self._does_note_hold else "")
        self._show_title()

    @property
    def _does_note_hold(self) -> bool:
        """A built-in lesson's note is not about the data or weights that were opened over it."""
        shelf, ledger, train = self.shelf, self.files.ledger, self.train
        is_written = ledger.file_of(train) or ledger.has_work_in_train
        is_own = bool(is_written) and shelf.is_own_note(train.lesson.note)
        return is_own or shelf.chosen[train] in shelf.built_in

    def _show_title(self) -> None:
        ledger = self.files.ledger
        path = ledger.file_of(self.front)
        self.setWindowTitle(f"{path.name}[*] – nnviz" if path else "nnviz[*]")
        self.setWindowModified(bool(ledger.unsaved_in_train or ledger.unsaved_in_step()))

    def _pick(self, index: int) -> None:
        name, tab = self.picker.itemData(index), self.front
        with refusing(self, "That lesson cannot be opened."):
            if tab is self.step or self.files.may_leave_train():
                self.files.ledger.choose(
                    name if name in self.shelf.entries[tab] else self.shelf.chosen[tab], tab
                )
        self._turn_to(self.pages.currentIndex())

    def _open_dropped(self, paths: list[str]) -> None:
        is_one_file = len(paths) == 1 and Path(paths[0]).suffix.lower() in (".npz", ".mat", ".txt")
        if self.check.isVisible() and is_one_file:
            self.check.sources.watch.follow(Path(paths[0]))
        else:
            self.files.open(paths)


def _paths_in(event: QDropEvent) -> list[str]:
    return [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
