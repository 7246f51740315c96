"""Backpropagation as loops, for numba.

Each Θ is stored transposed, so that a row holds all the weights that leave one unit; the biases
are row 0. A row is padded to a multiple of LANES, and their number to one of four.
"""

from typing import NamedTuple

from nnviz.core.matrix import Array
from nnviz.training.compiled.functions import SOFTMAX, activate, slope
from nnviz.training.compiled.lanes import LANES, load, prefetch, repeated, store
from nnviz.training.compiled.products import add_product, add_rows, add_to_rows, compiled, dot

TILE = 128  # examples at a time: few enough for their numbers to stay in the cache
FEWEST_FOR_A_PRODUCT = 3
CACHE_LINE = 64


class Net(NamedTuple):
    """Layers count from 0 here. Layer l of example i begins at `at[l] + i * widths[l]` in a, δ."""

    units: Array
    widths: Array
    at: Array
    theta_at: Array  # where the weights that leave each layer begin
    functions: Array  # each layer's activation, by its number
    theta: Array
    moves: Array  # laid out as theta
    a: Array
    delta: Array
    turned: Array  # room for one layer's weights
    counting: Array  # 0, 1, 2, …
    eta: float
    penalty: float  # λ/n
    has_frozen_biases: bool
    cancels_slope: bool


class Inputs(NamedTuple):
    """The examples, in one of three forms; the other arrays are empty.

    Where most inputs are 0, the others are listed: those of example k begin at `starts[k]`.
    """

    pixels: Array
    numbers: Array
    starts: Array
    places: Array
    values: Array
    scale: float
    targets: Array
    are_labels: bool


@compiled
def _inputs_of(net: Net, data: Inputs, layer: int, i: int, row: int) -> tuple[Array, Array]:
    if layer == 0 and len(data.starts):
        start, end = data.starts[row], data.starts[row + 1]
        return data.places[start:end], data.values[start:end]
    start = net.at[layer] + i * net.widths[layer]
    return net.counting[: net.units[layer]], net.a[start : start + net.units[layer]]


@compiled
def _takes_product(data: Inputs, layer: int, rows: Array) -> bool:
    return len(rows) >= FEWEST_FOR_A_PRODUCT and not (layer == 0 and len(data.starts))


@compiled
def _copy_inputs(net: Net, table: Array, scale: float, rows: Array) -> None:
    for i in range(len(rows) if len(table) else 0):
        x, row, factor = net.a[i * net.widths[0] :], table[rows[i]], net.a.dtype.type(scale)
        for j in range(len(row)):
            x[j] = row[j] * factor


@compiled
def _forward(net: Net, data: Inputs, rows: Array) -> None:
    """As far as the last layer's z."""
    _copy_inputs(net, data.pixels, data.scale, rows)
    _copy_inputs(net, data.numbers, data.scale, rows)
    for before in range(len(net.units) - 1):
        start, width = net.at[before + 1], net.widths[before + 1]
        biases = net.theta_at[before]
        weights = net.theta, biases + width
        for i in range(len(rows)):
            for lane in range(0, width, LANES):
                store(net.a, start + i * width + lane, load(net.theta, biases + lane))
        if _takes_product(data, before, rows):
            a, steps = (net.a, net.at[before]), (net.widths[before], 1)
            add_product((net.a, start), a, steps, weights, (len(rows), net.units[before], width))
        else:
            for i in range(len(rows)):
                places, values = _inputs_of(net, data, before, i, rows[i])
                add_rows((net.a, start + i * width), weights, width, places, values)
        if before < len(net.units) - 2:
            _activate(net, before + 1, len(rows))


@compiled
def _activate(net: Net, layer: int, m: int) -> None:
    """a takes the place of z."""
    start, width, function = net.at[layer], net.widths[layer], net.functions[layer]
    if function == SOFTMAX:
        for z in range(start, start + m * width, width):
            _softmax(net.a[z : z + width], net.units[layer])
    else:
        for z in range(start, start + m * width, LANES):
            store(net.a, z, activate(function, load(net.a, z)))


@compiled
def _softmax(z: Array, units: int) -> None:
    largest, exps = z[0], z.dtype.type(0)
    for j in range(units):
        largest = max(largest, z[j])
    for lane in range(0, len(z), LANES):
        store(z, lane, activate(SOFTMAX, load(z, lane) - repeated(largest)))
    for j in range(units):
        exps += z[j]
    for j in range(len(z)):
        z[j] = z[j] / exps if j < units else 0


@compiled
def _backward(net: Net, data: Inputs, rows: Array) -> None:
    last = len(net.units) - 1
    for i in range(len(rows)):
        here, y = net.at[last] + i * net.widths[last], data.targets[rows[i]]
        a, G = net.a[here:], net.delta[here:]
        for j in range(net.units[last]):
            G[j] = a[j] if data.are_labels else a[j] - y[j]
        if data.are_labels:
            G[int(y[0])] -= 1
    for layer in range(last, 0, -1):
        if layer < last:
            _send_back(net, layer, len(rows))
        if layer < last or not net.cancels_slope:
            for place in range(net.at[layer], net.at[layer] + len(rows) * net.widths[layer], LANES):
                S = slope(net.functions[layer], load(net.a, place))
                store(net.delta, place, load(net.delta, place) * S)


