"""The decoder of every maximum-entropy Markov model.

    p(t_1 … t_n | words) = product over i of p(t_i | t_i-1, t_i-2, words)

It is a beam search that merges paths with the same recent tags. So a beam of one is greedy, and a
beam as wide as the number of histories, with an infinite margin, is Viterbi.
"""

import math
from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Floats, Ints, Keys
from tagase.kernels.hashing import ONE, ZERO, extend, to_key
from tagase.kernels.indexing import longest_group
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import (
    LANES,
    LOWEST,
    Lanes,
    at_least,
    exp_of_negative,
    larger,
    largest,
    load,
    load_last,
    lowest_bit,
    spread,
    store,
    summed,
)
from tagase.kernels.masks import SPAN, negative
from tagase.kernels.prefetch import prefetch_row
from tagase.maxent.linear import Weights
from tagase.maxent.sorted_keys import row_in

FORBIDDEN = -1e6


class Chain(NamedTuple):
    """The part of a model that looks at earlier tags. Label `n_labels` is the start of the sentence."""

    weights: Weights  # whose rows are `padded` to whole blocks
    lookbacks: Ints  # for each history template: 1 for the last tag, 2 for the one before, 3 for both
    bans: Floats  # [n_labels + 1, n_labels]: 0 where the second label may follow the first, else FORBIDDEN


class Lattice(NamedTuple):
    """The part that looks at words. Only positions whose label is open have a row of scores and keys."""

    bounds: Ints  # of sentences
    labels: Ints  # the label where it is settled; else -1 - row, to be replaced by the label found
    scores: Floats  # [n_open, n_labels]
    keys: Keys  # [n_open, n_history_templates], before tags are mixed in


class Beam(NamedTuple):
    """The paths at each position, best first. A path's *state* numbers the labels that templates can see."""

    labels: Ints  # [longest sentence + 2, width]; rows 0 and 1 are the labels before a stretch
    parents: Ints  # likewise
    totals: Floats  # [2, width]: log probabilities, for this position and the next in turn
    states: Ints  # [width]
    places: Ints  # [n_states]: where a state was last put in the beam; `states` says if it is still there


class Scores(NamedTuple):
    """The scores of the labels after one history, filled up with `LOWEST` to whole blocks."""

    free: Floats
    legal: Floats  # with the bans


@inline
def _history_key(key: np.uint32, lookback: np.int32, last: np.int32, before_last: np.int32) -> np.uint32:
    mixed = extend(np.uint64(key), 0)
    mixed = extend(extend(mixed, last if lookback & 1 else 0), before_last if lookback & 2 else 0)
    return to_key(mixed) if key else key


@kernel
def mix_in_history(keys: Keys, lookbacks: Ints, labels: Ints, bounds: Ints, n_labels: int) -> None:
    """Turn `keys: uint32[n_words, n_history_templates]` into those that are looked up after `labels`."""
    for sentence in range(len(bounds) - 1):
        last = before_last = np.int32(n_labels)
        for i in range(bounds[sentence], bounds[sentence + 1]):
            for t in range(len(lookbacks)):
                keys[i, t] = _history_key(keys[i, t], lookbacks[t], last, before_last)
            last, before_last = labels[i], last


@inline
def _history_row(chain: Chain, keys: Keys, t: int, last: np.int32, before: np.int32) -> np.uint32:
    if t >= len(keys):
        return np.uint32(0)
    return row_in(chain.weights.features, _history_key(keys[t], chain.lookbacks[t], last, before))


@inline
def _score_labels(
    chain: Chain, lattice: Lattice, row: int, last: np.int32, before: np.int32, scores: Scores
) -> np.float32:
    """Fill `scores`, and return the best legal one. A pass takes two templates, so one is usually enough."""
    given, keys, bans = lattice.scores[row], lattice.keys[row], chain.bans[last]
    quanta, quantum = chain.weights.quanta, spread(chain.weights.quantum)
    final, t = len(scores.free) - LANES, 0
    while True:
        first = quanta[_history_row(chain, keys, t, last, before)]
        second = quanta[_history_row(chain, keys, t + 1, last, before)]
        block = load_last(given, final, LOWEST) + quantum * (load(first, final) + load(second, final))
        top, start = _keep(scores, final, block, load_last(bans, final, 0.0)), 0
        while start < final:
            block = load(given, start) + quantum * (load(first, start) + load(second, start))
            top = larger(top, _keep(scores, start, block, load(bans, start)))
            start += LANES
        given, t = scores.free, t + 2
        if t >= len(keys):
            return np.float32(largest(top))


