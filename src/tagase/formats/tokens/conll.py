"""CoNLL columns: a token a line, an empty line after each sentence, in any tag scheme and column order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import BinaryIO

import numpy as np

from tagase.document import Document, bio
from tagase.document.columns import Coded
from tagase.errors import InputError, check_choice
from tagase.formats.spacing import one_line
from tagase.formats.streams.source import Source
from tagase.formats.tokens.conll_columns import (
    ConllColumns,
    find_columns,
    is_docstart,
    placed_cells,
    split_row,
    unquoted,
)
from tagase.formats.tokens.conll_header import ID_ROLES
from tagase.formats.tokens.document_table import DocumentTable, tables_of
from tagase.formats.tokens.reader import DocumentStart, TaggedSentence, check_sentence, documents_of
from tagase.formats.tokens.writer import Column, Lemmas, tabbed

MAX_GAP = 1000  # a longer jump in the offset columns is read as one space
_CHECK_EVERY = 1 << 16  # lines
_NEVER_EMPTY = ("token", "chunk", "entity", "start")
_DOCUMENT_ID = re.compile(r"###\w+: ?(\S+)|# ?(?:newdoc(?: id)?|doc_id)(?: ?= ?(.*))?")


def recognises(source: Source) -> bool:
    return source.opening.lstrip().startswith("-DOCSTART-") or find_columns(source.opening_lines()).convincing


def read(source: Source, *, columns: str | Sequence[str] | None = None) -> Iterator[Document]:
    """`columns` names them in order, as in "token,pos,_,entity", where the content would mislead."""
    found = find_columns(source.opening_lines(), columns)
    source.set_aside(1, "above the first row", found.n_title_lines, unit="line")
    source.set_aside(None, "unknown or repeated; see --columns", found.n_unread, unit="column")
    return documents_of(source, _ColumnParser(source, found).items())


def _document_start(line: str) -> DocumentStart | None:
    if found := _DOCUMENT_ID.fullmatch(line.rstrip()):
        return DocumentStart(found[1] or found[2])
    return DocumentStart(None) if is_docstart(line) else None


class _ColumnParser:
    def __init__(self, source: Source, columns: ConllColumns) -> None:
        self.source, self.columns = source, columns
        self.tags: dict[str, set[str]] = {"chunk": {"O"}, "entity": {"O"}}
        self.is_prefixed: dict[str, bool] = {}
        self.id_places = [columns.roles.index(role) if role in columns.roles else None for role in ID_ROLES]
        self.has_ids = self.id_places != [None, None]
        self.required = [(place, role) for place, role in enumerate(columns.roles) if role in _NEVER_EMPTY]
        self.document_id = self.sentence_id = ""
        self.last_end = 0

    def items(self) -> Iterator[TaggedSentence | DocumentStart]:
        width, separator = len(self.columns.roles), "\t" if self.columns.tabbed else " "
        other = " " if self.columns.tabbed else "\t"
        lines = self._lines_below_header()
        if delimiter := self.columns.delimiter:
            lines = ((number, unquoted(line, delimiter)) for number, line in lines)
        places = [place for place in self.id_places if place is not None]
        ids_of, last_ids = itemgetter(*places) if places else None, None
        rows: list[list[str]] = []
        numbers: list[int] = []
        next_check = _CHECK_EVERY
        for number, line in chain(lines, [(0, "")]):
            row = line.split(separator)
            is_plain = len(row) == width and "" not in row and other not in line and not line.isspace()
            if not is_plain or line[0] == "#" or "T-" in line or "t-" in line:  # the end of -DOCSTART-
                start = _document_start(line)
                if start or not line.strip():
                    if rows:
                        yield self._sentence(rows, numbers)
                        rows, numbers = [], []
                    if start:
                        self.last_end, self.document_id, last_ids = 0, start.id or self.document_id, None
                        yield start
                    continue
                if not (row := self._irregular_row(line, number)):
                    continue
            if ids_of and (ids := ids_of(row)) != last_ids:
                last_ids, (is_new, start) = ids, self._breaks_before(row)
                if is_new and rows:
                    yield self._sentence(rows, numbers)
                    rows, numbers = [], []
                if start:
                    self.last_end = 0
                    yield start
            rows.append(row)
            numbers.append(number)
            if number > next_check:
                check_sentence(self.source, number, len(rows))
                next_check = number + _CHECK_EVERY

    def _lines_below_header(self) -> Iterator[tuple[int, str]]:
        """Where files were joined end to end, the header comes again, and is read as an empty line."""
        n_skipped = self.columns.n_skipped
        runs = self.source.line_runs()
        if self.columns.has_header:
            header = self.source.opening_lines()[n_skipped - 1]
            runs = (
                (first, ["" if line == header else line for line in run] if header in run else run)
                for first, run in runs
            )
        return islice(chain.from_iterable(enumerate(run, first) for first, run in runs), n_skipped, None)

    def _breaks_before(self, row: list[str]) -> tuple[bool, DocumentStart | None]:
        """Whether a row's ids start a sentence, and which document they start. An empty id goes on."""
        document, sentence = ("" if place is None else row[place] for place in self.id_places)
        is_new, self.sentence_id = sentence not in ("", self.sentence_id), sentence
        if document in ("", self.document_id):
            return is_new, None
        self.document_id = document
        return True, DocumentStart(document)

    def _irregular_row(self, line: str, number: int) -> list[str]:
        """The cells of a line with stray white space or empty cells, or nothing if it is a comment."""
        roles = self.columns.roles
        if self.has_ids and "\t" in line:
            row = placed_cells(line, len(roles))  # an id may be empty, or hold a space
        elif len(row := split_row(line, self.columns.tabbed, len(roles))) != len(roles):
            row = split_row(line, tabbed=False)
        fits = len(row) == len(roles)
        may_be_comment = line.startswith("#") and "\t" not in line.rstrip()
        if may_be_comment and (len(row) > 1 or line.startswith("##")) and self._is_comment(line, row, fits):
            return []
        if not fits:
            found = f"{len(row)} column" + "s" * (len(row) > 1)
            raise self.source.error(
                number, f"found {found}, need {len(roles)} ({', '.join(roles)}); mend the line"
            )
        for place, role in self.required:
            if not row[place]:
                raise self.source.error(number, f"the {role} cell is empty; mend the line")
        return row

    def _is_comment(self, line: str, row: list[str], fits: bool) -> bool:
        """Whether a line that opens with `#` is a remark, and not the row of a token such as `#` or `#1`."""
        is_glued = row[0].strip("#") != ""
        if " = " in line:
            return True
        if not fits:
            return not (is_glued and any(row[-1] in known for known in self.tags.values()))
        return not all(
            bio.split_tag(cell)[0] or cell in self.tags[role] or (is_glued and not self.is_prefixed.get(role))
            for cell, role in zip(row, self.columns.roles, strict=True)
            if role in self.tags
        )

    def _sentence(self, rows: list[list[str]], numbers: list[int]) -> TaggedSentence:
        cells = dict(zip(self.columns.roles, zip(*rows, strict=True), strict=True))
        for role, known in self.tags.items():
            if not known.issuperset(cells.get(role, ())):
                self._check_tags(role, cells[role], numbers)
        words = cells["token"]
        sentence = TaggedSentence(words, chunks=cells.get("chunk"), entities=cells.get("entity"))
        if "pos" in cells:
            sentence.pos = [None if tag == "_" else tag or None for tag in cells["pos"]]
        if "lemma" in cells:
            pairs = zip(words, cells["lemma"], strict=True)
            sentence.lemmas = [None if lemma == "_" != word else lemma or None for word, lemma in pairs]
        if "start" in cells:
            self._space_out(sentence, cells["start"], numbers)
        return sentence

    def _check_tags(self, role: str, tags: Sequence[str], numbers: list[int]) -> None:
        """Labels may go without B- and I- throughout, but one such among prefixed tags is a slip."""
        for tag, number in zip(tags, numbers, strict=True):
            prefix, label = bio.split_tag(tag)
            is_malformed = not prefix and (tag in ("0", "_", "-") or tag[1:] == "-")
            if is_malformed or (label and self.is_prefixed.setdefault(role, bool(prefix)) != bool(prefix)):
                raise self.source.error(
                    number,
                    f"the tag {tag[:40]!r} does not fit the others; use O, B-label or I-label throughout",
                )
            self.tags[role].add(tag)

    def _space_out(self, sentence: TaggedSentence, starts: Sequence[str], numbers: list[int]) -> None:
        gaps = []
        for word, start, number in zip(sentence.words, starts, numbers, strict=True):
            if not (start.isdecimal() and len(start) < 12):
                raise self.source.error(number, f"the offset {start[:40]!r} is not a number; mend the line")
            size = int(start) - self.last_end
            gaps.append(" " * (size if 0 <= size <= MAX_GAP else 1))
            self.last_end = int(start) + len(word)
        sentence.before = gaps[0]
        sentence.gaps = [gaps[0].replace(" ", "\n", 1), *gaps[1:]]


