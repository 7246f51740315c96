"""The errors that a user can cause, each with a message fit to show as it is."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

OUT_OF_MEMORY = "there is not enough memory. Use a smaller batch size, network or data set."


class InputError(ValueError):
    """Bad input. The message names the field and what would fit."""


class SettingError(InputError):
    """Bad input that one setting is to blame for, so that a form can point at its field."""

    def __init__(self, key: str, reason: str) -> None:
        super().__init__(key, reason)
        self.key, self.reason = key, reason

    def __str__(self) -> str:
        return f"{self.key}: {self.reason}"


class OpenQuestion(SettingError):
    """What a file leaves open, and would be unsafe to guess."""


@contextmanager
def within(name: str) -> Iterator[None]:
    """Names the file or the key that any bad input is in."""
    try:
        yield
    except OpenQuestion:
        raise
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def suggestion(word: str, known: Collection[str]) -> str:
    """'Did you mean "eta"?' for a near miss, and otherwise the whole list."""
    by_lower_case = {name.lower(): name for name in known}
    if word in known:
        return f'Did you mean "{word}"?'
    if close := get_close_matches(word.lower(), by_lower_case, n=1):
        return f'Did you mean "{by_lower_case[close[0]]}"?'
    return f"Choose from: {', '.join(known)}."
