"""A column has one value for each span of a layer: names as `Coded`, numbers as an array, or a list."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from itertools import compress, count
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Ints

# How a word becomes its lemma: drop this many characters from the end, then add this ending.
Edit = tuple[int, str]
NO_EDIT: Edit = (0, "")
EVERY = slice(None)
_MANY_VALUES = 1000  # such as all of a model's identifiers, too many to go through for one document


def edit_between(word: str, lemma: str) -> Edit:
    if word.startswith(lemma):
        return len(word) - len(lemma), ""
    shared, most = 0, len(word)
    while shared < most and word[shared] == lemma[shared]:
        shared += 1
    return len(word) - shared, lemma[shared:]


class Coded(NamedTuple):
    """A column with few distinct values: item `i` is `values[codes[i]]`."""

    codes: Ints
    values: Sequence[Any]

    @classmethod
    def of(cls, items: Iterable[Hashable]) -> "Coded":
        code_of: dict[Hashable, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(code_of.__getitem__, items), np.int32), tuple(code_of))

    def tolist(self) -> list[Any]:
        return values_in(self)

    def compact(self) -> "Coded":
        """The same column without the values that it does not use."""
        used = Coded.of(self.codes.tolist())
        return Coded(used.codes, tuple([self.values[code] for code in used.values]))


Column = Coded | NDArray[Any] | list[Any]


def length_of(column: Column) -> int:
    return len(column.codes if isinstance(column, Coded) else column)


def values_in(column: Column, rows: slice = EVERY) -> list[Any]:
    """A missing value is `None`, which an array of floats stores as NaN."""
    if isinstance(column, Coded):
        values = column.values
        return [values[code] for code in column.codes[rows].tolist()]
    if isinstance(column, list):
        return column[rows]
    numbers: list[Any] = column[rows].tolist()
    if (total := sum(numbers) if column.dtype.kind == "f" else 0) == total:  # one NaN would spoil the sum
        return numbers
    return [number if number == number else None for number in numbers]


def rows_of(column: Column, rows: slice | NDArray[np.bool_]) -> Column:
    """For a slice, arrays are views."""
    if isinstance(column, Coded):
        return Coded(column.codes[rows], column.values)
    if isinstance(column, list) and not isinstance(rows, slice):
        return list(compress(column, rows.tolist()))
    return column[rows]  # type: ignore[index]


def joined(columns: Sequence[Column | None], lengths: Sequence[int]) -> Column:
    """Columns end to end, each with its length. One that is absent is filled with missing values."""
    kinds = {type(column) for column in columns if column is not None}
    pairs = list(zip(columns, lengths, strict=True))
    if kinds == {np.ndarray}:
        return np.concatenate([np.full(n, np.nan) if column is None else column for column, n in pairs])
    if kinds <= {Coded}:
        return joined_coded(columns, lengths)  # type: ignore[arg-type]
    return reduce(iadd, ([None] * n if column is None else values_in(column) for column, n in pairs), [])


def joined_coded(columns: Sequence[Coded | None], lengths: Sequence[int]) -> Coded:
    """Like `joined`. A tagger's documents share one list of values, and then no code has to change."""
    only_none = (None,)
    filled = [
        column or Coded(np.zeros(length, np.int32), only_none)
        for column, length in zip(columns, lengths, strict=True)
    ]
    if len({id(column.values) for column in filled}) == 1:
        return Coded(np.concatenate([column.codes for column in filled]), filled[0].values)
    filled = [column.compact() if len(column.values) > _MANY_VALUES else column for column in filled]
    codes = np.concatenate([np.zeros(0, np.int32), *(column.codes for column in filled)])
    lists = {id(column.values): column.values for column in filled}
    shifts = dict(zip(lists, np.cumsum([0, *map(len, lists.values())]).tolist(), strict=False))
    distinct = Coded.of(value for values in lists.values() for value in values)
    shifted = codes + np.repeat(np.array([shifts[id(one.values)] for one in filled], np.int32), lengths)
    return Coded(distinct.codes.take(shifted), distinct.values)
