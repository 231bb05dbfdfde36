"""brat standoff: a `.txt` file beside its `.ann`, or its `.a1` and `.a2`."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from tagase.document import Document
from tagase.document.layers import Entities
from tagase.formats.offsets import conversion, same_words
from tagase.formats.standoff.brat_names import (
    ANNOTATIONS,
    annotation_files,
    extension_of,
    shown_as,
    text_file,
)
from tagase.formats.standoff.brat_writer import FRAGMENT, NO_DATABASE, write, write_folder
from tagase.formats.standoff.entities import entities_of
from tagase.formats.streams.source import Source, open_source
from tagase.identifiers import page_of
from tagase.labels import STANDARD_LABELS

__all__ = ["read", "write", "write_folder"]

_MENTION = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:[\t ](.*))?")
_OTHER_LINE = re.compile(r"(?:[REAMN]\S*|\*)\s+\S+|#")
# brat counts code points, but editors, browsers and version control all change what that means.
_UNITS = ("characters", "lf", "bom", "crlf", "utf-16", "bytes")


class _Mention(NamedTuple):
    label: str
    fragments: list[tuple[int, int]]
    text: str
    source: Source
    line: int


class _Placed(NamedTuple):
    start: int
    end: int
    label: str
    identifier: str | None
    fragments: tuple[tuple[int, int], ...]
    name: str | None


def read(source: Source, *, triggers: bool = True) -> Iterator[Document]:
    """`triggers=False` leaves out the mentions that anchor events."""
    if source.path is None:
        raise source.error(None, "brat needs a text and its annotations; give a folder or a tar archive")
    annotations = _Annotations()
    path = str(source.path)
    if (extension := extension_of(path)) in ANNOTATIONS:
        files = annotation_files(path) if extension == ".a2" else [path]
        with _open_partner(source, text_file(path)) as prose:
            text = prose.text()
    else:
        files, text = annotation_files(path), source.text()
    for file in files:
        with _open_partner(source, file) as standoff:
            annotations.add(standoff)
    entities = annotations.entities(text)
    if not triggers:
        anchors = set(annotations.triggers.values())
        entities = {key: one for key, one in entities.items() if key not in anchors}
    relations = annotations.relations(entities)
    annotations.set_aside_unattached()
    metadata = {"relations": relations} if relations else {}
    yield Document(text, source.stem, metadata=metadata, entities=_layer(text, entities) if files else None)


def _open_partner(source: Source, file: str) -> AbstractContextManager[Source]:
    return open_source(Path(file), shown_as(file, source.name), source.given_encoding, source.tally)


class _Link(NamedTuple):
    kind: str
    arguments: list[str]  # as `Role:T1`
    source: Source
    line: int


class _Normalisation(NamedTuple):
    identifier: str
    name: str
    source: Source
    line: int


class _Annotations:
    def __init__(self) -> None:
        self.mentions: dict[str, _Mention] = {}
        self.identifiers: dict[str, list[_Normalisation]] = {}  # of each mention
        self.links: dict[str, _Link] = {}  # by their lines, which an .ann and an .a2 file may both have
        self.triggers: dict[str, str] = {}  # of each event

    def add(self, source: Source) -> None:
        for number, line in source.lines():
            if found := _MENTION.fullmatch(line):
                key, label, places, text = found.groups("")
                offsets = map(int, places.replace(";", " ").split())
                mention = _Mention(label, list(zip(offsets, offsets, strict=True)), text, source, number)
                if self.mentions.setdefault(key, mention)[:2] != mention[:2]:
                    raise source.error(number, f"{key} names two mentions; give each its own number")
            elif _OTHER_LINE.match(line):
                self._add_other(line, source, number)
            elif line.strip():
                raise source.error(number, "not a brat annotation; write one as T1<tab>Type 0 4<tab>text")

    def _add_other(self, line: str, source: Source, number: int) -> None:
        if line[0] not in "NRE*":
            source.set_aside(number, "an attribute or a note", unit="annotation")
            return
        key, kind, *arguments = line.split()
        if line[0] == "N":
            # The BioNLP shared tasks name the two parts: Annotation:T1 Referent:MESH:D006073.
            target, entry, *_ = *arguments, "", ""
            if target.startswith("Referent:") and entry and not entry.startswith("Referent:"):
                target, entry = entry, target
            if target.startswith("Annotation:"):
                target, entry = target.removeprefix("Annotation:"), entry.removeprefix("Referent:")
            entry = unquote(entry.removeprefix(NO_DATABASE)) if entry.startswith(NO_DATABASE) else entry
            name = "".join(line.split(maxsplit=4)[4:]).strip()
            found = _Normalisation(entry, name, source, number)
            self.identifiers.setdefault(target if entry else "", []).append(found)
            return
        if line[0] == "E":
            kind, _, self.triggers[key] = kind.partition(":")
            arguments.insert(0, f"Trigger:{self.triggers[key]}")
        self.links[line] = _Link(kind, arguments, source, number)

    def set_aside_unattached(self) -> None:
        for key, links in self.identifiers.items():
            for link in () if key in self.mentions else links:
                link.source.set_aside(link.line, "it is of no mention", unit="identifier")

    def entities(self, text: str) -> dict[str, _Placed]:
        """The mentions, under the first way of counting that fits them all."""
        misfits, has_names = [], self._has_names()
        for unit in _UNITS:
            convert = conversion(text, unit)
            entities: dict[str, _Placed] = {}
            for key, mention in self.mentions.items():
                fragments = sorted([(convert(start), convert(end)) for start, end in mention.fragments])
                if not _fits(text, fragments, mention):
                    misfits.append((len(entities), mention))
                    break
                identifier = name = None
                if key in self.identifiers:
                    names = {one.identifier: one.name for one in self.identifiers[key]}
                    identifier = "|".join(names)
                    name = "|".join(dict.fromkeys(filter(None, names.values()))) if has_names else None
                start, end, parts = _extent(text, fragments)
                entities[key] = _Placed(start, end, mention.label, identifier, parts, name or None)
            else:
                return entities
        mention = max(misfits, key=lambda misfit: misfit[0])[1]
        raise mention.source.error(mention.line, _misfit(text, mention))

    def _has_names(self) -> bool:
        """Some tools end every N line with the mention's text. A gene's official name may really be that."""
        return bool(self.identifiers) and any(
            one.name not in ("", mention.text)
            or (mention.label in STANDARD_LABELS and page_of(one.identifier))
            for key, mention in self.mentions.items()
            for one in self.identifiers.get(key, ())
        )

    def relations(self, entities: dict[str, _Placed]) -> list[dict[str, Any]]:
        """An event that is an argument is stood for by its trigger."""
        relations = []
        for link in self.links.values():
            spans = []
            for argument in link.arguments:
                role, _, key = argument.rpartition(":")
                if (span := entities.get(self.triggers.get(key, key))) is None:
                    link.source.set_aside(link.line, "a mention of it is not read", unit="relation")
                    break
                spans.append({"role": role, "start": span.start, "end": span.end})
            else:
                relations.append({"type": link.kind, "arguments": spans})
        return relations


def _fits(text: str, fragments: list[tuple[int, int]], mention: _Mention) -> bool:
    parts = [text[start:end] for start, end in fragments if 0 <= start < end]
    if len(parts) < len(fragments):
        return False
    if not mention.text or same_words(" ".join(parts), mention.text):
        return True
    return len(parts) > 1 and (
        same_words("...".join(parts), mention.text) or all(part in mention.text for part in parts)
    )


def _misfit(text: str, mention: _Mention) -> str:
    """Why a mention does not fit the text, and what to do."""
    for start, end in mention.fragments:
        if start == end:
            return f"the span {start} {end} has length zero; remove it or mend the offsets"
        if start > end:
            return f"the span {start} {end} ends before it starts; mend the offsets"
    if (last := max(end for _, end in mention.fragments)) > len(text):
        problem = f"the offset {last} lies past the text, which has {len(text):,} characters"
    else:
        found = " ".join(text[start:end] for start, end in mention.fragments)
        problem = f"the text at these offsets is {found[:40]!r}, not {mention.text[:40]!r}"
    return f"{problem}; restore the .txt file or mend the offsets"


def _extent(text: str, fragments: list[tuple[int, int]]) -> tuple[int, int, tuple[tuple[int, int], ...]]:
    """A mention's start and end, and its fragments if it is discontinuous."""
    if len(fragments) == 1:
        return *fragments[0], ()
    gaps = [text[left[1] : right[0]] for left, right in pairwise(fragments)]
    # brat cuts a mention at each line break, which does not make it discontinuous.
    is_whole = all(gap.isspace() and not FRAGMENT.fullmatch(gap) for gap in gaps)
    return fragments[0][0], max(end for _, end in fragments), () if is_whole else tuple(fragments)


def _layer(text: str, entities: dict[str, _Placed]) -> Entities:
    columns: Any = zip(*entities.values(), strict=True) if entities else [()] * len(_Placed._fields)
    starts, ends, labels, identifiers, fragments, names = map(list, columns)
    return entities_of(text, starts, ends, labels, [None] * len(labels), identifiers, fragments, names)
