"""From the lines of CSV or TSV to rows of cells.

The cells are those of `csv.reader` with `strict`. That module steps through a row a character at a time, and
takes several times as long over an abstract as a search for its quotes does. A row that it would refuse is
read again as R's `write.table` and Spark save one, with a backslash before each inner quote.
"""

import re
from collections.abc import Iterator
from itertools import chain

from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import Row

MAX_ROW = 25_000_000  # characters
_MAX_ROW_LINES = 1_000_000
_LONG_LINE = 1 << 20
_ESCAPED_QUOTE, _STAND_IN = '\\"', "\ud800"  # no decoded text has a lone surrogate
_QUOTED_HEADER = re.compile(r'(?:"[^"\t\n]*"\t)+"[^"\t\n]*"\n')


def split_rows(source: Source, separator: str, width: int = 0, *, is_spaced: bool = False) -> Iterator[Row]:
    """`width` is the header's, if known. With `is_spaced`, the spaces after a separator are dropped."""
    lines = _Lines(source, separator, is_spaced)
    may_be_unquoted = separator == "\t" and not (width and _QUOTED_HEADER.match(source.opening))
    while numbered := next(lines.numbered, None):
        number, line = numbered
        if is_spaced or '"' in line:
            cells = lines.cells_of_row(number, taken := [line], lines.numbered)
            if cells is None and any(_ESCAPED_QUOTE in line for line in taken):
                cells = lines.cells_of_escaped_row(number, taken)
            if may_be_unquoted and (
                cells is None or (len(taken) > 1 and _swallows_rows(cells, taken, width))
            ):
                # Many programs quote nothing in TSV. In such a file, a quotation mark is only text.
                yield from enumerate((line.split("\t") for line in taken), number)
                yield from ((number, line.split("\t")) for number, line in lines.numbered)
                return
            if cells is None:
                advice = "double the quote, or export again"
                raise source.error(number, f"a quoted cell is cut off or has a bare quote in it; {advice}")
        else:
            cells = line.split(separator)
        if source.ends_within_line and 1 < len(cells) < width and separator != "\t":
            raise source.error(number, "the last row is cut short; export the file again")
        yield number, cells


def _has_lone_quote(text: str) -> bool:
    """Whether a quoted cell cannot go on past this text."""
    return '"' in text and '"' in text.replace('""', "")


def _swallows_rows(cells: list[str], lines: list[str], width: int) -> bool:
    """Whether what looks like a quoted cell of several lines is a run of rows, each with its own tabs."""
    return any("\t" in cell and "\n" in cell for cell in cells) and _are_rows(lines, width)


def _are_rows(lines: list[str], width: int) -> bool:
    widths = [line.rstrip("\t").count("\t") + 1 for line in lines if line.strip()]
    is_indented = not lines[0].startswith("\t") and all(line[:1] in "\t" for line in lines[1:])
    return not is_indented and 2 * sum(1 < n <= (width or n) for n in widths) > len(widths)


class _Lines:
    """A file's lines without their ends. No row is built before it is known to be within the limits."""

    def __init__(self, source: Source, separator: str, is_spaced: bool) -> None:
        self._source, self._separator = source, separator
        self._unread = chain.from_iterable(self._runs())
        self._given_back: Iterator[tuple[int, str]] = iter(())
        self.numbered: Iterator[tuple[int, str]] = self._unread
        self._is_spaced = is_spaced

    def _runs(self) -> Iterator[Iterator[tuple[int, str]]]:
        for first, lines in self._source.line_runs():
            if len(lines[0]) > _LONG_LINE:
                self._check(first, lines[:1])  # no other line of a run can be long
            yield enumerate(lines, first)

    def cells_of_escaped_row(self, number: int, taken: list[str]) -> list[str] | None:
        """Read the row again from its first line. `taken` gets the lines that it has this time."""
        self._given_back = iter([*enumerate(taken[1:], number + 1), *self._given_back])
        self.numbered = chain(self._given_back, self._unread)
        masked = [taken[0].replace(_ESCAPED_QUOTE, _STAND_IN)]
        following = ((n, line.replace(_ESCAPED_QUOTE, _STAND_IN)) for n, line in self.numbered)
        cells = self.cells_of_row(number, masked, following)
        taken[:] = [line.replace(_STAND_IN, _ESCAPED_QUOTE) for line in masked]
        return cells and [cell.replace(_STAND_IN, '"') for cell in cells]

    def cells_of_row(
        self, number: int, taken: list[str], following: Iterator[tuple[int, str]]
    ) -> list[str] | None:
        """None if its quotes are at fault. `taken` has its first line, and gets any that follow."""
        cells: list[str] = []
        text, size, next_check = taken[0], len(taken[0]), _LONG_LINE
        while True:
            if not (unclosed := self._add_cells(text, cells)):
                return cells
            if _has_lone_quote(unclosed[1:]):
                return None
            first = len(taken)
            for _, line in following:
                taken.append(line)
                if (size := size + len(line) + 1) > next_check:
                    if self._separator == "\t" and _are_rows(taken, 0):
                        return None
                    self._check(number, taken)
                    next_check = min(2 * size, MAX_ROW)
                if _has_lone_quote(line):
                    break
            else:
                return None
            text = "\n".join([unclosed, *taken[first:]])

    def _add_cells(self, text: str, cells: list[str]) -> str:
        """Returns the rest of the text from a quoted cell that is not properly closed, or ""."""
        separator, start = self._separator, 0
        while (opening := text.find('"', start)) >= 0:
            if opening > start:
                cells += self._plain_cells(text[start:opening])
                if head := cells.pop():  # the quote is only a character of this cell
                    if (start := text.find(separator, opening) + 1) == 0:
                        cells.append(head + text[opening:])
                        return ""
                    cells.append(head + text[opening : start - 1])
                    continue
            closing = first = text.find('"', opening + 1)
            while closing >= 0 and (after := text[closing + 1 : closing + 2]) == '"':
                closing = text.find('"', closing + 2)
            if closing < 0 or after not in separator:
                return text[opening:]
            cell, start = text[opening + 1 : closing], closing + 2
            cells.append(cell if closing == first else cell.replace('""', '"'))
            if not after:
                return ""
        cells += self._plain_cells(text[start:])
        return ""

    def _plain_cells(self, text: str) -> list[str]:
        cells = text.split(self._separator)
        return [cell.lstrip(" ") for cell in cells] if self._is_spaced else cells

    def _check(self, number: int, lines: list[str]) -> None:
        if sum(map(len, lines)) + len(lines) > MAX_ROW or len(lines) > _MAX_ROW_LINES:
            size = f"{MAX_ROW:,} characters or {_MAX_ROW_LINES:,} lines"
            raise self._source.error(number, f"a row has over {size}; close its quote, or split it")
        for mark, kind in ((self._separator, "separators"), ('"', "quotes")):
            self._source.check_parts(sum(line.count(mark) for line in lines), kind, number)
