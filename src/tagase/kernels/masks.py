"""One question put to 64 values at once. The answer has a bit for each, the first value's lowest.

A loop that asks value by value guesses wrong at the end of nearly every word, which costs more than the word.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from tagase.kernels.arrays import Bytes, Ints
from tagase.kernels.hashing import ONE
from tagase.kernels.jit import inline
from tagase.kernels.lanes import lowest_bit
from tagase.kernels.operations import block_at, operation, repeated

SPAN = 64
_MASK = ir.IntType(SPAN)
_LAST = ONE << np.uint64(SPAN - 1)


def _values_from(builder: Any, row: Any, start: Any) -> Any:
    """`row[start:start + SPAN]`, with zeros past the row's end."""
    kind, size = ir.VectorType(row.data.type.pointee, SPAN), row.itemsize
    n_left, before = builder.sub(builder.extract_value(row.shape, 0), start), builder.block
    whole, spare = block_at(builder, row, start, SPAN), cgutils.alloca_once(builder, kind)
    with builder.if_then(builder.icmp_signed("<", n_left, n_left.type(SPAN)), likely=False):
        builder.store(kind(None), spare)
        cgutils.raw_memcpy(builder, spare, whole, n_left, size)
        at_end = builder.block
    place = builder.phi(spare.type)
    place.add_incoming(whole, before)
    place.add_incoming(spare, at_end)
    return builder.load(place, align=1)


@operation(types.uint64, types.uint8[::1], types.intp, types.uint8, types.uint8)
def within(builder: Any, row: Any, start: Any, lowest: Any, highest: Any) -> Any:
    """Whether `lowest <= row[start + k] <= highest`. `start` is at most the row's length."""
    above = builder.sub(_values_from(builder, row, start), repeated(builder, lowest, SPAN))
    reach = repeated(builder, builder.sub(highest, lowest), SPAN)
    return builder.bitcast(builder.icmp_unsigned("<=", above, reach), _MASK)


@operation(types.uint64, types.uint32[::1], types.intp, types.uint32)
def equal(builder: Any, row: Any, start: Any, value: Any) -> Any:
    values = _values_from(builder, row, start)
    return builder.bitcast(builder.icmp_unsigned("==", values, repeated(builder, value, SPAN)), _MASK)


@operation(types.uint64, types.int32[::1], types.intp)
def negative(builder: Any, row: Any, start: Any) -> Any:
    values = _values_from(builder, row, start)
    return builder.bitcast(builder.icmp_signed("<", values, values.type(None)), _MASK)


@inline
def run_length(row: Bytes, start: int, lowest: int, highest: int) -> int:
    """How many values in a row, from `start` on, are `within` the range. It counts up to 63."""
    return int(lowest_bit(~within(row, start, lowest, highest) | _LAST))


@inline
def list_bits(bits: np.uint64, start: int, places: Ints, n_places: int) -> int:
    """Append `start + k` to `places[:n_places]` for each bit `k` that is set. Returns the new length."""
    while bits:
        places[n_places] = start + lowest_bit(bits)
        n_places += 1
        bits &= bits - ONE
    return n_places
