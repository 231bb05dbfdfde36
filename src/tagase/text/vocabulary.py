"""The word types met so far. Whatever depends on a word alone is worked out once for its type."""

import hashlib
from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.hashing import BASE, HALF, ONE, SEED, ZERO, extend, lower
from tagase.kernels.indexing import grown
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import lowest_bit
from tagase.kernels.masks import SPAN, negative
from tagase.kernels.structs import GrowingStruct
from tagase.text.characters import SPELLINGS

BOUNDARY = 0  # the type that stands beyond the edge of a sentence
_BYTE, _BYTE_BITS = np.uint64(255), np.uint64(8)
_LONGEST_SPELLING = 8  # bytes, of one character
_FIRST_TYPES = 1 << 12
_SLOTS_FOR_A_TYPE = 4
_BLOCK = 512  # words
_HEAD = 16  # characters
_FACTORS = np.frombuffer(hashlib.shake_128(b"tagase").digest(8 * _HEAD), np.uint64) | ONE
_FACTORS_UP_TO = np.tril(np.tile(_FACTORS, (_HEAD + 1, 1)), -1)  # row n has the first n, and then zeros


class Types(NamedTuple):
    """Type `t` is spelt `letters[bounds[t]:bounds[t + 1]]`, plainly (see `plain_spelling`).

    `spellings[t]` is the polynomial hash of that spelling in lower case, without hyphens or spaces,
    and then `BASE` to the power of its length. So `hash * spellings[t, 1] + spellings[t, 0]` appends
    a word to a name, and `TNF-α`, `TNF alpha` and `tnfalpha` hash alike.
    """

    slots: Ints  # open addressing on `hashes`
    hashes: Longs  # of the exact characters
    bounds: Ints
    letters: Bytes
    spellings: Longs


class Vocabulary(GrowingStruct):
    """Numbers word types from 1, in order of appearance. Only one thread may use it at a time."""

    def __init__(self) -> None:
        types = Types(
            np.zeros(_SLOTS_FOR_A_TYPE * _FIRST_TYPES, np.int32),
            np.zeros(_FIRST_TYPES, np.uint64),
            np.zeros(_FIRST_TYPES + 1, np.int32),
            np.zeros(1 << 16, np.uint8),
            np.zeros((_FIRST_TYPES, 2), np.uint64),
        )
        super().__init__(size=1, types=types, plain=SPELLINGS)

    plain: Longs

    @property
    def size(self) -> int:
        return extent_of(self)[0]

    @property
    def types(self) -> Types:
        return _types_of(self)

    def intern(self, chars: Keys, starts: Ints, ends: Ints) -> Ints:
        return intern(self, chars, starts, ends)

    def spelling(self, number: int) -> str:
        types = self.types
        return (
            types.letters[types.bounds[number] : types.bounds[number + 1]].tobytes().decode(errors="replace")
        )


@driver
def extent_of(vocabulary: Vocabulary) -> tuple[int, int]:
    """The numbers of types and of their letters."""
    return vocabulary.size, vocabulary.types.bounds[vocabulary.size]


@driver
def _types_of(vocabulary: Vocabulary) -> Types:
    return vocabulary.types


@inline
def _slot_of(types: Types, hashed: np.uint64) -> np.uint64:
    mask = np.uint64(len(types.slots) - 1)
    slot = (hashed >> HALF) & mask
    while types.slots[slot] and types.hashes[types.slots[slot]] != hashed:
        slot = (slot + ONE) & mask
    return slot


@inline
def _spell(types: Types, new: int, word: Keys, plain: Longs) -> None:
    end, spelling, power = int(types.bounds[new]), ZERO, ONE
    for char in word:
        packed = plain[char]
        while packed:
            byte = np.uint8(packed & _BYTE)
            packed >>= _BYTE_BITS
            types.letters[end] = byte
            end += 1
            if byte != ord("-") and byte != ord(" "):
                spelling = spelling * BASE + lower(byte)
                power *= BASE
    types.bounds[new + 1] = end
    types.spellings[new, 0], types.spellings[new, 1] = spelling, power


