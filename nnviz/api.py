"""`nnviz.trace`, `nnviz.check` and `nnviz.show`. docs/python.md describes them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nnviz.core.code import Code
from nnviz.core.errors import InputError, suggestion, within
from nnviz.core.matrix import Array
from nnviz.core.notation import NOTATIONS
from nnviz.core.trace import Trace
from nnviz.files.document import Document
from nnviz.files.lesson_file import FORMAT, KEYS, check_key, parse_document
from nnviz.importing.choices import CHOICES
from nnviz.importing.opening import open_files
from nnviz.lessons.settings import SETTINGS, one_of
lazy from nnviz.files.answers import as_answers, read_answer_values
lazy from nnviz.gui.launch import launch
lazy from nnviz.marking import mark
lazy from nnviz.text.report import Report

Name = str | os.PathLike[str]
LessonSource = Name | list[Name] | Mapping[str, Any] | None


class Steps(Mapping[str, Array]):
    """Each step's matrix by its name, in the order of the pass. The arrays are the caller's own.

    `grad` and `theta_after` are shaped like Θ in every notation.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._operations = {operation.name: operation for operation in trace.operations}
        self.J, self.J_after = trace.J, trace.after.J
        self.grad = [matrix.copy() for matrix in trace.grad]
        self.theta_after = [matrix.copy() for matrix in trace.theta_after]

    def __getitem__(self, name: str) -> Array:
        return self._trace[self._known(name)].copy()

    def __iter__(self) -> Iterator[str]:
        return iter(self._operations)

    def __len__(self) -> int:
        return len(self._operations)

    def __repr__(self) -> str:
        return f"<nnviz.Steps, J = {self.J:.6g}: {', '.join(self)}>"

    def formula(self, name: str) -> str:
        return self._trace.formula(self._operations[self._known(name)])

    def code(self, name: str) -> Code:
        """The step's line, as `.numpy` and `.octave`."""
        return self._trace.code(self._operations[self._known(name)])

    def _known(self, name: str) -> str:
        if name not in self._operations:
            raise KeyError(
                f"{name} is not a step of this pass. {suggestion(str(name), list(self))}"
            )
        return name


def trace(lesson: LessonSource = None, *, notation: str | None = None, **fields: Any) -> Steps:
    """Runs the first mini-batch of a lesson, or of plain arrays.

    trace("forward", eta=1)["z2"]
    trace("flowers.csv", label="species").J
    trace(theta=[Theta1, Theta2], X=X, Y=Y, cost="quadratic", lambda_=0.1).grad
    """
    document = _document(lesson, fields)
    return Steps(document.mini_batch().trace(NOTATIONS[_notation(notation, document)]))


def check(
    lesson: LessonSource,
    answers: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    /,
    *,
    require: str | Iterable[str] = (),
    notation: str | None = None,
    **named: Any,
) -> Report:
    """Judges your own matrices for a lesson's first mini-batch, and names the mistake in them.

    check("forward", J=J, dW1=dW1, db1=db1)
    check({"theta": [Theta1, Theta2], "X": X, "Y": Y}, "answers.npz", require="gradients")
    """
    document = _document(lesson, {})
    if isinstance(answers, str | os.PathLike):
        answers = read_answer_values(Path(answers))
    elif not (answers is None or isinstance(answers, Mapping)):
        raise InputError('give each answer by name, as in check("forward", grad1=my_gradient).')
    # A keyword that repeats a name is a second value for it, so both are kept.
    values = {**(answers or {})}
    repeated = {name: named.pop(name) for name in named.keys() & values.keys()}
    values |= named | ({"keyword arguments": repeated} if repeated else {})
    required = [require] if isinstance(require, str) else list(require or ())
    taught = NOTATIONS[_notation(notation, document)]
    return mark(document.mini_batch(), as_answers(values), taught, required)


def show(
    lesson: LessonSource = None, *, notation: str | None = None, wait: bool = True, **fields: Any
) -> None:
    """Opens the window on what `trace` would run. With `wait`, returns once it is closed."""
    document = _document(lesson, fields)
    document.mini_batch().trace()  # an overflow is the caller's to see
    launch(document, _notation(notation, document), wait)


def _notation(name: str | None, document: Document) -> str:
    with within("notation"):
        return one_of(tuple(NOTATIONS), name or document.notation or "theta")


def _document(source: LessonSource, given: Mapping[str, Any]) -> Document:
    fields = {key.removesuffix("_"): _plain(value) for key, value in given.items()}
    if source is None or isinstance(source, Mapping):
        own = {key: _plain(value) for key, value in (source or {}).items()}
        return parse_document({"format": FORMAT, **own, **fields}, "Your arrays")
    paths = source if isinstance(source, list | tuple) else [source]
    if not (paths and all(isinstance(each, str | os.PathLike) for each in paths)):
        raise InputError("give arrays by name, as in trace(theta=[Theta1, Theta2], X=X, Y=Y).")
    for key in fields.keys() - SETTINGS.keys() - CHOICES.keys():
        check_key(key, [*KEYS, *CHOICES])
        raise InputError(f"{key}: a named lesson brings its own. Give a lesson, or arrays.")
    return open_files([os.fspath(each) for each in paths], fields).document


def _plain(value: Any) -> Any:
    """As JSON would have it, so that arrays meet the same checks as a file. Matrices stay whole."""
    if isinstance(value, list | tuple | range):
        return [_plain(each) for each in value]
    if not hasattr(value, "__array__"):
        return value
    array = np.asarray(value)
    if array.ndim == 2 and array.dtype.kind in "biuf":
        return array
    return _plain(list(array)) if array.ndim > 2 else array.tolist()
