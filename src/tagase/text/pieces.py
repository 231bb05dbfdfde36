"""Pieces: the runs of letters, runs of digits and single marks that make up a token.

Entities begin and end at the edges of pieces, which is how `BRAF` is found in `BRAF-mutant`.
"""

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Keys
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.masks import run_length
from tagase.text.characters import ACCENT, DIGIT, INVISIBLE, LINE_BREAK, LOWER, UPPER
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays, words_at


@inline
def _piece_end(kinds: Bytes, start: int, limit: int) -> int:
    """A change of case also ends a piece in `NF|kappa|B`, though not in `mRNA`, `HeLa` or `SNPs`."""
    current, i = kinds[start], start + 1
    while True:
        i += run_length(kinds, i, current, current) * int((current >= DIGIT) & (current <= LOWER))
        if i >= limit:
            return limit
        kind = kinds[i]
        if current == UPPER and kind == LOWER:
            if i - start >= 2 and run_length(kinds, i, LOWER, LOWER) >= 4:
                return i
            current = kind
        elif current == LOWER and kind == UPPER:
            if i - start >= 3 and run_length(kinds, i - 3, LOWER, LOWER) >= 3:
                return i
            current = kind
        elif not (kind == ACCENT or kind == INVISIBLE or (kind == current and DIGIT <= kind <= LOWER)):
            return i
        i += 1


@kernel
def _list_pieces(
    kinds: Bytes, tokens: WordArrays, starts: Ints, ends: Ints, joined: Bytes, bounds: Ints
) -> int:
    """Fill `starts`, `ends` and `joined`, all of length `n_chars`, and the sentences' `bounds` in pieces."""
    n_pieces = 0
    for sentence in range(len(tokens.bounds) - 1):
        bounds[sentence] = n_pieces
        for token in range(tokens.bounds[sentence], tokens.bounds[sentence + 1]):
            i, limit, opening = int(tokens.starts[token]), int(tokens.ends[token]), n_pieces
            while i < limit:
                if kinds[i] <= LINE_BREAK or kinds[i] == INVISIBLE:
                    i += 1
                    continue
                starts[n_pieces], joined[n_pieces] = i, n_pieces > opening
                i = _piece_end(kinds, i, limit)
                ends[n_pieces] = i
                n_pieces += 1
    bounds[-1], joined[n_pieces] = n_pieces, 0
    return n_pieces


@driver
def cut_pieces(
    vocabulary: Vocabulary, chars: Keys, kinds: Bytes, tokens: WordArrays
) -> tuple[WordArrays, Bytes]:
    """The pieces, and `joined: uint8[n_pieces + 1]`, which is 1 for each piece that continues a token."""
    starts, ends = np.empty(len(kinds), np.int32), np.empty(len(kinds), np.int32)
    joined, bounds = np.empty(len(kinds), np.uint8), np.empty(len(tokens.bounds), np.int32)
    n = _list_pieces(kinds, tokens, starts, ends, joined, bounds)
    return words_at(vocabulary, chars, starts[:n], ends[:n], bounds), joined[: n + 1]
