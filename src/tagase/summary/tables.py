"""Reads a table of mentions back, as Arrow batches."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tagase.document.columns import Coded
from tagase.errors import InputError
from tagase.formats.streams.source import Source, seekable
from tagase.formats.tables import delimited, parquet, xlsx
from tagase.formats.tables.cells import MISSING, cell_text
from tagase.formats.tables.columns import column_key
from tagase.formats.tables.splitting import MAX_ROW

_BATCH_ROWS = 1 << 15
_TITLE_ROWS = 10

# The csv module's own limit is 131,072 characters, which a mention from a corpus can pass.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))

# What a summary needs of the mention table. Any other column is passed over.
SCHEMA = pa.schema(
    dict.fromkeys(("document_id", "text", "label", "identifier", "long_form", "sentence"), "string")
    | dict.fromkeys(("version", "sentence_index", "start", "end"), "int32")
    | {"score": "float64", "name": "string", "year": "int32"}
)
_NEEDED = [name for name in SCHEMA.names if name not in ("name", "year")]  # older tables lack those
_NAME_OF_KEY = {column_key(name): name for name in SCHEMA.names}


def is_table(source: Source) -> bool:
    return parquet.recognises(source) or xlsx.recognises(source) or bool(_separator(source))


def mention_rows(source: Source, *, sentences: bool) -> Iterator[Any]:
    """Without `sentences`, that column, which is most of a table, may be left empty."""
    try:
        if parquet.recognises(source):
            yield from _parquet_rows(source, sentences)
        elif xlsx.recognises(source):
            for _, rows in xlsx.sheets(source, None):
                yield from _cell_rows(source, (list(map(cell_text, cells)) for _, cells in rows))
        else:
            lines = chain.from_iterable(io.StringIO(block, "") for _, block in source.blocks(translate=False))
            cells = csv.reader(lines, delimiter=_separator(source), skipinitialspace=True, strict=True)
            yield from _cell_rows(source, (list(map(delimited.original_text, row)) for row in cells))
    except InputError:
        raise
    except (pa.ArrowException, csv.Error, ValueError, OSError) as error:
        reason = " ".join(str(error).split())[:100]
        raise source.error(None, f"damaged table of mentions ({reason}); tag its input again") from None


def _separator(source: Source) -> str:
    """That of the header, which may stand below a title, or "" if there is no header."""
    lines = source.opening.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]
    return next((mark for line in lines for mark in ",\t;" if _is_header(line.split(mark, 100))), "")


def _is_header(cells: Sequence[str]) -> bool:
    return {"documentid", "start", "end"} <= set(map(column_key, cells))


def _check_columns(source: Source, names: Sequence[str]) -> None:
    if missing := [name for name in _NEEDED if name not in names]:
        raise source.error(None, f"this table has no column {missing[0]}; give the output of tagase tag")


def _parquet_rows(source: Source, sentences: bool) -> Iterator[Any]:
    with seekable(source) as file:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        _check_columns(source, table.schema_arrow.names)
        present = [name for name in SCHEMA.names if name in table.schema_arrow.names]
        wanted = [name for name in present if sentences or name != "sentence"]
        if not table.metadata.num_rows:
            return  # pyarrow 19.0.0 fails on a file without rows
        for rows in table.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
            yield typed(rows)


def _cell_rows(source: Source, rows: Iterable[list[str]]) -> Iterator[Any]:
    rows = (cells for cells in rows if any(map(str.strip, cells)))
    names = next((cells for cells in islice(rows, _TITLE_ROWS) if _is_header(cells)), [])
    names = [_NAME_OF_KEY.get(column_key(name), "") for name in names]
    _check_columns(source, names)
    while piece := list(islice(rows, _BATCH_ROWS)):
        if any(len(cells) != len(names) for cells in piece):
            raise ValueError(f"a row does not have {len(names)} cells")
        columns = zip(names, zip(*piece, strict=True), strict=True)
        yield typed(pa.record_batch({name: _column(name, cells) for name, cells in columns if name}))


def _column(name: str, cells: Sequence[str]) -> Any:
    """A table may have been through R, pandas or Excel, which spell gaps and numbers in their own ways."""
    missing = {""} if name in ("document_id", "text", "label") else MISSING
    texts = pa.array([None if cell in missing else cell for cell in cells], "string")
    if pa.types.is_string(SCHEMA.field(name).type):
        return texts
    # Offsets are never saved with decimals, so a comma in one is no decimal mark.
    return (texts if name in ("start", "end") else pc.replace_substring(texts, ",", ".")).cast("float64")


def coded(texts: Any) -> Coded:
    """An Arrow column of strings, with "" for what is missing."""
    encoded = texts.fill_null("").dictionary_encode()
    return Coded(np.asarray(encoded.indices), encoded.dictionary.to_pylist())


def typed(rows: Any) -> Any:
    """A batch with the columns of `SCHEMA`. Those that it lacks are empty."""
    columns = [rows[name] if name in rows.schema.names else pa.nulls(len(rows)) for name in SCHEMA.names]
    return pa.record_batch([*map(pc.cast, columns, SCHEMA.types)], SCHEMA)
