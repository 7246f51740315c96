"""The activations of `core`, compiled: each runs once on a stand-in that notes its steps."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from nnviz.core.activations import ACTIVATIONS, HIDDEN_NAMES
from nnviz.training.compiled.lanes import INDEX, LANES, call

SOFTMAX = len(HIDDEN_NAMES)
NUMBERS = {name: number for number, name in enumerate((*HIDDEN_NAMES, "softmax"))}
LOG_2_HIGH = 0.693359375  # its few bits make a product with a whole number exact


class StandIn:
    """Takes an array's place. NumPy hands it each call, for which it emits the instruction."""

    def __init__(self, builder: Any, value: Any) -> None:
        self._builder, self.value = builder, value

    def __array_ufunc__(self, ufunc: Any, how: str, *operands: Any, out: Any) -> None:
        out[0].value = getattr(self, f"_{ufunc.__name__}")(*map(self._lanes, operands))

    def __setitem__(self, everywhere: object, other: Any) -> None:
        self.fill(other)

    def fill(self, other: Any) -> None:
        self.value = self._lanes(other)

    def _lanes(self, other: Any) -> Any:
        return (
            other.value if isinstance(other, StandIn) else self.value.type([float(other)] * LANES)
        )

    def _add(self, left: Any, right: Any) -> Any:
        return self._builder.fadd(left, right, flags=("contract",))

    def _multiply(self, left: Any, right: Any) -> Any:
        return self._builder.fmul(left, right, flags=("contract",))

    def _subtract(self, left: Any, right: Any) -> Any:
        return self._builder.fsub(left, right)

    def _negative(self, x: Any) -> Any:
        return self._builder.fneg(x)

    def _square(self, x: Any) -> Any:
        return self._multiply(x, x)

    def _reciprocal(self, x: Any) -> Any:
        return self._builder.fdiv(self._lanes(1), x)

    def _where(self, x: Any, test: str, limit: float, then: float, otherwise: Any) -> Any:
        """A NaN fails every test, and so is passed on."""
        passes = self._builder.fcmp_ordered(test, x, self._lanes(limit))
        return self._builder.select(passes, self._lanes(then), otherwise)

    def _maximum(self, x: Any, least: Any) -> Any:
        return self._builder.select(self._builder.fcmp_ordered("<", x, least), least, x)

    def _sign(self, x: Any) -> Any:
        return self._where(x, ">", 0, 1, self._where(x, "<", 0, -1, x))

    def _tanh(self, x: Any) -> Any:
        """From exp, but near 0 from its series, where 1 − (nearly 1) would lose the digits."""
        share = self._reciprocal(self._add(self._exp(self._add(x, x)), self._lanes(1)))
        series = self._multiply(
            x, self._polynomial(self._square(x), (1, -1 / 3, 2 / 15, -17 / 315))
        )
        is_small = self._builder.fcmp_ordered("<", self._square(x), self._lanes(1e-3))
        return self._builder.select(
            is_small, series, self._subtract(self._lanes(1), self._add(share, share))
        )

    def _exp(self, x: Any) -> Any:
        """In float32, as 2ⁿ exp(r) with a small r. The system's exp takes one number at a time."""
        builder, whole = self._builder, ir.VectorType(INDEX, LANES)
        if x.type.element != ir.FloatType():
            return call(builder, "exp", x.type, x)
        rounder = self._lanes(1.5 * 2**23 + 127)  # leaves n, as an exponent, in the last bits
        shifted = self._add(self._multiply(x, self._lanes(1 / math.log(2))), rounder)
        n, r = self._subtract(shifted, rounder), x
        for part in (LOG_2_HIGH, math.log(2) - LOG_2_HIGH):
            r = self._add(self._multiply(n, self._lanes(-part)), r)
        power = builder.shl(builder.bitcast(shifted, whole), whole([23] * LANES))
        series = self._polynomial(r, [1 / math.factorial(k) for k in range(8)])
        result = self._multiply(series, builder.bitcast(power, x.type))
        return self._where(x, ">", 88, math.inf, self._where(x, "<", -87, 0, result))

    def _polynomial(self, x: Any, coefficients: Sequence[float]) -> Any:
        result = self._lanes(coefficients[-1])
        for each in coefficients[-2::-1]:
            result = self._add(self._multiply(result, x), self._lanes(each))
        return result


def _one_of(functions: Sequence[Callable[[Any, Any], object]]) -> Any:
    """A compiled function of a number, which picks one of these, and of lanes to apply it to."""

    @intrinsic
    def apply(typing: Any, number: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            end, results = builder.append_basic_block(), []
            blocks = [builder.append_basic_block() for _ in functions]
            switch = builder.switch(operands[0], blocks[0])
            for case, (function, block) in enumerate(zip(functions, blocks, strict=True)):
                switch.add_case(case, block)
                builder.position_at_end(block)
                function(StandIn(builder, operands[1]), out := StandIn(builder, operands[1]))
                results.append((out.value, block))
                builder.branch(end)
            builder.position_at_end(end)
            result = builder.phi(operands[1].type)
            for each in results:
                result.add_incoming(*each)
            return result

        return lanes(types.intp, lanes), emit

    return apply


_HIDDEN = [ACTIVATIONS[name] for name in HIDDEN_NAMES]
activate = _one_of([*(each.function.compute for each in _HIDDEN), np.exp])  # softmax begins so
slope = _one_of([each.slope.compute for each in _HIDDEN if each.slope])