@kernel
def _hash_words(chars: Keys, starts: Ints, ends: Ints, hashes: Longs) -> None:
    """`hashes[i]` = the hash of `chars[starts[i]:ends[i]]`, for each of `n_words`."""
    for i in range(len(starts)):
        start, end = starts[i], ends[i]
        hashed = np.uint64(end - start)
        factors = _FACTORS_UP_TO[min(end - start, _HEAD)]
        # Where a word ends is hard to predict, so its first characters are summed without asking.
        if start + _HEAD <= len(chars):
            for k in range(_HEAD):
                hashed += np.uint64(chars[start + k]) * factors[k]
        else:
            for k in range(min(end - start, _HEAD)):
                hashed += np.uint64(chars[start + k]) * factors[k]
        hashed = extend(SEED, hashed)
        for j in range(start + _HEAD, end):
            hashed = extend(hashed, chars[j])
        hashes[i] = hashed


@kernel
def _number_words(
    types: Types,
    n_types: int,
    plain: Longs,
    chars: Keys,
    starts: Ints,
    ends: Ints,
    hashes: Longs,
    found: Ints,
) -> tuple[int, int]:
    """`found[i]` = the type of word `i`, until `types` is full. Returns how many words and types."""
    mask = np.uint64(len(types.slots) - 1)
    for start in range(0, len(starts), _BLOCK):
        # Most types are in the first slot tried. Loops without a branch wait for many such slots at once.
        block, of_block = found[start : start + _BLOCK], hashes[start : start + _BLOCK]
        for i in range(len(block)):
            block[i] = types.slots[(of_block[i] >> HALF) & mask]
        for i in range(len(block)):
            block[i] |= -np.int32((types.hashes[block[i]] != of_block[i]) | (block[i] == 0))
        for first in range(0, len(block), SPAN):
            others = negative(block, first)
            while others:
                i = start + first + lowest_bit(others)
                others &= others - ONE
                slot = _slot_of(types, hashes[i])
                if types.slots[slot] == 0:
                    room = len(types.letters) - types.bounds[n_types]
                    if n_types == len(types.hashes) or room < _LONGEST_SPELLING * (ends[i] - starts[i]):
                        return i, n_types
                    types.slots[slot], types.hashes[n_types] = n_types, hashes[i]
                    _spell(types, n_types, chars[starts[i] : ends[i]], plain)
                    n_types += 1
                found[i] = types.slots[slot]
    return len(starts), n_types


@kernel
def _fill_slots(types: Types, n_types: int) -> None:
    """Enter each type in `types.slots`, which are zeros."""
    for number in range(1, n_types):
        types.slots[_slot_of(types, types.hashes[number])] = number


@driver
def _with_room(types: Types, n_types: int, word_length: int) -> Types:
    hashes = grown(types.hashes, n_types + 1)
    larger = Types(
        np.zeros(_SLOTS_FOR_A_TYPE * len(hashes), np.int32),
        hashes,
        grown(types.bounds, len(hashes) + 1),
        grown(types.letters, types.bounds[n_types] + _LONGEST_SPELLING * word_length),
        grown(types.spellings, len(hashes)),
    )
    _fill_slots(larger, n_types)
    return larger


@driver
def intern(vocabulary: Vocabulary, chars: Keys, starts: Ints, ends: Ints) -> Ints:
    """The type of each word `chars[starts[i]:ends[i]]`."""
    hashes, found, i = np.empty(len(starts), np.uint64), np.empty(len(starts), np.int32), np.intp(0)
    _hash_words(chars, starts, ends, hashes)
    while True:
        types, size = vocabulary.types, vocabulary.size
        n_done, size = _number_words(
            types, size, vocabulary.plain, chars, starts[i:], ends[i:], hashes[i:], found[i:]
        )
        vocabulary.size = size  # type: ignore[misc]
        i += n_done
        if i == len(starts):
            return found
        vocabulary.types = _with_room(types, size, ends[i] - starts[i])  # type: ignore[misc]
