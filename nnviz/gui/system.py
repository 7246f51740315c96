"""What Qt needs from a Linux machine. Qt aborts without it, so we look first.

run.py reads this file before anything is installed, so it imports the standard library alone.
"""

import ctypes
import os
import sys

# Each library, and the Debian or Ubuntu package that has it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def missing_libraries() -> dict[str, str]:
    """With no display yet, X11 is assumed."""
    missing: dict[str, str] = {}
    if sys.platform == "linux":
        own = {"xcb": X11_LIBRARIES, "wayland": WAYLAND_LIBRARIES}.get(_platform(), {})
        for library, package in (LIBRARIES | own).items():
            try:
                ctypes.CDLL(library)
            except OSError:
                missing[library] = package
    return missing


def why_qt_cannot_start() -> str | None:
    if sys.platform != "linux":
        return None
    if missing := missing_libraries():
        return (
            f"the window needs these system libraries: {', '.join(missing)}. "
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
        )
    if _platform() == "xcb" and not os.environ.get("DISPLAY"):
        return (
            "the window needs a display, but neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "'nnviz trace' and 'nnviz train' work without one."
        )
    return None


def _platform() -> str:
    chosen = os.environ.get("QT_QPA_PLATFORM")
    return chosen or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
