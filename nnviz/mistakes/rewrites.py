"""Each way to go wrong, as a function of one operation, its *site*: see `draft`."""

from dataclasses import replace
from typing import Literal

from nnviz.core.activations import ACTIVATIONS
from nnviz.core.kinds.algebra import Difference, Hadamard, Product, ProductPlusBias
from nnviz.core.kinds.functions import Activate, Slope
from nnviz.core.kinds.learning import Descend, MeanCost, MeanGradient, Penalty
from nnviz.core.kinds.moves import DropBias, OneHot, PrependOnes, Same, Transpose
from nnviz.core.matrix import base_name
from nnviz.core.notation import Name
from nnviz.core.operation import PRODUCTS, Operation, Role
from nnviz.mistakes.draft import Draft, Edits, Rewrite, at, rewritten_as, with_operand, with_turned
from nnviz.mistakes.kinds import backward, learning, moves

OUTPUT_MISSES = (Role.COST_SLOPE, Role.CANCELLED_DELTA)  # both are a − Y


# Transposes


@at(Role.WEIGHTED_SUM)
def sums_without_transpose(draft: Draft, site: Operation) -> Edits:
    if draft.in_rows:
        yield with_turned(site, "Theta")
    elif site.layer == 2:
        yield with_operand(site, site.operands[1], "a1" if draft.has_ones else "X")


@at(Role.INPUTS)
def inputs_without_transpose(draft: Draft, site: Operation) -> Edits:
    if not draft.in_rows:
        yield replace(site, kind=Same())


@at(Role.GRADIENT_SUM)
def gradient_without_transpose(draft: Draft, site: Operation) -> Edits:
    if any(each.endswith(".T") for each in site.operands):
        yield replace(site, operands=tuple(map(base_name, site.operands)))


@at(Role.WEIGHTED_SUM)
def sums_with_transpose(draft: Draft, site: Operation) -> Edits:
    if site.layer > 2:
        yield with_turned(site, "a")


@at(Role.GRADIENT_SUM)
def gradient_with_transpose(draft: Draft, site: Operation) -> Edits:
    if site.operands[1] == "a1" and not draft.in_rows:
        yield with_turned(site, "a")


@at(Role.TARGETS)
def targets_in_rows(draft: Draft, site: Operation) -> Edits:
    if not draft.in_rows:
        outputs = draft.axes["Y"].rows
        yield replace(site, kind=OneHot(outputs, True) if draft.backprop.labelled else Same())


@at(Role.COSTS, *OUTPUT_MISSES)
def targets_used_turned(draft: Draft, site: Operation) -> Edits:
    yield with_turned(site, "Y")


@at(Role.BACK_PRODUCT)
def weights_turned(draft: Draft, site: Operation) -> Edits:
    yield with_turned(site, "Theta")


@at(Role.DROP_BIAS)
def trimmed_weights_turned(draft: Draft, site: Operation) -> Edits:
    weights, delta = f"Theta{site.layer}_trimmed", f"delta{site.layer + 1}"
    yield rewritten_as(site, DropBias(as_row=False), f"Theta{site.layer}", name=weights)
    factors = (delta, f"{weights}.T") if draft.in_rows else (weights, delta)
    yield rewritten_as(site, Product(), *factors)


def reshaped(order: Literal["C", "F"], draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, Transpose):
        yield replace(site, kind=moves.Reshape(draft.axes[site.operands[0]].shape, order))
    elif isinstance(site.kind, OneHot) and not draft.in_rows:
        yield replace(site, name="Y_rows", kind=OneHot(draft.axes["Y"].rows, in_rows=True))
        yield rewritten_as(site, moves.Reshape(draft.axes["Y"].T.shape, order), "Y_rows")
    for operand in site.operands:
        if operand.endswith(".T") and site.role in PRODUCTS:
            name, source = Name.of(operand), base_name(operand)
            stand_in = f"{name.stem}{name.layer}_reshaped"
            reshape = moves.Reshape(draft.axes[source].shape, order)
            yield rewritten_as(site, reshape, source, name=stand_in)
            yield with_operand(site, operand, stand_in)


