"""What the method `entities` sees of a batch, in training and in tagging alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.features.background import VECTOR_STEP, Background
from tagase.features.span_values import SINGULAR, SPAN_VALUES, TEXT, span_values
from tagase.features.templates import Sites
from tagase.kernels.arrays import Bytes, Floats, Ints, Keys, Longs
from tagase.kernels.indexing import counts_below, group_numbers
from tagase.kernels.jit import driver, kernel
from tagase.kernels.prefetch import prefetch_row
from tagase.kernels.structs import Struct
from tagase.layers.entities.capitals import restore_case
from tagase.layers.entities.definitions import Definitions, find_definitions
from tagase.layers.entities.matches import (
    Lexicons,
    describe_matches,
    match_names,
    match_variants,
)
from tagase.layers.entities.surroundings import Surroundings, surroundings_of
from tagase.layers.span_classifier import SpanFeatures
from tagase.maxent.index import prefetch_slot, row_of
from tagase.maxent.spans import WordSpans
from tagase.text.batch import Batch
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays
from tagase.variants.spotting import Automaton, load_automaton, spot_variants

# `lexicons`: those that hold the span. `joins`: at which ends it cuts a token. `role`: whether it is a short
# form or a long one. `meaning` and `meaning-lexicons`: the text and lexicons of a short form's long form.
# `match` and `variant`: how its two ends stand in the listed names and the variants there: see `matches`.
SITE_COLUMNS = (*SPAN_VALUES, "lexicons", "joins", "role", "meaning", "meaning-lexicons", "match", "variant")
_N_SITE_COLUMNS = len(SITE_COLUMNS)
_LEXICONS, _JOINS, ROLE, MEANING, _MEANING_LEXICONS, _MATCH, _ = range(len(SPAN_VALUES), _N_SITE_COLUMNS)
PLAIN, SHORT_FORM, LONG_FORM = 2, 3, 4
_BLOCK = 256  # spans, which wait for memory side by side


class Known(Struct):
    """A `Background`, as drivers read it."""

    word_slots: Longs
    vectors: NDArray[np.int8]
    vector_column: int  # of a type's attributes
    name_slots: Longs
    name_lexicons: Keys
    sieve: Longs
    uses_matches: bool  # a model of format 1 does not
    automaton: Automaton


class Passages(NamedTuple):
    """What the method needs of a batch, besides its pieces."""

    chars: Keys
    kinds: Bytes
    origins: Ints
    joined: Bytes
    abbreviations: Ints

    @classmethod
    def of(cls, batch: Batch) -> "Passages":
        return cls(batch.chars, batch.kinds, batch.origins, batch.joined, batch.abbreviations.offsets)


class Evidence(NamedTuple):
    """All that is known of a batch before its candidates are. `pieces` and `kinds` have case restored."""

    pieces: WordArrays
    kinds: Bytes
    joined: Bytes
    document: Ints  # of each piece
    around: Surroundings
    definitions: Definitions
    long_values: Keys  # the site columns of each long form
    matches: Keys  # [n_pieces, 2]: see `matches`


@kernel
def _find_lexicons(slots: Longs, lexicons: Keys, values: Keys) -> None:
    """Fill `lexicons` in `values: uint32[n_spans, n_site_columns]`, from the text or its singular."""
    for start in range(0, len(values), _BLOCK):
        for row in values[start : start + _BLOCK]:
            prefetch_slot(slots, row[TEXT])
            prefetch_slot(slots, row[SINGULAR])
        for row in values[start : start + _BLOCK]:
            own, singular = row_of(slots, row[TEXT]), row_of(slots, row[SINGULAR])
            row[_LEXICONS] = 1 | lexicons[own, 0] | lexicons[singular, 0]


@driver
def _own_values(
    known: Known, vocabulary: Vocabulary, pieces: WordArrays, kinds: Bytes, spans: WordSpans
) -> Keys:
    values = span_values(vocabulary, pieces, kinds, spans, _N_SITE_COLUMNS)
    _find_lexicons(known.name_slots, known.name_lexicons, values)
    return values


@driver
def _find_matches(known: Known, vocabulary: Vocabulary, passages: Passages, evidence: Evidence) -> None:
    pieces, around = evidence.pieces, evidence.around
    lexicons = Lexicons(known.name_slots, known.name_lexicons, known.sieve, vocabulary.types.spellings)
    match_names(lexicons, pieces, evidence.kinds, around.window, evidence.matches)
    variants = spot_variants(known.automaton, passages.chars, passages.kinds)
    match_variants(variants, pieces, around.required, evidence.matches)


@driver
def gather_evidence(known: Known, vocabulary: Vocabulary, cut: WordArrays, passages: Passages) -> Evidence:
    pieces, kinds = restore_case(known.word_slots, vocabulary, cut, passages.chars, passages.kinds)
    bounds = counts_below(pieces.starts, passages.origins)
    definitions = find_definitions(pieces, bounds, passages.abbreviations, vocabulary.size)
    around = surroundings_of(pieces, passages.joined, bounds, definitions, vocabulary.size)
    long_values = _own_values(known, vocabulary, pieces, kinds, definitions.long_forms)
    matches = np.zeros((len(pieces.types), 2), np.uint32)
    document = group_numbers(bounds)
    evidence = Evidence(pieces, kinds, passages.joined, document, around, definitions, long_values, matches)
    if known.uses_matches:
        _find_matches(known, vocabulary, passages, evidence)
    return evidence


@kernel
def _describe_roles(evidence: Evidence, spans: WordSpans, values: Keys) -> None:
    """Fill the columns of `values: uint32[n_spans, n_site_columns]` from `joins` to `meaning-lexicons`."""
    around, definitions = evidence.around, evidence.definitions
    for s in range(len(values)):
        first, last, row = spans.firsts[s], spans.lasts[s], values[s]
        row[_JOINS] = 2 + evidence.joined[first] + 2 * evidence.joined[last + 1]
        row[ROLE], row[MEANING], row[_MEANING_LEXICONS] = PLAIN, 0, 0
        use, long_form = around.short_form[first] - 1, around.long_form[first] - 1
        if use >= 0 and definitions.uses.lasts[use] == last:
            meaning = evidence.long_values[definitions.used[use]]
            row[ROLE], row[MEANING], row[_MEANING_LEXICONS] = SHORT_FORM, meaning[TEXT], meaning[_LEXICONS]
        elif long_form >= 0 and definitions.long_forms.lasts[long_form] == last:
            row[ROLE] = LONG_FORM


@driver
def sites_of(known: Known, vocabulary: Vocabulary, evidence: Evidence, spans: WordSpans) -> Sites:
    values = _own_values(known, vocabulary, evidence.pieces, evidence.kinds, spans)
    _describe_roles(evidence, spans, values)
    describe_matches(evidence.matches, spans, _MATCH, values)
    return Sites(spans.firsts, spans.lasts, values)


@kernel
def _copy_vectors(stored: NDArray[np.int8], type_values: Keys, column: int, vectors: Floats) -> None:
    """`vectors[t] = step * stored[type_values[t, column]]`, for `float32[n_types, n_dimensions]`."""
    for values in type_values:
        prefetch_row(stored, values[column])
    for t in range(len(vectors)):
        source, target = stored[type_values[t, column]], vectors[t]
        for k in range(len(target)):
            target[k] = np.float32(source[k]) * np.float32(VECTOR_STEP)


@driver
def vectors_of(known: Known, type_values: Keys) -> Floats:
    vectors = np.empty((len(type_values), known.vectors.shape[1]), np.float32)
    _copy_vectors(known.vectors, type_values, known.vector_column, vectors)
    return vectors


class EntityFeatures(SpanFeatures):
    """`templates` has lists for a `word`, a `span`, and the `embedding` that is added to a word's vector."""

    def __init__(self, templates: Mapping[str, Any], background: Background) -> None:
        of_types = [*templates["embedding"], "vector[0]"]
        tables = background.words, background.name_words
        super().__init__(templates["word"], templates["span"], of_types, tables, SITE_COLUMNS)
        self.embedding = self.program(templates["embedding"])
        self.known = Known(
            word_slots=background.words.index.slots,
            vectors=background.vectors,
            vector_column=self.names.index("vector"),
            name_slots=background.names.slots,
            name_lexicons=background.names.values,
            sieve=background.sieve,
            uses_matches="match" in templates["span"],
            automaton=load_automaton(),
        )

    def evidence(self, batch: Batch) -> Evidence:
        return gather_evidence(self.known, batch.pieces.vocabulary, batch.pieces.arrays, Passages.of(batch))
