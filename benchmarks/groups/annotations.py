"""Each annotation format's reader and writer, beside the usual library for it."""

import io
import json
import re
import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import conllu
from bioc import biocjson, biocxml, brat, pubtator
from conllu.parser import DEFAULT_FIELDS
from nltk.chunk import conllstr2tree
from nltk.tag import str2tuple

import tagase
from benchmarks.bench import Bench
from benchmarks.table import Row
from benchmarks.texts import sentences_of
from benchmarks.timing import best_in_turn, drain, seconds
from tagase import Document
from tagase.catalogue import LAYERS
from tagase.document.items import Abbreviation, Chunk, Entity, Section, Span
from tagase.document.layers import Sentences, Tokens
from tagase.formats import FORMATS
from tagase.formats.tokens.tagsets import UNIVERSAL_OF

# Tags anew for each writing, since a document keeps the layers that an earlier writer asked for.
Tag = Callable[[], list[Document]]


class Peer(NamedTuple):
    """`write` takes what `read` returned."""

    name: str = ""
    read: Callable[[Path], Any] | None = None
    write: Callable[[Any, Path], object] | None = None


def _text_peer(name: str, load: Callable[[TextIO], Any], dumps: Callable[[Any], str] | None = None) -> Peer:
    def read(path: Path) -> Any:
        with path.open(encoding="utf-8") as file:
            return load(file)

    return Peer(name, read, (lambda loaded, path: path.write_text(dumps(loaded), "utf-8")) if dumps else None)


def _read_brat(folder: Path) -> list[Any]:
    return [
        brat.loads(file.read_text("utf-8"), file.with_suffix(".ann").read_text("utf-8"), file.stem)
        for file in sorted(folder.glob("*.txt"))
    ]


def _write_brat(loaded: list[Any], folder: Path) -> None:
    folder.mkdir()
    for one in loaded:
        (folder / f"{one.id}.txt").write_text(one.text, "utf-8")
        (folder / f"{one.id}.ann").write_text(brat.dumps_ann(one), "utf-8")


def _read_chunks(file: TextIO) -> list[Any]:
    blocks = re.sub("# doc_id.*\n", "", file.read()).split("\n\n")
    return [conllstr2tree(block, chunk_types=None) for block in blocks]


def _as_conllu(sentences: list[Any]) -> str:
    return "".join(sentence.serialize() for sentence in sentences)


