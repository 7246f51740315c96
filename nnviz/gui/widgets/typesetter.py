"""From LaTeX to SVG. Loading ziamath and setting the first screen would double the time to start,
so what it has set is kept in the user's cache folder.
"""

from functools import cache

from PySide6.QtCore import QSettings, QStandardPaths

from nnviz import __version__

EM = 100
MOST_KEPT = 400  # the file is read whole at each start


def typeset(latex: str) -> str:
    key = latex.encode().hex()
    if (kept := str(_kept().value(key, ""))).startswith("<svg"):
        return kept
    svg = _typeset_anew(latex)
    if len(_kept().childKeys()) < MOST_KEPT:
        _kept().setValue(key, svg)
    return svg


def _typeset_anew(latex: str) -> str:
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws only fragments of SVG 2
    return Latex(latex, size=EM).svg()


@cache
def _kept() -> QSettings:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericCacheLocation)
    return QSettings(f"{folder}/nnviz/formulas-{__version__}.ini", QSettings.Format.IniFormat)
