"""Loads tagged output into the store, with a row in the ledger for each record."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagase.batch.part import Part
from tagase.batch.settling import ledger_of
from tagase.document.identity import identity_of
from tagase.document.ledger import kind_of, rows_of
from tagase.errors import InputError
from tagase.formats.streams.source import open_source, standard_input
from tagase.formats.tally import Tally
from tagase.progress import progress_bar
from tagase.summary.documents import DocumentRows, document_rows
from tagase.summary.finding import OutputFile, find_outputs
from tagase.summary.store import Store
from tagase.summary.tables import coded, is_table, mention_rows

Numbers = NDArray[np.int64]


def load(store: Store, paths: Sequence[str], *, unfinished: bool) -> Tally:
    bytes(16 << 20)  # once glibc has freed so much, it keeps a block's memory for the next
    tally = Tally()
    given = [_saved_input(store) if path == "-" else Path(path) for path in dict.fromkeys(paths)]
    outputs = find_outputs(given, tally, unfinished)
    for output in progress_bar(outputs, desc="Reading", unit=" files"):
        if output.part:
            _load_part(store, output, output.part, tally)
        else:
            _load_loose_file(store, output.file, tally, is_alone=len(outputs) == 1)
    return tally


def _saved_input(store: Store) -> Path:
    file = store.scratch / "stdin"
    with file.open("wb") as copy:
        shutil.copyfileobj(standard_input(), copy)
    return file


def _load_part(store: Store, output: OutputFile, part: Part, tally: Tally) -> None:
    listed = part.record_list()
    ledger = ledger_of(part, listed)
    ledger.rows["kind"] ^= kind_of(str(part.folder))  # one run can be a copy of another
    records = store.add_ledger(ledger)
    if not output.is_wanted:
        ledger.is_record[:] = False  # it only has its say on the records of the other parts
        return
    tally.files_read += 1
    if output.format in ("parquet", "csv", "tsv", "xlsx"):
        with open_source(part.original, str(part.output)) as source:
            pieces = mention_rows(source, sentences=store.needs_sentences)
            fits = _load_rows(store, pieces, records, listed.mentions)
    elif output.format == "brat":
        # An archive is read in the order of its names, which the ledger does not know.
        shown = np.delete(records, part.records_set_aside() or [])
        fits = not len(shown) or _load_documents(
            store, document_rows(store, part.output, "brat", Tally()), shown
        )
    else:
        fits = _load_documents(store, document_rows(store, part.original, output.format, Tally()), records)
    if not fits:
        raise InputError(
            f"{part.output}: its records cannot be told apart; run tagase batch again, to Parquet"
        )


def _load_rows(store: Store, pieces: Iterator[Any], records: Numbers, n_mentions: Numbers) -> bool:
    """Returns whether there were as many rows as the records have mentions."""
    ends, done = np.cumsum(n_mentions), 0
    for rows in pieces:
        if (done := done + len(rows)) > n_mentions.sum():
            return False
        owners, labels = ends.searchsorted(np.arange(done - len(rows), done), "right"), coded(rows["label"])
        are_needed = store.are_needed(labels, owners)
        store.add_mentions(rows if are_needed.all() else rows.filter(are_needed), records[owners[are_needed]])
    return bool(done == n_mentions.sum())


def _load_documents(store: Store, batches: Iterable[DocumentRows], records: Numbers) -> bool:
    """Returns whether there was one document for each record."""
    for documents, rows, owners, _ in batches:
        if len(documents) > len(records):
            return False
        store.add_mentions(rows, records[owners])
        records = records[len(documents) :]
    return not len(records)


def _load_loose_file(store: Store, file: Path, tally: Tally, *, is_alone: bool) -> None:
    name = "stdin" if file.parent == store.scratch else str(file)
    with open_source(file, name) as source:
        if is_table(source):
            _load_loose_table(store, name, mention_rows(source, sentences=True))
            tally.files_read += 1
            return
    ledger, are_tagged = [rows_of([])], list[bool]()
    for batch in document_rows(store, file, None, tally):
        if not (are_tagged or any(batch.are_tagged)):
            raise InputError(f"{name}: this is not tagged; give the output of tagase tag or tagase batch")
        ledger.append(rows_of([identity_of(document, is_alone=is_alone) for document in batch.documents]))
        store.add_mentions(batch.rows, store.n_rows + len(are_tagged) + batch.owners)
        are_tagged += batch.are_tagged
    rows, is_record = np.concatenate(ledger), np.array(are_tagged, np.bool_)
    rows[~is_record] = 0  # or it could take the place of a tagged record
    tally.set_aside(name, "not tagged", are_tagged.count(False))
    store.add_loose_records(name, rows, is_record)


def _load_loose_table(store: Store, name: str, pieces: Iterator[Any]) -> None:
    last, n_runs = None, 0
    for rows in filter(len, pieces):
        opens_run = _opens_run(pa.concat_batches([rows[:1] if last is None else last, rows]))
        store.add_mentions(rows, store.n_rows + n_runs - 1 + opens_run.cumsum())
        last, n_runs = rows[-1:], n_runs + int(opens_run.sum())
    store.settle_loose_rows(name, n_runs)


def _opens_run(rows: Any) -> NDArray[np.bool_]:
    """For each row but the first, whether it cannot be of the same record as the row before."""
    now, before = rows[1:], rows[:-1]
    ids, versions, labels, sentence_numbers, sentences = (
        _differs(now[name], before[name])
        for name in ("document_id", "version", "label", "sentence_index", "sentence")
    )
    places = np.diff(_numbers(rows["start"]) << 32 | _numbers(rows["end"]))
    is_excerpt = np.asarray(pc.starts_with(now["sentence"], "…").fill_null(False))
    other_text = sentences & ~sentence_numbers & ~is_excerpt
    opens: NDArray[np.bool_] = ids | versions | other_text | (places < 0) | ((places == 0) & ~labels)
    return opens


def _differs(left: Any, right: Any) -> NDArray[np.bool_]:
    differs = pc.coalesce(pc.not_equal(left, right), pc.xor(left.is_null(), right.is_null()))
    return np.asarray(differs)


def _numbers(column: Any) -> Numbers:
    return np.asarray(column.fill_null(0), np.int64)
