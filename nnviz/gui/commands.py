"""The commands that work in every tab, and the menu that lists them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from nnviz.gui import dialogs, theme
from nnviz.gui.actions import Command
from nnviz.gui.details import DetailsDialog
from nnviz.gui.out.menus import figure_menus

if TYPE_CHECKING:
    from nnviz.gui.window import MainWindow

PRESENTING_KEYS = "F11", "Ctrl+Shift+F"  # macOS keeps F11 for itself


def window_commands(window: MainWindow) -> dict[str, Command]:
    def on_window(run: Callable[..., None], *arguments: object) -> Callable[[], None]:
        return partial(run, window, *arguments)

    save, show = window.files.save, window.show_tab
    table: dict[str, tuple[str, str, tuple[str, ...], Callable[[], object]]] = {
        "open": ("Open…", "Open a lesson, data, weights or answers", ("Ctrl+O",), on_window(_open)),
        "folder": ("Open a folder…", "Open a folder of data or weights", (), on_window(_folder)),
        "save": ("Save", "Save the lesson", ("Ctrl+S",), save),
        "save_as": ("Save as…", "Save it anew", ("Ctrl+Shift+S",), partial(save, ask=True)),
        "details": ("Title, note and controls…", "Prepare it for a class", (), on_window(_details)),
        "theme": ("Light or dark", "Switch the theme", ("Ctrl+D",), theme.toggle),
        "present": ("Present", "Present it large", PRESENTING_KEYS, window.presentation.toggle),
        "keys": ("Keys", "List the keys", ("F1",), on_window(_help, "Keys")),
        "symbols": ("Symbols", "List the symbols", ("Shift+F1",), on_window(_help, "Symbols")),
        "menu": ("Menu", "Open the menu", ("F10",), lambda: window.header.open_menu()),
        "about": ("About nnviz", "Version and credits", (), on_window(dialogs.about)),
        "quit": ("Quit", "Quit", ("Ctrl+Q",), window.close),
        "step": ("Step", "Go to the Step tab", ("Ctrl+1",), partial(show, window.step)),
        "train": ("Train", "Go to the Train tab", ("Ctrl+2",), partial(show, window.train)),
        "check": ("Check", "Go to the Check tab", ("Ctrl+3",), partial(show, window.check)),
        "send": ("Train", "Train this network", ("Ctrl+T",), window.handover.go_to_training),
        "release": ("Release", "Give the keys back to the window", ("Esc",), on_window(_release)),
    }
    return {name: Command(*entry) for name, entry in table.items()}


def menu_items(window: MainWindow) -> list[QAction | QMenu | None]:
    def named(names: str) -> list[QAction]:
        return [window.commands[name] for name in names.split()]

    return [
        *(*named("open folder"), window.files.recent, None),
        *(*named("save save_as details"), None),
        *(window.exports, *figure_menus(window), None),
        *named("theme present keys symbols about quit"),
    ]


def _open(window: MainWindow) -> None:
    if window.check.isVisible():
        window.check.sources.ask_for_file()
    elif paths := dialogs.ask_for_files(window):
        window.files.open(paths)


def _folder(window: MainWindow) -> None:
    if path := dialogs.ask_for_folder(window):
        window.files.open([path])


def _details(window: MainWindow) -> None:
    tab = window.front
    dialog = DetailsDialog(window, tab.lesson, window.shelf.hidden)
    if dialog.exec():
        title = dialog.title.text().strip() or tab.lesson.title
        tab.describe(title, dialog.note.toPlainText().strip())
        window.shelf.hide(dialog.hidden, tab)
    dialog.deleteLater()


def _help(window: MainWindow, page: str) -> None:
    from nnviz.gui.help import HelpDialog  # late, for a quick start

    commands = window.step.commands, window.train.commands, window.commands
    HelpDialog(window, page, window.step.session.notation, *commands).open()


def _release(window: MainWindow) -> None:
    """One thing at a time, so that a presenter does not land on the desktop by surprise."""
    in_a_mistake = window.step.isVisible() and window.step.session.what_if
    if window.hasFocus() and not in_a_mistake:
        window.presentation.leave()
    window.train.show_settings()
    window.step.release()
    window.setFocus()
