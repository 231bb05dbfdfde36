"""Generalised iterative scaling (Darroch and Ratcliff, 1972), with no prior.

Each iteration adds `log(observed count / expected count) / C` to every weight, where `C` is the most
features that one example has. As in the toolkit that Saha et al. used, a feature has weights only for
the labels it was seen with. No correction feature is needed (Curran and Clark, 2003).
"""

import numpy as np

from tagase.errors import UsageError
from tagase.kernels.arrays import Floats, Ints
from tagase.kernels.jit import inline, kernel
from tagase.kernels.lanes import (
    LANES,
    LOWEST,
    exp_of_negative,
    larger,
    largest,
    load,
    padded,
    spread,
    store,
    summed,
)
from tagase.progress import progress_bar

_SMALLEST_RATIO = 1e-6  # of expected to observed count; single precision cannot tell less from 0


@inline
def _exponentiated_scores(table: Floats, active: Ints, padding: Floats, shares: Floats) -> np.float32:
    """With scores = padding + the sum of the active features' weights, both float32[width]:

    shares = exp(scores - max(scores)), and it returns their sum.
    """
    tops, total = spread(LOWEST), spread(0.0)
    for start in range(0, len(shares), LANES):
        block = load(padding, start)
        for feature in active:
            block = block + load(table[feature], start)
        store(shares, start, block)
        tops = larger(tops, block)
    top = largest(tops)
    for start in range(0, len(shares), LANES):
        block = exp_of_negative(load(shares, start) + spread(-top))
        store(shares, start, block)
        total = total + block
    return np.float32(summed(total))


@kernel
def _add_excess(
    table: Floats, features: Ints, counts: Ints, labels: Ints, padding: Floats, shares: Floats
) -> None:
    """For each example `i`, whose features are the next `counts[i]` of `features`:

        excess[feature, label] += p(label | example) - [label is labels[i]]

    `table: float32[n_features + 1, 2 * width]` has the weights, then the excess, side by side since one
    example touches both. Summing the excess, not the expected count, keeps frequent features accurate in
    single precision. `padding` rules out the columns past the last label, and `shares` is scratch.
    """
    width, end = len(shares), 0
    for i in range(len(labels)):
        active, end = features[end : end + counts[i]], end + counts[i]
        z = _exponentiated_scores(table, active, padding, shares)
        shares[labels[i]] -= z
        for start in range(0, width, LANES):
            block = load(shares, start) * spread(1 / z)
            for feature in active:
                row = table[feature]
                store(row, width + start, load(row, width + start) + block)


def fit_by_scaling(
    rows: Ints, labels: Ints, n_labels: int, iterations: int, *, progress: bool = False
) -> Floats:
    """Fit `p(label | example)`, where example `i` has the features `rows[i]`. Returns the weights."""
    if iterations < 1:
        raise UsageError(f"iterations is {iterations}; give 1 or more")
    width, labels = padded(n_labels), labels.astype(np.int32)
    features, counts = rows[rows > 0], np.count_nonzero(rows, axis=1).astype(np.int32)
    table = np.zeros((rows.max(initial=0) + 1, 2 * width), np.float32)
    cells = table.ravel()
    seen, observed = np.unique(features * np.int64(2 * width) + labels.repeat(counts), return_counts=True)
    padding = np.where(np.arange(width) < n_labels, 0, LOWEST).astype(np.float32)
    for _ in progress_bar(range(iterations), show=progress, desc="training", unit="pass"):
        _add_excess(table, features, counts, labels, padding, np.empty(width, np.float32))
        ratios = np.maximum(1 + cells[seen + width] / observed, _SMALLEST_RATIO)
        cells[seen] -= np.log(ratios) / counts.max(initial=1)
        cells[seen + width] = 0  # the sums for unseen pairs are never read
    return table[:, :n_labels].copy()
