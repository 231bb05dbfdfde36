"""The method `entities`: the span classifier on pieces, with a hidden layer, normalised by sentence."""

import math
from typing import NamedTuple

import numpy as np

from tagase.document.layers import Entities
from tagase.features.background import N_DIMENSIONS
from tagase.features.describing import Describer
from tagase.features.span_values import BALANCED
from tagase.features.templates import Context, Sites, own_keys
from tagase.kernels.arrays import Floats, Keys
from tagase.kernels.hashing import ONE
from tagase.kernels.indexing import numbers_below
from tagase.kernels.jit import driver, kernel, typed_once
from tagase.kernels.lanes import LANES, load, load_last, lowest_bit, spread, store_last
from tagase.kernels.masks import SPAN, equal
from tagase.kernels.structs import Struct
from tagase.layers.entities.agreement import Agreement, agreed_labels
from tagase.layers.entities.features import (
    EntityFeatures,
    Evidence,
    Known,
    Passages,
    gather_evidence,
    sites_of,
    vectors_of,
)
from tagase.layers.entities.surroundings import N_SITUATION_BITS
from tagase.layers.scorer import Scorer, score_new_types
from tagase.layers.span_classifier import Judged, MentionArrays, entities_of, load_scorers, pick, span_scores
from tagase.maxent.linear import Weights, add_scores
from tagase.maxent.network import N_SLOTS, Network, outputs_of, project, projection_width, with_outputs
from tagase.maxent.segmentation import Marginals, best_set, marginals
from tagase.maxent.sorted_keys import row_in
from tagase.maxent.spans import IMPOSSIBLE, promising_spans
from tagase.models.model import Model
from tagase.models.parts import load_background, load_number, load_weights
from tagase.text.batch import Batch
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays
from tagase.text.workspace import CacheWidths, TypeCache

SMOOTHING = 1e-5  # keeps the log odds of 0 and 1 finite
NETWORK_ARRAYS = _PROJECTION, _BIASES, _OUTPUT = "network.projection", "network.settings", "network.output"


class _EntityModel(Struct):
    describer: Describer
    known: Known
    words: Scorer
    spans: Scorer
    embedding: Scorer
    network: Network
    n_labels: int
    margin: float
    agreement: Agreement
    slope: float
    intercept: float
    threshold: float


class Hearing(NamedTuple):
    """The candidates of a batch, at each step from their scores to their probabilities."""

    sites: Sites
    scores: Floats  # [n_candidates, n_labels]
    in_sentence: Marginals
    judged: Judged


class EntityRecogniser:
    needs = ("abbreviations",)

    def __init__(self, model: Model) -> None:
        self._labels, n_labels = model.labels, len(model.labels)
        self._features = features = EntityFeatures(model.settings["templates"], load_background(model))
        words, spans = load_scorers(model, features, n_labels, 3)
        biases = model.array(_BIASES, np.float32, 1 << N_SITUATION_BITS, None)
        network = Network(
            model.array(_PROJECTION, np.float32, N_SLOTS * biases.shape[1], N_DIMENSIONS),
            biases,
            model.array(_OUTPUT, np.float32, 4 * n_labels, biases.shape[1]),
        ).in_panels()
        self._widths = CacheWidths(features.n_kept, 3 * n_labels, projection_width(network))
        self._recognise = typed_once(_recognise)
        self._model = _EntityModel(
            describer=features.describer,
            known=features.known,
            words=words,
            spans=spans,
            embedding=Scorer(features.embedding, load_weights(model, "embedding", N_DIMENSIONS)),
            network=network,
            n_labels=n_labels,
            margin=load_number(model, "margin", 0, 20),
            agreement=Agreement(
                load_number(model, "agreement", 0, 1), load_number(model, "long_form_votes", 0, 100)
            ),
            slope=load_number(model, "slope", 0.01, 4),
            intercept=load_number(model, "intercept", -20, 20),
            threshold=load_number(model, "threshold", 0, 1),
        )

    def __call__(self, batch: Batch, *, every_candidate: bool = False) -> Entities:
        """With `every_candidate`, each has its likeliest label, before calibration and with overlaps."""
        pieces = batch.pieces
        cache, passages = pieces.store.cache(self._widths), Passages.of(batch)
        found = self._recognise(
            self._model, pieces.vocabulary, cache, pieces.arrays, passages, every_candidate
        )
        return entities_of(batch.text, found, self._labels)


