"""For a projector: the whole screen, only what there is to watch, and large text."""

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from nnviz.gui import theme
from nnviz.gui.widgets.parts import FIXED_WIDTH

if TYPE_CHECKING:
    from nnviz.gui.window import MainWindow

SMALLEST_SCREEN = 1280, 720
DRAWING_ZOOM, HALVES_ZOOM = 1.4, 1.2  # on that screen; a larger one shows the same, magnified
_SIZED_RULE = re.compile(r"([^{}]+)\{[^{}]*font-size: (\d+)px")


class Presentation(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self.is_on = window, False

    def toggle(self) -> None:
        window, on = self._window, not self.is_on
        self.is_on = on
        window.setFocus()
        window.header.setHidden(on)
        window.step.set_presenting(on)
        window.train.set_presenting(on)
        window.installEventFilter(self) if on else window.removeEventFilter(self)
        self._magnify()
        full_screen, state = Qt.WindowState.WindowFullScreen, window.windowState()
        window.setWindowState(state | full_screen if on else state & ~full_screen)

    def leave(self) -> None:
        if self.is_on:
            self.toggle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._magnify()
        return False

    def _magnify(self) -> None:
        window, (width, height) = self._window, SMALLEST_SCREEN
        room = window.size().boundedTo(window.screen().size())  # or growth could feed itself
        scale = max(1, min(room.width() / width, room.height() / height))
        scale = scale if self.is_on else 1
        window.pages.setStyleSheet(_text_sizes(scale) if self.is_on else "")
        for widget in window.pages.findChildren(QWidget):
            if width := widget.property(FIXED_WIDTH):
                widget.setFixedWidth(round(width * scale))
        step = window.step
        for card in (step.graph, step.matrices, step.quiz, window.check.comparison):
            card.view.boost(DRAWING_ZOOM if self.is_on else 1)
        for half in (step.what_if.right, step.what_if.wrong):
            half.view.boost(HALVES_ZOOM if self.is_on else 1)


def _text_sizes(scale: float) -> str:
    """The usual sizes, and then those of presentation.qss, all scaled."""
    sheets = theme.sheet("style.qss") + theme.sheet("presentation.qss")
    rules = [("QWidget", theme.TEXT_SIZE), *_SIZED_RULE.findall(sheets)]
    return "".join(
        f"{selector} {{ font-size: {round(int(size) * scale)}px; }}"
        for selector, size in rules
        if "roomy" not in selector  # those are enlarged already
    )
