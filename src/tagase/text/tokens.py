"""Tokens in the style of the GENIA corpus, where `1,25(OH)2D3` and `IL-2-mediated` are one word each.

A final stop always comes out as a token. The sentence splitter joins it back to an abbreviation.
Kernels look a few characters to each side, so the text must begin and end with `MARGIN`.
"""

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Keys
from tagase.kernels.hashing import ONE
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import lowest_bit
from tagase.kernels.masks import SPAN, run_length, within
from tagase.text.characters import (
    ACCENT,
    APOSTROPHE,
    CLOSER,
    COLON,
    COMMA,
    CONNECTOR,
    DIGIT,
    GREEK,
    HYPHEN,
    INVISIBLE,
    LINE_BREAK,
    LOWER,
    OPENER,
    STOP,
    SYMBOL,
    UNSEEN,
    UPPER,
)

MARGIN = "\n" * 8
_LONGEST_BRACKET = 40
_LONGEST_CITATION = 16
_ENDS_PHRASE = tuple(map(ord, ".,;:!?'*"))
_S, _N, _T, _SLASH, _DASH, _GREATER, _STAR = map(ord, "snt/->*")


@inline
def _lower_run_before(kinds: Bytes, i: int) -> int:
    """How many lower-case letters stand right before `i`, up to five."""
    length = 0
    while length < 5 and kinds[i - 1 - length] == LOWER:
        length += 1
    return length


@inline
def _bracket_end(kinds: Bytes, i: int, limit: int) -> int:
    """The end of the bracket that opens at `i`, or 0 if it holds a space, is long or never closes."""
    depth = 0
    for j in range(i, min(limit, i + _LONGEST_BRACKET)):
        if kinds[j] <= LINE_BREAK:
            break
        depth += int(kinds[j] == OPENER) - int(kinds[j] == CLOSER)
        if depth == 0:
            return j + 1
    return 0


@inline
def _clitic_length(chars: Keys, kinds: Bytes, i: int) -> int:
    """The length of the `'s`, `'d`, `'m`, `'re`, `'ve` or `'ll` at `i`, or 0."""
    first, second = chars[i + 1] | 32, chars[i + 2] | 32
    if kinds[i - 1] <= DIGIT and kinds[i - 1] != CLOSER and not (kinds[i - 1] == DIGIT and first == _S):
        return 0
    if kinds[i + 2] < HYPHEN and (first == _S or first == ord("d") or first == ord("m")):
        return 2
    is_re_or_ve = second == ord("e") and (first == ord("r") or first == ord("v"))
    return 3 if kinds[i + 3] < HYPHEN and (is_re_or_ve or first == second == ord("l")) else 0


@inline
def _may_end_sentence(chars: Keys, kinds: Bytes, i: int) -> bool:
    """`low.Efflux` lacks a space and `HIV.12 We` has a citation; `p.Gly12Asp`, `PU.1`, `6.5` are whole."""
    if kinds[i - 1] < DIGIT or kinds[i - 2] < DIGIT:
        return False
    follows_word = _lower_run_before(kinds, i) >= 3
    end = i + 2
    if kinds[i + 1] == UPPER:
        while end < i + _LONGEST_BRACKET and kinds[end] == LOWER:
            end += 1
        is_plain = end > i + 2 and kinds[end] < HYPHEN and kinds[end] != STOP
        goes_on = kinds[end] == DIGIT or kinds[end] == STOP or chars[end] == ord("@")
        return bool(is_plain or (follows_word and not goes_on))
    while end < i + _LONGEST_CITATION and (
        kinds[end] == DIGIT or kinds[end] == COMMA or kinds[end] == HYPHEN
    ):
        end += 1
    opening = end + 1 + (kinds[end + 1] <= LINE_BREAK)
    is_last = kinds[end] <= LINE_BREAK and kinds[opening] == UPPER and kinds[opening + 1] == LOWER
    follows_name = kinds[i - 1] > DIGIT and (
        kinds[i - 3] > DIGIT or (kinds[i - 2] == UPPER and kinds[i + 2] == DIGIT)
    )
    return bool(kinds[i + 1] == DIGIT and (follows_word or (is_last and follows_name)))


