"""A layer of a document or of a batch: spans of one text, stored as columns.

It is a sequence whose items are made when asked for. Code that needs speed reads the columns.
"""

# A keyword doubles the time that `zip` takes to start.
# ruff: noqa: B905

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat
from operator import index as as_index
from operator import lt
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from tagase.document.columns import (
    EVERY,
    NO_EDIT,
    Coded,
    Column,
    edit_between,
    length_of,
    rows_of,
    values_in,
)
from tagase.document.items import Abbreviation, Chunk, Entity, Sentence, Span, Token
from tagase.errors import InputError
from tagase.kernels.arrays import Ints

Item = TypeVar("Item")
_as_tuple = tuple.__new__  # skips a named tuple's Python constructor, which would triple an item's cost


class Spans(Sequence[Item], Generic[Item]):
    """Span `i` runs from `starts[i]` to `ends[i]`, and has a value in each of the named `columns`."""

    __slots__ = ("_ends", "_starts", "_text", "columns")

    item: ClassVar[Any] = Span  # its fields after `text` are columns, and other columns become attributes
    _edits: ClassVar[str | None] = None  # the column that holds an `Edit` of each span's text

    def __init__(self, text: str, starts: Ints, ends: Ints, /, **columns: Column | None) -> None:
        if len(starts) != len(ends):
            raise InputError(f"found {len(starts)} starts for {len(ends)} ends; give one of each for a span")
        self._text, self._starts, self._ends = text, np.asarray(starts, np.int32), np.asarray(ends, np.int32)
        self.columns = {name: column for name, column in columns.items() if column is not None}

    @classmethod
    def of(cls, text: str, items: Iterable[Any]) -> Self:
        """Build the layer from items, which are checked against the text and put in order."""
        items = list(items)
        further = dict.fromkeys(name for item in items for name in getattr(item, "__dict__", ()))
        values = {name: [getattr(item, name) for item in items] for name in (*cls.item._fields[3:], *further)}
        return cls.from_lists(text, *_checked_offsets(text, items), values)

    @classmethod
    def from_lists(
        cls, text: str, starts: Sequence[int], ends: Sequence[int], values: Mapping[str, Any]
    ) -> Self:
        """From offsets in any order, which the caller has checked, and a list for each column."""
        columns = dict(values)
        if not all(map(lt, starts, starts[1:])):
            spans = list(zip(starts, ends, strict=True))
            order = sorted(range(len(spans)), key=spans.__getitem__)
            starts, ends = zip(*sorted(spans), strict=True)
            columns = {name: [column[row] for row in order] for name, column in columns.items()}
        if "label" in columns:
            columns["label"] = Coded.of(columns["label"])
        if "score" in columns:
            columns["score"] = np.array(columns["score"], np.float64)
        return cls.unchecked(text, np.array(starts, np.int32), np.array(ends, np.int32), columns)

    @property
    def text(self) -> str:
        return self._text

    @property
    def starts(self) -> Ints:
        return self._starts

    @property
    def ends(self) -> Ints:
        return self._ends

    @property
    def labels(self) -> Coded:
        return self.columns["label"]  # type: ignore[return-value]

    @property
    def scores(self) -> NDArray[np.float64] | None:
        """NaN where a span has none."""
        return self.columns.get("score")  # type: ignore[return-value]

    def texts(self) -> list[str]:
        text = self._text
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def values(self, name: str) -> list[Any]:
        """A column as a list, with `None` for what is missing."""
        return values_in(self.columns[name]) if name in self.columns else [None] * len(self)

    def where(self, rows: slice | NDArray[np.bool_]) -> Self:
        columns = {name: rows_of(column, rows) for name, column in self.columns.items()}
        return self.unchecked(self._text, self._starts[rows], self._ends[rows], columns)

    def with_columns(self, columns: Mapping[str, Column]) -> Self:
        n_spans = len(self)
        for name, column in columns.items():
            if length_of(column) != n_spans:
                raise InputError(f"found {length_of(column)} values of {name} for {n_spans} spans")
        return self.unchecked(self._text, self._starts, self._ends, {**self.columns, **columns})

    def freeze(self) -> Self:
        """Make the offsets read-only, as they are in a document."""
        self._starts.setflags(write=False)
        self._ends.setflags(write=False)
        return self

    @classmethod
    def unchecked(cls, text: str, starts: Ints, ends: Ints, columns: dict[str, Column]) -> Self:
        new = object.__new__(cls)
        new._text, new._starts, new._ends, new.columns = text, starts, ends, columns
        return new

    def _items(self, rows: slice) -> list[Item]:
        text, starts, ends = self._text, self._starts[rows].tolist(), self._ends[rows].tolist()
        texts = [text[start:end] for start, end in zip(starts, ends)]
        fields = _defaults_of(self.item).copy()
        further: dict[str, Any] = {}
        for name, column in self.columns.items():
            values = _lemmas(texts, column, rows) if name == self._edits else values_in(column, rows)
            (fields if name in fields else further)[name] = values
        items = [*map(_as_tuple, repeat(self.item), zip(starts, ends, texts, *fields.values()))]
        for name in further:
            any(map(setattr, items, repeat(name), further[name]))
        return items

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items(EVERY))

    def __reversed__(self) -> Iterator[Item]:
        return reversed(self._items(EVERY))

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        """An index builds one item, and a slice is a view. One with a step is a list."""
        if isinstance(index, slice):
            return self.where(index) if index.step in (None, 1) else self._items(EVERY)[index]
        row = range(len(self))[index]
        return self._items(slice(row, row + 1))[0]

    def __add__(self, other: Iterable[Item]) -> list[Item]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Item]) -> list[Item]:
        return [*other, *self]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Spans | list | tuple):
            return False
        mine, theirs = list(self), list(other)
        return mine == theirs and list(map(_further, mine)) == list(map(_further, theirs))

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        columns = {n: c.compact() if isinstance(c, Coded) else c for n, c in self.columns.items()}
        return self.unchecked, (self._text, self._starts, self._ends, columns)


