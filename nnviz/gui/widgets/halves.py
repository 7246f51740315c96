"""An upper and a lower part, with a divider that stays where it was left."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

from nnviz.gui.preferences import recall, remember
from nnviz.gui.widgets.keys import Key, take_keys
from nnviz.gui.widgets.parts import GAP

PERCENTS = range(5, 96)
KEY_STEPS: dict[int, int] = {Key.Key_Up: -20, Key.Key_Down: 20}


class Divider(QSplitterHandle):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in KEY_STEPS:
            self.moveSplitter(self.splitter().sizes()[0] + KEY_STEPS[event.key()])
        else:
            event.ignore()


class Halves(QSplitter):
    def __init__(self, key: str) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        self._key = key
        self.splitterMoved.connect(self._remember)

    def fill(self, upper: QWidget, lower: QWidget, upper_percent: int) -> None:
        self.addWidget(upper)
        self.addWidget(lower)
        take_keys(self.handle(1), "Divider", "Drag, or press Up and Down, to share the height")
        percent = recall(self._key, PERCENTS, upper_percent)
        self.setSizes([100 * percent, 100 * (100 - percent)])

    def createHandle(self) -> QSplitterHandle:
        return Divider(self.orientation(), self)

    def _remember(self) -> None:
        remember(self._key, round(100 * self.sizes()[0] / sum(self.sizes())))
