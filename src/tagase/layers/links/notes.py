"""A small map from hashes to numbers, for what one document says. A slot is key 40 bits, value 24."""

import numpy as np

from tagase.kernels.arrays import Keys, Longs
from tagase.kernels.hashing import BASE, ONE
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.records import signed
from tagase.layers.links.words import hashed, mixed

# Kinds of key.
SHORT_FORM, LONG_FORM, BINOMIAL, GENUS, MENTION, SPELT_OUT, FAMILY = BASE * np.arange(1, 8, dtype=np.uint64)

_VALUE_BITS = np.uint64(24)
_VALUE_MASK = np.uint64((1 << 24) - 1)
_MOST_STEPS = 64  # so that a full map forgets, and never hangs


@inline
def text_key(kind: np.uint64, chars: Keys, start: int, end: int) -> np.uint64:
    return hashed(mixed(kind), chars, start, end)


@kernel
def note(notes: Longs, key: np.uint64, value: int) -> int:
    """The value kept under `key`. If there is none, `value` is returned and, unless it is -1, kept."""
    check, mask = mixed(key) >> _VALUE_BITS | ONE, np.uint64(len(notes) - 1)
    slot = check >> ONE & mask
    for _ in range(_MOST_STEPS):
        if notes[slot] >> _VALUE_BITS == check:
            return signed(notes[slot] & _VALUE_MASK)
        if not notes[slot]:
            if value >= 0:
                notes[slot] = check << _VALUE_BITS | np.uint64(value) & _VALUE_MASK
            break
        slot = (slot + ONE) & mask
    return value


@inline
def recall(notes: Longs, key: np.uint64) -> int:
    return note(notes, key, -1)
