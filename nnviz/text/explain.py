"""Why each operation is there, in two or three sentences about this step and these shapes."""

from collections.abc import Callable
from dataclasses import dataclass

from nnviz.core.notation import Name
from nnviz.core.operation import PRODUCTS, Operation, Role
from nnviz.core.trace import Trace
from nnviz.lessons.lesson import Lesson
from nnviz.text.labels import Labels
from nnviz.text.numbers import counted, shape_text

ACTIVATION_TEXTS = {
    "sigmoid": ("The sigmoid", "σ(z) = 1/(1 + exp(−z)) squeezes each sum to between 0 and 1."),
    "tanh": ("tanh", "tanh squeezes each weighted sum to between −1 and 1."),
    "relu": ("ReLU", "ReLU keeps each positive weighted sum, and turns the rest into 0."),
    "linear": ("Linear units", "A linear unit passes its weighted sum on unchanged."),
    "softmax": ("Softmax", "Softmax turns each {line} into positive shares that sum to 1."),
}

SLOPE_TEXTS = {
    "sigmoid": "The sigmoid’s slope is a(1 − a): 0.25 at most, and near 0 where a unit saturates.",
    "tanh": "The slope of tanh is 1 − a²: 1 at most, and near 0 where a unit saturates.",
    "relu": "ReLU’s slope is 1 where z is positive and 0 elsewhere, so a silent unit cannot learn.",
    "linear": "A linear unit’s slope is 1 everywhere.",
}


@dataclass(frozen=True)
class Explanation:
    title: str
    text: str


def explain(lesson: Lesson, trace: Trace, operation: Operation) -> Explanation:
    return Explanation(*_TEXTS[operation.role](_Step(lesson, trace, operation)))


def brief(trace: Trace, operation: Operation) -> str:
    """The formula, or fewer words where it is too long for a list."""
    if operation.role is Role.COSTS:
        return "cost of each output"
    if operation.role is Role.DROP_BIAS:
        return f"{trace.symbol(operation.name)}: drop the bias row"
    return trace.formula(operation)


def shapes(trace: Trace, operation: Operation) -> str:
    first, *others = (shape_text(trace[name].shape) for name in operation.operands)
    result = shape_text(trace[operation.name].shape)
    if operation.role in PRODUCTS:
        return f"{first} times {others[0]} gives {result}"
    return f"{first} stays {result}" if first == result else f"{first} becomes {result}"


class _Step:
    """The words that the sentences below have in common. An example is a `line` of a matrix."""

    def __init__(self, lesson: Lesson, trace: Trace, operation: Operation) -> None:
        self.lesson, self.trace, self.operation = lesson, trace, operation
        self.layer, self.symbol = operation.layer, trace.symbol
        self.is_output = operation.layer == lesson.network.depth
        self.activation = lesson.network.activation(operation.layer)
        self.unit = Labels(lesson).noun(operation.layer)
        self.result = trace.symbol(operation.name)
        self.operands = [trace.symbol(name) for name in operation.operands]
        self.examples = counted(trace.m, "example")
        self.penalised = lesson.backprop.penalty > 0
        self.has_ones = trace.backprop.notation.has_ones
        self.in_rows = trace.backprop.notation.in_rows
        self.line = "row" if self.in_rows else "column"
        self.on_biases = bool(Name.of(operation.name).part)


def _inputs(step: _Step) -> tuple[str, str]:
    if step.in_rows:
        return "Examples stay rows", (
            "Each row of X is one example, and so it stays in every matrix that follows. "
            "The biases are kept apart, so no ones are needed."
        )
    return "Examples become columns", (
        "Each row of X is one example, but here every activation is a column vector. The "
        "transpose stands the examples side by side. The biases are kept apart, so no ones "
        "are needed."
    )


def _input_ones(step: _Step) -> tuple[str, str]:
    return "A column of ones", (
        "Each row of X is one example, so the bias unit goes in as a column. Its 1 will multiply "
        "the first column of Θ⁽¹⁾, which lets one product add the biases too."
    )


def _transpose(step: _Step) -> tuple[str, str]:
    rows, columns = step.trace["a1"].shape
    check = (
        f"Here {step.operands[0]} is square, so forgetting this step would raise no error."
        if rows == columns
        else "From here on, every example is a column."
    )
    return "Examples become columns", (
        f"A product pairs rows with columns. Each row of Θ⁽¹⁾ holds {columns} weights, so each "
        f"example’s {columns} numbers must stand in a column. {check}"
    )


