"""BioC JSON: a collection, bare documents, a document a line, or PubTator 3's wrapper."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from tagase.document import Document
from tagase.errors import InputError
from tagase.formats.standoff.bioc_reader import document_of
from tagase.formats.standoff.bioc_writer import node_of
from tagase.formats.streams.json_stream import json_bytes, json_records
from tagase.formats.streams.source import Source


def recognises(source: Source) -> bool:
    """False for someone's JSON Lines that merely has a list of passages or documents."""
    return any(key in source.opening for key in ('"offset"', '"infons"', '"PubTator3"'))


def read(source: Source) -> Iterator[Document]:
    for line, node in json_records(source, "documents", "PubTator3"):
        try:
            document = document_of(node, source, line)
        except InputError as error:
            raise source.error(line, str(error)) from None
        yield document


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    stream.write(b'{"source":"tagase","date":"","key":"","infons":{},"documents":[')
    for number, document in enumerate(documents, 1):
        stream.write((b",\n" if number > 1 else b"\n") + json_bytes(node_of(document, number, layers)))
    stream.write(b"\n]}\n")
