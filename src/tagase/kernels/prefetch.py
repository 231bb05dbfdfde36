"""A hint to the processor. Tagging mostly waits for rows of large tables, and it knows which come next."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from tagase.kernels.arrays import CACHE_LINE
from tagase.kernels.jit import inline
from tagase.kernels.operations import call_llvm


@intrinsic
def _prefetch(_: Any, array: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, data = ir.IntType(32), context.make_array(array)(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, cgutils.voidptr_t), [arguments[1]])
        call_llvm(
            builder, "prefetch.p0", ir.VoidType(), address, word(0), word(3), word(1)
        )  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


# `prefetch(array, byte)` starts loading the memory that far in. It changes no result, and any offset is safe.
prefetch = cast(Callable[[NDArray[Any], int], None], _prefetch)


@inline
def prefetch_row(table: NDArray[Any], row: Any) -> None:
    size = table.strides[0]
    byte, last = row * size, (row + 1) * size - 1
    prefetch(table, byte)
    prefetch(table, last)
    while size > CACHE_LINE:
        size -= CACHE_LINE
        byte += CACHE_LINE
        prefetch(table, byte)
