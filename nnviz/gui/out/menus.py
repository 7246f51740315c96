"""The menus that save and copy: on a right click, and for the main menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from nnviz.files.copied import FORMS, Copied
from nnviz.gui.out.figures import Figure, visible_figures
from nnviz.gui.out.matrices import matrices_of
from nnviz.gui.out.picture import Picture
from nnviz.gui.out.saving import save_curves, save_figure
from nnviz.gui.train.inside.pad import Pad
from nnviz.gui.widgets.canvas import Canvas
from nnviz.gui.widgets.plot import Plot

if TYPE_CHECKING:
    from nnviz.gui.window import MainWindow


def figure_menus(window: MainWindow) -> list[QMenu]:
    """For the main menu; each lists what is on screen. The figures get their right click too."""
    return FigureMenus(window).menus


class FigureMenus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.menus = [
            self._menu("Save a figure", partial(self._list_figures, self._save)),
            self._menu("Copy a figure", partial(self._list_figures, self._copy)),
            self._menu("Copy a matrix", self._list_matrices),
            self._menu("Save curves as CSV", self._list_curves),
        ]
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Gets the right clicks, and the Menu key, that no field has taken."""
        if not isinstance(event, QContextMenuEvent):
            return False
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            menu.addActions([each.menuAction() for each in self.menus])
        else:
            self._offer_at(event.globalPos(), menu)
        menu.deleteLater() if menu.isEmpty() else menu.popup(event.globalPos())
        return True

    def _offer_at(self, point: QPoint, menu: QMenu) -> None:
        under = self._window.childAt(self._window.mapFromGlobal(point))
        if not under or isinstance(under, Pad):  # a right click wipes the pad
            return
        for figure in (each for each in self._figures() if each.card.isAncestorOf(under)):
            _add(menu, "Save figure…", partial(self._save, figure))
            _add(menu, "Copy picture", partial(self._copy, figure))
            if figure.curves:
                _add(menu, "Save curves as CSV…", partial(self._save_curves, figure))
            for _, matrix in matrices_of(figure, self._window.step.session, point):
                menu.addSeparator()
                _add_forms(menu, f"Copy {matrix.symbol} as", matrix)

    def _menu(self, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        menu = QMenu(title, self._window)

        def refill() -> None:
            for inner in menu.findChildren(QMenu):
                inner.deleteLater()
            menu.clear()
            fill(menu)
            if menu.isEmpty():
                menu.addAction("None is on the screen").setEnabled(False)

        menu.aboutToShow.connect(refill)
        return menu

    def _list_figures(self, run: Callable[[Figure], None], menu: QMenu) -> None:
        for figure in self._figures():
            _add(menu, figure.name, partial(run, figure))

    def _list_curves(self, menu: QMenu) -> None:
        for figure in self._figures():
            if figure.curves:
                _add(menu, figure.name, partial(self._save_curves, figure))

    def _list_matrices(self, menu: QMenu) -> None:
        for figure in self._figures():
            owner = f"{figure.title()}: " if figure.title() else ""
            for panel, matrix in matrices_of(figure, self._window.step.session):
                _add_forms(
                    menu.addMenu(owner + ", ".join(filter(None, (panel.symbol, panel.caption)))),
                    "As",
                    matrix,
                )

    def _figures(self) -> list[Figure]:
        return visible_figures(self._window.step, self._window.train, self._window.check)

    def _save(self, figure: Figure) -> None:
        save_figure(self._window, _without_pointer(figure))

    def _copy(self, figure: Figure) -> None:
        QGuiApplication.clipboard().setImage(Picture(_without_pointer(figure)).image())

    def _save_curves(self, figure: Figure) -> None:
        assert figure.curves
        save_curves(self._window, self._window.train.experiment, figure.curves())


def _without_pointer(figure: Figure) -> Figure:
    """The pointer may rest on any card, and what it points at lights up in the others too."""
    for widget in figure.card.window().findChildren(QWidget):
        if isinstance(widget, Canvas | Plot) and widget.isVisible():
            widget.leaveEvent(QEvent(QEvent.Type.Leave))
    return figure


def _add(menu: QMenu, text: str, run: Callable[[], object]) -> None:
    menu.addAction(text).triggered.connect(lambda: run())


def _add_forms(menu: QMenu, start: str, matrix: Copied) -> None:
    for name, write in FORMS.items():
        _add(menu, f"{start} {name}", partial(_copy_text, write, matrix))


def _copy_text(write: Callable[[Copied], str], matrix: Copied) -> None:
    QGuiApplication.clipboard().setText(write(matrix))
