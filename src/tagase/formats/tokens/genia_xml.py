"""The GENIA corpus's XML: parts of speech as `<w c>`, nested terms as `<cons sem>`, or both merged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

from tagase.document import Document
from tagase.document.items import Entity, Section, Sentence
from tagase.document.layers import Entities, Sentences, Tokens
from tagase.formats.spacing import one_word, xml_attribute, xml_text
from tagase.formats.streams.source import Source
from tagase.formats.streams.xml_stream import expect_root, xml_records

MAX_NESTING = 200  # deeper terms would pass the XML reader's limit
_FRAGMENT = "*"  # the tag of each part but the last of a token that a term's edge cuts
_CLASS = re.compile(r"G#([^\s()]+)")


def read(source: Source) -> Iterator[Document]:
    """The text has a sentence a line. Only a file with `<w>` gives the layers of sentences and tokens."""
    expect_root(source, "set")
    for element in xml_records(source, "article"):
        with source.at(element.sourceline):
            document = _Article(element).document()
        yield document


def _lines(parent: Any) -> Iterator[tuple[Any, Any]]:
    """Each `<sentence>`, and each element or string of text outside one, with the element that holds it."""
    if loose := (parent.text or "").strip():
        yield parent, loose
    for child in parent:
        if child.tag == "sentence":
            yield parent, child
        elif next(child.iterdescendants("sentence"), None) is not None:
            yield from _lines(child)
        elif child.tag != "articleinfo" and "".join(child.itertext()).strip():
            yield child if parent.tag == "article" else parent, child
        if loose := (child.tail or "").strip():
            yield parent, loose


class _Article:
    def __init__(self, element: Any) -> None:
        self.id = (element.findtext("articleinfo/bibliomisc") or "").strip().removeprefix("MEDLINE:")
        self.parts: list[str] = []
        self.length = 0
        self.words: list[tuple[int, int]] = []
        self.tags: list[str | None] = []
        self.terms: list[tuple[int, int, str]] = []
        self.lengths: list[int] = []
        self.sections: list[tuple[int, int, str]] = []
        for parent, sentences in groupby(_lines(element), itemgetter(0)):
            start = self.length
            for _, sentence in sentences:
                n_words = len(self.words)
                if isinstance(sentence, str):
                    self._add(sentence)
                else:
                    self._walk(sentence)
                self._add("\n")
                self.lengths.append(len(self.words) - n_words)
            self.sections.append((start, self.length - 1, parent.tag))

    def _add(self, text: str | None) -> None:
        if text:
            self.parts.append(text)
            self.length += len(text)

    def _walk(self, element: Any) -> None:
        start, tag = self.length, element.tag
        self._add(element.text)
        if len(element):
            for child in element[:]:  # a slice is quicker to make than an iterator
                self._walk(child)
                if tail := child.tail:
                    self._add(tail)
        if start == self.length:
            return
        if tag == "w":  # lxml would encode an attribute's name that is a str on every call
            if self.tags and self.tags[-1] == _FRAGMENT and self.words[-1][1] == start:
                start = self.words.pop()[0]
                self.tags.pop()
            self.words.append((start, self.length))
            self.tags.append(None if (pos := element.get(b"c")) == "_" else pos)
        elif tag == "cons" and (sem := element.get(b"sem")):
            # A coordination, "(AND G#a G#a)", takes the class of its first member.
            self.terms.append((start, self.length, found[1] if (found := _CLASS.search(sem)) else sem))

    def document(self) -> Document:
        text = "".join(self.parts)[:-1]
        sentences = None
        if self.words:
            tokens = Tokens.of(text, self.words, self.tags if any(self.tags) else None)
            sentences = Sentences.of(tokens, self.lengths)
        starts, ends, labels = zip(*self.terms, strict=True) if self.terms else ((), (), ())
        nothing = [None] * len(labels)
        columns = {"label": labels, "score": nothing, "identifier": nothing, "fragments": [()] * len(labels)}
        terms = Entities.from_lists(text, starts, ends, columns)
        return Document(
            text,
            self.id or None,
            sections=[
                Section(start, end, text[start:end], name)
                for start, end, name in self.sections
                if start < end
            ],
            sentences=sentences,
            entities=terms if terms or not self.words else None,
        )


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    """The merged form. An entity that crosses another, or leaves its sentence, is left out."""
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<set>\n')
    for document in documents:
        stream.write("".join(_article(document, layers)).encode(errors="replace"))
    stream.write(b"</set>\n")


def _article(document: Document, layers: Sequence[str]) -> Iterator[str]:
    id = str(document.id or "")
    id = f"MEDLINE:{id}" if id.isdecimal() else id
    yield f"<article>\n<articleinfo>\n<bibliomisc>{xml_text(id)}</bibliomisc>\n</articleinfo>\n<title>\n"
    title_end = next((section.end for section in document.sections[:1] if section.name == "title"), 0)
    entities = document.entities if "entities" in layers else ()
    waiting = sorted(entities, key=lambda entity: (-entity.start, entity.end))
    sentences = [
        "".join(_sentence(document.text, one, waiting, "pos" in layers)) for one in document.sentences
    ]
    n_title = int(document.sentences.starts.searchsorted(title_end))
    yield from (*sentences[:n_title], "</title>\n<abstract>\n", *sentences[n_title:])
    yield "</abstract>\n</article>\n"


def _sentence(text: str, sentence: Sentence, waiting: list[Entity], with_pos: bool) -> Iterator[str]:
    """Takes the sentence's entities off the end of `waiting`."""
    marks: dict[int, str] = {}
    ends = [sentence.end]
    while waiting and waiting[-1].start < sentence.end:
        entity = waiting.pop()
        while ends[-1] <= entity.start:
            ends.pop()
        if sentence.start <= entity.start and entity.end <= ends[-1] and len(ends) <= MAX_NESTING:
            ends.append(entity.end)
            lex, sem = xml_attribute(one_word(entity.text)), xml_attribute(one_word(entity.label))
            marks[entity.start] = marks.get(entity.start, "") + f'<cons lex="{lex}" sem="G#{sem}">'
            marks[entity.end] = "</cons>" + marks.get(entity.end, "")
    cuts = sorted(marks, reverse=True)

    def stretch(start: int, end: int, tag: str | None) -> Iterator[str]:
        """A token, or the gap before one if `tag` is None, cut at the marks inside it."""
        while start < end:
            if cuts and cuts[-1] == start:
                yield marks[cuts.pop()]
            stop = min(cuts[-1], end) if cuts else end
            part = xml_text(text[start:stop])
            yield part if tag is None else f'<w c="{tag if stop == end else _FRAGMENT}">{part}</w>'
            start = stop

    yield "<sentence>"
    last_end = sentence.start
    for token in sentence.tokens:
        yield from stretch(last_end, token.start, None)
        yield from stretch(
            token.start, token.end, xml_attribute(token.pos if with_pos and token.pos else "_")
        )
        last_end = token.end
    yield marks.get(sentence.end, "") + "</sentence>\n"
