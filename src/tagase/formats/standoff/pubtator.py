"""PubTator: `id|t|title`, `id|a|abstract`, then a line for each mention and each relation."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, BinaryIO

from tagase.document import Document
from tagase.document.items import Section
from tagase.formats.offsets import conversion, same_words
from tagase.formats.registry import MOST_LINES_ABOVE_PUBTATOR
from tagase.formats.spacing import is_printable, one_line, without_controls
from tagase.formats.standoff.entities import entities_of
from tagase.formats.standoff.pubtator_spelling import as_ours, as_pubtators, respelt
from tagase.formats.standoff.relations import written_relations
from tagase.formats.streams.source import Source
from tagase.identifiers import NO_CONCEPT

_TEXT_LINE = re.compile(r"([^|\t]+)\|(\w+)\|")
_SECTION_NAMES = {"t": "title", "a": "abstract"}
_RELATION_KEYS = ("type", "entity1", "entity2", "novel")
MAX_DRIFT = 12  # how far from its offsets a mention's text is looked for
MAX_ANNOTATIONS = 1_000_000  # mentions and relations in one record
_MAX_DIGITS = 24  # of two offsets
_log = logging.getLogger("tagase")


class _Record:
    """Its mentions are columns. `given` has their identifiers as the file spells them."""

    def __init__(self, id: str, line: int) -> None:
        self.id, self.line = id, line
        self.size = 0  # characters, without those of the run of lines in which it opens
        self.parts: list[tuple[str, str]] = []
        self.relations: list[dict[str, str]] = []
        self.lines: list[int] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.texts: list[str] = []
        self.labels: list[str] = []
        self.given: list[str | None] = []
        self.identifiers: list[str | None] = []


def read(source: Source) -> Iterator[Document]:
    oddities: list[tuple[int, str]] = []
    n_others = 0
    for record in _records(source):
        yield _document(source, record, oddities)
        n_others += len(oddities[1:])
        del oddities[1:]
    # Published corpora have a few such mentions, so they are reported and not refused.
    for line, problem in oddities:
        others = f" ({n_others:,} more did not fit their offsets)" if n_others else ""
        _log.warning("%s:%d: %s%s", source.name, line, problem, others)


def _records(source: Source) -> Iterator[_Record]:
    record, id = None, None
    for first, lines in source.line_runs():
        for number, line in enumerate(lines, first):
            if record and "\t" in line and (cells := line.split("\t", 4))[0] == id:
                start, end = cells[1], cells[2] if len(cells) > 4 else ""
                if start.isdecimal() and end.isdecimal() and len(start) + len(end) < _MAX_DIGITS:
                    label, given, identifier = _concept(cells[4])
                    record.lines.append(number)
                    record.starts.append(int(start))
                    record.ends.append(int(end))
                    record.texts.append(cells[3])
                    record.labels.append(label)
                    record.given.append(given)
                    record.identifiers.append(identifier)
                else:
                    _add_relation(source, record, number, line.split("\t")[1:])
            elif line and (found := _TEXT_LINE.match(line)):
                id, kind = found.groups()
                if record is None or id != record.id or kind == "t":
                    if record:
                        yield record
                    record = _Record(id, number)
                record.parts.append((_SECTION_NAMES.get(kind, kind), line[found.end() :]))
            elif line.strip() and not line.startswith("#"):
                is_above = record is None and number <= MOST_LINES_ABOVE_PUBTATOR and "|t|" in source.opening
                if is_above and "\t" not in line:
                    source.set_aside(number, "above the first record", unit="line")
                    continue
                expected = f"{record.id}<tab>start<tab>end<tab>text<tab>type" if record else "id|a|abstract"
                raise source.error(number, f"expected id|t|title or {expected}; mend the line")
        if record and record.line <= first:
            record.size += sum(map(len, lines))
            source.check_size(record.size, record.line)
            _check_count(source, record)
    if record:
        yield record


@lru_cache(maxsize=1 << 14)
def _concept(last_cells: str) -> tuple[str, str | None, str | None]:
    """A mention's label, and its identifier as the file gives it and as it is read."""
    label, cell, _ = f"{last_cells}\t\t".split("\t", 2)
    label, given = label.strip(), None if (cell := cell.strip()) in NO_CONCEPT else cell
    return label, given, as_ours(given, label)


def _add_relation(source: Source, record: _Record, line: int, cells: list[str]) -> None:
    if len(cells) == 1 or not (cells[0][:1].isalpha() or any(map(str.isalpha, cells[0]))):
        raise source.error(line, "a mention needs id, start, end, text and type between tabs; mend it")
    if len(cells) > 2:
        record.relations.append(dict(zip(_RELATION_KEYS, cells, strict=False)))
    else:
        source.set_aside(line, "neither a mention nor a relation", unit="line")


def _check_count(source: Source, record: _Record) -> None:
    if len(record.lines) + len(record.relations) > MAX_ANNOTATIONS:
        raise source.error(record.line, f"a record has over {MAX_ANNOTATIONS:,} annotations; split it")