@cache
def _defaults_of(item: Any) -> dict[str, Iterable[Any]]:
    """For each field after `text`, its value without end."""
    return {name: repeat(item._field_defaults.get(name)) for name in item._fields[3:]}


def _further(item: object) -> dict[str, Any]:
    return {name: value for name, value in getattr(item, "__dict__", {}).items() if value is not None}


def _checked_offsets(text: str, spans: Sequence[Sequence[Any]]) -> tuple[list[int], list[int]]:
    for span in spans:
        if not 0 <= span[0] < span[1] <= len(text):
            raise InputError(f"span {span[0]}-{span[1]} is empty or outside a text of {len(text)} characters")
    return [as_index(span[0]) for span in spans], [as_index(span[1]) for span in spans]


class Chunks(Spans[Chunk]):
    __slots__ = ()
    item = Chunk


class Entities(Spans[Entity]):
    """Mentions in order of offset. Those from a corpus may overlap."""

    __slots__ = ()
    item = Entity


class Tokens(Spans[Token]):
    """Tokens in order, without overlap. The column `lemma` holds the `Edit` of each word."""

    __slots__ = ()
    item, _edits = Token, "lemma"

    @classmethod
    def of(  # type: ignore[override]
        cls,
        text: str,
        offsets: Sequence[Sequence[Any]],
        pos: Iterable[str | None] | None = None,
        lemmas: Iterable[str | None] | None = None,
    ) -> Self:
        """Build the layer from `(start, end)` pairs, with a tag and a lemma for each if given."""
        tokens = cls(text, *np.array(_checked_offsets(text, offsets), np.int32))
        if (tokens.starts[1:] < tokens.ends[:-1]).any():
            raise InputError("tokens overlap or are out of order; sort them by offset")
        if pos is not None:
            tokens = tokens.with_columns({"pos": Coded.of(pos)})
        if lemmas is not None:
            pairs = zip(tokens.texts(), lemmas, strict=True)
            tokens.columns["lemma"] = Coded.of(None if to is None else edit_between(w, to) for w, to in pairs)
        return tokens

    @property
    def pos(self) -> Coded | None:
        return self.columns.get("pos")  # type: ignore[return-value]

    @property
    def edits(self) -> Coded | None:
        return self.columns.get("lemma")  # type: ignore[return-value]

    def values(self, name: str) -> list[Any]:
        if name == "lemma" and self.edits:
            return _lemmas(self.texts(), self.edits, EVERY)
        return super().values(name)


