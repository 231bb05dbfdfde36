"""Rules out the ranked candidates that a reader would call far-fetched, however often corpora allow them."""

from tagase.kernels.jit import inline, kernel
from tagase.layers.links.candidates import (
    ABSENT,
    ALIAS,
    DROPPED,
    NAME,
    NO_ROUTE,
    STEMS,
    STRENGTH,
    STRONG,
    SWAPPED,
)
from tagase.layers.links.index import (
    CHEMICALS,
    DISEASES,
    GENERIC,
    LAST_RESORT,
    RARE,
    SHORT_NAME,
    NameIndex,
    kind_of,
)
from tagase.layers.links.records import Record, signed

_FEW_LETTERS = 3


@inline
def _nearest(candidate: Record, role: int) -> int:
    """The nearest route by which a vocabulary or a gold corpus gives the candidate this name or alias."""
    return signed(min(candidate.evidence[4 * role], candidate.evidence[4 * role + 1])) >> 6


@inline
def is_firm(candidate: Record) -> bool:
    return min(_nearest(candidate, NAME), _nearest(candidate, ALIAS)) <= STEMS


@inline
def _is_hearsay(candidate: Record) -> bool:
    """Whether it rests on a program's links and on parts of names alone."""
    return min(_nearest(candidate, NAME), _nearest(candidate, ALIAS)) == NO_ROUTE


@inline
def _is_by_initials(search: Record, c: int, shelf: Record) -> bool:
    """Whether a candidate rests on a few letters alone, which the document has defined as something else."""
    evidence, alias = search.candidates[c].evidence, search.words[ALIAS]
    has_name = min(min(evidence[0], evidence[1]), min(evidence[2], evidence[3])) < ABSENT
    is_symbol = shelf.has_species and (search.candidates[c].symbol != 0 or evidence[5] < ABSENT)
    return not (has_name or is_symbol or alias.bounds[alias.n] > _FEW_LETTERS)


@inline
def _is_outspelt(search: Record, c: int) -> bool:
    """Whether a vocabulary spells the name for another concept, and has no such name for this one."""
    name, is_spelt = search.words[NAME], False
    for rival in range(1, search.n_candidates if name.bounds[name.n] > SHORT_NAME + 1 else 0):
        is_spelt |= search.candidates[rival].is_spelt and search.candidates[rival].evidence[0] >> 6 < STEMS
    return bool(is_spelt and search.candidates[c].evidence[0] >> 6 > STEMS)


@inline
def _is_reworded_by_vocabulary(search: Record, index: NameIndex) -> bool:
    """Whether a common concept has the whole name, but for one equivalent word."""
    is_found = False
    for c in range(1, search.n_candidates):
        candidate = search.candidates[c]
        is_found |= candidate.evidence[0] >> 6 <= SWAPPED and kind_of(index.traits[candidate.family]) < RARE
    return is_found


@inline
def _is_far_fetched(search: Record, c: int, index: NameIndex, shelf: Record) -> bool:
    """A rare concept must be named nearly as it is, and a generic one exactly: `vessel occlusion` is not
    Vessel's syndrome, nor is `acute diarrhea` just an acute disease.
    """
    candidate, no_concept = search.candidates[c], search.candidates[0]
    kind, is_alias_class = kind_of(index.traits[candidate.family]), no_concept.evidence[4] < ABSENT
    if no_concept.evidence[0] < ABSENT:  # the name is a class's, so only its alias can say more
        return bool(is_alias_class or _nearest(candidate, ALIAS) > STEMS)
    if is_alias_class and shelf.has_species and _nearest(candidate, NAME) > STEMS:
        return True  # what is called HLA is not HLA-A
    if shelf.has_heads and search.words[candidate.role].has_greek and not candidate.is_spelt:
        return True  # a β cell is no B cell
    if shelf.profile == CHEMICALS and _is_outspelt(search, c):
        return True  # a corpus may take statins for the one that its article tried
    if kind == GENERIC:
        return bool(candidate.evidence[0] >> 6 > STEMS)
    is_reworded = candidate.new != 0 and (candidate.dropped != 0 or candidate.new & STRENGTH < STRONG)
    return (kind in (RARE, LAST_RESORT) and is_reworded) or _is_by_initials(search, c, shelf)


@kernel
def rule_out(ranking: Record, search: Record, index: NameIndex, shelf: Record) -> None:
    """Take the probability from each such option.

    A disease on hearsay yields to a vocabulary's: `liver inflammation` is hepatitis. If words were dropped
    for it too, it counts for no concept: `meiotic arrest` is no heart arrest.
    """
    is_disease = shelf.profile == DISEASES
    is_named = is_disease and _is_reworded_by_vocabulary(search, index)
    for o in range(1, ranking.n):
        option, candidate = ranking.options[o], search.candidates[o]
        is_doubted = is_disease and _is_hearsay(candidate) and (is_named or candidate.route >= DROPPED)
        if (is_doubted and not is_named) or (shelf.has_species and _is_by_initials(search, o, shelf)):
            ranking.options[0].probability += option.probability
        if is_doubted or _is_far_fetched(search, o, index, shelf):
            option.probability = 0
