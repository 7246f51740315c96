"""Prints text that may quote a user's file."""

import sys

from nnviz.text.control_characters import remove_control_characters


def print_text(text: str) -> None:
    print(remove_control_characters(text))


def print_message(message: str) -> None:
    """Print a note or an error on standard error."""
    if sys.stderr:  # print would otherwise mix it into standard output
        print(f"nnviz: {remove_control_characters(message)}", file=sys.stderr, flush=True)
