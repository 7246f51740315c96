"""Decides which files may be written, and writes them atomically."""

import os
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nnviz.core.errors import InputError
from nnviz.text.numbers import listed

DESCRIPTOR_DIRECTORY = Path("/proc/self/fd")


class OutputExistsError(InputError):
    """Output files exist, and the user has not agreed to replace them."""

    def __init__(self, paths: Sequence[Path]) -> None:
        verb = "exists" if len(paths) == 1 else "exist"
        super().__init__(f"{listed(list(map(str, paths)), most=4)} already {verb}.")


def validate_output_paths(
    paths: Sequence[Path], input_paths: Collection[Path], overwrite: bool
) -> None:
    """Raise if one of `paths` is among `input_paths`, or exists while `overwrite` is false."""
    for path in paths:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path} must be a file in a directory that exists.")
        if any(_is_same_file(path, input_path) for input_path in input_paths):
            raise InputError(f"{path} is an input file, so it is not replaced. Give another name.")
    if not overwrite and (existing := list(filter(os.path.lexists, paths))):
        raise OutputExistsError(existing)


def write_file(path: Path, content: bytes) -> None:
    write_files({path: content})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each path's content. No existing file is replaced until all content is on disk."""
    with ExitStack() as stack:
        for path, content in contents.items():
            stack.enter_context(_stage_file(path, content))


def _is_same_file(path: Path, other_path: Path) -> bool:
    """Compare inodes, because links and case-insensitive file systems give a file several names."""
    try:
        return path.samefile(other_path)
    except OSError:
        return False


@contextmanager
def _stage_file(path: Path, content: bytes) -> Iterator[None]:
    """Write `content` to a temporary file, which becomes `path` if the block succeeds."""
    try:
        target = Path(os.path.realpath(path))  # a symbolic link stays a link
        named_path = target.with_name(f"nnviz-{os.urandom(6).hex()}.tmp")
        with ExitStack() as cleanup:
            temporary_path = _create_anonymous_file(target.parent, cleanup) or named_path
            cleanup.callback(named_path.unlink, missing_ok=True)
            temporary_path.write_bytes(content)
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())  # or a power failure could leave both files incomplete
            if target.exists():
                target.open("rb+").close()  # a read-only file is not replaced
                shutil.copymode(target, temporary_path)
            yield
            if temporary_path != named_path:
                os.link(temporary_path, named_path, follow_symlinks=True)
            named_path.replace(target)
    except OSError as error:
        may_be_open = sys.platform == "win32" and isinstance(error, PermissionError)
        hint = " If another program has it open, close it there." if may_be_open else ""
        raise InputError(f"cannot write {path}: {error.strerror}.{hint}") from None


def _create_anonymous_file(directory: Path, cleanup: ExitStack) -> Path | None:
    """Return a file in `directory` that ends with the process, or None if unsupported."""
    if sys.platform == "linux" and DESCRIPTOR_DIRECTORY.is_dir():
        with suppress(OSError):
            descriptor = os.open(directory, os.O_TMPFILE | os.O_RDWR, 0o666)
            cleanup.callback(os.close, descriptor)
            return DESCRIPTOR_DIRECTORY / str(descriptor)
    return None
