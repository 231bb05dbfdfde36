"""What the hidden layer sees around each piece."""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Bytes, Ints, Longs
from tagase.kernels.hashing import ONE
from tagase.kernels.jit import driver, kernel
from tagase.layers.entities.definitions import Definitions
from tagase.maxent.network import N_SLOTS
from tagase.maxent.spans import WordSpans
from tagase.text.vocabulary import BOUNDARY
from tagase.text.words import WordArrays

N_SITUATION_BITS = 6
_IN_SHORT_FORM, _IN_LONG_FORM = 16, 32
_REACH = 2  # pieces to each side


class Surroundings(NamedTuple):
    """For each piece."""

    window: Ints  # [n_pieces, N_SLOTS]: five types around it, then the last of its long form or name
    situations: Ints  # bits: which four gaps of the window are inside tokens; in a short form; in a long form
    first_occurrences: Ints  # the first piece of its type in its document
    short_form: Ints  # 1 + the number of the use of a short form that it opens, or 0
    long_form: Ints  # likewise
    required: Longs  # short and long forms are always candidates: see `length_bits`


@kernel
def _fill_windows(pieces: WordArrays, joined: Bytes, window: Ints, situations: Ints) -> None:
    """For each piece i, with j = i + slot - 2 for the first five slots, and `BOUNDARY` in the others:

    window[i, slot] = types[j], if j is in the same sentence
    bit slot - 1 of situations[i] = joined[j], likewise
    """
    types, edge = pieces.types, np.int32(BOUNDARY)
    for sentence in range(len(pieces.bounds) - 1):
        start, stop = pieces.bounds[sentence], pieces.bounds[sentence + 1]
        a = b = c = d = edge
        bits = np.intp(0)
        for j in range(start, stop + _REACH):
            e = types[j] if j < stop else edge
            bits = bits >> 1 | np.intp(joined[min(j, stop)]) << 3  # a sentence opens with a 0
            if j >= start + _REACH:
                row, situations[j - _REACH] = window[j - _REACH], bits
                row[0], row[1], row[2], row[3], row[4], row[5] = a, b, c, d, e, edge
            a, b, c, d = b, c, d, e


@kernel
def _find_first_occurrences(types: Ints, bounds: Ints, first_of_type: Ints, first_occurrences: Ints) -> None:
    """`first_occurrences[i]` = the first j with `types[j] == types[i]` in the same `bounds[d]:bounds[d + 1]`.

    `first_of_type: int32[n_types]` is room to work in.
    """
    for word_type in types:  # clearing every type would cost a short text more than its tagging
        first_of_type[word_type] = -1
    for document in range(len(bounds) - 1):
        for i in range(bounds[document], bounds[document + 1]):
            first = first_of_type[types[i]]
            first = first if first >= bounds[document] else np.int32(i)
            first_occurrences[i] = first_of_type[types[i]] = first


@kernel
def _mark_forms(forms: WordSpans, situation: int, opened: Ints, around: Surroundings) -> None:
    """Make each form a required candidate, put its pieces in `situation`, and number it in `opened`."""
    for number in range(len(forms.firsts)):
        first, last = forms.firsts[number], forms.lasts[number]
        opened[first] = number + 1
        around.required[first] |= ONE << np.uint64(last - first)
        for i in range(first, last + 1):
            around.situations[i] |= situation


@kernel
def _show_long_forms(definitions: Definitions, types: Ints, window: Ints) -> None:
    """`window[i, -1]` = the type of the long form's last piece, for each piece i of a short form."""
    uses = definitions.uses
    for use in range(len(uses.firsts)):
        for i in range(uses.firsts[use], uses.lasts[use] + 1):
            window[i, N_SLOTS - 1] = types[definitions.long_forms.lasts[definitions.used[use]]]


@driver
def surroundings_of(
    pieces: WordArrays, joined: Bytes, document_bounds: Ints, definitions: Definitions, n_types: int
) -> Surroundings:
    n = len(pieces.types)
    around = Surroundings(
        np.empty((n, N_SLOTS), np.int32),
        np.empty(n, np.int32),
        np.empty(n, np.int32),
        np.zeros(n, np.int32),
        np.zeros(n, np.int32),
        np.zeros(n, np.uint64),
    )
    _fill_windows(pieces, joined, around.window, around.situations)
    _find_first_occurrences(
        pieces.types, document_bounds, np.empty(n_types, np.int32), around.first_occurrences
    )
    _mark_forms(definitions.long_forms, int(_IN_LONG_FORM), around.long_form, around)
    _mark_forms(definitions.uses, int(_IN_SHORT_FORM), around.short_form, around)
    _show_long_forms(definitions, pieces.types, around.window)
    return around