@inline
def _keep(scores: Scores, start: int, block: Lanes, bans: Lanes) -> Lanes:
    store(scores.free, start, block)
    store(scores.legal, start, block + bans)
    return block + bans


@inline
def _log_z(scores: Floats) -> np.float32:
    tops, total = spread(LOWEST), spread(0.0)
    for start in range(0, len(scores), LANES):
        tops = larger(tops, load(scores, start))
    top = largest(tops)
    for start in range(0, len(scores), LANES):
        total = total + exp_of_negative(load(scores, start) + spread(-top))
    return np.float32(top + math.log(summed(total)))


@inline
def _labels_from(scores: Floats, first: int, floor: np.float32) -> np.uint64:
    """A bit for each of the 64 labels from `first` whose score reaches `floor`."""
    bits, start = ZERO, min(first + 64, len(scores))
    while start > first:
        start -= LANES
        bits = bits << np.uint64(LANES) | at_least(load(scores, start), spread(floor))
    return bits


@inline
def _offer(beam: Beam, step: int, size: int, parent: int, label: int, state: int, total: np.float32) -> int:
    """Keep a path if it beats the one in the same state, or the worst in a full beam. Returns the size."""
    totals, place = beam.totals[step & 1], int(beam.places[state])
    if place >= size or beam.states[place] != state:
        place = size
        if size == len(totals):
            place = 0
            for rival in range(1, size):
                if totals[rival] < totals[place]:
                    place = rival
    if place == size or total > totals[place]:
        totals[place], beam.labels[step, place], beam.parents[step, place] = total, label, parent
        beam.states[place], beam.places[state] = state, place
    return max(size, place + 1)


@inline
def _tidy(beam: Beam, step: int, size: int, margin: np.float32) -> int:
    """Drop the paths that are `margin` below the best, and put the best first. Returns the number left."""
    totals, labels, parents, kept = beam.totals[step & 1], beam.labels[step], beam.parents[step], 0
    best = totals[0]
    for path in range(1, size):
        best = max(best, totals[path])
    for path in range(size):
        total, label, parent = totals[path], labels[path], parents[path]
        if total >= best - margin:
            place = 0 if total > totals[0] else kept
            totals[kept], labels[kept], parents[kept] = totals[0], labels[0], parents[0]
            totals[place], labels[place], parents[place] = total, label, parent
            kept += 1
    return kept


@inline
def _state_of(beam: Beam, n_labels: int, last: int, label: int) -> int:
    """Paths in one state have the same future. `last` counts only if a template looks two labels back."""
    return label + (last * n_labels if len(beam.places) > n_labels else 0)


@inline
def _lead_of(beam: Beam, step: int, path: int) -> np.float32:
    """A path's log probability before `step`, less the best one's. That stays precise in any sentence."""
    totals = beam.totals[~step & 1]
    return np.float32(totals[path] - totals[0] if path else 0)


@inline
def _pass_settled(chain: Chain, beam: Beam, label: int, step: int, n_paths: int, margin: np.float32) -> int:
    """Extend each path by a label that is settled. Returns the number of paths offered a place."""
    size, floor = 0, LOWEST
    for path in range(n_paths):
        total, last = _lead_of(beam, step, path), beam.labels[step - 1, path]
        if total >= floor:
            total += chain.bans[last, label]
            floor = max(floor, total - margin)
            state = _state_of(beam, chain.bans.shape[1], last, label)
            size = _offer(beam, step, size, path, label, state, total)
    return size


@inline
def _pass_open(
    chain: Chain,
    lattice: Lattice,
    beam: Beam,
    scores: Scores,
    row: int,
    step: int,
    n_paths: int,
    margin: np.float32,
) -> int:
    """Extend each path by each label that keeps it within `margin` of the best: with the row's scores,

    total' = total + score(label | the path's last two labels) - log Z(those labels)
    """
    n_labels, size, floor = chain.bans.shape[1], 0, LOWEST
    for path in range(n_paths):
        total, last = _lead_of(beam, step, path), beam.labels[step - 1, path]
        if total < floor:
            continue
        before = beam.labels[step - 2, beam.parents[step - 1, path]]
        top = _score_labels(chain, lattice, row, last, before, scores)
        if n_paths > 1:  # the Z of a lone path is shared by every outcome
            total -= _log_z(scores.free)
        if total + top < floor:
            continue
        floor = max(floor, total + top - margin)
        for first in range(0, n_labels, 64):
            bits = _labels_from(scores.legal, first, min(floor - total, top) if n_paths > 1 else top - margin)
            if n_paths == 1 and n_labels <= 64 and bits & (bits - ONE) == ZERO:  # by far the commonest case
                beam.labels[step, 0], beam.parents[step, 0] = lowest_bit(bits), 0
                return 1
            while bits:
                label = first + lowest_bit(bits)
                bits &= bits - ONE
                state = _state_of(beam, n_labels, last, label)
                size = _offer(beam, step, size, path, label, state, total + scores.legal[label])
    return size


