"""Writes a PDF of sheets with blanks and then their answer keys, with each variant's lesson."""

from collections.abc import Sequence
from pathlib import Path

from nnviz.core.errors import InputError
from nnviz.core.notation import NOTATIONS
from nnviz.files.document import Document
from nnviz.files.export.variants import variants_of
from nnviz.files.export.worksheet.pages import Sheet, draw_key, draw_sheet
from nnviz.files.export.worksheet.paper import Paper
from nnviz.files.lesson_writer import serialize_document
from nnviz.files.saving import write_files
from nnviz.lessons.mini_batch import MiniBatch
from nnviz.text.numbers import counted

MAX_EXAMPLES, MAX_UNITS, MAX_LAYERS = 10, 10, 6


def write_worksheet(
    path: Path, batch: MiniBatch, notation: str, variant_paths: Sequence[Path]
) -> None:
    _refuse_too_large_for_paper(batch)
    title, chosen = batch.lesson.title, NOTATIONS[notation]
    lessons = dict(zip(variant_paths, variants_of(batch), strict=False))
    sheets = [
        Sheet(title, each.lesson, each.trace(chosen), number, file.name)
        for number, (file, each) in enumerate(lessons.items(), 1)
    ] or [Sheet(title, batch.lesson, batch.trace(chosen))]
    contents = {
        variant_path: serialize_document(Document(variant.lesson, variant, notation))
        for variant_path, variant in lessons.items()
    }
    write_files(contents | {path: _pdf(sheets)})


def _pdf(sheets: list[Sheet]) -> bytes:
    paper = Paper()
    pages = [draw_sheet(paper, sheet) for sheet in sheets]
    for sheet, its_pages in zip(sheets, pages, strict=True):
        draw_key(paper, sheet, its_pages)
    return bytes(paper.pdf.output())


def _refuse_too_large_for_paper(batch: MiniBatch) -> None:
    sizes, m = batch.lesson.network.sizes, len(batch.X)
    if m > MAX_EXAMPLES or max(sizes) > MAX_UNITS or len(sizes) > MAX_LAYERS:
        raise InputError(
            f"a {'-'.join(map(str, sizes))} network with {counted(m, 'example')} is too large for "
            f"paper. A worksheet fits up to {MAX_LAYERS} layers of {MAX_UNITS} units, inputs "
            f"included, and a batch size of up to {MAX_EXAMPLES}."
        )
