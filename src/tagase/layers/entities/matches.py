"""Names of several pieces that a lexicon holds, and variants that the grammar allows, as features of pieces.

They are evidence, not answers: `T47D` is a cell line and a possible variant, and the model weighs both.
"""

from typing import NamedTuple

import numpy as np

from tagase.features.sieve import MOST_PIECES, OPENING, WHOLE, may_be
from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.hashing import ONE, SEED, extend, to_key
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import lowest_bit
from tagase.kernels.masks import SPAN, equal
from tagase.maxent.index import prefetch_slot, row_of
from tagase.maxent.network import N_SLOTS
from tagase.maxent.spans import LONGEST, WordSpans
from tagase.text.characters import DIGIT
from tagase.text.words import WordArrays

NAME, VARIANT = range(2)  # the columns of `matches: uint32[n_pieces, 2]`, which are 0 outside every match
_FEWEST_SPACED = 7  # characters. The lexicons ignore spaces, and `as a` is not the gene ASA


class Lexicons(NamedTuple):
    slots: Longs  # from a name's `text` to its row
    holders: Keys  # [n_rows, 1]: a bit for each lexicon that holds the name
    sieve: Longs
    spellings: Longs  # of each type: see `Types`


@inline
def _mark(matches: Keys, column: int, first: int, last: int, kind: np.integer) -> None:
    for i in range(first, last + 1):
        matches[i, column] = to_key(extend(extend(SEED, kind), 4 * column + 2 * (i == first) + (i == last)))


class _Stretches(NamedTuple):
    """Stretches of pieces that are all of one length."""

    firsts: Ints
    texts: Longs  # the hash of their spelling
    keys: Keys  # of that


@kernel
def _open_stretches(spellings: Longs, pieces: WordArrays, kinds: Bytes, growing: _Stretches) -> int:
    """List and count the pieces that a name can open with: any but a hyphen, or one inside a word."""
    n = 0
    for i in range(len(pieces.types)):
        spelling = spellings[pieces.types[i]]
        growing.firsts[n], growing.texts[n] = i, spelling[0]
        n += (kinds[pieces.starts[i] - 1] < DIGIT) & (spelling[1] != ONE)
    return n


@kernel
def _lengthen(lexicons: Lexicons, types: Ints, growing: _Stretches, n: int, reach: int) -> None:
    """Give each of the first `n` stretches its piece `firsts[s] + reach`, and fetch its word of the sieve."""
    for s in range(n):
        last = min(growing.firsts[s] + reach, len(types) - 1)
        spelling = lexicons.spellings[types[last]]
        growing.texts[s] = growing.texts[s] * spelling[1] + spelling[0]
        growing.keys[s] = to_key(growing.texts[s])
        prefetch_slot(lexicons.sieve, growing.keys[s])


@kernel
def _sift(sieve: Longs, growing: _Stretches, n: int, whole: _Stretches) -> tuple[int, int]:
    """Of the first `n` stretches, copy to `whole` those that may be names, and keep those that may open one.

    Returns the number of each.
    """
    n_whole = n_kept = 0
    for s in range(n):
        first, text, key = growing.firsts[s], growing.texts[s], growing.keys[s]
        whole.firsts[n_whole], whole.keys[n_whole] = first, key
        growing.firsts[n_kept], growing.texts[n_kept] = first, text
        n_whole += may_be(sieve, key, WHOLE)
        n_kept += may_be(sieve, key, OPENING)
    return n_whole, n_kept


@inline
def _can_be_name(spellings: Longs, pieces: WordArrays, kinds: Bytes, first: int, last: int) -> bool:
    if last >= len(pieces.types) or pieces.sentence[last] != pieces.sentence[first]:
        return False
    is_spaced, end = False, pieces.ends[last]
    for i in range(first, last):
        is_spaced |= pieces.starts[i + 1] > pieces.ends[i]
    is_long = (not is_spaced) | (end - pieces.starts[first] >= _FEWEST_SPACED)
    return bool(is_long & (kinds[end] < DIGIT) & (spellings[pieces.types[last], 1] != ONE))


