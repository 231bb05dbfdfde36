"""Which of a run's records count: the one rule that `tag`, `convert`, `batch` and `summary` follow.

A ledger has a small row for each record and each deletion, file after file, so that all of PubMed fits in
memory. A file's deletions come after its records.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.document.identity import (
    LONG_TEXT,
    TEXT,
    TITLE,
    UNKNOWN,
    Identity,
    deleted_version,
    digest,
    earliest_issue,
    in_time,
)

# The fields of an `Identity`, and a number for the kind of file that the record came in.
ROW = np.dtype(
    [
        ("pmid", "<u4"),
        ("version", "<u4"),
        ("doi", "<u8"),
        ("wording", "<u8"),
        ("extent", "u1"),
        ("content", "<u8"),
        ("title", "<u4"),
        ("revised", "<u4"),
        ("kind", "<u4"),
    ]
)
DERIVED = 1  # the bit of a kind which says that a program has rewritten the record
Rows = NDArray[np.void]
Fates = NDArray[np.uint8]
Places = NDArray[np.intp]

COUNTS, REVISED, DELETED, REPEATED, COPIED = range(5)
REASONS = {
    REVISED: "PubMed has another version or a later copy",
    DELETED: "deleted from PubMed",
    REPEATED: "another record has the same PMID or DOI",
    COPIED: "a copy, such as earlier output, of a record in another file",
}

_BLOCK_ROWS = 10_000


class LedgerFile(NamedTuple):
    name: str
    n_rows: int


class LedgerWriter:
    """Keeps the rows in a stream, so that memory can stay flat on input that never needs them."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.files: list[LedgerFile] = []
        self._stream = stream
        self._block: list[tuple[int, ...]] = []

    def open_file(self, name: str) -> None:
        self._flush()
        self.files.append(LedgerFile(name, 0))

    def add(self, identity: Identity, kind: int) -> None:
        self._block.append((*identity, kind))
        if len(self._block) == _BLOCK_ROWS:
            self._flush()

    def close_file(self, deleted: Sequence[str]) -> None:
        if deleted:
            self._block += deletion_rows(deleted).tolist()
        self._flush()

    def rows(self) -> Rows:
        self._flush()
        self._stream.seek(0)
        return np.frombuffer(self._stream.read(), ROW)

    def _flush(self) -> None:
        if self._block:
            self._stream.write(np.array(self._block, ROW).tobytes())
            name, n_rows = self.files[-1]
            self.files[-1], self._block = LedgerFile(name, n_rows + len(self._block)), []


def kind_of(description: str) -> int:
    return digest(description) >> 32 & ~DERIVED


def rows_of(identities: Iterable[Identity]) -> Rows:
    return np.array([(*identity, 0) for identity in identities], ROW)


def deletion_rows(citations: Iterable[str]) -> Rows:
    rows = rows_of(map(deleted_version, citations))
    return rows[rows["pmid"] > 0]


def is_deletion(rows: Rows) -> NDArray[np.bool_]:
    deletions: NDArray[np.bool_] = (rows["version"] > 0) & (rows["extent"] == UNKNOWN)
    return deletions


def settle(rows: Rows, files: Sequence[LedgerFile]) -> Fates:
    """For each row, `COUNTS` or else one of `REASONS`. The fate of a deletion's own row means nothing."""
    ranks = np.argsort(in_time(file.name for file in files))
    times = np.repeat(ranks.astype(np.uint32), [file.n_rows for file in files])
    fates = np.zeros(len(rows), np.uint8)
    _follow_revisions(rows, files, times, fates)
    _merge_articles(rows, times, fates)
    _drop_copies(rows, fates)
    _merge_bare_numbers(rows, times, fates)
    return fates


def _follow_revisions(
    rows: Rows, files: Sequence[LedgerFile], times: NDArray[np.uint32], fates: Fates
) -> None:
    """The last word on each version stands, and of the versions that stand the highest counts."""
    places = np.flatnonzero(rows["version"])
    # Earlier output that lies among PubMed's files is older than they are, whatever its name.
    places = places[np.lexsort((times[places], (rows["kind"][places] & DERIVED) == 0))]
    places = places[np.argsort(_citations(rows, places), kind="stable")]
    is_last = _ends_run(_citations(rows, places))
    is_disputed = ~(is_last & np.roll(is_last, 1))
    places[is_disputed] = _by_date(rows, files, places[is_disputed], is_last[is_disputed])
    is_deleted = is_deletion(rows)[places[is_last]]
    run_lengths = np.diff(np.flatnonzero(is_last), prepend=-1)
    fates[places] = np.repeat(np.where(is_deleted, np.uint8(DELETED), np.uint8(REVISED)), run_lengths)
    standing = places[is_last][~is_deleted]
    fates[standing[_ends_run(rows["pmid"][standing])]] = COUNTS


def _by_date(rows: Rows, files: Sequence[LedgerFile], places: Places, is_last: NDArray[np.bool_]) -> Places:
    """Each citation's run of `places`, which come in the order of their files' names, in that of their dates.

    A row without a date, as a deletion is, follows those before it, and is as late as its file. NLM's own
    files keep their order.
    """
    edges = np.cumsum([0, *(file.n_rows for file in files)])
    file_of = edges.searchsorted(places, "right") - 1
    issued = np.array([earliest_issue(file.name) for file in files], np.int64)
    latest = np.array([rows["revised"][start:end].max(initial=0) for start, end in pairwise(edges)], np.int64)
    days, is_original = rows["revised"][places].astype(np.int64), (rows["kind"][places] & DERIVED) == 0
    is_undated, is_issued = days == 0, is_original & (issued[file_of] > 0)
    days = np.where(is_undated & is_original, np.maximum(latest, issued)[file_of], days)
    days |= (is_last.cumsum() - is_last) << 32  # each run's number, so that no maximum leaves its run
    days = np.where(is_undated, np.maximum.accumulate(days), days)
    days = np.where(is_issued, np.maximum.accumulate(days * is_issued), days)
    return places[np.argsort(days, kind="stable")]