@inline
def _stays_in_word(chars: Keys, kinds: Bytes, i: int) -> bool:
    """Whether the mark at `i` belongs to the word that has reached it."""
    before, kind, after = kinds[i - 1], kinds[i], kinds[i + 1]
    if kind == STOP:
        return bool(after >= DIGIT and not _may_end_sentence(chars, kinds, i))
    if kind == COMMA:
        locants = before == after == UPPER and kinds[i - 2] < DIGIT and kinds[i + 2] < DIGIT  # N,N-
        opens_name = kinds[i + 2] == HYPHEN or (kinds[i + 2] == DIGIT and kinds[i + 3] == HYPHEN)  # 1α,25-
        return bool(locants or (after == DIGIT and (before in (DIGIT, APOSTROPHE) or opens_name)))
    if kind == COLON:
        return bool(before == after == DIGIT)
    if kind == APOSTROPHE:
        is_prime = before == DIGIT or (after == HYPHEN and before >= DIGIT)
        return bool((is_prime or after >= DIGIT) and _clitic_length(chars, kinds, i) == 0)
    if kind == INVISIBLE:
        return bool(after >= HYPHEN)
    if chars[i] == _STAR:  # CYP2C19*2
        return bool(after == DIGIT and (before == UPPER or kinds[i - 2] == UPPER or kinds[i - 3] == UPPER))
    return bool(chars[i] == _GREATER and after == UPPER and before in (UPPER, HYPHEN))  # 35G>A


@inline
def _opens_address(chars: Keys, kinds: Bytes, start: int, i: int) -> bool:
    """Whether the word from `start` to the mark at `i` is a URL's scheme, `www`, or the `10` of a DOI."""
    if kinds[i] != STOP:
        return bool(kinds[i] == COLON and chars[i + 1] == chars[i + 2] == _SLASH)
    if i == start + 3:
        return bool(
            chars[start] == chars[start + 1] == chars[start + 2] == ord("w") and kinds[i + 1] >= DIGIT
        )
    is_ten = i == start + 2 and chars[start] == ord("1") and chars[start + 1] == ord("0")
    return bool(is_ten and kinds[i + 4] == DIGIT == kinds[i + 1] and _SLASH in (chars[i + 5], chars[i + 6]))


@inline
def _address_end(chars: Keys, kinds: Bytes, i: int, limit: int) -> int:
    """A URL or DOI runs to white space or a character that it cannot hold, less the sentence's own marks."""
    end = i
    while i < limit and kinds[i] > LINE_BREAK and kinds[i] != CLOSER:
        char = chars[i]
        if char == ord('"') or char == ord("<") or char == _GREATER or (char > 127 and kinds[i] < HYPHEN):
            break
        i = _bracket_end(kinds, i, limit) if kinds[i] == OPENER else i + 1
        if i == 0:
            break
        end = end if char in _ENDS_PHRASE else i
    return end


@inline
def _citation_start(chars: Keys, kinds: Bytes, start: int, end: int) -> int:
    """Where the superscript of `tumours12` or `shown4,7–9` starts, in a word that ends in a digit; or `end`.

    Names keep their numbers: `Smad2,3`, `notch1`, `connexin43`, `alpha1-6`.
    """
    i, has_comma = end, False
    while i > start and (kinds[i - 1] == DIGIT or kinds[i - 1] == COMMA or kinds[i - 1] == HYPHEN):
        i -= 1
        has_comma |= kinds[i] == COMMA
    if i - start < 5 or _lower_run_before(kinds, i) < 5 or kinds[i] != DIGIT or chars[i - 1] == ord("a"):
        return end
    is_protein = chars[i - 2] == ord("i") and chars[i - 1] == _N
    is_number = end - i > 1 and min(kinds[i + 1], kinds[i + 2], kinds[i + 3]) < DIGIT
    return i if has_comma or (is_number and not is_protein) else end


