"""What each mistake is, and why it is wrong."""

from typing import NamedTuple

from nnviz.mistakes.attempt import Attempt
from nnviz.mistakes.rewrites import flat_biases, sums_without_transpose
from nnviz.mistakes.slips import FIRST_TRY


class Wording(NamedTuple):
    """`deed` follows both "What if I" and "if you". It `needs` something to be possible at all."""

    deed: str
    why: str
    needs: str = "a hidden layer"


WORDINGS = {
    "missing-transpose": Wording(
        "forget a transpose",
        "A product pairs each row with each column. Without the transpose, the numbers that meet "
        "do not belong together.",
    ),
    "extra-transpose": Wording(
        "add a transpose",
        "Another line needed a transpose, so this one gets one by habit. But this matrix lay the "
        "right way already.",
    ),
    "labels-not-transposed": Wording(
        "lay the labels the wrong way round",
        "The targets and the outputs lie different ways round, so each output is held to the "
        "target of another example and class.",
        needs="the examples in columns",
    ),
    "weights-not-transposed": Wording(
        "send δ back through unturned weights",
        "Going back, a unit needs the weights that leave it. Lying as they do on the way forward, "
        "the weights give it those that enter another unit.",
    ),
    "output-derivative-extra": Wording(
        "multiply the output δ by σ′",
        "That is BP1 for the quadratic cost. With cross-entropy the slope has cancelled already, "
        "so now it is applied twice, and a confidently wrong output barely learns.",
        needs="the cross-entropy cost",
    ),
    "output-derivative-missing": Wording(
        "leave σ′ out of the output δ",
        "The slope cancels only with cross-entropy. With the quadratic cost, a − Y is ∂C/∂a, and "
        "the chain rule still needs the slope to reach z.",
        needs="the quadratic cost",
    ),
    "vector-broadcast": Wording(
        "mix a flat array with a column",
        "NumPy takes a flat array for a row. Against a column it is broadcast, so every number "
        "meets every other, and not just its own. Give it two dimensions, with reshape.",
        needs="a single output, or the wb notation",
    ),
    "mean-missing": Wording(
        "forget to divide by m",
        "Δ is a sum over the examples, but J is their mean. Without 1/m the examples weigh m "
        "times too much, so the step grows with the batch size.",
    ),
    "mean-twice": Wording(
        "divide by m twice",
        "Texts put 1/m into the output δ, or Δ, or the gradient. With two of them, "
        "the examples weigh m times too little.",
    ),
    "sum-overwritten": Wording(
        "keep only the last example’s term",
        "Each example adds its own term to Δ. A loop that assigns in place of adding overwrites "
        "them in turn, so the network learns from one example of each mini-batch.",
    ),
    "unscaled-inputs": Wording(
        "leave the pixels at 0 to 255",
        "The weights suit inputs from 0 to 1. With 255 times those, the weighted sums are huge: "
        "a sigmoid or softmax saturates, and the first layer’s gradient is far off.",
        needs="pixels, as the mnist lesson has",
    ),
    "elementwise-product": Wording(
        "multiply cell by cell",
        "A matrix product sums over a row and a column; ⊙ sums nothing. In NumPy the product is @ "
        "and * is cell by cell. In Octave they are * and .* in turn.",
    ),
    "product-in-cost": Wording(
        "use a matrix product in the cost",
        "Each target should meet only its own output, cell by cell. A matrix product has those "
        "pairs on its diagonal, and the sum takes in all the others too.",
        needs="the cross-entropy cost, and several outputs",
    ),
    "bias-sum-all": Wording(
        "sum δ over both axes for the biases",
        "Each bias should get its own unit’s δ, summed over the examples. Summed over the units "
        "too, all the biases of a layer move alike.",
    ),
    "bias-regularised": Wording(
        "penalise the biases too",
        "The penalty is for the weights. A bias only shifts its unit, so it is left out of both "
        "the cost’s sum of squares and the gradient’s λ term.",
    ),
    "penalty-missing": Wording(
        "leave out the penalty",
        "With λ above 0, the squared weights are part of J. So each weight’s gradient gains "
        "λ/n times that weight.",
        needs="a λ above 0",
    ),
    "penalty-misscaled": Wording(
        "scale the penalty wrongly",
        "J has λ/2n times the squared weights, and the gradient λ/n times each weight: the 2 "
        "cancels. Add that after Δ is divided by m, and mind the brackets in λ/(2n).",
        needs="a λ above 0",
    ),
    "bias-as-column": Wording(
        "add the hidden ones as a column",
        "The ones went into X as a column, because its examples are rows. But by now the examples "
        "are columns, so the ones belong on top, as a row.",
        needs="a hidden layer, and the theta notation",
    ),
    "bias-last": Wording(
        "put the ones last",
        "Θ has its biases first. With the ones at the end, the bias multiplies the first unit, "
        "and each weight meets its neighbour’s.",
        needs="the theta notation",
    ),
    "bias-row-kept": Wording(
        "keep the bias entry on the way back",
        "No weight leads into the bias unit, so it has no z and no δ. Its entry must be dropped.",
        needs="a hidden layer, and the theta notation",
    ),
    "wrong-row-dropped": Wording(
        "drop the last entry, not the bias",
        "The bias unit comes first. With the last entry dropped instead, each unit gets the blame "
        "of the one before it.",
        needs="a hidden layer, and the theta notation",
    ),
    "derivative-of-activation": Wording(
        "take the slope at a, not z",
        "The slope function takes z, and applies the activation itself. Given a, it applies the "
        "activation twice.",
    ),
    "activation-for-derivative": Wording(
        "use the activation for its slope",
        "The chain rule needs how fast a changes with z, which is the slope. The activation "
        "itself says only how large a is.",
        needs="a hidden layer, or the quadratic cost",
    ),
    "hidden-derivative-missing": Wording(
        "leave the slope out of a hidden δ",
        "G is ∂C/∂a, and δ is ∂C/∂z. Without the slope between them, a saturated unit is blamed "
        "as much as one that could still respond.",
    ),
    "early-update": Wording(
        "update before δ is sent back",
        "The error must go back through the weights that made it. These have moved already, so "
        "the gradient is slightly off: little enough to train, and to hide.",
    ),
    "reshape-for-transpose": Wording(
        "reshape in place of a transpose",
        "A reshape gives the right shape, but keeps the numbers in their reading order. Only a "
        "transpose turns each row into a column.",
    ),
    "labels-off-by-one": Wording(
        "count the classes off by one",
        "Octave counts from 1, and Python from 0. Mix the two, and each label lights its "
        "neighbour’s unit, so the network learns the wrong names.",
        needs="class labels",
    ),
    "sign-flipped": Wording(
        "flip a sign",
        "The gradient starts from a − Y and points uphill, so the update subtracts it. With Y − a, "
        "or with a plus in the update, the cost climbs. The two together cancel, except in the "
        "penalty’s term.",
    ),
}


def why_wrong(attempt: Attempt) -> str:
    slip, notation = attempt.slip, attempt.right.backprop.notation
    if slip.rewrite is sums_without_transpose and notation.has_ones:
        return (
            "Each row of Θ⁽¹⁾ should meet one example. But the examples of a⁽¹⁾ are its rows, and "
            "a product takes columns. So the row meets the column of ones, and then each input’s "
            "column: every sum mixes the examples."
        )
    if slip.mistake == "bias-as-column" and slip.form != FIRST_TRY:
        return (
            "A transpose makes the heights agree, and that error goes away. But the examples are "
            "rows again, so the next product is handed the column of ones in place of an example."
        )
    if slip.rewrite is flat_biases:
        return (
            "NumPy takes a flat array for a row. So each bias is added to one example’s column, "
            "and not to its own unit’s row. Make the biases a column, with reshape."
        )
    return WORDINGS[slip.mistake].why
