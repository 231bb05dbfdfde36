"""One update of training for the method `entities`: from a few sentences to updated weights.

The loss is the mean of two negative log likelihoods over the same candidates: under the factored scores
alone, which must stay good enough to pick the candidates, and under the full scores.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagase.features.background import N_DIMENSIONS
from tagase.features.templates import Sites, keys_of, own_keys
from tagase.kernels.arrays import Floats, Ints, Keys
from tagase.layers.entities.features import EntityFeatures, Evidence, sites_of, vectors_of
from tagase.layers.entities.recogniser import NETWORK_ARRAYS
from tagase.layers.entities.surroundings import N_SITUATION_BITS
from tagase.maxent.dropout import keep_mask
from tagase.maxent.fitting import Fitting, TableLearner
from tagase.maxent.index import Index
from tagase.maxent.linear import Linear
from tagase.maxent.network import output_gradients, plus_outputs
from tagase.maxent.network_fitting import NetworkLearner
from tagase.maxent.segmentation import marginals
from tagase.maxent.spans import (
    IMPOSSIBLE,
    WordSpans,
    factored_scores,
    length_bits,
    promising_spans,
    spread_to_words,
)
from tagase.text.vocabulary import BOUNDARY
from tagase.text.words import Words
from tagase.training.conventions import keys_apart
from tagase.training.entities.minibatches import Minibatch
from tagase.training.entities.room import commonest, room

# Chosen on the dev splits of BioRED, BC5CDR and NCBI disease.
FITTINGS = {
    "words": Fitting(rate=0.1, dropout=0.3),
    "spans": Fitting(rate=0.1, dropout=0.3),
    "embedding": Fitting(rate=0.06, dropout=0.3),
    "conventions": Fitting(rate=0.3),
}
# Chosen on JNLPBA's.
NOISY_FITTINGS = FITTINGS | {
    "words": Fitting(rate=0.05, dropout=0.5),
    "spans": Fitting(rate=0.07, dropout=0.5),
    "embedding": Fitting(rate=0.04, dropout=0.5),
}
_NETWORK_RATE = 0.004
_HIDDEN_DROPOUT, _INPUT_DROPOUT = 0.2, 0.1
_VECTOR_DROPOUT = 0.1  # of a word's whole vector, as if the word were unknown
_MARGIN = 6.0

_OUTSIDE_BIAS = 1.5  # keeps every span from being a candidate before anything is learnt
_NOTEWORTHY = 0.03  # a span's features get weights once the factored scores are this wrong about it
# What is learnt apart for other conventions. These features are hashed into a table of fixed size.
_CONVENTION_TEMPLATES = ("bias", "text", "lower[b]", "lower[e]", "lower[b-1]", "lower[e+1]")
_CONVENTION_ROWS = 1 << 19


class EntityLearner:
    def __init__(
        self,
        features: EntityFeatures,
        pieces: Words,
        evidence: Evidence,
        gold: tuple[WordSpans, Ints],
        minibatches: list[Minibatch],
        n_hidden: int,
        fittings: dict[str, Fitting],
        random: np.random.Generator,
    ) -> None:
        self._features, self._evidence, self._random = features, evidence, random
        self._vocabulary, (gold_spans, gold_labels) = pieces.vocabulary, gold
        self._n_labels = n_labels = len(minibatches[0].marked)
        self._marked = np.any([minibatch.marked for minibatch in minibatches], axis=0)
        n_conventions = 1 + max(minibatch.conventions for minibatch in minibatches)
        self._required = evidence.around.required | length_bits(gold_spans, len(pieces))
        self._gold_last, self._gold_label = np.full((2, len(pieces)), -1, np.int32)
        self._gold_last[gold_spans.firsts] = gold_spans.lasts
        self._gold_label[gold_spans.firsts] = gold_labels

        self._context = features.context(pieces)
        self._vectors = vectors_of(features.known, self._context.type_values)
        self._outside_bias = np.full(n_labels, _OUTSIDE_BIAS, np.float32)
        word_keys, embedding_keys = self._own_keys()
        # What only one document has would let the network learn that document by heart.
        once_a_document = np.append(
            pieces.types[np.unique(evidence.around.first_occurrences)], [BOUNDARY] * 2
        )
        self.indexes = {
            "words": _word_index(word_keys, pieces.types, evidence.matches, n_labels),
            "spans": self._span_index(gold_spans),
            "embedding": Index.of_frequent(embedding_keys[once_a_document], 2),
        }
        self._word_rows = self.indexes["words"].find(word_keys)
        self._match_rows = self.indexes["words"].find(evidence.matches)
        self._embedding_rows = self.indexes["embedding"].find(embedding_keys)
        self._convention_program = features.program(_CONVENTION_TEMPLATES)
        self._convention_bits = room(_CONVENTION_ROWS, n_labels).bit_length() - 1

        shapes = {
            "words": (self.indexes["words"].size, 3 * n_labels),
            "spans": (self.indexes["spans"].capacity, n_labels),
            "embedding": (self.indexes["embedding"].size, N_DIMENSIONS),
            "conventions": (1 << self._convention_bits if n_conventions > 1 else 0, n_labels),
        }
        self._tables = {name: TableLearner(*shape, fittings[name], random) for name, shape in shapes.items()}
        self._network = NetworkLearner(
            n_dimensions=N_DIMENSIONS,
            n_hidden=n_hidden,
            n_situation_bits=N_SITUATION_BITS,
            n_outputs=4 * n_labels,
            n_conventions=n_conventions,
            dropout=_HIDDEN_DROPOUT,
            random=random,
        )

    def learn(self, minibatch: Minibatch, share_left: float) -> None:
        words, embedding = self._tables["words"], self._tables["embedding"]
        pieces = slice(minibatch.start, minibatch.stop)
        vectors = self._vectors[minibatch.types] * (
            self._random.random((len(minibatch.types), 1)) >= _VECTOR_DROPOUT
        )
        vectors += embedding.scores(self._embedding_rows[minibatch.types])
        kept = keep_mask(self._random, vectors.shape, _INPUT_DROPOUT)
        outputs = self._network.forward(
            vectors * kept, minibatch.window, self._evidence.around.situations[pieces], minibatch.conventions
        )
        own_rows = self._word_rows.take(self._evidence.pieces.types[pieces], axis=0)
        word_scores = words.scores(np.hstack([own_rows, self._match_rows[pieces]]))
        word_scores = plus_outputs(word_scores, outputs, self._n_labels, minibatch.first_occurrences)
        word_scores[:, : self._n_labels] -= self._outside_bias

        of_words = self._learn_spans(minibatch, word_scores, share_left)
        words.update(of_words)
        of_outputs = output_gradients(of_words, self._n_labels, minibatch.first_occurrences)
        embedding.update(kept * self._network.backward(of_outputs, _NETWORK_RATE * share_left))

    def weights(self) -> dict[str, Floats]:
        """Copies of the weights to tag with."""
        tables = {name: self._tables[name].settle()[: index.size + 1] for name, index in self.indexes.items()}
        bias_row = self._word_rows[0, 0]  # the first template is `bias`
        tables["words"][bias_row, : self._n_labels] -= self._outside_bias
        network = zip(NETWORK_ARRAYS, self._network.network(), strict=True)
        return tables | {name: array.copy() for name, array in network}

    def tables(self, weights: dict[str, Floats]) -> dict[str, Linear]:
        """The tables among `weights`, with their features."""
        return {name: Linear(index, weights[name]) for name, index in self.indexes.items()}

    def _own_keys(self) -> tuple[Keys, Keys]:
        """The features of each type, as a word and for its embedding."""
        values = self._context.type_values
        return own_keys(self._features.own, values), own_keys(self._features.embedding, values)

    def _span_rows(self, keys: Keys) -> dict[str, Ints]:
        return {"spans": self.indexes["spans"].find(keys)}

    def _add_span_scores(self, keys: Keys, rows: dict[str, Ints], scores: Floats) -> None:
        for name in rows:
            scores += self._tables[name].scores(rows[name])

    def _sites(self, spans: WordSpans) -> Sites:
        return sites_of(self._features.known, self._vocabulary, self._evidence, spans)

    def _span_index(self, gold: WordSpans) -> Index:
        """Empty, to be filled as errors are made. If room is short, the mentions' features take it first."""
        wanted = min(10_000 + 2 * len(self._evidence.pieces.types), 3_000_000)
        index = Index(room(wanted, self._n_labels))
        if index.capacity < wanted:
            keys = keys_of(self._features.whole, self._context, self._sites(gold))
            index.add(commonest(keys, np.ones(len(keys), np.int32), index.capacity).keys)
        return index

    def _learn_spans(self, minibatch: Minibatch, word_scores: Floats, share_left: float) -> Floats:
        """Update the weights of whole spans, and return the gradient in `word_scores`."""
        own = promising_spans(
            word_scores, minibatch.bounds, _MARGIN, self._required[minibatch.start : minibatch.stop]
        )
        own = own.take(own.lasts < len(word_scores))
        sites = self._sites(WordSpans(own.firsts + minibatch.start, own.lasts + minibatch.start))
        golden = np.flatnonzero(self._gold_last[sites.firsts] == sites.lasts)
        gold = golden, self._gold_label[sites.firsts[golden]]
        scores = factored_scores(word_scores, own, self._n_labels)
        of_factored = _gradient(own, scores, gold, minibatch.marked)

        keys = keys_of(self._features.whole, self._context, sites)
        self.indexes["spans"].add(keys[np.abs(of_factored).sum(axis=1) > _NOTEWORTHY])
        rows = self._span_rows(keys)
        if minibatch.conventions:
            rows["conventions"] = self._convention_rows(sites, minibatch.conventions)
        self._add_span_scores(keys, rows, scores)
        of_full = _gradient(own, scores, gold, minibatch.marked)
        for name in rows:
            self._tables[name].update(of_full)
        of_words = np.zeros_like(word_scores)
        spread_to_words((of_factored + of_full) / 2, own, of_words)
        return of_words

    def _convention_rows(self, sites: Sites, conventions: int) -> Ints:
        keys = keys_apart(keys_of(self._convention_program, self._context, sites), conventions)
        return (keys >> (32 - self._convention_bits)).astype(np.int32) + 1


def _word_index(keys: Keys, types: Ints, matches: Keys, n_labels: int) -> Index:
    """`keys: uint32[n_types, n_templates]`. Each feature has three roles: inside, opening and closing."""
    index = Index.of_frequent(keys, 1)
    if (most := room(index.size, n_labels, n_roles=3)) < index.size:
        index = commonest(keys, np.bincount(types, minlength=len(keys)).astype(np.int32), most)
    return Index.of(np.union1d(index.keys, matches[matches > 0]))


def _gradient(spans: WordSpans, scores: Floats, gold: tuple[Any, Any], marked: NDArray[np.bool_]) -> Floats:
    """Expected counts, less those expected given the annotation, which leaves unmarked labels free."""
    gradient = marginals(spans, scores).labelled
    if marked.all():
        gradient[gold] -= 1
        return gradient
    allowed = np.where(marked, np.float32(IMPOSSIBLE), scores)
    allowed[gold] = -IMPOSSIBLE
    return gradient - marginals(spans, allowed).labelled