@compiled
def _send_back(net: Net, layer: int, m: int) -> None:
    """G = Θᵀδ, in the place of this layer's δ."""
    G, width, units = net.at[layer], net.widths[layer], net.units[layer]
    delta, next_width, fed = net.at[layer + 1], net.widths[layer + 1], net.units[layer + 1]
    weights = net.theta_at[layer] + next_width
    net.delta[G : G + m * width].fill(0)
    if m >= FEWEST_FOR_A_PRODUCT and fed <= 2 * m:  # then it pays to turn the weights round
        for j in range(fed):
            for k in range(width):
                net.turned[j * width + k] = (
                    net.theta[weights + k * next_width + j] if k < units else 0
                )
        add_product(
            (net.delta, G), (net.delta, delta), (next_width, 1), (net.turned, 0), (m, fed, width)
        )
        return
    for i in range(m):
        for k in range(units):
            leaving = net.theta, weights + k * next_width
            net.delta[G + i * width + k] = dot(
                leaving, (net.delta, delta + i * next_width), next_width
            )


@compiled
def _descend(net: Net, data: Inputs, rows: Array, later: Array, m: int, target: Array) -> None:
    """Adds −(η/m) δ aᵀ to the target."""
    step = repeated(target.dtype.type(-net.eta / m))
    for before in range(len(net.units) - 1):
        start, width, biases = net.at[before + 1], net.widths[before + 1], net.theta_at[before]
        weights = target, biases + width
        for i in range(len(rows)):
            for lane in range(0, width, LANES):
                move = step * load(net.delta, start + i * width + lane)
                store(net.delta, start + i * width + lane, move)
                if not net.has_frozen_biases:
                    store(target, biases + lane, load(target, biases + lane) + move)
        if _takes_product(data, before, rows):
            for i in range(len(rows) if before == 0 else 0):
                _fetch(data, later, i)
            a, steps = (net.a, net.at[before]), (1, net.widths[before])
            add_product(
                weights, a, steps, (net.delta, start), (net.units[before], len(rows), width)
            )
        else:
            for i in range(len(rows)):
                places, values = _inputs_of(net, data, before, i, rows[i])
                if before == 0:
                    _fetch(data, later, i)
                add_to_rows(weights, (net.delta, start + i * width), width, places, values)


@compiled
def _penalise(net: Net) -> None:
    rate = repeated(net.theta.dtype.type(net.eta * net.penalty))
    for layer in range(len(net.units) - 1 if net.penalty else 0):
        for place in range(
            net.theta_at[layer] + net.widths[layer + 1], net.theta_at[layer + 1], LANES
        ):
            store(net.theta, place, load(net.theta, place) - rate * load(net.theta, place))


@compiled
def _fetch(data: Inputs, rows: Array, i: int) -> None:
    """Shuffled examples lie all over the memory, so each is asked for ahead of its turn."""
    if i < len(rows):
        row = rows[i]
        prefetch(data.targets, row * data.targets.shape[1])
        for k in range(0, data.pixels.shape[1], CACHE_LINE):
            prefetch(data.pixels, row * data.pixels.shape[1] + k)
        if len(data.starts):
            for k in range(data.starts[row], data.starts[row + 1], CACHE_LINE // 4):
                prefetch(data.places, k)
                prefetch(data.values, k)


@compiled
def learn(net: Net, data: Inputs, rows: Array, batch_size: int) -> None:
    """An update for each mini-batch of these rows."""
    for start in range(0, len(rows), batch_size):
        m = min(batch_size, len(rows) - start)
        for first in range(start, start + m, TILE):
            last = min(first + TILE, start + m)
            tile = rows[first:last]
            _forward(net, data, tile)
            _activate(net, len(net.units) - 1, len(tile))
            _backward(net, data, tile)
            if last == start + m:
                _penalise(net)
            # Later tiles must meet the same weights, so a large mini-batch collects its moves.
            _descend(net, data, tile, rows[last + 1 :], m, net.theta if m <= TILE else net.moves)
        for place in range(0, len(net.theta) if m > TILE else 0, LANES):
            store(net.theta, place, load(net.theta, place) + load(net.moves, place))
            store(net.moves, place, repeated(net.moves.dtype.type(0)))


@compiled
def last_sums(net: Net, data: Inputs, rows: Array, z: Array) -> None:
    """Fills in the last layer's z, with a column for each example."""
    last = len(net.units) - 1
    for first in range(0, len(rows), TILE):
        tile = rows[first : first + TILE]
        _forward(net, data, tile)
        for j in range(len(z)):
            for i in range(len(tile)):
                z[j, first + i] = net.a[net.at[last] + i * net.widths[last] + j]
