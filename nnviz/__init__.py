"""Forward and backward propagation, shown as the matrix operations they are."""

from nnviz.api import Steps, check, show, trace
from nnviz.core.errors import InputError

__version__ = "0.1.0.dev0"
__all__ = ["InputError", "Steps", "check", "show", "trace"]
