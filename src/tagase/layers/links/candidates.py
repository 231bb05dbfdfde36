"""Finds the concepts that a name may stand for.

A name is edited in a few ways, and each edit is looked up. The keys are arithmetic on the words' hashes,
so approximate matching needs no second index, and the ranker is told exactly what was changed.
"""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Longs
from tagase.kernels.hashing import SEED, ZERO, extend, to_key
from tagase.kernels.jit import inline, kernel
from tagase.kernels.prefetch import prefetch, prefetch_row
from tagase.layers.links.index import (
    GOLD,
    LAST_RESORT,
    PART,
    PREFERRED,
    SHORT_NAME,
    SYMBOL,
    NameIndex,
    address,
    bucket_of,
    concept_at,
    correction_of,
    facts_of,
    family_of,
    kind_of,
    sieve_bits,
    species_of,
    spelling_detail,
)
from tagase.layers.links.records import Record, record, signed
from tagase.layers.links.words import MIXED_CASE, UPPER_CASE, WORDS, hashed, letter_key, stem_key
from tagase.maxent.index import row_of

# Routes from a name to an entry, nearest first. Up to STEMS they are exact. Past DROPPED each
# further word that is dropped adds 2, and a swap adds 1.
SPELT, FOLDED, SINGULAR, STEMS, SWAPPED, ADDED, MISTYPED, WITHIN, DROPPED = range(9)
NO_ROUTE = 15
NAME, ALIAS = range(2)  # the alias is a name's short form, or the mention before it was spelt out
N_WITNESSES = 8  # for the name and then the alias: the vocabulary, gold and silver mentions, parts of names
N_EQUIVALENTS = 8
MOST_CANDIDATES = 48
LONGEST_SYMBOL = 8  # letters
ABSENT = NO_ROUTE << 6
STRENGTH, STRONG = np.uint64(7), np.uint64(4)  # the bits of an equivalent that hold it, and a high one

_MOST_EDITED_WORDS = 9
_MOST_PROBES = 400
_TYPO_LENGTHS = 6, 24
_VOWELS = np.frombuffer(b"aeiou", np.uint8).copy()
_S = ord("s")

_EDIT = record(
    address=np.uint64,
    route=np.int64,
    dropped=np.int64,  # a bit for each word
    old=np.uint64,  # the stem that was swapped, or 0
    new=np.uint64,  # the equivalent that came in, with its strength
    correction=np.int64,  # its row, or 0
)
_CANDIDATE = record(
    family=np.int64,
    # The best that each witness says, lowest first: route 4 bits, case differs 1, source or counts 5.
    evidence=(np.int64, N_WITNESSES),
    role=np.int64,  # of the nearest edit, which the next four fields describe
    route=np.int64,
    dropped=np.int64,
    old=np.uint64,
    new=np.uint64,
    n_hits=np.int64,
    is_spelt=np.bool_,  # whether a vocabulary spells the name so, but for a plural
    unmatched=np.int64,  # the name's words that every hit dropped
    # Sets of species, a bit each, whose own gene has the name: at all, in this case, as its symbol.
    named=np.int64,
    same_case=np.int64,
    symbol=np.int64,
)
SEARCH = record(
    words=(WORDS, 2),
    own_rows=(np.int64, _MOST_EDITED_WORDS + 1),  # of each word's equivalents, and then of the stems to add
    least_strength=np.uint64,  # of a swap
    n_edits=np.int64,
    edits=(_EDIT, _MOST_PROBES),
    passed=(np.int16, _MOST_PROBES),  # the edits that the sieve lets through
    n_candidates=np.int64,  # the first is "no concept"
    candidates=(_CANDIDATE, MOST_CANDIDATES),
)


class Equivalents(NamedTuple):
    """Stems that can stand for each other in a label's names, with a strength in their three lowest bits.

    A stem's row opens with how safely it can be dropped. The row of the stem 0 has the stems to add.
    """

    slots: Longs
    rows: Longs  # uint64[n_stems + 1, 1 + N_EQUIVALENTS]


