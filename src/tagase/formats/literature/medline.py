"""MEDLINE's tagged text, which PubMed saves as its "PubMed" format and as .nbib."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from tagase.document import Document
from tagase.document.metadata import pubmed_mark
from tagase.formats.literature.other_abstracts import chosen_abstract
from tagase.formats.literature.tagged_record import OUTSIDE, TaggedRecord, Tags, without_colours
from tagase.formats.streams.source import Source

_TAGS = Tags(
    id=("PMID", "PMC"),
    title=("TI", "TT", "BTI"),
    abstract=("AB",),
    pmid=(),
    doi=("AID", "LID"),
    year=("DP",),
    journal=("JT", "TA"),
)
_INDENT = " " * 6
_EMPTY_LINE = re.compile("\n\n")  # `str.split` takes half as long again
# A word processor may have changed the spaces and the dash.
_DASH = r"[-–—](?:[ \xa0]|$)"
# A field runs to the next tag, which is padded to four characters.
_TAG = rf"[A-Z][A-Z0-9 \xa0]{{3}}{_DASH}"
_VALUE = rf".*(?:\n(?!{_TAG}).*)*"
_FIELD = re.compile(
    rf"(?m)\n({'|'.join(sorted(_TAGS.all() | {'LR', 'OAB', 'OABL'}))})[ \xa0]*{_DASH}({_VALUE})"
)
_ANY_FIELD = re.compile(rf"(?m)^{_TAG}")
# Tagged lines, with the lines that they wrap onto. The tag of an id wraps onto none.
_FIELD_LINES = re.compile(rf"(?m)^(?:(?:PMID|PMC ){_DASH}.*|{_TAG}.*(?:\n(?!{_TAG}).+|\n+{_INDENT}.*)*)")


def recognises(source: Source) -> bool:
    """False for prose that has a line with a PMID, or that quotes a record."""
    fields = _FIELD_LINES.findall(opening := without_colours(source.opening))
    n_inside = sum(map(len, fields))
    n_outside = len(opening) - n_inside - opening.count("\n")
    return n_outside <= 0 or (n_outside < n_inside and any(not field.startswith("PM") for field in fields))


def read(source: Source) -> Iterator[Document]:
    for number, record in enumerate(_records(source), 1):
        if not record.first_line(_TAGS.id):
            raise source.error(
                record.line, "this record has no PMID line; add one, or remove the empty line above it"
            )
        if others := record.fields.get("OAB"):
            pairs = list(zip(chain(record.fields.get("OABL", ()), repeat("eng")), others, strict=False))
            own = record.first_line(_TAGS.abstract)
            if (abstract := chosen_abstract(source, record.line, own, pairs)) != own:
                record.fields["AB"] = [abstract]
        document = record.document(_TAGS, number)
        if any(record.fields.get("PMID", ())):
            document.metadata |= pubmed_mark(1, max(record.fields.get("LR", [""])))  # it numbers no versions
        yield document


def _records(source: Source) -> Iterator[TaggedRecord]:
    record = None
    for line, text in _paragraphs(source):
        opening = _ANY_FIELD.search(text)
        if above := text[: opening.start() if opening else None].strip():  # a title, a note or a counter
            source.set_aside(line, OUTSIDE, above.count("\n") + 1, unit="line")
        fields = _FIELD.findall("\n" + text)
        if not fields and (record is None or opening is None):
            continue
        record = TaggedRecord(source, line)
        for tag, value in fields:
            if tag == "PMID" and tag in record.fields:
                yield record
                record = TaggedRecord(source, line)
            if "\n" in value:
                lines = list(filter(None, map(str.strip, value.split("\n"))))
                if tag in _TAGS.id and lines[1:]:
                    source.set_aside(line, "in no field", len(lines) - 1, unit="line")
                    del lines[1:]
                value = " ".join(lines)
            if not value.endswith("[pii]"):  # a publisher's own number, which may look like a DOI
                record.fields.setdefault(tag, []).append(value.strip())
        yield record
    if record is None and source.opening.strip():
        raise source.error(1, 'found no MEDLINE record, which has a line "PMID- 123"; name another format')


def _paragraphs(source: Source) -> Iterator[tuple[int, str]]:
    """What lies between empty lines, with the number of its first line."""
    held: list[str] = []
    first = size = 0
    for line, block in source.blocks(separator="\n\n"):
        for text in _EMPTY_LINE.split(without_colours(block)):
            if text and not text.isspace():
                # An editor may have trimmed a blank line within a field to an empty one.
                if not (held and text.lstrip("\n").startswith(_INDENT)):
                    if held:
                        yield first, "\n".join(held)
                    held, first, size = [], line + text.startswith("\n"), 0
                held.append(text)
                size += len(text)
                source.check_size(size, first)
            line += text.count("\n") + 2
    if held:
        yield first, "\n".join(held)
