"""Small makers for the standard widgets. style.qss gives each object name its look."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

GAP, LINE_HEIGHT = 10, 15
FIXED_WIDTH = "fixed_width"
STRETCH = None
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ONE_LINE = Qt.TextFlag.TextDontClip.value | Qt.TextFlag.TextSingleLine.value

Item = QWidget | QLayout | None


def row(*items: Item, spacing: int = GAP, grow: Item = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, grow)


def column(*items: Item, spacing: int = GAP, grow: Item = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, grow)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, grow: Item) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        else:
            layout.addLayout(item, int(item is grow))
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def fix_width(widget: QWidget, width: int) -> None:
    """A presentation widens it along with its text."""
    widget.setProperty(FIXED_WIDTH, width)
    widget.setFixedWidth(width)


def stacked(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


class Card(QFrame):
    def __init__(self, layout: QLayout, across: int = 14, down: int = 10) -> None:
        super().__init__()
        self.setObjectName("card")
        layout.setContentsMargins(across, down, across, down)
        self.setLayout(layout)


def scrolling(layout: QLayout) -> QScrollArea:
    content, area = holder(layout), QScrollArea()
    content.setObjectName("content")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """Plain text, so that a user's title or class name is never read as markup."""
    result = QLabel(text)
    result.setObjectName(look)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    return result


class Sentence(QLabel):
    """Plain text in a fixed number of lines, so that nothing moves as it changes."""

    def __init__(self, lines: int = 1, look: str = "muted") -> None:
        super().__init__()
        self.setObjectName(look)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_lines(lines)

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self.setWordWrap(lines > 1)
        self.setFixedHeight(lines * max(LINE_HEIGHT, int(1.2 * self.font().pixelSize())) + 1)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.set_lines(self._lines)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wordWrap():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            colour = self.palette().windowText().color()
            draw_text(
                painter, self.text(), QRectF(self.rect()), self.font(), colour, self.alignment()
            )


def plain_button(text: str = "", look: str = "") -> QPushButton:
    """A click leaves the focus alone, so that the keys keep working."""
    result = QPushButton(text)
    result.setObjectName(look)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return result


def dialog_button(
    text: str, tip: str, answer: Callable[[], None], is_default: bool = False
) -> QPushButton:
    result = plain_button(text)
    result.setToolTip(tip)
    result.setFixedWidth(96)
    result.setDefault(is_default)
    result.clicked.connect(answer)
    set_look(result, "primary", is_default)
    return result


def button(action: QAction, text: str = "", look: str = "", width: int = 0) -> QPushButton:
    """Follows its action."""
    result = plain_button(look=look)
    if width:
        fix_width(result, width)
    result.clicked.connect(action.trigger)

    def follow() -> None:
        result.setText(text or action.text())
        result.setAccessibleName(action.text())
        result.setToolTip(action.toolTip())
        result.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return result


def pop_up_under(widget: QWidget, menu: QMenu) -> None:
    """Within the window, because on Wayland nobody knows where the screen ends."""
    window = widget.window()
    corner = widget.mapTo(window, widget.rect().bottomLeft())
    corner.setX(min(corner.x(), window.width() - menu.sizeHint().width() - GAP))
    menu.popup(window.mapToGlobal(corner))


def set_look(widget: QWidget, name: str, on: bool) -> None:
    """Switches a rule of the style sheet, such as [primary="true"]."""
    if bool(widget.property(name)) != on:
        widget.setProperty(name, on)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def draw_text(
    painter: QPainter,
    text: str,
    box: QRectF,
    font: QFont,
    colour: str | QColor,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    fitting = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideRight, int(box.width()) + 1
    )
    painter.drawText(box, align.value | _ONE_LINE, fitting)
