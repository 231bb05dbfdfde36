"""What a linker learns without gold documents: concepts, entries of the index, and equivalent words."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from tagase.document import Document
from tagase.kernels.arrays import Keys, Longs
from tagase.kernels.jit import kernel
from tagase.layers.links.building import Entries, keyed_names, name_entries
from tagase.layers.links.candidates import N_EQUIVALENTS, equivalents_key
from tagase.layers.links.index import RARE, SHELF, SILVER, salt_of
from tagase.layers.links.records import Records
from tagase.layers.links.traits import kind_in, place_in_family, prior_in, species_in, trait_of
from tagase.training.links.belief import Belief
from tagase.training.links.equivalents import (
    BROADER,
    add_adjectives,
    learn_equivalents,
)
from tagase.training.links.memory import memory_entries, remembered
from tagase.training.links.parts import part_entries
from tagase.training.links.vocabulary import LabelVocabulary, prior

_LONG_GENE_NAME = 2  # spaces, from which a gene's name is held under its stem key alone
_MANY_CONCEPTS = 100_000  # among so many, those that nobody mentions are held under their letter key alone
_MOST_INDICES = 2  # a name with more is systematic, and its words have one order


@kernel
def _equivalents_keys(salt: np.uint64, stems: Longs, keys: Keys) -> None:
    for i in range(len(stems)):
        keys[i] = equivalents_key(salt, stems[i])


def article_numbers(documents: Sequence[Document]) -> list[int]:
    """The same for all passages and copies of an article."""
    return [zlib.crc32((document.id or document.text).encode()) for document in documents]


def vocabulary_entries(vocabulary: LabelVocabulary, keyed: Records, first: int) -> Entries:
    by_stems = vocabulary.stemmed & (keyed["n_indices"] <= _MOST_INDICES)
    by_letters = np.ones(len(keyed), bool)
    if not vocabulary.is_descriptive:
        by_stems &= (prior_in(np.array(vocabulary.traits)[vocabulary.owners]) > 0) | (
            len(vocabulary.traits) < _MANY_CONCEPTS
        )
    if vocabulary.has_species:
        n_spaces = np.array([name.count(" ") for name in vocabulary.names])
        by_letters, by_stems = n_spaces < _LONG_GENE_NAME, n_spaces > 0
    return name_entries(
        keyed, first + np.array(vocabulary.owners), np.array(vocabulary.sources), by_letters, by_stems
    )


class Groundwork:
    def __init__(self, vocabularies: Sequence[LabelVocabulary], silver: Sequence[Document]) -> None:
        self.vocabularies = vocabularies
        self.shelves = np.zeros(len(vocabularies), SHELF)
        self.traits = np.array([0, *(trait for v in vocabularies for trait in v.traits)], np.uint16)
        self.concepts: dict[str, dict[str, int]] = {}  # by label and identifier
        self.families: dict[str, dict[str, int]] = {}
        self.beliefs: dict[str, Belief] = {}
        self.entries: list[Entries] = []
        self._equivalents: dict[int, list[int]] = {}
        self._words = set(re.findall("[a-z]+", " ".join(document.text for document in silver).lower()))
        first, articles = 1, article_numbers(silver)
        for number, vocabulary in enumerate(vocabularies):
            salt, stop = salt_of(vocabulary.label), first + len(vocabulary.identifiers)
            traits = vocabulary.threshold, vocabulary.has_species, vocabulary.has_genera, vocabulary.has_heads
            self.shelves[number] = first, stop, salt, salt, *traits
            self._add(vocabulary, first, silver, articles)
            first = stop
        self.equivalent_keys = np.array([*self._equivalents], np.uint32)
        rows = [[*row, *[0] * (N_EQUIVALENTS + 1 - len(row))] for row in ([], *self._equivalents.values())]
        self.equivalent_rows = np.array(rows, np.uint64)

    def _add(
        self, vocabulary: LabelVocabulary, first: int, silver: Sequence[Document], articles: list[int]
    ) -> None:
        label, salt, families = vocabulary.label, salt_of(vocabulary.label), first + vocabulary.families()
        places = vocabulary.aliases | {one: place for place, one in enumerate(vocabulary.identifiers)}
        self.concepts[label] = {one: first + place for one, place in places.items()}
        self.families[label] = dict(zip(places, families[[*places.values()]].tolist(), strict=True))
        keyed, mentions = (
            keyed_names(vocabulary.names, salt),
            remembered(silver, articles, label, self.families[label]),
        )
        owners = families[vocabulary.owners]
        all_keyed, all_owners = (
            np.concatenate([keyed, mentions.keyed]),
            np.concatenate([owners, mentions.families]),
        )
        table = learn_equivalents(all_keyed, all_owners) if vocabulary.stemmed else {}
        if vocabulary.is_descriptive or vocabulary.has_heads:
            nouns = set(re.findall("[a-z]+", " ".join(vocabulary.names).lower()))
            add_adjectives(table, nouns, self._words)
        belief = self.beliefs[label] = Belief(vocabulary, keyed, owners, table, self.traits, mentions)
        fit, own = belief.silver_fits, np.arange(first, first + len(vocabulary.traits))
        is_believed = belief.in_silver()
        if vocabulary.has_species or vocabulary.is_descriptive:
            # That a program found no fitting concept is evidence that there is none.
            mentions, is_believed = mentions._replace(families=mentions.families * is_believed), fit >= 0
        entries = [
            vocabulary_entries(vocabulary, keyed, first),
            memory_entries(mentions, SILVER, is_believed, fit),
        ]
        if vocabulary.is_descriptive:
            # A program's mistakes make rare concepts seem common.
            rare = own[kind_in(self.traits[own]) == RARE]
            priors = np.array(list(map(prior, belief.n_naming(rare).tolist())), np.uint16)
            old = self.traits[rare]
            lowered = np.minimum(prior_in(old), priors)
            self.traits[rare] = trait_of(lowered, RARE, species_in(old), place_in_family(old))
            is_sound = np.concatenate([np.ones(len(keyed), bool), fit >= BROADER])
            entries.append(
                belief.in_parts(part_entries(all_keyed[is_sound], all_owners[is_sound], self.traits, salt))
            )
        self.entries += (belief.classes, *map(belief.without_classes, entries))
        keys = np.empty(len(table), np.uint32)
        _equivalents_keys(salt, np.array([*table], np.uint64), keys)
        self._equivalents |= zip(keys.tolist(), table.values(), strict=True)
