"""Finds a table's header, and tells the user what the table holds that is not read."""

import logging
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import Row, is_blank
from tagase.formats.tables.columns import TableColumns, column_key, find_columns

MAX_NAME = 200
_FIELDS_OF_A_RECORD = frozenset(
    ["abstract", "authornames", "authors", "source", "medlinepmid", "pmid", "doi"]
)
_HEADING_OF_TEXT = re.compile("title|abstract|text|body|summary|description")
# Columns about an article, which are wordy but not its text. Web of Science's tags are such too.
_HEADING_OF_CITATION = re.compile(
    "funding|(?!.*(?:abstract|text|body|summary|description)$).*(?:"
    "author|affiliat|address|editor|publish|journal|source|book|series|conference|meeting|short|citation|cited"
    "|reference|fund|sponsor|copyright|licen|keyword|cas$|mesh|terms|tags|subject|categor|type|status|access|url)"
)
# It opens with the space, which a search finds several times as fast as it does a class of letters.
_PROSE = re.compile(r" (?=[a-z])(?:(?<=\w )[a-z]+ [a-z]{2}|(?<=[a-z] )[a-z]+\.(?:\s|$))")
_log = logging.getLogger("tagase")


class Header(NamedTuple):
    position: int  # among the rows that are not empty
    names: list[str]
    columns: TableColumns

    def known(self) -> int:
        """How many of its names mean something."""
        return len(self.columns.positions())

    def column_keys(self) -> list[str]:
        return [column_key(name) for name in self.names]


def header_of(cells: Sequence[Any], named: NamedColumns, position: int = 0) -> Header:
    names = ["" if is_blank(cell) else str(cell)[:MAX_NAME] for cell in cells]
    return Header(position, names, find_columns(names, named))


def find_header(source: Source, rows: Sequence[Row], named: NamedColumns) -> Header:
    """The first row that names two known columns, or else one. Above it there may be a title or notes."""
    lone, failures, widest = None, [], 0
    for position, (line, cells) in enumerate(rows):
        width = sum(not is_blank(cell) for cell in cells)
        try:
            header = header_of(cells, named, position)
        except InputError as error:
            failures.append((-width, line, str(error)))
        else:
            if header.known() > 1:
                return header
            # One familiar word under a row just as wide is a value, such as the type "Abstract".
            if lone is None and widest < max(width, 2):
                lone = header
        widest = max(widest, width)
    fields = {column_key(cells[0]) for _, cells in rows if not all(map(is_blank, cells[1:]))}
    if "title" in fields and fields & _FIELDS_OF_A_RECORD:
        raise source.error(None, 'this table has a row for each field; export it with "Fields by: Column"')
    if lone:
        return lone
    _, line, message = min(failures, default=(0, 1, "the table is empty; add a header and some rows"))
    raise source.error(line, message)


def is_mention_table(header: Header) -> bool:
    return {"documentid", "start", "end", "label"} <= set(header.column_keys())


def unread_text(header: Header, rows: Sequence[Sequence[Any]]) -> list[str]:
    """A reason, naming it, for each column that is not read though its heading or its `rows` show text."""
    found = (position for position in other_columns(header) if shows_text(header, position, rows))
    return [unread_reason(header, position) for position in found]


def other_columns(header: Header) -> list[int]:
    """Those that are not read, and are no part of a citation."""
    keys, read = header.column_keys(), header.columns.positions()
    has_tags = "ut" in keys
    return [
        position
        for position, key in enumerate(keys)
        if position not in read and not _HEADING_OF_CITATION.match(key) and not (has_tags and len(key) == 2)
    ]


def shows_text(header: Header, position: int, rows: Sequence[Sequence[Any]]) -> bool:
    cells = [row[position] for row in rows if position < len(row)]
    is_headed_so = _HEADING_OF_TEXT.search(column_key(header.names[position]))
    return bool(is_headed_so and not any(map(_is_figure, cells))) or any(map(is_prose, cells))


def unread_reason(header: Header, position: int) -> str:
    return f"{header.names[position][:40]!r} is not read as text; see --text-column"


def _is_figure(cell: Any) -> bool:
    return isinstance(cell, int | float) or (isinstance(cell, str) and cell.isdigit())


def may_hold_prose(cells: list[Any]) -> bool:
    """A quick look at many cells, which misses none that `is_prose`."""
    try:
        return bool(_PROSE.search("\n".join(filter(None, cells))))
    except TypeError:  # a workbook's numbers, or Parquet's lists
        return list in map(type, cells) or may_hold_prose([cell for cell in cells if type(cell) is str])


def is_prose(cell: Any) -> bool:
    if isinstance(cell, list) and cell:
        # Spans are annotations, but other objects may be paragraphs or whole documents.
        first = cell[0]
        parts = first.values() if isinstance(first, dict) and "start" not in first else [first]
    else:
        parts = [cell]
    return any(isinstance(part, str) and _PROSE.search(part[:1000]) for part in parts)


def warn_of_titles_alone(source: Source, header: Header) -> None:
    if list(header.columns.sections) != ["title"]:
        return
    if {"pmid", "journalbook"} <= set(header.column_keys()):
        remedy = "PubMed's CSV has no abstracts, so only titles are read; for abstracts, save the search "
        remedy += 'with "Format: PubMed"'
    else:
        remedy = "found no abstract column, so only titles are read; name another with --text-column"
    _log.warning("%s: %s", source.name, remedy)


def is_export(header: Header) -> bool:
    """Whether it comes from Scopus, Web of Science, Lens or OpenAlex, which pass on publishers' markup."""
    keys = set(header.column_keys())
    return bool(keys & {"eid", "ut", "utuniquewosid", "lensid"}) or {"displayname", "publicationyear"} <= keys
