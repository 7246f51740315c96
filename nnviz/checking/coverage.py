"""What correct answers leave unverified: required steps, and arrays that were not read."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from nnviz.checking.answer import COLUMNS, Answer
from nnviz.checking.names import Part, spelling_of
from nnviz.checking.precision import FLOAT32
from nnviz.checking.verdict import Mark, Verdict
from nnviz.core.errors import InputError, suggestion
from nnviz.core.matrix import Array
from nnviz.core.notation import NOTATIONS, SHAPED_LIKE_THETA, Name, Notation
from nnviz.core.separate_biases import in_notation

ALL_GRADIENTS = "gradients"
PARAMETER_PARTS: tuple[Part, ...] = "weights", "biases"

type Quantity = tuple[str, str, Part]  # a stem, a layer and a part, the same in every notation
type Shape = tuple[int, ...]  # without its order or its sizes of 1


class Coverage:
    """Of the `verdict`, with steps named in the lesson's `notation`."""

    def __init__(self, verdict: Verdict, notation: Notation) -> None:
        self._verdict, self._trace, self._notation = verdict, verdict.trace, notation
        self._verified = set(self._iterate_verified(verdict.marks))

    def find_unverified(self, required: Sequence[str]) -> list[str]:
        """Return the steps in `required` that are not verified. Raise for an unknown name."""
        if not required:
            return []
        batch_marks = [mark for mark in self._verdict.marks if not mark.answer.last_example]
        verified_for_batch = set(self._iterate_verified(batch_marks))
        backprop, m = self._trace.backprop, self._trace.m
        known = dict.fromkeys(
            operation.name
            for notation in NOTATIONS.values()
            for operation in in_notation(backprop, notation).operations(m)
        )
        unverified = []
        for step in required:
            if step == ALL_GRADIENTS:
                unverified += self.unverified_gradients
            elif step not in known:
                hint = suggestion(str(step), [ALL_GRADIENTS, *known])
                raise InputError(f"require: {step} is not a step of this pass. {hint}")
            elif not verified_for_batch.issuperset(self._list_quantities(step)):
                unverified.append(step)
        return list(dict.fromkeys(unverified))

    @property
    def unverified_gradients(self) -> list[str]:
        """By step name. Frozen biases are no parameters, so their gradients are not among these."""
        backprop, steps = self._trace.backprop, []
        for layer in backprop.gaps:
            if ("grad", str(layer), "weights") not in self._verified:
                steps.append(f"grad{layer}")
                if self._notation.has_ones:
                    continue
            if not (backprop.frozen_biases or ("grad", str(layer), "biases") in self._verified):
                steps.append(f"grad{layer}_b")
        return steps

    @property
    def has_unproven_gradient(self) -> bool:
        """A verified update proves its gradient, and without a penalty so does Nielsen's sum."""
        backprop, marks = self._trace.backprop, self._verdict.marks
        is_nielsens = not backprop.penalty and any(_may_mean_gradient(m.answer) for m in marks)
        stems = ["grad", *(["Theta"] if backprop.eta else []), *(["Delta"] if is_nielsens else [])]
        parts = PARAMETER_PARTS[:1] if backprop.frozen_biases else PARAMETER_PARTS
        return any(
            self._verified.isdisjoint((stem, str(layer), part) for stem in stems)
            for layer in backprop.gaps
            for part in parts
        )

    def find_possible_answers(self, unread: Mapping[str, Array]) -> list[str]:
        """Return the names in `unread` whose arrays may be an unverified step."""
        shapes = set(self._iterate_unverified_shapes()) if self.has_unproven_gradient else set()
        return [
            name
            for name, values in unread.items()
            # The last two axes of a stack may hold a step for each layer or example.
            if not shapes.isdisjoint(map(_normalize_shape, (values.shape, values.shape[-2:])))
            or (shapes and "grad" in name.lower() and values.size > 1)
            or self._is_misshapen_step(name, values)
            if not self._is_known(values)
        ]

    def find_means_without_penalty(self) -> list[str]:
        """Return the names that are right as a mean Δ/m, but may be meant as the gradient."""
        if not (self._trace.backprop.penalty and self.has_unproven_gradient):
            return []
        answers = (mark.answer for mark in self._verdict.marks)
        return [
            answer.name
            for answer in answers
            if _may_mean_gradient(answer) and answer.factor != 1 and answer.part != "biases"
        ]

    def _is_misshapen_step(self, name: str, values: Array) -> bool:
        """Return whether the loose `name` is that of an unverified step, in this pass's sizes."""
        spelling, network = spelling_of(name), self._trace.backprop.network
        if not spelling or spelling.layer is not None or name in self._verdict.reading.superseded:
            return False
        step = spelling.meanings[0].step.format(network.depth)
        sizes = {1, self._trace.m, *network.sizes}
        return sizes.issuperset(values.shape) and self._verified.isdisjoint(
            self._list_quantities(step)
        )

    def _iterate_verified(self, marks: Sequence[Mark]) -> Iterator[Quantity]:
        for mark in marks:
            name, answer = Name.of(mark.answer.step), mark.answer
            if mark.status != "right":
                continue
            if name.stem not in SHAPED_LIKE_THETA:
                yield name.stem, name.layer, ""
                continue
            for part in [answer.part] if answer.part else PARAMETER_PARTS:
                yield name.stem, name.layer, part
                if name.stem != "Delta":
                    continue
                # With no penalty, a sum that is divided by m is the gradient.
                own, gradient = (
                    self._trace[step][:, COLUMNS[part]]
                    for step in (answer.step, f"grad{name.layer}")
                )
                if np.allclose(own * answer.factor, gradient, 1e-12, 0):
                    yield "grad", name.layer, part

    def _list_quantities(self, step: str) -> list[Quantity]:
        name = Name.of(step)
        parts: Collection[Part] = [""]
        if name.stem in SHAPED_LIKE_THETA:
            whole: Collection[Part] = PARAMETER_PARTS if self._notation.has_ones else ["weights"]
            parts = ["biases"] if name.part else whole
        return [(name.stem, name.layer, part) for part in parts]

    def _iterate_unverified_shapes(self) -> Iterator[Shape]:
        """Yield every shape in which an unverified step would be accepted."""
        network, m = self._trace.backprop.network, self._trace.m
        yield (network.weight_count,)  # all gradients, unrolled
        for operation in self._trace.operations:
            name, (rows, columns) = Name.of(operation.name), self._trace[operation.name].shape
            one_example: list[Shape] = [(rows * columns // m,)] if rows * columns > m else []
            shapes: dict[Part, list[Shape]] = {"": [(rows, columns), *one_example]}
            if name.stem in SHAPED_LIKE_THETA:
                whole: list[Shape] = [(rows, columns), (rows * columns,)]
                weights: list[Shape] = [(rows, columns - 1), (rows * (columns - 1),)]
                # A lone number is seldom a bias's gradient, unless that of its weights is there.
                is_plausible = rows > 1 or (name.stem, name.layer, "weights") in self._verified
                shapes = {
                    "weights": whole + weights,
                    "biases": [*whole, (rows,)] if is_plausible else whole,
                }
            for part, accepted in shapes.items():
                if (name.stem, name.layer, part) not in self._verified:
                    yield from map(_normalize_shape, accepted)

    def _is_known(self, values: Array) -> bool:
        """Return whether `values` are counts, a setting, a given matrix, or a verified answer."""
        is_vector = len(_normalize_shape(values.shape)) < 2
        if is_vector and (values == values.round()).all() and (values.size == 1 or np.ptp(values)):
            return True
        if values.size == 1 and float(f"{values.item().real:.1g}") == values.item():
            return True  # a setting, such as 1e-4
        backprop = self._trace.backprop
        known = [self._trace[name] for name in ("X", "a1", "Y")]
        known += [np.array([[value]]) for value in (backprop.eta, backprop.penalty)]
        for theta in self._trace.like_theta("Theta{}"):
            known += [theta[:, columns] for columns in COLUMNS.values()]
        known += [mark.as_given.answer.values for mark in self._verdict.marks]
        return any(_is_copy(values, matrix) for matrix in known)


def _may_mean_gradient(answer: Answer) -> bool:
    """Return whether `answer` is read as a sum Δ, under a name such as nabla_w that has both."""
    spelling = spelling_of(answer.name)
    return answer.step.startswith("Delta") and spelling is not None and "grad" in spelling.family


def _normalize_shape(shape: Shape) -> Shape:
    return tuple(sorted(size for size in shape if size > 1))


def _is_copy(values: Array, matrix: Array) -> bool:
    """Return whether `values` equal `matrix` or its transpose, to float32 precision."""
    return any(
        (abs(values.squeeze() - layout.squeeze()) <= FLOAT32.unit(layout).squeeze()).all()
        for layout in (matrix, matrix.T)
        if values.squeeze().shape == layout.squeeze().shape
    )
