"""Which of a corpus's links to remember.

A program that must answer gives a name that it lacks some concept that shares a word with it. A curator gives
a vague name the narrow concept that one article is about. Neither holds in the next article.
"""

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Longs
from tagase.layers.links.building import Entries, keyed_names, name_entries
from tagase.layers.links.index import INDUCED, PREFERRED, RARE, SHORT_NAME, salt_of
from tagase.layers.links.records import Records
from tagase.layers.links.traits import kind_in
from tagase.layers.links.words import LOWER_CASE, TITLE_CASE
from tagase.training.links.equivalents import BROADER, NARROWER, SAME, UNRELATED, Table, fits
from tagase.training.links.memory import Remembered
from tagase.training.links.vocabulary import LabelVocabulary

_SHORT_FORM = 6  # letters, at most
_LEAST_ARTICLES = 3
_BY_CHANCE = 2  # articles
# How many times commoner than its concept's own names a name may be, by who links it.
_BY_PROGRAM, _BY_CURATOR = 0.5, 4

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


def _n_articles(keys: Longs, articles: Numbers) -> tuple[Longs, Numbers]:
    """The distinct keys in order, and in how many articles each occurs."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(np.unique(numbers << 32 | articles) >> 32, minlength=len(distinct))


def _found_in(counts: tuple[Longs, Numbers], keys: Longs) -> Numbers:
    distinct, numbers = np.r_[counts[0], np.uint64(0)], np.r_[counts[1], 0]
    places = counts[0].searchsorted(keys)
    found: Numbers = numbers[places] * (distinct[places] == keys)
    return found


def _n_agreeing(mentions: Remembered) -> Numbers:
    links = mentions.keyed["by_stems"] + mentions.families.astype(np.uint64)
    return _found_in(_n_articles(links, mentions.articles), links)


class Belief:
    """Judges by a label's `names`, and by how often `silver` writes each name and names each concept."""

    def __init__(
        self, vocabulary: LabelVocabulary, names: Records, owners: Numbers, table: Table,
        traits: NDArray[np.uint16], silver: Remembered,
    ) -> None:  # fmt: skip
        self._vocabulary, self._names, self._owners, self._table = vocabulary, names, owners, table
        self._traits, self._silver = traits, silver
        self.silver_fits = self.fits(silver)
        self._written = _n_articles(silver.keyed["by_stems"], silver.articles)
        is_named = self.silver_fits == SAME
        self._named = _n_articles(silver.families[is_named].astype(np.uint64), silver.articles[is_named])
        classes = keyed_names(vocabulary.classes, salt_of(vocabulary.label))
        no_concepts, sources = np.zeros(len(classes), np.int64), np.full(len(classes), PREFERRED)
        self.classes = name_entries(classes, no_concepts, sources, by_stems=classes["n_letters"] > SHORT_NAME)

    def fits(self, mentions: Remembered) -> Numbers:
        """Equivalent words are learnt from a program's mistakes too, so none counts for a rare concept."""
        found, is_rare = (
            np.zeros(len(mentions.keyed), np.int64),
            kind_in(self._traits[mentions.families]) == RARE,
        )
        for rows, table in ((is_rare, {}), (~is_rare, self._table)):
            found[rows] = fits(
                mentions.keyed[rows], mentions.families[rows], self._names, self._owners, table
            )
        return found

    def n_naming(self, families: Numbers) -> Numbers:
        """The articles that call each concept by a name of its own."""
        return _found_in(self._named, families.astype(np.uint64))

    def _is_plausible(self, addresses: Longs, families: Numbers, ratio: float) -> Mask:
        """A common name does not mean a concept that is seldom written about."""
        return _found_in(self._written, addresses) <= _BY_CHANCE + ratio * self.n_naming(families)

    def in_silver(self) -> Mask:
        """Among descriptive names, the concept must be the same or broader. Only a short form, or a lone word
        that is often so linked, may stand for a common concept with which it shares no word.

        Elsewhere codes and brands are believed, but not plain words for something narrower or rarer.
        """
        keyed, families, fit = self._silver.keyed, self._silver.families, self.silver_fits
        is_plausible = self._is_plausible(keyed["by_stems"], families, _BY_PROGRAM)
        if self._vocabulary.is_descriptive:
            is_synonym = (
                (keyed["n_words"] == 1) & (_n_agreeing(self._silver) >= _LEAST_ARTICLES) & is_plausible
            )
            is_short = keyed["n_letters"] <= _SHORT_FORM
            is_other_name = (kind_in(self._traits[families]) != RARE) & (is_synonym | is_short)
            believed: Mask = (fit >= BROADER) | ((fit == UNRELATED) & is_other_name)
            return believed
        is_misfit = (fit < BROADER) & _is_plain(keyed) & ~is_plausible & (families > 0)
        if self._vocabulary.has_species:
            return ~is_misfit
        is_lone_word = (fit == UNRELATED) & (keyed["n_words"] == 1)
        is_near = (fit == NARROWER) & (kind_in(self._traits[families]) != RARE)
        is_believed: Mask = ~is_misfit | is_lone_word | is_near | self._vocabulary.has_genera
        return is_believed

    def in_gold(self, mentions: Remembered, fit: Numbers) -> Mask:
        """Plain words for something narrower need several articles, unless that is plausible."""
        if self._vocabulary.has_heads:  # silver has no such mentions to count
            is_kept: Mask = (fit >= BROADER) | (fit == UNRELATED) | (_n_agreeing(mentions) > 1)
            return is_kept
        is_stray = (fit < BROADER) & _is_plain(mentions.keyed) & (mentions.families > 0)
        is_stray &= kind_in(self._traits[mentions.families]) != INDUCED  # the text will tell
        is_plausible = self._is_plausible(mentions.keyed["by_stems"], mentions.families, _BY_CURATOR)
        return ~is_stray | is_plausible | (_n_agreeing(mentions) >= _LEAST_ARTICLES)

    def in_parts(self, parts: Entries) -> Entries:
        """A part that is a common name by itself needs the program's word too."""
        families = (parts.contents >> 10).astype(np.int64)
        is_kept = _found_in(self._written, parts.addresses) <= _BY_CHANCE
        links = self._silver.keyed["by_stems"] + self._silver.families.astype(np.uint64)
        is_seconded = np.isin(parts.addresses + families.astype(np.uint64), links)
        is_kept |= is_seconded & self._is_plausible(parts.addresses, families, _BY_CURATOR)
        return Entries(parts.addresses[is_kept], parts.contents[is_kept])

    def without_classes(self, entries: Entries) -> Entries:
        is_kept = ~np.isin(entries.addresses, self.classes.addresses)
        return Entries(entries.addresses[is_kept], entries.contents[is_kept])


def _is_plain(keyed: Records) -> Mask:
    """Whether a name is ordinary words, and no code or short form."""
    is_in_words = np.isin(keyed["case"], (LOWER_CASE, TITLE_CASE)) & (keyed["n_indices"] == 0)
    is_plain: Mask = is_in_words & (keyed["n_letters"] > SHORT_NAME)
    return is_plain
