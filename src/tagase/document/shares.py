"""A document's share of a batch's layers.

Making each document's arrays at once would cost a fifth of its tagging, and many are never read. Yet a
document must keep no batch alive. So it gets a copy of its rows as bytes, and unpacks a layer on first use.
A document that is alone in its batch needs no copy.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate, pairwise, repeat
from operator import iadd
from typing import Any

import numpy as np

from tagase.document.columns import Coded, Column
from tagase.document.layers import Pairs, Sentences, Tokens
from tagase.kernels.arrays import Ints

Share = tuple[Any, ...]  # what its offsets count from, then its part of each array or list
_OFFSET = np.dtype(np.int32)


class Packed:
    """Stands in a document for a layer whose parts begin at `share[place]`. A batch's documents share it."""

    __slots__ = ("_kind", "_place", "columns")

    def __init__(self, kind: Any, place: int, columns: Mapping[str, Column]) -> None:
        self._kind, self._place = kind, place
        self.columns = columns  # as patterns: they give each part's type and coded values

    def unpack(self, document: Any, share: Share) -> Any:
        kind, origin, place = self._kind, share[0], self._place
        if kind is Sentences:
            bounds = _array(share[place], _OFFSET)
            return Sentences(document.tokens, bounds - bounds[0]).freeze()
        if kind is Pairs:
            return Pairs(document.text, _offsets(share[place], origin).reshape(-1, 4))
        starts, ends, columns = _offsets(share[place], origin), _offsets(share[place + 1], origin), {}
        for part, (name, pattern) in enumerate(self.columns.items(), place + 2):
            columns[name] = _like(pattern, share[part])
        return kind.unchecked(document.text, starts, ends, columns)

    def length_in(self, share: Share) -> int:
        """The number of the layer's spans or pairs."""
        part = share[self._place]
        size: int = len(part) // _OFFSET.itemsize if type(part) is bytes else part.size
        return size - 1 if self._kind is Sentences else size // 4 if self._kind is Pairs else size

    def unpack_together(self, shares: Sequence[Share]) -> Any:
        """The layers of several documents of one batch as one, whose offsets still count in each document."""
        kind, place = self._kind, self._place
        if kind is Sentences:
            return _sentences_together(shares)
        first = np.frombuffer(_joined(shares, place), _OFFSET)
        if kind is Pairs:
            return Pairs("", first.reshape(-1, 4))
        patterns = enumerate(self.columns.items(), place + 2)
        columns = {name: _like(pattern, _joined(shares, part)) for part, (name, pattern) in patterns}
        return kind.unchecked("", first, np.frombuffer(_joined(shares, place + 1), _OFFSET), columns)


def _joined(shares: Sequence[Share], place: int) -> Any:
    parts = [share[place] for share in shares]
    return b"".join(parts) if type(parts[0]) is bytes else reduce(iadd, parts, [])


def _sentences_together(shares: Sequence[Share]) -> Sentences:
    # Each document's bounds have an end of their own, and the step from it to the next one's start is none.
    steps = np.diff(np.frombuffer(_joined(shares, 1), _OFFSET), prepend=0)
    firsts = [*accumulate([len(share[1]) // _OFFSET.itemsize for share in shares[:-1]])]
    steps[0] = 0
    return Sentences(_TOKENS.unpack_together(shares), np.delete(steps, firsts).cumsum(dtype=_OFFSET))


def _array(part: Any, dtype: Any) -> Any:
    return np.frombuffer(part, dtype) if type(part) is bytes else part


def _offsets(part: Any, origin: int) -> Any:
    """Read-only, as an array of bytes is anyway."""
    if type(part) is bytes:
        return np.frombuffer(part, _OFFSET)
    offsets = part - origin
    offsets.setflags(write=False)
    return offsets


def _like(pattern: Any, part: Any) -> Any:
    if type(pattern) is Coded:
        return tuple.__new__(Coded, (_array(part, pattern[0].dtype), pattern[1]))
    return part if type(pattern) is list else _array(part, pattern.dtype)


_TOKENS = Packed(Tokens, 2, {})  # their offsets alone
_NO_ROWS = slice(0)


def packed(
    origins: Ints, sentences: Ints, layers: Mapping[str, Any]
) -> tuple[dict[str, Packed], list[Share]]:
    """The stand-ins for the `layers` of documents that begin at `origins` in one text, and each one's share.

    `sentences` are bounds in the layer `tokens`, which comes first.
    """
    is_alone = len(origins) == 2
    stand_ins, parts = {"sentences": Packed(Sentences, 1, {})}, [sentences]
    for name, layer in layers.items():
        own: list[Any] = [layer.offsets] if type(layer) is Pairs else [layer.starts, layer.ends]
        columns = layer.columns
        values = [one.codes if type(one) is Coded else one for one in columns.values()]
        if not is_alone:
            bounds = layer.starts.searchsorted(origins)
            shifts = origins[:-1].repeat(np.diff(bounds))
            own = [_cut((offsets.T - shifts).T, bounds) for offsets in own]
            values = [_cut(column, bounds) for column in values]
            columns = {key: _pattern_of(column) for key, column in columns.items()}
        stand_ins[name] = Packed(type(layer), 1 + len(parts), columns)
        parts += own + values
    if is_alone:
        return stand_ins, [(origins[0], *parts)]
    first_tokens = layers["tokens"].starts.searchsorted(origins).astype(np.int32)
    edges = pairwise(sentences.searchsorted(first_tokens).tolist())
    own_sentences = [sentences[first : stop + 1].tobytes() for first, stop in edges]
    return stand_ins, list(zip(repeat(0), own_sentences, *parts[1:], strict=False))


def _pattern_of(column: Column) -> Column:
    """The column without its rows."""
    if isinstance(column, Coded):
        return Coded(column.codes[_NO_ROWS].copy(), column.values)
    return column[_NO_ROWS].copy()


def _cut(column: Any, bounds: Any) -> list[Any]:
    """The rows between each two `bounds`: of a list as lists, and of an array as bytes."""
    if type(column) is not list:
        column, bounds = column.tobytes(), bounds * (column.itemsize * math.prod(column.shape[1:]))
    return [column[start:stop] for start, stop in pairwise(bounds.tolist())]