def _citations(rows: Rows, places: Places) -> NDArray[np.uint64]:
    citations: NDArray[np.uint64] = rows["pmid"][places].astype(np.uint64) << np.uint64(32)
    citations |= rows["version"][places]
    return citations


def _merge_articles(rows: Rows, times: NDArray[np.uint32], fates: Fates) -> None:
    """Of the records of one article, the fullest counts, and of those the first."""
    is_article = (rows["extent"] != UNKNOWN) & (fates == COUNTS)
    is_involved = is_article & (rows["version"] == 0)
    if not is_involved.any():
        return
    # Of PubMed's own records, only those that an export names can meet another.
    for field in ("doi", "pmid"):
        named = rows[field][is_involved]
        is_involved |= is_article & np.isin(rows[field], named[named > 0])
    places = np.flatnonzero(is_involved)
    articles = rows[places]
    keys = _article_keys(articles)
    keys = np.where(_shares_key(articles, keys, times[places]), keys ^ articles["wording"], keys)
    order = np.lexsort((-places, ~times[places], articles["extent"], keys))
    fates[places[order[~_ends_run(keys[order])]]] = REPEATED


def _article_keys(articles: Rows) -> NDArray[np.uint64]:
    """The PMID, else the one PMID that other records give for the DOI, else the DOI."""
    pmids, dois = articles["pmid"].astype(np.uint64), articles["doi"]
    distinct, doi_of = np.unique(dois, return_inverse=True)
    lowest, highest = np.full(len(distinct), 2**32, np.uint64), np.zeros(len(distinct), np.uint64)
    np.minimum.at(lowest, doi_of[pmids > 0], pmids[pmids > 0])
    np.maximum.at(highest, doi_of, pmids)
    return np.where(pmids > 0, pmids, np.where(lowest == highest, highest, distinct)[doi_of])


def _shares_key(articles: Rows, keys: NDArray[np.uint64], files: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Whether a record's key names other things too, so that its wording must tell it apart.

    A file shows that by using one key for different titles, as the abstracts of a conference share a DOI,
    or for different bare texts, which makes it a table of sentences or passages throughout.
    """
    is_exported, is_bare = articles["version"] == 0, np.isin(articles["extent"], (TEXT, LONG_TEXT))
    shares = np.zeros(len(articles), np.bool_)
    for bare in (False, True):
        places = np.flatnonzero(is_exported & (is_bare == bare))
        order = places[np.lexsort((keys[places], files[places]))]
        same_key = ~(_ends_run(keys[order]) | _ends_run(files[order]))
        clashes = order[same_key & _ends_run(articles["wording"][order])]
        if bare:
            clashes = places[np.isin(files[places], files[clashes])]
        shares[places] = np.isin(keys[places], keys[clashes])
    return shares


def _drop_copies(rows: Rows, fates: Fates) -> None:
    """A record with no PMID or DOI is known by its place, unless another kind of file had its id and text."""
    contents, is_article = rows["content"], rows["extent"] != UNKNOWN
    unknown = np.flatnonzero(~is_article & (contents > 0))
    if not len(unknown) or (rows["kind"] == rows["kind"][0]).all():
        return
    # An article is the original, wherever it stands: its copy is in a format that has no metadata.
    places = np.concatenate([np.flatnonzero(is_article & np.isin(contents, contents[unknown])), unknown])
    _, firsts, group_of = np.unique(contents[places], return_index=True, return_inverse=True)
    kinds = rows["kind"][places]
    fates[places[(kinds != kinds[firsts][group_of]) & ~is_article[places]]] = COPIED


def _merge_bare_numbers(rows: Rows, times: NDArray[np.uint32], fates: Fates) -> None:
    """A bare id, as in PubTator, may be the user's own. It is a PMID if that article has the same title.

    Between themselves, such records are one only if their whole text is the same.
    """
    is_bare = (rows["extent"] == UNKNOWN) & (rows["title"] > 0) & (fates == COUNTS)
    if not len(bare := np.flatnonzero(is_bare)):
        return
    named = np.flatnonzero((rows["extent"] != UNKNOWN) & np.isin(rows["pmid"], rows["pmid"][bare]))
    bare_keys, keys = (rows["pmid"][one].astype(np.int64) << 32 | rows["title"][one] for one in (bare, named))
    is_title = rows["extent"][named] == TITLE
    fates[named[is_title & np.isin(keys, bare_keys)]] = REPEATED
    fates[bare[np.isin(bare_keys, keys[~is_title])]] = REPEATED
    bare = bare[np.argsort(times[bare], kind="stable")]
    _, firsts, group_of = np.unique(rows["content"][bare], return_index=True, return_inverse=True)
    fates[bare[times[bare] != times[bare[firsts]][group_of]]] = REPEATED


def _ends_run(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value differs from the next."""
    ends = np.ones(len(values), np.bool_)
    ends[:-1] = values[:-1] != values[1:]
    return ends
