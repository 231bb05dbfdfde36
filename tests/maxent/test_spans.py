"""The span decoders against brute force, and the network's gradient against finite differences."""

import numpy as np
import pytest

from tagase.maxent import network_fitting
from tagase.maxent.network import (
    N_SLOTS,
    Network,
    hidden_layer,
    in_panels,
    multiply,
    output_gradients,
    plus_outputs,
)
from tagase.maxent.network_fitting import NetworkLearner
from tagase.maxent.segmentation import best_set, marginals
from tagase.maxent.spans import (
    WordSpans,
    factored_scores,
    length_bits,
    promising_spans,
    spans_in,
    spread_to_words,
)

N_WORDS, N_LABELS = 6, 2
seeds = pytest.mark.parametrize("seed", range(12))


def some_spans(random, share):
    pairs = [(b, e) for b in range(N_WORDS) for e in range(b, N_WORDS) if random.random() < share]
    return WordSpans(*np.array(pairs, np.int32).reshape(-1, 2).T.copy())


def readings(spans, free_from=0):
    """Every set of labelled spans without overlap, as lists of (span, label)."""
    yield []
    for span in np.flatnonzero(spans.firsts >= free_from):
        for rest in readings(spans, spans.lasts[span] + 1):
            yield from ([(span, label), *rest] for label in range(N_LABELS))


def normal(random, *shape):
    return random.normal(0, 2, shape).astype(np.float32)


@seeds
def test_marginals_are_sums_over_every_reading(seed):
    random = np.random.default_rng(seed)
    spans = some_spans(random, 0.35)
    scores = normal(random, len(spans.firsts), N_LABELS)
    labelled, vacant, total = np.zeros(scores.shape), np.zeros(len(scores)), 0
    for reading in readings(spans):
        weight, untouched = np.exp(sum(scores[pair] for pair in reading)), np.ones(len(scores), bool)
        for span, label in reading:
            labelled[span, label] += weight
            untouched &= (spans.lasts < spans.firsts[span]) | (spans.firsts > spans.lasts[span])
        vacant += weight * untouched
        total += weight
    found = marginals(spans, scores)
    assert found.labelled == pytest.approx(labelled / total, abs=1e-5)
    assert found.vacant == pytest.approx(vacant / total, abs=1e-5)


@seeds
def test_best_set_gains_the_most(seed):
    random = np.random.default_rng(seed)
    spans = some_spans(random, 0.5)
    gains = normal(random, len(spans.firsts))
    best = max(readings(spans), key=lambda reading: sum(gains[span] for span, _ in reading))
    assert best_set(spans, gains, np.float32(0)).tolist() == [span for span, _ in best]


@seeds
def test_promising_spans_are_those_in_a_reading_near_the_best(seed):
    random = np.random.default_rng(seed)
    word_scores, every = normal(random, N_WORDS, 3 * N_LABELS), some_spans(random, 1)
    scores = factored_scores(word_scores, every, N_LABELS)
    totals = [(sum(scores[pair] for pair in reading), reading) for reading in readings(every)]
    floor = max(total for total, _ in totals) - 3
    expected = sorted({span for total, reading in totals if total >= floor for span, _ in reading})
    found = promising_spans(word_scores, np.array([0, N_WORDS], np.int32), 3.0, np.zeros(N_WORDS, np.uint64))
    assert found.places().tolist() == every.places()[expected].tolist()


def test_pruning_stays_exact_in_a_very_long_sentence():
    word_scores = np.tile(np.array([[9.1, 0.3, 0.3], [-9.7, -3, -3]], np.float32), (400_000, 1))
    found = promising_spans(word_scores, np.array([0, 800_000], np.int32), 0.5, np.zeros(800_000, np.uint64))
    assert found.firsts.tolist() == found.lasts.tolist() == list(range(0, 800_000, 2))


@seeds
def test_spans_survive_as_bits(seed):
    spans = some_spans(np.random.default_rng(seed), 0.4)
    assert spans_in(length_bits(spans, N_WORDS)).places().tolist() == spans.places().tolist()


def test_gradients_are_carried_back_by_transposes():
    random = np.random.default_rng(0)
    spans, words = some_spans(random, 0.6), normal(random, N_WORDS, 3 * N_LABELS)
    of_spans, spread = normal(random, len(spans.firsts), N_LABELS), np.zeros_like(words)
    spread_to_words(of_spans, spans, spread)
    assert (spread * words).sum() == pytest.approx(
        (factored_scores(words, spans, N_LABELS) * of_spans).sum(), 1e-4
    )
    firsts, outputs = np.array([0, 1, 0, 3, 1, 0], np.int32), normal(random, N_WORDS, 4 * N_LABELS)
    backward = (output_gradients(words, N_LABELS, firsts) * outputs).sum()
    forward = plus_outputs(np.zeros_like(words), outputs, N_LABELS, firsts)
    assert (forward * words).sum() == pytest.approx(backward, 1e-4)


@pytest.mark.parametrize("n_vectors", [0, 1, 2, 7])
def test_multiply_is_the_matrix_product(n_vectors):
    random = np.random.default_rng(0)
    matrix, vectors = normal(random, 29, 19), normal(random, n_vectors, 19)
    assert multiply(in_panels(matrix), vectors)[:, :29] == pytest.approx(vectors @ matrix.T, abs=1e-4)


def exact_hidden(network, vectors, window, situations):
    by_slot = multiply(network.projection, vectors).reshape(len(vectors), N_SLOTS, -1)
    return np.maximum(by_slot[window, np.arange(N_SLOTS)].sum(axis=1) + network.biases[situations], 0)


def test_hidden_layer_is_its_formula_but_for_rounding():
    random = np.random.default_rng(0)
    network = Network(normal(random, 8 * N_SLOTS, 5) / 4, normal(random, 4, 8), normal(random, 4, 8))
    inputs = (
        network.in_panels(),
        normal(random, 9, 5),
        random.integers(9, size=(20, N_SLOTS), dtype=np.int32),
        random.integers(4, size=20, dtype=np.int32),
    )
    assert hidden_layer(*inputs) == pytest.approx(exact_hidden(*inputs), abs=0.012)


def test_network_gradient_matches_finite_differences(monkeypatch):
    # Rounding to 16 bits would swamp a small difference, so compare on exact projections.
    monkeypatch.setattr(network_fitting, "hidden_layer", exact_hidden)
    random = np.random.default_rng(0)
    learner = NetworkLearner(
        n_dimensions=5, n_hidden=8, n_situation_bits=2, n_outputs=4, n_conventions=1, dropout=0, random=random
    )
    vectors, direction, of_outputs = normal(random, 4, 5), normal(random, 4, 5), normal(random, 3, 4)
    inputs = random.integers(4, size=(3, N_SLOTS), dtype=np.int32), np.array([0, 3, 1], np.int32), 0

    def loss(shift):
        return (learner.forward(vectors + np.float32(shift) * direction, *inputs)[:, :4] * of_outputs).sum()

    slope = (loss(1e-3) - loss(-1e-3)) / 2e-3
    loss(0)
    assert (learner.backward(of_outputs, rate=0) * direction).sum() == pytest.approx(slope, rel=0.01)