def _read_json(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as file:
        records = list(map(json.loads, file))
    return [(record, _document_of(record)) for record in records]


def _write_json(loaded: list[Any], path: Path) -> None:
    path.write_text("\n".join([json.dumps(record) for record, _ in loaded]), "utf-8")


def _document_of(record: dict[str, Any]) -> Document:
    """As a user would make it. Unlike tagase's reader, this trusts each span's text."""
    text, layers = record["text"], dict[str, Any]()
    if tokens := record.get("tokens"):
        offsets = [(token["start"], token["end"]) for token in tokens]
        words = Tokens.of(text, offsets, *([token[key] for token in tokens] for key in ("pos", "lemma")))
        firsts = words.starts.searchsorted(
            [*(sentence["start"] for sentence in record["sentences"]), len(text)]
        )
        layers["sentences"] = Sentences(words, firsts.astype("int32"))
        layers["chunks"] = [Chunk._make(chunk.values()) for chunk in record["chunks"]]
    spans = record.get("sections", ())
    return Document(
        text,
        record["id"],
        sections=[Section(s["start"], s["end"], text[s["start"] : s["end"]], s["name"]) for s in spans],
        entities=[Entity(**entity) for entity in record["entities"]],
        abbreviations=[
            Abbreviation(Span._make(pair["short"].values()), Span._make(pair["long"].values()))
            for pair in record["abbreviations"]
        ],
        **layers,
    )


def _token_list(document: Document) -> conllu.TokenList:
    """A document of one sentence as a user would hand it to `conllu`, with the same columns as ours."""
    tokens = list(document.tokens)
    notes = [{"Chunk": "O", "NER": "O"} for _ in tokens]
    starts = [token.start for token in tokens]
    for key, spans in (("Chunk", document.chunks), ("NER", document.entities)):
        for span in spans:
            first = bisect_right(starts, span.start) - 1
            for place in range(first, bisect_left(starts, span.end)):
                notes[place][key] = f"{'B' if place == first else 'I'}-{span.label}"
            if isinstance(span, Entity) and span.identifier:
                notes[first] |= {"Identifier": span.identifier, "ConceptName": span.name or ""}
    rows = []
    for number, (token, misc) in enumerate(zip(tokens, notes, strict=True), 1):
        if number < len(tokens) and starts[number] == token.end:
            misc["SpaceAfter"] = "No"
        cells = number, token.text, token.lemma, UNIVERSAL_OF.get(str(token.pos), "X"), token.pos
        rows.append(conllu.Token(zip(DEFAULT_FIELDS, (*cells, None, None, None, None, misc), strict=True)))
    return conllu.TokenList(rows, conllu.Metadata(sent_id="1-1", text=document.text))


def _pubtator_record(document: Document) -> Any:
    """As a user would make it. Unlike tagase's writer, this leaves the identifiers' spelling alone."""
    title, _, abstract = document.text.partition("\n")
    record = pubtator.PubTator(document.id, title, abstract.replace("\n", " "))
    for start, end, text, label, _, identifier, _ in document.entities:
        record.add_annotation(pubtator.PubTatorAnn(document.id, start, end, text, label, identifier or "-"))
    return record


_JSON = Peer("json", _read_json, _write_json)
_MENTIONS = ("entities", "abbreviations")
_CASES = (
    ("text", (), Peer()),
    ("jsonl", _MENTIONS, _JSON),
    ("jsonl", LAYERS, _JSON),
    ("conllu", LAYERS, _text_peer("conllu", lambda file: list(conllu.parse_incr(file)), _as_conllu)),
    ("conll", ("pos", "chunks"), _text_peer("NLTK", _read_chunks)),
    ("genia", LAYERS, Peer()),
    ("word-tag", ("pos",), _text_peer("NLTK", lambda file: [list(map(str2tuple, s.split())) for s in file])),
    ("genia-xml", ("pos", "entities"), Peer()),
    ("pubtator", _MENTIONS, _text_peer("bioc", pubtator.load, lambda loaded: "\n".join(map(str, loaded)))),
    ("bioc-xml", _MENTIONS, _text_peer("bioc", biocxml.load, biocxml.dumps)),
    ("bioc-json", _MENTIONS, _text_peer("bioc", biocjson.load, biocjson.dumps)),
    ("brat", _MENTIONS, Peer("bioc", _read_brat, _write_brat)),
    ("html", _MENTIONS, Peer()),
    ("terminal", _MENTIONS, Peer()),
)


def rows(bench: Bench) -> Iterator[Row]:
    tagger, abstracts = tagase.load(), bench.every_abstract[: bench.size(1000)]
    abstracts = [one.replace(id=str(number), metadata={}) for number, one in enumerate(abstracts)]
    for number, (format, layers, peer) in enumerate(_CASES):
        folder = bench.folder / f"format-{number}"
        folder.mkdir()
        yield from _format_rows(lambda: list(tagger.pipe(abstracts)), folder, format, layers, peer)
    yield _pubtator_from_documents(lambda: list(tagger.pipe(abstracts)), bench.folder / "written.pubtator")
    sentences = sentences_of([one.text for one in abstracts[:200]])
    yield _one_sentence(lambda: list(tagger.pipe(sentences)))


def _format_rows(tag: Tag, folder: Path, format: str, layers: Sequence[str], peer: Peer) -> Iterator[Row]:
    path, outputs = folder / "input", (folder / f"output-{number}" for number in count())
    tagase.write(documents := tag(), path, format, layers=layers)
    n_tokens = sum(len(document.tokens) for document in documents)

    def row(verb: str, peer_name: str, *timers: Callable[[], float]) -> Row:
        ours, *theirs = (1e9 * time / n_tokens for time in best_in_turn(*timers))
        task = f"{verb} `{format}`{', all layers' * (layers == LAYERS)}"
        return Row(task, "ns a token", ours, peer_name, *theirs)

    name, read, write = peer
    if FORMATS[format].readable:
        timers = [lambda: seconds(lambda: list(tagase.read(path, format)))]
        if read:
            timers.append(lambda: seconds(partial(read, path)))
        yield row("Read", f"{name}, making documents" if peer is _JSON else name, *timers)
    timers = [lambda: seconds(partial(tagase.write, tag(), next(outputs), format, layers=layers))]
    if read and write:
        loaded = read(path)
        timers.append(lambda: seconds(partial(write, loaded, next(outputs))))
    yield row("Write", name if write else "", *timers)
    shutil.rmtree(folder)


def _pubtator_from_documents(tag: Tag, path: Path) -> Row:
    """In the other row, the peer starts from its own objects, which have each mention's text ready."""

    def write(documents: list[Document]) -> None:
        path.write_text("\n".join([str(_pubtator_record(one)) for one in documents]), "utf-8")

    n_tokens = sum(len(document.tokens) for document in tag())
    ours, theirs = best_in_turn(
        lambda: seconds(partial(tagase.write, tag(), path, "pubtator")),
        lambda: seconds(partial(write, tag())),
    )
    peer = "bioc, from documents"
    return Row("Write `pubtator`", "ns a token", 1e9 * ours / n_tokens, peer, 1e9 * theirs / n_tokens)


def _one_sentence(tag: Tag) -> Row:
    stream, n_calls = io.BytesIO(), len(tag())
    ours, theirs = best_in_turn(
        lambda: seconds(partial(drain, map(partial(tagase.write, path=stream, format="conllu"), tag()))),
        lambda: seconds(partial(drain, (stream.write(_token_list(s).serialize().encode()) for s in tag()))),
    )
    task, peer = "Write `conllu`, one sentence a call", "conllu, from documents"
    return Row(task, "µs a call", 1e6 * ours / n_calls, peer, 1e6 * theirs / n_calls)
