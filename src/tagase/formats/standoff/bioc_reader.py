"""A document from the dict of BioC's JSON form, into which the XML form is parsed too."""

import json
from bisect import bisect_right
from collections import ChainMap
from contextlib import suppress
from functools import lru_cache
from itertools import compress, count, repeat
from typing import Any

from tagase.document import Document, bio
from tagase.document.items import Section
from tagase.errors import InputError
from tagase.formats.offsets import Conversion, conversion, length_in, same_words
from tagase.formats.standoff.bioc_relations import Anchor, relation_of
from tagase.formats.standoff.entities import entities_of
from tagase.formats.standoff.pubtator_spelling import respelt
from tagase.formats.streams.source import MAX_RECORD, Source
from tagase.identifiers import NO_CONCEPT, concepts_of

Node = dict[str, Any]

UNIT_KEY = "offset_unit"  # an infon by which tagase's own files settle what their offsets count
OWN_SPELLING_KEY = "curie"  # an infon with the identifier as tagase spells it, if PubTator does otherwise
_IDENTIFIER_KEYS = ("identifier", "Identifier", "concept_id", "cui", "MESH", "NCBI Gene", "NCBI Taxonomy")
_ARTICLE_IDS = {"pmid": "article-id_pmid", "doi": "article-id_doi"}  # infons of the first passage
_NO_IDENTIFIER = frozenset([*NO_CONCEPT, "-1.0"])
# PMC's section types, under the names that articles use.
_SECTION_NAMES = {
    "TITLE": "title",
    "ABSTRACT": "abstract",
    "INTRO": "Introduction",
    "METHODS": "Methods",
    "RESULTS": "Results",
    "DISCUSS": "Discussion",
    "CONCL": "Conclusions",
    "FIG": "figure",
    "TABLE": "table",
    "REF": "references",
    "Title": "title",
    "Abstract": "abstract",
}


_Strings = list[str | None]
_Marks = tuple[list[Node], int, int]  # annotations, and the range of pieces that should hold them
_Piece = tuple[int, str]  # the offset of a passage or a sentence as the file gives it, and its text


def document_of(node: Node, source: Source, line: int) -> Document:
    try:
        return _document(node, source, line)
    except InputError:
        raise
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        # The JSON form can hold any type at any place.
        problem = (
            f"{error} is missing" if isinstance(error, KeyError) else "a field has the wrong kind of value"
        )
        raise InputError(f"not a valid BioC document: {problem}; mend the record") from None


def _document(node: Node, source: Source, line: int) -> Document:
    pieces: list[_Piece] = []
    extents: list[tuple[str, int, int]] = []  # each passage's name and its range of pieces
    marks: list[_Marks] = []
    parts: list[Node] = []  # whatever holds annotations or relations, in the order of `marks`
    for passage in node["passages"]:
        first, sentences = len(pieces), passage.get("sentences") or ()
        texts = [passage] if passage.get("text") else sentences
        for part in texts:
            if text := part.get("text"):
                pieces.append((int(part["offset"]), "" + text))
        infons = passage.get("infons") or {}
        name = str(infons.get("section_type") or infons.get("type") or "")
        extents.append((_SECTION_NAMES.get(name, name), first, len(pieces)))
        for part in (passage, *sentences):
            if part.get("annotations") or part.get("relations"):
                marks.append((_located(part, source, line), first, len(pieces)))
                parts.append(part)
    if node.get("annotations") or node.get("relations"):
        marks.append((_located(node, source, line), 0, len(pieces)))
        parts.append(node)

    metadata = _metadata(node)
    best = _Reading(pieces, marks, "characters")
    if metadata.pop(UNIT_KEY, None) != "characters" and any(best.faults()):
        for unit in _other_units(best.text):
            if any(best.faults()):
                best = min(best, _Reading(pieces, marks, unit), key=_Reading.faults)

    sections, text, origins = [], best.text, best.origins
    for name, first, stop in extents:
        if first < stop and (name or len(extents) > 1):
            start, end = origins[first], origins[stop - 1] + len(pieces[stop - 1][1])
            words = pieces[first][1] if first + 1 == stop else text[start:end]
            sections.append(tuple.__new__(Section, (start, end, words, name or "passage")))
    _check_places(best, source, line)
    concepts = _Concepts([mark.get("infons") or {} for group, _, _ in marks for mark in group])
    if any(map(dict.get, parts, repeat("relations"))) and (
        links := _relations(parts, marks, best, source, line)
    ):
        metadata["relations"] = respelt(links, concepts.labels, concepts.given, concepts.identifiers)
    fragments = [best.fragments.get(row, ()) for row in range(len(best.starts))] if best.fragments else None
    entities = entities_of(
        text,
        best.starts,
        best.ends,
        concepts.labels,
        concepts.scores,
        concepts.identifiers,
        fragments,
        concepts.names,
    )
    id = node.get("id")
    return Document(
        text,
        None if id in (None, "") else str(id),
        metadata=metadata,
        sections=sections,
        entities=entities,
    )


