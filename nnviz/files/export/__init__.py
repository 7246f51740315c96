"""Writes a mini-batch as a lesson, a script, a file of matrices or a worksheet, by the ending."""

from pathlib import Path

from nnviz.checking.judge import refuse_too_large
from nnviz.core.errors import InputError, suggestion
from nnviz.core.notation import NOTATIONS
from nnviz.files.export.arrays import write_matrices
from nnviz.files.export.script import write_script
from nnviz.files.export.source import LANGUAGES, language_of
from nnviz.files.export.starter import write_starter
from nnviz.files.lesson_writer import save_lesson
from nnviz.lessons.mini_batch import MiniBatch

ENDINGS = {
    ".json": "Lesson file",
    ".py": "NumPy script",
    ".m": "Octave script",
    ".npz": "NumPy matrices",
    ".mat": "Octave matrices",
    ".pdf": "Worksheet with answer key",
}
MAX_VARIANTS = 100


def export(
    batch: MiniBatch, path: Path, notation: str = "theta", starter: bool = False, variants: int = 0
) -> list[Path]:
    """Write `batch` to `path`, replacing any existing file. Return the paths written."""
    ending, paths = path.suffix.lower(), list_output_paths(path, starter, variants)
    if notation not in NOTATIONS:
        raise InputError(f"notation: cannot be {notation}. {suggestion(notation, NOTATIONS)}")
    if ending == ".pdf":
        from nnviz.files.export.worksheet import write_worksheet  # slow to import

        write_worksheet(path, batch, notation, variant_paths=paths[1:])
    elif ending == ".json":
        save_lesson(path, batch, notation)
    elif starter:
        write_starter(path, batch, NOTATIONS[notation])
    else:
        refuse_too_large(batch, f"an export to {ending}")
        write = write_script if ending in LANGUAGES else write_matrices
        write(path, batch, NOTATIONS[notation])
    return paths


def list_output_paths(path: Path, starter: bool = False, variants: int = 0) -> list[Path]:
    """Validate the options, and return `path` followed by each variant's lesson file."""
    ending = path.suffix.lower()
    if starter:
        language_of(path)
    if ending not in ENDINGS:
        choices = ", ".join(f"{each} ({purpose})" for each, purpose in ENDINGS.items())
        raise InputError(f"{path}: the name must end in one of {choices}.")
    if variants and ending != ".pdf":
        raise InputError(f"variants: are for a worksheet, whose name ends in .pdf, not {path}.")
    if not 0 <= variants <= MAX_VARIANTS:
        raise InputError(f"variants: can be from 1 to {MAX_VARIANTS}, not {variants:,}.")
    return [path, *(path.with_name(f"{path.stem}-{n}.json") for n in range(1, variants + 1))]