@kernel
def _note_names(
    lexicons: Lexicons, pieces: WordArrays, kinds: Bytes, whole: _Stretches, n: int, reach: int, names: Keys
) -> None:
    """`names[:, first] = the lexicons, reach`, for each of the first `n` stretches that a lexicon holds."""
    for key in whole.keys[:n]:
        prefetch_slot(lexicons.slots, key)
    for s in range(n):
        first = whole.firsts[s]
        holders = lexicons.holders[row_of(lexicons.slots, whole.keys[s]), 0]
        if holders and _can_be_name(lexicons.spellings, pieces, kinds, first, first + reach):
            names[0, first], names[1, first] = holders, reach


@kernel
def _grow_names(
    lexicons: Lexicons, pieces: WordArrays, kinds: Bytes, growing: _Stretches, whole: _Stretches, names: Keys
) -> None:
    """`names[:, i]` = the lexicons of the longest name from piece i, and how many more pieces it has."""
    n_growing, reach = _open_stretches(lexicons.spellings, pieces, kinds, growing), 1
    while n_growing and reach < MOST_PIECES:
        _lengthen(lexicons, pieces.types, growing, n_growing, reach)
        n_whole, n_growing = _sift(lexicons.sieve, growing, n_growing, whole)
        _note_names(lexicons, pieces, kinds, whole, n_whole, reach, names)
        reach += 1


@kernel
def _mark_names(names: Keys, types: Ints, window: Ints, matches: Keys) -> None:
    """For each piece i of a leftmost name in `names: uint32[2, n_pieces]`:

    matches[i, NAME] = hash(the lexicons that hold the name, whether i opens it, whether i closes it)
    window[i, -1] = the type of the name's last piece, unless a long form has that slot
    """
    last = -1
    for start in range(0, len(types), SPAN):
        firsts = ~equal(names[0], start, 0)
        while firsts:
            first = start + lowest_bit(firsts)
            firsts &= firsts - ONE
            if first > last:
                last = first + np.intp(names[1, first])
                _mark(matches, NAME, first, last, names[0, first])
                for i in range(first, last + 1):
                    window[i, N_SLOTS - 1] = window[i, N_SLOTS - 1] or types[last]


@driver
def match_names(lexicons: Lexicons, pieces: WordArrays, kinds: Bytes, window: Ints, matches: Keys) -> None:
    """Mark the leftmost longest names that neither begin nor end inside a word.

    All stretches grow together, a piece at a time, so that their look-ups wait for memory side by side.
    """
    n = len(pieces.types)
    growing = _Stretches(np.empty(n, np.int32), np.empty(n, np.uint64), np.empty(n, np.uint32))
    whole, names = (
        _Stretches(np.empty(n, np.int32), growing.texts, np.empty(n, np.uint32)),
        np.zeros((2, n), np.uint32),
    )
    _grow_names(lexicons, pieces, kinds, growing, whole, names)
    _mark_names(names, pieces.types, window, matches)


@kernel
def match_variants(variants: Ints, pieces: WordArrays, required: Longs, matches: Keys) -> None:
    """Make each of `variants: int32[n, 3]`, a start, an end and a grade, a candidate. For its pieces:

    matches[i, VARIANT] = hash(the grade, whether i opens it, whether i closes it)
    """
    first, n = 0, len(pieces.starts)
    for variant in variants:
        while first < n and pieces.starts[first] < variant[0]:
            first += 1
        last = first
        while last < n and pieces.ends[last] < variant[1]:
            last += 1
        if last < min(n, first + LONGEST) and pieces.sentence[last] == pieces.sentence[first]:
            _mark(matches, VARIANT, first, last, variant[2])
            required[first] |= ONE << np.uint64(last - first)


@kernel
def describe_matches(matches: Keys, spans: WordSpans, first_column: int, values: Keys) -> None:
    """`values[s, first_column + k] = hash(matches[first, k], matches[last, k])`, or 0 if both are 0."""
    for s in range(len(values)):
        for k in range(matches.shape[1]):
            opening, closing = matches[spans.firsts[s], k], matches[spans.lasts[s], k]
            values[s, first_column + k] = (
                to_key(extend(extend(SEED, opening), closing)) if opening | closing else 0
            )
