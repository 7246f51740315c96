"""The bar along the top: the tabs, the lesson picker and the menu."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QWidget

from nnviz.gui.widgets.inputs import Choice
from nnviz.gui.widgets.parts import (
    GAP,
    STRETCH,
    button,
    holder,
    label,
    plain_button,
    pop_up_under,
    row,
)

TABS = ("step", "train", "check")


class Header(QFrame):
    """In `menu_items`, None is a line between groups."""

    def __init__(
        self,
        commands: Mapping[str, QAction],
        notation_picker: QWidget,
        menu_items: Sequence[QAction | QMenu | None],
    ) -> None:
        super().__init__()
        self.setObjectName("header")
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Tabs")
        self.tabs.setToolTip("Step through a pass, train a network, or check your work")
        for name in TABS:
            self.tabs.setTabToolTip(
                self.tabs.addTab(commands[name].text()), commands[name].toolTip()
            )
        self.picker = Choice("Lesson")
        self.picker.setToolTip("Choose a lesson for this tab")
        self.picker.setFixedWidth(270)
        self.menu_button = plain_button("Menu")
        self.menu_button.setToolTip("Files, exports, the theme and help (F10)")
        self.menu_button.clicked.connect(self.open_menu)
        self.menu = menu = QMenu(self)
        self._lessons = menu.addMenu("Lesson")  # for a presentation, which hides the picker
        self._lessons.aboutToShow.connect(self._list_lessons)
        for item in menu_items:
            if item is None:
                menu.addSeparator()
            else:
                menu.addAction(item.menuAction() if isinstance(item, QMenu) else item)
        brand = label("nnviz", "brand")
        brand.setFixedWidth(84)
        self.send_button = button(commands["send"], width=150)
        self.notation = holder(row(label("Notation", "muted"), notation_picker))
        lesson = label("Lesson", "muted"), self.picker
        layout = row(
            brand, self.tabs, STRETCH, self.send_button, self.notation, *lesson, self.menu_button
        )
        layout.setContentsMargins(22, 0, GAP, 0)
        self.setLayout(layout)

    def open_menu(self) -> None:
        pop_up_under(self.menu_button, self.menu)

    def _list_lessons(self) -> None:
        self._lessons.clear()
        for index in range(self.picker.count()):
            title = self.picker.itemText(index).replace("&", "&&")
            self._lessons.addAction(title, partial(self.picker.activated.emit, index))
