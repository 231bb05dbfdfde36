"""Each record of a run once: as last revised, not if deleted, and not again from another export."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np

from tagase.document import Document
from tagase.document.identity import UNKNOWN, Identity, identity_of
from tagase.document.items import Section
from tagase.document.ledger import (
    COUNTS,
    DERIVED,
    REASONS,
    REPEATED,
    Fates,
    LedgerFile,
    LedgerWriter,
    Rows,
    is_deletion,
    kind_of,
    settle,
)
from tagase.errors import InputError
from tagase.formats.files import is_archive_name
from tagase.formats.registry import uncompressed_name
from tagase.formats.tally import MOST_PLACES, Tally

_BLOCK_CHARACTERS = 200_000  # so few that the documents are still in the processor's cache
_HELD_BYTES = 16 << 20  # more than this waits on disk


def each_once(
    files: Iterable[tuple[str, Iterable[Document], Sequence[str]]],
    tally: Tally,
    *,
    live: bool = False,
    is_alone: bool = False,
    is_mixed: bool = False,
    keep_annotated: bool = False,
) -> Iterator[Document]:
    """The documents that count, in order. The others are set aside in the tally.

    `files` are as `Reader.by_file` gives them, `is_alone` says that there is only one, and `is_mixed` that
    they are in several formats, so that any record may be a copy of a later one.

    Documents pass straight through, up to the first that a later one could replace. From there on they wait
    for the end of the input, unless that is `live`, as a pipe is: then only PubMed's own records do.
    With `keep_annotated`, someone's annotations of an article are never taken for a repeat of it.
    """
    with SpooledTemporaryFile(1 << 20) as notes, SpooledTemporaryFile(_HELD_BYTES) as spool:
        ledger, backlog, failure = LedgerWriter(notes), _Backlog(spool), None
        first_kind, any_deleted, passed = None, False, set[tuple[int, int, int]]()
        try:
            for name, documents, deleted in files:
                ledger.open_file(name)
                kinds = kinds_of(name)
                for document in documents:
                    is_annotated = bool(document.layers)
                    identity, kind = identity_of(document, is_alone=is_alone), kinds[is_annotated]
                    if keep_annotated and is_annotated and not identity.version and _is_curated(document):
                        identity = Identity()
                    first_kind = kind if first_kind is None else first_kind
                    if live and not backlog and identity.extent != UNKNOWN and not identity.version:
                        key = (identity.pmid or identity.doi, identity.wording, identity.extent)
                        if key in passed:
                            tally.set_aside(name, REASONS[REPEATED])
                        else:
                            passed.add(key)
                            yield document
                        continue
                    ledger.add(identity, kind)
                    may_be_copy = is_mixed or kind != first_kind or (is_annotated and not is_alone)
                    if identity.extent != UNKNOWN or identity.pmid or may_be_copy or backlog:
                        backlog.add(document, is_annotated)
                    else:
                        yield document
                ledger.close_file(deleted)
                any_deleted |= len(deleted) > 0
        except InputError as error:
            failure = error  # what came before the fault is still given
        if backlog or any_deleted:
            _count_idle_deletions(rows := ledger.rows(), tally)
        if backlog:
            fates = settle(rows, ledger.files)
            records = np.flatnonzero(~is_deletion(rows))
            fates[records[: -len(backlog)]] = COUNTS  # these have been given already
            count_set_aside(rows, fates, ledger.files, tally)
            counts = fates[records[-len(backlog) :]] == COUNTS
            del rows, fates, records
            yield from compress(backlog, counts)
        if failure:
            raise failure


def kinds_of(name: str) -> tuple[int, int]:
    """The ledger's kinds for a file's records: those that came without annotations, and with."""
    ending = uncompressed_name(name).suffix.lower() + PurePath(name).suffix.lower()
    packing = "packed" * any(map(is_archive_name, PurePath(name).parts[:-1]))
    plain, annotated = (kind_of(f"{ending} {packing} {state}") for state in ("plain", "annotated"))
    return plain | DERIVED * ("json" in ending), annotated | DERIVED


def count_set_aside(rows: Rows, fates: Fates, files: Sequence[LedgerFile], tally: Tally) -> None:
    ends, is_record = np.cumsum([file.n_rows for file in files]), ~is_deletion(rows)
    for fate, reason in REASONS.items():
        places = np.flatnonzero((fates == fate) & is_record)
        for place in places[:MOST_PLACES]:
            name, pmid = files[ends.searchsorted(place, "right")].name, rows["pmid"][place]
            tally.set_aside(f"PMID {pmid} in {name}" if pmid else name, reason)
        tally.set_aside(None, reason, len(places[MOST_PLACES:]))


def _count_idle_deletions(rows: Rows, tally: Tally) -> None:
    """No output holds a deletion, so one of a record that another run tagged is lost."""
    if not (deletions := is_deletion(rows)).any():
        return
    idle = np.setdiff1d(rows["pmid"][deletions], rows["pmid"][~deletions])
    reason = "its record is not in this run; to apply updates, use one folder of tagase batch"
    tally.set_aside(f"PMID {idle[0]}" if len(idle) else None, reason, len(idle), unit="deletion")


def _is_curated(document: Document) -> bool:
    """Whether the annotations are not tagase's own, which can be made again."""
    scores = document.entities.scores
    return (scores is None or bool(np.isnan(scores).all())) and "abbreviations" not in document.layers


class _Backlog:
    """Documents that wait in a stream. A plain one is a tuple there, which has its text only once."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._block: list[Any] = []
        self._count = self._characters = self._n_blocks = 0

    def __len__(self) -> int:
        return self._count

    def add(self, document: Document, is_annotated: bool) -> None:
        text = document.text
        if is_annotated:
            self._block.append(document)
        else:
            spans = [(start, end, name) for start, end, _, name in document.sections]
            self._block.append((text, document.id, document.metadata, spans))
        self._count += 1
        self._characters += len(text) + 500  # the objects around the text
        if self._characters > _BLOCK_CHARACTERS:
            pickle.dump(self._block, self._stream, pickle.HIGHEST_PROTOCOL)
            self._block, self._characters, self._n_blocks = [], 0, self._n_blocks + 1

    def __iter__(self) -> Iterator[Document]:
        self._stream.seek(0)
        for _ in range(self._n_blocks):
            yield from map(_unpacked, pickle.load(self._stream))
        yield from map(_unpacked, self._block)


def _unpacked(packed: Any) -> Document:
    if isinstance(packed, Document):
        return packed
    text, id, metadata, spans = packed
    sections = [Section(start, end, text[start:end], name) for start, end, name in spans]
    return Document(text, id, metadata=metadata, sections=sections or ())
