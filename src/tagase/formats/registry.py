"""The table of formats. A format's module is imported only when a file needs it.

A module provides some of these functions, whose options are keyword-only:

    recognises(source: Source) -> bool       asked only if the row's `signature` matched
    read(source: Source, *, ...) -> Iterator[Document]
    write(documents: Iterable[Document], stream: BinaryIO, layers: Sequence[str], *, ...) -> None

Opening, compression, decoding and atomic output are done for it. Formats that share a module can take
the option `format`, which is their name.
"""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import NamedTuple

from tagase.catalogue import LAYERS, Layer, is_of_mentions

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
TABLES = ("csv", "tsv", "xlsx", "parquet")  # documents are read from these, and mentions are written

# What a document can carry besides its layers, in the words of a message.
DETAILS = (
    "document ids",
    "metadata",
    "sections",
    "spacing",
    "scores",
    "identifiers",
    "official names",
    "nested entities",
    "crossing entities",
    "discontinuous entities",
    "entity edges inside tokens",
    "relations",
    "relations between mentions",
)


class Format(NamedTuple):
    name: str
    module_name: str
    extensions: tuple[str, ...] = ()
    # A regular expression searched for in `Source.opening`. Formats are tried in the table's order.
    signature: str | None = None
    readable: bool = True
    # What a command asks the tagger for, and `write` writes, unless the user chooses layers.
    layers: tuple[str, ...] = ()
    # The layers and DETAILS that the writer can keep. Empty for a format that is only read.
    keeps: tuple[str, ...] = ()
    # Which layers it can keep besides, by their shape.
    takes: Callable[[Layer], bool] = lambda layer: False
    # Such a writer refuses a document without tokens, so a command tokenises it first.
    needs_tokens: bool = False

    @property
    def holds(self) -> tuple[str, ...]:
        taken = (name for name, layer in LAYERS.items() if self.takes(layer))
        return tuple(dict.fromkeys([*taken, *self.keeps]))

    @property
    def module(self) -> ModuleType:
        return import_module(f"tagase.formats.{self.module_name}")


def xml_root(names: str) -> str:
    """The signature of XML whose root element is one of `names`."""
    # Each part can match in one way only, so a failure takes linear time.
    instruction, comment = r"<\?(?:[^?]|\?(?!>))*\?>", r"<!--(?:[^-]|-(?!->))*-->"
    doctype = r"<!DOCTYPE[^\[>]*(?:\[(?:[^\]]|\](?!\s*>))*\]\s*)?>"
    prologue = rf"(?:\s|{instruction}|{comment}|{doctype})*"
    return rf"(?s)\A{prologue}<(?:{names})[\s>/]"


def _line_opens(start: str, rest: str) -> str:
    """The signature of a line. With its first letters in front of `^`, a search is ten times quicker."""
    return rf"(?m){start}(?<=^{start}){rest}"


_LINKED = ("entities", "links")
_MENTIONS = (*_LINKED, "abbreviations")
_WORDS = ("sentences", "tokens", "pos")
_TAGS = (*_WORDS, "lemmas", "chunks", "entities")
_EXACT = ("document ids", "entity edges inside tokens")
_STANDOFF = (*_LINKED, *_EXACT, "spacing", "identifiers", "nested entities", "crossing entities")
_BIOC = (*_LINKED, *DETAILS)
_TABLE = (*_STANDOFF, "official names", "sections", "scores")

MOST_LINES_ABOVE_PUBTATOR = 5
# A title line after any comments, or a title and its abstract after a few lines of any kind.
_PUBTATOR_OPENING = (
    r"\A(?:(?:\s*#.*\n)*\s*[^|\s#][^|\n]*\|t\|"
    rf"|(?:.*\n){{1,{MOST_LINES_ABOVE_PUBTATOR}}}?([^|\s]+)\|t\|.*\n\1\|a\|)"
)

# -DOCSTART-, or a cell with a tag. Opening with one set of letters makes the search five times quicker.
_CONLL_MARKS = (
    r'(?m)[-OBIESLUN](?<![^\n\t ,;"].)(?:(?<=^-)DOCSTART-|'
    r'(?:(?<=O)|(?<=[BIESLU])-[^\s,;]+|(?<=N)(?:NS?|OUN))(?:[\t ,;"]|$))'
)


def _any(layer: Layer) -> bool:
    return True


