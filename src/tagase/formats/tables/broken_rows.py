"""Puts together the rows of CSV or TSV that a line break without quotes has cut in pieces."""

import re
from collections.abc import Callable, Iterator, Sequence

from tagase.errors import InputError
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import MISSING, Row
from tagase.formats.tables.headers import is_prose
from tagase.formats.tables.layout import Layout

_ID = re.compile(r"(?=\D*\d)\S*\w")
_REMEDY = "put quotes around a cell that has a line break"


def whole_rows(source: Source, rows: Iterator[Row], layout: Callable[[], Layout]) -> Iterator[Row]:
    """`rows` are below the header. `layout` gives that of the row which was yielded last."""
    if (held := next(rows, None)) is None:
        return
    width, pieces = layout().width, _Pieces(source)
    below = pieces.rows
    while True:
        try:
            for row in rows:
                if len(row[1]) != width or below:
                    break
                yield held
                held = row
            else:
                break
        except InputError:
            yield held  # the fault is in a later row
            raise
        width = max((table := layout()).width, len(row[1]))  # some exports end each row with a separator
        if not pieces.takes(row, held[1], table):
            yield pieces.joined(held, table, is_last=bool(table.header_in(row[1]))) if below else held
            held = row
    yield pieces.joined(held, layout(), is_last=True) if below else held


class _Pieces:
    """The lines below a row that are no rows themselves."""

    def __init__(self, source: Source) -> None:
        self._source, self._has_joined, self._n_added = source, False, 0
        self.rows: list[Row] = []

    def takes(self, row: Row, above: Sequence[str], table: Layout) -> bool:
        line, cells = row
        n_joined = len(above) + self._n_added + len(cells) - 1
        if len(cells) >= table.width or (len(cells) > 1 and n_joined > table.width):
            return False
        if table.header_in(cells) or table.header_in(above):
            return False
        first, is_whole = cells[0].strip(), n_joined == table.width
        if 0 in table.columns.sections.values():
            is_piece = False  # any piece of a text looks like a row whose empty cells were trimmed
        elif len(cells) == 1:
            is_piece = not _ID.fullmatch(first)
        else:
            is_piece = (is_whole or is_prose(first)) and _differs(first, above[0].strip())
        if is_piece:
            self.rows.append(row)
            self._n_added += len(cells) - 1
        elif (is_whole or len(cells) == 1) and (" " in first or not first):
            self._source.warn_once(line, f"read this short line as a row; if it is none, {_REMEDY}")
        return is_piece

    def joined(self, row: Row, table: Layout, *, is_last: bool) -> Row:
        """The row with its pieces. Below a table's last row, a line may as well be a note."""
        pieces, adds_cells = self.rows[:], self._n_added > 0
        (line, cells), first_line = row, pieces[0][0]
        self.rows.clear()
        self._n_added = 0
        has_prose = any(is_prose(piece[0]) for _, piece in pieces)
        may_be_note = is_last and not adds_cells and not self._has_joined
        if may_be_note and not has_prose:
            self._source.set_aside(first_line, "below the last row", len(pieces), unit="line")
            return row
        parts, last_line = [[cell] for cell in cells], line + sum(cell.count("\n") for cell in cells)
        for number, piece in pieces:
            parts[-1] += ["\n" * max(number - last_line, 1), piece[0]]
            parts += [[cell] for cell in piece[1:]]
            last_line = number
        breaks_text = len(cells) - 1 in table.columns.sections.values() or " " in cells[-1].strip()
        if may_be_note or not (has_prose and breaks_text and len(parts) == table.width):
            problem = "cannot tell whether this short line is the rest of the row above"
            raise self._source.error(first_line, f"{problem}; {_REMEDY}, or remove the line")
        self._has_joined = True
        self._source.warn_once(first_line, "read this line, and any like it, as the rest of the cell above")
        return line, list(map("".join, parts))


def _differs(cell: str, above: str) -> bool:
    """Whether this cannot stand in one column with the cell above, as words cannot with an id."""
    if _ID.fullmatch(above):
        return not cell or not (_ID.fullmatch(cell) or cell in MISSING)
    return is_prose(cell)
