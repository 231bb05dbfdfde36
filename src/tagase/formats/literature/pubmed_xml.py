"""PubMed's XML: the baseline, the daily updates and E-utilities' efetch."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from typing import BinaryIO, cast

from lxml import etree

from tagase.document import Document
from tagase.document.metadata import pubmed_mark
from tagase.errors import InputError
from tagase.formats.literature.other_abstracts import chosen_abstract
from tagase.formats.literature.pubmed_abridged import AbridgedStream
from tagase.formats.markup import without_escaped_markup
from tagase.formats.markup.elements import plain_text
from tagase.formats.markup.tree import TOO_DEEP, Element
from tagase.formats.streams.source import Source
from tagase.formats.streams.xml_stream import expect_root, xml_records

# Until 2016 the baseline held bare MedlineCitation elements.
_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument")
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_TITLES = ("ArticleTitle", "VernacularTitle", "BookTitle")
_DATES = ("PubDate", "DateRevised")
_PARTS = ("PMID", "Title", "Abstract", "OtherAbstract", "ELocationID", "ArticleId", *_TITLES, *_DATES)
_NO_TITLE = ("", "[Not Available].")
_YEAR = re.compile(r"\d{4}")


def read(source: Source) -> Iterator[Document]:
    abridged = copy(source)
    abridged.stream = cast(BinaryIO, stream := AbridgedStream(source.stream))
    count = 0
    try:
        for record in xml_records(abridged, *_RECORDS, *_DELETIONS):
            if record.tag in _DELETIONS:
                source.deleted += [
                    _deletion(source, pmid) for pmid in record.iterchildren("PMID") if plain_text(pmid)
                ]
            else:
                yield _document(source, record)
                count += 1
        stream.check()
    except RecursionError:
        raise source.error(record.sourceline, TOO_DEEP) from None
    except etree.XMLSyntaxError as error:
        # Only the checker saw this fault, and too late to tell the record.
        raise source.error(error.lineno, "malformed XML; mend it or fetch it again") from None
    except InputError as error:
        raise InputError(f"{error} (at record {count + 1})") from None
    if not count:
        expect_root(source, "(?:PubmedArticle|PubmedBookArticle|BookDocument|MedlineCitation)Set")


def _document(source: Source, record: Element) -> Document:
    # The first of each kind is the record's own: a later PMID, for one, names a paper that it cites.
    found: dict[str, Element] = {}
    doi, others = "", []
    for element in record.iter(_PARTS):
        tag = element.tag
        if tag in ("ELocationID", "ArticleId"):
            doi = _own_doi(element) or doi
        elif tag == "OtherAbstract":
            others.append((element.get("Language", "eng"), _abstract(element)))
        elif tag not in found:
            found[tag] = element

    pmid = found.get("PMID")
    id = plain_text(pmid)
    if pmid is None or not id or pmid.getparent().tag not in ("MedlineCitation", "BookDocument"):
        raise source.error(record.sourceline, "this record has no PMID; mend it or fetch it again")

    revised = "".join([(part.text or "").strip().zfill(2) for part in found.get("DateRevised", ())])
    metadata = pubmed_mark(_version(source, pmid), revised)
    if doi:
        metadata["doi"] = doi
    date, journal = found.get("PubDate"), found.get("Title")
    if date is not None and len(date) and (year := _YEAR.search(date[0].text or "")):
        metadata["year"] = year[0]
    if journal is not None and journal.getparent().tag == "Journal":
        metadata["journal"] = plain_text(journal)

    title = plain_text(found.get("ArticleTitle"))
    if title in _NO_TITLE:
        title = plain_text(found.get("VernacularTitle")) or title or plain_text(found.get("BookTitle"))
    abstract = _abstract(found.get("Abstract", ()))
    if others:
        abstract = chosen_abstract(source, record.sourceline, abstract, others)
    parts = ("title", without_escaped_markup(title)), ("abstract", abstract)
    return Document.from_sections(parts, id, metadata=metadata)


def _abstract(parts: Iterable[Element]) -> str:
    return "\n\n".join([text for part in parts if part.tag == "AbstractText" and (text := _paragraph(part))])


def _own_doi(element: Element) -> str:
    """The DOI, unless it is marked as wrong, or is that of a reference or of a chapter's whole book."""
    if element.tag == "ELocationID":
        is_own = element.get("EIdType") == "doi" and element.get("ValidYN") != "N"
        is_own = is_own and element.getparent().tag == "Article"
    else:
        is_own = element.get("IdType") == "doi" and next(element.iterancestors("Reference"), None) is None
    return (element.text or "").strip() if is_own else ""


def _version(source: Source, pmid: Element) -> int:
    version = pmid.get("Version", "1").strip()
    if not (version.isdecimal() and len(version) < 10):
        raise source.error(pmid.sourceline, f"the version {version[:20]!r} is not a number; mend it")
    return int(version)


def _deletion(source: Source, pmid: Element) -> str:
    """NLM deletes one version at a time. It writes `PMID.version`, and takes a bare PMID for version 1."""
    version = _version(source, pmid)
    return plain_text(pmid) if version == 1 else f"{plain_text(pmid)}.{version}"


def _paragraph(part: Element) -> str:
    """One part of an abstract, after its heading as in PubMed's other exports."""
    text, label = without_escaped_markup(plain_text(part)), part.get("Label", "").strip()
    if not label or label == "UNLABELLED":
        return text
    return f"{label.rstrip(':')}: {text}" if text else label
