"""One description of a command feeds its button, its keys, its tooltip and the help."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget


@dataclass(frozen=True)
class Command:
    text: str
    help: str
    keys: tuple[str, ...]
    run: Callable[[], object]


def make_actions(owner: QWidget, **commands: Command) -> dict[str, QAction]:
    """Their keys work anywhere in the window, for as long as the owner is visible."""
    actions = {}
    for name, command in commands.items():
        action = actions[name] = QAction(command.text, owner)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setStatusTip(command.help)
        action.setToolTip(f"{command.help} ({keys_of(action)})" if command.keys else command.help)
        action.triggered.connect(lambda _checked=False, run=command.run: run())
        owner.addAction(action)
    return actions


def keys_of(action: QAction) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(key.toString(native) for key in action.shortcuts())