def _check_places(reading: "_Reading", source: Source, line: int) -> None:
    if lost := reading.lost:
        name = str(lost[0].get("text") or lost[0].get("id"))[:40]
        raise InputError(f"the annotation {name!r} does not lie within the text; mend its location")
    # Published corpora have a few such annotations, so they are reported and not refused.
    if altered := reading.altered:
        name = str(altered[0]["text"])[:40]
        source.warn_once(line, f"kept the offsets of {name!r}, and of any others, where the text differs")


def _located(part: Node, source: Source, line: int) -> list[Node]:
    """The annotations that mark text. Others, such as MeSH indexing, are about the whole article."""
    given = part.get("annotations") or ()
    located = [
        mark
        for mark in given
        if (places := mark.get("locations")) and (len(places) > 1 or places[0]["length"] not in (0, "0"))
    ]
    if len(located) < len(given):
        source.set_aside(line, "no place in the text", len(given) - len(located), unit="annotation")
    return located


def _metadata(node: Node) -> Node:
    metadata = dict(node.get("infons") or {})
    if isinstance(labels := metadata.get("marked_labels"), str) and labels.startswith("["):
        with suppress(ValueError, RecursionError):  # an infon holds a list as JSON
            metadata["marked_labels"] = json.loads(labels)
    front = (node["passages"][0].get("infons") or {}) if node["passages"] else {}
    for name, key in _ARTICLE_IDS.items():
        if front.get(key):
            metadata[name] = str(front[key])
    pmid, bar, _ = str(node.get("_id")).partition("|")  # PubTator's PMID|PMCID
    if pmid := str(node.get("pmid") or (pmid if bar and pmid.isdecimal() else "")):
        metadata["pmid"] = pmid
    return metadata


def _relations(
    parts: list[Node], marks: list[_Marks], reading: "_Reading", source: Source, line: int
) -> list[Node]:
    every = [mark for group, _, _ in marks for mark in group]
    identifiers = [(mark.get("infons") or {}).get("identifier") for mark in every]
    anchors = list(
        map(tuple.__new__, repeat(Anchor), zip(reading.starts, reading.ends, identifiers, strict=True))
    )
    named = list(zip([str(mark.get("id")) for mark in every], anchors, strict=True))
    everywhere, relations, first = dict(named), [], 0
    for part, (group, _, _) in zip(parts, marks, strict=True):
        first += len(group)
        if not (links := part.get("relations")):
            continue
        # Some tools number the annotations of each passage afresh.
        own = dict(named[first - len(group) : first])
        by_id = ChainMap(own, everywhere) if own else everywhere
        for link in links:
            relation, n_lost = relation_of(link, by_id, anchors)
            if relation is None:
                source.set_aside(line, "it names no mention or concept", unit="relation")
            else:
                source.set_aside(line, "it names no mention", n_lost, unit="argument")
                relations.append(relation)
    return relations


def _other_units(text: str) -> list[str]:
    """The DTD asks for bytes, but many tools count characters."""
    return [unit for unit in ("bytes", "utf-16") if not text.isascii() and length_in(text, unit) != len(text)]


