"""Arithmetic on eight floats at once, for rows too short for the compiler's own vectoriser.

On a row of 45 labels the compiler spends more on its checks and leftovers than on the sums.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from tagase.kernels.jit import inline, kernel
from tagase.kernels.operations import block_at, call_llvm, operation, repeated, vector_type

LANES = 8
LOWEST = np.float32(-1e30)  # the score of the lanes that pad a row
Lanes = Any

_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(_FLOAT, LANES)
_FAST = ("nnan", "nsz", "contract", "reassoc")

_lanes = vector_type("lanes", _FLOATS)
_row, _shorts = types.float32[::1], types.int16[::1]


@operation(_lanes, types.float32)
def spread(builder: Any, value: Any) -> Any:
    """The value in every lane."""
    return repeated(builder, value, LANES)


@operation(_lanes, _row, types.intp)
def load(builder: Any, row: Any, start: Any) -> Any:
    """`row[start:start + LANES]`, which lies wholly in the row. A row of int16 gives floats too."""
    return builder.load(block_at(builder, row, start, LANES), align=4)


@operation(_lanes, _shorts, types.intp, standing_for=load)
def _load_shorts(builder: Any, row: Any, start: Any) -> Any:
    return builder.sitofp(builder.load(block_at(builder, row, start, LANES), align=2), _FLOATS)


def _inside(builder: Any, row: Any, start: Any) -> tuple[Any, Any]:
    """Whether a block lies wholly in the row, and which of its lanes do. Many processors mask slowly."""
    n_left = builder.trunc(builder.sub(builder.extract_value(row.shape, 0), start), _INT)
    inside = builder.icmp_signed("<", _INTS(list(range(LANES))), spread(builder, n_left))
    return builder.icmp_signed(">=", n_left, _INT(LANES)), inside


@operation(_lanes, _row, types.intp, types.float32)
def load_last(builder: Any, row: Any, start: Any, filler: Any) -> Any:
    """A block that may pass the row's end, with `filler` there."""
    (is_whole, inside), loaded = _inside(builder, row, start), cgutils.alloca_once(builder, _FLOATS)
    with builder.if_else(is_whole) as (whole, part):
        with whole:
            builder.store(load(builder, row, start), loaded)
        with part:
            values = block_at(builder, row, start, LANES), _INT(4), inside, spread(builder, filler)
            builder.store(call_llvm(builder, "masked.load.v8f32.p0", _FLOATS, *values), loaded)
    return builder.load(loaded)


@operation(_lanes, _shorts, types.intp, types.float32, standing_for=load_last)
def _load_last_shorts(builder: Any, row: Any, start: Any, filler: Any) -> Any:
    """Few processors can mask such a load, so it reads on: the table must have spare rows at its end."""
    return _load_shorts(builder, row, start)


@operation(types.float32, _lanes, types.intp)
def lane(builder: Any, values: Any, place: Any) -> Any:
    return builder.extract_element(values, place)


@operation(types.none, _row, types.intp, _lanes)
def store(builder: Any, row: Any, start: Any, values: Any) -> Any:
    """`row[start:start + LANES] = values`"""
    builder.store(values, block_at(builder, row, start, LANES), align=4)
    return cgutils.voidptr_t(None)


@operation(types.none, _row, types.intp, _lanes)
def store_last(builder: Any, row: Any, start: Any, values: Any) -> Any:
    """Store a block that may pass the row's end, as far as that end."""
    is_whole, inside = _inside(builder, row, start)
    with builder.if_else(is_whole) as (whole, part):
        with whole:
            store(builder, row, start, values)
        with part:
            place = block_at(builder, row, start, LANES)
            call_llvm(builder, "masked.store.v8f32.p0", ir.VoidType(), values, place, _INT(4), inside)
    return cgutils.voidptr_t(None)


@operation(_lanes, _lanes, _lanes, standing_for=operator.add)
def _add(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second)


@operation(_lanes, _lanes, _lanes, standing_for=operator.mul)
def _multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second)


@operation(_lanes, _lanes, _lanes)
def larger(builder: Any, first: Any, second: Any) -> Any:
    return call_llvm(builder, "maxnum.v8f32", _FLOATS, first, second, fastmath=_FAST)


@operation(types.float32, _lanes)
def largest(builder: Any, values: Any) -> Any:
    return call_llvm(builder, "vector.reduce.fmax.v8f32", _FLOAT, values, fastmath=_FAST)


@operation(types.float32, _lanes)
def summed(builder: Any, values: Any) -> Any:
    return call_llvm(builder, "vector.reduce.fadd.v8f32", _FLOAT, _FLOAT(0), values, fastmath=_FAST)


@operation(types.uint64, _lanes, _lanes)
def at_least(builder: Any, values: Any, floors: Any) -> Any:
    """A bit for each lane that reaches its floor."""
    bits = builder.bitcast(builder.fcmp_ordered(">=", values, floors), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@operation(types.uint64, types.uint32[::1], types.intp, types.uint32)
def places_of(builder: Any, row: Any, start: Any, key: Any) -> Any:
    """A bit for each of `row[start:start + LANES]` that is the key."""
    block = builder.load(block_at(builder, row, start, LANES), align=4)
    bits = builder.bitcast(builder.icmp_unsigned("==", block, spread(builder, key)), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@operation(types.int64, types.uint64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. One must be."""
    return builder.cttz(bits, ir.IntType(1)(1))


@operation(types.int64, types.uint64)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@inline
def exp_of_negative(values: Lanes) -> Lanes:
    """A short series for exp(x / 32), to the 32nd power. For x up to 0 it is within 0.00001 of exp(x)."""
    x = larger(values, spread(-24.0)) * spread(1 / 32)
    square = x * x
    power = (spread(1.0) + x) + square * (spread(1 / 2) + x * spread(1 / 6) + square * spread(1 / 24))
    for _ in range(5):
        power = power * power
    return power


@kernel
def padded(width: int) -> int:
    """The width of a row, rounded up to whole blocks."""
    return -(-width // LANES) * LANES
