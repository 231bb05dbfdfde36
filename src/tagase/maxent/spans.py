"""Scoring spans, and choosing among them.

Most of a span's features belong to one of its words, so its score for a label factors:

    score(b, e, label) = opens[b, label] + sum of inside[b … e, label] + closes[e, label] + whole-span terms

`word_scores: float32[n_words, 3 * n_labels]` holds inside, opens and closes side by side; a model with
no use for the last two has only the first. Words outside every span score 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Floats, Ints, Longs
from tagase.kernels.hashing import ONE, ZERO
from tagase.kernels.indexing import longest_group
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import (
    LANES,
    LOWEST,
    Lanes,
    at_least,
    count_bits,
    lane,
    larger,
    load,
    load_last,
    lowest_bit,
    padded,
    spread,
    store,
    store_last,
)
from tagase.kernels.prefetch import prefetch_row

LONGEST = 60  # words in a span
IMPOSSIBLE = -1e4
_SPANS_AHEAD = 8
_AHEAD = 96  # words, which reaches into the next sentence, whose rows are first read backwards


class WordSpans(NamedTuple):
    """Span `s` is the words from `firsts[s]` to `lasts[s]`, both included. Spans are in order."""

    firsts: Ints
    lasts: Ints

    def take(self, chosen: NDArray[np.bool_] | NDArray[np.integer]) -> "WordSpans":
        return WordSpans(self.firsts[chosen], self.lasts[chosen])

    def places(self) -> NDArray[np.int64]:
        """A number for each span, in the same order."""
        return self.firsts.astype(np.int64) * LONGEST + (self.lasts - self.firsts)


def length_bits(spans: WordSpans, n_words: int) -> Longs:
    """Spans as a set: bit `k` of word `b` stands for the span from `b` to `b + k`."""
    bits = np.zeros(n_words, np.uint64)
    np.bitwise_or.at(bits, spans.firsts, ONE << (spans.lasts - spans.firsts).astype(np.uint64))
    return bits


@kernel
def _count_spans(bits: Longs) -> int:
    """The number of bits that are set in `bits: uint64[n_words]`."""
    count = 0
    for lengths in bits:
        count += count_bits(lengths)
    return count


@kernel
def _list_spans(bits: Longs, spans: WordSpans) -> None:
    """A span from `b` to `b + k` for each bit `k` of `bits[b]`."""
    count = 0
    for first in range(len(bits)):
        lengths = bits[first]
        while lengths:
            spans.firsts[count], spans.lasts[count] = first, first + lowest_bit(lengths)
            lengths &= lengths - ONE
            count += 1


@driver
def spans_in(bits: Longs) -> WordSpans:
    """The inverse of `length_bits`."""
    count = _count_spans(bits)
    spans = WordSpans(np.empty(count, np.int32), np.empty(count, np.int32))
    _list_spans(bits, spans)
    return spans


class _Ahead(NamedTuple):
    """What the rest of a sentence offers. With `rest[i]` the best score of the words from `i` on:

        gains[i] = rest[i] - rest[i + 1]
        tails[i, label] = the best score from word i on, with i in a span of that label, - rest[i + 1]

    Differences stay precise in a sentence of any length, as sums would not.
    """

    gains: Floats  # [n_words + 1]
    tails: Floats  # [n_words + 1, n_labels filled up to whole blocks]
    padding: Floats  # for a row of those: 0 for each label, and then LOWEST


@inline
def _roles(row: Floats, start: int, padding: Floats) -> tuple[Lanes, Lanes, Lanes]:
    """A word's scores for a block of labels: inside, opens and closes."""
    n_labels = np.intp(np.uint64(len(row)) // np.uint64(3))
    inside = load_last(row, start, 0.0) + load(padding, start)
    return inside, load_last(row, n_labels + start, 0.0), load_last(row, 2 * n_labels + start, 0.0)


@inline
def _best_gain(gain: np.float32, gains: Lanes) -> np.float32:
    """The largest of them all. Most words gain nothing, and then the next need not wait for a maximum."""
    higher = at_least(gains, spread(gain))
    while higher:
        gain = max(gain, lane(gains, lowest_bit(higher)))
        higher &= higher - ONE
    return gain


@inline
def _look_ahead(scores: Floats, ahead: _Ahead) -> None:
    n, gain = len(scores), np.float32(0)
    ahead.gains[n] = gain
    for start in range(0, len(ahead.padding), LANES):
        store(ahead.tails[n], start, spread(LOWEST))
    for back in range(n):
        i = n - 1 - back
        next_gain, gain = spread(-gain), np.float32(0)
        for start in range(0, len(ahead.padding), LANES):
            inside, opens, closes = _roles(scores[i], start, ahead.padding)
            tail = inside + larger(closes, load(ahead.tails[i + 1], start) + next_gain)
            store(ahead.tails[i], start, tail)
            gain = _best_gain(gain, opens + tail)
        ahead.gains[i] = gain


@inline
def _good_lengths(scores: Floats, ahead: _Ahead, first: int, label: int, lead: float) -> np.uint64:
    """The lengths at which a span from `first` can end and keep `lead` from falling below 0."""
    bits, inside, closes = ZERO, label, 2 * (scores.shape[1] // 3) + label
    for i in range(first, min(first + LONGEST, len(scores))):
        if lead + ahead.tails[i, inside] < 0:
            break
        lead += scores[i, inside]
        bits |= np.uint64(lead + scores[i, closes] >= 0) << np.uint64(i - first)
        lead -= ahead.gains[i + 1]
    return bits


@kernel
def _mark_promising(
    word_scores: Floats, bounds: Ints, margin: float, ahead: _Ahead, runs: Floats, bits: Longs
) -> None:
    """Set the bit, in `bits: uint64[n_words]`, of each span from b to e that has a label with

        best score before b + score(b, e, label) + best score after e >= best score of the sentence - margin

    `runs[label]` is how far the best reading so far that is inside such a span leads the best that is not.
    `slack` is what is left of the margin for a reading that has no span across the word's start.
    """
    for sentence in range(len(bounds) - 1):
        scores = word_scores[bounds[sentence] : bounds[sentence + 1]]
        _look_ahead(scores, ahead)
        slack, gain = margin, np.float32(0)
        for start in range(0, len(runs), LANES):
            store(runs, start, spread(LOWEST))
        for i in range(len(scores)):
            prefetch_row(scores, i + _AHEAD)
            slack += gain - ahead.gains[i]
            last_gain, gain = spread(-gain), np.float32(0)
            for start in range(0, len(runs), LANES):
                inside, opens, closes = _roles(scores[i], start, ahead.padding)
                labels = at_least(opens + load(ahead.tails[i], start), spread(-slack))
                while labels:
                    label = start + lowest_bit(labels)
                    labels &= labels - ONE
                    lead = slack + lane(opens, label - start)
                    bits[bounds[sentence] + i] |= _good_lengths(scores, ahead, i, label, lead)
                run = inside + larger(opens, load(runs, start) + last_gain)
                store(runs, start, run)
                gain = _best_gain(gain, run + closes)


@driver
def promising_spans(word_scores: Floats, bounds: Ints, margin: float, required: Longs) -> WordSpans:
    """The `required` spans, and those in any reading of their sentence within `margin` of the best one."""
    n_labels, n_rows = word_scores.shape[1] // 3, longest_group(bounds) + 1
    width = padded(n_labels)
    ahead = _Ahead(
        np.empty(n_rows, np.float32), np.empty((n_rows, width), np.float32), np.empty(width, np.float32)
    )
    for label in range(width):
        ahead.padding[label] = 0 if label < n_labels else LOWEST
    bits = required.copy()
    _mark_promising(word_scores, bounds, margin, ahead, np.empty(width, np.float32), bits)
    return spans_in(bits)


@kernel
def _sum_word_scores(word_scores: Floats, spans: WordSpans, scores: Floats) -> None:
    """`scores[s] = opens[b] + sum of inside[b … e] + closes[e]`, in `float32[n_spans, n_labels]`."""
    n_labels = scores.shape[1]
    for s in range(len(scores)):
        prefetch_row(word_scores, spans.firsts[min(s + _SPANS_AHEAD, len(scores) - 1)])
        first, last = spans.firsts[s], spans.lasts[s]
        for start in range(0, n_labels, LANES):
            total = load_last(word_scores[first], n_labels + start, 0.0)
            total = total + load_last(word_scores[last], 2 * n_labels + start, 0.0)
            for i in range(first, last + 1):
                total = total + load_last(word_scores[i], start, 0.0)
            store_last(scores[s], start, total)


@driver
def factored_scores(word_scores: Floats, spans: WordSpans, n_labels: int) -> Floats:
    """`float32[n_spans, n_labels]`: the scores of spans, less their whole-span terms."""
    scores = np.empty((len(spans.firsts), n_labels), np.float32)
    _sum_word_scores(word_scores, spans, scores)
    return scores


@kernel
def spread_to_words(span_values: Floats, spans: WordSpans, word_values: Floats) -> None:
    """The transpose of `factored_scores`: adds each span's values to its words, in all three roles."""
    n_labels = span_values.shape[1]
    for s in range(len(span_values)):
        first, last, values = spans.firsts[s], spans.lasts[s], span_values[s]
        for i in range(first, last + 1):
            for label in range(n_labels):
                word_values[i, label] += values[label]
        for label in range(n_labels):
            word_values[first, n_labels + label] += values[label]
            word_values[last, 2 * n_labels + label] += values[label]