def _weighted_sum(step: _Step) -> tuple[str, str]:
    if not step.has_ones:
        left, right, biases = step.operands
        pairing = (
            f"Each row of {left} is one example, and each column of {right} one {step.unit}’s "
            "weights: hence the transpose."
            if step.in_rows
            else f"Each row of {left} holds one {step.unit}’s weights, and each column of {right} "
            "is one example."
        )
        return "Weighted sums", (
            f"{pairing} The one {step.line} of biases, {biases}, is added to every {step.line} "
            "of the product, which is called broadcasting."
        )
    theta, a = step.operands
    columns = (
        f"Each column of {a} is one example."
        if step.layer == 2
        else f"The examples in {a} are columns already, so there is no transpose."
    )
    return "Weighted sums", (
        f"Each row of {theta} holds one {step.unit}’s bias and weights. {columns} "
        "One product gives every unit’s sum for every example."
    )


def _activation(step: _Step) -> tuple[str, str]:
    title, effect = ACTIVATION_TEXTS[step.activation]
    if step.is_output:
        why = f"{step.result} is the hypothesis: each {step.line} is the answer for one example."
    elif step.activation == "linear":
        why = "Two linear layers in a row can do no more than one."
    else:
        why = "Without this bend, two layers could do no more than one."
    by_cell = "" if step.activation == "softmax" else " It works on each cell alone."
    return title, f"{effect.format(line=step.line)}{by_cell} {why}"


def _hidden_ones(step: _Step) -> tuple[str, str]:
    return "A row of ones", (
        "The next layer needs a bias unit too. The examples are columns now, so this time the "
        "ones go in as a row, on top, to meet the first column of "
        f"{step.symbol(f'Theta{step.layer}')}."
    )


def _targets(step: _Step) -> tuple[str, str]:
    turn = "Each" if step.in_rows else "Transposed, each"
    like = f"{turn} example is a {step.line}, just as in {step.symbol(f'a{step.layer}')}."
    if step.lesson.data.classes:
        return "One-hot labels", (
            "Each label becomes the answer that we want: 1 for its own class and 0 for the "
            f"others. {like}"
        )
    return "The targets", f"The lesson gives its targets as y, with one example per row. {like}"


def _costs(step: _Step) -> tuple[str, str]:
    network, Y = step.lesson.network, step.trace["Y"]
    if network.cost == "quadratic":
        how = "The quadratic cost is half the squared miss; the half cancels in its derivative."
    elif ((Y > 0) & (Y < 1)).any():
        rest = "" if network.output == "softmax" else ", and −log(1 − a) by 1 − Y"
        how = f"Cross-entropy weighs −log(a) by Y{rest}, in natural logs."
    elif network.output == "softmax":
        how = "Cross-entropy charges −log(a), the natural log, for the right class’s share."
    else:
        how = (
            "Cross-entropy is −log(a) where Y is 1 and −log(1 − a) where it is 0, in natural logs."
        )
    by_cell = "" if network.cost == "quadratic" else ", which is what ⊙ means"
    return "The cost of each output", (
        f"Each output meets its target cell by cell{by_cell}. {how} "
        f"A {step.line}’s sum is one example’s cost, C."
    )


def _mean_cost(step: _Step) -> tuple[str, str]:
    squared = "Θ₀, which is Θ with its biases set to 0" if step.has_ones else "the weights"
    last = (
        f"The penalty sums the squares of {squared}. Here "
        f"λ = {step.lesson.settings['lambda']:g}, and the training set’s size is "
        f"n = {step.lesson.data.count:,}."
        if step.penalised
        else "The backward pass finds how each weight moves this one number."
    )
    return "The cost J", (
        f"Add up over the outputs and over the examples, then divide by m = {step.trace.m}. {last}"
    )


def _cost_slope(step: _Step) -> tuple[str, str]:
    return "How the cost feels each output", (
        "The way back starts with G = ∂C/∂a: how fast an example’s cost grows with each output. "
        "For the quadratic cost that is simply the miss, a − Y."
    )


def _slope(step: _Step) -> tuple[str, str]:
    return "The slope of each unit", (
        f"S says how fast each {step.unit}’s activation moves when its z does. "
        f"{SLOPE_TEXTS[step.activation]}"
    )


def _delta(step: _Step) -> tuple[str, str]:
    return f"{'BP1: the output' if step.is_output else 'BP2: the hidden'} error", (
        "The chain rule gives δ = ∂C/∂z: how the cost feels a, times how a feels z. "
        "Here ⊙ multiplies cell by cell; it is no matrix product. Some texts call this matrix D."
    )


