"""Writes a lesson file, which needs no other file to open."""

from pathlib import Path

import numpy as np

from nnviz.core.errors import InputError, within
from nnviz.data.dataset import Dataset
from nnviz.data.mnist import Mnist
from nnviz.data.own import OwnData
from nnviz.data.points import Points
from nnviz.files.content import hash_content
from nnviz.files.data_fields import data_fields
from nnviz.files.document import START, Document
from nnviz.files.json_values import Fields, json_text, matrix_value
from nnviz.files.lesson_fields import are_equal
from nnviz.files.lesson_file import FORMAT, MAX_BYTES, parse_document
from nnviz.files.run_fields import run_fields
from nnviz.files.saving import write_file
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch

DataSets = list[Mnist | OwnData]  # those that the file has to describe, each once


def save_lesson(path: Path, batch: MiniBatch, notation: str = "theta") -> None:
    save_document(path, Document(batch.lesson, batch, notation))


def save_document(path: Path, document: Document) -> bytes:
    """Write `document` to `path`, and return the digest of the file's content."""
    write_file(path, content := serialize_document(document))
    return hash_content(content)


def serialize_document(document: Document) -> bytes:
    fields = document_fields(document)
    # A lone surrogate, from a file name that is not Unicode, becomes its JSON escape.
    content = f"{json_text(fields)}\n".encode(errors="backslashreplace")
    if len(content) > MAX_BYTES:
        raise InputError(
            f"this lesson would take {len(content) // 10**6:,} MB, but a lesson file opens only up "
            f"to {MAX_BYTES // 10**6} MB. Unpin some runs, or use less data."
        )
    with within("the saved lesson would not open again"):
        parse_document(fields)
    return content


def document_fields(document: Document) -> Fields:
    data_sets: DataSets = []
    other = document.other
    place = {
        "notation": document.notation,
        "step": document.step if document.step != START else None,
        "hide": list(document.hide),
    }
    lesson = _lesson_fields(document.lesson, data_sets)
    more = {
        "batch": document.batch and _batch_fields(document.batch),
        "step_tab" if document.in_train else "train_tab": (
            _lesson_fields(other, data_sets) if isinstance(other, Lesson) else other
        ),
        "runs": [
            run_fields(run, _lesson_fields(run.lesson, data_sets, with_drawn=False))
            for run in document.runs
        ],
        "data_sets": list(map(data_fields, data_sets)),
    }
    words = {"title": lesson.pop("title"), "note": lesson.pop("note")}
    return {"format": FORMAT, **_given(words | place), **lesson, **_given(more)}


def _given(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value}


def _lesson_fields(lesson: Lesson, data_sets: DataSets, with_drawn: bool = True) -> Fields:
    fields = {"title": lesson.title, "note": lesson.note, **lesson.settings}
    if lesson.theta is not None or with_drawn:
        fields["theta"] = list(map(matrix_value, lesson.start_theta()))
    return fields | _data_keys(lesson.data, data_sets)


def _data_keys(data: Dataset, data_sets: DataSets) -> Fields:
    if isinstance(data, Points) or data == Mnist():
        return {"data": data.pattern if isinstance(data, Points) else "mnist"}
    if isinstance(data, Mnist | OwnData):
        if data not in data_sets:
            data_sets.append(data)
        return {"data": data_sets.index(data) + 1}
    X, y = data.training().features, data.training().targets
    if not data.classes:
        return {"X": matrix_value(X), "Y": matrix_value(y)}
    labels = [data.classes[int(place)] for place in y.flat]
    return {"X": matrix_value(X), "y": labels, "classes": list(data.classes)}


def _batch_fields(batch: MiniBatch) -> Fields:
    """Only what the lesson's own keys leave open."""
    lesson = batch.lesson
    fields: Fields = {"number": batch.number} if batch.number > 1 else {}
    if lesson.data.has_test_set or not np.array_equal(
        batch.rows, lesson.batch_rows(batch.number, False)
    ):
        fields["rows"] = matrix_value(batch.rows[np.newaxis] + 1)
    if not are_equal(batch.theta, lesson.start_theta()):
        fields["theta"] = list(map(matrix_value, batch.theta))
    if not are_equal((batch.X, batch.y), lesson.data.training().select(batch.rows)):
        fields |= {"X": matrix_value(batch.X), "y": matrix_value(batch.y)}
    return fields
