"""Spells a mention out by what its document says: short forms by their definition, and `E. coli` in full."""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.hashing import extend, lower
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.candidates import ALIAS, NAME, STEMS, clear, match_exactly
from tagase.layers.links.elements import spell_element
from tagase.layers.links.factors import spell_clotting_factor
from tagase.layers.links.index import CHEMICALS, NameIndex, prior_of
from tagase.layers.links.isoforms import spell_type_last
from tagase.layers.links.notes import BINOMIAL, GENUS, LONG_FORM, SHORT_FORM, note, recall, text_key
from tagase.layers.links.phosphorylation import drop_phospho_prefix
from tagase.layers.links.records import Record, signed
from tagase.layers.links.words import append, read_words, spell
from tagase.text.characters import DIGIT, HYPHEN, LOWER, SPACE, STOP, UPPER

_LONGEST_SHORT_FORM = 20
_MOST_GENERA = 6  # with one initial in a document
_WELL_KNOWN = 6  # a prior
_S, _SPACE = b"s "


class Passage(NamedTuple):
    """A batch's characters, with one document's abbreviations and mentions."""

    chars: Keys
    kinds: Bytes
    spellings: Longs  # of every code point
    abbreviations: Ints  # [n, 4]: the short form's start and end, then the long form's
    mentions: Ints  # [n, 4]: start, end, shelf (-1 for a label that has none), and score in percent
    notes: Longs


@inline
def _short_key(passage: Passage, start: int, end: int) -> np.uint64:
    """The same for `TLR` and `TLRs`."""
    is_plural = end - start > 2 and passage.chars[end - 1] == _S and passage.kinds[end - 2] == UPPER
    return text_key(SHORT_FORM, passage.chars, start, end - is_plural)


@inline
def _long_key(passage: Passage, start: int, end: int) -> np.uint64:
    """The same whatever the case, hyphens and final s."""
    state = np.uint64(LONG_FORM)
    for i in range(start, end - (end > start and passage.chars[end - 1] == _S)):
        if passage.kinds[i] != SPACE and passage.kinds[i] != HYPHEN:
            state = extend(state, lower(passage.chars[i]))
    return state


@inline
def _genus_and_epithet(passage: Passage, start: int, end: int) -> tuple[int, int, int]:
    """Where the genus ends, and where the epithet starts and ends. It is empty unless this is a binomial."""
    kinds, genus_end = passage.kinds, start + 1
    while genus_end < end and kinds[genus_end] == LOWER:
        genus_end += 1
    first = genus_end
    while first < end and (kinds[first] == SPACE or kinds[first] == STOP):
        first += 1
    stop = first
    while stop < end and kinds[stop] == LOWER and kinds[start] == UPPER:
        stop += 1
    return genus_end, first, stop


@inline
def _is_in_full(passage: Passage, start: int, genus_end: int) -> bool:
    return genus_end - start > 2 and passage.kinds[genus_end] != STOP


@inline
def note_definitions(passage: Passage) -> int:
    """Returns the short forms' initials, as a set of their six lowest bits."""
    initials = 0
    for a in range(len(passage.abbreviations)):
        offsets = passage.abbreviations[a]
        note(passage.notes, _short_key(passage, signed(offsets[0]), signed(offsets[1])), a)
        note(passage.notes, _long_key(passage, signed(offsets[2]), signed(offsets[3])), a)
        initials |= 1 << (passage.chars[offsets[0]] & 63)
    return initials


@inline
def note_genus(passage: Passage, m: int) -> None:
    start, end = signed(passage.mentions[m, 0]), signed(passage.mentions[m, 1])
    genus_end, first, stop = _genus_and_epithet(passage, start, end)
    if not _is_in_full(passage, start, genus_end) or passage.kinds[start] != UPPER:
        return
    initial = passage.chars[start]
    if stop > first:
        note(passage.notes, extend(text_key(BINOMIAL, passage.chars, first, stop), initial), m)
    if note(passage.notes, text_key(GENUS, passage.chars, start, genus_end), m) == m:
        for place in range(_MOST_GENERA):
            if note(passage.notes, extend(extend(GENUS, initial), place), m) == m:
                break


@kernel
def _spell(text: Record, passage: Passage, start: int, end: int) -> None:
    spell(text, passage.chars, passage.spellings, start, end)