# Broadcasting and products


@at(Role.TARGETS)
def flat_targets(draft: Draft, site: Operation) -> Edits:
    if draft.backprop.network.sizes[-1] == 1 and not draft.backprop.labelled:
        yield replace(site, kind=moves.Flatten() if draft.in_rows else Same())


def flat_targets_and_mean(draft: Draft, site: Operation) -> Edits:
    """np.mean divides by the m × m cells that there now are."""
    for targets in flat_targets(draft, site):
        J = draft.operations["J"]
        assert isinstance(J.kind, MeanCost)
        yield targets
        yield replace(J, kind=MeanCost(draft.m**2, J.kind.penalty))


def flat_targets_in_one_place(draft: Draft, site: Operation) -> Edits:
    if draft.backprop.network.sizes[-1] == 1:
        yield from targets_used_turned(draft, site)


@at(Role.WEIGHTED_SUM)
def flat_biases(draft: Draft, site: Operation) -> Edits:
    if not (draft.has_ones or draft.in_rows):
        flat = f"{site.operands[2]}_flat"
        yield rewritten_as(site, moves.Flatten(), site.operands[2], name=flat)
        yield with_operand(site, site.operands[2], flat)


def cell_by_cell(draft: Draft, site: Operation) -> Edits:
    adds_biases = isinstance(site.kind, ProductPlusBias)
    yield replace(site, kind=ProductPlusBias(Hadamard()) if adds_biases else Hadamard())


def products_in_cost(turns_targets: bool, draft: Draft, site: Operation) -> Edits:
    """With a single output, one of the products is right and the other is a broadcast."""
    network = draft.backprop.network
    if network.cost == "cross-entropy" and network.sizes[-1] > 1 and type(site.kind) is MeanCost:
        kind = learning.MeanOfProducts(site.kind, turns_targets, network.output == "sigmoid")
        yield rewritten_as(site, kind, f"a{draft.L}", "Y", *site.operands[1:])


# The bias unit


@at(Role.HIDDEN_ONES)
def ones_beside(draft: Draft, site: Operation) -> Edits:
    if not draft.in_rows:
        yield rewritten_as(site, moves.OnesColumn(), "X", name="ones_column")
        yield rewritten_as(site, moves.Beside(), "ones_column", *site.operands)


@at(Role.HIDDEN_ONES)
def ones_beside_transpose(draft: Draft, site: Operation) -> Edits:
    if not draft.in_rows:
        yield rewritten_as(site, PrependOnes(as_row=False), f"a{site.layer}.T")


def ones_beside_transpose_throughout(draft: Draft, site: Operation) -> Edits:
    """With its examples in rows, as a⁽¹⁾ has them, it goes into Δ as a⁽¹⁾ does."""
    for ones in ones_beside_transpose(draft, site):
        yield ones
        yield with_turned(draft.operations[f"Delta{site.layer}"], "a")


def ones_last(draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, PrependOnes):
        units = draft.backprop.network.sizes[site.layer - 1]
        yield replace(site, kind=moves.AppendOnes(site.kind.as_row, units))


@at(Role.DROP_BIAS)
def nothing_dropped(draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, DropBias):
        yield replace(site, kind=Same())


def nothing_dropped_and_slope_from_a(draft: Draft, site: Operation) -> Edits:
    for G in nothing_dropped(draft, site):
        S, a = draft.operations[f"S{site.layer}"], f"a{site.layer}_bias"
        yield G
        yield rewritten_as(S, backward.SlopeFromA(draft.backprop.network.hidden), a)


def nothing_dropped_and_ones_in_z(draft: Draft, site: Operation) -> Edits:
    for G in nothing_dropped(draft, site):
        S, z = draft.operations[f"S{site.layer}"], f"z{site.layer}"
        yield G
        yield rewritten_as(S, PrependOnes(as_row=not draft.in_rows), z, name=f"{z}_bias")
        yield rewritten_as(S, backward.SlopeAt(draft.backprop.network.hidden), f"{z}_bias")