def _lemmas(words: list[str], column: Any, rows: slice) -> list[Any]:
    codes, edits = column
    unchanged = 0 if edits and edits[0] == NO_EDIT else -1  # as a tagger numbers them
    return [
        word if code == unchanged else (edit := edits[code]) and word[: max(len(word) - edit[0], 0)] + edit[1]
        for word, code in zip(words, codes[rows].tolist())
    ]


class Sentences(Spans[Sentence]):
    """Sentence `i` holds `tokens[bounds[i]:bounds[i + 1]]`, and none is empty."""

    __slots__ = ("_bounds", "_tokens")
    item = Sentence

    def __init__(self, tokens: Tokens, bounds: Ints) -> None:
        self._text, self._tokens, self._bounds, self.columns = tokens._text, tokens, bounds, {}

    @classmethod
    def of(cls, tokens: Tokens, lengths: Iterable[int]) -> Self:  # type: ignore[override]
        """Build the layer from the number of tokens in each sentence."""
        bounds = np.cumsum([0, *filter(None, lengths)], dtype=np.int32)
        if bounds[-1] != len(tokens) or (np.diff(bounds) < 0).any():
            raise InputError(f"the sentences hold {bounds[-1]} tokens, but there are {len(tokens)}")
        return cls(tokens, bounds)

    @property
    def tokens(self) -> Tokens:
        return self._tokens

    @property
    def bounds(self) -> Ints:
        return self._bounds

    @property
    def starts(self) -> Ints:
        return _read_only(self._tokens.starts.take(self._bounds[:-1]))

    @property
    def ends(self) -> Ints:
        return _read_only(self._tokens.ends.take(self._bounds[1:] - 1))

    def where(self, rows: slice | NDArray[np.bool_]) -> Self:
        if not isinstance(rows, slice):
            raise TypeError("sentences can only be sliced")
        first, stop, _ = rows.indices(len(self))
        bounds = self._bounds[first : max(first, stop) + 1]
        return type(self)(self._tokens.where(slice(bounds[0], bounds[-1])), bounds - bounds[0])

    def freeze(self) -> Self:
        self._tokens.freeze()
        self._bounds.setflags(write=False)
        return self

    def _items(self, rows: slice) -> list[Sentence]:
        first, stop, _ = rows.indices(len(self))
        items = []
        for begin, end in pairwise(self._bounds[first : stop + 1].tolist()):
            tokens = self._tokens.where(slice(begin, end))
            start, end = tokens.starts.item(0), tokens.ends.item(-1)
            items.append(_as_tuple(Sentence, (start, end, self._text[start:end], tokens)))
        return items

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._tokens, self._bounds)


def _read_only(offsets: Ints) -> Ints:
    offsets.setflags(write=False)
    return offsets


class Pairs(Spans[Any]):
    """Pairs of spans. Each row of `offsets` is the first span's start and end, then the second's."""

    __slots__ = ("_offsets",)
    item = Abbreviation  # its fields name the two spans

    def __init__(self, text: str, offsets: Ints) -> None:
        self._text, self._offsets, self.columns = text, np.asarray(offsets, np.int32), {}

    @classmethod
    def of(cls, text: str, items: Iterable[Any]) -> Self:
        pairs = sorted(items, key=lambda pair: pair[0][:2])
        first, second = (_checked_offsets(text, [pair[place] for pair in pairs]) for place in range(2))
        return cls(text, np.array([*first, *second], np.int32).T.copy())

    @property
    def offsets(self) -> Ints:
        return self._offsets

    @property
    def starts(self) -> Ints:
        return self._offsets[:, 0]

    @property
    def ends(self) -> Ints:
        return self._offsets[:, 1]

    def where(self, rows: slice | NDArray[np.bool_]) -> Self:
        return type(self)(self._text, self._offsets[rows])

    def freeze(self) -> Self:
        self._offsets.setflags(write=False)
        return self

    def _items(self, rows: slice) -> list[Any]:
        text = self._text
        return [
            self.item(_as_tuple(Span, (a, b, text[a:b])), _as_tuple(Span, (c, d, text[c:d])))
            for a, b, c, d in self._offsets[rows].tolist()
        ]

    def __len__(self) -> int:
        return len(self._offsets)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text, self._offsets)
