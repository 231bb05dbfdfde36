"""CoNLL-U. Penn tags are in XPOS; chunks, entities, links and spacing are in MISC. There is no syntax."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import BinaryIO

import numpy as np

from tagase.document import Document
from tagase.document.columns import Coded
from tagase.formats.offsets import code_points
from tagase.formats.spacing import one_line
from tagase.formats.streams.source import Source
from tagase.formats.tokens.document_table import DocumentTable, tables_of
from tagase.formats.tokens.reader import DocumentStart, TaggedSentence, check_sentence, documents_of
from tagase.formats.tokens.tagsets import universal_tags
from tagase.formats.tokens.writer import Column, Lemmas, tabbed

MAX_MULTIWORD = 100
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)(?: id)?\s*(?:=\s*(.*))?")
_NOT_A_WORD = re.compile(r"\d{1,9}(?:-(\d{1,9})|\.\d+)")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\[strnp\\]")
_NO_ROWS = "a text with no rows of words"
_TAG_KEYS = {"NER": "entities", "ner": "entities", "NE": "entities", "name": "entities", "Chunk": "chunks"}
_LINK_KEYS = {"Identifier": "identifier", "ConceptName": "name"}


def read(source: Source) -> Iterator[Document]:
    return documents_of(source, _items(source))


def _items(source: Source) -> Iterator[TaggedSentence | DocumentStart]:
    rows: list[list[str]] = []
    ranges: list[tuple[int, int, list[str]]] = []
    text: str | None = None
    text_line, gap = 0, " "
    for number, line in chain(source.lines(), [(0, "")]):
        row = line.split("\t")
        if len(row) == 10 and row[0].isdecimal() and row[1]:
            if row[0] == "1" and rows:
                raise source.error(number, "a sentence starts inside another; put an empty line before it")
            rows.append(row)
            if not number & 0xFFFF:
                check_sentence(source, number, len(rows))
        elif not (bare := line.rstrip()) or line[0] == "#":
            found = _COMMENT.fullmatch(bare) if bare else None
            key, value = found.groups() if found else (None, None)
            if rows and (not bare or key in ("newdoc", "newpar")):
                sentence, gap = _sentence(rows, ranges, text, gap)
                yield sentence
                rows, ranges, text = [], [], None
            if key == "newdoc":
                yield DocumentStart(value)
            elif key == "text":
                source.set_aside(text_line, _NO_ROWS, bool(text), unit="sentence")
                text, text_line = value, number
            elif key == "newpar" and gap == " ":
                gap = "\n"
        elif len(row) == 10 and (found := _NOT_A_WORD.fullmatch(row[0])):
            if found[1]:
                ranges.append((len(rows), len(rows) + int(found[1]) - int(row[0].partition("-")[0]), row))
        else:
            problem = f"found {len(row)} of 10 columns" if len(row) != 10 else "the ID or FORM is not valid"
            raise source.error(
                number, f"{problem}; a CoNLL-U row is a number, a word and eight more fields, between tabs"
            )
    source.set_aside(text_line, _NO_ROWS, bool(text), unit="sentence")


def _sentence(
    rows: list[list[str]], ranges: list[tuple[int, int, list[str]]], text: str | None, gap: str
) -> tuple[TaggedSentence, str]:
    """The sentence, given the gap before it, and the gap after it."""
    _, words, lemmas, upos, xpos, *_, misc = zip(*rows, strict=True)
    sentence = TaggedSentence(words, xpos, lemmas)
    if "_" in xpos:
        sentence.pos = [x if x != "_" else u if u != "_" else None for u, x in zip(upos, xpos, strict=True)]
    if "_" in lemmas or "" in lemmas:
        sentence.lemmas = [
            None if lemma == "_" != w else lemma or None for w, lemma in zip(words, lemmas, strict=True)
        ]
    gaps = [gap, *" " * len(words)]
    tags: dict[str, list[str]] = {}
    notes = [(index, note) for index, note in enumerate(misc) if note != "_"]
    for first, last, row in ranges:
        if first <= last < min(len(words), first + MAX_MULTIWORD):
            notes.append((last, row[9]))
            if "".join(words[first : last + 1]) == row[1]:
                gaps[first + 1 : last + 1] = [""] * (last - first)
    for index, note in notes:
        for key, value in _facts(note):
            if key == "chunks" or key == "entities":
                if key not in tags:
                    tags[key] = ["O"] * len(words)
                tags[key][index] = value
            elif key == "gap":
                gaps[index + 1] = value
            elif key == "SpacesAfter":
                gaps[index + 1] = value
                sentence.after = value if index == len(words) - 1 else sentence.after
            elif key == "SpacesBefore":
                sentence.before = value if index == 0 else sentence.before
            else:
                sentence.links = sentence.links or {}
                sentence.links.setdefault(key, {})[index] = value
    if text and set(gaps[1:-1]) == {" "} and text != " ".join(words):
        gaps[1:-1] = _gaps_in(text, words) or gaps[1:-1]  # many files give the spacing only in `# text`
    sentence.gaps, sentence.chunks, sentence.entities = gaps[:-1], tags.get("chunks"), tags.get("entities")
    return sentence, gaps[-1]


@lru_cache(maxsize=1 << 12)
def _facts(misc: str) -> list[tuple[str, str]]:
    """What a cell of MISC gives: a layer's tag, a column of links, the `gap` after the word, or spaces."""
    facts = []
    for item in misc.rstrip().split("|"):
        key, _, value = item.partition("=")
        if key in _TAG_KEYS and _is_tag(key, value):
            facts.append((_TAG_KEYS[key], _unescape(value)))
        elif key in _LINK_KEYS and value:
            facts.append((_LINK_KEYS[key], _unescape(value)))
        elif item == "SpaceAfter=No":
            facts.append(("gap", ""))
        elif key in ("SpacesAfter", "SpacesBefore"):
            facts.append((key, _unescape(value)))
    return facts


