"""The stretches of a text that follow the grammar of variants, found by its deterministic automaton."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Bytes, Ints, Keys
from tagase.kernels.hashing import ONE
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.masks import SPAN, list_bits, within
from tagase.text.characters import DIGIT, GREEK, HYPHEN, LINE_BREAK, LOWER, STOP, UPPER
from tagase.variants.grammar import CERTAIN, POSSIBLE

__all__ = ["CERTAIN", "POSSIBLE", "Automaton", "find_variants", "form_of", "load_automaton", "spot_variants"]

TABLE = Path(__file__).with_name("automaton.npz")
DEAD, START = 0, 1  # states
LONGEST = 200  # characters in a mention, which keeps the time linear
_FIRST_STEPS = 4  # characters, after which few starts are left


class Automaton(NamedTuple):
    columns: Bytes  # [n_code_points]: a character's column in `moves`; the last stands for all beyond
    moves: NDArray[np.uint16]  # [n_states, n_columns]: the next state
    forms: Bytes  # [n_states]: which of the grammar's FORMS ends in this state, if it has a grade
    grades: Bytes  # [n_states]: POSSIBLE, CERTAIN or 0


@cache
def load_automaton() -> Automaton:
    with np.load(TABLE) as arrays:
        return Automaton(**arrays)


@inline
def _move(automaton: Automaton, state: int, char: int) -> int:
    column = automaton.columns[min(char, len(automaton.columns) - 1)]
    return int(automaton.moves[state, column])


@inline
def _longest_match(automaton: Automaton, chars: Keys, kinds: Bytes, start: int) -> tuple[int, int]:
    """The end and the grade of the longest match from `start` that ends a word, or grade 0."""
    state, end, grade = START, start, 0
    for i in range(start, min(start + LONGEST, len(chars))):
        state = _move(automaton, state, chars[i])
        if state == DEAD:
            break
        if automaton.grades[state] and (i + 1 == len(chars) or kinds[i + 1] < DIGIT):
            end, grade = i + 1, int(automaton.grades[state])
    return end, grade


@inline
def _preceded(kinds: Bytes, start: int, lowest: int, highest: int) -> np.uint64:
    """`within`, of the character before each."""
    return np.uint64(
        within(kinds, start - 1, lowest, highest) if start else within(kinds, 0, lowest, highest) << ONE
    )


@kernel
def _list_starts(kinds: Bytes, starts: Ints) -> int:
    """List in `starts: int32[n_chars]`, and count, the places where a variant can start.

    It may be glued to its gene: `KrasG12D`, `CFTRΔF508`, `TNF-308G>A`.
    """
    n_starts = 0
    for start in range(0, len(kinds), SPAN):
        is_free = within(kinds, start, LINE_BREAK + 1, GREEK) & ~_preceded(kinds, start, DIGIT, GREEK)
        is_greek = within(kinds, start, GREEK, GREEK) & ~_preceded(kinds, start, GREEK, GREEK)
        follows_name = _preceded(kinds, start, LOWER, LOWER) | _preceded(kinds, start, DIGIT, DIGIT)
        is_glued = within(kinds, start, HYPHEN, HYPHEN) | within(kinds, start, UPPER, UPPER) & follows_name
        n_starts = list_bits(is_free | is_greek | is_glued, start, starts, n_starts)
    return n_starts


@kernel
def _keep_hopeful(automaton: Automaton, chars: Keys, starts: Ints) -> int:
    """Move to the front of `starts`, and count, those that their first few characters do not rule out.

    Taking the same number of steps from each spares the processor a wrong guess in every word.
    """
    n_kept = 0
    for start in starts:
        state, grades = START, 0
        for step in range(_FIRST_STEPS if start + _FIRST_STEPS <= len(chars) else 0):
            state = _move(automaton, state, chars[start + step])
            grades |= automaton.grades[state]
        starts[n_kept] = start
        n_kept += (state != DEAD) | (grades != 0)
    return n_kept


@kernel
def _list_matches(automaton: Automaton, chars: Keys, kinds: Bytes, starts: Ints, found: Ints) -> int:
    """Write the leftmost longest matches from `starts` to `found: int32[n_starts, 3]`, and count them."""
    n_found = done = 0
    for start in starts:
        is_decimal = start > 1 and kinds[start - 1] == STOP and kinds[start - 2] == DIGIT == kinds[start]
        if start >= done and not is_decimal:  # a decimal's digits are no position
            end, grade = _longest_match(automaton, chars, kinds, start)
            if grade:
                found[n_found, 0], found[n_found, 1] = start, end
                found[n_found, 2] = POSSIBLE if start > 0 and kinds[start - 1] >= DIGIT else grade
                n_found, done = n_found + 1, end
    return n_found


@driver
def spot_variants(automaton: Automaton, chars: Keys, kinds: Bytes) -> Ints:
    """`int32[n, 3]`: the start, end and grade of each match, in order and without overlap.

    A match that is glued to the word before it is only POSSIBLE.
    """
    starts = np.empty(len(chars), np.int32)
    starts = starts[: _keep_hopeful(automaton, chars, starts[: _list_starts(kinds, starts)])]
    found = np.empty((len(starts), 3), np.int32)
    return found[: _list_matches(automaton, chars, kinds, starts, found)]


def find_variants(chars: Keys, kinds: Bytes) -> Ints:
    return spot_variants(load_automaton(), chars, kinds)


@kernel
def _last_state(automaton: Automaton, chars: Keys) -> int:
    """The state that all of `chars` lead to from the start."""
    state = START
    for char in chars:
        state = _move(automaton, state, char)
    return state


def form_of(chars: Keys) -> int | None:
    """The number of the first of the grammar's FORMS that matches all of `chars`."""
    automaton = load_automaton()
    state = _last_state(automaton, chars)
    return int(automaton.forms[state]) if automaton.grades[state] and len(chars) <= LONGEST else None
