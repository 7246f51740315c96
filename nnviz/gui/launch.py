"""Opens the window in a process of its own, for `nnviz.show`.

There, Qt cannot clash with a notebook's event loop, and the training workers do not run the
caller's script again as they start.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from threading import Thread

from nnviz.core.errors import InputError
from nnviz.files.document import Document
from nnviz.gui.system import why_qt_cannot_start


def launch(document: Document, notation: str, wait: bool) -> None:
    if problem := why_qt_cannot_start():
        raise InputError(problem)
    # This copy of nnviz, but not the script's folder, where a learner may keep a random.py.
    folders = (*os.environ.get("PYTHONPATH", "").split(os.pathsep), str(Path(__file__).parents[2]))
    same_modules = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
    command = [sys.executable, "-P", "-m", __name__]
    window = subprocess.Popen(command, stdin=subprocess.PIPE, env=same_modules)
    assert window.stdin
    with window.stdin:
        pickle.dump((document, notation), window.stdin)
    if not wait:
        Thread(target=window.wait, daemon=True).start()
    elif window.wait():
        raise subprocess.CalledProcessError(window.returncode, command)


if __name__ == "__main__":
    from nnviz.gui.app import run_app
    from nnviz.importing.sources import Sources

    document, notation = pickle.load(sys.stdin.buffer)  # from `launch`, never from a file
    sys.exit(run_app(Sources(documents={f"./{document.lesson.title}": document}), notation, {}))
