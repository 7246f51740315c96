"""What each symbol stands for, with the first two layers as the example."""

from nnviz.core.notation import Notation


def glossary(notation: Notation) -> dict[str, dict[str, str]]:
    """In groups, by their titles."""
    symbol = notation.symbol

    def with_biases(name: str) -> str:
        return ", ".join(symbol(name + part) for part in reversed(notation.parts))

    biases = "with the biases in the first column" if notation.has_ones else "and their biases"
    forward = {
        "X, y": "The inputs, with a row for each example, and the right answers",
        "Y": "The right answers, laid out like the outputs",
        with_biases("Theta1"): f"The weights from layer 1 to layer 2, {biases}",
        symbol("z2"): "The weighted sums that go into layer 2",
        symbol("a2"): "The activations that come out of layer 2",
        "σ, σ′": "Sigma: the sigmoid function, and its slope",
        "C, J": "One example’s cost, and the mini-batch’s mean cost with any penalty",
    }
    backward = {
        symbol("G2"): "How the cost changes with each activation: ∂C/∂a",
        symbol("S2"): "The slope of the activation function at each z",
        symbol("delta2"): "Small delta, the error: ∂C/∂z = G ⊙ S",
        with_biases("Delta1"): "Capital delta: the examples’ gradients, summed",
        with_biases("grad1"): "Nabla, the gradient of J: Δ/m, plus the penalty’s part",
    }
    numbers = {
        "m, n": "The number of examples in the mini-batch, and in the whole training set",
        "η": "Eta, the learning rate: how far an update moves against the gradient",
        "λ": "Lambda, the L2 penalty: how strongly the weights are pulled towards 0",
    }
    marks = {
        "A ⊙ B": "The product cell by cell, of two matrices of one shape",
        "Aᵀ": "The transpose: rows become columns",
    }
    if notation.has_ones:
        marks[symbol("G2_bias")] = "With a row for the bias unit, which is then dropped"
        marks["Θ₀, ∇₀"] = "With the bias column set to 0: not penalised, or not updated"
    return {"Forward": forward, "Backward": backward, "Numbers": numbers, "Marks": marks}