def nothing_dropped_and_ones_in_slope(draft: Draft, site: Operation) -> Edits:
    for G in nothing_dropped(draft, site):
        S = draft.operations[f"S{site.layer}"]
        yield G
        yield replace(S, name=f"{S.name}_units")
        yield rewritten_as(S, PrependOnes(as_row=not draft.in_rows), f"{S.name}_units")


@at(Role.DROP_BIAS)
def last_dropped(draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, DropBias):
        yield replace(site, kind=moves.DropLast(site.kind.as_row))


def nothing_dropped_until_it_runs(untrimmed: Rewrite, draft: Draft, site: Operation) -> Edits:
    """The gradient has a row too many, so the penalty cannot be added to it."""
    if edits := list(untrimmed(draft, site)):
        yield from (*edits, *unpenalised(draft, draft.operations[f"grad{site.layer - 1}"]))


def last_dropped_after_slope(untrimmed: Rewrite, draft: Draft, site: Operation) -> Edits:
    """The slope has a bias entry too, so it loses the wrong one as well."""
    for edit in untrimmed(draft, site):
        if edit.name == site.name:
            yield from last_dropped(draft, site)
        elif edit.name == f"S{site.layer}":
            yield replace(edit, name=f"{edit.name}_bias")
            yield rewritten_as(edit, moves.DropLast(as_row=not draft.in_rows), f"{edit.name}_bias")
        else:
            yield edit


def one_sum_for_all_biases(draft: Draft, site: Operation) -> Edits:
    if site.role is Role.BIAS_SUM:
        rows, columns = draft.axes[site.name]
        yield replace(
            site, kind=backward.SumOfAll(rows if draft.in_rows else columns, draft.in_rows)
        )
    elif site.role is Role.GRADIENT_SUM and draft.has_ones and isinstance(site.kind, Product):
        yield replace(site, kind=backward.ProductWithSumOfAll())


# The penalty


@at(Role.MEAN_COST, Role.GRADIENT)
def biases_penalised(draft: Draft, site: Operation) -> Edits:
    """It can be made while λ is 0 too, and then changes nothing."""
    rate, parts = draft.backprop.penalty, draft.backprop.parts
    holds_biases = site.name == "J" or site.name == parts("grad{}", site.layer)[0]
    if not holds_biases:
        return
    if rate and isinstance(site.kind, MeanCost):
        mean = MeanCost(site.kind.m, Penalty(rate, has_biases=False))
        yield rewritten_as(site, mean, "costs", *parts("Theta{}"))
    elif rate and isinstance(site.kind, MeanGradient):
        gradient = _gradient_kind(site)(draft.m, rate, has_biases=False)
        yield rewritten_as(site, gradient, site.operands[0], site.name.replace("grad", "Theta"))
    else:
        yield site


def unpenalised(draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, MeanCost) and site.kind.penalty:
        yield rewritten_as(site, MeanCost(site.kind.m), "costs")
    elif isinstance(site.kind, MeanGradient) and len(site.operands) > 1:
        yield rewritten_as(site, _gradient_kind(site)(draft.m, 0, False), site.operands[0])


def _gradient_kind(site: Operation) -> type[MeanGradient]:
    """For another penalty, with a missing 1/m still missing."""
    return learning.SumAsGradient if isinstance(site.kind, learning.SumAsGradient) else MeanGradient


def penalty_scaled(
    times: float, power: int, symbol: str, code: str, draft: Draft, site: Operation
) -> Edits:
    """By `times` × m to this `power`."""
    m, rate = draft.m, draft.backprop.penalty
    factor = learning.Factor(times * float(m) ** power, symbol, code)
    if type(site.kind) is MeanCost and site.kind.penalty:
        penalty = learning.ScaledPenalty(rate, draft.has_ones, factor)
        yield replace(site, kind=MeanCost(site.kind.m, penalty))
    elif type(site.kind) is MeanGradient and len(site.operands) > 1:
        yield replace(site, kind=learning.ScaledGradient(m, rate, draft.has_ones, factor))


# Slopes


