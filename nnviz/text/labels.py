"""Names for the rows and columns of a matrix, by what they stand for."""

from dataclasses import dataclass

from nnviz.core.matrix import Axes, Axis
from nnviz.lessons.lesson import Lesson
from nnviz.text.numbers import counted

PLAIN_DIGITS, LOWERED_DIGITS = "0123456789", "₀₁₂₃₄₅₆₇₈₉"


def shortened(name: str, most: int = 20) -> str:
    """From the middle, because long names often begin alike."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


@dataclass(frozen=True)
class Labels:
    """`first_example` is where in the mini-batch a matrix's examples begin."""

    lesson: Lesson
    first_example: int = 0

    def noun(self, layer: int) -> str:
        if layer == 1:
            return "pixel" if self.lesson.data.picture else "input"
        return "output" if layer == self.lesson.network.depth else "hidden unit"

    def meaning(self, axes: Axes) -> str:
        """Such as "2 hidden units × (bias + 2 inputs)"."""
        if not all(axis.count for axis in axes):
            units = max(axis.count for axis in axes)
            return f"{units:,} {'bias' if units == 1 else 'biases'}"
        return " × ".join(self.axis(axis) for axis in axes if axis.of != "nothing")

    def entry(self, axis: Axis, index: int) -> str:
        """The short name of one row or column, such as "bias", "x₂" or "ex. 3"."""
        if axis.of != "units":
            return f"ex. {self.first_example + index + 1}" if axis.of == "examples" else ""
        number = index + 1 - axis.bias
        if number == 0 or (axis.bias_last and number == axis.count):
            return "bias"
        if axis.layer == self.lesson.network.depth:
            classes = self.lesson.data.classes
            if not classes:
                return f"out {number}"
            # A bare 1, 2, 3 reads as a row number, unless the examples are pictures of digits.
            name = shortened(classes[number - 1])
            return f"class {name}" if name.isdecimal() and not self.lesson.data.picture else name
        lowered = str(number).translate(str.maketrans(PLAIN_DIGITS, LOWERED_DIGITS))
        return f"{'x' if axis.layer == 1 else 'h'}{lowered}"

    def in_full(self, axis: Axis, index: int) -> str:
        """With an input's own name, which the edge of a matrix has no room for."""
        short, names = self.entry(axis, index), self.lesson.data.input_names
        is_named = (axis.layer, axis.count) == (1, len(names)) and short != "bias" and names
        return f"{short} ({shortened(names[index - axis.bias], 30)})" if is_named else short

    def axis(self, axis: Axis) -> str:
        noun = "example" if axis.of == "examples" else self.noun(axis.layer)
        text = counted(axis.count - axis.bias_last, noun)
        return f"(bias + {text})" if axis.bias else f"({text} + bias)" if axis.bias_last else text
