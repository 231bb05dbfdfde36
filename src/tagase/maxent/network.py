"""One hidden layer over a window of words, arranged so that nearly all its cost is paid once per type.

    projections[type, slot] = W[slot] · vector[type]
    hidden[i] = max(0, biases[situations[i]] + sum over slots of projections[window[i, slot], slot])
    outputs[i] = V · hidden[i]

The products are kernels, not BLAS calls, so that no sum depends on the batch or starts threads.
"""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Floats, Ints, Shorts, aligned
from tagase.kernels.indexing import numbers_below
from tagase.kernels.jit import driver, kernel
from tagase.kernels.lanes import LANES, load, load_last, padded, spread, store, store_last
from tagase.kernels.panels import PANEL, add_scaled, load_panel, store_panel, zero_panel
from tagase.kernels.prefetch import prefetch_row
from tagase.kernels.rows import sum_two_rows

N_SLOTS = 6
_OWN_SLOT = 2  # of the word itself
_BLOCK = 96  # words at a time through the hidden layer, so that it stays in cache
_AHEAD = 10  # words
_STREAMED = 32  # words ahead: the processor does not foresee masked loads, even in a row
_QUANTUM = 1 / 256
_MOST_QUANTA = np.float32(32767 // N_SLOTS)  # so that the sum over slots fits in 16 bits


class Network(NamedTuple):
    projection: Floats  # W: [N_SLOTS * n_hidden, n_dimensions]
    biases: Floats  # [n_situations, n_hidden]
    output: Floats  # V: [n_outputs, n_hidden]

    def in_panels(self) -> "Network":
        """The form that `project` and `multiply` take."""
        return Network(in_panels(self.projection), self.biases, in_panels(self.output))


def in_panels(matrix: Floats) -> Floats:
    """A matrix as `multiply` reads it: `[n_panels, n_columns, PANEL]`, the last filled with zeros."""
    filled = np.zeros((-(-len(matrix) // PANEL) * PANEL, matrix.shape[1]), np.float32)
    filled[: len(matrix)] = matrix
    panels = aligned((len(filled) // PANEL, matrix.shape[1], PANEL), np.float32)
    panels[:] = filled.reshape(-1, PANEL, matrix.shape[1]).transpose(0, 2, 1)
    return panels


@kernel
def _multiply(panels: Floats, vectors: Floats, products: Floats) -> None:
    """`products[i] = matrix · vectors[i]`, with `vectors: float32[n, n_columns]` and the matrix `in_panels`.

    A panel meets four vectors at a time, whose sums stay in registers.
    """
    last = len(vectors) - 1
    for panel in range(len(panels)):
        for i in range(0, len(vectors), 4):
            j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
            a = b = c = d = zero_panel()
            for column in range(vectors.shape[1]):
                weights = load_panel(panels[panel, column])
                a = add_scaled(a, weights, vectors[i, column])
                b = add_scaled(b, weights, vectors[j, column])
                c = add_scaled(c, weights, vectors[k, column])
                d = add_scaled(d, weights, vectors[m, column])
            store_panel(products[i], panel * PANEL, a)
            store_panel(products[j], panel * PANEL, b)
            store_panel(products[k], panel * PANEL, c)
            store_panel(products[m], panel * PANEL, d)


@driver
def multiply(panels: Floats, vectors: Floats) -> Floats:
    """`vectors @ matrix.T`, and then a column of zeros for each row that `in_panels` added."""
    products = np.empty((len(vectors), len(panels) * PANEL), np.float32)
    _multiply(panels, vectors, products)
    return products


@kernel
def _quantise(products: Floats, projections: Shorts) -> None:
    """`projections = round(products / quantum)`, within a range whose sum over slots fits. Both are flat."""
    for k in range(len(products)):
        quanta = min(max(products[k] * np.float32(1 / _QUANTUM), -_MOST_QUANTA), _MOST_QUANTA)
        projections[k] = np.rint(quanta)


def projection_width(network: Network) -> int:
    return len(network.projection) * PANEL


@driver
def project(network: Network, vectors: Floats, projections: Shorts) -> None:
    """Fill `projections: int16[n_types, projection_width]`. Short, as reading them is the main cost."""
    for start in range(0, len(vectors), _BLOCK):
        products = multiply(network.projection, vectors[start : start + _BLOCK])
        _quantise(products.ravel(), projections[start : start + _BLOCK].ravel())


@kernel
def _activate(biases: Floats, projections: Shorts, window: Ints, situations: Ints, hidden: Floats) -> None:
    """Fill `hidden: float32[n_words, n_hidden]` for the first words of `window: int32[n, N_SLOTS]`."""
    n = hidden.shape[1]
    for i in range(len(hidden)):
        prefetch_row(projections, window[min(i + _AHEAD, len(window) - 1), _OWN_SLOT])
        types, out, base = window[i], hidden[i], biases[situations[i]]
        a, b = projections[types[0]], projections[types[1]]
        c, d = projections[types[2]], projections[types[3]]
        e, f = projections[types[4]], projections[types[5]]
        for k in range(n):
            quanta = np.int16(a[k] + b[n + k] + c[2 * n + k] + d[3 * n + k] + e[4 * n + k] + f[5 * n + k])
            out[k] = max(base[k] + np.float32(quanta) * np.float32(_QUANTUM), np.float32(0))


@driver
def hidden_layer(network: Network, vectors: Floats, window: Ints, situations: Ints) -> Floats:
    """`float32[n_words, n_hidden]` straight from the `vectors` of the window's types, for training."""
    projections = np.empty((len(vectors), len(network.projection) * PANEL), np.int16)
    hidden = np.empty((len(window), network.biases.shape[1]), np.float32)
    project(network, vectors, projections)
    _activate(network.biases, projections, window, situations, hidden)
    return hidden


@kernel
def _pass_forward(
    network: Network, projections: Shorts, window: Ints, situations: Ints, room: Floats, outputs: Floats
) -> None:
    """Fill `outputs: float32[n_words, n_panels * PANEL]`, with `room` for a block of the hidden layer."""
    for word in window[:_AHEAD]:
        prefetch_row(projections, word[_OWN_SLOT])
    for start in range(0, len(window), _BLOCK):
        hidden = room[: len(window) - start]
        _activate(network.biases, projections, window[start:], situations[start:], hidden)
        _multiply(network.output, hidden, outputs[start:])


@driver
def outputs_of(network: Network, projections: Shorts, window: Ints, situations: Ints) -> Floats:
    outputs = np.empty((len(window), len(network.output) * PANEL), np.float32)
    room = np.empty((_BLOCK, network.biases.shape[1]), np.float32)
    _pass_forward(network, projections, window, situations, room, outputs)
    return outputs


@kernel
def spread_rows(values: Floats, rows: Ints, totals: Floats) -> None:
    """The transpose of `add_rows`: `totals[rows[i, t]] += values[i]`, with `rows: int32[n, n_templates]`."""
    for i in range(len(rows)):
        given = values[i]
        for row in rows[i]:
            total = totals[row]
            for k in range(len(given)):
                total[k] += given[k]


@kernel
def _total_shared(
    outputs: Floats, width: int, n_shared: int, first_occurrences: Ints, counts: Floats, totals: Floats
) -> None:
    """Over the words j whose first occurrence is i, into zeros: `counts[i]` = how many they are, and

    totals[i] = sum of outputs[j, width:width + n_shared], in rows that zeros fill up to whole blocks
    """
    for j in range(len(outputs)):
        prefetch_row(outputs, j + _STREAMED)
        first, shared = first_occurrences[j], outputs[j, width : width + n_shared]
        counts[first] += np.float32(1)
        for start in range(0, totals.shape[1], LANES):
            store(totals[first], start, load(totals[first], start) + load_last(shared, start, 0.0))


@kernel
def _add_with_means(
    given: Floats, rows: Ints, outputs: Floats, first_occurrences: Ints, counts: Floats, totals: Floats,
    word_scores: Floats,
) -> None:  # fmt: skip
    """With `word_scores: float32[n_words, width]`, and f the first occurrence of word i:

    word_scores[i] = given[rows[i]] + outputs[i, :width] + totals[f] / counts[f], as far as `totals` reach
    """
    for i in range(len(rows)):
        prefetch_row(given, rows[min(i + _STREAMED, len(rows) - 1)])
        first, scores, own = first_occurrences[i], word_scores[i], given[rows[i]]
        share = spread(np.float32(1) / counts[first])
        sum_two_rows(scores, own, outputs[i])
        for start in range(0, totals.shape[1], LANES):
            block = load_last(own, start, 0.0) + load_last(outputs[i], start, 0.0)
            store_last(scores, start, block + share * load(totals[first], start))


@driver
def with_outputs(
    given: Floats, rows: Ints, outputs: Floats, n_shared: int, first_occurrences: Ints
) -> Floats:
    """`given[rows] + outputs`. The `n_shared` further outputs go to the first, averaged over occurrences."""
    word_scores, counts = np.empty((len(rows), given.shape[1]), np.float32), np.zeros(len(rows), np.float32)
    totals = np.zeros((len(rows), padded(n_shared)), np.float32)
    _total_shared(outputs, given.shape[1], n_shared, first_occurrences, counts, totals)
    _add_with_means(given, rows, outputs, first_occurrences, counts, totals, word_scores)
    return word_scores


def plus_outputs(word_scores: Floats, outputs: Floats, n_shared: int, first_occurrences: Ints) -> Floats:
    """`with_outputs`, for scores that have a row for each word."""
    return with_outputs(word_scores, numbers_below(len(outputs)), outputs, n_shared, first_occurrences)


def output_gradients(of_word_scores: Floats, n_shared: int, first_occurrences: Ints) -> Floats:
    """The transpose of `plus_outputs`. Averaging is its own transpose."""
    shared, zeros = (np.zeros((len(of_word_scores), n), np.float32) for n in (2 * n_shared, n_shared))
    shared[:, n_shared:] = of_word_scores[:, :n_shared]
    return np.hstack([of_word_scores, plus_outputs(zeros, shared, n_shared, first_occurrences)])
