"""Mentions as the arrays that the linker's driver takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.document import Document
from tagase.document.layers import Entities
from tagase.kernels.arrays import Bytes, Ints, Keys
from tagase.text.batch import Batch

_NO_SCORES = np.zeros(0)


class Mentions(NamedTuple):
    """Document `d` is `chars[origins[d]:origins[d + 1] - 1]`. Rows are in the order of the documents."""

    chars: Keys
    kinds: Bytes
    origins: Ints
    abbreviations: Ints  # as in `Passage`
    starts: Ints
    ends: Ints
    scores: NDArray[np.float64]  # empty if there are none
    labels: Ints
    shelves: Ints  # of each label, or -1

    @classmethod
    def of(cls, batch: Batch, entities: Entities, shelves: Ints, abbreviations: Ints) -> "Mentions":
        scores, dense = entities.scores, np.ascontiguousarray
        return cls(
            batch.chars,
            batch.kinds,
            batch.origins,
            dense(abbreviations),
            dense(entities.starts),
            dense(entities.ends),
            _NO_SCORES if scores is None else dense(scores, np.float64),
            dense(entities.labels.codes, np.int32),
            shelves,
        )

    @classmethod
    def of_documents(cls, documents: Sequence[Document], labels: Sequence[str]) -> "Mentions":
        """The documents' own entities and abbreviations. A label's shelf is its place in `labels`."""
        batch, places = Batch(documents), {label: place for place, label in enumerate(labels)}
        entities = batch.gather("entities", ["label", "score"])
        shelves = np.array([places.get(label, -1) for label in entities.labels.values], np.int32)
        return cls.of(batch, entities, shelves, batch.gather_pairs("abbreviations"))
