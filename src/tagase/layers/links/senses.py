"""The first ranker: what a name may mean, whatever the document. Its result is cached."""

import math

import numpy as np

from tagase.kernels.hashing import ZERO
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.candidates import (
    ABSENT,
    ALIAS,
    DROPPED,
    LONGEST_SYMBOL,
    N_WITNESSES,
    NAME,
    NO_ROUTE,
    STEMS,
    STRENGTH,
    Equivalents,
    equivalents_key,
)
from tagase.layers.links.index import (
    INDUCED,
    SHORT_NAME,
    NameIndex,
    kind_of,
    prior_of,
)
from tagase.layers.links.ranking import feature, level, new_option
from tagase.layers.links.records import Record, record, signed
from tagase.layers.links.ruling_out import is_firm, rule_out
from tagase.layers.links.words import LOWER_CASE, TITLE_CASE
from tagase.maxent.index import row_of

MOST_SENSES = 6
_NEGLIGIBLE = 0.004  # a probability
_FIRM = 50  # times lower for a concept with the very name, which the document may yet favour

_SENSE = record(
    family=np.int32,
    log_probability=np.float32,
    named=np.uint16,  # these three as a candidate has them
    same_case=np.uint16,
    symbol=np.uint16,
    is_firm=np.bool_,
    prefix=np.uint8,  # 1 + the species that a dropped prefix names, as in hTERT, or 0
)
SENSES = record(
    key=np.uint64,  # of the label, the name and its alias
    none=np.float32,  # the log probability of no concept
    n=np.uint8,
    case=np.uint8,  # of the shorter of name and alias
    n_parts=np.uint8,  # above 1 if the name is a list; then the next three say how it is shared out
    role=np.uint8,
    head=np.int16,
    tail=np.int16,
    induced=np.int32,  # a bit for each sense that is a disease that drugs cause
    may_be_short=np.int32,  # for a name elsewhere: it has no definition, and is not known to mean nothing
    senses=(_SENSE, MOST_SENSES),
)


@inline
def _shape(words: Record) -> int:
    """The length, and for a short name its case."""
    size = signed(words.bounds[words.n])
    return 4 * size + signed(words.case) if size <= 5 else 24 + 4 * level(words.n) + (size > 9)


@inline
def _describe_edit(
    option: Record, candidate: Record, words: Record, equivalents: Equivalents, shelf: Record
) -> None:
    profile, route, dropped = shelf.profile, candidate.route, candidate.dropped
    n_dropped, n_unmatched, n_indices, n_letters, least_safe = 0, 0, 0, words.bounds[words.n], 8
    for w in range(words.n if dropped else 0):
        if dropped >> w & 1:
            row = row_of(equivalents.slots, equivalents_key(shelf.salt, words.stems[w]))
            least_safe = min(least_safe, signed(equivalents.rows[row, 0]))
            n_letters -= words.bounds[w + 1] - words.bounds[w]
            n_dropped, n_indices = n_dropped + 1, n_indices + words.is_index[w]
            n_unmatched += candidate.unmatched >> w & 1
            if n_unmatched <= 3 and candidate.unmatched >> w & 1:
                feature(option, shelf.salt, 20, words.stems[w], 0, 0)
    if dropped:
        ends = 2 * (dropped & 1) + (dropped >> (words.n - 1) & 1)
        feature(option, profile, 21, level(n_dropped), level(words.n - n_dropped), 0)
        feature(option, profile, 22, min(n_indices, 2), ends, 0)
        feature(option, profile, 23, least_safe, min(n_dropped, 2), 0)
        feature(option, ZERO, 23, least_safe, min(n_indices, 1), 0)
        feature(option, profile, 24, min(n_letters, 12), 0, 0)
        feature(option, profile, 28, min(n_unmatched, 3), min(words.n - n_unmatched, 3), 0)
        feature(option, profile, 25, candidate.family, 0, 0)
    if candidate.new:
        strength = signed(candidate.new & STRENGTH)
        feature(option, profile, 26, strength, min(route, DROPPED), 0)
        feature(option, ZERO, 26, strength, candidate.old == 0, 0)
        feature(option, shelf.salt, 27, candidate.new - candidate.old, 0, 0)