class _Reading:
    """The document's text and mentions, if its offsets count `unit`."""

    def __init__(self, pieces: list[_Piece], marks: list[_Marks], unit: str) -> None:
        self.pieces, self.unit = pieces, unit
        self.offsets = [offset for offset, _ in pieces]
        self.conversions: dict[int, Conversion] = {}
        self.origins: list[int] = []  # where each piece lies in the text
        self.n_overlaps = self.n_wide_gaps = 0
        self.text = self._laid_out()
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.fragments: dict[int, tuple[tuple[int, int], ...]] = {}
        self.lost: list[Node] = []  # the annotations that lie outside the text
        self.altered: list[Node] = []  # those whose own text is not at their offsets
        is_moved = unit != "characters" or self.origins != self.offsets
        for group, first, stop in marks:
            self._place(group, first, stop, is_moved)

    def _laid_out(self) -> str:
        """Each piece at its own offset, or on a new line if that is already taken."""
        parts: list[str] = []
        length = foreign_end = 0
        for offset, text in self.pieces:
            gap = offset - foreign_end
            if length + gap > MAX_RECORD:
                raise InputError(f"a passage's offset is past {MAX_RECORD:,}; mend it")
            if gap < 0:
                filler, self.n_overlaps = "\n", self.n_overlaps + 1
            elif not (parts and gap):
                filler = " " * gap
            else:
                filler, self.n_wide_gaps = "\n".ljust(gap), self.n_wide_gaps + (gap > 1)
            parts += filler, text
            self.origins.append(start := length + len(filler))
            length = start + len(text)
            foreign_end = offset + (len(text) if text.isascii() else length_in(text, self.unit))
        return "".join(parts)

    def _place(self, marks: list[Node], first: int, stop: int, is_moved: bool) -> None:
        text, length, starts, ends = self.text, len(self.text), self.starts, self.ends
        parts: list[tuple[int, int]] = []
        for mark in marks:
            is_split = len(places := mark["locations"]) > 1
            for place in places:
                start = int(place["offset"])
                end = start + int(place["length"])
                if is_moved:
                    start, end = self._index(start, first, stop), self._index(end, first, stop)
                if is_split:
                    parts.append((start, end))
            if is_split:
                (start, end), parts = self._covering(parts), []
            if not 0 <= start < end <= length:
                self.lost.append(mark)
            if (stated := mark.get("text")) != (found := text[start:end]) and stated:
                is_same = len(starts) in self.fragments or same_words(found, str(stated))
                self.altered += [] if is_same else [mark]
            starts.append(start)
            ends.append(end)

    def _index(self, offset: int, first: int, stop: int) -> int:
        """Where an offset falls in the text, or -1. The pieces from `first` to `stop` are tried first."""
        for low, high in ((first, stop), (0, len(self.pieces))):
            place = bisect_right(self.offsets, offset, low, high) - 1
            if place >= low:
                if place not in self.conversions:
                    self.conversions[place] = conversion(self.pieces[place][1], self.unit)
                if (inner := self.conversions[place](offset - self.offsets[place])) >= 0:
                    return self.origins[place] + inner
        return -1

    def _covering(self, parts: list[tuple[int, int]]) -> tuple[int, int]:
        if any(start >= end for start, end in parts):
            return -1, -1
        self.fragments[len(self.starts)] = tuple(sorted(parts))
        return min(parts)[0], max(end for _, end in parts)

    def faults(self) -> tuple[int, ...]:
        """Lower is likelier. Where the annotations leave it open, the right unit leaves small gaps."""
        return len(self.lost), len(self.altered), self.n_overlaps, self.n_wide_gaps


class _Concepts:
    """Each annotation's label, its identifier as the file gives it and as it is read, its name and score."""

    def __init__(self, infons: list[Node]) -> None:
        self.labels = [str(one.get("type") or bio.UNNAMED) for one in infons]
        keys = set().union(*infons)
        self.given: _Strings = [None] * len(infons)
        for key in reversed([*filter(keys.__contains__, _IDENTIFIER_KEYS)]):
            for row, one in enumerate(infons):
                if key in one and (given := one[key]) and (identifier := str(given)) not in _NO_IDENTIFIER:
                    self.given[row] = identifier
        has_links = OWN_SPELLING_KEY in keys or "name" in keys
        self.identifiers, self.names = (
            _links(infons, self.labels, self.given) if has_links else (self.given, [])
        )
        self.scores = _scores([one.get("score") for one in infons]) if "score" in keys else None


def _links(infons: list[Node], labels: list[str], given: _Strings) -> tuple[_Strings, _Strings]:
    """The identifiers and the names. One that was corrected in an editor has left the other infons stale."""
    identifiers = given.copy()
    names: _Strings = [None] * len(given)
    for row in compress(count(), given):
        one = infons[row]
        if own := one.get(OWN_SPELLING_KEY):
            if not _mean_the_same(own := str(own), given[row], labels[row]):
                continue
            identifiers[row] = own
        # Where PubTator 3 has no name, it repeats the number.
        if (name := one.get("name")) and ("normalized_id" not in one or name != str(one["normalized_id"])):
            names[row] = str(name)
    return identifiers, names


@lru_cache(maxsize=1 << 14)
def _mean_the_same(identifier: str, other: str, label: str) -> bool:
    return concepts_of(identifier, label) == concepts_of(other, label)


def _scores(values: list[Any]) -> list[float | None] | None:
    try:
        return list(map(float, values))
    except (TypeError, ValueError):
        return list(map(_score, values)) if values.count(None) < len(values) else None


def _score(value: Any) -> float | None:
    try:
        return None if value is None else float(value)
    except ValueError:
        return None  # infons are not standardised, so this may be a grade such as "high"
