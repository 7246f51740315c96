"""The compiled engine: the same maths with no interpreter between the steps. It needs numba."""

from importlib.util import find_spec

HOW_TO_GET = 'The compiled engine needs numba. In the folder of nnviz, run: pip install ".[fast]"'


def is_installed() -> bool:
    return find_spec("numba") is not None
