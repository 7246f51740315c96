"""Tables for a spreadsheet, in which a user's words stay words."""

import csv
import io
import re
from collections.abc import Iterable

PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# A spreadsheet that expects another separator starts a new cell there, even inside quotes.
FORMULA_START = re.compile(r"""\A(?=\s*[=+\-@'])|(?<=[;,\t\r\n])(?=[\s"]*[=+\-@'])""")


def as_table(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Numbers keep every digit, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [as_words(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def as_words(text: str) -> str:
    """Put an apostrophe before each part of `text` that a spreadsheet could run as a formula."""
    return text if PLAIN_NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)
