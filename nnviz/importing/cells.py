"""Numbers as people write them in a table."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from nnviz.text.control_characters import remove_control_characters

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", "?")
NO_NUMBER = ("-", "–", ".")  # gaps among numbers, but among texts "-" may stand beside "+"
_MISSING = {word.casefold() for word in MISSING}
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u2060\ufeff]")
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_UNITS = re.compile(r"^[$€£¥]\s*|(?<=^-)[$€£¥]|\s*[%$€£¥]$")
_NEGATIVE = re.compile(r"^\((.*)\)$|^(.*\d)-$")  # as accountants write it
_FORM = r"[+-]?(?=\D?\d)([1-9]\d{{0,2}}([{0}]\d{{3}})+([{1}]\d*)?|\d*([{1}]\d*)?([eE][+-]?\d+)?)"
_SIGNS = {"point": (",", "."), "comma": (".", ",")}  # for thousands, and for decimals
_FORMS = {mark: re.compile(_FORM.format(*signs), re.ASCII) for mark, signs in _SIGNS.items()}


def is_na_word(text: str) -> bool:
    """Return whether `text` marks a gap, but could be a name too, as NA and null could."""
    return text.isalpha() and is_missing(text)


def normalize_text(text: str) -> str:
    """Return `text` without invisible characters, and with single spaces between its words."""
    return " ".join(normalize("NFC", remove_control_characters(_INVISIBLE.sub("", text))).split())


def is_missing(text: str) -> bool:
    return text.strip().casefold() in _MISSING


@lru_cache(maxsize=4096)
def readings(text: str) -> dict[str, float]:
    """Its value by each decimal mark that it could have: "1,234" has two, and "cat" none."""
    text = _NEGATIVE.sub(r"-\1\2", normalize("NFKC", text).strip().replace("−", "-"))
    text = _GROUPING.sub("", _UNITS.sub("", text))
    return {
        mark: float(text.replace(thousands, "").replace(decimal, "."))
        for mark, (thousands, decimal) in _SIGNS.items()
        if _FORMS[mark].fullmatch(text)
    }


def is_ambiguous(text: str) -> bool:
    return len(set(readings(text).values())) > 1


def certain_marks(texts: Iterable[str]) -> set[str]:
    return {mark for text in texts if len(readings(text)) == 1 for mark in readings(text)}
