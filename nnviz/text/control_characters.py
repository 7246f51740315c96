"""Keeps a file's text from sending commands to the terminal."""

import re

# Color codes whole, then any control character but white space, then the bidirectional overrides.
_CONTROLS = re.compile(
    r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]"
)
_LINE_BREAKS = re.compile(r"[\r\v\f\x85]")


def remove_control_characters(text: str) -> str:
    """Return `text` with only tabs and line feeds as control characters."""
    return _LINE_BREAKS.sub(" ", _CONTROLS.sub("", text))
