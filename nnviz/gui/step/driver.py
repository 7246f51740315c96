"""Every change to the session goes through here, and the cards are told to show it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from nnviz.gui.step.cursor import Cursor
from nnviz.gui.step.session import Session

SPEEDS_MS = {"off": 0, "fast": 400, "normal": 850, "slow": 2000}
FIRST_SPEED = "normal"
READING_MS = 1100


class Driver(QObject):
    changing = Signal()  # the last chance to finish an entry that is half typed
    changed = Signal()
    pointed = Signal()  # only the hover has changed
    progressed = Signal(float)  # from 0 to 1, through the step's animation

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.player = QTimer(self)
        self.player.timeout.connect(self._play_on)
        self.animation = QVariantAnimation(self)
        self.animation.setStartValue(0.0)
        self.animation.setEndValue(1.0)
        self.animation.valueChanged.connect(self.progressed.emit)
        self.set_speed(FIRST_SPEED)

    def set_speed(self, speed: str) -> None:
        self.animation.setDuration(SPEEDS_MS[speed])
        self.player.setInterval(SPEEDS_MS[speed] + READING_MS)
        self._settle()

    def do(self, action: Callable[[Session], object], animated: bool = False) -> None:
        """Ends the animation that is running, so that nothing ever waits for one."""
        self.player.stop()
        self._do(action, animated)

    def open(self, session: Session) -> None:
        self.do(lambda _: setattr(self, "session", session))

    def point(self, hover: Cursor | None) -> None:
        if hover != self.session.hover:
            self.session.hover = hover
            self.pointed.emit()

    def select(self, cursor: Cursor) -> None:
        self.do(lambda session: session.select(cursor))

    def jump_to_selected(self) -> None:
        self.do(lambda session: session.jump(session.cursor))

    def toggle_play(self) -> None:
        if self.player.isActive():
            self.do(lambda session: None)
            return
        self.player.start()
        if self.session.at_end:
            self.session.go_to(0)
        self._play_on()

    def _play_on(self) -> None:
        if self.session.position + 1 == self.session.last_position:
            self.player.stop()
        self._do(lambda session: session.step(1), animated=True)
        if self.player.isActive() and (self.session.quiz.question or not self.session.can_go_on):
            self.do(lambda session: None)

    def _do(self, action: Callable[[Session], object], animated: bool) -> None:
        self.changing.emit()
        action(self.session)
        self._settle()
        self.changed.emit()
        if animated and self.animation.duration():
            self.animation.start()
            self.progressed.emit(0.0)

    def _settle(self) -> None:
        self.animation.stop()
        self.progressed.emit(1.0)
