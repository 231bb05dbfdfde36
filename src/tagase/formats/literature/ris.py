"""RIS, as Embase, Ovid, Scopus, Cochrane, EndNote, Zotero and others write it."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from tagase.document import Document
from tagase.formats.literature.tagged_lines import EVERY_TAG, TaggedLines, TagOf
from tagase.formats.literature.tagged_record import TaggedRecord, Tags, with_plain_tags
from tagase.formats.streams.source import Source

_TAGS = Tags(
    id=("AN", "ID", "DO"),
    title=("TI", "T1", "CT", "BT", "TT"),
    abstract=("AB", "N2"),
    pmid=("PM",),
    doi=("DO", "DI"),
    year=("PY", "Y1", "DA"),
    journal=("JF", "T2", "JO", "JA"),
)
# RIS has no tag for a PMID, so each database uses a spare one. Elsewhere that tag holds other numbers.
_PMID_TAGS = (
    (re.compile(r"(?i)embase"), ("C5",)),
    (re.compile(r"(?i)scopus"), ("C2",)),
    (re.compile(r"(?i)pubmed|\bNLM\b|\bMEDLINE|cmedm"), ("AN",)),
    (re.compile(r"Ovid MEDLINE"), ("ID",)),
)
_DATABASE_TAGS, _LINK_TAGS = ("DB", "DP"), ("UR", "L2", "AN", "C3")
_LINKED_PMID = re.compile(
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/|PUBMED |PMID: ?)(\d+)"
)
_LINKED_DOI = re.compile(r"doi\.org/(10\.\d{4,}(?:/|%2[fF])\S+)")
_WANTED = _TAGS.all() | {"TY", "C2", "C5", *_DATABASE_TAGS, *_LINK_TAGS}
# Vendors put counters, links and even other tags between records, but never these.
_OPENING = re.compile(r"(?:TY|TI|T1|AB|N2)( {1,2}-)(?: |$)")
_TAG_OF = {f"{tag}  -": tag for tag in EVERY_TAG}
_FURNITURE = re.compile(
    r"(?m)^(?:\d+\.? *$|Record #|Link to |(?:Provider|Database|Content|Tagformat): ?|[A-Z][A-Z0-9] {1,2}-).*"
)
_RECORD = re.compile(r"(?m)^TY  ?- .*\n+[A-Z][A-Z0-9]\s{1,2}[-–—].*(?:\n.*)*?(?:\nER\s{1,2}[-–—]|\Z)")


def recognises(source: Source) -> bool:
    """False for prose that quotes a record."""
    opening = with_plain_tags(source.opening)
    outside = _RECORD.sub("", opening)
    return len(_FURNITURE.sub("", outside).strip()) < len(opening) - len(outside)


def read(source: Source) -> Iterator[Document]:
    count = 0
    for count, record in enumerate(_RisLines(source).records(), 1):
        document = record.document(_TAGS, count)
        if "pmid" not in document.metadata and (pmid := _pmid(record)):
            document.metadata["pmid"] = pmid
        if "doi" not in document.metadata and (link := _LINKED_DOI.search(record.joined(_LINK_TAGS))):
            document.metadata["doi"] = unquote(link[1])
        if "N2" in record.fields and "AB" in record.fields and record.text(("N2",)) not in document.text:
            source.set_aside(record.line, "N2 beside another abstract in AB", unit="abstract")
        yield document
    if not count and source.opening.strip():
        raise source.error(1, 'found no RIS record, which opens with "TY  - "; name another format')


def _pmid(record: TaggedRecord) -> str:
    if database := record.joined(_DATABASE_TAGS):
        for name, tags in _PMID_TAGS:
            if name.search(database) and (number := record.first_line(tags)).isdecimal():
                return number
    link = _LINKED_PMID.search(record.joined(_LINK_TAGS))
    return link[1] if link else ""


class _RisLines(TaggedLines):
    width, joint, wanted, first_tag = 5, "-", _WANTED, "TY"
    unclosed = 'this record has no closing "ER  - "; export the file again'

    def spelling(self, line: str) -> TagOf | None:
        if opening := _OPENING.match(line):
            return _pasted_tag if opening[1] == " -" else _TAG_OF.get
        return None

    def is_furniture(self, line: str) -> bool:
        return _FURNITURE.match(line) is not None

    def is_over(self, record: TaggedRecord) -> bool:
        return "TY" in record.fields


def _pasted_tag(head: str) -> str | None:
    """Text pasted from a web page has one space before the dash."""
    return _TAG_OF.get(head[:2] + "  -" if head[2:4] == " -" else head)
