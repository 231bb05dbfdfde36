"""XML read a record at a time, in flat memory.

No DTD is loaded, nothing is fetched and no entity is expanded: a reference to one that an outside DTD
defines stays in the tree as an `Entity` node. libxml2 limits nesting to 256 levels and one run of text
to 10 MB.
"""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tagase.errors import InputError
from tagase.formats.registry import xml_root
from tagase.formats.streams.source import BLOCK_BYTES, HEAD_BYTES, Source, count_of


class _NothingOutside(etree.Resolver):  # type: ignore[misc]
    """Answers each request for a DTD or an external entity with a blank."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(" ", context)  # after `resolve_empty`, lxml would open the file


def _safe_parser(kind: Any, **options: Any) -> Any:
    parser = kind(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # the articles of a set may well repeat an xml:id
        **options,
    )
    # That option makes libxml2 ask for the DTD, whatever `load_dtd` says.
    parser.resolvers.add(_NothingOutside())
    return parser


def small_tree(source: Source, unread: bytes) -> Any:
    """The root of a file that is small and sound, or None. It costs a third less than `xml_records`.

    The last element with the name `unread` may be left empty.
    """
    if len(source.head) == HEAD_BYTES:
        return None
    try:
        root = etree.fromstring(_emptied(source.head, unread), _safe_parser(etree.XMLParser))
    except etree.XMLSyntaxError:
        return None
    _refuse_entities(source, root)
    return root


def _emptied(xml: bytes, name: bytes) -> bytes:
    start = xml.rfind(b"<" + name)
    end = xml.find(b"</%s>" % name, start)
    # In a comment or CDATA, a tag is only text.
    if start < 0 or end < 0 or xml.find(b"-->", start) > 0 or xml.find(b"]]>", start) > 0:
        return xml
    return xml[: xml.index(b">", start) + 1] + xml[end:]


def xml_records(source: Source, *tags: str) -> Iterator[Any]:
    """Each outermost element named in `tags`, which is emptied when the next one is asked for."""
    parser = _safe_parser(etree.XMLPullParser, tag=tags)
    size, n_tags, line, checked, data = 0, 0, None, False, b"start"
    while data:
        data = source.stream.read(BLOCK_BYTES // 4)
        n_tags += count_of(b"<", data) if size else 0  # only a record of many blocks can pass the limit
        size += len(data)
        source.check_size(size, line)
        source.check_parts(n_tags, "tags", line)
        failure = _feed(parser, data)
        for _, record in parser.read_events():
            if not checked:
                checked = True
                _refuse_entities(source, record)
            # On an error the parser also ends the open elements, and those have nothing after them.
            is_whole = failure is None or record.tail is not None or record.getnext() is not None
            if is_whole and _is_outermost(record, tags):
                size, n_tags, line = 0, 0, record.sourceline
                yield record
                _drop(record)
        if failure is not None:
            place, message = failure
            reason = " ".join(re.sub(r",? (line \d+, column \d+|(use|try) XML_\w+.*)", "", message).split())
            raise source.error(place, f"malformed or cut-off XML ({reason[:150]}); mend it or fetch it again")


def _is_outermost(record: Any, tags: tuple[str, ...]) -> bool:
    parent = record.getparent()
    if parent is None or parent.tag in tags:  # these short cuts spare a search for almost every record
        return parent is None
    is_under_root = parent.getparent() is None and "{" not in parent.tag and "{*}" + parent.tag not in tags
    return is_under_root or next(record.iterancestors(*tags), None) is None


def _drop(record: Any) -> None:
    """A root is emptied too: the parser refers to itself, so its tree would wait for a collection."""
    record.clear()
    while record.getprevious() is not None:
        del record.getparent()[0]


def _feed(parser: Any, data: bytes) -> tuple[int, str] | None:
    """Return any error's line and message, so that the whole records before it can still be delivered."""
    try:
        parser.feed(data) if data else parser.close()
    except etree.XMLSyntaxError as error:
        return error.lineno or 1, error.msg
    # lxml does not raise for an undefined entity, though the parser has stopped there.
    return next(((entry.line, entry.message) for entry in parser.feed_error_log.filter_from_fatals()), None)


def _refuse_entities(source: Source, record: Any) -> None:
    dtd = record.getroottree().docinfo.internalDTD
    for entity in dtd.iterentities() if dtd is not None else ():
        raise source.error(None, f"the XML declares the entity {entity.name!r}; write its text out in full")


def expect_root(source: Source, name: str) -> None:
    """Refuse XML of another kind, in which a reader would find no records and say nothing."""
    if source.opening.lstrip().startswith("<") and not re.search(xml_root(name), source.opening):
        raise source.error(None, f"the XML's root element is not <{name}>; check the file's format")


def text_of(element: Any) -> str:
    """The text of an element that should hold nothing else."""
    if len(element):
        raise InputError(f"<{element.tag}> holds markup or an undefined entity; write it as escaped text")
    return element.text or ""
