"""How a step's name is written in each notation: "Theta1" is Θ⁽¹⁾, w⁽²⁾ or W⁽¹⁾."""

import re
from functools import cache
from typing import NamedTuple

GREEK = {"Theta": "Θ", "delta": "δ", "Delta": "Δ", "grad": "∇"}
PLAIN, RAISED = "0123456789()T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ᵀ"
SHAPED_LIKE_THETA = ("Theta", "Delta", "grad")

# Suffixes that change the symbol: G⁽²⁾ with its bias row, and Θ with its bias column set to 0.
MARKS = {("G", "_bias"): "₊", ("Theta", "_0"): "₀", ("grad", "_0"): "₀"}

_RAISE = str.maketrans(PLAIN, RAISED)
_NAME = re.compile(r"([A-Za-z]+)(\d*)(_b\b|_b(?=_))?(_[a-z0]+)?(\.?T)?")


class Name(NamedTuple):
    """The pieces of "Theta1_b_new". The part "_b" is the biases, where they are kept apart."""

    stem: str
    layer: str
    part: str
    suffix: str
    turned: str

    @classmethod
    @cache
    def of(cls, operand: str) -> Name:
        pieces = _NAME.fullmatch(operand)
        assert pieces, operand
        return cls(*pieces.groups(""))


class Notation(NamedTuple):
    """`weights` is the letter for Θ without its biases, whose layer number is `shift` higher."""

    title: str
    weights: str = ""
    shift: int = 0
    in_rows: bool = False

    @property
    def has_ones(self) -> bool:
        return not self.weights

    @property
    def parts(self) -> tuple[str, ...]:
        """What Θ is split into, in the order of its columns."""
        return ("_b", "") if self.weights else ("",)

    def symbol(self, operand: str) -> str:
        name = Name.of(operand)
        stem, letter, layer = self._renamed(name)
        raised = (f"({layer})" if layer else "") + ("T" if name.turned else "")
        mark = MARKS.get((name.stem, name.suffix), "")
        return GREEK.get(stem, stem) + letter + raised.translate(_RAISE) + mark

    def variable(self, step: str) -> str:
        """The name in a line of code, which follows the symbol: ∇w⁽²⁾ is grad_w2."""
        name = Name.of(step)
        stem, letter, layer = self._renamed(name)
        return "_".join(filter(None, (stem, letter))) + layer + name.suffix + name.turned

    def _renamed(self, name: Name) -> tuple[str, str, str]:
        if not (self.weights and name.stem in SHAPED_LIKE_THETA):
            return name.stem, "", name.layer
        stem = "" if name.stem == "Theta" else name.stem
        return stem, "b" if name.part else self.weights, str(int(name.layer) + self.shift)


NOTATIONS = {
    "theta": Notation("Θ, with the biases in it"),
    "wb": Notation("w and b, examples in columns", "w", shift=1),
    "rows": Notation("W and b, examples in rows", "W", in_rows=True),
}
THETA = NOTATIONS["theta"]
