"""Sets of spans that do not overlap: their probabilities, and the best one.

Spans that overlap, directly or through others, form a *tangle*. Tangles are independent, so each is
solved alone, and words outside them cost nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Doubles, Floats, Ints
from tagase.kernels.jit import driver, inline, kernel
from tagase.maxent.spans import LONGEST, WordSpans

_NEGLIGIBLE = -16.0
_NOTHING = -1e30


class Marginals(NamedTuple):
    labelled: Floats  # [n_spans, n_labels]: the probability that the span is a mention with that label
    vacant: Floats  # [n_spans]: the probability that none of its words is in any mention


@inline
def _tangle(spans: WordSpans, start: int) -> tuple[int, int]:
    """The end of the tangle that begins with span `start`, as a span's number and as a word's."""
    stop, reach = start + 1, int(spans.lasts[start])
    while stop < len(spans.firsts) and spans.firsts[stop] <= reach:
        reach = max(reach, int(spans.lasts[stop]))
        stop += 1
    return stop, reach + 1


@inline
def _exp(x: float) -> float:
    return math.exp(x) if x > _NEGLIGIBLE else 0.0


@inline
def _log_add(a: float, b: float) -> float:
    gap = -abs(a - b)
    return max(a, b) + (math.log(1 + math.exp(gap)) if gap > _NEGLIGIBLE else 0.0)


@inline
def normalise(scores: Floats, shares: Floats) -> float:
    """Fill `shares` with the softmax of `scores`, and return its log sum."""
    top, total = scores[0], 0.0
    for label in range(len(scores)):
        top = max(top, scores[label])
    for label in range(len(scores)):
        shares[label] = 1.0 if scores[label] == top else _exp(scores[label] - top)
        total += shares[label]
    for label in range(len(scores)):
        shares[label] *= 1 / total
    return float(top + math.log(total))


@kernel
def _forward_backward(
    spans: WordSpans, scores: Floats, sums: Doubles, weights: Doubles, found: Marginals
) -> None:
    """Fill `found` from `scores: float32[n_spans, n_labels]`. For span s, from word b to word e:

        vacant[s] = exp(before[b] + after[e + 1] - log Z)
        labelled[s, label] = vacant[s] * exp(scores[s, label])

    `before[i]` and `after[i]`, the rows of `sums`, are log sums over the readings of a tangle up to word `i`,
    and from it. `weights[s]` is the log sum of `scores[s]`.
    """
    before, after, start = sums[0], sums[1], 0
    while start < len(scores):
        stop, end = _tangle(spans, start)
        begin, s = spans.firsts[start], start
        for i in range(begin, end + 1):
            before[i] = _NOTHING
        before[begin] = after[end] = 0
        for i in range(begin, end):
            while s < stop and spans.firsts[s] == i:
                weights[s] = normalise(scores[s], found.labelled[s])
                before[spans.lasts[s] + 1] = _log_add(before[spans.lasts[s] + 1], before[i] + weights[s])
                s += 1
            before[i + 1] = _log_add(before[i + 1], before[i])
        for i in range(end - 1, begin - 1, -1):
            after[i] = after[i + 1]
            while s > start and spans.firsts[s - 1] == i:
                s -= 1
                rest = after[spans.lasts[s] + 1]
                after[i] = _log_add(after[i], weights[s] + rest)
                around = before[i] + rest - before[end]
                found.vacant[s], probability = _exp(around), _exp(around + weights[s])
                for label in range(scores.shape[1]):
                    found.labelled[s, label] *= probability
        start = stop


@inline
def _reach(spans: WordSpans) -> int:
    return int(spans.firsts[-1]) + LONGEST + 1 if len(spans.firsts) else 0


@driver
def marginals(spans: WordSpans, scores: Floats) -> Marginals:
    """Under the semi-Markov model `p(set of labelled spans) = exp(sum of their scores) / Z`."""
    found = Marginals(np.empty(scores.shape, np.float32), np.empty(len(scores), np.float32))
    sums = np.empty((2, _reach(spans)), np.float64)
    _forward_backward(spans, scores, sums, np.empty(len(scores), np.float64), found)
    return found


@kernel
def _choose(
    spans: WordSpans, worths: Floats, price: np.float32, best: Doubles, choices: Ints, chosen: Ints
) -> int:
    """List the best spans in `chosen`, and count them.

    With `gains = worths - price: float32[n_spans]`, within a tangle:

        best[i] = max(best[i + 1], gains[s] + best[lasts[s] + 1] for each span s that begins at word i)

    `choices[i]` is the span that gives `best[i]`, or -1.
    """
    start = n_chosen = 0
    while start < len(worths):
        stop, end = _tangle(spans, start)
        begin, s = spans.firsts[start], stop
        best[end] = 0
        for i in range(end - 1, begin - 1, -1):
            best[i], choices[i] = best[i + 1], -1
            while s > start and spans.firsts[s - 1] == i:
                s -= 1
                total = (worths[s] - price) + best[spans.lasts[s] + 1]
                if total > best[i]:
                    best[i], choices[i] = total, s
        i = int(begin)
        while i < end:
            if choices[i] >= 0:
                chosen[n_chosen] = choices[i]
                n_chosen += 1
                i = int(spans.lasts[choices[i]])
            i += 1
        start = stop
    return n_chosen


@driver
def best_set(spans: WordSpans, worths: Floats, price: np.float32) -> Ints:
    """The numbers of the spans, none overlapping, whose worths less a price each have the largest sum."""
    chosen, reach = np.empty(len(worths), np.int32), _reach(spans)
    best, choices = np.empty(reach, np.float64), np.empty(reach, np.int32)
    return chosen[: _choose(spans, worths, price, best, choices, chosen)]
