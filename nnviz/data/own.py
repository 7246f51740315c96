"""A user's own data set, ready to learn from."""

from dataclasses import replace

from nnviz.core.matrix import Array
from nnviz.data.dataset import Dataset, Examples
from nnviz.data.picture import Picture

MAX_ROWS, MAX_CELLS = 2_000_000, 120_000_000


class OwnData(Dataset):
    """`name` is that of its file. The examples are already scaled, shuffled and split."""

    def __init__(
        self,
        name: str,
        training: Examples,
        test: Examples | None,
        classes: tuple[str, ...] | None,
        input_names: tuple[str, ...] = (),
        picture: Picture | None = None,
    ) -> None:
        self.name, self._training, self._test = name, training, test
        self.count, self.inputs = training.features.shape
        self.outputs = len(classes) if classes else training.targets.shape[1]
        self.classes, self.input_names, self.picture = classes, input_names, picture
        self.has_test_set = test is not None
        self.has_pixels = bool(training.divisor == 255)

    def relabelled(self, classes: tuple[str, ...] | None, targets: Array) -> OwnData:
        """`targets` has a new one for each of the present classes."""
        training, test = (
            replace(each, targets=targets[each.targets.astype(int)])
            for each in (self.training(), self.test())
        )
        kept = test if self.has_test_set else None
        return OwnData(self.name, training, kept, classes, self.input_names, self.picture)

    def training(self) -> Examples:
        return self._training

    def test(self) -> Examples:
        return self._test or self._training
