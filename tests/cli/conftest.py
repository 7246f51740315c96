import json

import pytest

from nnviz.cli import main


@pytest.fixture
def nnviz(capsys, tmp_path):
    """Runs the command, and returns its status, output and errors. A dict becomes a file."""

    def run(*words):
        path = tmp_path / "lesson.json"
        for word in words:
            if isinstance(word, dict):
                path.write_text(json.dumps(word))
        status = main([str(path if isinstance(word, dict) else word) for word in words])
        return status, *capsys.readouterr()

    return run
