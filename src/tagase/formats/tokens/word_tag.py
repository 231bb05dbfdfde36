"""`word/TAG` text: a sentence a line, or as in the GENIA corpus a token a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import BinaryIO

from tagase.document import Document
from tagase.document.columns import Coded
from tagase.formats.streams.source import Source
from tagase.formats.tokens.document_table import tables_of
from tagase.formats.tokens.reader import DocumentStart, TaggedSentence, check_sentence, documents_of
from tagase.formats.tokens.tagsets import UNIVERSAL_OF

_RULE = re.compile(r"={5,}")
_TAGGED = re.compile(r".+/(?:[A-Z][A-Z$|+-]*|-[A-Z]+-|[^\w\s]{1,2}|_)")
_SECTIONS = {"TI": "title", "AB": "abstract"}


def recognises(source: Source) -> bool:
    opening = "\n".join(source.opening_lines()[:200])
    if 2 * (opening.count("/") + opening.count("=====")) < len(words := opening.split()):
        return False  # at once, for prose and tables
    items = [item for item in words if not _RULE.match(item)]
    tagged = [item for item in items if _TAGGED.fullmatch(item)]
    # "JAK/STAT" alone is prose.
    is_penn = any(item.rpartition("/")[2] in UNIVERSAL_OF for item in tagged)
    return is_penn and len(tagged) > 0.8 * len(items)


def read(source: Source, *, headers: bool = False) -> Iterator[Document]:
    """GENIA's `UI -`, `TI -` and `AB -` become ids and sections. With `headers` they also stay as tokens."""
    return documents_of(source, _items(source, headers))


def _items(source: Source, headers: bool) -> Iterator[TaggedSentence | DocumentStart]:
    section = None
    for number, items in _sentences(source):
        words, tags = _words_and_tags(source, number, items)
        if words[1:2] == ["-"] and tags[0] == "LS":
            if words[0] == "UI" and len(words) == 3:
                section = None
                yield DocumentStart(words[2])
                if not headers:
                    continue
            elif words[0] in _SECTIONS:
                section = _SECTIONS[words[0]]
                if not headers:
                    del words[:2], tags[:2]
        if words:
            yield TaggedSentence(words, tags, section=section)


def _sentences(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each sentence's items, with the number of its last line."""
    opening = list(filter(None, map(str.split, source.opening_lines())))
    is_ruled = any(_RULE.fullmatch(items[0]) for items in opening)
    is_vertical = len(opening) > 1 and sum(len(items) == 1 for items in opening) > 0.9 * len(opening)
    held: list[str] = []
    last = 0
    for number, line in source.lines():
        items = line.split()
        is_end = not items or ("=" in line and len(items) == 1 and _RULE.fullmatch(items[0]))
        if not is_end:
            held += items
            last = number
            check_sentence(source, number, len(held))
        if held and (is_end or not is_vertical or (not is_ruled and held[-1].endswith("/."))):
            yield last, held
            held = []
    if held:
        yield last, held


def _words_and_tags(source: Source, number: int, items: list[str]) -> tuple[list[str], list[str | None]]:
    """An item without a tag is the first part of a word with a space in it, as in `S. cerevisiae/FW`."""
    words: list[str] = []
    tags: list[str | None] = []
    untagged: list[str] = []
    for word, slash, tag in map(str.rpartition, items, repeat("/")):
        if not (word and tag):
            untagged.append(f"{word}{slash}{tag}")
            continue
        if untagged:
            word, untagged = " ".join([*untagged, word]), []
        words.append(word)
        tags.append(None if tag == "_" else tag)
    if untagged:
        raise source.error(number, f"{untagged[-1][:40]!r} has no tag; write each token as word/TAG")
    return words, tags


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    for table in tables_of(documents):
        codes, tags = table.pos()
        column = Coded(codes, ["/" + tag.replace("/", "|") for tag in tags])
        stream.write(table.rows([table.words, column], gap=" ", ending="\n"))
