"""Documents from sentences of tagged words: the part that all token formats share when reading."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from tagase.document import Document
from tagase.document.columns import NO_EDIT, Coded, edit_between
from tagase.document.items import Section
from tagase.document.layers import Chunks, Entities, Sentences, Tokens
from tagase.formats.streams.source import Source
from tagase.kernels.arrays import Ints

MAX_SENTENCE_TOKENS = 2_000_000
UNMARKED_SENTENCES = 100  # a document's size in a file that marks no documents
PART_SENTENCES = 50_000  # a marked document comes in parts past this size, to keep memory flat


class DocumentStart(NamedTuple):
    id: str | None


@dataclass(slots=True)
class TaggedSentence:
    """Columns with an item for each word. `gaps` has the text before each, by default one space."""

    words: Sequence[str]
    pos: Sequence[str | None] | None = None
    lemmas: Sequence[str | None] | None = None
    chunks: Sequence[str] | None = None
    entities: Sequence[str] | None = None
    gaps: Sequence[str] | None = None
    before: str = ""  # the text before the sentence, if it opens its document
    after: str = ""  # the text after it, if it closes its document
    section: str | None = None
    links: dict[str, dict[int, str]] | None = None  # columns of the entities that open at these words


def check_sentence(source: Source, line: int, n_tokens: int) -> None:
    if n_tokens > MAX_SENTENCE_TOKENS:
        raise source.error(line, f"a sentence has over {MAX_SENTENCE_TOKENS:,} tokens; mark where each ends")


def documents_of(source: Source, items: Iterable[TaggedSentence | DocumentStart]) -> Iterator[Document]:
    """Group sentences into documents. One without an id is numbered after the file."""
    held: list[TaggedSentence] = []
    start: DocumentStart | None = None
    number = part = 1

    def name() -> str:
        if start and start.id:
            return start.id if part == 1 else f"{start.id}-part{part}"
        return f"{source.stem}-{number}"

    for item in chain(items, [DocumentStart(None)]):
        if isinstance(item, DocumentStart):
            # A bare marker can also be a separator, or stand beside the line with the id.
            if held or (start and start.id and item.id):
                yield document_of(held, name())
                number += 1
            elif start and not item.id:
                continue
            held, start, part = [], item, 1
            continue
        if len(held) == (PART_SENTENCES if start else UNMARKED_SENTENCES):
            yield document_of(held, name())
            held, number, part = [], number + 1, part + 1
        held.append(item)
    if start and start.id:
        yield document_of([], name())


def document_of(sentences: list[TaggedSentence], id: str | None) -> Document:
    words = list(chain.from_iterable([sentence.words for sentence in sentences]))
    text, starts, ends = _laid_out(sentences, words)
    lemmas = _cells(sentences, "lemmas", None)
    edits = edits_of(words, lemmas) if any(lemmas) else None
    tokens = Tokens(text, starts, ends, pos=_column(sentences, "pos", None), lemma=edits)
    layer = Sentences.of(tokens, [len(sentence.words) for sentence in sentences])
    spans: dict[str, Any] = {}
    for name, kind in (("chunks", Chunks), ("entities", Entities)):
        if (tags := _column(sentences, name, "O")) is not None:
            from tagase.text.bio_spans import decode  # other readers share this module, and need no Numba

            firsts, lasts, labels = decode(tags, layer.bounds)
            spans[name] = kind(text, tokens.starts[firsts], tokens.ends[lasts], label=labels)
            if name == "entities" and any(sentence.links for sentence in sentences):
                spans[name] = spans[name].with_columns(_links(sentences, layer, firsts.tolist()))
    return Document(text, id, sections=_sections(sentences, layer), sentences=layer, **spans)


def _laid_out(sentences: list[TaggedSentence], words: list[str]) -> tuple[str, Ints, Ints]:
    """The text, and where each of its `words` starts and ends."""
    pieces = [" "] * (2 * len(words) + 1)  # gaps and words in turn
    pieces[1::2] = words
    first = 0
    for sentence in sentences:
        stop = first + 2 * len(sentence.words)
        if sentence.gaps:
            pieces[first:stop:2] = sentence.gaps
        else:
            pieces[first] = "\n"
        first = stop
    pieces[-1], pieces[0] = (sentences[-1].after, sentences[0].before) if sentences else ("", "")
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces) - 1).cumsum(dtype=np.int32)
    return "".join(pieces), edges[::2].copy(), edges[1::2].copy()


def _links(sentences: list[TaggedSentence], layer: Sentences, firsts: list[int]) -> dict[str, list[Any]]:
    columns: dict[str, dict[int, str]] = {}
    for sentence, origin in zip(sentences, layer.bounds.tolist(), strict=False):
        for name, values in (sentence.links or {}).items():
            columns.setdefault(name, {}).update((origin + word, value) for word, value in values.items())
    return {name: list(map(values.get, firsts)) for name, values in columns.items()}


def _cells(sentences: list[TaggedSentence], name: str, filler: str | None) -> list[str | None]:
    """One column of the whole document, which is empty if no sentence has it."""
    cells: list[str | None] = []
    if any(map(attrgetter(name), sentences)):
        for sentence in sentences:
            cells += getattr(sentence, name) or [filler] * len(sentence.words)
    return cells


def _column(sentences: list[TaggedSentence], name: str, filler: str | None) -> Coded | None:
    return Coded.of(cells) if any(cells := _cells(sentences, name, filler)) else None


def edits_of(words: list[str], lemmas: list[str | None]) -> Coded:
    pairs = zip(words, lemmas, strict=True)
    return Coded.of(
        [NO_EDIT if w == lemma else None if lemma is None else edit_between(w, lemma) for w, lemma in pairs]
    )


def _sections(sentences: list[TaggedSentence], layer: Sentences) -> list[Section]:
    sections, first = [], 0
    for name, group in groupby(sentence.section for sentence in sentences):
        stop = first + len(list(group))
        if name:
            start, end = int(layer.starts[first]), int(layer.ends[stop - 1])
            sections.append(Section(start, end, layer.text[start:end], name))
        first = stop
    return sections
