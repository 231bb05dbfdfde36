"""Short rows of floats, eight at a time. A row's last block overlaps the one before, so none is left over."""

from tagase.kernels.arrays import Floats
from tagase.kernels.jit import inline
from tagase.kernels.lanes import LANES, load, store


@inline
def copy_row(target: Floats, source: Floats) -> None:
    """`target[:] = source[:len(target)]`"""
    final = len(target) - LANES
    if final < 0:
        for k in range(len(target)):
            target[k] = source[k]
        return
    for start in range(0, final, LANES):
        store(target, start, load(source, start))
    store(target, final, load(source, final))


@inline
def sum_two_rows(target: Floats, first: Floats, second: Floats) -> None:
    """`target[:] = first[:len(target)] + second[:len(target)]`"""
    final = len(target) - LANES
    if final < 0:
        for k in range(len(target)):
            target[k] = first[k] + second[k]
        return
    for start in range(0, final, LANES):
        store(target, start, load(first, start) + load(second, start))
    store(target, final, load(first, final) + load(second, final))
