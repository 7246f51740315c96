"""Sets a formula of `nnviz.core` in the maths font, with italic variables and real scripts."""

import re
import unicodedata

from nnviz.core.notation import RAISED
from nnviz.files.export.worksheet.paper import POINT, Paper, Run, Style

SCRIPT_SIZE = 0.7
RISES = {"raised": 0.42, "lowered": -0.2}
_PIECE = re.compile(
    rf"(?P<raised>[{RAISED}]+)|(?P<lowered>[₀₊]|(?<=[Δ∇])[wWb])|[A-Za-z][A-Za-z-]+|."
)


def typeset(paper: Paper, formula: str, size: float) -> list[Run]:
    runs: list[Run] = []
    base_end = 0.0  # a superscript and a subscript both start here
    for piece in _PIECE.finditer(formula):
        if script := piece.lastgroup:
            plain = unicodedata.normalize("NFKC", piece[0])
            text = _italic(plain) if script == "lowered" else plain
            style = Style(size * SCRIPT_SIZE)
            runs.append(
                Run(text, style, base_end + 0.04 * size * POINT, RISES[script] * size * POINT)
            )
        else:
            runs.append(Run(_italic(piece[0]), Style(size), paper.end(runs)))
            base_end = paper.end(runs[-1:])
    return runs


def _italic(piece: str) -> str:
    """A Latin letter or a small Greek one, if it stands alone."""
    name = unicodedata.name(piece) if len(piece) == 1 else ""
    if not (letter := re.fullmatch(r"(?:LATIN|GREEK(?= SMALL)) (\w+) LETTER (\w+)", name)):
        return piece
    return "ℎ" if piece == "h" else unicodedata.lookup(letter.expand(r"MATHEMATICAL ITALIC \1 \2"))