@at(Role.CANCELLED_DELTA)
def output_slope_added(draft: Draft, site: Operation) -> Edits:
    G, S, L = f"G{draft.L}", f"S{draft.L}", draft.L
    if draft.backprop.network.output == "softmax":  # whose a(1 − a) is not σ′(z)
        slope = rewritten_as(site, backward.SlopeFromA("sigmoid"), f"a{L}")
    else:
        kind = Slope(ACTIVATIONS["sigmoid"])
        slope = replace(site, kind=kind, operands=(f"z{L}",), helpers=(f"a{L}",))
    yield replace(site, name=G, role=Role.COST_SLOPE)
    yield replace(slope, name=S, role=Role.SLOPE)
    yield replace(rewritten_as(site, Hadamard(), G, S), role=Role.DELTA)


@at(Role.DELTA)
def output_slope_left_out(draft: Draft, site: Operation) -> Edits:
    if site.layer == draft.L:
        yield rewritten_as(site, Same(), site.operands[0])


@at(Role.DELTA)
def hidden_slope_left_out(draft: Draft, site: Operation) -> Edits:
    if site.layer < draft.L:
        yield rewritten_as(site, Same(), site.operands[0])


@at(Role.SLOPE)
def slope_of_a(draft: Draft, site: Operation) -> Edits:
    slope = backward.SlopeAt(draft.backprop.network.activation(site.layer))
    yield rewritten_as(site, slope, f"a{site.layer}")


def hidden_slope_of_a(draft: Draft, site: Operation) -> Edits:
    if site.layer < draft.L:
        yield from slope_of_a(draft, site)


@at(Role.SLOPE)
def function_for_slope(draft: Draft, site: Operation) -> Edits:
    activation = ACTIVATIONS[draft.backprop.network.activation(site.layer)]
    yield rewritten_as(site, Activate(activation), f"z{site.layer}")


# The mean, the order, and the rest


def last_example_alone(draft: Draft, site: Operation) -> Edits:
    if site.role is Role.BIAS_SUM:
        rows, columns = draft.axes[site.name]
        yield replace(
            site, kind=backward.LastExample(rows if draft.in_rows else columns, draft.in_rows)
        )
    elif site.role is Role.GRADIENT_SUM and type(site.kind) is Product:
        yield replace(site, kind=backward.LastProduct())


@at(Role.GRADIENT)
def undivided(draft: Draft, site: Operation) -> Edits:
    is_penalised = len(site.operands) > 1
    rate = draft.backprop.penalty * is_penalised
    yield replace(site, kind=learning.SumAsGradient(draft.m, rate, draft.has_ones))


def divided(draft: Draft, site: Operation) -> Edits:
    yield replace(site, name=f"{site.name}_whole")
    mean = rewritten_as(site, MeanGradient(draft.m, 0, False), f"{site.name}_whole")
    yield replace(mean, role=Role.GRADIENT)


def output_divided(stem: str, draft: Draft, site: Operation) -> Edits:
    if site.name == f"{stem}{draft.L}":
        yield from divided(draft, site)


@at(Role.BACK_PRODUCT)
def updated_first(draft: Draft, site: Operation) -> Edits:
    old = f"Theta{site.layer}"
    for operand in site.operands:
        if base_name(operand) == old:
            yield with_operand(site, operand, operand.replace(old, f"{old}_new"))


def raw_pixels(draft: Draft, site: Operation) -> Edits:
    if site.name == "a1":
        yield rewritten_as(site, moves.Unscale(), "X", name="X_raw")
        yield with_operand(site, "X", "X_raw")


def shifted_labels(by: int, wraps: bool, draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, OneHot):
        outputs = draft.axes["Y"][draft.in_rows]
        yield replace(site, kind=moves.ShiftedOneHot(outputs, draft.in_rows, by, wraps))


@at(*OUTPUT_MISSES)
def target_less_output(draft: Draft, site: Operation) -> Edits:
    yield rewritten_as(site, Difference(), *reversed(site.operands))


def uphill(draft: Draft, site: Operation) -> Edits:
    if isinstance(site.kind, Descend):
        keeps_biases = draft.backprop.frozen_biases and draft.has_ones
        yield replace(site, kind=learning.Ascend(draft.backprop.eta, keeps_biases))
