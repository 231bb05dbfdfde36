"""Twenty-four floats at once, in as few registers as the processor allows: two with AVX-512, else three."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from tagase.kernels.operations import block_at, operation, repeated, vector_type

PANEL = 24

_PARTS = (0, 16), (16, 8)  # starts and lengths. LLVM would hold one vector of 24 as single floats
_FLOATS = ir.LiteralStructType([ir.VectorType(ir.FloatType(), length) for _, length in _PARTS])
_panel, _row = vector_type("panel", _FLOATS), types.float32[::1]


def _blocks(builder: Any, row: Any, start: Any) -> list[Any]:
    return [block_at(builder, row, builder.add(start, start.type(at)), length) for at, length in _PARTS]


@operation(_panel)
def zero_panel(builder: Any) -> Any:
    return _FLOATS(None)


@operation(_panel, _row)
def load_panel(builder: Any, row: Any) -> Any:
    """`row[:PANEL]`"""
    blocks = _blocks(builder, row, cgutils.intp_t(0))
    return cgutils.pack_struct(builder, [builder.load(block, align=4) for block in blocks])


@operation(types.none, _row, types.intp, _panel)
def store_panel(builder: Any, row: Any, start: Any, values: Any) -> Any:
    """`row[start:start + PANEL] = values`"""
    for part, block in zip(cgutils.unpack_tuple(builder, values), _blocks(builder, row, start), strict=True):
        builder.store(part, block, align=4)
    return cgutils.voidptr_t(None)


@operation(_panel, _panel, _panel, types.float32)
def add_scaled(builder: Any, totals: Any, values: Any, factor: Any) -> Any:
    """`totals + values * factor`"""
    parts = zip(cgutils.unpack_tuple(builder, totals), cgutils.unpack_tuple(builder, values), strict=True)
    sums = [builder.fadd(a, builder.fmul(b, repeated(builder, factor, b.type.count))) for a, b in parts]
    return cgutils.pack_struct(builder, sums)
