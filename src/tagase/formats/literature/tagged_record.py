"""A record of tagged fields, as MEDLINE, RIS and Web of Science write them."""

import re
from itertools import groupby
from typing import NamedTuple

from tagase.document import Document
from tagase.formats.markup import without_escaped_markup
from tagase.formats.streams.source import Source
from tagase.formats.tables.columns import NO_ABSTRACT

OUTSIDE = "outside any record"

_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"\d{4}")
_DOI = re.compile(r"10\.\d{4,}/\S+")
_TAG_AS_PASTED = re.compile(
    r"\n[A-Z][A-Z0-9]{1,3}(?! {0,2}- | [^ \xa0–—])[ \xa0]{0,2}(?:[-–—](?:[ \xa0]|(?=\n))|\xa0)"
)
_TAG_WIDTH = 8  # with its padding, its dash and a space
_COLOUR_CODE = re.compile(r"\x1b(?:\[[0-9;:]*[mK]|\(B)")
_AS_TYPED = str.maketrans("\xa0–—", " --")


def without_colours(block: str) -> str:
    """For a file that was saved from a terminal, or through `grep --color=always`."""
    return _COLOUR_CODE.sub("", block) if "\x1b" in block else block


def with_plain_tags(block: str) -> str:
    """Whole lines, with their tags as the specifications spell them."""
    block = without_colours(block)
    # A word processor changes spaces and dashes.
    if any(_may_be_in_tag(character, block) for character in "\xa0–—"):
        return _TAG_AS_PASTED.sub(lambda tag: tag[0].translate(_AS_TYPED), "\n" + block)[1:]
    return block


def _may_be_in_tag(character: str, block: str) -> bool:
    at = block.find(character)
    while at >= _TAG_WIDTH and block.find("\n", at - _TAG_WIDTH, at) < 0:
        at = block.find(character, block.find("\n", at) + 1 or len(block))
    return at >= 0


class Tags(NamedTuple):
    """The tags that can hold each part of a document, best first."""

    id: tuple[str, ...]
    title: tuple[str, ...]
    abstract: tuple[str, ...]
    pmid: tuple[str, ...]
    doi: tuple[str, ...]
    year: tuple[str, ...]
    journal: tuple[str, ...]

    def all(self) -> frozenset[str]:
        return frozenset().union(*self)


class TaggedRecord:
    """The stripped lines of each field that a document needs. An empty line ends a paragraph."""

    def __init__(self, source: Source, line: int) -> None:
        self.line = line
        self.fields: dict[str, list[str]] = {}
        self._source = source
        self._size = 0

    def goes_on(self, line: int, block: str) -> None:
        """Note that the record is still open after `block`, which starts at `line`."""
        if self.line <= line:
            self._size += len(block)
            self._source.check_size(self._size, self.line)

    def document(self, tags: Tags, number: int) -> Document:
        """The document of the file's `number`th record."""
        metadata = {}
        for name, pattern, places in (
            ("pmid", _NUMBER, tags.pmid),
            ("doi", _DOI, tags.doi),
            ("year", _YEAR, tags.year),
        ):
            for tag in places:
                if tag in self.fields and (found := pattern.search(" ".join(self.fields[tag]))):
                    metadata[name] = found[0]
                    break
        if journal := self.text(tags.journal):
            metadata["journal"] = journal.partition("\n")[0]
        return Document.from_sections(
            [("title", self.text(tags.title)), ("abstract", self.text(tags.abstract))],
            self.first_line(tags.id) or f"{self._source.stem}-{number}",
            metadata=metadata,
        )

    def first_line(self, tags: tuple[str, ...]) -> str:
        for tag in tags:
            for line in self.fields.get(tag, ()):
                if line:
                    return line
        return ""

    def joined(self, tags: tuple[str, ...]) -> str:
        return " ".join([line for tag in tags if tag in self.fields for line in self.fields[tag]])

    def text(self, tags: tuple[str, ...]) -> str:
        """The first field that is filled in, with its lines unwrapped and its paragraphs kept."""
        for tag in tags:
            if lines := self.fields.get(tag):
                if len(lines) == 1:
                    text = lines[0]
                elif "" in lines[1:]:
                    text = "\n\n".join([" ".join(run) for filled, run in groupby(lines, bool) if filled])
                else:
                    text = " ".join(lines).lstrip(" ")
                if (text := without_escaped_markup(text)) not in ("", NO_ABSTRACT):
                    return text
        return ""
