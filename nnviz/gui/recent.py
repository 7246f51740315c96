"""The files that were opened or saved last."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from nnviz.gui.preferences import recall_text, remember

MOST_RECENT = 10


class RecentMenu(QMenu):
    """An entry holds all the files that were opened together."""

    chosen = Signal(list)

    def __init__(self, parent: QWidget) -> None:
        super().__init__("Open recent", parent)
        self.aboutToShow.connect(self._fill)

    def remember(self, names: Sequence[str]) -> None:
        if paths := [str(Path(name).absolute()) for name in names]:
            others = [each for each in _entries() if each != paths]
            remember("recent", json.dumps([paths, *others][:MOST_RECENT]))

    def _fill(self) -> None:
        self.clear()
        for paths in _entries():
            names = ", ".join(Path(each).name for each in paths[:3])
            action = self.addAction(f"{names}  –  {Path(paths[0]).parent.name}".replace("&", "&&"))
            action.triggered.connect(partial(self._choose, paths))
        if self.isEmpty():
            self.addAction("Nothing yet").setEnabled(False)
        else:
            self.addSeparator()
            self.addAction("Clear this list", lambda: remember("recent", []))

    def _choose(self, paths: list[str]) -> None:
        self.chosen.emit(paths)


def _entries() -> list[list[str]]:
    try:
        return [list(map(str, each)) for each in json.loads(recall_text("recent")) if each]
    except ValueError, TypeError, RecursionError:  # none yet, or damaged
        return []