def _is_tag(key: str, value: str) -> bool:
    """A label may go without B- and I-, but not under `name`, which treebanks also use for other things."""
    return value == "O" or value[1:2] == "-" or (key != "name" and value not in ("", "_"))


def _gaps_in(text: str, words: Sequence[str]) -> list[str] | None:
    gaps, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        gaps.append(text[end:start])
        end = start + len(word)
    return gaps[1:]


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return _ESCAPE.sub(lambda found: _UNESCAPES.get(found[0]) or chr(int(found[0][2:], 16)), value)


def _escape(value: str) -> str:
    return "".join(_ESCAPES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in value)


def write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str]) -> None:
    n_documents = 0
    for table in tables_of(documents):
        held = table.held(layers)
        lengths = table.bounds[1:] - table.bounds[:-1]
        places = np.arange(len(table.tokens), dtype=np.int32) - table.bounds[:-1].repeat(lengths)
        columns: list[Column | Lemmas] = [
            Coded(places, [str(place + 1) for place in range(lengths.max(initial=0))]),
            table.words,
            table.lemmas() if "lemmas" in held else "_",
            *((universal_tags(pos := table.pos(), table.tokens), pos) if "pos" in held else ("_", "_")),
            "_\t_\t_\t_\t",
        ]
        rows = table.rows([*tabbed(columns), *_misc(table, held)], _headings(table, n_documents))
        n_documents += len(table.documents)
        is_normal = unicodedata.is_normalized("NFC", table.text)
        stream.write(rows if is_normal else unicodedata.normalize("NFC", rows.decode()).encode())


def _headings(table: DocumentTable, n_before: int) -> list[str]:
    tokens = table.tokens
    starts, ends = tokens.starts[table.bounds[:-1]].tolist(), tokens.ends[table.bounds[1:] - 1].tolist()
    headings: list[str] = []
    extents = zip(table.documents, pairwise(table.first_sentences), strict=True)
    for number, (document, (first, stop)) in enumerate(extents, n_before + 1):
        # Ids can repeat, and a `sent_id` must not.
        opening = f"# newdoc id = {one_line(str(document.id))}\n" if document.id else "# newdoc\n"
        for index in range(first, stop):
            text = tokens.text[starts[index] : ends[index]]
            headings.append(f"{opening}# sent_id = {number}-{index - first + 1}\n# text = {text}\n")
            opening = ""
    return headings


def _misc(table: DocumentTable, layers: list[str]) -> list[Column]:
    columns: list[Column] = []
    for key, layer in (("Chunk", "chunks"), ("NER", "entities")):
        if layer in layers:
            codes, tags = column = table.tags(layer)
            columns.append(Coded(codes, _tag_notes(f"{'|' * bool(columns)}{key}", tuple(tags))))
            if layer == "entities":
                codes, links = table.links(column)
                columns.append(Coded(codes, [_link_note(*link) if link else "" for link in links]))
    codes, notes = _spacing(table)
    return [*columns, Coded(codes, [note if columns else note[1:] or "_" for note in notes])]


@lru_cache(maxsize=64)
def _tag_notes(key: str, tags: tuple[str, ...]) -> list[str]:
    return [f"{key}={_escape(tag)}" for tag in tags]


@lru_cache(maxsize=1 << 14)
def _link_note(*link: str | None) -> str:
    """MISC may hold single spaces between words."""
    values = (" ".join(map(_escape, (value or "").split())) for value in link)
    return "".join(f"|{key}={value}" for key, value in zip(_LINK_KEYS, values, strict=True) if value)


def _spacing(table: DocumentTable) -> Coded:
    """What MISC says of the space round each token, with a bar in front."""
    starts, ends, text = table.tokens.starts, table.tokens.ends, table.text
    filled = (table.first_tokens[1:] > table.first_tokens[:-1]).nonzero()[0]
    firsts, lasts = table.first_tokens[filled], table.first_tokens[filled + 1] - 1
    gap_ends = np.concatenate([starts[1:], starts[:1]])
    gap_ends[lasts] = table.origins[filled + 1] - 1
    sizes = gap_ends - ends
    characters = code_points(f"{text} ")
    is_odd = (sizes > 1) | ((sizes == 1) & (characters.take(ends) != ord(" ")))
    is_odd[lasts] = sizes[lasts] > 0
    codes = (sizes == 0).astype(np.int32)
    codes[lasts] = 0

    code_of = {"": 0, "|SpaceAfter=No": 1}
    odd = is_odd.nonzero()[0]
    gaps = zip(odd.tolist(), ends[odd].tolist(), gap_ends[odd].tolist(), strict=True)
    notes = {token: f"|SpacesAfter={_escape(text[start:end])}" for token, start, end in gaps}
    for token, offset in zip(firsts.tolist(), table.origins[filled].tolist(), strict=True):
        if before := text[offset : starts[token]]:
            notes[token] = (
                f"{notes.get(token, '|SpaceAfter=No' * codes[token])}|SpacesBefore={_escape(before)}"
            )
    codes[list(notes)] = [code_of.setdefault(note, len(code_of)) for note in notes.values()]
    return Coded(codes, list(code_of))