@inline
def equivalents_key(salt: np.uint64, stem: np.uint64) -> np.uint32:
    return to_key(extend(salt, stem))


@kernel
def _plan(search: Record, key: np.uint64, route: int, dropped: int, old: np.uint64, new: np.uint64) -> None:
    edit = search.edits[min(search.n_edits, _MOST_PROBES - 1)]
    edit.address, edit.route, edit.dropped, edit.old, edit.new = key, route, dropped, old, new
    search.n_edits = min(search.n_edits + 1, _MOST_PROBES)


@inline
def _plan_whole(search: Record, key: np.uint64, route: int) -> None:
    _plan(search, key, signed(route), 0, ZERO, ZERO)


@inline
def _plan_exact(search: Record, words: Record) -> None:
    size = words.bounds[words.n]
    _plan_whole(search, letter_key(words, 0, words.n), FOLDED)
    if words.n > 1 or size > SHORT_NAME or words.case != UPPER_CASE:  # HIV is not hives
        _plan_whole(search, stem_key(words, 0), STEMS)
    if size > 3 and words.folded[size - 1] == _S and not words.ends_in_capital_s:
        _plan_whole(search, hashed(SEED, words.folded, 0, size - 1), SINGULAR)


@inline
def _plan_typos(search: Record, words: Record) -> None:
    """A letter too many, two in the wrong order, a vowel or a doubling missed, or the wrong vowel."""
    folded, size = words.folded, words.bounds[words.n]
    start = words.bounds[1] if words.is_index[0] else 0  # a number or a single letter stays as it is
    end = words.bounds[words.n - 1] if words.is_index[words.n - 1] else size
    if not _TYPO_LENGTHS[0] <= end - start <= _TYPO_LENGTHS[1]:
        return
    state = hashed(SEED, folded, 0, start + 1)
    for i in range(start + 1, end - 2):  # an ending tells chemicals apart: -ane, -ene, -ate, -ite
        is_vowel = False
        for vowel in _VOWELS:
            is_vowel |= folded[i] == vowel
        _plan_whole(search, hashed(state, folded, i + 1, size), MISTYPED)
        turned = extend(extend(state, folded[i + 1]), folded[i])
        _plan_whole(search, hashed(turned, folded, i + 2, size), MISTYPED)
        _plan_whole(search, hashed(extend(state, folded[i]), folded, i, size), MISTYPED)
        for vowel in _VOWELS:
            for skipped in range(1 + (is_vowel and i < end - 3)):
                _plan_whole(search, hashed(extend(state, vowel), folded, i + skipped, size), MISTYPED)
        state = extend(state, folded[i])
    for vowel in _VOWELS:
        _plan_whole(
            search, hashed(extend(extend(state, folded[end - 2]), vowel), folded, end - 1, size), MISTYPED
        )


@kernel
def _plan_swaps(search: Record, words: Record, rows: Longs, dropped: int, route: int) -> None:
    key = stem_key(words, dropped)
    if dropped:
        _plan(search, key, route, dropped, ZERO, ZERO)
    if route > DROPPED + 2:
        return
    for w in range(words.n + (dropped == 0)):
        old = words.stems[w] if w < words.n else ZERO
        for place in range(1, 0 if dropped >> w & 1 else rows.shape[1]):
            new = rows[search.own_rows[w], place]
            if new and (not old or new & STRENGTH >= search.least_strength):
                swapped = route + 1 if dropped else SWAPPED if old else ADDED
                _plan(search, key - old + (new & ~STRENGTH), swapped, dropped, old, new)


