"""From the rows of a table to documents, whatever kind of file they come from."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from tagase.document import Document
from tagase.errors import InputError
from tagase.formats.markup import without_escaped_markup
from tagase.formats.options import NamedColumns
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import Row, cell_text, filled_rows, is_blank
from tagase.formats.tables.columns import TableColumns
from tagase.formats.tables.headers import Header, find_header, is_mention_table, is_prose
from tagase.formats.tables.layout import Layout
from tagase.formats.tables.separators import SAMPLE_ROWS
from tagase.formats.tally import MENTION_TABLE

_LONGEST_HEADING = 40
_RULE = re.compile(r"[-:=\s]*")
_log = logging.getLogger("tagase")


def table_documents(source: Source, rows: Iterable[Row], named: NamedColumns) -> Iterator[Document]:
    """A document for each row below the header."""
    rows = filled_rows(rows)
    if first_rows := list(islice(rows, SAMPLE_ROWS)):
        header = find_header(source, first_rows, named)
        yield from row_documents(source, header, chain(first_rows, rows), named)


def row_documents(
    source: Source, header: Header, rows: Iterator[Row], named: NamedColumns, stem: str = ""
) -> Iterator[Document]:
    """`rows` are those that are not empty, from the top. Tables joined end to end are read as one."""
    for line, _ in islice(rows, header.position):
        source.set_aside(line, "above the header", unit="line")
    line, _ = next(rows)
    if is_mention_table(header) and (source.in_folder or not named.text_column):
        if not source.in_folder:
            advice = "to read it anyway, use --text-column"
            raise source.error(None, f"this is a table of mentions, not of documents; {advice}")
        source.set_aside(None, MENTION_TABLE, unit="file")
        return
    sample = list(islice(rows, SAMPLE_ROWS))
    table, stem, count = Layout(source, line, header, named, sample), stem or source.stem, 0
    id = None
    for line, cells in chain(sample, rows):
        text = cells[table.text_position] if (fits := len(cells) == table.width) else ""
        if isinstance(text, str) and len(text) < _LONGEST_HEADING and (later := table.header_in(cells)):
            if later is not table.header:
                table.unread.report()
                table = Layout(source, line, later, named, [])
            continue
        if not fits:
            if _is_no_row(cells, table, id):
                _refuse_or_set_aside(source, line, cells)
                continue
            cells = _fitted(source, line, list(cells), table.keys)
        try:
            if not count and _continues_header(cells, table.columns):
                source.set_aside(line, "no text or id, so part of the header", unit="line")
                continue
            id, metadata = table.columns.identified(cells)
            parts = table.columns.parts(cells)
        except InputError as error:
            raise source.error(line, str(error)) from None
        if table.unread.positions:
            table.unread.watch(cells)
        if table.has_markup:
            parts = [(name, without_escaped_markup(text)) for name, text in parts]
        count += 1
        yield Document.from_sections(parts, id or f"{stem}-{count}", metadata=metadata)
    table.unread.report()
    if not count:
        _log.warning("%s: the table has a header but no rows", source.name)


def _is_no_row(cells: Sequence[Any], table: Layout, id_above: str | None) -> bool:
    """Whether a short line opens with words, where the rows open with an id."""
    is_below_id = id_above is not None and " " not in id_above and 0 in table.columns.ids
    has_words = " " in str(cells[0]).strip() and (len(cells) == 1 or is_prose(cells[0]))
    return is_below_id and has_words and len(cells) < table.width


def _refuse_or_set_aside(source: Source, line: int, cells: Sequence[Any]) -> None:
    if is_prose(cells[0]):
        problem = "cannot tell whether this short line is the rest of the row above"
        raise source.error(line, f"{problem}; put quotes around a cell with a line break, or remove the line")
    source.set_aside(line, "a note among the rows", unit="line")


def _continues_header(cells: Sequence[Any], columns: TableColumns) -> bool:
    """Whether this is a row of units, or the rule under a Markdown table's header."""
    ids_and_texts = [
        *(cell_text(cells[place]) for place in columns.ids),
        *dict(columns.parts(cells)).values(),
    ]
    filled = [str(cell) for cell in cells if not is_blank(cell)]
    return (
        all(map(_RULE.fullmatch, ids_and_texts))
        and bool(filled)
        and not any(cell[0].isdigit() for cell in filled)
    )


def _fitted(source: Source, line: int, cells: list[Any], keys: list[str]) -> list[Any]:
    """The row with one cell for each column."""
    surplus = len(cells) - len(keys)
    if all(map(is_blank, cells[len(keys) :])):
        return cells[: len(keys)] + [""] * -surplus
    if keys[-1] == "eid" and str(cells[-1]).startswith("2-s2.0-"):
        # Scopus gives some rows more funding texts than its header has columns for.
        funding = [position + 1 for position, key in enumerate(keys) if key.startswith("fundingtext")]
        cut = max(funding, default=len(keys) - 1)
        return cells[:cut] + cells[cut + surplus :]
    raise source.error(
        line,
        f"found {len(cells)} cells under a header of {len(keys)}; put quotes around text with separators",
    )