@driver
def _learn_new_types(model: _EntityModel, vocabulary: Vocabulary, cache: TypeCache) -> None:
    first, embedding = cache.size, model.embedding
    values = score_new_types(model.describer, model.words, vocabulary, cache)
    vectors = vectors_of(model.known, values)
    add_scores(embedding.weights, own_keys(embedding.program, values), vectors)
    project(model.network, vectors, cache.projections[first : cache.size])


@kernel
def _rule_out_unbalanced(values: Keys, scores: Floats) -> None:
    """`scores[s] = IMPOSSIBLE` where a span's brackets do not match, in `float32[n_spans, n_labels]`."""
    for s in range(len(values)):
        for label in range(0 if values[s, BALANCED] else scores.shape[1]):
            scores[s, label] = IMPOSSIBLE


@kernel
def _add_match_scores(weights: Weights, keys: Keys, word_scores: Floats) -> None:
    """As `add_scores` with two `keys` for each piece, flat, but quick where nearly all are absent."""
    for start in range(0, len(keys), SPAN):
        present = ~equal(keys, start, 0)
        while present:
            place = start + lowest_bit(present)
            present &= present - ONE
            quanta, scores = weights.quanta[row_in(weights.features, keys[place])], word_scores[place >> 1]
            for k in range(0, len(scores), LANES):
                store_last(scores, k, load_last(scores, k, 0.0) + spread(weights.quantum) * load(quanta, k))


@driver
def judge(model: _EntityModel, vocabulary: Vocabulary, cache: TypeCache, evidence: Evidence) -> Hearing:
    pieces, around = evidence.pieces, evidence.around
    outputs = outputs_of(model.network, cache.projections, around.window, around.situations)
    word_scores = with_outputs(cache.scores, pieces.types, outputs, model.n_labels, around.first_occurrences)
    _add_match_scores(model.words.weights, evidence.matches.ravel(), word_scores)
    spans = promising_spans(word_scores, pieces.bounds, model.margin, around.required)
    sites = sites_of(model.known, vocabulary, evidence, spans)
    context = Context(pieces.types, pieces.sentence, cache.values, np.empty((0, 0), np.uint32))
    scores = span_scores(model.spans, context, word_scores, sites)
    _rule_out_unbalanced(sites.values, scores)
    found = marginals(spans, scores)
    return Hearing(sites, scores, found, agreed_labels(model.agreement, found, sites, evidence.document))


@kernel
def calibrate(slope: float, intercept: float, probabilities: Floats) -> None:
    """Platt's scaling, for each of `n_candidates`: `log odds = slope * log odds + intercept`."""
    for i in range(len(probabilities)):
        odds = (probabilities[i] + SMOOTHING) / (1 + SMOOTHING - probabilities[i])
        probabilities[i] = 1 / (1 + math.exp(-slope * math.log(odds) - intercept))


@driver
def _recognise(
    model: _EntityModel,
    vocabulary: Vocabulary,
    cache: TypeCache,
    pieces: WordArrays,
    passages: Passages,
    every_candidate: bool,
) -> MentionArrays:
    evidence = gather_evidence(model.known, vocabulary, pieces, passages)
    while cache.size < vocabulary.size:
        _learn_new_types(model, vocabulary, cache)
    judged = judge(model, vocabulary, cache, evidence).judged
    if every_candidate:
        return pick(pieces, judged, numbers_below(len(judged.codes)))
    calibrate(model.slope, model.intercept, judged.probabilities)
    return pick(pieces, judged, best_set(judged.spans, judged.probabilities, np.float32(model.threshold)))