def _document(source: Source, record: _Record, oddities: list[tuple[int, str]]) -> Document:
    _check_count(source, record)
    parts = record.parts[:-1] if len(record.parts) > 1 and not record.parts[-1][1] else record.parts
    sections, texts, offset = [], [], 0
    for name, part in parts:
        if part:
            sections.append(tuple.__new__(Section, (offset, offset + len(part), part, name)))
        texts.append(part)
        offset += len(part) + 1
    text, starts, ends, metadata = "\n".join(texts), record.starts, record.ends, {}
    if misfits := _misfits(text, starts, ends, record.texts):
        starts, ends = _fitted(source, text, record, misfits, oddities)
    if record.relations:
        metadata["relations"] = respelt(record.relations, record.labels, record.given, record.identifiers)
    entities = entities_of(text, starts, ends, record.labels, None, record.identifiers)
    return Document(text, record.id, metadata=metadata, sections=sections, entities=entities)


def _misfits(text: str, starts: list[int], ends: list[int], texts: list[str]) -> list[int]:
    size = len(text)
    return [
        row
        for row, start in enumerate(starts)
        if not 0 <= start < (end := ends[row]) <= size or text[start:end] != texts[row]
    ]


def _fitted(
    source: Source, text: str, record: _Record, misfits: list[int], oddities: list[tuple[int, str]]
) -> tuple[list[int], list[int]]:
    """The starts and ends, if they count bytes or have drifted."""
    starts, ends = record.starts.copy(), record.ends.copy()
    if not text.isascii():
        convert = conversion(text, "bytes")
        in_bytes = list(map(convert, starts)), list(map(convert, ends))
        if len(others := _misfits(text, *in_bytes, record.texts)) < len(misfits):
            (starts, ends), misfits = in_bytes, others
    for row in misfits:
        stated, line, given = record.texts[row], record.lines[row], record.starts[row]
        if not same_words(found := text[starts[row] : ends[row]], stated):
            if (near := _nearest(text, stated, starts[row])) is not None:
                starts[row], ends[row] = near, near + len(stated)
                problem = f"moved {stated[:40]!r} from offset {given} to {near}, where it is"
            else:
                problem = f"kept the offsets of {stated[:40]!r}, where the text is {found[:40]!r}"
            oddities.append((line, problem))
        if not 0 <= starts[row] < ends[row] <= len(text):
            raise source.error(line, f"offsets {given}-{record.ends[row]} are not within the text; mend them")
    return starts, ends


def _nearest(text: str, stated: str, start: int) -> int | None:
    first, last = max(start - MAX_DRIFT, 0), start + MAX_DRIFT
    places = (
        text.rfind(stated, first, start + len(stated)),
        text.find(stated, max(start, 0), last + len(stated)),
    )
    return min([at for at in places if at >= 0 and stated], key=lambda at: abs(at - start), default=None)


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    for number, document in enumerate(documents, 1):
        id = _cell(str(document.id or number)).replace("|", "_")
        text, cut = _cell(document.text.replace("\n", " ")), _title_end(document)
        lines = [f"{id}|t|{text[:cut]}\n{id}|a|{text[cut + 1 :]}\n"]
        relations = written_relations(document, layers)
        if "entities" in layers:
            entities = document.entities
            labels, given = entities.values("label"), entities.values("identifier")
            identifiers = as_pubtators(entities, labels, given)
            relations = respelt(relations, labels, given, identifiers)
            rows = zip(
                entities.starts.tolist(),
                entities.ends.tolist(),
                map(_last_cells, labels, identifiers),
                strict=True,
            )
            lines += [f"{id}\t{start}\t{end}\t{text[start:end]}{ending}" for start, end, ending in rows]
        for relation in relations:
            if "entity1" in relation and "entity2" in relation:
                cells = [
                    _relation_type(relation),
                    *(relation[key] for key in _RELATION_KEYS[1:] if key in relation),
                ]
                lines.append("\t".join([id, *map(_cell, map(str, cells))]) + "\n")
        lines.append("\n")
        stream.write("".join(lines).encode(errors="replace"))


@lru_cache(maxsize=1 << 14)
def _last_cells(label: str, identifier: str | None) -> str:
    return f"\t{_cell(label)}\t{_cell(identifier or '-')}\n"


def _relation_type(relation: dict[str, Any]) -> str:
    """It needs a letter, or the line would pass for a mention."""
    name = str(relation.get("type", ""))
    return name if any(map(str.isalpha, name)) else f"relation{name}"


def _cell(value: str) -> str:
    return value if is_printable(value) else without_controls(one_line(value))


def _title_end(document: Document) -> int:
    """Where to part title from abstract. The character there is dropped, so it must be white space."""
    text = document.text
    cut = document.sections[0].end if document.sections else text.find("\n")
    return cut if 0 <= cut < len(text) - 1 and text[cut].isspace() else len(text)
