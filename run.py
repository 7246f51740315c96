#!/usr/bin/env python3
"""Installs nnviz into .venv and runs it. `python3 run.py test` runs the tests instead."""

import os
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from platform import python_version

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: object) -> None:
    if subprocess.call([str(word) for word in command]):
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def install_system_packages() -> None:
    missing = runpy.run_path(str(ROOT / "nnviz/gui/system.py"))["missing_libraries"]()
    if not find_spec("ensurepip"):
        missing["Python's venv module"] = "python3-venv"
    if not missing or sys.platform == "win32":
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        print(f"Please install these with your package manager: {', '.join(missing)}", flush=True)
        return
    packages = " ".join(missing.values())
    print(f"Installing system packages: {packages}", flush=True)
    apt = "DEBIAN_FRONTEND=noninteractive apt-get -qq"
    script = f"{apt} update; {apt} install -y --no-install-recommends {packages}"
    # A learner may have no right to sudo, and only the window needs Qt's libraries.
    if subprocess.call([*sudo, "sh", "-c", script]):
        print(f"Please ask an administrator to install: {packages}", flush=True)


def is_venv_current() -> bool:
    """Return whether VENV was created by this minor version of Python."""
    config = VENV / "pyvenv.cfg"
    return config.exists() and "= {}.{}.".format(*sys.version_info) in config.read_text()


def install(extras: str) -> None:
    """Only if the requirements have changed, so that later starts are quick and work offline."""
    stamp = VENV / f"installed{extras}.txt"
    requirements = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if not (PYTHON.exists() and stamp.exists() and stamp.read_bytes() == requirements):
        print(f"Installing nnviz into {VENV}. The first time takes a minute or so.", flush=True)
        # Without --clear, venv keeps the interpreter that the environment was created with.
        run(sys.executable, "-m", "venv", *([] if is_venv_current() else ["--clear"]), VENV)
        pip = PYTHON, "-m", "pip", "install", "--quiet"
        run(*pip, "--editable", f"{ROOT}{extras}")
        # numba has no wheel for some Pythons and machines, and nnviz is whole without it.
        if subprocess.call(
            [*map(str, pip), "--only-binary", "numba,llvmlite", "--editable", f"{ROOT}[fast]"]
        ):
            print("numba could not be installed, so there is no compiled engine.", flush=True)
        run(PYTHON, "-m", "compileall", "-q", ROOT / "nnviz")  # pip skips this for a folder
        stamp.write_bytes(requirements)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 15):
        sys.exit(f"nnviz needs Python 3.15 or later, but this is Python {python_version()}.")
    testing = words[:1] == ["test"]
    install_system_packages()
    install("[dev]" if testing else "")
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n2", *words[1:]], cwd=ROOT)
    # -P keeps a learner's own random.py or numpy.py, in the current folder, from being imported.
    return subprocess.call([str(PYTHON), "-P", "-m", "nnviz", *words])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
