"""A name as words, and the two keys under which the index holds it. Stored linkers depend on both.

The *letter key* ignores case, spaces and marks, and reads `alpha` as `a` and `II` as `2`.
The *stem key* also ignores plurals, British spelling and the order of the words.
"""

import numpy as np

from tagase.kernels.arrays import Bytes, Keys, Longs
from tagase.kernels.hashing import HALF, SEED, ZERO, extend, lower
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.records import Record, record, signed

MOST_LETTERS = 1000  # a longer name matches nothing
MOST_WORDS = 200
LOWER_CASE, UPPER_CASE, TITLE_CASE, MIXED_CASE = range(4)
MARK, SMALL, LETTER, CAPITAL, DIGIT = range(5)

# In plain spelling, as UTF-8. A length past MOST_LETTERS marks a text that did not fit.
TEXT = record(length=np.int64, letters=(np.uint8, MOST_LETTERS + 8))
WORDS = record(
    n=np.int64,
    case=np.int64,
    spelling=np.uint64,  # a hash of the letters and digits in lower case, with nothing else folded
    but_last=np.uint64,  # the same without the last of them
    has_greek=np.bool_,
    ends_in_capital_s=np.bool_,  # `cathepsin S` has the letters of a plural, and is none
    bounds=(np.int64, MOST_WORDS + 1),  # word w is folded[bounds[w]:bounds[w + 1]]
    stems=(np.uint64, MOST_WORDS),  # the three lowest bits are 0
    is_index=(np.uint8, MOST_WORDS),  # a number or a single letter, which tells a family's members apart
    folded=(np.uint8, MOST_LETTERS + MOST_WORDS),
)


def packed(*words: str) -> Longs:
    """Words of up to eight letters as numbers, first letter lowest."""
    return np.array([int.from_bytes(word.encode(), "little") for word in words], np.uint64)


