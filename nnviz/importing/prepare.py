"""Makes a table into examples: whole rows, classes, a split, one-hot text and scaled numbers."""

import math
from collections.abc import Sequence

import numpy as np

from nnviz.core.errors import InputError, SettingError, within
from nnviz.core.matrix import Array
from nnviz.data.dataset import Examples
from nnviz.data.own import OwnData
from nnviz.importing.choices import Choices
from nnviz.importing.inputs import OpenedWeights, count_inputs, make_inputs, scaled
from nnviz.importing.label import find_label, find_task
from nnviz.importing.leakage import drop_shared_rows
from nnviz.importing.names import part_of
from nnviz.importing.roles import ask_about_na, find_features
from nnviz.importing.table import MAX_CLASSES, Column, Table, places_text
from nnviz.text.numbers import counted, listed

TRUTHS = ["False", "True"]  # which are 0 and 1 as places too
TEST_SHARE = 0.2
FEWEST_TO_SPLIT = 10


def prepare(table: Table, choices: Choices, weights: OpenedWeights | None = None) -> OwnData:
    """Return the examples of `table`. Any `weights` may have been trained on them already."""
    label = find_label(table, choices)
    features = find_features(table, label, choices)
    ask_about_na(label, features, choices)
    if weights and weights.is_optional and count_inputs(features) != weights.input_count:
        weights = None
    if weights:
        label, features = _order_texts(label, features, choices)
    rows = _whole_rows(table, label, features, choices)
    rows = drop_shared_rows(table, features, rows, choices)
    task = find_task(label, weights.output_count if weights else None, choices)
    classes, y = _targets(label, task, rows, choices)
    # Rows that are split off now are no test of weights that may have seen them.
    usual = 0 if weights or len(rows) < FEWEST_TO_SPLIT else TEST_SHARE
    order, count = _split(table, rows, y[:, 0] if classes else np.zeros(len(rows)), usual, choices)
    with within(table.name):
        inputs = make_inputs(table, features, rows[order], count, choices, weights)
    y = y[order]
    are_measures = not (classes or np.isin(y, (0, 1)).all())
    if are_measures and inputs.scaling in ("standard", "range"):
        y = _scaled_targets(y, count, inputs.scaling, choices, bool(weights))
    training, test = (
        Examples(inputs.X[part], y[part], inputs.divisor) for part in np.s_[:count, count:]
    )
    return OwnData(table.name, training, test or None, classes, inputs.names, inputs.picture)


def _order_texts(
    label: list[Column], features: list[Column], choices: Choices
) -> tuple[list[Column], list[Column]]:
    """Return `label` and `features` with their texts in the order that the weights expect."""
    unsorted = [
        column for column in (*label, *features) if sorted(column.texts) != list(column.texts)
    ]
    if not unsorted:
        return label, features
    name, texts = unsorted[0].name, unsorted[0].texts
    question = (
        f"When these weights were trained, was {name} in the natural order "
        f"({listed(texts, most=4)}) or by character code ({listed(sorted(texts), most=4)})?"
    )
    if choices.ask("text_order", question) == "natural":
        return label, features
    copies = {column: column.sort_texts_by_code() for column in unsorted}
    return [copies.get(column, column) for column in label], [
        copies.get(column, column) for column in features
    ]


def _whole_rows(
    table: Table, label: Sequence[Column], features: Sequence[Column], choices: Choices
) -> Array:
    gappy = [column for column in features if column.usable is not None]
    fills = bool(gappy) and choices.take("missing", "drop") == "fill"
    kept = np.ones(len(table), bool)
    for why, columns, is_bad in (
        ("with something other than a number in", [*label, *gappy], np.isinf),
        ("with no value for", label if fills else [*label, *gappy], np.isnan),
    ):
        bad = {column.name: is_bad(column.values) & kept for column in columns}
        rows = np.flatnonzero(np.any(list(bad.values()), axis=0))
        if len(rows):
            kept[rows] = False
            names = listed([name for name, own in bad.items() if own.any()], "or")
            places = places_text(list(map(table.place_of, rows.tolist())))
            choices.note(f"Left out: {counted(len(rows), 'row')} {why} {names} ({places}).")
    if not kept.any():
        raise InputError(f"{table.name}: no row is whole. {' '.join(choices.notes)}")
    if fills:
        choices.note("A gap gets the mean of the training examples, or in text a one-hot row of 0.")
    return np.flatnonzero(kept)


