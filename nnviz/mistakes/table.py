"""Every mistake, by its ID, with the forms in which learners make it."""

from functools import partial
from typing import NamedTuple

from nnviz.core.operation import PRODUCTS, SUMS_OVER_EXAMPLES, Role
from nnviz.mistakes import rewrites as r
from nnviz.mistakes.draft import Rewrite, at


class Mistake(NamedTuple):
    """Where several `forms` can be made, the first is shown. A check tries them all.

    `first_try` is what the learner wrote before an error made them write the first form.
    One that `changes_network` is still in force when the trained network is tested.
    """

    forms: tuple[Rewrite, ...]
    first_try: Rewrite | None = None
    changes_network: bool = False
    needs_pixels: bool = False


def _forms(*forms: Rewrite) -> Mistake:
    return Mistake(forms)


_RESHAPES = partial(r.reshaped, "C"), partial(r.reshaped, "F")
_UNTRIMMED = (
    r.nothing_dropped_and_slope_from_a,
    r.nothing_dropped_and_ones_in_z,
    r.nothing_dropped_and_ones_in_slope,
)
_WRONG_SCALES = (
    (1, 1, "·m", "* m"),
    (1, -1, "/m", "/ m"),
    (0.5, 0, "/2", "/ 2"),
    (2, 0, "·2", "* 2"),
    (1, 2, "·m²", "* m * m"),  # from lambda / 2 * m
)
_TRANSPOSING = (Role.TRANSPOSE, Role.INPUTS, Role.TARGETS, *PRODUCTS)

MISTAKES = {
    "missing-transpose": _forms(
        r.sums_without_transpose, r.inputs_without_transpose, r.gradient_without_transpose
    ),
    "extra-transpose": _forms(r.sums_with_transpose, r.gradient_with_transpose),
    "labels-not-transposed": _forms(r.targets_in_rows, r.targets_used_turned),
    "weights-not-transposed": _forms(r.weights_turned, r.trimmed_weights_turned),
    "output-derivative-extra": _forms(r.output_slope_added),
    "output-derivative-missing": _forms(r.output_slope_left_out),
    "vector-broadcast": _forms(
        r.flat_targets, r.flat_targets_and_mean, r.flat_targets_in_one_place, r.flat_biases
    ),
    "mean-missing": _forms(r.undivided),
    "mean-twice": _forms(
        *(partial(r.output_divided, stem) for stem in ("delta", "G")),
        at(*SUMS_OVER_EXAMPLES)(r.divided),
    ),
    "sum-overwritten": _forms(r.last_example_alone),
    "unscaled-inputs": Mistake((r.raw_pixels,), changes_network=True, needs_pixels=True),
    "elementwise-product": _forms(*(at(role)(r.cell_by_cell) for role in PRODUCTS)),
    "product-in-cost": _forms(*(partial(r.products_in_cost, turns) for turns in (True, False))),
    "bias-sum-all": _forms(r.one_sum_for_all_biases),
    "bias-regularised": _forms(r.biases_penalised),
    "penalty-missing": _forms(r.unpenalised),
    "penalty-misscaled": _forms(*(partial(r.penalty_scaled, *each) for each in _WRONG_SCALES)),
    "bias-as-column": Mistake(
        (r.ones_beside_transpose_throughout, r.ones_beside_transpose), first_try=r.ones_beside
    ),
    "bias-last": Mistake((r.ones_last,), changes_network=True),
    "bias-row-kept": _forms(
        r.nothing_dropped, *(partial(r.nothing_dropped_until_it_runs, each) for each in _UNTRIMMED)
    ),
    "wrong-row-dropped": _forms(
        r.last_dropped, *(partial(r.last_dropped_after_slope, each) for each in _UNTRIMMED)
    ),
    "derivative-of-activation": _forms(r.hidden_slope_of_a, r.slope_of_a),
    "activation-for-derivative": _forms(r.function_for_slope),
    "hidden-derivative-missing": _forms(r.hidden_slope_left_out),
    "early-update": _forms(r.updated_first),
    "reshape-for-transpose": _forms(
        *(at(role)(reshape) for reshape in _RESHAPES for role in _TRANSPOSING), *_RESHAPES
    ),
    "labels-off-by-one": _forms(
        *(partial(r.shifted_labels, by, wraps) for wraps in (True, False) for by in (-1, 1))
    ),
    "sign-flipped": _forms(r.target_less_output, r.uphill),
}
