"""What is remembered between starts. Whatever is damaged counts as never chosen."""

from collections.abc import Iterable

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QWidget


def remember(key: str, value: object) -> None:
    _store().setValue(key, str(value))


def recall_text(key: str) -> str:
    value = _store().value(key)
    return value if isinstance(value, str) else ""


def recall[T](key: str, allowed: Iterable[T], default: T) -> T:
    text = recall_text(key)
    return next((each for each in allowed if str(each) == text), default)


def remember_geometry(window: QWidget) -> None:
    remember("geometry", bytes(window.saveGeometry().data()).hex())


def restore_geometry(window: QWidget) -> bool:
    """Qt brings back a window that would be off the screen, or too large for it."""
    saved = QByteArray.fromHex(recall_text("geometry").encode(errors="ignore"))
    is_restored = window.restoreGeometry(saved)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
    return is_restored


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "nnviz", "nnviz")
