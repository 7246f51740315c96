"""Imports point one way, and only the window uses Qt."""

import ast
from pathlib import Path

import pytest

import nnviz

ORDER = [
    "core",
    "mistakes",
    "data",
    "lessons",
    "checking",
    "text",
    "training",
    "files",
    "importing",
    "gui",
    "cli",
]


def imports_in(package):
    for path in (Path(nnviz.__file__).parent / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("package", ORDER)
def test_a_package_imports_only_those_below_it(package):
    imports = list(imports_in(package))
    ours = {parts[1] for parts in imports if parts[0] == "nnviz"}
    assert ours
    assert not ours & set(ORDER[ORDER.index(package) + 1 :])
    assert any(parts[0] in ("PySide6", "pyqtgraph") for parts in imports) == (package == "gui")
