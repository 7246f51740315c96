"""Symbols, numbers and a user's own words, in LaTeX."""

import re

from nnviz.core.notation import PLAIN, RAISED

UNRAISE = str.maketrans(RAISED, PLAIN)
_PIECE = re.compile(
    rf"(?P<raised>[{RAISED}]+)|(?P<of>(?<=[Δ∇])[wWb])|(?P<word>[A-Za-z][A-Za-z-]+)"
    r"|[\d.]+(e−?\d+)?|."
)
_SYMBOLS = {
    "Θ": r"\Theta ",
    "Δ": r"\Delta ",
    "∇": r"\nabla ",
    "Σ": r"\Sigma ",
    "δ": r"\delta ",
    "σ": r"\sigma ",
    "η": r"\eta ",
    "λ": r"\lambda ",
    "ε": r"\varepsilon ",
    "∂": r"\partial ",
    "′": r"^{\prime}",
    "₊": "_{+}",
    "₀": "_{0}",
    ":": r"\text{:}",
}
_ESCAPES = {each: f"\\{each}" for each in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def latex_formula(formula: str) -> str:
    """From the plain Unicode of `nnviz.core`, such as Θ⁽¹⁾ a⁽¹⁾ᵀ."""
    return r"\, ".join(_PIECE.sub(_piece, word) for word in formula.split(" "))


def latex_number(written: str) -> str:
    """From a number as the screen has it, such as −1.2e−5."""
    words = {"nan": r"\text{NaN}", "inf": r"\infty", "−": "-"}
    plain = re.sub("|".join(words), lambda word: words[word[0]], written)
    return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", plain)


def latex_text(text: str) -> str:
    escaped = (_ESCAPES.get(each, each if each.isprintable() else " ") for each in text)
    return rf"\text{{{''.join(escaped)}}}"


def _piece(piece: re.Match[str]) -> str:
    if piece["raised"]:
        return "^{" + piece[0].translate(UNRAISE).replace("T", r"\mathsf{T}") + "}"
    if piece["of"]:
        return f"_{{{piece[0]}}}"
    if piece["word"] or piece[0][0].isdecimal():
        return rf"\text{{{piece[0]}}}"
    return _SYMBOLS.get(piece[0], piece[0])