@inline
def _plan_word_edits(search: Record, words: Record, rows: Longs, n_dropped: int) -> None:
    """Keep a run of the words, less at most one gap, and swap at most one for an equivalent."""
    n, route, indices = words.n, min(DROPPED + 2 * (n_dropped - 1), DROPPED + 6), 0
    for w in range(n):
        indices |= words.is_index[w] << w
    for gap in range(n_dropped + 1):
        for first in range(n_dropped - gap + 1):
            stop = n - (n_dropped - gap - first)
            ends = (1 << n) - (1 << stop) + (1 << first) - 1
            if n_dropped and not gap and words.bounds[stop] - words.bounds[first] > 2:
                _plan(search, letter_key(words, first, stop), route, ends, ZERO, ZERO)
            for hole in range(first + 1, stop - gap if gap else first + 2):
                dropped = ends | ((1 << gap) - 1) << hole
                if dropped | indices != (1 << n) - 1:
                    _plan_swaps(search, words, rows, dropped, route)


@kernel
def _candidate_for(search: Record, family: int) -> int:
    for place in range(search.n_candidates):
        if search.candidates[place].family == family:
            return place
    if search.n_candidates == MOST_CANDIDATES:
        return -1
    candidate = search.candidates[search.n_candidates]
    candidate.family, candidate.route, candidate.unmatched = family, NO_ROUTE, -1
    candidate.role = candidate.dropped = candidate.old = candidate.new = candidate.n_hits = 0
    candidate.named = candidate.same_case = candidate.symbol = 0
    candidate.is_spelt = False
    for witness in range(N_WITNESSES):
        candidate.evidence[witness] = ABSENT
    search.n_candidates += 1
    return signed(search.n_candidates) - 1


@inline
def _note(candidate: Record, words: Record, role: int, edit: Record, entry: np.uint32, species: int) -> None:
    source, case, detail = facts_of(entry)
    route, witness = edit.route, 4 * role + max(source - GOLD + 1, 0)
    if source < GOLD:
        is_spelt = route < STEMS and detail == spelling_detail(
            words.spelling if route == FOLDED else words.but_last
        )
        candidate.is_spelt |= is_spelt
        route = SPELT if route == FOLDED and is_spelt else route
        differs, detail = case != words.case, source
        candidate.named |= 1 << species
        candidate.same_case |= (not differs) << species
        candidate.symbol |= (source == SYMBOL) << species
    else:
        differs, detail = case != words.case and words.bounds[words.n] <= SHORT_NAME, 31 - detail
        route = max(route, WITHIN) if source == PART else route
    differs &= route <= FOLDED
    candidate.evidence[witness] = min(candidate.evidence[witness], route << 6 | differs << 5 | detail)
    candidate.n_hits += 1
    candidate.unmatched &= edit.dropped if role == NAME else -1
    is_stronger = route == candidate.route and edit.new & STRENGTH > candidate.new & STRENGTH
    if route < candidate.route or is_stronger:
        candidate.role, candidate.route, candidate.dropped = role, route, edit.dropped
        candidate.old, candidate.new = edit.old, edit.new


@inline
def _is_weak(entry: np.uint32) -> bool:
    """A part of a name, or one article's use of it for something narrower. Neither bears a swap as well."""
    source, _, detail = facts_of(entry)
    return source == PART or (source == GOLD and detail >> 2 == 0)


@inline
def _is_symbol_or_numbered(words: Record) -> bool:
    has_index = False
    for w in range(words.n):
        has_index |= words.is_index[w] > 0
    return bool(has_index or words.bounds[words.n] <= LONGEST_SYMBOL)


@inline
def _found_at(index: NameIndex, shelf: Record, edit: Record, place: int) -> tuple[int, np.uint32]:
    """A concept, or -1, and its entry. A corrected name counts as the official name that it means."""
    facts = index.corrections.rows[edit.correction].facts
    if not edit.address:
        return 0, np.uint32(PREFERRED << 7 | facts)
    concept, entry = concept_at(index, shelf, edit.address, place), index.entries[place]
    if not edit.correction:
        return concept, entry
    return concept if facts_of(entry)[0] <= PREFERRED else -1, np.uint32(entry >> 7 << 7 | facts)


