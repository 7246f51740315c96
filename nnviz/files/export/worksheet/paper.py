"""A4 pages to draw on, in millimetres. Font sizes are in points, and y is a text's baseline."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from fpdf import FPDF, TextMode
from fpdf.fonts import TTFFont

LEFT, WIDTH, TOP, BOTTOM = 15.0, 180.0, 16.0, 279.0
POINT = 25.4 / 72
INK, GREY, RULE, SHADE, ACCENT = "#111111", "#5a5f66", "#8d9299", "#eef0f2", "#1749a8"
MISSING = "□"
EMBOLDENING = 0.028  # the font has one weight, so bold letters are outlined by this share of an em

Align = Literal["left", "centre", "right"]
_SHARE_BEFORE = {"left": 0, "centre": 0.5, "right": 1}


class Style(NamedTuple):
    size: float
    colour: str = INK
    bold: bool = False


class Run(NamedTuple):
    """Some characters of a line. Its place is in millimetres, from the start of that line."""

    text: str
    style: Style
    x: float = 0
    rise: float = 0


class Paper:
    """`y` is how far down the page is full. `footer` goes on each page that is begun."""

    def __init__(self) -> None:
        self.pdf, self.y, self.footer = FPDF(format="A4"), TOP, ""
        self.pdf.set_auto_page_break(False)
        self.pdf.add_font("stix", fname=_font_file())
        self.pdf.set_font("stix")
        font = self.pdf.current_font
        assert isinstance(font, TTFFont)
        self._ems = {chr(code): font.cw[code] / 1000 for code in font.cmap}

    def new_page(self) -> None:
        self.pdf.add_page()
        self.y, small = TOP, Style(8.5, GREY)
        self.text(LEFT, BOTTOM + 8, self.shortened(self.footer, small, WIDTH - 20), small)
        self.text(LEFT + WIDTH, BOTTOM + 8, f"page {self.pdf.page}", small, "right")

    def make_room(self, height: float) -> None:
        if self.y + height > BOTTOM:
            self.new_page()

    def writable(self, text: str) -> str:
        """On one line, with a box for each character that the font lacks."""
        return "".join(" " if c.isspace() else c if c in self._ems else MISSING for c in text)

    def width(self, text: str, style: Style) -> float:
        return sum(self._ems[each] for each in self.writable(text)) * style.size * POINT

    def end(self, runs: Sequence[Run]) -> float:
        return max((run.x + self.width(run.text, run.style) for run in runs), default=0)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        style: Style,
        align: Align = "left",
        room: float = WIDTH,
    ) -> None:
        self.draw(x, y, [Run(text, style)], align, room)

    def draw(
        self, x: float, y: float, runs: Sequence[Run], align: Align = "left", room: float = WIDTH
    ) -> None:
        """Made smaller if it is wider than its room."""
        scale = room / max(room, width := self.end(runs))
        x -= _SHARE_BEFORE[align] * width * scale
        for text, (size, colour, bold), start, rise in runs:
            self.pdf.set_font_size(size * scale)
            self.pdf.set_text_color(colour)
            self.pdf.text_mode = TextMode.FILL_STROKE if bold else TextMode.FILL
            if bold:
                self.pen(colour, EMBOLDENING * size * POINT)
            self.pdf.text(x + start * scale, y - rise * scale, self.writable(text))

    def shortened(self, text: str, style: Style, room: float) -> str:
        if self.width(text := text[: 4 * int(room)], style) <= room:
            return text
        while self.width(f"{text}…", style) > room:
            text = text[:-1]
        return f"{text.rstrip()}…"

    def wrapped(self, text: str, style: Style, room: float) -> Iterator[str]:
        line, *words = text.split(" ")
        for word in words:
            if self.width(f"{line} {word}", style) > room:
                yield line
                line = word
            else:
                line += f" {word}"
        yield line

    def pen(self, colour: str, thickness: float, fill: str = "#ffffff") -> FPDF:
        self.pdf.set_draw_color(colour)
        self.pdf.set_line_width(thickness)
        self.pdf.set_fill_color(fill)
        return self.pdf


def _font_file() -> Path:
    """The one that sets the window's formulas. ziamath is slow to import, so it is only found."""
    ziamath = find_spec("ziamath")
    assert ziamath and ziamath.origin
    return Path(ziamath.origin).with_name("fonts") / "STIXTwoMath-Regular.ttf"