CLASSES = np.full(256, LETTER, np.uint8)  # of bytes
CLASSES[:128] = [
    DIGIT if c.isdigit() else CAPITAL if c.isupper() else SMALL if c.islower() else MARK
    for c in map(chr, range(128))
]
_GREEK_NAMES = ("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "zeta", "lambda")
_GREEK, _GREEK_LENGTHS = packed(*_GREEK_NAMES), np.array([len(name) for name in _GREEK_NAMES])
_GREEK_AFTER = np.zeros(256, np.int64)  # by first letter, from 1
_GREEK_AFTER[[ord(name[0]) for name in _GREEK_NAMES]] = range(1, len(_GREEK) + 1)
_ROMAN = packed("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_FILLERS = packed("of", "the", "in", "to", "type")
_SOUNDS = np.arange(256, dtype=np.uint8)
_SOUNDS[list(b"yzk")] = list(b"isc")
_A, _E, _F, _H, _I, _O, _P, _R, _S, _U, _ONE, _SPACE, _PLUS, _COMMA, _APOSTROPHE = b"aefhioprsu1 +,'"
_SCRAMBLE, _LOW_BITS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(7)


@inline
def mixed(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> HALF)) * _SCRAMBLE
    return state ^ (state >> HALF)


@inline
def append(text: Record, byte: int) -> None:
    text.letters[text.length] = byte
    text.length = min(text.length + 1, MOST_LETTERS + 1)


@inline
def drop_letters(text: Record, count: int) -> None:
    """The first `count` of a text that fits."""
    text.length -= count
    for i in range(text.length):
        text.letters[i] = text.letters[i + count]


@kernel
def spell(text: Record, chars: Keys, spellings: Longs, start: int, end: int) -> None:
    """Append the plain spelling of `chars[start:end]`."""
    length = text.length  # not in the record, which each letter written could have changed
    for i in range(start, min(end, start + 2 * MOST_LETTERS)):
        spelling = spellings[chars[i]]
        while spelling:
            text.letters[length] = spelling
            length, spelling = min(length + 1, MOST_LETTERS + 1), spelling >> np.uint64(8)
    text.length = length


@inline
def packed_at(text: Record, start: int, end: int) -> np.uint64:
    """As `packed` gives the word in lower case, or 0 if it is too long."""
    word = ZERO
    if end - start <= 8:
        for i in range(start, end):
            word |= lower(text.letters[i]) << np.uint64(8 * (i - start))
    return word


@inline
def place_in(words: Longs, word: np.uint64) -> int:
    """Counted from 1, or 0."""
    for place in range(len(words)):
        if words[place] == word:
            return place + 1
    return 0


@inline
def _greek_length(text: Record, start: int) -> int:
    which = _GREEK_AFTER[lower(text.letters[start])] - 1
    end = start + _GREEK_LENGTHS[max(which, 0)]
    is_greek = which >= 0 and end <= text.length and packed_at(text, start, end) == _GREEK[which]
    return end - start if is_greek else 0


@kernel
def word_end(text: Record, start: int) -> int:
    """Words part at marks, around numbers and Greek letters, and before a capital after a small letter."""
    length = _greek_length(text, start)
    if length:
        return start + length
    before, end = CLASSES[text.letters[start]], start + 1
    while before != MARK and end < text.length:
        here = CLASSES[text.letters[end]]
        if here == MARK or (here == DIGIT) != (before == DIGIT) or (before == SMALL and here == CAPITAL):
            break
        if _greek_length(text, end):
            break
        before, end = here, end + 1
    return end


@inline
def _stem(folded: Bytes, start: int, end: int) -> np.uint64:
    """One hash for `oedemas` and `edema`, `tumour` and `tumor`, or `sulphide` and `sulfide`."""
    state, last = SEED, 0
    is_long = end - start >= 4 and CLASSES[folded[start]] != DIGIT
    if is_long:
        before = folded[end - 2]
        end -= folded[end - 1] == _S and before != _S and before != _U and before != _I
        end -= folded[end - 1] == _E and end - start >= 4
    for i in range(start, end):
        letter, after = signed(folded[i]), folded[i + 1] if i + 1 < end else 0
        if is_long:
            letter = _F if letter == _P and after == _H else signed(_SOUNDS[letter])
            is_silent = (after == _E and (letter == _A or letter == _O)) or (letter == _U and last == _O)
            if is_silent or letter == last or (letter == _H and (last == _F or last == _R)):
                continue
        state, last = extend(state, letter), letter
    return mixed(state) & ~_LOW_BITS


@inline
def _case(text: Record) -> int:
    n_small = n_capitals = 0
    for i in range(text.length):
        n_small += CLASSES[text.letters[i]] == SMALL
        n_capitals += CLASSES[text.letters[i]] == CAPITAL
    if n_capitals == 0 or n_small == 0:
        return UPPER_CASE if n_capitals else LOWER_CASE
    return TITLE_CASE if n_capitals == 1 and CLASSES[text.letters[0]] == CAPITAL else MIXED_CASE


@kernel
def read_words(text: Record, words: Record) -> None:
    """Cut a text into folded words. A text that is too long has none."""
    words.n = words.bounds[0] = 0
    if text.length > MOST_LETTERS:
        return
    words.case, words.spelling, words.has_greek = _case(text), SEED, False
    last = max(text.length - 1, 1)
    words.ends_in_capital_s = text.letters[last] == ord("S") and CLASSES[text.letters[last - 1]] == MARK
    letters, folded, end, n, size = text.letters, words.folded, 0, 0, 0
    while end < text.length:
        start, end = end, word_end(text, end)
        if CLASSES[letters[start]] == MARK and letters[start] != _PLUS:
            continue
        word, before = packed_at(text, start, end), letters[start - 1] if start else _SPACE
        is_spaced = before == _SPACE and end < text.length and letters[end] == _SPACE
        if (is_spaced and place_in(_FILLERS, word)) or (before == _APOSTROPHE and word == _S):
            continue
        if n == MOST_WORDS:
            return
        for i in range(start, end):
            words.but_last, words.spelling = words.spelling, extend(words.spelling, lower(letters[i]))
        numeral = place_in(_ROMAN, word)
        is_number = numeral > 0 or CLASSES[letters[start]] == DIGIT
        if is_number and size and CLASSES[folded[size - 1]] == DIGIT:
            folded[size] = _COMMA  # so that 1,2 is not 12
            size += 1
        first, is_greek = size, _greek_length(text, start) > 0
        words.has_greek |= is_greek
        for i in range(start, start + 1 if numeral or is_greek else end):
            folded[size] = _ONE + numeral - 1 if numeral else signed(lower(letters[i]))
            size += 1
        words.stems[n], words.is_index[n] = _stem(folded, first, size), is_number or size - first == 1
        n += 1
        words.bounds[n] = size
    words.n = n


@inline
def hashed(state: np.uint64, folded: Bytes | Keys, start: int, end: int) -> np.uint64:
    for i in range(start, end):
        state = extend(state, folded[i])
    return state


@inline
def letter_key(words: Record, first: int, stop: int) -> np.uint64:
    """The key of the words `first:stop`."""
    start = words.bounds[first]
    return hashed(SEED, words.folded, start + (words.folded[start] == _COMMA), words.bounds[stop])


@kernel
def stem_key(words: Record, dropped: int) -> np.uint64:
    """The sum of the stems, less those whose bit is set in `dropped`, so that a swap is one addition.

    With several indices their order counts too, and the word after each but the last: `CYP2D6` is not
    `CYP6D2`, nor is `1-methyl-4-phenyl` the same as `1-phenyl-4-methyl`.
    """
    total, order, n_indices, last, after = ZERO, SEED, 0, False, ZERO
    for w in range(words.n):
        if w >= 32 or not dropped >> w & 1:
            total += words.stems[w]
            if words.is_index[w]:
                order, n_indices, after = extend(order + after, words.stems[w]), n_indices + 1, ZERO
            elif last:
                after = words.stems[w]
            last = words.is_index[w] > 0
    return total + mixed(order) if n_indices > 1 else total
