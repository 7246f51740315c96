"""One value, seed included, that describes an experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nnviz.core.backprop import Backprop
from nnviz.core.errors import InputError, SettingError
from nnviz.core.matrix import Array
from nnviz.core.network import Network
from nnviz.data.dataset import Dataset
from nnviz.data.points import PATTERNS, Points
from nnviz.lessons.settings import POINT_SETTINGS, checked

if TYPE_CHECKING:
    from nnviz.mistakes.slips import Slip

MAX_WEIGHTS = 10_000_000
MAX_BATCH_VALUES = 50_000_000

DATA_SET_BATCH_SIZE = 10  # typed examples are one batch, but a whole data set would barely learn
DEFAULTS = {
    "hidden": "sigmoid",
    "output": "sigmoid",
    "cost": "cross-entropy",
    "eta": 0.5,
    "lambda": 0.0,
    "start": "normal",
    "biases": "learned",
    "epochs": 30,
    "seed": 1,
}


@dataclass(frozen=True, eq=False)
class Lesson:
    """Build one with `create`, which checks it. Without `theta`, weights come from the seed.

    It is trained with its `slip`, if it has one.
    """

    title: str
    note: str
    data: Dataset
    settings: dict[str, Any]
    theta: Sequence[Array] | None
    slip: Slip | None = None

    @classmethod
    def create(
        cls,
        title: str,
        data: Dataset,
        settings: Mapping[str, object],
        theta: Sequence[Array] | None = None,
        note: str = "",
    ) -> Lesson:
        data = fitted_data(data, settings)
        batch_size = DATA_SET_BATCH_SIZE if data.has_test_set else data.count
        own = {key: getattr(data, key) for key in POINT_SETTINGS if isinstance(data, Points)}
        complete = checked({**DEFAULTS, **own, "batch_size": batch_size, **settings}, data.count)
        lesson = cls(title, note, data, complete, theta)
        _check_sizes(lesson)
        _check_targets(lesson)
        return lesson

    def changed(self, settings: Mapping[str, object]) -> Lesson:
        """Given weights are kept, unless the change asks for other layers or a random start."""
        data = fitted_data(self.data, settings)
        # A larger test share may leave fewer examples than a mini-batch had.
        new = checked({"batch_size": min(self.batch_size, data.count), **settings}, data.count)
        keep = "start" not in new and new.get("layers", self.network.sizes) == self.network.sizes
        theta = self.theta if keep else None
        lesson = Lesson.create(self.title, data, self.settings | new, theta, self.note)
        return replace(lesson, slip=self.slip)

    @property
    def network(self) -> Network:
        return Network(*(self.settings[key] for key in ("layers", "hidden", "output", "cost")))

    @property
    def backprop(self) -> Backprop:
        penalty = self.settings["lambda"] / self.data.count
        labelled, frozen = bool(self.data.classes), self.settings["biases"] == "frozen"
        return Backprop(self.network, self.settings["eta"], penalty, labelled, frozen)

    @property
    def batch_size(self) -> int:
        return int(self.settings["batch_size"])

    @property
    def epochs(self) -> int:
        return int(self.settings["epochs"])

    @property
    def updates_per_epoch(self) -> int:
        return -(-self.data.count // self.batch_size)

    @property
    def largest_batch(self) -> int:
        return min(self.data.count, MAX_BATCH_VALUES // sum(self.settings["layers"]))

    def start_theta(self) -> Sequence[Array]:
        if self.theta is not None:
            return self.theta
        rng = np.random.default_rng([self.settings["seed"], 0])
        return self.network.random_theta(self.settings["start"], rng)

    def shuffled_rows(self, epoch: int) -> Array:
        """Each epoch has a random stream of its own, so that a run can be taken up anywhere."""
        rng = np.random.default_rng([self.settings["seed"], 1, epoch - 1])
        return rng.permutation(self.data.count)

    def batch_rows(self, number: int, shuffled: bool) -> Array:
        """Of a mini-batch, counted from 1 through all the epochs."""
        epochs_done, place = divmod(number - 1, self.updates_per_epoch)
        rows = self.shuffled_rows(epochs_done + 1) if shuffled else np.arange(self.data.count)
        return rows[place * self.batch_size :][: self.batch_size].copy()


def fitted_data(data: Dataset, settings: Mapping[str, object]) -> Dataset:
    """With the noise and the test share that these settings ask for."""
    own = checked({key: settings[key] for key in POINT_SETTINGS if key in settings}, data.count)
    if isinstance(data, Points):
        return replace(data, **own)
    if own:
        raise SettingError(next(iter(own)), f"is only for the data {', '.join(PATTERNS)}.")
    return data


def _check_sizes(lesson: Lesson) -> None:
    data, network = lesson.data, lesson.network
    if (network.sizes[0], network.sizes[-1]) != (data.inputs, data.outputs):
        fitting = ", ".join(map(str, (data.inputs, *network.sizes[1:-1], data.outputs)))
        raise SettingError(
            "layers",
            f"must start with {data.inputs}, the data's inputs, and end with "
            f"{data.outputs}, its outputs. {fitting} would fit.",
        )
    if (weights := network.weight_count) > MAX_WEIGHTS:
        raise SettingError(
            "layers", f"these have {weights:,} weights, but the limit is {MAX_WEIGHTS:,}."
        )
    if lesson.batch_size > (largest := lesson.largest_batch):
        raise SettingError(
            "batch_size",
            f"can be at most {largest:,} with these layers, not {lesson.batch_size:,}.",
        )


def _check_targets(lesson: Lesson) -> None:
    if lesson.data.classes or lesson.network.cost != "cross-entropy":
        return
    if isinstance(lesson.data, Points) and lesson.network.output == "softmax":
        raise SettingError("output", "softmax needs two outputs or more, and this data has one.")
    Y = lesson.data.training().targets
    for row, column in np.argwhere((Y < 0) | (Y > 1))[:1]:
        raise InputError(
            f"Y: row {row + 1} holds {Y[row, column]:g}, but cross-entropy needs targets from 0 "
            'to 1. Other numbers need the quadratic cost; class labels go in "y" and "classes".'
        )
    if lesson.network.output == "softmax":
        for row in np.flatnonzero(abs(Y.sum(axis=1) - 1) > 1e-6)[:1]:
            raise InputError(
                f"Y: row {row + 1} sums to {Y[row].sum():.7g}, but with softmax outputs each row "
                "must sum to 1, or δ = a − Y would be false."
            )
