"""What a lesson learns from."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.core.activations import ONE
from nnviz.core.matrix import Array
from nnviz.data.picture import Picture


@dataclass(frozen=True, eq=False)
class Examples:
    """One example per row. Pixels stay bytes, and are divided only as they are used."""

    features: Array
    targets: Array
    divisor: Array

    def __len__(self) -> int:
        return len(self.features)

    def write(self, rows: Array, X: Array, y: Array) -> None:
        """Fills X and y with these rows, in the precision of X."""
        np.divide(self.features.take(rows, 0), self.divisor, X, dtype=X.dtype)
        y[...] = self.targets.take(rows, 0)

    def first(self, count: int) -> Examples:
        return Examples(self.features[:count], self.targets[:count], self.divisor)

    def select(self, rows: Array) -> tuple[Array, Array]:
        X, y = (np.empty((len(rows), table.shape[1])) for table in (self.features, self.targets))
        self.write(rows, X, y)
        return X, y


class Dataset(ABC):
    """Its sizes are known at once. Its examples may take a moment to load."""

    count: int
    inputs: int
    outputs: int
    classes: tuple[str, ...] | None = None  # None: the targets are real numbers
    input_names: tuple[str, ...] = ()
    picture: Picture | None = None
    has_pixels = False  # whether the inputs are bytes, divided by 255
    has_test_set = False

    @abstractmethod
    def training(self) -> Examples: ...

    def test(self) -> Examples:
        """What accuracy and cost are measured on: without a test set, the training examples."""
        return self.training()

    @property
    def total(self) -> int:
        return self.count + len(self.test()) * self.has_test_set

    @cached_property
    def class_names(self) -> tuple[str, ...] | None:
        """Targets count as classes too if they are one-hot rows, or a column of zeros and ones."""
        if self.classes:
            return self.classes
        Y = self.training().targets
        if not np.isin(Y, (0, 1)).all():
            return None
        if self.outputs == 1:
            return ("0", "1")
        return tuple(map(str, range(1, self.outputs + 1))) if (Y.sum(axis=1) == 1).all() else None


class GivenData(Dataset):
    """Examples typed into a lesson, and used as they are."""

    def __init__(self, X: Array, y: Array, classes: tuple[str, ...] | None) -> None:
        self.count, self.inputs = X.shape
        self.outputs = len(classes) if classes else y.shape[1]
        self.classes = classes
        self._examples = Examples(X, y, divisor=ONE)

    def training(self) -> Examples:
        return self._examples