@inline
def _search_stretch(
    chain: Chain, lattice: Lattice, beam: Beam, scores: Scores, labels: Ints, margin: np.float32
) -> None:
    """Search `labels`, which run from an open word to the end of its sentence, until one path is left.

    Word `i` is step `i + 2` of the beam.
    """
    n_paths, length = 1, 0
    while length == 0 or (n_paths > 1 and length < len(labels)):
        label = labels[length]
        if label >= 0:
            n_paths = _pass_settled(chain, beam, label, length + 2, n_paths, margin)
        else:
            n_paths = _pass_open(chain, lattice, beam, scores, -1 - label, length + 2, n_paths, margin)
        if n_paths > 1:
            n_paths = _tidy(beam, length + 2, n_paths, margin)
        length += 1
    path = 0
    for i in range(length - 1, -1, -1):
        labels[i] = beam.labels[i + 2, path]
        path = beam.parents[i + 2, path]


@inline
def _fetch_histories(chain: Chain, lattice: Lattice, block: int, open_words: np.uint64, keys: Keys) -> None:
    """Start loading the weights of a block's open words, wherever the labels before them are settled.

    The search would otherwise wait for memory twice at each word. `keys` is room for a block's.
    """
    labels, n_keys = lattice.labels, 0
    while open_words:
        i = block + lowest_bit(open_words)
        open_words &= open_words - ONE
        last, before = labels[max(i - 1, 0)], labels[max(i - 2, 0)]
        for t in range(len(chain.lookbacks)):
            keys[n_keys] = _history_key(lattice.keys[-1 - labels[i], t], chain.lookbacks[t], last, before)
            n_keys += (last >= 0) & ((before >= 0) | (chain.lookbacks[t] == 1))
    for key in keys[:n_keys]:
        prefetch_row(chain.weights.quanta, row_in(chain.weights.features, key))


@kernel
def _search(
    chain: Chain, lattice: Lattice, beam: Beam, scores: Scores, room: Keys, margin: np.float32
) -> None:
    """Replace the open ones of `lattice.labels: int32[n_words]` with those of each sentence's best path.

    Wherever the beam narrows to one path, its labels are final, and the search goes on at the next open word.
    """
    labels, bounds, edge, sentence = lattice.labels, lattice.bounds, np.int32(chain.bans.shape[1]), 0
    for block in range(0, len(labels), SPAN):
        open_words = negative(labels, block)
        _fetch_histories(chain, lattice, block, open_words, room)
        while open_words:
            i = block + lowest_bit(open_words)
            open_words &= open_words - ONE
            if labels[i] >= 0:
                continue
            while bounds[sentence + 1] <= i:
                sentence += 1
            last, before = labels[max(i - 1, 0)], labels[max(i - 2, 0)]
            beam.labels[1, 0] = last if i > bounds[sentence] else edge
            beam.labels[0, 0] = before if i > bounds[sentence] + 1 else edge
            _search_stretch(chain, lattice, beam, scores, labels[i : bounds[sentence + 1]], margin)


@driver
def decode(chain: Chain, lattice: Lattice, width: int, margin: float) -> Ints:
    """The best labels. Paths that fall `margin` in log probability below the best one are dropped."""
    n_labels = n_states = chain.bans.shape[1]
    for lookback in chain.lookbacks:
        n_states = n_labels * (n_labels + 1) if lookback > 1 else n_states
    shape = longest_group(lattice.bounds) + 2, width
    beam = Beam(
        np.empty(shape, np.int32),
        np.empty(shape, np.int32),
        np.zeros((2, width), np.float32),
        np.zeros(width, np.int32),
        np.zeros(n_states, np.int32),
    )
    beam.parents[1, 0] = 0
    n_columns = chain.weights.quanta.shape[1]
    scores = Scores(np.empty(n_columns, np.float32), np.empty(n_columns, np.float32))
    room = np.empty(SPAN * len(chain.lookbacks), np.uint32)
    _search(chain, lattice, beam, scores, room, np.float32(min(margin, -FORBIDDEN / 2)))
    return lattice.labels
