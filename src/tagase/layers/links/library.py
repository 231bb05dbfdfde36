"""One index with its labels and concepts, ready to link: the bundled vocabulary, or a user's."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tagase.kernels.arrays import Ints
from tagase.kernels.jit import typed_once
from tagase.labels import standard_label
from tagase.layers.links.concepts import Concepts
from tagase.layers.links.document import Knowledge
from tagase.layers.links.driver import Desk, link_mentions, new_scratch
from tagase.layers.links.mentions import Mentions
from tagase.text.batch import Batch

ANY_LABEL = ""  # of a user's names that give none

Column = list[str | None]


@lru_cache(256)
def standard_labels(labels: tuple[str, ...]) -> tuple[str, ...]:
    """`gene` for `GeneOrGeneProduct`, and any label in lower case."""
    return tuple(standard_label(label).casefold() for label in labels)


@lru_cache(256)
def _shelves(labels: tuple[str, ...], known: tuple[str, ...]) -> Ints:
    places = {label: place for place, label in enumerate(known)}
    return np.array(
        [places.get(label, places.get(ANY_LABEL, -1)) for label in standard_labels(labels)], np.int32
    )


def _at(desk: Desk, places: Ints) -> tuple[Column, Column]:
    listed, identifiers, names = places.tolist(), desk.identifiers, desk.names
    return [identifiers[place] for place in listed], [names[place] for place in listed]


class Library:
    def __init__(self, labels: Sequence[str], knowledge: Knowledge, concepts: Concepts) -> None:
        self.labels, self.knowledge, self.concepts = tuple(labels), knowledge, concepts
        self._link = typed_once(link_mentions)
        self._desks: list[Desk] = []  # one for each thread that has run at once

    def mentions_of(self, batch: Batch) -> Mentions:
        entities = batch.entities
        shelves = _shelves(tuple(entities.labels.values), self.labels)
        return Mentions.of(batch, entities, shelves, batch.abbreviations.offsets)

    def link(self, batch: Batch) -> tuple[Column, Column, int]:
        """Each entity's identifier and name, and how many entities have a label that is not the library's."""
        if not (n_mentions := len(batch.entities.starts)):
            return [], [], 0
        try:
            desk = self._desks.pop()
        except IndexError:
            desk = Desk(self.knowledge, new_scratch(), n_mentions)
        if not desk.has_room_for(n_mentions):
            desk = Desk(self.knowledge, desk.scratch, n_mentions)
        places, n_met, n_listed, n_others = self._link(desk, *self.mentions_of(batch))
        desk.decode(self.concepts, n_met)
        identifiers, names = _at(desk, places[0])
        for row in places[1].nonzero()[0].tolist() if n_listed else ():
            its_identifiers, its_names = _at(desk, places[:, row])
            identifiers[row] = ",".join(filter(None, its_identifiers))
            are_named = its_names.count(None) == its_identifiers.count(None)
            names[row] = "; ".join(filter(None, its_names)) if are_named else None
        self._desks.append(desk)
        return identifiers, names, n_others
