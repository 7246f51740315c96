"""Binds operations to buffers once, so that running them is only a list of NumPy calls."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from nnviz.core.backprop import Backprop
from nnviz.core.kinds.moves import PrependOnes, View
from nnviz.core.matrix import Array, base_name, look_up
from nnviz.core.operation import Operation, needed_for
from nnviz.data.dataset import Examples

FEWEST_SCALED_WHOLE = 8

Call = Callable[[], object]


class Program:
    """Buffers for `width` examples, around weights that it shares with its owner."""

    def __init__(
        self,
        backprop: Backprop,
        operations: Sequence[Operation],
        theta: Sequence[Array],
        width: int,
    ) -> None:
        self._operations = operations
        axes = backprop.axes(operations, width)
        self.buffers = backprop.split(theta)

        def allocate(name: str) -> Array:
            if name not in self.buffers:
                self.buffers[name] = np.ones(axes[name].shape, theta[0].dtype)
            return self.buffers[name]

        # An operand is computed straight into its place beside the ones, which never change.
        in_place = set()
        self._X_with_ones: Array | None = None
        for operation in operations:
            kind, operand = operation.kind, operation.operands[0]
            if isinstance(kind, PrependOnes) and operand == base_name(operand):
                self.buffers[operand] = kind.after_ones(allocate(operation.name))
                in_place.add(operation.name)
                if operand == "X" and not kind.as_row:
                    self._X_with_ones = self.buffers[operation.name]
        self.X, self.y = allocate("X"), allocate("y")

        self._calls: dict[str, Call] = {}
        for operation in operations:
            inputs = [look_up(self.buffers, name) for name in operation.inputs]
            if isinstance(operation.kind, View):
                self.buffers[operation.name] = operation.kind.view(*inputs)
            elif operation.name not in in_place:
                out = allocate(operation.name)
                self._calls[operation.name] = partial(operation.kind.compute, out, *inputs)

    def load(self, examples: Examples, rows: Array) -> None:
        """Pixels are scaled together with their ones, because one unbroken run is far quicker."""
        if (whole := self._X_with_ones) is None or len(rows) < FEWEST_SCALED_WHOLE:
            examples.write(rows, self.X, self.y)
            return
        self.X[...], self.y[...] = examples.features.take(rows, 0), examples.targets.take(rows, 0)
        if (divisor := float(examples.divisor)) != 1:
            np.multiply(whole, 1 / divisor, whole)
            whole[:, 0] = 1

    def operands(self, name: str) -> tuple[str, ...]:
        return next(each.operands for each in self._operations if each.name == name)

    def calls(self, wanted: Iterable[str], given: Iterable[str] = ()) -> list[Call]:
        """What to run for the wanted results, once those that are `given` have been computed."""
        done = {operation.name for operation in needed_for(given, self._operations)}
        names = (operation.name for operation in needed_for(wanted, self._operations))
        return [self._calls[name] for name in names if name in self._calls and name not in done]
