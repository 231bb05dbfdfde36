"""The kind of each character, and its plain spelling.

Both tables cover all of Unicode but are filled only for the characters met so far, which keeps
start-up quick. Threads that race to fill an entry write the same value.
"""

import unicodedata

import numpy as np

from tagase.kernels.arrays import Bytes, Keys
from tagase.kernels.jit import kernel, typed_once
from tagase.spellings import greek_name

# Kinds. Those from HYPHEN up continue a token wherever they stand; those from DIGIT up are alphanumeric.
(
    UNSEEN,
    SPACE,
    LINE_BREAK,
    SYMBOL,  # a token of its own
    OPENER,
    CLOSER,
    STOP,
    COMMA,
    COLON,
    APOSTROPHE,
    INVISIBLE,  # a soft hyphen or joiner: part of a word only in its middle
    HYPHEN,
    CONNECTOR,  # such as / and +
    ACCENT,
    DIGIT,
    UPPER,
    LOWER,
    GREEK,
) = range(18)

_LISTED_KINDS = {
    LINE_BREAK: "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029",
    OPENER: "([{",
    CLOSER: ")]}",
    STOP: ".",
    COMMA: ",",
    COLON: ":",
    APOSTROPHE: "'’′",
    INVISIBLE: "\xad\u200c\u200d\u2060\ufeff",
    HYPHEN: "-‐‑‒–−﹣－",
    CONNECTOR: "/+_^@\\°·⁺⁻₊₋″",
    GREEK: "∆",
}
_KIND_OF = {character: kind for kind, characters in _LISTED_KINDS.items() for character in characters}

# The corpora are mostly ASCII, and spell these out.
_SPELLINGS = {
    **dict.fromkeys(_LISTED_KINDS[HYPHEN] + "⁻₋", "-"),
    **dict.fromkeys("‘’′`", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict(zip("—±≥≤×→·≈∼", ("--", "+/-", ">=", "<=", "x", "-->", ".", "~", "~"), strict=True)),
    **dict(zip("ß∆µøæœłı", ("beta", "Delta", "micro", "o", "ae", "oe", "l", "i"), strict=True)),
}

KINDS = np.zeros(0x110000, np.uint8)
SPELLINGS = np.zeros(0x110000, np.uint64)  # up to eight bytes of UTF-8, first byte lowest


def plain_spelling(character: str) -> str:
    """`α` as `alpha`, `ö` as `o`, `ﬂ` as `fl`, every hyphen as `-`, and an invisible character as nothing."""
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    parts = unicodedata.normalize("NFKD", character)
    visible = (part for part in parts if unicodedata.category(part) not in ("Mn", "Me", "Cf", "Cs"))
    return "".join(greek_name(part) or (part if part.isascii() else part.lower()) for part in visible)


def _kind(character: str) -> int:
    if character in _KIND_OF:
        return _KIND_OF[character]
    if character.isspace():
        return SPACE
    if character.isdigit():
        return DIGIT
    if character.isalpha():
        if greek_name(unicodedata.normalize("NFKD", character)[0]):
            return GREEK
        return UPPER if character.isupper() else LOWER
    return ACCENT if unicodedata.category(character).startswith("M") else SYMBOL


def _learn(code_points: list[int]) -> None:
    for code_point in code_points:
        character = chr(code_point)
        SPELLINGS[code_point] = int.from_bytes(plain_spelling(character).encode()[:8], "little")
        KINDS[code_point] = _kind(character)


@kernel
def _look_up_kinds(chars: Keys, table: Bytes, kinds: Bytes) -> int:
    """`kinds[i] = table[chars[i]]`, for each of `n_chars`. Returns how many are `UNSEEN`."""
    n_unseen = 0
    for i in range(len(chars)):
        kinds[i] = table[chars[i]]
        n_unseen += kinds[i] == UNSEEN
    return n_unseen


_look_up = typed_once(_look_up_kinds)


def encode(text: str) -> tuple[Keys, Bytes]:
    """The code points of `text`, and the kind of each."""
    chars = np.frombuffer(np.array(text), np.uint32, len(text))
    kinds = np.empty(len(chars), np.uint8)
    if _look_up(chars, KINDS, kinds):
        unseen = np.flatnonzero(kinds == UNSEEN)
        _learn(np.unique(chars[unseen]).tolist())
        kinds[unseen] = KINDS[chars[unseen]]
    return chars, kinds


_learn(list(range(128)))
