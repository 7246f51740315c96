"""What a file may leave open. An option and a field in the preview both come from this table."""

import codecs
import csv
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from nnviz.core.errors import InputError, OpenQuestion, SettingError
from nnviz.data.picture import PIXEL_ORDERS
from nnviz.lessons.settings import SETTINGS, Setting, between, choice_of, quoted

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
NO_IMAGE = "none"


def _names_from(text: str) -> list[str]:
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])


def _names(value: Any) -> tuple[str, ...]:
    names = [value] if isinstance(value, str | int) else value
    if not (isinstance(names, list | tuple) and all(str(name).strip() for name in names)):
        raise InputError(f"must be names with commas between them, not {quoted(value)}.")
    return tuple(str(name).strip() for name in names)


def _encoding(value: Any) -> str:
    try:
        b"\n\n\n\n".decode(value, "replace")
    except LookupError, TypeError, ValueError:
        raise InputError(f"must name an encoding, such as cp1251, not {quoted(value)}.") from None
    return codecs.lookup(value).name


def _list_of(title: str, help: str) -> Setting:
    return Setting(title, help, _names, _names_from)


DATA_CHOICES = {
    "label": _list_of("Label", "The column to learn: its name, or its number from 1"),
    "features": _list_of("Features", "The columns to learn from"),
    "leave_out": _list_of("Leave out", "Columns not to learn from"),
    "task": choice_of(
        "Labels are", "Classes to tell apart, or numbers to predict", ("classes", "numbers")
    ),
    "class_names": _list_of("Class names", "Other names for the classes. Two alike are merged."),
    "label_copy": choice_of(
        "Copy of the label",
        "Whether a column that repeats the label is a feature",
        ("drop", "keep"),
    ),
    "shared_rows": choice_of(
        "Shared rows",
        "For a row that is in several files: use it once, for testing if it is a test row; or "
        "keep every copy",
        ("once", "keep"),
    ),
    "one_hot_order": choice_of(
        "One-hot inputs",
        "In their column’s place; last, as pandas.get_dummies has them; or first",
        ("in-place", "last", "first"),
    ),
    "text_order": choice_of(
        "Order of texts",
        "As nnviz sorts them (a2, a10, B), or as pandas and scikit-learn do (B, a10, a2)",
        ("natural", "ascii"),
    ),
    "missing": choice_of(
        "Rows with gaps",
        "Leave them out, or fill each gap with the training mean",
        ("drop", "fill"),
    ),
    "scaling": choice_of(
        "Scaling",
        "Mean 0 and deviation 1; from 0 to 1; divided by 255; or as they are",
        ("standard", "range", "pixels", "none"),
    ),
    "targets": choice_of("Targets", "Scaled like the inputs, or as they are", ("scaled", "raw")),
    "test_share": Setting("Test share", "The part kept for testing", partial(between, 0, 0.9)),
    "split_seed": replace(SETTINGS["seed"], title="Split seed", help="Fixes the shuffled split"),
    "pixel_order": choice_of(
        "Pixel order", "Row by row, or column by column as in MATLAB", (*PIXEL_ORDERS, NO_IMAGE)
    ),
}
LAYOUT_CHOICES = {
    "sheet": Setting("Sheet", "The name of the sheet that has the data", str, str),
    "examples": choice_of(
        "Examples", "Whether each is a row or a column of X", ("rows", "columns")
    ),
    "na": choice_of(
        "NA among texts", "A missing value, or a text like any other", ("missing", "text")
    ),
    "separator": choice_of("Separator", "What stands between two cells", tuple(SEPARATORS)),
    "decimal": choice_of("Decimal mark", "As in 2.5, or as in 2,5", ("point", "comma")),
    "header": choice_of("Header", "Whether the first row names the columns", ("yes", "no")),
    "spellings": choice_of(
        "Like spellings", "Whether “Yes”, “yes” and “yes.” are one text", ("merge", "keep")
    ),
    "encoding": Setting("Encoding", "How the text is stored, such as cp1251", _encoding, str),
}
WEIGHT_CHOICES = {
    "weight_order": choice_of(
        "Weight order",
        "Whether each unit’s weights lie in a row or in a column",
        ("rows", "columns"),
    ),
    "layer_order": _list_of("Layer order", "The weight matrices, from the input to the output"),
    "bias_position": choice_of(
        "Bias position", "Where a unit’s bias lies among its weights", ("first", "last")
    ),
    "digit_order": choice_of(
        "First output", "The digit of the first output. After 1 to 9 comes 0.", ("0", "1")
    ),
}
OWN_CHOICES = DATA_CHOICES | LAYOUT_CHOICES | WEIGHT_CHOICES
CHOICES = {key: SETTINGS[key] for key in ("layers", "hidden", "output")} | OWN_CHOICES


class Choices:
    """Of one reading. `in_force` has each that mattered, whether it was given or found out.

    `options` has the values of a choice that depend on the file, and `used_arrays` the names of
    the arrays that were read as weights or data.
    """

    def __init__(self, given: Mapping[str, object]) -> None:
        self.given = given
        self.in_force: dict[str, Any] = {}
        self.notes: list[str] = []
        self.options: dict[str, list[str]] = {}
        self.used_arrays: set[str] = set()

    def take(self, key: str, otherwise: Any) -> Any:
        self.in_force[key] = otherwise
        if key in self.given:
            check = CHOICES[key].check
            assert check
            try:
                self.in_force[key] = check(self.given[key])
            except InputError as error:
                raise SettingError(key, str(error)) from None
        return self.in_force[key]

    def ask(self, key: str, question: str) -> Any:
        if (answer := self.take(key, None)) is None:
            raise OpenQuestion(key, question)
        return answer

    def include(self, other: Choices) -> None:
        self.in_force |= other.in_force
        self.notes += other.notes
        self.options |= other.options
        self.used_arrays |= other.used_arrays

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