def write(
    documents: Iterable[Document],
    stream: BinaryIO,
    layers: Sequence[str],
    *,
    scheme: str = "iob2",
    offsets: bool = False,
) -> None:
    """Token, offsets if asked for, then lemma, POS, chunk and entity as chosen and present."""
    check_choice("tag scheme", scheme, bio.SCHEMES)
    written: list[str] = []
    for table in tables_of(documents):
        # Every row of a file needs the same columns, so the first table settles them.
        held = ["tokens", "sentences", *table.held(layers)]
        written = written or held
        if late := [name for name in held if name not in written]:
            raise InputError(
                f"only later documents have {late[0]}, so the rows would differ; write them apart"
            )
        if "entities" in written:
            table.fit_to_entities()
        columns: list[Column | Lemmas] = [table.words, *(_offset_columns(table) if offsets else ())]
        columns += [table.lemmas()] if "lemmas" in written else []
        columns += [table.pos()] if "pos" in written else []
        columns += [table.tags(name, scheme) for name in ("chunks", "entities") if name in written]
        headings = [""] * len(table.bounds)
        for document, first in zip(table.documents, table.first_sentences, strict=False):
            marker = "-DOCSTART-" + "\tO" * (len(columns) - 1) + "\n\n"
            headings[first] += f"# doc_id = {one_line(str(document.id))}\n" if document.id else marker
        stream.write(table.rows(tabbed(columns), headings[:-1]) + headings[-1].encode(errors="replace"))


def _offset_columns(table: DocumentTable) -> Iterator[Column]:
    shifts = np.repeat(table.origins[:-1], np.diff(table.first_tokens))
    for column in table.words:
        offsets, codes = np.unique(column - shifts, return_inverse=True)
        yield Coded(codes.astype(np.int32), list(map(str, offsets.tolist())))
