"""Trains a linker's two rankers.

The rankers must learn how far to trust remembered mentions in documents that are not remembered. So the
gold documents are cut into folds, and each fold is linked with the memory of the others.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagase.document import Document
from tagase.kernels.arrays import Keys
from tagase.layers.links.building import index_of, keyed_names, name_entries
from tagase.layers.links.candidates import Equivalents
from tagase.layers.links.concepts import Concepts
from tagase.layers.links.document import Knowledge
from tagase.layers.links.index import GOLD, LAST_RESORT, OWN_PROFILE, SYNONYM, NameIndex, salt_of
from tagase.layers.links.mentions import Mentions
from tagase.layers.links.ranking import BY_NAME, IN_CONTEXT, N_FEATURES
from tagase.layers.links.records import Records
from tagase.layers.links.species import CueTable
from tagase.layers.links.storing import cues_table, store_linker, weights_table
from tagase.layers.links.tracing import traced_options
from tagase.layers.links.traits import kind_in, place_in_family
from tagase.maxent.fitting import Fitting
from tagase.maxent.index import Index
from tagase.maxent.linear import Linear
from tagase.models.model import Model
from tagase.training.links.groundwork import Groundwork, article_numbers
from tagase.training.links.memory import memory_entries, remembered
from tagase.training.links.parts import part_entries
from tagase.training.links.ranker import Rankings, fit_ranker

N_FOLDS = 16
_FITTINGS = {
    BY_NAME: Fitting(epochs=8, rate=0.15, variance=0.25),
    IN_CONTEXT: Fitting(epochs=8, rate=0.1, variance=0.06),
}
_LONG_WORD = 7  # letters
_KEPT_SHARE = 0.3  # of the concepts, in the stand-in for a user's vocabulary


class _Lesson(NamedTuple):
    """Mentions to link with an index, and the right concepts of each. None where those are not known."""

    shelves: np.ndarray
    name_index: NameIndex
    mentions: Mentions
    right: list[set[int] | None]
    trusts_names: bool = False  # whether a concept with the very name is right, whatever the corpus says


def _right_concepts(groundwork: Groundwork, documents: Sequence[Document]) -> list[set[int] | None]:
    """A gene or species that the vocabulary lacks is best unlinked. A MeSH id that it lacks has moved."""
    right: list[set[int] | None] = []
    for entity in (entity for document in documents for entity in document.entities):
        concepts, identifiers = (
            groundwork.concepts.get(entity.label, {}),
            (entity.identifier or "").split(","),
        )
        known = {concepts[one] for one in identifiers if one in concepts}
        right.append(known if known or not identifiers[0].startswith(("MESH:", "OMIM:")) else None)
    return right


def _mistyped(gold: Sequence[Document], seed: int) -> Iterator[Document]:
    """Long words with two letters changed round, since published texts have too few typos to learn from."""
    random = np.random.default_rng(seed)
    for text, entity in {entity.text: entity for document in gold for entity in document.entities}.items():
        if text.isalpha() and len(text) >= _LONG_WORD:
            place = random.integers(1, len(text) - 3)
            typo = text[:place] + text[place + 1] + text[place] + text[place + 2 :]
            yield Document(typo, entities=[entity._replace(start=0, end=len(typo), text=typo)])


def _stand_in(groundwork: Groundwork, gold: Sequence[Document], seed: int) -> _Lesson:
    """As a user's vocabulary would be: a part of the concepts, with no priors and no remembered mentions."""
    gold = [*gold, *_mistyped(gold, seed)]
    is_kept = np.random.default_rng(seed).random(len(groundwork.traits)) < _KEPT_SHARE
    shelves, entries, labels = groundwork.shelves.copy(), [], []
    for vocabulary, shelf in zip(groundwork.vocabularies, shelves, strict=True):
        labels.append(vocabulary.label if not (vocabulary.has_genera or vocabulary.has_species) else "")
        if labels[-1]:
            concepts = shelf["first"] + np.array(vocabulary.owners)
            rows = np.flatnonzero(is_kept[concepts])
            keyed = keyed_names([vocabulary.names[row] for row in rows], shelf["salt"])
            entries.append(name_entries(keyed, concepts[rows], np.full(len(rows), SYNONYM)))
    shelves["profile"], shelves["has_heads"] = OWN_PROFILE, False
    right = [known and {one for one in known if is_kept[one]} for known in _right_concepts(groundwork, gold)]
    return _Lesson(
        shelves,
        index_of(entries, np.zeros_like(groundwork.traits)),
        Mentions.of_documents(gold, labels),
        right,
        trusts_names=True,
    )


