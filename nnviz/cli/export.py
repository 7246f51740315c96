"""`nnviz export`."""

from dataclasses import replace
from pathlib import Path

from nnviz.cli.terminal import print_text
from nnviz.files.document import Document
from nnviz.files.export import export
from nnviz.files.export.starter import answers_beside
from nnviz.files.lesson_writer import save_document


def print_export(
    document: Document, notation: str, path: Path, starter: bool, variants: int
) -> int:
    if path.suffix.lower() == ".json" and not (starter or variants):
        batch = document.batch if document.in_train else document.mini_batch()
        save_document(path, replace(document.in_notation(notation), batch=batch))
        written = [path]
    else:
        written = export(document.mini_batch(), path, notation, starter, variants)
    if starter:
        print_text(
            f"Fill in {path} and run it. Then check the {answers_beside(path).name} that it saves."
        )
    else:
        lessons = f", and the lessons {written[1]} to {written[-1].name}" if written[2:] else ""
        print_text(
            f"Wrote {' and '.join(map(str, written)) if len(written) < 3 else path}{lessons}."
        )
    return 0
