"""Keys that are fixed and in order, found by their leading bits.

It takes a fifth of the memory of an `Index`, and tagging mostly waits for memory. Keys are hashes, so few
share their leading bits, and one comparison of a whole block finds the key among them.
"""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Ints, Keys
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import LANES, lowest_bit, places_of
from tagase.kernels.prefetch import prefetch

_KEYS_IN_A_BUCKET = 4  # on average, at most
_HIGHEST = np.uint32(0xFFFFFFFF)
_BLOCK = 256  # keys at a time, which wait for memory side by side


class SortedKeys(NamedTuple):
    """The key of row `r` is `keys[r - 1]`. Row 0 stands for every unknown key."""

    keys: Keys  # and then a block of the highest key that there can be
    firsts: Ints  # for each value of `key >> shift`: the place of the first key that is no lower
    shift: int

    @classmethod
    def of(cls, ordered: Keys) -> "SortedKeys":
        shift = 32 - (len(ordered) // _KEYS_IN_A_BUCKET).bit_length()
        counts = np.bincount(ordered.astype(np.int64) >> shift, minlength=1 << (32 - shift))
        keys = np.append(ordered, np.full(LANES, _HIGHEST))
        return cls(keys, (counts.cumsum() - counts).astype(np.int32), shift)


@inline
def _first_place(table: SortedKeys, key: np.uint32) -> np.int32:
    place: np.int32 = table.firsts[np.uint64(key) >> np.uint64(table.shift)]
    return place


@inline
def _row_from(keys: Keys, place: int, key: np.uint32) -> np.uint32:
    while keys[place + LANES - 1] < key:
        place += LANES
    found = places_of(keys, place, key)
    row = place + lowest_bit(found | np.uint64(1 << LANES)) + 1
    return np.uint32(row * ((found != 0) & (row <= len(keys) - LANES)))


@inline
def row_in(table: SortedKeys, key: np.uint32) -> np.uint32:
    return _row_from(table.keys, np.intp(_first_place(table, key)), key)  # type: ignore[arg-type]


@kernel
def _find(table: SortedKeys, keys: Keys, rows: Ints) -> None:
    """`rows[i]` = the row of `keys[i]`, or 0. Both are flat."""
    for start in range(0, len(keys), _BLOCK):
        wanted, found = keys[start : start + _BLOCK], rows[start : start + _BLOCK]
        for i in range(len(wanted)):
            found[i] = _first_place(table, wanted[i])
        for place in found:
            prefetch(table.keys, 4 * place)
            prefetch(table.keys, 4 * (place + LANES - 1))
        for i in range(len(wanted)):
            found[i] = _row_from(table.keys, np.intp(found[i]), wanted[i])  # type: ignore[arg-type]


@driver
def rows_in(table: SortedKeys, keys: Keys) -> Ints:
    """The row of each of `keys: uint32[n_examples, n_templates]`."""
    rows = np.empty(keys.shape, np.int32)
    _find(table, keys.ravel(), rows.ravel())
    return rows
