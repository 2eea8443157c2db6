"""A numba value of 16 floats that are added, subtracted and compared at once.

Each cell of a warping table waits for its neighbour, so a compiler cannot vectorise one table. Sixteen tables side
by side can be. LLVM splits the value into whatever registers the processor has. The same loops in plain numba
are slower by the factor given in docs/sway.md. Numba's extension interface has no type annotations, hence `Any`.

Numba's cache does not notice edits to another file: after changing a kernel, delete this package's cache.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16

kernel = numba.njit(cache=True, nogil=True)
# Numba's own annotation counts the typing context among the caller's arguments.
_instruction: Callable[..., Any] = intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), LANES))


def _define(function: Callable[..., Any], operands: int, emit: Callable[..., Any]) -> None:
    def first_type(first: Any, second: Any = None) -> Any:
        return first if isinstance(first, Lanes) else None

    type_callable(function)(lambda _context: first_type)
    lower_builtin(function, *[Lanes] * operands)(lambda _context, builder, _signature, args: emit(builder, *args))


def _emit_abs(builder: Any, value: Any) -> Any:
    name = f"llvm.fabs.v{LANES}{value.type.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(value.type, [value.type]), name)
    return builder.call(function, [value])


_define(operator.add, 2, ir.IRBuilder.fadd)
_define(operator.sub, 2, ir.IRBuilder.fsub)
_define(abs, 1, _emit_abs)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, context.get_value_type(Lanes(array_type.dtype)).as_pointer()), [index])


@_instruction
def load(_typing: Any, array: Any, _index: Any) -> Any:
    """The `index`th run of 16 values in a contiguous array."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return Lanes(array.dtype)(array, types.intp), emit


@_instruction
def store(_typing: Any, array: Any, _index: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, Lanes(array.dtype)), emit


@_instruction
def spread(_typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(ir.Undefined)
        first = builder.insert_element(empty, args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), LANES)(None))

    return Lanes(number)(number), emit


@_instruction
def least(_typing: Any, first: Any, _second: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *args), *args)

    return first(first, first), emit


@_instruction
def equal_bits(_typing: Any, first: Any, _second: Any) -> Any:
    """One bit per lane, set where the two are equal."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("==", *args), ir.IntType(LANES))

    return types.uint16(first, first), emit
