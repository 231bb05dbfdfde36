"""The index: a hash table from the keys of names to concepts. It holds no name.

Concepts are numbered from 1, label by label; 0 is "no concept". Orthologous genes are neighbours and
make a *family*, led by the human gene if there is one. Any other concept is a family of its own.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Keys, Longs
from tagase.kernels.hashing import HALF, extend
from tagase.kernels.jit import inline
from tagase.layers.links.records import Record, Records, record, signed
from tagase.layers.links.traits import kind_in, place_in_family, prior_in, species_in
from tagase.layers.links.words import mixed
from tagase.maxent.index import row_of

# Where an entry comes from: a vocabulary's name, a mention remembered from a corpus, or part of a name.
SYMBOL, PREFERRED, SYNONYM, PREVIOUS, BORROWED, GOLD, SILVER, PART = range(8)
# Kinds of concept. The lower ones mean what each label likes, and only the ranker reads them.
RARE = 4
GENERIC = 5  # too broad to fall back on, such as `cell`
INDUCED = 6  # a disease that a drug causes
LAST_RESORT = 7  # such as a disease that MeSH lacks; its names do not end the search
MOST_CONCEPTS = (1 << 22) - 1
MOST_MEMBERS = 16  # of a family
SHORT_NAME = 4  # letters; a remembered mention as short as this keeps its case: Mg is not MG

OWN_PROFILE = np.uint64(1 << 40)  # of a user's vocabulary, which has no priors and no remembered mentions

# A label's part of the index.
SHELF = record(
    first=np.int64,  # its concepts are first:stop
    stop=np.int64,
    salt=np.uint64,  # of its keys, and of its equivalent words
    profile=np.uint64,  # the salt of its features
    threshold=np.float64,  # the least probability that gives an identifier
    has_species=np.bool_,
    has_genera=np.bool_,
    has_heads=np.bool_,  # whether an unknown name is a kind of what its last words name
)

CORRECTION = record(
    address=np.uint64,  # of the official name that is meant, or 0 for no concept
    facts=np.uint32,  # the case and detail of the name that is corrected
    cases=np.uint8,  # in which it is corrected, a bit each: PS2 is not pS2
)


class Corrections(NamedTuple):
    """Names whose entries are not to be believed. `slots` has a name's row, by `key_of` its address."""

    slots: Longs
    rows: Records


NO_CORRECTIONS = Corrections(np.zeros(2, np.uint64), np.zeros(1, CORRECTION))


class NameIndex(NamedTuple):
    """Bucket `b` has the entries `directory[b]:directory[b + 1]`.

    From its highest bits, an entry is: concept 22, source 3, case 2, detail 5. The detail is a hash of the
    name's spelling or, from `GOLD` on, says how far to trust the entry. With three entries to a bucket, a key
    passes the sieve and meets another's check about seven times in a million.
    A vocabulary's entry for no concept is the name of a class, such as `histone`, and ends the search.
    """

    directory: Keys  # uint32[a power of two + 1]
    sieve: NDArray[np.uint16]  # for each bucket, the `sieve_bits` of its entries
    checks: NDArray[np.uint16]  # of each entry, the lowest bits of its address
    entries: Keys
    traits: NDArray[np.uint16]  # [n_concepts + 1]: see `traits`
    corrections: Corrections = NO_CORRECTIONS  # they come with the code, and are not stored


def salt_of(label: str) -> np.uint64:
    return np.uint64(zlib.crc32(label.encode(errors="replace")) + 1)


CHEMICALS, DISEASES = salt_of("chemical"), salt_of("disease")  # their shelves' profiles, unless a user's


@inline
def address(salt: np.uint64, key: np.uint64) -> np.uint64:
    """The high half picks the bucket and the bits of the sieve, and the low half gives the check."""
    return mixed(extend(mixed(key), salt))


def key_of(address: Any) -> Any:
    return np.uint32(address >> np.uint64(16))


_key_of = inline(key_of)


@inline
def correction_of(index: NameIndex, address: np.uint64) -> int:
    return signed(row_of(index.corrections.slots, _key_of(address)))


@inline
def bucket_of(directory: Keys, address: np.uint64) -> int:
    return signed(address >> HALF) & (len(directory) - 2)


@inline
def sieve_bits(address: np.uint64) -> int:
    """Two of sixteen. Most keys that are looked up are absent, and so need read no more than the sieve."""
    highest = signed(address >> np.uint64(56))
    return 1 << (highest >> 4) | 1 << (highest & 15)


@inline
def concept_at(index: NameIndex, shelf: Record, address: np.uint64, place: int) -> int:
    """The concept of `entries[place]`, or -1 if that belongs to another key or label."""
    if index.checks[place] != np.uint16(address):
        return -1
    concept = signed(index.entries[place]) >> 10
    return concept if shelf.first <= concept < shelf.stop or concept == 0 else -1


@inline
def facts_of(entry: np.uint32) -> tuple[int, int, int]:
    """The source, case and detail."""
    facts = signed(entry) & 1023
    return facts >> 7, facts >> 5 & 3, facts & 31


@inline
def spelling_detail(spelling: np.uint64) -> int:
    return signed(mixed(spelling) & np.uint64(31))


prior_of, kind_of, species_of, _place_of = map(inline, (prior_in, kind_in, species_in, place_in_family))


@inline
def family_of(traits: NDArray[np.uint16], concept: int) -> int:
    return max(concept - signed(_place_of(traits[concept])), 0)
