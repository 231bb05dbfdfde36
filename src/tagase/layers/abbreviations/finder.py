"""The abbreviations that a text defines, with brackets or in a glossary.

All searches stop at `_REACH`, so time is linear in the text.
"""

import numpy as np

from tagase.document.layers import Pairs
from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.jit import driver, kernel, typed_once
from tagase.kernels.masks import SPAN, equal, list_bits, within
from tagase.layers.abbreviations.alignment import (
    Aligner,
    aligner_for,
)
from tagase.layers.abbreviations.brackets import read_bracket_definition
from tagase.layers.abbreviations.glossaries import read_glossary_entry
from tagase.text.batch import Batch
from tagase.text.characters import (
    CLOSER,
    COLON,
    COMMA,
    OPENER,
    SPELLINGS,
    SYMBOL,
)

_REACH = 160  # characters
_FULL_WIDTH = 0xFF00  # East Asian keyboards type `（`, `，` and the like from here on


@kernel
def _has_full_width(chars: Keys) -> bool:
    """Whether `max(chars)` reaches the full-width forms. `chars` is not empty."""
    highest = chars[0]
    for i in range(len(chars)):
        highest = max(highest, chars[i])
    return bool(highest >= _FULL_WIDTH)


@kernel
def _narrow(chars: Keys, kinds: Bytes, plain: Longs, narrowed: Bytes) -> None:
    """Copy `kinds` to `narrowed`, giving each full-width bracket the kind of its plain twin."""
    for i in range(len(chars)):
        narrowed[i] = kinds[i]
        if chars[i] >= _FULL_WIDTH and kinds[i] == SYMBOL:
            twin = plain[chars[i]]
            if twin == ord("(") or twin == ord("["):
                narrowed[i] = OPENER
            elif twin == ord(")") or twin == ord("]"):
                narrowed[i] = CLOSER


@kernel
def _list_marks(chars: Keys, kinds: Bytes, marks: Ints) -> int:
    """List and count the opening brackets, commas, colons and equals signs in `marks: int32[n_chars]`."""
    n_marks = 0
    for start in range(0, len(chars), SPAN):
        bits = within(kinds, start, OPENER, OPENER) | within(kinds, start, COMMA, COLON)
        n_marks = list_bits(bits | equal(chars, start, ord("=")), start, marks, n_marks)
    return n_marks


@kernel
def _list_pairs(text: Aligner, marks: Ints, starts: Ints, ends: Ints, bounds: Ints, pairs: Ints) -> int:
    """List and count the definitions in `pairs: int32[n_marks, 4]`, each within its mark's sentence."""
    n_pairs = sentence = 0
    for place in marks:
        mark: int = np.int64(place)  # type: ignore[assignment]
        while sentence < len(bounds) - 1 and ends[bounds[sentence + 1] - 1] <= mark:
            sentence += 1
        if sentence < len(bounds) - 1 and starts[bounds[sentence]] < mark:
            floor = max(starts[bounds[sentence]], mark - _REACH)
            limit = min(ends[bounds[sentence + 1] - 1], mark + _REACH)
            if text.kinds[mark] == OPENER:
                n_pairs += read_bracket_definition(text, mark, floor, limit, pairs[n_pairs])
            else:
                n_pairs += read_glossary_entry(text, mark, floor, limit, pairs[n_pairs])
    return n_pairs


@kernel
def _put_in_order(listed: Ints, ordered: Ints) -> int:
    """Copy the rows of `listed: int32[n, 4]` in order of short form, each once, and count them.

    Nested brackets can yield a short form late, or twice, but only within `_REACH`.
    """
    n_ordered = 0
    for pair in listed:
        place = n_ordered
        while place > 0 and ordered[place - 1, 0] > pair[0]:
            place -= 1
        if place == 0 or ordered[place - 1, 0] < pair[0]:
            for row in range(n_ordered, place - 1, -1):
                for k in range(4):
                    ordered[row, k] = ordered[row - 1, k] if row > place else pair[k]
            n_ordered += 1
    return n_ordered


@driver
def _find_pairs(chars: Keys, kinds: Bytes, plain: Longs, starts: Ints, ends: Ints, bounds: Ints) -> Ints:
    if _has_full_width(chars):
        narrowed = np.empty(len(kinds), np.uint8)
        _narrow(chars, kinds, plain, narrowed)
        kinds = narrowed
    marks = np.empty(len(chars), np.int32)
    marks = marks[: _list_marks(chars, kinds, marks)]
    listed = np.empty((len(marks), 4), np.int32)
    n_listed = _list_pairs(aligner_for(chars, kinds, plain), marks, starts, ends, bounds, listed)
    ordered = np.empty((n_listed, 4), np.int32)
    return ordered[: _put_in_order(listed[:n_listed], ordered)]


class AbbreviationFinder:
    needs = ()

    def __init__(self) -> None:
        self._find = typed_once(_find_pairs)

    def __call__(self, batch: Batch) -> Pairs:
        """Each short form with its long form, in order of short form."""
        tokens = batch.tokens
        offsets = self._find(batch.chars, batch.kinds, SPELLINGS, tokens.starts, tokens.ends, tokens.bounds)
        return Pairs(batch.text, offsets)