@kernel
def _probe(search: Record, index: NameIndex, shelf: Record, role: int) -> bool:
    """Look up the planned edits. Returns whether a vocabulary or a gold corpus has one of them."""
    directory, edits, n_passed, is_firm, is_named = index.directory, search.edits, 0, False, False
    words = search.words[role]
    is_specific = _is_symbol_or_numbered(words)
    for e in range(search.n_edits):
        own = address(shelf.salt, edits[e].address)
        row = correction_of(index, own)
        cases = index.corrections.rows[row].cases
        # The case of a part of a name is not known, but is seldom mixed: `PERK kinase` has no pERK.
        row *= cases >> words.case & 1 if edits[e].route == FOLDED else signed(cases != 1 << MIXED_CASE)
        edits[e].address, edits[e].correction = index.corrections.rows[row].address if row else own, row
        prefetch(index.sieve, 2 * bucket_of(directory, edits[e].address))
        if edits[e].route <= STEMS:
            prefetch(directory, 4 * bucket_of(directory, edits[e].address))
    for e in range(search.n_edits):
        bucket, bits = bucket_of(directory, edits[e].address), sieve_bits(edits[e].address)
        search.passed[n_passed] = e
        n_passed += (index.sieve[bucket] & bits == bits) | (edits[e].correction > 0)
    for p in range(n_passed):
        prefetch(directory, 4 * bucket_of(directory, edits[search.passed[p]].address))
    for p in range(n_passed):
        bucket = bucket_of(directory, edits[search.passed[p]].address)
        prefetch(index.checks, 2 * signed(directory[bucket]))
        prefetch(index.entries, 4 * signed(directory[bucket]))
    for p in range(n_passed):
        edit = edits[search.passed[p]]
        bucket = bucket_of(directory, edit.address)
        first = signed(directory[bucket])
        for place in range(first, signed(directory[bucket + 1]) if edit.address else first + 1):
            concept, entry = _found_at(index, shelf, edit, place)
            if concept < 0:
                continue
            source, trait = facts_of(entry)[0], index.traits[concept]
            if concept == 0 and (edit.route > STEMS or (is_named and source < GOLD)):
                continue  # GNAS is a gene, not the plural of a class; but haemoglobin is hemoglobin
            if concept == 0 and words.ends_in_capital_s and not edit.correction and edit.route == FOLDED:
                continue
            if edit.old and _is_weak(entry):
                continue
            is_named |= concept > 0 and source < GOLD and is_specific
            is_firm |= source < GOLD + (concept > 0) and kind_of(trait) != LAST_RESORT
            found = _candidate_for(search, family_of(index.traits, concept))
            if found >= 0:
                _note(search.candidates[found], words, role, edit, entry, species_of(trait))
    search.n_edits = 0
    return is_firm


@inline
def clear(search: Record) -> None:
    search.n_edits = search.n_candidates = 0
    _candidate_for(search, 0)


@kernel
def match_exactly(search: Record, index: NameIndex, shelf: Record, role: int) -> bool:
    """Add the candidates that have the words of `role` as a name. Returns whether one is firm."""
    if search.words[role].n:
        _plan_exact(search, search.words[role])
    return _probe(search, index, shelf, role)


@kernel
def match_roughly(
    search: Record, index: NameIndex, equivalents: Equivalents, shelf: Record, role: int
) -> None:
    """Add the candidates that have a name a few edits away. Words are dropped until a firm one is found."""
    words, is_lost = search.words[role], search.n_candidates == 1
    if not 0 < words.n <= _MOST_EDITED_WORDS:
        return
    for w in range(words.n + 1):
        key = equivalents_key(shelf.salt, words.stems[w] if w < words.n else ZERO)
        search.own_rows[w] = row_of(equivalents.slots, key)
        prefetch_row(equivalents.rows, search.own_rows[w])
    # A name takes no weak swap if it has a head to fall back on, or is known to have no fitting concept.
    search.least_strength = STRONG if shelf.has_heads or search.candidates[0].n_hits else ZERO
    if is_lost and words.n <= 2 and not (shelf.has_species or shelf.has_heads):
        _plan_typos(search, words)
    for n_dropped in range(words.n):
        _plan_word_edits(search, words, equivalents.rows, n_dropped)
        if _probe(search, index, shelf, role) and n_dropped:
            return
