"""One thread's word types, with what each model has worked out for them. No result depends on any of it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from tagase.kernels.arrays import Floats, Keys, Shorts, aligned
from tagase.kernels.structs import GrowingStruct
from tagase.text.vocabulary import Vocabulary, extent_of

_BATCH_BYTES = 30 << 20
_SPARE_TYPES = 40_000  # for the batch that passes the limit, even if half its words are new


@dataclass(frozen=True, eq=False)
class CacheWidths:
    """How many columns a model keeps for each type. Each instance has caches of its own, while it lives."""

    values: int
    scores: int = 0
    projections: int = 0


class TypeCache(GrowingStruct):
    """A model's rows for the first `size` types of a vocabulary."""

    size: int
    values: Keys  # the attributes that templates read in context
    scores: Floats  # the summed weights of the templates that read the word alone
    projections: Shorts  # its share of a hidden layer


class WordStore:
    """A vocabulary with its caches. It starts afresh when it is large, so that memory stays flat."""

    MOST_LETTERS = 1 << 23

    def __init__(self, most_types: int) -> None:
        self.vocabulary = Vocabulary()
        self._most_types = most_types
        self._caches = WeakKeyDictionary[CacheWidths, TypeCache]()

    def cache(self, widths: CacheWidths) -> TypeCache:
        if (cache := self._caches.get(widths)) is None:
            n_rows = self._most_types + _SPARE_TYPES  # rows take no memory until they are written
            cache = self._caches[widths] = TypeCache(
                size=0,
                values=aligned((n_rows, widths.values), np.uint32),
                scores=aligned((n_rows, widths.scores), np.float32),
                projections=aligned((n_rows, widths.projections), np.int16),
            )
        return cache

    def trim(self) -> None:
        n_types, n_letters = extent_of(self.vocabulary)
        if n_types > self._most_types or n_letters > self.MOST_LETTERS:
            self.vocabulary = Vocabulary()
            for widths, old in list(self._caches.items()):
                self._caches[widths] = TypeCache(
                    size=0, values=old.values, scores=old.scores, projections=old.projections
                )


class Workspace:
    MOST_TOKEN_TYPES, MOST_PIECE_TYPES = 105_000, 64_000
    CHARACTERS_UNCHECKED = 50_000  # a look at the sizes costs a short text too much

    def __init__(self) -> None:
        # Once glibc has freed a block so large, it keeps a batch's memory for the next, and clears no pages.
        np.empty(_BATCH_BYTES, np.uint8)
        self.tokens = WordStore(self.MOST_TOKEN_TYPES)
        self.pieces = WordStore(self.MOST_PIECE_TYPES)
        self._n_unchecked = 0

    def trim(self, n_characters: int) -> None:
        """Call this after each batch, with its size."""
        self._n_unchecked += n_characters
        if self._n_unchecked >= self.CHARACTERS_UNCHECKED:
            self._n_unchecked = 0
            self.tokens.trim()
            self.pieces.trim()
