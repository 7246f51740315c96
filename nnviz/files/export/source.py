"""What a starter and a worked script share: the language, the opening lines and the data."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nnviz.core.errors import InputError
from nnviz.core.trace import Trace
from nnviz.files.copied import Copied
from nnviz.files.export.givens import class_numbers, given_matrices, scalars
from nnviz.files.saving import write_file
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import Labels


class Language(NamedTuple):
    comment: str
    end: str
    blank: str
    penalty: str
    answers: str


NUMPY = Language("#", "", "None", "lam", "answers.npz")
OCTAVE = Language("%", ";", "[]", "lambda", "answers.mat")
LANGUAGES = {".py": NUMPY, ".m": OCTAVE}


def language_of(path: Path) -> Language:
    if (ending := path.suffix.lower()) not in LANGUAGES:
        raise InputError(f"{path}: a starter's name ends in .py for NumPy, or in .m for Octave.")
    return LANGUAGES[ending]


def write_source(path: Path, lines: Iterable[str]) -> None:
    text = "\n".join(lines) + "\n"
    if _hides_what_it_needs(path, text):
        raise InputError(
            f"{path}: a script of this name would hide the {path.stem} that it needs to run. "
            f"Give another name, such as my_{path.name}."
        )
    write_file(path, text.encode())


def opening(
    lesson: Lesson,
    trace: Trace,
    language: Language,
    advice: str,
    python_imports: Sequence[str] = (),
) -> Iterator[str]:
    note, network = language.comment, lesson.network
    functions = f"Hidden units: {network.hidden}. " * (network.depth > 2)
    yield f"{note} Backpropagation for one mini-batch of the lesson: {_one_line(lesson.title)}"
    yield f"{note} {functions}Outputs: {network.output}. Cost: {network.cost}."
    if network.cost == "quadratic":
        yield f"{note} One example's cost C is half the sum of its squared misses."
    yield f"{note} J is the mean of C, plus lambda / (2 n) times the sum of the squared weights."
    yield f"{note} Biases are not penalised{', and are frozen' * trace.backprop.frozen_biases}."
    yield f"{note} {advice}"
    if language is NUMPY:
        yield from ("", *python_imports, "import numpy as np")
    yield ""
    yield from _given(lesson, trace, language)


def ascii_times(text: str) -> str:
    return text.replace("×", "x")


def _given(lesson: Lesson, trace: Trace, language: Language) -> Iterator[str]:
    note, end = language.comment, language.end
    for name, value, meaning in scalars(lesson, trace, language.penalty):
        yield f"{name} = {value!r}{end}  {note} {meaning}"
    if classes := lesson.data.classes:
        numbers = class_numbers(classes)
        names = "" if classes == tuple(map(str, numbers)) else f": {_one_line(', '.join(classes))}"
        array = f"np.array({numbers})" if language is NUMPY else str(numbers)
        yield f"classes = {array}{end}  {note} each output's label{names}"
    for name, values in given_matrices(lesson, trace).items():
        meaning = ascii_times(Labels(lesson).meaning(trace.matrices[name].axes))
        yield from ("", f"{note} {'the labels' if name == 'y' and classes else meaning}")
        copied = Copied(values, variable=trace.backprop.notation.variable(name))
        yield copied.as_numpy() if language is NUMPY else copied.as_matlab()


def _one_line(text: str) -> str:
    """A user's text must not end its comment, nor declare the file's encoding."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return re.sub("coding([:=])", r"coding \1", printable)


def _hides_what_it_needs(path: Path, text: str) -> bool:
    """Both languages look in the script's own folder first."""
    if language_of(path) is OCTAVE:
        return path.stem in re.findall(r"([a-z]\w*)\(", re.sub("%.*", "", text))
    # NumPy is loaded here too, and so is every standard module that it imports.
    return path.stem in sys.modules and path.stem in {"numpy", *sys.stdlib_module_names}
