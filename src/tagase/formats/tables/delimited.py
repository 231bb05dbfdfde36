"""CSV and TSV: documents in, mentions out."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np

from tagase.document import Document
from tagase.document.columns import Coded
from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import Row, is_blank
from tagase.formats.tables.columns import may_head_text
from tagase.formats.tables.headers import Header, find_header
from tagase.formats.tables.mentions import mention_batches, mention_columns
from tagase.formats.tables.rows import table_documents
from tagase.formats.tables.separators import SAMPLE_ROWS, SEPARATORS, guess_separator, sample_rows
from tagase.formats.tables.splitting import split_rows

_ANY_SEPARATOR = re.compile(f"[{SEPARATORS}\n]")
# What a spreadsheet takes for the start of a formula, in its full-width forms too.
_FORMULA = re.compile(r"[\t\r\0]|\s*[-=+@－＝＋＠]")


def recognises(source: Source, *, format: str) -> bool:
    """Whether this is a table whatever its name, and not XML or prose that opens "Title, abstract, …"."""
    if source.opening.lstrip().startswith("<"):
        return False
    if not any(map(may_head_text, _ANY_SEPARATOR.split(source.opening))):
        return False  # at once, for a folder of a million texts
    separator, header, rows = _layout(source, NamedColumns())
    if header is None or len(header.names) < 2 or (separator == "\t") != (format == "tsv"):
        return False
    below = [len(cells) for _, cells in rows[header.position + 1 :]]
    fitting = sum(width >= len(header.names) for width in below)
    return 2 * fitting >= len(below) and (
        fitting > 1 if _is_spaced(header) else fitting > 0 or header.known() > 1
    )


def read(source: Source, *, named: NamedColumns) -> Iterator[Document]:
    separator, header, sample = _layout(source, named)
    if header is None:
        rows = split_rows(source, separator)
    elif _has_row_names(source, header, sample):
        rows = split_rows(source, separator, len(header.names) + 1)
        rows = chain(((line, ["", *cells]) for line, cells in islice(rows, 1)), rows)
    else:
        rows = split_rows(source, separator, len(header.names), is_spaced=_is_spaced(header))
    return table_documents(source, rows, named)


def _layout(source: Source, named: NamedColumns) -> tuple[str, Header | None, Sequence[Row]]:
    """The separator, the header if there is one, and the first rows."""

    def header_in(rows: Sequence[Row]) -> Header | None:
        try:
            return find_header(source, rows, named)
        except InputError:
            return None

    def header_fit(rows: Sequence[Row]) -> tuple[int, int] | None:
        # Under a wrong separator no cell is a heading, which this shows in a tenth of the time.
        if not any(named) and not any(may_head_text(cell) for _, cells in rows for cell in cells):
            return None
        return (header.known(), len(header.names)) if (header := header_in(rows)) else None

    separator = guess_separator(source.opening, header_fit)
    rows = sample_rows(source.opening, separator)
    if 1 < len(rows) < SAMPLE_ROWS and source.opening_lines() != source.opening.split("\n"):
        rows = rows[:-1]  # it may be cut off
    return separator, header_in(rows), rows


def _is_spaced(header: Header) -> bool:
    """Whether a space follows every separator, as in a table that was typed by hand."""
    return len(header.names) > 1 and all(name.startswith(" ") for name in header.names[1:])


def _has_row_names(source: Source, header: Header, rows: Sequence[Row]) -> bool:
    """Whether R's `write.table` saved this, with a quoted number before each row and no heading for it."""
    below = [cells for _, cells in rows[1:]]
    return (
        header.position == 0
        and re.match(r'".*\n"\d+"', source.opening) is not None
        and all(len(cells) == len(header.names) + 1 and cells[0].isdigit() for cells in below)
        and not all(is_blank(cells[-1]) for cells in below)
    )


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str], *, format: str) -> None:
    _write_header(mention_columns(layers), stream, format)
    for mentions in mention_batches(documents, layers):
        for name, column in mentions.columns.items():
            if isinstance(column, np.ndarray):
                mentions.columns[name] = column.round(4)
            elif isinstance(column, list):
                mentions.columns[name] = _defused(column)
            else:
                mentions.columns[name] = Coded(column.codes, _defused(column.values))
        _write_rows(zip(*mentions.to_lists().values(), strict=True), stream, format)


def write_table(
    types: dict[str, str], pieces: Iterable[dict[str, list[Any]]], stream: BinaryIO, format: str
) -> None:
    """Write any table that comes as pieces of its columns. `types` is like `mentions.COLUMNS`."""
    _write_header(types, stream, format)
    for piece in pieces:
        columns = [_defused(piece[name]) if kind == "string" else piece[name] for name, kind in types.items()]
        _write_rows(zip(*columns, strict=True), stream, format)


def original_text(cell: str) -> str:
    """A cell of a table that was written here, without the apostrophe that keeps it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _write_header(names: Iterable[str], stream: BinaryIO, format: str) -> None:
    # Without this mark Excel garbles Greek letters, but programs in a pipe do not expect one.
    if format == "csv" and stream is not getattr(sys.stdout, "buffer", None):
        stream.write(codecs.BOM_UTF8)
    _write_rows([list(names)], stream, format)


def _defused(texts: Iterable[str | None]) -> list[str | None]:
    is_formula = _FORMULA.match
    return ["'" + text if text and is_formula(text) else text for text in texts]


def _write_rows(rows: Iterable[Iterable[Any]], stream: BinaryIO, format: str) -> None:
    text = io.StringIO()
    csv.writer(text, "excel" if format == "csv" else "excel-tab").writerows(rows)
    stream.write(text.getvalue().encode(errors="replace"))