def _rankings(lesson: _Lesson, knowledge: Knowledge, ranker: int) -> Rankings:
    trace = traced_options(
        knowledge._replace(shelves=lesson.shelves, name_index=lesson.name_index), lesson.mentions
    )
    trace = trace[trace["ranker"] == ranker]
    trace = trace[
        np.array([lesson.right[mention] is not None for mention in trace["mention"].tolist()], bool)
    ]
    right = [concepts or set() for concepts in lesson.right]
    if ranker == BY_NAME:
        traits = lesson.name_index.traits
        right = [{one - int(place_in_family(traits[one])) for one in concepts} for concepts in right]
    options, is_first = trace["option"], trace["place"] == 0
    pairs = zip(trace["mention"].tolist(), options["concept"].tolist(), strict=True)
    is_right = np.array([concept in right[mention] for mention, concept in pairs], bool)
    is_right |= lesson.trusts_names & options["is_firm"] & (options["concept"] > 0)
    numbers = is_first.cumsum() - 1
    # Corpora know only MeSH. Where it has nothing to offer, a last resort with the very name beats none.
    is_last_resort = kind_in(lesson.name_index.traits[options["concept"]]) == LAST_RESORT
    is_right |= is_last_resort & options["is_firm"] & (np.bincount(numbers, is_right) == 0)[numbers]
    is_lost = np.bincount(numbers, is_right) == 0
    is_right |= (options["concept"] == 0) & is_lost[numbers]
    # That a corpus prefers another concept to the one with the very name is no reason to give none.
    has_own_name = np.bincount(numbers, options["is_firm"] & (options["concept"] > 0)) > 0
    is_gene = lesson.shelves["has_species"][lesson.mentions.shelves[lesson.mentions.labels]]
    is_named = np.array(list(map(bool, right)))  # the corpus gives a concept that the index has
    is_skipped = is_lost & has_own_name & (is_named & ~is_gene)[trace["mention"][is_first]]
    has_choice = ((np.bincount(numbers) > 1) & ~is_skipped)[numbers]
    return Rankings(*(column[has_choice] for column in (is_first, _keys(options), options["base"], is_right)))


def _species_rankings(groundwork: Groundwork, silver: Sequence[Document], knowledge: Knowledge) -> Rankings:
    """Only the choice among orthologues is learnt from a program, which would never abstain."""
    labels = [vocabulary.label * vocabulary.has_species for vocabulary in groundwork.vocabularies]
    trace = traced_options(knowledge, Mentions.of_documents(silver, labels))
    trace = trace[trace["ranker"] == IN_CONTEXT]
    right = np.array([min(one or {0}) for one in _right_concepts(groundwork, silver)], np.int64)[
        trace["mention"]
    ]
    options, numbers = trace["option"], (trace["place"] == 0).cumsum() - 1
    concepts, places = options["concept"], place_in_family(groundwork.traits)
    is_kept = (right > 0) & (concepts - places[concepts] == right - places[right])
    is_kept &= (np.bincount(numbers, is_kept & (concepts == right)) > 0)[numbers]
    is_first = np.diff(numbers[is_kept], prepend=-1) > 0
    return Rankings(is_first, _keys(options)[is_kept], options["base"][is_kept], (concepts == right)[is_kept])


def _keys(options: Records) -> Keys:
    keys: Keys = options["keys"] * (np.arange(N_FEATURES) < options["n_keys"][:, None])
    return keys


def train_linker(
    groundwork: Groundwork,
    cues: CueTable,
    gold: Sequence[Document],
    silver: Sequence[Document] = (),
    seed: int = 0,
) -> Model:
    """`gold` has entities with identifiers, and its abbreviations. `silver` teaches the species of genes."""
    labels, articles = [vocabulary.label for vocabulary in groundwork.vocabularies], article_numbers(gold)
    memories = [remembered(gold, articles, label, groundwork.families[label]) for label in labels]
    fits = [groundwork.beliefs[label].fits(memory) for label, memory in zip(labels, memories, strict=True)]

    def index_without(fold: int) -> NameIndex:
        entries = []
        for whole, all_fits, vocabulary in zip(memories, fits, groundwork.vocabularies, strict=True):
            belief, is_inside = groundwork.beliefs[vocabulary.label], whole.articles % N_FOLDS != fold
            memory, fit = whole.where(is_inside), all_fits[is_inside]
            kept = belief.in_gold(memory, fit)
            entries.append(belief.without_classes(memory_entries(memory, GOLD, kept, fit)))
            if vocabulary.is_descriptive:
                parts = part_entries(
                    memory.keyed[kept], memory.families[kept], groundwork.traits, salt_of(vocabulary.label)
                )
                entries.append(belief.in_parts(parts))
        return index_of([*groundwork.entries, *entries], groundwork.traits)

    def folds() -> Iterator[_Lesson]:
        for fold in range(N_FOLDS):
            if documents := [
                d for d, article in zip(gold, articles, strict=True) if article % N_FOLDS == fold
            ]:
                right = _right_concepts(groundwork, documents)
                yield _Lesson(
                    groundwork.shelves, index_without(fold), Mentions.of_documents(documents, labels), right
                )

    lessons = [*folds(), _stand_in(groundwork, gold, seed)]
    linear = Linear(Index(0), np.zeros((1, 1), np.float32))
    knowledge = Knowledge(
        groundwork.shelves,
        index_without(-1),
        Equivalents(Index.of(groundwork.equivalent_keys).slots, groundwork.equivalent_rows),
        cues_table(cues),
        weights_table(linear),
    )
    for ranker, fitting in _FITTINGS.items():
        parts = [_rankings(lesson, knowledge, ranker) for lesson in lessons]
        if silver and ranker == IN_CONTEXT:
            parts.append(_species_rankings(groundwork, silver, knowledge))
        fitted = fit_ranker(Rankings(*map(np.concatenate, zip(*parts, strict=True))), fitting, seed)
        is_new = linear.features.find(fitted.features.keys) == 0
        linear = Linear(
            Index.of(np.concatenate([linear.features.keys, fitted.features.keys[is_new]])),
            np.concatenate([linear.weights, fitted.weights[1:][is_new]]),
        )
        knowledge = knowledge._replace(weights=weights_table(linear))
    concepts = Concepts.of([(v.identifiers, v.official) for v in groundwork.vocabularies])
    return store_linker(labels, knowledge, concepts, linear, groundwork.equivalent_keys, cues)