@kernel
def describe_candidates(
    ranking: Record, search: Record, index: NameIndex, equivalents: Equivalents, shelf: Record
) -> None:
    """Make an option of each candidate, with features of its evidence, its prior and its rivals."""
    profile, has_alias = shelf.profile, search.words[ALIAS].n > 0
    nearest, exact_witnesses, highest_prior = NO_ROUTE, 0, 0
    for c in range(1, search.n_candidates):
        nearest = min(nearest, search.candidates[c].route)
    for c in range(1, search.n_candidates):
        candidate = search.candidates[c]
        if candidate.route <= max(nearest, STEMS):
            highest_prior = max(highest_prior, prior_of(index.traits[candidate.family]))
        for witness in range(N_WITNESSES):
            exact_witnesses |= (candidate.evidence[witness] >> 6 <= STEMS) << witness
    ranking.n = 0
    for c in range(search.n_candidates):
        candidate = search.candidates[c]
        evidence = candidate.evidence
        option, words, pattern = (
            new_option(ranking, candidate.family, 0.0, is_firm(candidate)),
            search.words[candidate.role],
            0,
        )
        for witness in range(N_WITNESSES):
            route = evidence[witness] >> 6
            if witness % 4 < 3:
                pattern = 3 * pattern + (route <= STEMS) + (route < NO_ROUTE)
            if route < NO_ROUTE:
                nearness = (
                    route if route <= STEMS and witness % 4 == 0 else 4 + (route > STEMS) + (route >= DROPPED)
                )
                feature(option, profile, 0 if c else 1, witness, nearness, evidence[witness] & 63)
            elif c and exact_witnesses >> witness & 1:
                feature(option, profile, 2, witness, 0, 0)
        if c == 0:
            name = search.words[NAME]
            feature(option, profile, 3, nearest, has_alias, 0)
            feature(option, profile, 4, _shape(name), nearest <= STEMS, 0)
            feature(option, profile, 5, name.stems[name.n - 1] if name.n else ZERO, nearest <= STEMS, 0)
            continue
        trait, route = index.traits[candidate.family], candidate.route
        is_exact, prior = route <= STEMS, prior_of(trait)
        feature(option, profile, 6, pattern, has_alias, 0)
        feature(option, ZERO, 6, pattern, has_alias, 0)
        feature(option, profile, 7, route, nearest, 0)
        feature(option, ZERO, 7, route, route == nearest, candidate.role)
        feature(option, profile, 8, prior, is_exact, 0)
        feature(option, ZERO, 9, min(max(highest_prior - prior, -1), 6), is_exact, 0)
        feature(option, profile, 10, kind_of(trait), is_exact, prior > 0)
        feature(option, profile, 14, kind_of(trait), route, 0)
        feature(option, profile, 11, _shape(words), is_exact, candidate.role)
        feature(option, profile, 12, level(candidate.n_hits), is_exact, 0)
        if shelf.has_species:
            # The first three species are human, mouse and rat.
            feature(option, profile, 13, candidate.named & 7, candidate.symbol & 3, candidate.same_case > 0)
        if not is_exact:
            _describe_edit(option, candidate, words, equivalents, shelf)


@inline
def keep_likeliest(senses: Record, ranking: Record, search: Record, index: NameIndex, shelf: Record) -> None:
    """Fill `senses` with the likeliest of the ranked candidates, in order."""
    rule_out(ranking, search, index, shelf)
    senses.n, senses.none = 0, math.log(ranking.options[0].probability + 1e-6)
    name, alias = search.words[NAME], search.words[ALIAS]
    senses.induced, senses.may_be_short = 0, alias.n == 0 and search.candidates[0].evidence[0] == ABSENT
    shorter = alias if 0 < alias.bounds[alias.n] < name.bounds[name.n] else name
    longest = LONGEST_SYMBOL if shorter.n > 1 else SHORT_NAME
    is_symbol = shorter.bounds[shorter.n] <= longest  # else a capital may open a sentence
    senses.case = shorter.case if is_symbol or shorter.case != TITLE_CASE else LOWER_CASE
    while senses.n < MOST_SENSES:
        best, highest = 0, 0.0
        for o in range(1, ranking.n):
            option = ranking.options[o]
            least = _NEGLIGIBLE / _FIRM if option.is_firm else _NEGLIGIBLE
            if option.probability > max(highest, least):
                best, highest = o, option.probability
        if best == 0:
            return
        sense, candidate = senses.senses[senses.n], search.candidates[best]
        sense.family, sense.log_probability = candidate.family, math.log(highest)
        sense.is_firm = ranking.options[best].is_firm
        sense.named, sense.same_case, sense.symbol = candidate.named, candidate.same_case, candidate.symbol
        senses.induced |= (kind_of(index.traits[candidate.family]) == INDUCED) << senses.n
        ranking.options[best].probability = 0
        senses.n += 1
