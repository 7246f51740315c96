import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from nnviz import trace
from nnviz.checking.names import spelling_of
from nnviz.cli import main
from nnviz.cli.options import COMMANDS
from nnviz.files.lesson_file import KEYS, parse_lesson
from nnviz.mistakes.table import MISTAKES
from tests.samples import HEADER, LEAVES, course_weights, idx, table_text, write

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [*sorted(DOCS.parent.glob("*.md")), *sorted(DOCS.glob("*.md"))]
SHELL_LINES = [
    shlex.split(line, comments=True)
    for path in PAGES
    for block in re.findall(r"```sh(.*?)```", path.read_text("utf-8"), re.DOTALL)
    for line in re.findall(r"^nnviz (.*)", block, re.MULTILINE)
]
# Added to an example to make it quick. The last of an option wins.
SHORTENED = {"train": "--epochs 1", "sweep": "--epochs 1 --data fashion-mnist/"}


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def test_the_example_lessons_open():
    examples = re.findall(r"```json(.*?)```", page("lessons"), re.DOTALL)
    sizes = [parse_lesson(json.loads(example)).network.sizes for example in examples]
    assert sizes == [(1, 2, 1), (784, 64, 32, 10)]


def test_every_key_of_a_lesson_is_documented():
    assert [key for key in KEYS if f"`{key}`" not in page("lessons")] == []


def test_the_python_examples_run():
    exec("".join(re.findall(r"```python(.*?)```", page("checking"), re.DOTALL)), space := {})
    assert space["report"]
    exec("".join(re.findall(r"```python(.*?)```", page("python"), re.DOTALL)), space := {})
    assert space["mine"]["z2"].shape == (2, 2) and not space["report"]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """Becomes the current folder, with a small file for each that the examples read."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    write(tmp_path, table_text([[*HEADER[:-1], "species"], *LEAVES]), "penguins.csv")
    (images := tmp_path / "fashion-mnist").mkdir()
    for part, prefix, rows in (("train", "train", LEAVES[:20]), ("test", "t10k", LEAVES[20:])):
        write(tmp_path, table_text([HEADER, *rows]), f"{part}.csv")
        write(images, idx(rng.integers(256, size=(20, 28, 28))), f"{prefix}-images-idx3-ubyte")
        write(images, idx(np.arange(20) % 10), f"{prefix}-labels-idx1-ubyte")
    savemat("weights.mat", course_weights()[0])
    return tmp_path


@pytest.mark.parametrize("words", [w for w in SHELL_LINES if w[0] in COMMANDS], ids=" ".join)
def test_the_commands_that_need_no_window_run(words, readers_folder, capsys):
    command = words[0]
    if command == "check":
        np.savez(words[2], z2=trace(words[1])["z2"])
    extra = "--variants 2" if "--variants" in words else SHORTENED.get(command, "")
    status = main([*words, *extra.split()])
    printed = capsys.readouterr()
    assert status == 0, printed.err
    assert (readers_folder / words[2]).stat().st_size if command == "export" else printed.out


def test_every_command_has_an_example():
    assert set(COMMANDS) <= {words[0] for words in SHELL_LINES}


def test_every_mistake_is_listed():
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", page("mistakes"), re.MULTILINE)) == sorted(
        MISTAKES
    )


def test_every_name_in_the_table_of_names_is_understood():
    table = page("checking").split("## Names")[1].split("## ")[0]
    names = re.findall(r"`(\w+)`", table)
    assert len(names) > 20
    assert [name for name in names if not (spelling_of(name) or spelling_of(f"{name}[1]"))] == []


def test_links_lead_to_pages_and_headings_that_exist():
    for path in PAGES:
        for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
            linked = path.parent / target if target else path
            assert linked.exists(), (path.name, target)
            if heading:
                titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
                assert heading in [re.sub("['.]", "", each).replace(" ", "-") for each in titles]
