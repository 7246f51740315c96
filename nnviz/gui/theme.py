"""Colours and fonts. Blue is positive and orange negative, everywhere."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.core.matrix import Array
from nnviz.gui.preferences import recall, remember

HERE = Path(__file__).parent
TEXT_SIZE = 13


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    border: str
    text: str
    muted: str
    waiting: str
    faint: str
    accent: str
    accent_wash: str
    on_accent: str
    positive: str
    negative: str
    loop: str
    compiled: str
    error: str
    pins: tuple[str, ...]  # unlike each other and the engines, also to colour-blind eyes


LIGHT = Theme(
    window="#f3f4f8",
    card="#ffffff",
    border="#dde0e8",
    text="#171c2a",
    muted="#5d667a",
    waiting="#757e92",
    faint="#a3aaba",
    accent="#4f46e5",
    accent_wash="#ebeafe",
    on_accent="#ffffff",
    positive="#2273c9",
    negative="#e27814",
    loop="#c2410c",
    compiled="#0d8577",
    error="#b91c1c",
    pins=("#af4bc8", "#64007d", "#641900", "#964b32", "#1900af", "#7d4b4b"),
)
DARK = Theme(
    window="#12141b",
    card="#1c1f2a",
    border="#323747",
    text="#e9ebf2",
    muted="#a0a8ba",
    waiting="#858da1",
    faint="#626a7e",
    accent="#948fff",
    accent_wash="#2e2d55",
    on_accent="#12141b",
    positive="#3d8fe8",
    negative="#e8862a",
    loop="#fb8f5e",
    compiled="#3ecfbc",
    error="#ff9191",
    pins=("#e1c800", "#af7d00", "#fa327d", "#4b96c8", "#96e196", "#faaffa"),
)
THEMES = {"light": LIGHT, "dark": DARK}

_current = LIGHT


def current() -> Theme:
    return _current


def toggle() -> None:
    name = "dark" if _current is LIGHT else "light"
    remember("theme", name)
    apply(THEMES[name])


def apply_preferred() -> None:
    """The system's, until the user has chosen."""
    is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply(THEMES[recall("theme", THEMES, "dark" if is_dark else "light")])


def apply(theme: Theme) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    _current = theme
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.card),
        ((role.Highlight, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    app.setFont(font(TEXT_SIZE))
    app.setStyleSheet(Template(sheet("style.qss")).substitute(asdict(theme), here=HERE.as_posix()))


def sheet(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def magnification(widget: QWidget) -> float:
    """Above 1 only while presenting. For a widget with no text size of its own."""
    return widget.font().pixelSize() / TEXT_SIZE


@cache
def _family() -> str:
    """Our own font, so that text fits alike on every machine."""
    for path in (HERE / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"


@cache
def font(pixels: int, bold: bool = False, aligned_digits: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    if aligned_digits:
        result.setFeature(QFont.Tag("tnum"), 1)
    return result


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def sign_colour(value: float) -> str:
    return _current.negative if value < 0 else _current.positive if value else _current.muted


def signed_colours(values: Array, limit: float, behind_text: bool = False) -> Array:
    """An RGB number for each value, from grey at 0 to full blue or orange at ±limit."""
    shares = np.clip(np.where(np.isnan(values), 0, values) / (limit or 1), -1, 1)
    steps: Array = np.rint(shares * 255).astype(np.intp) + 255
    return _signed_scale(_current, behind_text).take(steps)


def signed_image(values: Array, limit: float, pale: bool = False) -> QImage:
    return _image(signed_colours(values, limit, pale))


def ink_image(pixels: Array, colour: str = "") -> QImage:
    """Values from 0 to 1, as ink on clear paper."""
    opacity = np.rint(np.clip(pixels, 0, 1) * 255).astype(np.uint32)
    return _image(opacity << 24 | QColor(colour or _current.text).rgb() & 0xFFFFFF)


def _image(argb: Array) -> QImage:
    rows, columns = argb.shape
    return QImage(argb.tobytes(), columns, rows, QImage.Format.Format_ARGB32).copy()


@cache
def _signed_scale(theme: Theme, behind_text: bool) -> Array:
    def channels(colour: str) -> Array:
        return np.array(list(bytes.fromhex(colour[1:])), float)

    shares = np.linspace(-1, 1, 511)[:, np.newaxis]
    full = np.where(shares < 0, channels(theme.negative), channels(theme.positive))
    paper = (channels(theme.card) * 3 + channels(theme.border)) / 4
    # The power keeps small values visible beside one large one.
    strength = abs(shares) ** 0.75 * (0.58 if behind_text else 1)
    red, green, blue = np.rint(paper + (full - paper) * strength).astype(np.uint32).T
    scale: Array = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    return scale
