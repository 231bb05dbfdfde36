"""Attributes: what can be read off a word's spelling, each as a 32-bit key, or 0 where it is absent.

| Name | For `Anti-CD28` |
|---|---|
| `word`, `lower` | `Anti-CD28`, `anti-cd28` |
| `folded` | `lower` for a word whose only capital is its first letter, else `word` |
| `numbered` | `anti-cd0`: `lower`, with each run of digits as one zero |
| `normal` | `anticd00`: `lower`, with each digit as a zero, and without hyphens or a final `s` |
| `head`, `stem` | `cd28`, `anti`: `lower` after the last hyphen or slash, and before the first, if any |
| `last` | `head`, or `lower` if there is none |
| `shape`, `outline` | `Aaaa-AA0`, `Aa-A0` |
| `length` | up to 16 |
| `prefix3`, `suffix3` | `ant`, `d28`; absent from a shorter word |
| `Prefix3`, `Suffix3` | the same, keeping case |
| `gram4@2` | `ti-c`: four letters from the third |
| `has:-` | present if the word holds that ASCII character |
| `is:capitalised`, … | present if that test in `TESTS` holds |
"""

import re
import string

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Keys
from tagase.kernels.hashing import ONE, SEED, ZERO, extend, lower, to_key
from tagase.kernels.jit import inline, kernel
from tagase.kernels.lanes import count_bits, lowest_bit
from tagase.kernels.masks import SPAN, within
from tagase.text.vocabulary import BOUNDARY, Types

_KINDS = (
    *("word", "lower", "numbered", "shape", "outline", "folded", "normal", "head", "stem", "last", "length"),
    *("prefix", "suffix", "Prefix", "Suffix", "gram", "has:", "is:"),
)
_WORD, _LOWER, _, _, _, _FOLDED, _NORMAL, _HEAD, _STEM, _LAST, _LENGTH = range(11)
_PREFIX, _SUFFIX, _CASED_PREFIX, _CASED_SUFFIX, _GRAM, _HAS, _IS = range(11, len(_KINDS))

TESTS = (
    "capitalised",
    "capitals",  # every letter
    "inner-capital",
    "capital-then-mixed",
    "capital-at-both-ends",
    "digits",
    "decimal",
    "digits-and-marks",
    "digit-then-letters",
    "inner-digit",
)
_INNER_CAPITAL = 1 << TESTS.index("inner-capital")
EDGE = 1  # the value of every attribute beyond the edge of a sentence
_CAPITAL, _SMALL, _DIGIT, _HYPHEN, _SLASH = map(ord, "Aa0-/")


def parse_attribute(name: str) -> tuple[int, int, int] | None:
    """The kind of an attribute and its two arguments, or `None` if the name is not one."""
    if name in _KINDS[:_PREFIX]:
        return _KINDS.index(name), 0, 0
    if match := re.fullmatch(r"([pP]refix|[sS]uffix|gram)([1-9]\d?)(?:@(\d\d?))?", name):
        return _KINDS.index(match[1]), int(match[2]), int(match[3] or 0)
    if re.fullmatch(r"has:[!-~]", name):
        return _HAS, ord(name[-1]), 0
    return (_IS, TESTS.index(name[3:]), 0) if name.startswith("is:") and name[3:] in TESTS else None


def _translation(old: str, new: str) -> Bytes:
    return np.array([*bytes.maketrans(old.encode("latin-1"), new.encode())], np.uint8)


_OTHER_SCRIPTS = "".join(map(chr, range(128, 256)))  # their bytes count as small letters
_CLASSES = _translation(
    string.ascii_letters + string.digits + _OTHER_SCRIPTS, "a" * 26 + "A" * 26 + "0" * 10 + "a" * 128
)
_NUMBERED_AS = _translation(string.ascii_uppercase + string.digits, string.ascii_lowercase + "0" * 10)


@inline
def class_of(byte: np.uint8) -> int:
    return int(np.intp(_CLASSES[byte]))


@inline
def _whole_keys(word: Bytes) -> tuple[np.uint32, ...]:
    """The attributes `word`, `lower`, `numbered`, `shape` and `outline`, in one pass."""
    cased = lowered = numbered = shape = outline = SEED
    last = np.uint8(0)
    for byte in word:
        kind = _CLASSES[byte]
        goes_on = (kind != last) | (kind != _DIGIT)
        cased, lowered = extend(cased, byte), extend(lowered, lower(byte))
        numbered = extend(numbered, _NUMBERED_AS[byte]) if goes_on else numbered
        shape = extend(shape, kind) if goes_on else shape
        outline = extend(outline, kind) if kind != last else outline
        last = kind
    return to_key(cased), to_key(lowered), to_key(numbered), to_key(shape), to_key(outline)


@inline
def _first_bits(n: int) -> np.uint64:
    return ~ZERO if n >= SPAN else (ONE << np.uint64(n)) - ONE


@inline
def _places_of(letters: Bytes, start: int, byte: int) -> np.uint64:
    return np.uint64(within(letters, start, byte, byte))


@inline
def _holds(letters: Bytes, start: int, end: int, byte: int) -> bool:
    places = ZERO
    for at in range(start, end, SPAN):
        places |= _places_of(letters, at, byte) & _first_bits(end - at)
    return bool(places != ZERO)


