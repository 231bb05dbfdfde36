"""A document as the dict of BioC's JSON form, from which the XML form is written too."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from tagase.document import Document
from tagase.document.items import Entity
from tagase.document.metadata import relations
from tagase.formats.standoff.bioc_reader import OWN_SPELLING_KEY, UNIT_KEY, Node
from tagase.formats.standoff.pubtator_spelling import as_pubtators, respelt
from tagase.formats.standoff.relations import written_relations
from tagase.formats.streams.json_stream import json_bytes


def node_of(document: Document, number: int, layers: Sequence[str]) -> Node:
    """Offsets count characters, as those of PubTator and the `bioc` library do."""
    layer = document.entities if "entities" in layers else document.entities.where(slice(0))
    entities = list(layer)
    passages: list[Node] = [
        {
            "offset": start,
            "infons": {"type": name} if name else {},
            "text": document.text[start:end],
            "sentences": [],
            "annotations": [],
            "relations": [],
        }
        for start, end, name in _passages(document, entities)
    ]
    offsets = [passage["offset"] for passage in passages]
    identifiers = as_pubtators(layer, layer.values("label"), layer.values("identifier"))
    for id, row in enumerate(zip(entities, identifiers, layer.values("name"), strict=True), 1):
        passages[bisect_right(offsets, row[0].start) - 1]["annotations"].append(
            _annotation(document, id, *row)
        )
    infons = {key: value for key, value in document.metadata.items() if value is not None}
    if not document.text.isascii():
        infons[UNIT_KEY] = "characters"
    links = []
    if relations(document):
        del infons["relations"]
        id_of = {(entity.start, entity.end): str(id) for id, entity in enumerate(entities, 1)}
        written = written_relations(document, layers)
        written = respelt(written, layer.values("label"), layer.values("identifier"), identifiers)
        links = [_link(one, id_of, id) for id, one in enumerate(written, 1)]
    return {
        "id": str(document.id or number),
        "infons": _infons(infons),
        "passages": passages,
        "annotations": [],
        "relations": links,
    }


def _passages(document: Document, entities: list[Entity]) -> list[tuple[int, int, str]]:
    """The sections and any text between them, joined where an entity runs from one into the next."""
    text, parts, end = document.text, [], 0
    for section in document.sections:
        if text[end : section.start].strip():
            parts.append((end, section.start, ""))
        parts.append((section.start, section.end, section.name))
        end = section.end
    if text[end:].strip() or not parts:
        parts.append((end, len(text), ""))

    passages: list[tuple[int, int, str]] = []
    n_placed = 0
    for index, (start, end, name) in enumerate(parts):
        if passages and start < passages[-1][1]:
            start, reach, name = passages.pop()
            end = max(end, reach)
        limit = parts[index + 1][0] if index + 1 < len(parts) else len(text)
        while n_placed < len(entities) and entities[n_placed].start < limit:
            start, end = min(start, entities[n_placed].start), max(end, entities[n_placed].end)
            n_placed += 1
        passages.append((start, end, name))
    return passages


def _annotation(
    document: Document, id: int, entity: Entity, identifier: str | None, name: str | None
) -> Node:
    start, end, text, label, score, own_spelling, fragments = entity
    infons = {"type": label}
    if identifier:
        infons["identifier"] = identifier
    if own_spelling and own_spelling != identifier:
        infons[OWN_SPELLING_KEY] = own_spelling
    if name:
        infons["name"] = name
    if score is not None:
        infons["score"] = repr(score)
    if fragments:
        text = " ".join(document.text[start:end] for start, end in fragments)
    locations = [{"offset": start, "length": end - start} for start, end in fragments or [(start, end)]]
    return {"id": str(id), "infons": infons, "text": text, "locations": locations}


def _link(relation: Node, id_of: dict[tuple[int, int], str], id: int) -> Node:
    nodes = [
        {"refid": id_of[one["start"], one["end"]], "role": str(one.get("role", ""))}
        for one in relation.get("arguments", ())
    ]
    infons = _infons({key: value for key, value in relation.items() if key != "arguments"})
    return {"id": f"R{id}", "infons": infons, "nodes": nodes}


def _infons(values: dict[str, Any]) -> dict[str, str]:
    return {
        str(key): value if isinstance(value, str) else json_bytes(value).decode()
        for key, value in values.items()
    }