def _cancelled_delta(step: _Step) -> tuple[str, str]:
    why = (
        f"For cross-entropy after softmax, the log undoes the exp and each {step.line} of Y sums "
        "to 1, so only the miss is left."
        if step.activation == "softmax"
        else "The chain rule multiplies ∂C/∂a = (a − Y)/(a(1 − a)) by the sigmoid’s slope, "
        "σ′ = a(1 − a), which cancels and leaves the miss."
    )
    return "BP1: the output error", (
        "The way back starts with δ = ∂C/∂z: how fast an example’s cost grows with each sum. "
        f"{why} Some texts call this matrix D."
    )


def _back_product(step: _Step) -> tuple[str, str]:
    pairing = (
        f"Each column of {step.operands[1]} holds the weights that leave one unit, so this time "
        "there is no transpose."
        if step.in_rows
        else f"Each row of {step.operands[0]} holds the weights that leave one unit, hence the "
        "transpose."
    )
    result = "The + marks a row for the bias unit." if step.has_ones else "This gives G = ∂C/∂a."
    return "Send the error back", (
        "A hidden unit is to blame for the errors that it fed, through the same weights. "
        f"{pairing} {result}"
    )


def _drop_bias(step: _Step) -> tuple[str, str]:
    return "Drop the bias row", (
        "The bias unit is always 1 and no weight leads into it, so its row is of no use. "
        f"What is left is G = ∂C/∂a, in the shape of {step.symbol(f'z{step.layer}')}."
    )


def _bias_sum(step: _Step) -> tuple[str, str]:
    return "BP3: sums for the biases", (
        f"A bias is added straight to z, so its gradient is δ itself. It served {step.examples}, "
        f"so add up the {step.line}s of δ. Each unit keeps a sum of its own."
    )


def _gradient_sum(step: _Step) -> tuple[str, str]:
    if not step.has_ones:
        return "BP4: sums for the weights", (
            "A weight’s gradient is the activation going in times the δ coming back. The "
            f"transpose makes the examples meet, so the product sums over {step.examples}."
        )
    turn = (
        "In a⁽¹⁾ the examples are still rows, so it needs no transpose."
        if step.layer == 1
        else "The transpose makes the examples rows, to meet δ’s columns."
    )
    return "BP3 and BP4: gradient sums", (
        "A weight’s gradient is the activation going in times the δ coming back (BP4); a bias "
        f"gets δ alone (BP3). The product sums these over {step.examples}. {turn}"
    )


def _gradient(step: _Step) -> tuple[str, str]:
    if not step.penalised:
        last = "This is the only place in the backward pass where 1/m enters."
    elif step.has_ones:
        last = "The penalty adds λ/n times Θ₀, which is Θ with its biases set to 0."
    else:
        last = (
            "Biases are not penalised."
            if step.on_biases
            else "The penalty adds λ/n times that weight."
        )
    return "The gradient", (
        f"Δ is a sum over the examples, while J is their mean, so divide by m = {step.trace.m}. "
        f"Each cell now says how fast J grows with one {'bias' if step.on_biases else 'weight'}. "
        f"{last}"
    )


def _update(step: _Step) -> tuple[str, str]:
    frozen, noun = step.lesson.backprop.frozen_biases, "bias" if step.on_biases else "weight"
    if frozen and step.on_biases:
        return "Frozen biases", "The biases have a gradient, but are frozen. They stay as they are."
    last = (
        "The biases are frozen, so ∇₀ is ∇ with its bias column set to 0."
        if frozen and step.has_ones
        else "Updates come last, because the way back must use the weights of the way forward."
    )
    return f"Update the {'biases' if step.on_biases else 'weights'}", (
        f"Each {noun} moves against its gradient, by η = {step.lesson.settings['eta']:g} times as "
        f"much. {last}"
    )


_TEXTS: dict[Role, Callable[[_Step], tuple[str, str]]] = {
    Role.INPUTS: _inputs,
    Role.INPUT_ONES: _input_ones,
    Role.TRANSPOSE: _transpose,
    Role.WEIGHTED_SUM: _weighted_sum,
    Role.ACTIVATION: _activation,
    Role.HIDDEN_ONES: _hidden_ones,
    Role.TARGETS: _targets,
    Role.COSTS: _costs,
    Role.MEAN_COST: _mean_cost,
    Role.COST_SLOPE: _cost_slope,
    Role.SLOPE: _slope,
    Role.DELTA: _delta,
    Role.CANCELLED_DELTA: _cancelled_delta,
    Role.BACK_PRODUCT: _back_product,
    Role.DROP_BIAS: _drop_bias,
    Role.BIAS_SUM: _bias_sum,
    Role.GRADIENT_SUM: _gradient_sum,
    Role.GRADIENT: _gradient,
    Role.UPDATE: _update,
}
