"""A document's share of a batch's layers.

Making each document's arrays at once would cost a fifth of its tagging, and many are never read. Yet a
document must keep no batch alive. So it gets a copy of its rows as bytes, and unpacks a layer on first use.
A document that is alone in its batch needs no copy.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from itertools import accumulate, pairwise, starmap
from operator import iadd
from typing import Any

import numpy as np

from tagase.document.columns import Coded, Column
from tagase.document.layers import Pairs, Sentences, Tokens
from tagase.kernels.arrays import Ints

Share = tuple[Any, ...]  # its part of each array, as bytes, or of each list
_OFFSET = np.dtype(np.int32)
_array, _as_tuple = np.frombuffer, tuple.__new__


class Unshifted:
    """Stands in a document for the layer of a batch that has no other, and in which it begins at `origin`."""

    __slots__ = ("_layer", "_origin", "columns")

    def __init__(self, layer: Any, origin: int) -> None:
        self._layer, self._origin, self.columns = layer, origin, layer.columns

    def unpack(self, document: Any, _: Share) -> Any:
        layer, origin = self._layer, self._origin
        if type(layer) is Sentences:
            return Sentences(document.tokens, layer.bounds).freeze()
        if type(layer) is Pairs:
            return Pairs(document.text, layer.offsets - origin).freeze()
        starts, ends = layer.starts - origin, layer.ends - origin
        return layer.unchecked(document.text, starts, ends, {**self.columns}).freeze()

    def length_in(self, _: Share) -> int:
        return len(self._layer)


class Packed:
    """Stands in a document for a layer whose parts begin at `share[place]`. A batch's documents share it."""

    __slots__ = ("_kind", "_layout", "_place", "columns")

    def __init__(self, kind: Any, place: int, columns: Mapping[str, Column]) -> None:
        self._kind, self._place, self.columns = kind, place, dict.fromkeys(columns)
        self._layout = [(place, name, *_type_of(columns[name])) for place, name in enumerate(columns, 2)]

    def unpack(self, document: Any, share: Share) -> Any:
        if self._kind is Sentences:
            bounds = np.frombuffer(share[self._place], _OFFSET)
            return Sentences(document.tokens, bounds - bounds[0]).freeze()
        return self._layer_of(document.text, share, self._place)

    def length_in(self, share: Share) -> int:
        """The number of the layer's spans or pairs."""
        size = len(share[self._place]) // _OFFSET.itemsize
        return size - 1 if self._kind is Sentences else size // 4 if self._kind is Pairs else size

    def unpack_together(self, shares: Sequence[Share]) -> Any:
        """The layers of several documents of one batch as one, whose offsets still count in each document."""
        if self._kind is Sentences:
            return _sentences_together(shares)
        stop = self._place + (1 if self._kind is Pairs else 2 + len(self.columns))
        return self._layer_of("", [_joined(shares, place) for place in range(self._place, stop)], 0)

    def _layer_of(self, text: str, parts: Sequence[Any], first: int) -> Any:
        """Its offsets are read-only, as any array of bytes is."""
        starts, columns = _array(parts[first], _OFFSET), {}
        if self._kind is Pairs:
            return Pairs(text, starts.reshape(-1, 4))
        for place, name, dtype, values in self._layout:
            column = parts[first + place] if dtype is None else _array(parts[first + place], dtype)
            columns[name] = column if values is None else _as_tuple(Coded, (column, values))
        return self._kind.unchecked(text, starts, _array(parts[first + 1], _OFFSET), columns)


def _type_of(column: Column) -> tuple[Any, Any]:
    """The dtype of its part, unless that is a list, and its values if it is coded."""
    if isinstance(column, Coded):
        return column.codes.dtype, column.values
    return None if isinstance(column, list) else column.dtype, None


STAND_INS = Packed, Unshifted
_TOKENS = Packed(Tokens, 1, {})  # their offsets alone


def _joined(shares: Sequence[Share], place: int) -> Any:
    parts = [share[place] for share in shares]
    return b"".join(parts) if type(parts[0]) is bytes else reduce(iadd, parts, [])


def _sentences_together(shares: Sequence[Share]) -> Sentences:
    # Each document's bounds have an end of their own, and the step from it to the next one's start is none.
    steps = np.diff(np.frombuffer(_joined(shares, 0), _OFFSET), prepend=0)
    firsts = [*accumulate([len(share[0]) // _OFFSET.itemsize for share in shares[:-1]])]
    steps[0] = 0
    return Sentences(_TOKENS.unpack_together(shares), np.delete(steps, firsts).cumsum(dtype=_OFFSET))


def packed(origins: Ints, layers: Mapping[str, Any]) -> tuple[dict[str, Packed], list[Share]]:
    """The stand-ins for the `layers` of documents that begin at `origins` in one text, and each one's share.

    The first two layers are `sentences` and `tokens`.
    """
    stand_ins, parts = {}, list[list[Any]]()
    for name, layer in layers.items():
        stand_ins[name] = Packed(type(layer), len(parts), layer.columns)
        parts += [_cut_sentences(layer, origins)] if type(layer) is Sentences else _cut_layer(layer, origins)
    return stand_ins, list(zip(*parts, strict=True))


def _cut_sentences(sentences: Sentences, origins: Ints) -> list[bytes]:
    first_tokens = sentences.tokens.starts.searchsorted(origins).astype(np.int32)
    edges = pairwise(sentences.bounds.searchsorted(first_tokens).tolist())
    return [sentences.bounds[first : stop + 1].tobytes() for first, stop in edges]


def _cut_layer(layer: Any, origins: Ints) -> list[list[Any]]:
    bounds = layer.starts.searchsorted(origins)
    shifts = origins[:-1].repeat(np.diff(bounds))
    offsets = [layer.offsets] if type(layer) is Pairs else [layer.starts, layer.ends]
    columns = [one.codes if type(one) is Coded else one for one in layer.columns.values()]
    slices = cache(lambda row_size: [*starmap(slice, pairwise((bounds * row_size).tolist()))])
    return [_cut(part, slices) for part in (*((one.T - shifts).T for one in offsets), *columns)]


def _cut(column: Any, slices: Callable[[int], list[slice]]) -> list[Any]:
    """Each document's rows: of a list as a list, and of an array as bytes."""
    if type(column) is list:
        return [column[rows] for rows in slices(1)]
    content = column.tobytes()
    return [content[rows] for rows in slices(column.itemsize * math.prod(column.shape[1:]))]
