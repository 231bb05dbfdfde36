"""Which record is which: a PMID and its version, a DOI, or else a file's path and the record's place."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, unquote

from tagase.document.metadata import day_revised, pubmed_version

if TYPE_CHECKING:
    from tagase.document.document import Document

# How much of an article a record holds. Of two records of one article, the higher counts.
UNKNOWN, TITLE, TEXT, ABSTRACT, PUBMED_RECORD, LONG_TEXT, FULL_TEXT = range(7)

_LONGEST_ABSTRACT = 10_000  # characters, which is PubMed's limit
_LEAST_BARE_PMID = 10_000  # lower ids are mostly the numbers of rows
_PMID = re.compile(r"(?i)(?:pmid:?\s*)?0*([1-9][0-9]{0,8})(?:\.0)?")
_PMCID = re.compile(r"(?i)(?:^|^PMC|/articles/(?:PMC)?)([0-9]+)/?$")
_ACCESSION = re.compile(r"WOS:[0-9A-Z]{15}|2-s2\.0-[0-9]+")  # of Web of Science, and of Scopus
_DOI = re.compile(r"10\.[0-9]{4,}(?:\.[0-9]+)*/\S+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_SPACE_BYTES = "".join(filter(str.isspace, map(chr, range(0x3001)))).encode()
_SHORT_SECTIONS = frozenset(["title", "abstract"])
_ISSUED_FILE = re.compile(r"(?:pubmed|medline)([0-9]{2})n[0-9]+")
_PIPE = re.compile(r"stdin|/dev/stdin|/(?:dev|proc/self)/fd/[0-9]+")


class Identity(NamedTuple):
    """What is known of a record, as numbers that are the same in every process. Zero means unknown."""

    pmid: int = 0
    version: int = 0  # only PubMed's own records have one
    doi: int = 0  # a digest of it, or for want of it of the PMCID or accession number
    wording: int = 0  # a digest of the title that goes with an abstract, or else of the text
    extent: int = UNKNOWN
    content: int = 0  # a digest of the id and the text, by which a copy without the metadata is known
    title: int = 0  # a digest of it. With this and an `UNKNOWN` extent, `pmid` is an id that only may be one
    revised: int = 0  # the day, as 20260131


def identity_of(document: "Document", *, is_alone: bool = False) -> Identity:
    """`is_alone` spares work on the `content` and the `title`, since no other file can hold a copy."""
    metadata, version = document.metadata, pubmed_version(document)
    doi = doi_number(metadata["doi"]) if "doi" in metadata else 0
    content, title = (0, 0) if is_alone else (_content(document), _title(document))
    if version is not None and (pmid := pmid_number(document.id)):
        title *= len(document.sections) > 1  # or it would take the place of a record with the abstract
        return Identity(pmid, version or 1, doi, 0, PUBMED_RECORD, content, title, day_revised(document))
    pmid = pmid_number(metadata["pmid"]) if "pmid" in metadata else 0
    if not (pmid or doi) and "pmcid" in metadata and (pmcid := _PMCID.search(str(metadata["pmcid"]))):
        doi = digest(f"PMC{pmcid[1]}")
    if not (pmid or doi) and _ACCESSION.fullmatch(str(document.id)):
        doi = digest(str(document.id))
    if not (pmid or doi):
        content = content or digest(f"{document.id}\0{document.text}")
        number = pmid_number(document.id) if title and _section_names(document) == _SHORT_SECTIONS else 0
        if number >= _LEAST_BARE_PMID:
            return Identity(number, content=content, title=title)
        return Identity(content=content)
    names = _section_names(document)
    if "text" in names or names.isdisjoint(_SHORT_SECTIONS):
        extent = TEXT if len(document.text) <= _LONGEST_ABSTRACT else LONG_TEXT
        return Identity(pmid, 0, doi, digest(document.text), extent, content)
    if not names <= _SHORT_SECTIONS:
        return Identity(pmid, 0, doi, digest(document.text), FULL_TEXT, content, title)
    wording = _digest(_letters(document.sections[0].text))
    return Identity(pmid, 0, doi, wording, ABSTRACT if "abstract" in names else TITLE, content, title)


def _section_names(document: "Document") -> set[str]:
    return {section.name for section in document.sections}


def _title(document: "Document") -> int:
    sections = document.sections
    return zlib.crc32(_letters(sections[0].text)) if sections and sections[0].name == "title" else 0


def _content(document: "Document") -> int:
    """What every format keeps: the id but for any folder, and the text but for its white space."""
    kept = f"{str(document.id).rpartition('/')[2]}\0{document.text}"
    return _digest(kept.encode(errors="replace").translate(None, _SPACE_BYTES))


def _letters(title: str) -> bytes:
    """Without case, accents, spaces or punctuation, in which exports differ."""
    if not title.isascii():
        title = _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", title).casefold())
    return title.encode().lower().translate(None, _ASCII_MARKS)


def identity_in_table(id: str | None, version: int | None, content: int = 0) -> Identity:
    """What a table of mentions shows of a record. `content` is a digest of its id and rows."""
    if version is not None and (pmid := pmid_number(id)):
        return Identity(pmid, max(version, 1), 0, 0, PUBMED_RECORD)
    if content and _DOI.fullmatch(id or ""):
        return Identity(0, 0, doi_number(id), content, ABSTRACT)
    return Identity(content=content)


def pmid_number(value: object) -> int:
    if (text := str(value)).isdecimal() and len(text) < 10:
        return int(text)
    found = _PMID.fullmatch(text.strip())
    return int(found[1]) if found else 0


def doi_number(value: object) -> int:
    """DOIs ignore case, and are often written as links."""
    text = str(value)
    found = _DOI.search(unquote(text) if "doi.org/" in text else text)
    return digest(found[0].rstrip(".").lower()) if found else 0


def article_page(id: str) -> str | None:
    """The address of the article whose PMID, PMCID or DOI this is."""
    if pmid := pmid_number(id):
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"
    if id.startswith("PMC") and _PMCID.fullmatch(id):
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{id}/"
    return f"https://doi.org/{quote(id)}" if _DOI.fullmatch(id) else None


def deleted_version(citation: str) -> Identity:
    """The record that a deletion names, as `PMID.version` or as a bare PMID for version 1."""
    pmid, _, version = citation.partition(".")
    return Identity(pmid_number(pmid), max(int(version or 1), 1))


def digest(text: str) -> int:
    return _digest(text.encode(errors="replace"))


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.sha1(data, usedforsecurity=False).digest()[:8])


def in_time(files: Iterable[str]) -> list[int]:
    """The files' places, oldest first. A pipe has no name to go by, so it follows those given before it."""
    keys, latest = [], tuple[Any, ...]()
    for file in files:
        keys.append(latest if _PIPE.fullmatch(file) else time_order(file))
        latest = max(latest, keys[-1])
    return sorted(range(len(keys)), key=keys.__getitem__)


def earliest_issue(file: str) -> int:
    """For the name of a baseline or update file, a day in the autumn before its year's baseline. Else 0."""
    found = _ISSUED_FILE.match(_base_name(file))
    return (1999 + int(found[1])) * 10_000 + 1001 if found else 0


def _base_name(file: str) -> str:
    return file.replace("\\", "/").rpartition("/")[2]


def time_order(file: str) -> tuple[Any, ...]:
    """A sort key: by name, with 9 before 10, and then by folder. PubMed numbers its files in time order."""
    pieces = re.split(r"([0-9]+)", _base_name(file))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], file
