"""JATS, the XML of full-text articles in PubMed Central and at many publishers."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from tagase.document import Document
from tagase.formats.layout import LaidOutText, joined, spelt_layout
from tagase.formats.markup.elements import plain_text
from tagase.formats.markup.laid_out import LaidOutBlocks, passage_of
from tagase.formats.markup.tree import TOO_DEEP, Element, local_name
from tagase.formats.streams.source import Source
from tagase.formats.streams.xml_stream import small_tree, xml_records

# Names for the parts that have no title.
_UNTITLED = {
    "ack": "Acknowledgments",
    "app-group": "Appendix",
    "fn-group": "Footnotes",
    "glossary": "Glossary",
    "notes": "Notes",
}
# What else PMC sends in a set of articles.
_NOT_ARTICLES = ("error", "Reply", "book", "book-part-wrapper")
_ONE_ARTICLE = re.compile(rb"[^<]*(?:<[?!][^<]*)*<article[\s>]")
_NUMBERING = re.compile(r"\A(?:\d+(?:\.\d+)*[.)]?|[IVX]+[.)])\s+")
_FRONTS = etree.XPath("front/article-meta | front-stub")
_TITLES = etree.XPath("title-group/article-title | title-group/subtitle")
_BARE_TRANSLATIONS = etree.XPath("title-group/trans-title | title-group/trans-subtitle")


def read(source: Source) -> Iterator[Document]:
    count = 0
    for article in _records(source):
        if local_name(article) != "article":
            source.set_aside(article.sourceline, "a book or an error message in place of an article")
            continue
        count += 1
        if article.tag != "article":
            for element in article.iter(article.tag.removesuffix("article") + "*"):
                element.tag = local_name(element)
        try:
            metadata, sections = _metadata(article), list(_sections(article))
        except RecursionError:
            raise source.error(article.sourceline, TOO_DEEP) from None
        id = metadata.get("pmcid") or metadata.get("pmid") or metadata.get("doi") or f"{source.stem}-{count}"
        if runs := joined((passage for _, passage in sections), "\n").runs:
            metadata["layout"] = spelt_layout(runs)
        yield Document.from_sections([(name, one.text) for name, one in sections], id, metadata=metadata)
    if not count:
        raise source.error(None, "found no <article> in this XML; fetch it again, or name another format")


def _records(source: Source) -> Iterable[Element]:
    """Most files are one article, and its references can be half of the tree."""
    if (
        _ONE_ARTICLE.match(source.head)
        and (root := small_tree(source, unread=b"ref-list")) is not None
        and local_name(root) == "article"
    ):
        return [root]
    return xml_records(source, "{*}article", *_NOT_ARTICLES)


def _metadata(article: Element) -> dict[str, str]:
    ids = {
        element.get("pub-id-type"): plain_text(element)
        # The first of a type counts: a second DOI is that of one version.
        for element in reversed(article.findall("front/article-meta/article-id"))
    }
    pmcid = ids.get("pmcid") or ids.get("pmc")
    metadata = {
        "pmcid": pmcid and "PMC" + pmcid.removeprefix("PMC"),
        "pmid": ids.get("pmid"),
        "doi": ids.get("doi"),
        "year": plain_text(article.find("front/article-meta/pub-date/year")),
        "journal": plain_text(article.find("front/journal-meta//journal-title")),
    }
    return {name: value for name, value in metadata.items() if value}


def _sections(article: Element) -> Iterator[tuple[str, LaidOutText]]:
    for front in _FRONTS(article):
        yield "title", passage_of(*_TITLES(front))
        for translation in front.iterfind("title-group/trans-title-group"):
            yield "title", passage_of(*translation.iterchildren("trans-title", "trans-subtitle"))
        # Before version 3, NLM's DTD had no group around these.
        yield "title", passage_of(*_BARE_TRANSLATIONS(front))
        for abstract in front.iterchildren("abstract", "trans-abstract"):
            yield "abstract", passage_of(abstract)
    for part in article:
        if part.tag in ("body", "back"):
            yield from _divisions(part)
        elif part.tag in ("floats-group", "floats-wrap"):
            yield "floats", passage_of(part)
        elif part.tag in ("sub-article", "response"):
            yield part.tag, joined((passage for _, passage in _sections(part)), "\n\n")


def _divisions(part: Element) -> Iterator[tuple[str, LaidOutText]]:
    """The top-level sections of the body or the back matter. What lies between them takes its name."""
    loose = LaidOutBlocks()
    loose.add(part.text)
    for child in part:
        if child.tag == "sec" or child.tag in _UNTITLED:
            yield part.tag, loose.take_passage()
            title = _NUMBERING.sub("", plain_text(child.find("title"))).rstrip(".: ")
            name = title or child.get("sec-type") or _UNTITLED.get(child.tag, part.tag)
            yield name, passage_of(child)
        else:
            loose.add_element(child)
        loose.add(child.tail)
    yield part.tag, loose.take_passage()
