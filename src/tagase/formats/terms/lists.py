"""A user's term list: a table, a plain list of names, or an OBO ontology."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from tagase.formats.registry import uncompressed_name
from tagase.formats.streams.source import Source, open_source
from tagase.formats.tables import xlsx
from tagase.formats.tables.cells import MISSING, Row, cell_text, filled_rows
from tagase.formats.tables.separators import SAMPLE_ROWS, guess_separator, sample_rows
from tagase.formats.tables.splitting import split_rows
from tagase.formats.terms import obo
from tagase.formats.terms.columns import (
    TermColumns,
    count_headings,
    find_header,
    find_term_columns,
    has_column_of,
    is_code,
    is_label,
)
from tagase.formats.terms.synonyms import SynonymColumn, printed_names

MAX_NAME = 1000  # characters; anything longer is prose in the wrong column
MAX_COLUMNS = 1000

Entry = tuple[int | None, str, str, str]  # a line, a name, an identifier and a label

_MARKUP = re.compile(r'\s*(<[?!a-zA-Z]|\{\s*"|\[\s*[{"])')
_NUMBER_OR_DATE = re.compile(r"[\W_]*(?:\d+(?:[.,]\d+)?|\d{4}-\d\d-\d\d)?[\W_]*")  # but 14-3-3 is a protein
_COMMA_IN_A_NAME = re.compile(r", |\b\w{1,2}['′]?,\w{1,2}['′]?[-,]")  # `Leukemia, Acute` and `N,N-diethyl`
_NOTES = ("# ", "## ", "### ", "sep=")  # a comment, or Excel's hint
_log = logging.getLogger("tagase")


class TermList(NamedTuple):
    """Three columns of one length. A missing identifier or label is the empty string."""

    names: list[str]
    identifiers: list[str]
    labels: list[str]
    file: str = "the term list"


def read_terms(*paths: str | os.PathLike[str]) -> TermList:
    """The terms of all the files. What is left out, or had to be guessed, is logged."""
    names, identifiers, labels, _ = terms = TermList([], [], [], ", ".join(os.fspath(path) for path in paths))
    shared_labels: dict[str, str] = {}  # labels that differ only in case take the first spelling
    for path in paths:
        with open_source(Path(path), os.fspath(path)) as source:
            n_before = len(names)
            for line, name, identifier, label in _entries(source):
                if len(name) > MAX_NAME:
                    source.set_aside(line, f"over {MAX_NAME:,} characters", unit="name")
                elif not name[:1].isalpha() and _NUMBER_OR_DATE.fullmatch(name):
                    source.set_aside(line, "empty, or only a number or a date", unit="name")
                else:
                    names.append(" ".join(name.replace("\0", " ").split()))
                    identifiers.append(identifier)
                    labels.append(shared_labels.setdefault(label.casefold(), label))
            if len(names) == n_before:
                raise source.error(None, "found no names; give a name a line, or a column headed `name`")
            for detail in source.tally.details():
                _log.warning("%s", detail)
    return terms


def read_entries(path: str | os.PathLike[str]) -> list[str]:
    """The names and the identifiers of a list, in no order. It may be empty."""
    entries: list[str] = []
    with open_source(Path(path), os.fspath(path)) as source:
        for table, separator in _tables(source):
            rows = list(_without_notes(table))
            if len(rows) == 1 and not any(map(is_code, rows[0][1])):  # names typed on one line
                entries += rows[0][1]
            elif any(cell.strip() for _, cells in rows for cell in cells[1:]):
                entries += [cell for entry in _table(source, rows, separator) for cell in entry[1:3]]
            else:  # a first line such as `disease` may be a heading or a name, and does no harm as a name
                entries += [name for _, cells in rows for name in cells[0].split("\n")]
    if len(entries) == 1 and re.search("[,;] ", entries[0]):
        _log.warning("%s: read as one name; for several, put each on a line of its own", os.fspath(path))
    return entries


def _entries(source: Source) -> Iterator[Entry]:
    if not xlsx.recognises(source) and obo.recognises(source):
        yield from ((None, name, identifier, "") for name, identifier in obo.read_names(source))
    else:
        for rows, separator in _tables(source):
            yield from _table(source, rows, separator)


def _tables(source: Source) -> Iterator[tuple[Iterable[Row], str | None]]:
    """The rows of each sheet, or those of a text with its separator."""
    if xlsx.recognises(source):
        for _, rows in xlsx.sheets(source, None):
            yield ((line, list(map(cell_text, cells))) for line, cells in rows), None
    elif _MARKUP.match(source.opening):
        raise source.error(None, "a term list cannot be XML or JSON; save it as CSV, TSV or OBO")
    else:
        separator = _separator(source)
        yield split_rows(source, separator), separator


def _without_notes(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that are not empty and no comment. A header may be commented out."""
    for row in filled_rows(rows):
        if not row[1][0].startswith(_NOTES) or count_headings([row[1][:MAX_COLUMNS]], 0) > 1:
            yield row