@inline
def _survey(letters: Bytes, start: int, end: int) -> tuple[int, int, int]:
    """A bit for each of `TESTS` that holds, and the places of the first and last inner hyphen or slash."""
    length = end - start
    capitals = smalls = digits = points = first_cut = last_cut = 0
    for at in range(0, length, SPAN):
        own = _first_bits(length - at)
        capitals += count_bits(own & within(letters, start + at, _CAPITAL, ord("Z")))
        smalls += count_bits(own & within(letters, start + at, _SMALL, ord("z")))
        smalls += count_bits(own & within(letters, start + at, 128, 255))
        digits += count_bits(own & within(letters, start + at, _DIGIT, ord("9")))
        points += count_bits(
            own & (_places_of(letters, start + at, ord(".")) | _places_of(letters, start + at, ord(",")))
        )
        cuts = _places_of(letters, start + at, _HYPHEN) | _places_of(letters, start + at, _SLASH)
        cuts &= _first_bits(length - 1 - at)
        while cuts:
            last_cut = at + lowest_bit(cuts) + 1
            first_cut = first_cut or last_cut
            cuts &= cuts - ONE
    if length == 0:
        return 0, 0, 0
    opens_capital, opens_digit = _CLASSES[letters[start]] == _CAPITAL, _CLASSES[letters[start]] == _DIGIT
    inner_capital, has_letters = capitals > int(opens_capital), capitals + smalls > 0
    tests = (
        opens_capital
        | ((capitals > 0) & (smalls == 0)) << 1
        | inner_capital << 2
        | (opens_capital & inner_capital & (smalls > 0)) << 3
        | (opens_capital & (_CLASSES[letters[end - 1]] == _CAPITAL)) << 4
        | (digits == length) << 5
        | ((digits > 0) & (points > 0) & (digits + points == length)) << 6
        | ((digits > 0) & (digits < length) & (not has_letters)) << 7
        | (opens_digit & has_letters) << 8
        | ((digits > 0) & has_letters & (not opens_digit)) << 9
    )
    return tests, first_cut, last_cut


@inline
def text_key(word: Bytes, start: int, end: int, keep_case: bool) -> np.uint32:
    if start < 0 or end > len(word):
        return np.uint32(0)
    state = SEED
    for byte in word[start:end]:
        state = extend(state, np.uint64(byte) if keep_case else lower(byte))
    return to_key(state)


@inline
def normal_end(word: Bytes) -> int:
    """How many of a word's bytes make its `normal` form."""
    return len(word) - int(len(word) > 0 and word[len(word) - 1] == ord("s"))


@inline
def normal_byte(byte: np.uint8) -> np.uint64:
    """What a byte becomes in the `normal` form, or 0 if it is left out."""
    return ZERO if byte == _HYPHEN else np.uint64(_NUMBERED_AS[byte])


@inline
def _normal_key(word: Bytes) -> np.uint32:
    state = SEED
    for byte in word[: normal_end(word)]:
        state = extend(state, normal_byte(byte)) if normal_byte(byte) else state
    return to_key(state)


@inline
def _part_key(word: Bytes, kind: int, size: int, place: int, first_cut: int, last_cut: int) -> np.uint32:
    start, end = place, place + size
    if kind == _SUFFIX or kind == _CASED_SUFFIX:
        start, end = len(word) - size, len(word)
    elif kind == _LAST or kind == _HEAD:
        start, end = last_cut if last_cut or kind == _LAST else -1, len(word)
    elif kind == _STEM:
        start, end = 0 if first_cut else -1, first_cut - 1
    return text_key(word, start, end, kind == _CASED_PREFIX or kind == _CASED_SUFFIX)


@kernel
def read_attributes(types: Types, first: int, attributes: Ints, values: Keys) -> None:
    """Fill `values: uint32[n, n_attributes]` for the types from `first` on; see `compile_attributes`."""
    for i in range(len(values)):
        start, end = types.bounds[first + i], types.bounds[first + i + 1]
        word, row = types.letters[start:end], values[i]
        tests, first_cut, last_cut = _survey(types.letters, start, end)
        whole = _whole_keys(word)
        for attribute in attributes:
            kind, size = attribute[1], attribute[2]
            if kind < _FOLDED:
                value = whole[kind]
            elif kind == _FOLDED:
                value = whole[_WORD] if tests & _INNER_CAPITAL else whole[_LOWER]
            elif kind == _NORMAL:
                value = _normal_key(word)
            elif kind == _LENGTH:
                value = np.uint32(2 + min(len(word), 16))
            elif kind == _IS:
                value = np.uint32(2 * (tests >> size & 1))
            elif kind == _HAS:
                value = np.uint32(2 * _holds(types.letters, start, end, size))
            else:
                value = _part_key(word, kind, size, attribute[3], first_cut, last_cut)
            row[attribute[0]] = EDGE if first + i == BOUNDARY else value


def compile_attributes(names: list[str]) -> Ints:
    """`int32[n, 4]`: for each of `names` that is an attribute, its place, its kind and its two arguments."""
    parsed = [(column, *kind) for column, kind in enumerate(map(parse_attribute, names)) if kind]
    return np.array(parsed, np.int32).reshape(-1, 4)