@inline
def _word_end(chars: Keys, kinds: Bytes, start: int, limit: int) -> int:
    i = start + 1
    while True:
        i = min(i + run_length(kinds, i, CONNECTOR, GREEK), limit)
        kind = kinds[i]
        if (kind <= LINE_BREAK) | (i == limit):
            break
        if kind > HYPHEN:
            i += 1
        elif kind == HYPHEN:
            if chars[i] == chars[i + 1] == _DASH and chars[i + 2] != _GREATER:
                break
            i += 1
        elif kind == OPENER:
            end = _bracket_end(kinds, i, limit)
            # `CD4(+)` and `poly(A)` are names; `gene(s)` and `insulin[14]` are not.
            is_aside = _lower_run_before(kinds, i) == 5 or (end == i + 3 and chars[i + 1] == _S)
            if end == 0 or (is_aside and kinds[end] < HYPHEN):
                break
            i = end
        elif _opens_address(chars, kinds, start, i):
            return _address_end(chars, kinds, i, limit)
        elif _stays_in_word(chars, kinds, i):
            i += 1
        else:
            break
    if kinds[i - 1] == DIGIT:
        return _citation_start(chars, kinds, start, i)
    is_negation = kinds[i - 2] == APOSTROPHE and chars[i - 3] | 32 == _N and chars[i - 1] | 32 == _T
    return i - 3 if is_negation and i - 3 > start else i


@inline
def _token_end(chars: Keys, kinds: Bytes, start: int, limit: int) -> int:
    kind, end = kinds[start], start + 1
    is_word = kind >= HYPHEN
    if kind in (STOP, HYPHEN) and chars[end] == chars[start]:
        is_word = False
        while end < limit and chars[end] == chars[start]:
            end += 1
    elif kind == STOP:
        is_word = kinds[end] == DIGIT and kinds[start - 1] < CLOSER  # P = .03
    elif kind == APOSTROPHE:
        end = min(start + max(_clitic_length(chars, kinds, start), 1), limit)
    elif kind == OPENER:
        closed = _bracket_end(kinds, start, limit)
        is_label = chars[start] == ord("[") and kinds[start + 1] == DIGIT and kinds[closed] == HYPHEN
        if closed and (kinds[closed] >= DIGIT or is_label) and kinds[start - 1] <= OPENER:  # [3H]thymidine
            is_word, end = True, closed
    if is_word:
        return _word_end(chars, kinds, end - 1, limit)
    while end < limit and kinds[end] == ACCENT:
        end += 1
    return end


@kernel
def _list_tokens(chars: Keys, kinds: Bytes, regions: Ints, starts: Ints, ends: Ints) -> int:
    """Fill `starts` and `ends`, both of length `n_chars`, and count the tokens."""
    n_tokens = 0
    for region in range(len(regions)):
        first, limit = int(regions[region, 0]), int(regions[region, 1])
        # No token holds white space, so a word need not wait for the end of the one before.
        for block in range(first, limit, SPAN):
            follows_space = within(kinds, block - 1, UNSEEN, LINE_BREAK) | np.uint64(block == first)
            openings = within(kinds, block, SYMBOL, GREEK) & follows_space
            while openings:
                i = block + lowest_bit(openings)
                openings &= openings - ONE
                while (i < limit) & (kinds[i] > LINE_BREAK):
                    starts[n_tokens], i = i, _token_end(chars, kinds, i, limit)
                    ends[n_tokens] = i
                    n_tokens += 1
    return n_tokens


@driver
def find_tokens(chars: Keys, kinds: Bytes, regions: Ints) -> tuple[Ints, Ints]:
    """The starts and ends of the tokens in `regions: int32[n, 2]`, which are in order and do not overlap."""
    starts, ends = np.empty(len(chars), np.int32), np.empty(len(chars), np.int32)
    n_tokens = _list_tokens(chars, kinds, regions, starts, ends)
    return starts[:n_tokens], ends[:n_tokens]