def _targets(
    label: Sequence[Column], task: str, rows: Array, choices: Choices
) -> tuple[tuple[str, ...] | None, Array]:
    column = label[0]
    if task == "numbers":
        for each in label:
            if each.texts and list(map(str.title, each.texts)) != TRUTHS:
                raise SettingError(
                    "task", f"{each.name} holds text, so it cannot be predicted as numbers."
                )
        return None, np.column_stack([each.values[rows] for each in label]).astype(float)
    found, places = np.unique(column.values[rows], return_inverse=True)
    if len(label) > 1 or len(found) > MAX_CLASSES:
        raise SettingError(
            "label", f"classes need one column with at most {MAX_CLASSES:,} different values."
        )
    own = tuple(map(column.text_of, found.tolist()))
    if lost := list(map(column.text_of, np.setdiff1d(column.known, found).tolist())):
        choices.note(f"With no row left: class {listed(lost)}.")
    names = choices.take("class_names", own)
    if len(names) != len(own):
        raise SettingError("class_names", f"needs {len(own)} names, for {listed(own)} in turn.")
    classes = {name: place for place, name in enumerate(dict.fromkeys(names))}
    y = np.array([classes[name] for name in names], np.uint8 if len(own) < 256 else float)[places]
    _note_odd_classes(list(classes), np.bincount(y.astype(int)), choices)
    return tuple(classes), y[:, np.newaxis]


def _scaled_targets(
    y: Array, count: int, scaling: str, choices: Choices, for_weights: bool
) -> Array:
    question = "Were the targets scaled too when these weights were trained?"
    targets = choices.ask("targets", question) if for_weights else choices.take("targets", "scaled")
    if targets == "raw":
        return y
    choices.note("The targets are scaled in the same way.")
    return np.column_stack([scaled(each, count, scaling) for each in y.T])


def _note_odd_classes(classes: list[str], counts: Array, choices: Choices) -> None:
    if len(classes) == 1:
        choices.note("There is only one class, so there is nothing to tell apart.")
    elif counts.max() > 1 and (lone := [n for n, c in zip(classes, counts, strict=True) if c == 1]):
        choices.note(f"With only one example: class {listed(lone)}.")


def _split(
    table: Table, rows: Array, classes: Array, usual_share: float, choices: Choices
) -> tuple[Array, int]:
    """An order of the rows, and how many come before the test set."""
    seed = choices.take("split_seed", 1)
    order = np.random.default_rng([seed, 2]).permutation(len(rows))
    is_test = None if table.is_test is None else table.is_test[rows][order]
    if is_test is not None and "test_share" not in choices.given and not is_test.all():
        choices.in_force["test_share"] = round(float(is_test.mean()), 3)
        how = "as the files have them"
        validation = [name for name, _ in table.parts if part_of(name) == "val"]
        if validation and any(part_of(name) == "test" for name, _ in table.parts):
            how += f", with {listed(validation)} among the first"
    else:
        share = choices.take("test_share", float(usual_share))
        is_test = _evenly_chosen(
            classes[order], min(math.ceil(share * len(rows) - 0.5), len(rows) - 1)
        )
        how = f"shuffled with seed {seed}"
    if not is_test.any():  # in the file's order, the matrices match those of a learner's own code
        choices.note("There is no test set: all are trained on, in the order of the file.")
        return np.arange(len(rows)), len(rows)
    count = int((~is_test).sum())
    choices.note(f"{count:,} to train on and {len(rows) - count:,} to test, {how}.")
    return order[np.argsort(is_test, kind="stable")], count


def _evenly_chosen(classes: Array, wanted: int) -> Array:
    """About the same share of each class, and a class's only example last of all."""
    sizes = np.bincount(classes := classes.astype(int))
    by_class = np.argsort(classes, kind="stable")
    ranks = np.empty(len(classes))
    ranks[by_class] = np.arange(len(classes)) - (sizes.cumsum() - sizes).repeat(sizes)
    shares = np.where(sizes[classes] > 1, (ranks + 0.5) / sizes[classes], 1)
    chosen = np.zeros(len(classes), bool)
    chosen[np.argsort(shares, kind="stable")[:wanted]] = True
    return chosen
