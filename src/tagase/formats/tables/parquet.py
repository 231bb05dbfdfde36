"""Parquet: documents in, mentions out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, BinaryIO

from tagase.document import Document
from tagase.errors import InputError, import_extra
from tagase.formats.options import NamedColumns
from tagase.formats.streams.source import Source, seekable
from tagase.formats.tables.cells import MISSING, Row
from tagase.formats.tables.headers import Header, header_of, is_prose, other_columns
from tagase.formats.tables.mentions import mention_batches, mention_schema
from tagase.formats.tables.rows import row_documents
from tagase.formats.tables.separators import SAMPLE_ROWS

_ROW_GROUP_BYTES = 32 << 20
_READ_ROWS = 256


def recognises(source: Source) -> bool:
    return source.head.startswith(b"PAR1") and b"\0" in source.head


def read(source: Source, *, named: NamedColumns) -> Iterator[Document]:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    with seekable(source) as file:
        try:
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            with source.at(None):
                header = header_of(table.schema_arrow.names, named)
            body = header.columns.sections.get("body")
            if body is not None and "string" not in str(table.schema_arrow.types[body]):
                del header.columns.sections["body"]  # such as the PDF that the text came from
            yield from row_documents(source, header, _rows(table, header), named)
        except InputError:
            raise
        except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
            reason = " ".join(str(error).split())[:100]
            raise source.error(None, f"damaged or cut-off Parquet ({reason}); fetch it again") from None


def _rows(table: Any, header: Header) -> Iterator[Row]:
    """The header and the rows. Past the first, only columns that are needed or may yet show text are read."""
    yield 0, header.names
    if not table.metadata.num_rows:
        return  # pyarrow 19 cannot iterate over a file without row groups
    names = table.schema_arrow.names
    needed = {names[position] for position in header.columns.positions()}
    others = {field.name for field in table.schema_arrow if "string" in str(field.type)} - needed

    def batches(size: int, wanted: set[str]) -> Iterator[dict[str, list[Any]]]:
        for batch in table.iter_batches(size, columns=list(wanted), use_threads=False):
            yield dict(zip(batch.schema.names, map(_cells, batch.columns), strict=True))

    line, sample = 1, next(batches(SAMPLE_ROWS, others)) if others else {}
    for position in other_columns(header):
        cells = sample.get(names[position])
        if cells and len(set(map(str, cells)) - MISSING) < 2 and not any(map(is_prose, cells)):
            needed.add(names[position])  # so far it is empty, or has a placeholder
    for found in batches(_READ_ROWS, needed):
        columns = [found.get(name) or chain(sample.get(name, ()), repeat(None)) for name in names]
        n_rows = len(next(iter(found.values())))
        yield from zip(range(line, line + n_rows), zip(*columns, strict=False), strict=False)
        line, sample = line + n_rows, {}


def _cells(column: Any) -> Any:
    """Python's times have no nanoseconds, and without pandas Arrow refuses to drop them."""
    if column.null_count == len(column):
        return [None] * len(column)
    if getattr(kind := column.type, "unit", None) == "ns":
        arrow = import_extra("pyarrow", "parquet")
        is_moment = arrow.types.is_timestamp(kind)
        column = column.cast(arrow.timestamp("us", kind.tz) if is_moment else "string", safe=False)
    return column.to_pylist()


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    pieces = (mentions.to_arrow() for mentions in mention_batches(documents, layers))
    write_table(mention_schema(layers), pieces, stream)


def write_table(schema: Any, batches: Iterable[Any], stream: BinaryIO) -> None:
    """Write any table that comes as Arrow batches."""
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    # Statistics let a query skip row groups, which is of no use on free text.
    indexed = ["document_id", "label", "score"]
    with parquet.ParquetWriter(stream, schema, compression="zstd", write_statistics=indexed) as file:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                file.write_table(arrow.Table.from_batches(group))
                group, size = [], 0
        if size:
            file.write_table(arrow.Table.from_batches(group))
