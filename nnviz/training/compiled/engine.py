"""Lays out the weights for the kernel, and calls it."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numba import njit
from numpy.typing import DTypeLike

from nnviz.core import activations
from nnviz.core.backprop import Backprop
from nnviz.core.costs import COSTS
from nnviz.core.matrix import Array
from nnviz.data.dataset import Examples
from nnviz.lessons.lesson import Lesson
from nnviz.training.compiled import kernel
from nnviz.training.compiled.cache import enable_cache
from nnviz.training.compiled.functions import NUMBERS
from nnviz.training.compiled.inputs import inputs_of, share_not_zero
from nnviz.training.compiled.kernel import CACHE_LINE, FEWEST_FOR_A_PRODUCT, TILE, Inputs, Net
from nnviz.training.compiled.lanes import LANES
from nnviz.training.engines import Engine, Learner

# Up to these shares of inputs that are not 0, it pays to list them.
SPARSE_FOR_A_PRODUCT, SPARSE_WITHOUT_ONE = 0.25, 0.7
# A call cannot be interrupted, so it should take no more than a few milliseconds.
EXAMPLES_A_CALL, WEIGHTS_A_CALL = 2000, 50_000_000


def _cached_kernel() -> Any:
    """numba watches only this file, but its cache also depends on what a function closes over."""
    sources = [*Path(__file__).parent.glob("*.py"), Path(activations.__file__)]
    version = sum(crc32(path.read_bytes()) for path in sources)

    @njit(_nrt=False)
    def run(net: Net, data: Inputs, rows: Array, batch_size: int, z: Array) -> int:
        if batch_size:
            kernel.learn(net, data, rows, batch_size)
        else:
            kernel.last_sums(net, data, rows, z)
        return version

    enable_cache(run)
    return run


_run = _cached_kernel()


class CompiledEngine(Engine):
    """`theta` looks into the kernel's own weights."""

    def __init__(
        self,
        backprop: Backprop,
        theta: Sequence[Array],
        examples: Examples,
        dtype: DTypeLike = np.float32,
    ) -> None:
        self._net = net = _net(backprop, dtype)
        self._examples, self._are_labels = examples, backprop.labelled
        self.theta = []
        for weights, start, width in zip(theta, net.theta_at, net.widths[1:], strict=False):
            own = net.theta[start:][: weights.shape[1] * width].reshape(-1, width).T[: len(weights)]
            own[...] = weights
            self.theta.append(own)

    def learner(self, m: int) -> tuple[Learner, int]:
        share = SPARSE_FOR_A_PRODUCT if m >= FEWEST_FOR_A_PRODUCT else SPARSE_WITHOUT_ONE
        net, data = self._net, self._inputs(self._examples, share)
        no_z = np.empty((0, 0), net.a.dtype)

        def learn(rows: Array) -> None:
            _run(net, data, rows, m, no_z)

        learn(np.arange(0))  # which compiles it
        at_once = min(EXAMPLES_A_CALL, WEIGHTS_A_CALL // len(net.theta))
        return learn, m * max(1, at_once // m)

    def last_sums(self, examples: Examples) -> Callable[[], Array]:
        net, rows = self._net, np.arange(len(examples))
        data = self._inputs(examples, SPARSE_FOR_A_PRODUCT)
        z = np.empty((net.units[-1], len(rows)), net.a.dtype)

        def compute() -> Array:
            _run(net, data, rows, 0, z)
            return z

        return compute

    def _inputs(self, examples: Examples, sparse_share: float) -> Inputs:
        return inputs_of(examples, self._are_labels, self._net.a.dtype, sparse_share)


def is_kernel_faster(lesson: Lesson) -> bool:
    """Return whether the kernel trains `lesson` faster than NumPy's loops. The limits are measured.

    It does not where a mini-batch is large enough to hide the interpreter, and the layers are too
    large for the cache or too narrow for the kernel's vectors.
    """
    network, m = lesson.network, lesson.batch_size
    weights = network.weight_count
    later = weights - math.prod(network.theta_shapes[0])
    if later > 40_000 or weights > 200_000:
        return m < (16 if later > 500_000 else 65 if LANES == 32 else 24)
    if weights < 2000:
        return m < 200
    is_sparse = share_not_zero(lesson.data.training()) < SPARSE_FOR_A_PRODUCT and later < 10_000
    return m <= 64 or is_sparse or (LANES == 32 and weights < 60_000)


def _net(backprop: Backprop, dtype: DTypeLike) -> Net:
    network = backprop.network
    units = np.array(network.sizes)
    blocks = -(-units // LANES)
    # Long rows of an even length would all compete for the same few places in the cache.
    widths = np.where(blocks > 8, blocks | 1, blocks) * LANES
    at = np.append(0, np.cumsum(TILE * widths))
    theta_at = np.append(0, np.cumsum((1 + -(-units[:-1] // 4) * 4) * widths[1:]))
    return Net(
        units=units,
        widths=widths,
        at=at,
        theta_at=theta_at,
        functions=np.array([NUMBERS[network.activation(n + 1)] for n in range(network.depth)]),
        theta=_aligned_zeros(theta_at[-1], dtype),
        moves=_aligned_zeros(theta_at[-1], dtype),
        a=_aligned_zeros(at[-1], dtype),
        delta=_aligned_zeros(at[-1], dtype),
        turned=_aligned_zeros(2 * TILE * widths[1:].max(), dtype),
        counting=np.arange(units.max(), dtype=np.uint16),
        eta=float(backprop.eta),
        penalty=float(backprop.penalty),
        has_frozen_biases=backprop.frozen_biases,
        cancels_slope=COSTS[network.output, network.cost].cancels_slope,
    )


def _aligned_zeros(size: int, dtype: DTypeLike) -> Array:
    room = np.zeros(size + CACHE_LINE, dtype)
    return room[-room.ctypes.data % CACHE_LINE // room.itemsize :][:size]
