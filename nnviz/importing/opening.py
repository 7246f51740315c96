"""Opens files where nobody can be asked, so that whatever they leave open is an error."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from nnviz.core.errors import InputError, SettingError
from nnviz.files.document import Document
from nnviz.importing.choices import OWN_CHOICES
from nnviz.importing.sources import Progress, read_sources
from nnviz.lessons.settings import SETTINGS


class OpenedFiles(NamedTuple):
    """`notes` say how the files at `paths` were read."""

    document: Document
    notes: list[str]
    paths: Sequence[Path]
    has_weights: bool


def open_files(
    names: Sequence[str], given: Mapping[str, object], progress: Progress = lambda share: None
) -> OpenedFiles:
    """Open `names` as one lesson. `given` holds settings, and choices about the files."""
    sources = read_sources(names, progress)
    if len(sources.documents) > 1:
        raise InputError(f"{' and '.join(sources.documents)} are both lessons. Give one.")
    document, used, notes = next(iter(sources.documents.values()), None), set[str](), []
    if sources.has_own:
        from nnviz.importing.proposal import Importer  # which a lesson alone need not wait for

        base, notation = (document.lesson, document.notation) if document else (None, None)
        proposal = Importer(sources, base).propose(given, progress)
        document = Document(proposal.settled(), notation=notation)
        used, notes = set(proposal.choices.in_force), proposal.choices.notes
    assert document
    has_weights = document.lesson.theta is not None
    refuse_unused(given, used | SETTINGS.keys())
    document = document.changed({key: given[key] for key in given if key not in used})
    return OpenedFiles(document, notes, sources.paths, has_weights)


def refuse_unused(given: Mapping[str, object], used: set[str]) -> None:
    for key in given:
        if key in OWN_CHOICES and key not in used:
            raise SettingError(key, "has no use with what was opened.")