# fmt: off
_ROWS = (
    Format("xlsx", "tables.xlsx", (".xlsx",), "^", layers=_LINKED,
           keeps=_TABLE, takes=is_of_mentions),
    Format("parquet", "tables.parquet", (".parquet",), "^", layers=_LINKED,
           keeps=_TABLE, takes=is_of_mentions),
    Format("pubmed-xml", "literature.pubmed_xml", (),
           xml_root("(?:Pubmed(?:Book)?Article|MedlineCitation|BookDocument)(?:Set)?")),
    Format("jats", "literature.jats", (".nxml",), xml_root("article|pmc-articleset|articles|OAI-PMH")),
    Format("bioc-xml", "standoff.bioc_xml", (".bioc.xml", ".bioc", ".xml"), xml_root("collection"),
           layers=_LINKED, keeps=_BIOC),
    Format("genia-xml", "tokens.genia_xml", (".pos.xml", ".genia.xml"), xml_root("set"),
           layers=(*_WORDS, "entities"), needs_tokens=True,
           keeps=(*_WORDS, "entities", *_EXACT, "nested entities")),
    Format("bioc-json", "standoff.bioc_json", (".bioc.json", ".json"),
           r'(?s)\A\s*[\[{].*?"(?:passages|documents|PubTator3)"\s*:\s*\[',
           layers=_LINKED, keeps=_BIOC),
    Format("jsonl", "standoff.jsonl", (".jsonl", ".ndjson"), r'\A\s*(?:\[\s*)?\{\s*"',
           layers=_MENTIONS, keeps=DETAILS, takes=_any),
    Format("medline", "literature.medline", (".nbib", ".medline"),
           _line_opens("PM", r"(?:ID- *\d|C - PMC\d)")),
    Format("ris", "literature.ris", (".ris",), _line_opens("TY ", " ?- ")),
    Format("wos", "literature.wos", (".ciw",),
           r"(?m)^FN .*\n+VR |^PT [A-Z] *\n[A-Z][A-Z0-9] |^PT(?:\t[A-Z][A-Z0-9]){8}"),
    Format("pubtator", "standoff.pubtator", (".pubtator",), _PUBTATOR_OPENING,
           layers=_LINKED, keeps=(*_STANDOFF, "relations")),
    Format("conllu", "tokens.conllu", (".conllu",), r"\A(?:\s*#.*\n)*\s*[01](?:[-.]\d+)?(?:\t[^\t\n]*){9}",
           layers=(*_TAGS, "links"), needs_tokens=True,
           keeps=(*_TAGS, "links", "identifiers", "official names", "document ids", "spacing")),
    Format("conll", "tokens.conll", (".conll", ".iob", ".iob2", ".bio", ".iobes"),
           _CONLL_MARKS,
           layers=("sentences", "tokens", "entities"), needs_tokens=True, keeps=(*_TAGS, *_EXACT)),
    Format("genia", "tokens.genia", (".genia",), layers=_TAGS, needs_tokens=True, keeps=_TAGS),
    Format("word-tag", "tokens.word_tag", (".pos",), r"\S/[A-Z]",
           layers=_WORDS, needs_tokens=True, keeps=_WORDS),
    Format("tsv", "tables.delimited", (".tsv",), r"\t", layers=_LINKED,
           keeps=_TABLE, takes=is_of_mentions),
    # Where a space follows each separator and a full stop ends its line, this is prose and no header.
    Format("csv", "tables.delimited", (".csv",), r"(?m)[,;|](?! )|^(?=.*[,;|]).*[^.\n]$",
           layers=_LINKED,
           keeps=_TABLE, takes=is_of_mentions),
    Format("brat", "standoff.brat", (".ann", ".a1", ".a2"), layers=_LINKED,
           keeps=(*_STANDOFF, "official names", "discontinuous entities")),
    Format("text", "text", (".txt", ".text"), keeps=("spacing",)),
    Format("html", "views.html", (".html", ".htm"), readable=False, layers=_MENTIONS,
           keeps=DETAILS, takes=_any),
    Format("terminal", "views.terminal", readable=False, layers=_MENTIONS,
           keeps=DETAILS, takes=_any),
)
# fmt: on

FORMATS = {row.name: row for row in _ROWS}
READABLE = tuple(row.name for row in _ROWS if row.readable)
WRITABLE = tuple(row.name for row in _ROWS if row.holds)
_BY_EXTENSION = {extension: row for row in _ROWS for extension in row.extensions}


def name_parts(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's bare name and its extension, without its folder and its compression's extension."""
    stem, extension = os.path.splitext(os.path.basename(path))
    return os.path.splitext(stem) if extension.lower() in COMPRESSIONS else (stem, extension)


def uncompressed_name(path: str | os.PathLike[str]) -> PurePath:
    return PurePath("".join(name_parts(path)))


def format_of_name(path: str | os.PathLike[str]) -> Format | None:
    """The format with the longest extension that ends the file's name."""
    stem, extension = name_parts(os.fspath(path).lower())
    double = extension and os.path.splitext(stem)[1] + extension
    return _BY_EXTENSION.get(double) or _BY_EXTENSION.get(extension)
