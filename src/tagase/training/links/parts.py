"""Parts of names that point to one concept, such as `ceroid lipofuscinosis`, as entries of the index.

With them, a mention finds a name that has more words than it has.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Longs
from tagase.kernels.jit import kernel
from tagase.layers.links.building import N_STEMS, Entries, contents_of
from tagase.layers.links.index import LAST_RESORT, PART, address
from tagase.layers.links.records import Records
from tagase.layers.links.traits import kind_in, prior_in

_COUNT_STEPS = 2, 3, 6  # names of the concept that have the part
_SHARE_STEPS = 0.45, 0.7, 0.95
_LEAST_SHARE = 0.25


@kernel
def _to_addresses(keys: Longs, salt: np.uint64) -> None:
    for i in range(len(keys)):
        keys[i] = address(salt, keys[i])


def part_entries(
    keyed: Records, families: NDArray[np.int64], traits: NDArray[np.uint16], salt: np.uint64
) -> Entries:
    """A part is one word, two, or all but one. An entry's detail is its share, whether some name has only
    one word more, and its count. Names weigh by their concept's prior.
    """
    is_used = (keyed["n_indices"] <= 1) & (kind_in(traits[families]) != LAST_RESORT) & (families > 0)
    rows = np.flatnonzero(is_used)
    rows = rows[np.unique(keyed["by_stems"][rows] + families[rows].astype(np.uint64), return_index=True)[1]]
    pieces = []
    for n_words in range(2, N_STEMS + 1):
        chosen = rows[keyed["n_words"][rows] == n_words]
        for size in {1, 2, n_words - 1} - {n_words}:
            for places in combinations(range(n_words), size):
                keys = keyed["stems"][chosen][:, places].sum(axis=1)
                pieces.append((keys, families[chosen], np.full(len(chosen), size == n_words - 1)))
    keys, owners, is_nearly_whole = map(np.concatenate, zip(*pieces, strict=True))
    addresses, parts = np.unique(keys, return_inverse=True)
    senses, numbers, counts = np.unique(parts << 32 | owners, return_inverse=True, return_counts=True)
    parts, owners = senses >> 32, senses & 0xFFFFFFFF
    priors, is_nearly_whole = prior_in(traits[owners]), np.bincount(numbers, is_nearly_whole) > 0
    weights = counts * (1.0 + priors)
    shares = weights / np.bincount(parts, weights)[parts]
    details = (
        np.digitize(shares, _SHARE_STEPS) << 3 | is_nearly_whole << 2 | np.digitize(counts, _COUNT_STEPS)
    )
    is_kept = (shares >= _LEAST_SHARE) & ((priors > 0) | is_nearly_whole)
    _to_addresses(addresses, salt)
    return Entries(addresses[parts[is_kept]], contents_of(owners, PART, details)[is_kept])
