"""A weight for each feature and output. An example's score is the sum of its features' rows."""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Floats, Ints, Keys, Shorts
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import LANES, Lanes, lane, load, load_last, spread, store
from tagase.kernels.prefetch import prefetch_row
from tagase.kernels.rows import copy_row
from tagase.maxent.index import Index
from tagase.maxent.sorted_keys import SortedKeys, rows_in

SPARE_ROWS = LANES  # so that a whole block can be read from any row
_AHEAD = 32  # rows


class Linear(NamedTuple):
    """Weights in training. Row `r` belongs to the key that `features` numbers `r`. Row 0 is zeros."""

    features: Index
    weights: Floats


class Weights(NamedTuple):
    """Weights as a model stores them: `quantum * quanta[row_in(features, key), output]`."""

    features: SortedKeys
    quanta: Shorts  # [n_features + 1 + SPARE_ROWS, at least n_outputs]
    quantum: np.float32


_Blocks = tuple[Lanes, Lanes, Lanes]
_Starts = tuple[int, int, int]


@inline
def _three_sums(
    weights: Floats | Shorts, rows: Ints, scale: Lanes, total: Floats, starts: _Starts
) -> _Blocks:
    """Three blocks of the new `total`. Taking several at once spares finding each row again."""
    i, j, k = starts
    a = b = c = spread(0.0)
    for t in range(len(rows)):
        row = weights[rows[t]]
        a, b, c = a + load(row, i), b + load(row, j), c + load(row, k)
    return load(total, i) + scale * a, load(total, j) + scale * b, load(total, k) + scale * c


@inline
def _store_three(total: Floats, starts: _Starts, blocks: _Blocks) -> None:
    store(total, starts[0], blocks[0])
    store(total, starts[1], blocks[1])
    store(total, starts[2], blocks[2])


@kernel
def add_rows(weights: Floats | Shorts, rows: Ints, scale: np.float32, scores: Floats) -> None:
    """With `rows: int32[n, n_templates]`, `scores: float32[n, width]` and `weights` at least as wide:

    scores[i] += scale * sum over t of weights[rows[i, t]]
    """
    final, ahead, scales = scores.shape[1] - LANES, 1 + _AHEAD // max(rows.shape[1], 1), spread(scale)
    last_starts = max(final - 2 * LANES, 0), max(final - LANES, 0), final
    for i in range(-ahead, len(rows)):
        if i + ahead < len(rows):
            for row in rows[i + ahead]:
                prefetch_row(weights, row)
        if i < 0:
            continue
        total = scores[i]
        if final < 0:
            block = spread(0.0)
            for row in rows[i]:
                block = block + load_last(weights[row], 0, 0.0)
            for k in range(len(total)):
                total[k] += scale * lane(block, k)
            continue
        # The last blocks may overlap those before them, so they are read first.
        last = _three_sums(weights, rows[i], scales, total, last_starts)
        for start in range(0, last_starts[0], 3 * LANES):
            starts = start, start + LANES, start + 2 * LANES
            _store_three(total, starts, _three_sums(weights, rows[i], scales, total, starts))
        _store_three(total, last_starts, last)


@driver
def sum_rows(weights: Floats, rows: Ints) -> Floats:
    scores = np.zeros((len(rows), weights.shape[1]), np.float32)
    add_rows(weights, rows, np.float32(1), scores)
    return scores


@kernel
def _copy_rows(own_scores: Floats, types: Ints, scores: Floats) -> None:
    """`scores[i] = own_scores[types[i]]`, with `scores: float32[n_words, width]`."""
    for word_type in types[:_AHEAD]:
        prefetch_row(own_scores, word_type)
    for i in range(len(types)):
        prefetch_row(own_scores, types[min(i + _AHEAD, len(types) - 1)])
        copy_row(scores[i], own_scores[types[i]])


@driver
def rows_of_types(own_scores: Floats, types: Ints) -> Floats:
    scores = np.empty((len(types), own_scores.shape[1]), np.float32)
    _copy_rows(own_scores, types, scores)
    return scores


@driver
def add_scores(weights: Weights, keys: Keys, scores: Floats) -> None:
    """Add to `scores: float32[n, n_outputs]` the weights of the features `keys: uint32[n, n_templates]`."""
    add_rows(weights.quanta, rows_in(weights.features, keys), weights.quantum, scores)


def softmax(scores: Floats) -> Floats:
    """`p(label | example) = exp(score) / Z`, row by row."""
    shares: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares
