"""A row of LANES numbers that stays in the processor's vector registers.

numba's own loops would write a running sum back to memory after every term.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

# Two registers' worth of float32, or a product's four sums would not fit in them.
LANES = 32 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 16
INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, LANES))


def call(builder: Any, name: str, result: Any, *operands: Any, **options: Any) -> Any:
    """One of LLVM's own functions, which are named for the type of their last operand."""
    suffix = f"v{LANES}{operands[-1].type.element.intrinsic_name}"
    signature = ir.FunctionType(result, [each.type for each in operands])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, operands, **options)


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [place])
    return builder.bitcast(start, context.get_value_type(Lanes(kind.dtype)).as_pointer())


@intrinsic
def load(typing: Any, array: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, signature.args[0], *operands), align=1)

    return Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, place: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        address = _address(context, builder, signature.args[0], *operands[:2])
        builder.store(operands[2], address, align=1)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Begins to bring this part of an array into the cache."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        address = _address(context, builder, signature.args[0], *operands)
        to_read = [builder.bitcast(address, cgutils.voidptr_t), INDEX(0), INDEX(2), INDEX(1)]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in to_read])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), to_read
        )

    return types.void(array, types.intp), emit


@intrinsic
def repeated(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(ir.Undefined)
        first = builder.insert_element(empty, operands[0], INDEX(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(INDEX, LANES)(None))

    return Lanes(number)(number), emit


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        number = operands[0].type.element
        name = "vector.reduce.fadd"
        return call(builder, name, number, number(-0.0), operands[0], fastmath=("reassoc",))

    return lanes.number(lanes), emit


def _define(operators: tuple[Callable[..., Any], ...], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            return getattr(builder, instruction)(*operands, flags=("contract",))

        return left(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        def both(left: Any, right: Any) -> Any:
            return apply(left, right)

        return both if isinstance(left, Lanes) and left == right else None

    for each in operators:
        overload(each)(choose)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub,), "fsub")
_define((operator.mul, operator.imul), "fmul")
