"""Names the columns of a table that hold text and are not read, however far down their text starts."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from tagase.formats.streams.source import Source
from tagase.formats.tables.headers import (
    Header,
    is_prose,
    may_hold_prose,
    other_columns,
    shows_text,
    unread_reason,
)

_HELD_CELLS = 1024


class UnreadColumns:
    """While there are `positions`, `watch` must see each row. Call `report` after the last."""

    def __init__(self, source: Source, line: int, header: Header) -> None:
        self._source, self._line, self._header = source, line, header
        self._held: list[Any] = []
        self.positions: list[int] = []

    def start(self, first_rows: Sequence[Sequence[Any]]) -> None:
        self.positions = other_columns(self._header)
        self._name([place for place in self.positions if shows_text(self._header, place, first_rows)])

    def watch(self, cells: Sequence[Any]) -> None:
        self._held += self._cells_of(cells)
        if len(self._held) > _HELD_CELLS:
            self.report()

    def report(self) -> None:
        """Many cells are searched at once, since a search of each would slow the reading."""
        held, self._held, step = self._held, [], len(self.positions)
        if may_hold_prose(held):
            self._name([place for n, place in enumerate(self.positions) if any(map(is_prose, held[n::step]))])

    def _name(self, found: list[int]) -> None:
        for position in found:
            self._source.set_aside(self._line, unread_reason(self._header, position), unit="column")
        self.positions = left = [position for position in self.positions if position not in found]
        if left:  # given one position, `itemgetter` would return a bare cell
            self._cells_of = itemgetter(*left) if left[1:] else itemgetter(slice(left[0], left[0] + 1))
