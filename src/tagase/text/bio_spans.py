"""From tags such as B-gene to spans of tokens. `document.bio` says what the tags mean."""

import numpy as np

from tagase.document.bio import TagMeanings, TokenSpans, meanings_of
from tagase.document.columns import Coded
from tagase.kernels.arrays import Ints
from tagase.kernels.indexing import take
from tagase.kernels.jit import driver, kernel


@kernel
def _find_spans(meanings: TagMeanings, tags: Ints, bounds: Ints, strict: bool, found: Ints) -> int:
    """List the spans in `found: int32[3, n_tokens]`, as first token, last token and label, and count them.

    A token continues a span if it has the same label, unless it begins one or the last token closed it.
    """
    n_spans = 0
    for sentence in range(len(bounds) - 1):
        open_label, is_kept = np.int32(-1), False
        for i in range(bounds[sentence], bounds[sentence + 1]):
            tag = tags[i]
            label, begins = meanings.label[tag], meanings.begins[tag] != 0
            is_first = (label != open_label) | begins
            is_kept = (label >= 0) & ((is_first & (begins | (not strict))) | ((not is_first) & is_kept))
            # Every token writes, so that no branch is guessed: one outside a span, to the next free row.
            found[0, n_spans], found[2, n_spans] = i, label
            n_spans += is_first & is_kept
            found[1, n_spans - is_kept] = i
            open_label = np.int32(-1) if meanings.closes[tag] else label
    return n_spans


@driver
def _spans_of(meanings: TagMeanings, tags: Ints, bounds: Ints, strict: bool) -> tuple[Ints, Ints, Ints]:
    found = np.empty((3, len(tags)), np.int32)
    n_spans = _find_spans(meanings, tags, bounds, strict, found)
    return found[0][:n_spans], found[1][:n_spans], found[2][:n_spans]


@driver
def offsets_of_spans(
    meanings: TagMeanings, tags: Ints, bounds: Ints, starts: Ints, ends: Ints
) -> tuple[Ints, Ints, Ints]:
    """The start, end and label of each span that `tags` mark on the tokens from `starts` to `ends`."""
    firsts, lasts, labels = _spans_of(meanings, tags, bounds, np.bool_(False))  # type: ignore[arg-type]
    return take(starts, firsts), take(ends, lasts), labels


def decode(tags: Coded, bounds: Ints, *, strict: bool = False) -> TokenSpans:
    """The spans that a column of tags marks, in any scheme.

    As in conlleval, an I tag that continues nothing opens a span. With `strict`, that span is dropped.
    """
    names, meanings = meanings_of(tuple(tags.values))
    firsts, lasts, labels = _spans_of(meanings, tags.codes.astype(np.int32), bounds.astype(np.int32), strict)
    return TokenSpans(firsts, lasts, Coded(labels, names))
