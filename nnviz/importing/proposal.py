"""The lesson that some files make, with all that was understood on the way to it."""

from collections.abc import Mapping
from dataclasses import dataclass

from nnviz.checking.judge import MAX_CHECKED
from nnviz.checking.names import lambda_in
from nnviz.core.errors import InputError, within
from nnviz.core.matrix import Array
from nnviz.data.own import OwnData
from nnviz.importing.array_table import array_table, list_example_names, names_examples
from nnviz.importing.choices import LAYOUT_CHOICES, Choices
from nnviz.importing.inputs import OpenedWeights
from nnviz.importing.layer_names import THETA, weight_names
from nnviz.importing.networks import lesson_for_data, lesson_for_weights, settings_of
from nnviz.importing.positional import POSITIONAL_NAME
from nnviz.importing.prepare import prepare
from nnviz.importing.sources import Progress, Sources
from nnviz.importing.table import Table
from nnviz.importing.text_table import read_tables
from nnviz.importing.unused_arrays import (
    NAMING_ADVICE,
    ask_about_unnamed_layers,
    ask_about_unused_layers,
    report_unused_arrays,
    select_layers,
)
from nnviz.importing.weights import read_theta, sizes_of
from nnviz.importing.workspace import with_own_biases, without_ones
from nnviz.lessons.lesson import DATA_SET_BATCH_SIZE, Lesson
from nnviz.text.numbers import listed


@dataclass(eq=False)
class Proposal:
    """Filled in as far as the `problem`, if there is one."""

    choices: Choices
    table: Table | None = None
    theta: list[Array] | None = None
    data: OwnData | None = None
    lesson: Lesson | None = None
    problem: InputError | None = None

    def settled(self) -> Lesson:
        if self.problem:
            raise self.problem
        assert self.lesson
        return self.lesson


def half_missing(sources: Sources) -> str:
    """Of an exercise's weights and data, which these files lack. Empty if they lack neither."""
    if sources.documents:
        return ""
    if not _find_weight_names(sources):
        return "weights"
    return "" if sources.tables or names_examples(sources.arrays) else "data"


def _find_weight_names(sources: Sources) -> list[str]:
    """Beside named examples, arrays are judged by shape only if positional or in another file."""
    arrays = sources.arrays
    examples = list_example_names(arrays) if names_examples(arrays) else []
    data_files = {sources.file_of_array[name] for name in examples}
    unnamed = [
        name
        for name, file in sources.file_of_array.items()
        if file not in data_files or POSITIONAL_NAME.fullmatch(name)
    ]
    # A vector with an entry for each example weights the examples, and is no network.
    example_counts = {max(arrays[name].shape) for name in examples if arrays[name].ndim}
    sample_weights = {
        name for name in arrays if name == "weights" and arrays[name].size in example_counts
    }
    return weight_names(
        {name: arrays[name] for name in arrays if name not in sample_weights}, unnamed
    )


class Importer:
    """A table is parsed again only if a choice changes its layout.

    The `base` lesson gives whatever the files lack. Weights get the data of `at_hand`, if it fits.
    """

    def __init__(
        self, sources: Sources, base: Lesson | None = None, at_hand: Lesson | None = None
    ) -> None:
        self.sources, self._base, self._at_hand = sources, base, base or at_hand
        self.name = listed([*sources.tables, *sources.array_files])
        self._parsed: tuple[Choices, Table] | None = None

    def propose(
        self, given: Mapping[str, object], progress: Progress = lambda share: None
    ) -> Proposal:
        proposal = Proposal(Choices(given))
        try:
            self._fill(proposal, progress)
        except InputError as error:
            proposal.problem = error
        return proposal

    def _fill(self, proposal: Proposal, progress: Progress) -> None:
        sources, choices, base = self.sources, proposal.choices, self._base
        choices.notes += sources.notes
        names = _find_weight_names(sources)
        if sources.arrays and "layer_order" in choices.given:
            names = select_layers(sources.arrays, choices)
        if names:
            with within(listed(sources.array_files)):
                theta = read_theta(
                    sources.arrays, names, sources.weight_order, sources.is_matlab, choices
                )
                theta = with_own_biases(theta, sources.arrays, choices)
                ask_about_unused_layers(sources.arrays, theta, choices)
                proposal.theta = theta
        elif sources.tables and sources.arrays:
            raise InputError(
                f"{self.name} are different kinds of data. Open one of them. {NAMING_ADVICE}"
            )
        if sources.tables or not names or names_examples(sources.arrays):
            proposal.table = self._table(choices, progress)
            if proposal.theta:
                proposal.table = without_ones(proposal.table, sizes_of(proposal.theta)[0], choices)
        if not names:
            ask_about_unnamed_layers(sources.arrays, choices)
        report_unused_arrays(sources, choices)
        if proposal.table:
            proposal.data = prepare(
                proposal.table, choices, self._describe_weights(proposal.theta, names)
            )
        if proposal.theta:
            said = settings_of(base) if base else {}
            if (penalty := lambda_in(sources.arrays)) is not None:
                said["lambda"] = penalty
                choices.note(f"The file has λ = {penalty:g}.")
            if proposal.data and not self._is_one_batch(proposal.theta, proposal.data, choices):
                said.setdefault("batch_size", DATA_SET_BATCH_SIZE)
            proposal.lesson = lesson_for_weights(
                listed(sources.array_files),
                proposal.theta,
                proposal.data,
                self._at_hand,
                said | sources.settings,
                choices,
            )
        else:
            assert proposal.data
            proposal.lesson = lesson_for_data(proposal.data, base, choices)

    def _describe_weights(
        self, theta: list[Array] | None, names: list[str]
    ) -> OpenedWeights | None:
        if theta:
            inputs, *_, outputs = sizes_of(theta)
            is_course_theta = not self.sources.tables and (
                self.sources.is_matlab or bool(THETA.fullmatch(names[0]))
            )
            return OpenedWeights(inputs, outputs, is_course_theta=is_course_theta)
        if self._base and self._base.theta:
            return OpenedWeights(self._base.data.inputs, self._base.data.outputs, is_optional=True)
        return None

    def _is_one_batch(self, theta: list[Array], data: OwnData, choices: Choices) -> bool:
        """Return whether `data` is small enough to be checked whole, or is whole on purpose."""
        return data.total * sum(sizes_of(theta)) <= MAX_CHECKED or "test_share" in choices.given

    def _table(self, choices: Choices, progress: Progress) -> Table:
        given = {key: value for key, value in choices.given.items() if key in LAYOUT_CHOICES}
        if self._parsed and self._parsed[0].given == given:
            layout, table = self._parsed
            choices.include(layout)
            return table
        layout = Choices(given)
        try:
            table = self._parse(layout, progress)
        finally:  # the preview shows what was understood before a question
            choices.include(layout)
        self._parsed = layout, table
        return table

    def _parse(self, choices: Choices, progress: Progress) -> Table:
        sources = self.sources
        if sources.tables:
            return read_tables(sources.tables, choices, progress)
        are_flat = all(array.ndim < 3 for array in sources.arrays.values())
        order = "columns" if sources.is_matlab and are_flat else "rows"
        with within(self.name):
            return array_table(self.name, sources.arrays, order, choices)
