"""A network's layer sizes and functions. Its weights are plain arrays, kept apart."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnviz.core.costs import COSTS, costs_for
from nnviz.core.errors import SettingError
from nnviz.core.matrix import Array

START_NAMES = ("normal", "scaled", "zeros")

WHY_REFUSED = {
    "softmax": "each softmax output depends on every z, so δ = G ⊙ S would be false",
    "linear": "cross-entropy takes log a, and a linear output can be zero or negative",
}


@dataclass(frozen=True)
class Network:
    """Layers count from 1 (the input) to `depth`. Θ⁽ˡ⁾ maps layer l to layer l + 1."""

    sizes: tuple[int, ...]
    hidden: str = "sigmoid"
    output: str = "sigmoid"
    cost: str = "cross-entropy"

    def __post_init__(self) -> None:
        if (self.output, self.cost) not in COSTS:
            raise SettingError(
                "cost",
                f"{self.cost} does not go with {self.output} outputs: "
                f"{WHY_REFUSED[self.output]}. Use {' or '.join(costs_for(self.output))}.",
            )

    @property
    def depth(self) -> int:
        return len(self.sizes)

    @property
    def theta_shapes(self) -> list[tuple[int, int]]:
        """(units out) × (1 + units in): the first column is the bias."""
        return [(units_out, 1 + units_in) for units_in, units_out in pairwise(self.sizes)]

    @property
    def weight_count(self) -> int:
        return sum(rows * columns for rows, columns in self.theta_shapes)

    def activation(self, layer: int) -> str:
        return self.output if layer == self.depth else self.hidden

    def random_theta(self, start: str, rng: np.random.Generator) -> list[Array]:
        """Draws from N(0, 1). The `scaled` start divides the same draws by √(units in)."""
        if start == "zeros":
            return [np.zeros(shape) for shape in self.theta_shapes]
        theta = [rng.standard_normal(shape) for shape in self.theta_shapes]
        if start == "scaled":
            return [weights / np.sqrt(weights.shape[1] - 1) for weights in theta]
        return theta