def _trimmed(rows: Iterable[Row]) -> list[list[str]]:
    return [[cell.strip() for cell in cells[:MAX_COLUMNS]] for _, cells in rows]


def _separator(source: Source) -> str:
    """Names hold commas, so another mark than the tab needs a header, codes, labels or the name `.csv`."""

    def header_fit(sample: Sequence[Row]) -> tuple[int, int] | None:
        rows = _trimmed(_without_notes(sample))
        position = find_header(rows)
        return None if position is None else (count_headings(rows, position), len(rows[position]))

    opening = "\n".join(source.opening_lines())
    separator = guess_separator(opening, header_fit)
    sample = sample_rows(opening, separator)
    if separator == "\t" or header_fit(sample):
        return separator
    rows = list(_without_notes(sample))
    split = [row for row in rows if len(row[1]) > 1]
    is_csv = uncompressed_name(source.name).suffix.lower() == ".csv"
    is_mostly_split = 2 * len(split) > len(rows)
    is_in_names = separator == "," and any(_COMMA_IN_A_NAME.search(",".join(cells)) for _, cells in split)
    if is_csv or is_mostly_split:
        has_labels = has_column_of(is_label, _trimmed(split))
        has_codes = has_column_of(is_code, _trimmed(split))
        if has_codes or (is_csv and has_labels) or ((is_csv or has_labels) and not is_in_names):
            return separator
    if is_mostly_split and is_csv:
        problem = "cannot tell whether its commas part columns or belong to the names"
        raise source.error(None, f"{problem}; add a header: `name` for whole lines, or `name,id`")
    if is_mostly_split and not is_in_names:
        message = "%s: read a name a line; if %r parts columns, add a header such as `name%sid`"
        _log.warning(message, source.name, separator, separator)
    return "\t"


def _table(source: Source, rows: Iterable[Row], separator: str | None = None) -> Iterator[Entry]:
    """`separator` is None for a sheet."""
    rows = _without_notes(rows)
    if not (first_rows := list(islice(rows, SAMPLE_ROWS))):
        return
    for line, cells in first_rows:
        if any(cells[MAX_COLUMNS:]):
            raise source.error(line, f"this row has over {MAX_COLUMNS:,} columns; give a name a line")
    with source.at(None):
        columns = find_term_columns(_trimmed(first_rows))
    if columns.doubt:
        _log.warning("%s: %s", source.name, columns.doubt)
    header = None if columns.header is None else first_rows[columns.header][1]
    for line, _ in first_rows[: columns.first - bool(header)]:
        source.set_aside(line, "a title above the names", unit="line")
    below = first_rows[columns.first :]
    main, others = columns.names[:1], [*columns.names[1:], *columns.synonym_lists]
    splitters = [(column, _synonym_column(below, column, columns)) for column in others]
    width, identifier_at, label_at = columns.width, columns.identifier, columns.label
    reach = max(width, *(position + 1 for position in (*main, identifier_at or 0, label_at or 0)))
    is_plain_list = separator is not None and all(len(cells) == 1 for _, cells in first_rows)
    for line, cells in chain(below, rows):
        if cells == header:
            continue  # lists that were joined end to end
        if len(cells) > width and separator not in (None, "\t") and "".join(cells[width:]).strip():
            problem = f"found {len(cells)} cells where other rows have {width}"
            raise source.error(line, f"{problem}; put quotes around a name that holds the separator")
        if len(cells) < reach:
            cells = [*cells, *[""] * (reach - len(cells))]
        identifier = (
            "" if identifier_at is None or (cell := cells[identifier_at].strip()) in MISSING else cell
        )
        label = "" if label_at is None or (cell := cells[label_at].strip()) in MISSING else cell
        names = [cells[main[0]]] if main else []
        if separator and names and "\n" in names[0]:
            if is_plain_list:
                names = names[0].split("\n")
            elif separator in names[0]:
                raise source.error(line, "a quotation mark opens here and takes in later rows; remove it")
        if names and "]" in names[0]:
            names = printed_names(names[0]) or names
        if splitters:
            names = [*filter(str.strip, names)]
            for column, splitter in splitters:
                if cell := cells[column]:
                    for name in splitter.names(cell):
                        if name.strip(" -") not in MISSING:
                            names.append(name)
            names = names or [""]
        for name in names:
            yield line, name, identifier, label
    for _, splitter in splitters:
        if splitter.doubt:
            _log.warning("%s: %s", source.name, splitter.doubt)


def _synonym_column(rows: Sequence[Row], column: int, columns: TermColumns) -> SynonymColumn:
    cells = (cells[column] for _, cells in rows if column < len(cells))
    return SynonymColumn(cells, holds_lists=column in columns.synonym_lists)
