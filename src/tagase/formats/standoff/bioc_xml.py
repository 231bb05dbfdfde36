"""BioC XML, as in BioC.dtd."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from tagase.document import Document
from tagase.formats.spacing import xml_attribute, xml_text
from tagase.formats.standoff.bioc_reader import Node, document_of
from tagase.formats.standoff.bioc_writer import node_of
from tagase.formats.streams.source import Source
from tagase.formats.streams.xml_stream import expect_root, text_of, xml_records

_LISTS = {tag: f"{tag}s" for tag in ("passage", "sentence", "annotation", "relation")}
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>tagase</source><date></date><key></key>
"""


def read(source: Source) -> Iterator[Document]:
    expect_root(source, "collection")
    for element in xml_records(source, "document"):
        with source.at(line := element.sourceline):
            document = document_of({"passages": []} | _node(element), source, line)
        yield document


def _node(element: Any) -> Node:
    infons: dict[str, str] = {}
    node: Node = {"infons": infons}
    if (id := element.get(b"id")) is not None:  # lxml would encode a name that is a str on every call
        node["id"] = id
    for child in element[:]:  # a slice is quicker to make than an iterator
        tag = child.tag
        if tag == "infon":
            infons[child.get(b"key", "")] = "".join(child.itertext()) if len(child) else child.text or ""
        elif tag == "location":
            place = {"offset": child.get(b"offset"), "length": child.get(b"length")}
            node.setdefault("locations", []).append(place)
        elif tag in _LISTS:
            node.setdefault(_LISTS[tag], []).append(_node(child))
        elif tag == "node":
            node.setdefault("nodes", []).append(dict(child.items()))
        else:
            node[tag] = text_of(child)
    return node


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    stream.write(_HEAD.encode())
    for number, document in enumerate(documents, 1):
        stream.write("".join(_markup(node_of(document, number, layers))).encode(errors="replace"))
    stream.write(b"</collection>\n")


def _markup(node: Node) -> Iterator[str]:
    yield f"<document><id>{xml_text(node['id'])}</id>{_infons(node)}\n"
    for passage in node["passages"]:
        yield f"<passage>{_infons(passage)}<offset>{passage['offset']}</offset>"
        yield f"<text>{xml_text(passage['text'])}</text>\n"
        for mark in passage["annotations"]:
            yield f'<annotation id="{mark["id"]}">{_infons(mark)}'
            for place in mark["locations"]:
                yield f'<location offset="{place["offset"]}" length="{place["length"]}"/>'
            yield f"<text>{xml_text(mark['text'])}</text></annotation>\n"
        yield "</passage>\n"
    for link in node["relations"]:
        yield f'<relation id="{link["id"]}">{_infons(link)}'
        yield from (
            f'<node refid="{one["refid"]}" role="{xml_attribute(one["role"])}"/>' for one in link["nodes"]
        )
        yield "</relation>\n"
    yield "</document>\n"


def _infons(node: Node) -> str:
    return "".join(
        [f'<infon key="{xml_attribute(k)}">{xml_text(v)}</infon>' for k, v in node["infons"].items()]
    )
