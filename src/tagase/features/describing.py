"""The attributes of word types: all at once for training, and for tagging those that are new."""

from collections.abc import Sequence

import numpy as np

from tagase.features.attributes import EDGE, compile_attributes, read_attributes
from tagase.features.tables import Lookup, Table, look_up
from tagase.kernels.arrays import Ints, Keys
from tagase.kernels.indexing import grown
from tagase.kernels.jit import driver, kernel
from tagase.kernels.structs import Struct
from tagase.text.vocabulary import BOUNDARY, Vocabulary
from tagase.text.workspace import TypeCache

_BLOCK = 512  # new types at a time, so that their attributes and features stay in the processor's cache
_LOOKUPS = 4  # Numba compiles anew for each length of a tuple, so models fill theirs up to a multiple of this
_NO_LOOKUP = Lookup(
    np.zeros(1, np.uint64), np.zeros((1, 0), np.uint32), np.zeros(0, np.int32), np.zeros((0, 2), np.int32)
)


class Describer(Struct):
    """Gives word types the attributes in `names`. The first `n_kept` are those that a cache keeps."""

    attributes: Ints
    lookups: tuple[Lookup, ...]
    n_names: int
    n_kept: int

    def __init__(self, names: list[str], n_kept: int, tables: Sequence[Table]) -> None:
        lookups = [table.lookup(names) for table in tables]
        lookups += [_NO_LOOKUP] * (-len(lookups) % _LOOKUPS if lookups else _LOOKUPS)
        super().__init__(
            attributes=compile_attributes(names), lookups=tuple(lookups), n_names=len(names), n_kept=n_kept
        )


@driver
def describe_types(describer: Describer, vocabulary: Vocabulary, first: int, stop: int) -> Keys:
    """`uint32[n_types, n_names]`, for the types `first:stop`."""
    values = np.zeros((stop - first, describer.n_names), np.uint32)
    read_attributes(vocabulary.types, first, describer.attributes, values)
    for lookup in describer.lookups:
        look_up(lookup, values)
    for column in range(values.shape[1] if first == BOUNDARY else 0):
        values[0, column] = EDGE
    return values


def attributes_of(vocabulary: Vocabulary, names: list[str]) -> Keys:
    """`uint32[n_types, len(names)]`, for attributes that need no table."""
    return describe_types(Describer(names, 0, ()), vocabulary, BOUNDARY, vocabulary.size)


@kernel
def _keep_values(values: Keys, n_kept: int, kept: Keys) -> None:
    """`kept[:, :n_kept] = values[:, :n_kept]`, for each row of `values`."""
    for i in range(len(values)):
        for column in range(n_kept):
            kept[i, column] = values[i, column]


@driver
def admit_new_types(describer: Describer, vocabulary: Vocabulary, cache: TypeCache) -> Keys:
    """Give the next block of the types that the cache lacks their rows, and return all their attributes.

    The caller fills their scores and projections, and goes on until the cache is as large as the vocabulary.
    """
    first, size = cache.size, min(cache.size + _BLOCK, vocabulary.size)
    values = describe_types(describer, vocabulary, first, size)
    cache.values, cache.scores = grown(cache.values, size), grown(cache.scores, size)
    cache.projections, cache.size = grown(cache.projections, size), size
    _keep_values(values, describer.n_kept, cache.values[first:])
    return values