@kernel
def _prior_of_name(text: Record, search: Record, index: NameIndex, shelf: Record) -> int:
    """That of the best-known concept that a vocabulary calls so, or -1 if the name is unknown."""
    read_words(text, search.words[NAME])
    clear(search)
    highest = 0 if match_exactly(search, index, shelf, NAME) else -1
    for c in range(1, search.n_candidates):
        if search.candidates[c].evidence[0] >> 6 <= STEMS:
            highest = max(highest, signed(prior_of(index.traits[search.candidates[c].family])))
    return highest


@inline
def _with_genus(
    texts: Record, search: Record, passage: Passage, index: NameIndex, shelf: Record, start: int, end: int
) -> bool:
    """Take the genus of the same species in full, or else any of the document's that makes a known name.

    An obscure name yields to a well-known one: beside Escherichia coli, `E. faecalis` is an enterococcus.
    """
    genus_end, first, stop = _genus_and_epithet(passage, start, end)
    if stop == first or _is_in_full(passage, start, genus_end):
        return False
    name, initial = texts[NAME], passage.chars[start]
    for place in range(-1, _MOST_GENERA):
        same_species = extend(text_key(BINOMIAL, passage.chars, first, stop), initial)
        m = recall(passage.notes, same_species if place < 0 else extend(extend(GENUS, initial), place))
        if m >= 0:
            full = signed(passage.mentions[m, 0])
            name.length = 0
            _spell(name, passage, full, _genus_and_epithet(passage, full, signed(passage.mentions[m, 1]))[0])
            append(name, _SPACE)
            _spell(name, passage, first, end)
            if place < 0:
                return True
            prior = _prior_of_name(name, search, index, shelf)
            if prior >= 0:
                _spell(texts[ALIAS], passage, start, end)
                if prior > 0 or _prior_of_name(texts[ALIAS], search, index, shelf) < _WELL_KNOWN:
                    return True
                texts[ALIAS].length = 0
    name.length = 0
    return False


@inline
def _short_form_at(passage: Passage, start: int, limit: int, is_whole: bool) -> tuple[int, int]:
    """The longest defined short form that starts here and ends with a word, and its end. Else -1.

    A single letter counts only as a whole mention.
    """
    kinds = passage.kinds
    for end in range(min(limit, start + _LONGEST_SHORT_FORM), start + (not is_whole), -1):
        if end == limit or (kinds[end] < DIGIT and kinds[end - 1] != SPACE):
            found = recall(passage.notes, _short_key(passage, start, end))
            if found >= 0:
                return found, end
    return -1, start


@kernel
def spell_out(work: Record, passage: Passage, index: NameIndex, shelf: Record, m: int) -> None:
    """Write mention `m` as `work.texts[NAME]`, and any other way that the document writes it as the alias."""
    start, end = signed(passage.mentions[m, 0]), signed(passage.mentions[m, 1])
    name, alias, done, initials = work.texts[NAME], work.texts[ALIAS], start, work.initials
    name.length = alias.length = 0
    if shelf.has_genera and _with_genus(work.texts, work.search, passage, index, shelf, start, end):
        return
    for i in range(start, end if initials else start):
        may_begin = initials >> (passage.chars[i] & 63) & ((i == start) | (passage.kinds[i - 1] < DIGIT))
        if may_begin and i >= done:
            a, short_end = _short_form_at(passage, i, end, end - start == 1)
            if a >= 0:
                long_start, long_end = (
                    signed(passage.abbreviations[a, 2]),
                    signed(passage.abbreviations[a, 3]),
                )
                _spell(name, passage, done, i)
                if not start <= long_start < end:  # or the mention holds the definition itself
                    _spell(name, passage, long_start, long_end)
                done = short_end
    if done == start and shelf.profile == CHEMICALS and spell_element(name, passage.chars, start, end):
        return
    _spell(name, passage, done, end)
    if shelf.has_species:
        drop_phospho_prefix(name)
        spell_clotting_factor(name)
    if done > start:
        _spell(alias, passage, start, end)
    elif initials:
        a = recall(passage.notes, _long_key(passage, start, end))
        if a >= 0:
            _spell(alias, passage, signed(passage.abbreviations[a, 0]), signed(passage.abbreviations[a, 1]))
    if shelf.has_species and not alias.length:
        spell_type_last(alias, name)
