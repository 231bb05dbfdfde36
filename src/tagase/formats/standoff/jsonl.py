"""JSON Lines: tagase's own records, or anyone's with a text, a title or an abstract."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from tagase.catalogue import LAYERS
from tagase.document import Document
from tagase.document.metadata import lacks_pubmed_mark, pubmed_mark
from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.standoff.records import ENTITY_KEYS, Record, entity_key, layers_of, record_of
from tagase.formats.streams.json_stream import json_bytes, json_records
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import cell_text
from tagase.formats.tables.columns import TableColumns
from tagase.formats.tables.headers import header_of, unread_text
from tagase.formats.tokens.reader import TaggedSentence, document_of

_TAG_KEYS = ("ner_tags", "tags", "labels", "ner")
_MAX_SHAPES = 1000
_OPENALEX_PAGE = re.compile(r'\s*\{\s*"meta"\s*:\s*\{\s*"count"')


class _Shape(NamedTuple):
    """How to read the records that have the same keys in the same order."""

    columns: TableColumns
    bare_text: int | None  # the position of a text that stands alone, and so is no section
    other_keys: list[str]


def read(source: Source, *, named: NamedColumns) -> Iterator[Document]:
    """The columns that are `named` are keys, for records in which the usual names are not found."""
    return documents_in(_records(source), source, named)


def documents_in(
    records: Iterable[tuple[int, Record]], source: Source, named: NamedColumns
) -> Iterator[Document]:
    """Each record comes after the number of its line."""
    shapes: dict[tuple[bool, tuple[str, ...]], _Shape] = {}
    told: set[str] = set()
    layer_keys = frozenset([*ENTITY_KEYS, "sections", *(layer.host for layer in LAYERS.values())])
    is_text_named = bool(named.text_column)
    for number, (line, record) in enumerate(records, 1):
        default_id = None if "id" in record else f"{source.stem}-{number}"
        has_layers = not layer_keys.isdisjoint(record)
        try:
            document = _from_words(record, default_id) if "tokens" in record and not is_text_named else None
            if document is None:
                # A record's own `text` is what its offsets refer to, whatever else it holds.
                has_offsets = has_layers and "text" in record and not is_text_named and _has_offsets(record)
                if (shape := shapes.get(key := (has_offsets, tuple(record)))) is None:
                    if len(shapes) == _MAX_SHAPES:
                        shapes.clear()
                    chosen = named._replace(text_column="text", title_column=None) if has_offsets else named
                    shape, unread = _shape_of(record, chosen)
                    for reason in () if is_text_named else sorted(set(unread) - told):
                        source.set_aside(line, reason, unit="key")
                    shapes[key], told = shape, told.union(unread)
                document = _from_text(record, shape, default_id, has_layers)
        except InputError as error:
            raise source.error(line, str(error)) from None
        yield document


def _records(source: Source) -> Iterator[tuple[int, Record]]:
    """A page of OpenAlex's API gives way to its works, whose other ids are put where a table has them."""
    for line, record in json_records(source, *["results"] * bool(_OPENALEX_PAGE.match(source.opening))):
        if "ids" in record and isinstance(ids := record["ids"], dict) and "openalex" in ids:
            record = {key: ids[key] for key in ("pmid", "pmcid") if key in ids} | record
        yield line, record


def _has_offsets(record: Record) -> bool:
    """An empty list has none, so it does not keep a title from being read."""
    if _are_spans(record.get("sections")) or ((key := entity_key(record)) and record[key]):
        return True
    return _are_spans(record.get("tokens")) or _are_spans(record.get("chunks"))


def _are_spans(items: object) -> bool:
    return isinstance(items, list) and bool(items) and isinstance(items[0], dict) and "start" in items[0]


def _shape_of(record: Record, named: NamedColumns) -> tuple[_Shape, list[str]]:
    """With the reason to name each key whose text is not read."""
    keys, row = list(record), list(record.values())
    header = header_of(keys, named)
    # JSON has null for a missing value, so "NA" is text.
    columns = header.columns._replace(missing=frozenset([""]))
    if "body" in columns.sections and not isinstance(row[columns.sections["body"]], str | list | None):
        del columns.sections["body"]
    used = {*columns.sections.values(), *columns.ids[:1], *columns.metadata.values()}
    other_keys = [key for position, key in enumerate(keys) if position not in used and key != "metadata"]
    bare_text = columns.sections["text"] if list(columns.sections) == ["text"] else None
    return _Shape(columns, bare_text, other_keys), unread_text(header, [row])


def _from_text(record: Record, shape: _Shape, default_id: str | None, has_layers: bool) -> Document:
    row = list(record.values())
    id, metadata = shape.columns.identified(row)
    if shape.bare_text is None:
        plain = Document.from_sections(shape.columns.parts(row))
        text, sections = plain.text, plain.sections
    else:
        text, sections = cell_text(row[shape.bare_text]), ()
    layers, used = layers_of(record, text) if has_layers else ({}, ())
    sections = layers.pop("sections", sections)
    if others := [key for key in shape.other_keys if key not in used]:
        metadata = {key: record[key] for key in others} | metadata
    document = Document(text, id or default_id, metadata=metadata, sections=sections, **layers)
    if (given := record.get("metadata")) is not None:
        document.metadata.update(given if isinstance(given, dict) else {"metadata": given})
        if "sections" in record and "version" not in record and lacks_pubmed_mark(document):
            document.metadata |= pubmed_mark(document.metadata["version"])
    return document


def _from_words(record: Record, default_id: str | None) -> Document | None:
    """A sentence as lists of words and of tags, as data sets for transformers have it."""
    words = record.get("tokens")
    if not (isinstance(words, list) and words and isinstance(words[0], str)):
        return None
    tags = next((record[key] for key in _TAG_KEYS if key in record), None)
    if tags is None and ("text" in record or "abstract" in record):
        return None
    for column in (words, words if tags is None else tags):
        if not (
            isinstance(column, list)
            and len(column) == len(words)
            and all(item and isinstance(item, str) for item in column)
        ):
            raise InputError('need one tag for each token, all as strings such as "B-gene"; mend the record')
    id = record.get("id", default_id)
    document = document_of([TaggedSentence(words, entities=tags)], None if id is None else str(id))
    used = ("id", "tokens", *_TAG_KEYS)
    document.metadata.update((key, value) for key, value in record.items() if key not in used)
    return document


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    for document in documents:
        record = record_of(document, layers)
        if lacks_pubmed_mark(document):  # so that it is not read back as PubMed's
            record["metadata"] = document.metadata | {"version_of": None}
        stream.write(json_bytes(record) + b"\n")
