"""Reads one of a learner's matrices as a step, under the choices made so far for the file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nnviz.checking.answer import Answer, Reading
from nnviz.checking.names import Meaning, Part, Spelling, get_numbering, letter_of
from nnviz.core.matrix import Array
from nnviz.core.notation import Name
from nnviz.core.trace import Trace

# What a file may do otherwise than the pass does. The first of each is the plainest.
CONVENTIONS: dict[str, tuple[Any, ...]] = {
    "rows": (False, True),
    "order": ("F", "C"),
    "divided": ((), ("Delta",), ("G", "delta", "Delta")),
}


class Unsettled(Exception):
    """A name needs a choice that has not been made yet."""

    def __init__(self, key: str, options: tuple[Any, ...]) -> None:
        self.key, self.options = key, options


class Reader:
    """`blank` is the answer before it has a step. `offsets` are the options of each numbering."""

    def __init__(
        self,
        trace: Trace,
        choices: dict[str, Any],
        offsets: Mapping[str, tuple[int, ...]],
        blank: Answer,
    ) -> None:
        self._trace, self._choices, self._offsets = trace, choices, offsets
        self._blank, self._values = blank, blank.values

    def read(self, spelling: Spelling) -> Reading:
        meanings = {meaning.step: meaning for meaning in spelling.meanings}
        meaning = meanings[self._choose(f"meaning of {spelling.family}", tuple(meanings))]
        answers = [
            replace(self._scaled(answer), is_reinterpreted=meaning != spelling.meanings[0])
            for answer in self._answers(spelling, meaning)
        ]
        if self._may_be_unrelated(spelling) and not all(answer.fits for answer in answers):
            answers = []
        if answers and all(map(self._is_given, answers)):
            return Reading([], [self._blank.name], self._choices)
        return Reading(answers, [], self._choices)

    def _may_be_unrelated(self, spelling: Spelling) -> bool:
        """A vector `costs` is usually a history, and a number d1 or s2 a size or a sum."""
        if spelling.style in ("d", "g", "s") and self._values.size == 1:
            return True
        is_vector = 1 in self._values.shape and not self._blank.defect
        return spelling.is_vague and (spelling.style != "costs" or is_vector)

    def _choose(self, key: str, options: tuple[Any, ...] = ()) -> Any:
        options = options or CONVENTIONS[key]
        if len(options) > 1 and key not in self._choices:
            raise Unsettled(key, options)
        return self._choices.get(key, options[0])

    def _answers(self, spelling: Spelling, meaning: Meaning) -> list[Answer]:
        gaps = self._trace.backprop.gaps
        if spelling.layer is not None:
            numbering = get_numbering(spelling, meaning)
            layer = spelling.layer + self._choose(numbering, self._offsets[numbering])
        elif meaning.is_like_theta and len(gaps) > 1:
            return [] if meaning.part else self._unrolled(meaning)
        else:
            layer = 1 if meaning.is_like_theta else gaps[-1] + 1
        step = meaning.step.format(layer)
        if step not in self._trace.matrices or (step == "Y" and self._holds_labels()):
            return []
        return [
            self._like_theta(step, meaning.part, letter_of(spelling.style))
            if meaning.is_like_theta
            else self._per_example(step)
        ]

    def _holds_labels(self) -> bool:
        values = self._values
        is_vector = 1 in values.shape and values.size == self._trace.m
        is_one_hot = np.isin(values, (0, 1)).all() and values.sum() == 1
        are_labels = self._blank.is_real and (values == values.round()).all() and not is_one_hot
        return bool(self._trace.backprop.labelled and is_vector and are_labels)

    def _per_example(self, step: str) -> Answer:
        trace, values, name = self._trace, self._values, Name.of(step)
        if step == "J":
            return replace(self._blank, step=step, fits=values.size == 1)
        units = trace.backprop.network.sizes[int(name.layer or 0) - 1]
        has_bias_unit = 0 < int(name.layer or 0) < trace.backprop.network.depth
        counts = (units, units + 1) if has_bias_unit else (units,)
        is_turned = self._is_in_rows(step, values)
        values, how = values.T if is_turned else values, []
        if 1 in values.shape and (values.size in counts or units == 1):
            # A vector reads the same either way.
            is_row = units == 1 and values.size == trace.m
            values = values.reshape((1, -1) if is_row else (-1, 1))
        last_example = values.shape[1] == 1 < trace.m and len(values) in counts and units > 1
        fits = len(values) in counts and (last_example or values.shape[1] == trace.m)
        has_bias = len(values) == units + 1 if fits else values.size == (units + 1) * trace.m
        lacks_ones = name.layer == "1" and fits and not has_bias
        if name.layer == "1":
            if lacks_ones:
                values = np.vstack([np.ones(values.shape[1]), values])
                how.append("without its ones")
        elif has_bias_unit and name.stem in ("a", "G"):
            with_bias = has_bias or (not fits and name.suffix)
            step = f"{name.stem}{name.layer}{'_bias' if with_bias else ''}"
        elif has_bias and fits:
            if not np.isfinite(values[0]).all():
                return replace(self._blank, step=step, defect="has a bias entry that is not finite")
            values = values[1:]
            how.append("its bias entry left out")
        if last_example:
            how.append("for the last example alone, as a loop leaves it")
        return replace(
            self._blank,
            step=step,
            values=values,
            fits=fits,
            last_example=last_example,
            lacks_ones=lacks_ones,
            is_turned=is_turned,
            how=tuple(how),
        )

    def _is_in_rows(self, step: str, values: Array) -> bool:
        """The inputs and the targets come in rows, so a learner may turn them late or never."""
        if 1 in values.shape:
            return False
        in_rows = bool(self._choose("rows"))
        if step == "Y":
            return in_rows != self._says_yes(f"{self._blank.name} as Y")
        if step == "a1":
            return not self._says_yes("a1")
        if step == "a1T":
            return in_rows and self._says_yes("a1T")
        return in_rows

    def _says_yes(self, what: str) -> bool:
        return bool(self._choose(what, (False, True)))

    def _like_theta(self, step: str, part: Part, letter: str) -> Answer:
        values, (rows, columns) = self._values, self._trace[step].shape
        answer = replace(self._blank, step=step, part=part)
        if part == "biases":
            if values.size == 1 < rows:
                how = ("one number for all the biases",)
                return replace(answer, values=np.full((rows, 1), values.item()), fits=True, how=how)
            values = values.reshape(-1, 1) if 1 in values.shape else values
            return replace(answer, values=values, fits=values.shape == (rows, 1))
        widths = [width for width in (columns, columns - 1) if values.size == rows * width]
        if 1 in values.shape and widths:
            is_unrolled = 1 not in (rows, widths[0])
            order: Any = self._choose("order") if is_unrolled else "C"
            values = values.reshape((rows, -1), order=order)
            answer = replace(answer, how=_unrolling(order) * is_unrolled)
        elif self._says_yes(f"{letter} turned"):
            values, answer = values.T, replace(answer, is_turned=True, how=("inputs × units",))
        is_bare = values.shape[1] == columns - 1 or (bool(widths) and widths[0] < columns)
        fits = values.shape == (rows, columns - is_bare)
        return replace(answer, values=values, part="weights" if is_bare else "", fits=fits)

    def _unrolled(self, meaning: Meaning) -> list[Answer]:
        steps = [meaning.step.format(gap) for gap in self._trace.backprop.gaps]
        right = [self._trace[step].shape for step in steps]
        with_bias_rows = [(rows + 1, columns) for rows, columns in right[:-1]] + right[-1:]
        for shapes in (right, with_bias_rows):
            ends = np.cumsum([rows * columns for rows, columns in shapes])
            if 1 in self._values.shape and self._values.size == ends[-1]:
                order = self._choose("order")
                answer = replace(self._blank, fits=shapes is right, how=_unrolling(order))
                pieces = np.split(self._values.ravel(), ends[:-1])
                return [
                    replace(answer, step=step, values=piece.reshape(shape, order=order))
                    for step, piece, shape in zip(steps, pieces, shapes, strict=True)
                ]
        how = (f"unrolled, it should have {sum(r * c for r, c in right):,} numbers",)
        return [replace(self._blank, step=steps[0], how=how)]

    def _scaled(self, answer: Answer) -> Answer:
        stem, m = Name.of(answer.step).stem, self._trace.m
        if m > 1 and stem in CONVENTIONS["divided"][-1] and stem in self._choose("divided"):
            is_output_G = answer.step == f"G{self._trace.backprop.network.depth}"
            if is_output_G and not self._says_yes("the output's G divided"):
                return answer
            return replace(answer, factor=1 / m, how=(*answer.how, "already divided by m"))
        return answer

    def _is_given(self, answer: Answer) -> bool:
        """Theta1 and W1 may be the weights before the update, as Theta1_new may not."""
        if answer.says_new or answer.defect or not (answer.fits and answer.step.endswith("_new")):
            return False
        given = answer.before_update(self._trace)
        same = abs(answer.values - given) <= answer.precision.unit(given) * 0.51
        # Many solutions set the biases to 0 in place, to leave them out of the penalty.
        has_zeroed_biases = not (answer.part or answer.values[:, 0].any())
        return bool(same[:, has_zeroed_biases:].all())


def _unrolling(order: str) -> tuple[str, ...]:
    return (f"unrolled {'column by column' if order == 'F' else 'row by row'}",)
