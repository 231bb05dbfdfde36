"""Learnt attributes, such as a word's class or the tags it can take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Ints, Keys, Longs
from tagase.kernels.hashing import BASE, HALF
from tagase.kernels.jit import inline, kernel
from tagase.kernels.prefetch import prefetch_row
from tagase.maxent.index import Index, prefetch_slot, row_of

_BLOCK = 32  # words, which wait for memory side by side
_DENSE = 0.75  # the greatest share of a packed table's slots that is taken


class Lookup(NamedTuple):
    """A `Table`, and where its attributes stand among a model's."""

    slots: Longs
    table: Keys  # [n_keys + 1, n_names]
    sources: Ints  # the attributes to look a word up by, in turn
    columns: Ints  # [n, 2]: a column of the table, and the attribute that it fills


@inline
def _row_for(lookup: Lookup, values: Keys) -> np.uint32:
    row = np.uint32(0)
    for source in lookup.sources:
        row = row or row_of(lookup.slots, values[source])
    return row


@kernel
def look_up(lookup: Lookup, values: Keys) -> None:
    """Fill the table's attributes in `values: uint32[n_words, n_attributes]`, from the first source found."""
    for start in range(0, len(values) if len(lookup.columns) else 0, _BLOCK):
        block = values[start : start + _BLOCK]
        for word in block:
            for source in lookup.sources:
                prefetch_slot(lookup.slots, word[source])
        for word in block:
            prefetch_row(lookup.table, _row_for(lookup, word))
        for word in block:
            found = lookup.table[_row_for(lookup, word)]
            for column in lookup.columns:
                word[column[1]] = found[column[0]]


class Table:
    """Attributes that are looked up: `slots` gives a key's row of `values`, whose columns are `names`.

    A word is looked up under each attribute in `sources` until one is found. Row 0 is for a word that is
    not found. The values 0 (absent) and 1 (the sentence's edge) are reserved.
    """

    def __init__(self, sources: Sequence[str], names: Sequence[str], slots: Longs, values: Keys) -> None:
        self.sources, self.names = list(sources), list(names)
        self.slots, self.values = slots, values

    @staticmethod
    def packed(sources: Sequence[str], names: Sequence[str], keys: Keys, values: Keys) -> "Table":
        """A small table for many distinct keys: its slots are dense, and equal values share a row."""
        digests = np.zeros(len(values), np.uint64)
        for column in values.T:
            digests = (digests ^ digests >> HALF ^ column) * BASE
        _, examples, rows = np.unique(digests, return_index=True, return_inverse=True)
        slots = Index.of(keys, _DENSE).slots
        taken = np.flatnonzero(slots)
        slots[taken] = (
            slots[taken] >> HALF << HALF | (rows + 1).astype(np.uint64)[slots[taken].astype(np.uint32) - 1]
        )
        return Table(sources, names, slots, np.insert(values[examples], 0, 0, axis=0))

    def entries(self) -> tuple[Keys, Keys]:
        """The keys, in no order, and the row of each."""
        taken = self.slots[self.slots > 0]
        return (taken >> HALF).astype(np.uint32), taken.astype(np.uint32)

    def lookup(self, names: Sequence[str]) -> Lookup:
        """For words whose attributes are `names`."""
        sources = np.array([names.index(source) for source in self.sources], np.int32)
        columns = [(own, names.index(name)) for own, name in enumerate(self.names) if name in names]
        return Lookup(self.slots, self.values, sources, np.array(columns, np.int32).reshape(-1, 2))


class WordTable(Table):
    """A table in which `keys[r]` has its own row, `values[r]`. A word that is not found has `default`."""

    def __init__(
        self, sources: Sequence[str], names: Sequence[str], keys: Keys, values: Keys, default: int = 0
    ) -> None:
        self.default, self.index = default, Index.of(keys)
        super().__init__(
            sources, names, self.index.slots, np.full((len(values) + 1, len(names)), default, np.uint32)
        )
        self.values[1:] = values
