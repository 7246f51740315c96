"""Reads a lesson file. docs/lessons.md describes the format."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nnviz import lessons
from nnviz.core.errors import InputError, suggestion, within
from nnviz.core.notation import NOTATIONS
from nnviz.core.separate_biases import in_notation
from nnviz.data.dataset import Dataset, GivenData
from nnviz.files.content import hash_content, read_content
from nnviz.files.data_fields import read_data
from nnviz.files.document import CONTROLS, END, MOST_PINS, START, Document
from nnviz.files.json_values import Fields, fields_of, list_of, read_json, text_of
from nnviz.files.lesson_fields import LESSON_KEYS, are_equal, read_batch, read_lesson
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.settings import is_number, one_of, quoted

FORMAT = 1
MAX_BYTES = 500_000_000
TAB_KEYS = ("step_tab", "train_tab")
KEYS = ("format", *LESSON_KEYS, "notation", "step", "hide", "batch", *TAB_KEYS, "runs", "data_sets")
OTHER_NAMES = {
    "alpha": "eta",
    "learning_rate": "eta",
    "lr": "eta",
    "weights": "theta",
    "activation": "hidden",
    "loss": "cost",
    "labels": "y",
}


def open_lesson(name: str) -> Lesson:
    return open_document(name).lesson


def parse_lesson(fields: object, default_title: str = "Untitled") -> Lesson:
    return parse_document(fields, default_title).lesson


def open_document(name: str) -> Document:
    """A built-in lesson by its name, or else a lesson file by its path."""
    with within(name):
        path = lesson_path(name)
        content = read_content(path, MAX_BYTES)
        return replace(
            parse_document(read_json(content), path.stem), file_digest=hash_content(content)
        )


def lesson_path(name: str) -> Path:
    if name in lessons.BUILT_IN:
        return Path(lessons.__file__).with_name(f"{name}.json")
    if not os.path.lexists(name):
        raise InputError(f"no such file or built-in lesson. {suggestion(name, lessons.BUILT_IN)}")
    return Path(name)


def parse_document(fields: object, default_title: str = "Untitled") -> Document:
    if not isinstance(fields, dict):
        raise InputError('a lesson is a JSON object, such as {"format": 1, "theta": …}.')
    _check_keys(fields)
    reader = _Lessons(_data_sets(fields), default_title)
    lesson, in_train = reader.read(fields), "step_tab" in fields
    other: Lesson | str | None = None
    for key in fields.keys() & TAB_KEYS:
        with within(key):
            is_name = isinstance(fields[key], str)
            other = one_of(lessons.BUILT_IN, fields[key]) if is_name else reader.nested(fields[key])
    stepped = other if in_train and other else lesson
    if isinstance(stepped, str):
        stepped = open_lesson(stepped)
    with within("batch"):
        batch = read_batch(fields["batch"], stepped) if "batch" in fields else None
    with within("notation"):
        notation = one_of(tuple(NOTATIONS), fields["notation"]) if "notation" in fields else None
    step, hide = _step(fields, stepped, notation), _hidden(fields)
    document = Document(lesson, batch, notation, step, hide, in_train, other)
    return _with_runs(document, fields, reader) if "runs" in fields else document


def check_key(key: str, known: Sequence[str] = KEYS) -> None:
    if key not in known:
        hint = suggestion(OTHER_NAMES.get(key.lower(), key), known)
        raise InputError(f"{quoted(key)} is not a key of a lesson. {hint}")


class _Lessons:
    """Those of one file share what they have in common, by which runs are seen to be comparable."""

    def __init__(self, data_sets: Sequence[Dataset], default_title: str) -> None:
        self._data_sets, self._default_title = data_sets, default_title
        self._read: list[Lesson] = []

    def nested(self, value: object) -> Lesson:
        return self.read(fields_of(value, LESSON_KEYS))

    def read(self, fields: Fields) -> Lesson:
        lesson = read_lesson(fields, self._default_title, self._data_sets)
        for earlier in self._read:
            if lesson.theta and earlier.theta and are_equal(lesson.theta, earlier.theta):
                lesson = replace(lesson, theta=earlier.theta)
            if _have_same_examples(lesson.data, earlier.data):
                lesson = replace(lesson, data=earlier.data)
        self._read.append(lesson)
        return lesson


def _have_same_examples(one: Dataset, other: Dataset) -> bool:
    if not (isinstance(one, GivenData) and isinstance(other, GivenData)):
        return False
    ours, theirs = ([each.features, each.targets] for each in (one.training(), other.training()))
    return one.classes == other.classes and are_equal(ours, theirs)


def _check_keys(fields: Fields) -> None:
    version = fields.get("format", FORMAT)
    if is_number(version) and version > FORMAT:
        raise InputError(f"format: {version} needs a newer nnviz; this one reads format {FORMAT}.")
    for key in fields:
        check_key(key)
    if fields.get("format") != FORMAT:
        raise InputError(f'format: a lesson must say "format": {FORMAT}, a number without quotes.')
    if fields.keys() >= set(TAB_KEYS):
        raise InputError("step_tab, train_tab: give one. The lesson itself is in the other tab.")


def _data_sets(fields: Fields) -> list[Dataset]:
    data_sets = []
    for number, each in enumerate(list_of(fields, "data_sets", dict), 1):
        with within(f"data_sets, number {number}"):
            data_sets.append(read_data(each))
    return data_sets


def _step(fields: Fields, lesson: Lesson, notation: str | None) -> str:
    if "step" not in fields:
        return START
    operations = in_notation(lesson.backprop, NOTATIONS[notation or "theta"]).operations(1)
    name = text_of(fields, "step")
    with within("step"):
        return one_of((START, *(each.name for each in operations), END), name)


def _hidden(fields: Fields) -> tuple[str, ...]:
    names = list_of(fields, "hide", str)
    with within("hide"):
        return tuple(one_of(tuple(CONTROLS), name) for name in names)


def _with_runs(document: Document, fields: Fields, reader: _Lessons) -> Document:
    from nnviz.files.run_fields import RUN_KEYS, read_run  # it brings in all of training

    runs = []
    for number, each in enumerate(list_of(fields, "runs", dict), 1):
        with within(f"runs, number {number}"):
            if number > MOST_PINS:
                raise InputError(f"at most {MOST_PINS} runs can be pinned.")
            fields_of(each, RUN_KEYS, required=("lesson", "curves"))
            runs.append(read_run(each, reader.nested(each["lesson"])))
    return replace(document, runs=runs)
