"""The files that some names stand for: a folder's, and the labels beside a file of images."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from nnviz.core.errors import InputError, within
from nnviz.files.content import FORMATS
from nnviz.files.lesson_file import lesson_path
from nnviz.importing.names import part_of
from nnviz.text.numbers import listed

MOST_FILES = 64
IDX_FILE = re.compile(r"idx\d.(ubyte|int)(\.gz)?$", re.IGNORECASE)
TABLE_FILE = re.compile(r"\.(csv|tsv|data|xlsx|ods)(\.gz)?$", re.IGNORECASE)
DATA_FILE = re.compile(rf"\.(mat|npz|npy|safetensors)(\.gz)?$|{TABLE_FILE.pattern}", re.IGNORECASE)
# These are opened only so that the refusal can say how to convert them.
MODEL_FILE = re.compile(r"\.(h5|hdf5|keras|onnx|pkl|pth?)$", re.IGNORECASE)


def find_paths(names: Sequence[str]) -> tuple[dict[str, Path], list[Path]]:
    """Return the files for `names`, by what to call each, and the directory entries left out."""
    paths: dict[str, Path] = {}
    skipped: list[Path] = []
    for name in names:
        with within(name):
            if (path := lesson_path(name)).is_dir():
                entries = _list_directory(path)
                selected = _select_files(entries)
                paths |= {str(file): file for file in selected}
                skipped += [entry for entry in entries if entry not in selected]
            else:
                paths[name] = path
    paths |= {str(each): each for each in _partners(list(paths.values()))}
    if len(paths) > MOST_FILES:
        raise InputError(f"at most {MOST_FILES} files open at once, not {len(paths):,}.")
    return paths, [entry for entry in skipped if entry not in paths.values()]


def stem_of(path: Path) -> str:
    """The same whether the file is packed or not, however unpacking has renamed it."""
    return re.sub(r"(?i)(\.(npy|mat|npz))?(\.gz)?$", "", path.name).replace(".", "-")


def _list_directory(directory: Path) -> list[Path]:
    """Include the contents of raw/, where PyTorch keeps its downloads."""
    try:
        entries = [*directory.iterdir(), *directory.glob("raw/*")]
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    # Office marks an open file with one whose name starts with ~$.
    return sorted(
        entry for entry in entries if not entry.name.startswith((".", "~$")) and entry.name != "raw"
    )


def _select_files(entries: Sequence[Path]) -> list[Path]:
    for pattern in (IDX_FILE, DATA_FILE, MODEL_FILE):
        if files := [entry for entry in entries if pattern.search(entry.name) and entry.is_file()]:
            break
    else:
        raise InputError(
            f"is a directory with no data or weights directly in it. Name the files. {FORMATS}"
        )
    # A file that was unpacked beside itself counts once.
    unique = {
        (file.parent, file.name.removesuffix(".gz").replace(".", "-")): file
        for file in reversed(files)
    }
    files = sorted(unique.values())
    tables = [file.name for file in files if TABLE_FILE.search(file.name)]
    others = [name for name in tables if not part_of(name)]
    if others and (training := [name for name in tables if part_of(name) == "train"]):
        raise InputError(
            f"has {listed(others)} beside {listed(training)}, and it is not clear what they are "
            "for. Name the files to open."
        )
    return files


def _partners(paths: list[Path]) -> Iterator[Path]:
    """The labels of a lone IDX file of images lie beside it."""
    if len(paths) == 1:
        name = re.sub(r"images(.)idx3", r"labels\1idx1", paths[0].name)
        if name != paths[0].name and paths[0].with_name(name).is_file():
            yield paths[0].with_name(name)
