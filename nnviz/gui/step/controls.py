"""The bar of buttons under the Step tab."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from nnviz.gui.preferences import recall, remember
from nnviz.gui.step.driver import FIRST_SPEED, SPEEDS_MS, Driver
from nnviz.gui.widgets.inputs import Choice
from nnviz.gui.widgets.parts import button, label, row, set_look
from nnviz.gui.widgets.slider import Slider

BUTTON_WIDTHS = {"reset": 72, "back": 84, "next": 104, "play": 72, "batch": 148}


class Controls(QWidget):
    def __init__(self, driver: Driver, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._driver = driver
        self.buttons = {
            name: button(commands[name], width=width) for name, width in BUTTON_WIDTHS.items()
        }
        self.speed = Choice("Animation speed")
        self.speed.setToolTip("How fast each step is animated and played")
        for speed in SPEEDS_MS:
            self.speed.addItem(f"Animation: {speed}", speed)
        driver.set_speed(speed := recall("speed", SPEEDS_MS, FIRST_SPEED))
        self.speed.setCurrentIndex(self.speed.findData(speed))
        self.speed.activated.connect(self._choose_speed)
        self.scrubber = Slider("Position in the pass")
        self.scrubber.setToolTip("Drag to move through the pass")
        self.scrubber.valueChanged.connect(lambda to: driver.do(lambda session: session.go_to(to)))
        self.position_label, self.batch_label = label(look="muted"), label(look="muted")
        self.position_label.setFixedWidth(70)
        *stepping, batch = self.buttons.values()
        middle = self.speed, self.scrubber, self.position_label, self.batch_label
        self.setLayout(row(*stepping, *middle, batch, spacing=8, grow=self.scrubber))
        driver.changed.connect(self._show)

    def _choose_speed(self) -> None:
        remember("speed", self.speed.currentData())
        self._driver.set_speed(self.speed.currentData())

    def _show(self) -> None:
        session = self._driver.session
        self.scrubber.show_maximum(session.last_position)
        self.scrubber.show_value(session.position)
        place = f"{session.position} of {session.last_position - 1}"
        self.position_label.setText("done" if session.at_end else place)
        self.batch_label.setText(f"Mini-batch {session.batch.number:,}, size {session.trace.m}")
        set_look(self.buttons["next"], "primary", session.can_go_on)
        set_look(self.buttons["batch"], "primary", session.at_end)
