"""The words for a mistake: what it is, whether it is silent, and how much harm it does."""

from nnviz.text.mistakes.harm import damage, outcome
from nnviz.text.mistakes.symptoms import silence
from nnviz.text.mistakes.wordings import WORDINGS, why_wrong

__all__ = ["WORDINGS", "damage", "outcome", "silence", "why_wrong"]
