"""A scratch DuckDB database of mentions, which spills to disk.

Everything enters as Arrow batches or parameters. The database is shut off from other files, and never
sees the name of an input.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagase.batch.settling import PartLedger, joined
from tagase.document.columns import Coded
from tagase.document.identity import identity_in_table
from tagase.document.ledger import COUNTS, ROW, LedgerFile, Rows, kind_of, rows_of, settle
from tagase.errors import InputError
from tagase.formats.once import count_set_aside
from tagase.formats.tally import Tally
from tagase.labels import respelt_label
from tagase.spellings import normalised
from tagase.summary.question import Question
from tagase.summary.tables import SCHEMA, coded

# A record's number is that of its row in the ledger.
_TABLES = """
CREATE TABLE cancelled (record BIGINT);
CREATE TABLE mentions (
    record BIGINT, document_id TEXT, version INTEGER, year INTEGER, sentence_index INTEGER, start INTEGER,
    "end" INTEGER, text TEXT, label TEXT, score DOUBLE, identifier TEXT, official TEXT, spelling TEXT,
    key TEXT, is_ignored BOOLEAN, sentence TEXT, sentence_hash UBIGINT, is_denied BOOLEAN
);
"""

# A mention is denied if its sentence has its text only after `non-`, as with `non-diabetic`.
_ADD_MENTIONS = r"""
INSERT INTO mentions
SELECT record, document_id, version, year, sentence_index, start, "end", text, label, score,
    coalesce(identifier, ''), nullif(name, ''), spelling, key, is_ignored, if(is_quoted, sentence, NULL),
    hash(sentence),
    CASE WHEN contains(sentence, 'on-') AND contains(sentence, 'on-' || text) AND NOT contains(text, 'on-')
        THEN NOT contains(regexp_replace(sentence, '\b[Nn]on-.', '', 'g'), text) ELSE false END
FROM piece
"""

# A table without a list of records shows only runs of rows. Runs with one id and version are one record
# that sorting has scattered, unless they mark a span twice or disagree on a sentence.
_WHOLE_RECORDS = """
CREATE OR REPLACE TABLE whole AS
WITH loose AS NOT MATERIALIZED (FROM mentions WHERE record >= $first),
scattered AS (SELECT document_id FROM loose GROUP BY ALL HAVING min(record) < max(record))
SELECT document_id, version, max(record) AS record FROM loose SEMI JOIN scattered USING (document_id)
GROUP BY ALL
HAVING count(DISTINCT hash(start, "end", label)) = count(*)
   AND count(DISTINCT hash(sentence_index, sentence_hash)) = count(DISTINCT hash(sentence_index))
"""

_REUNITE = """
UPDATE mentions m SET record = whole.record FROM whole
WHERE m.record >= $first AND m.document_id = whole.document_id
    AND m.version IS NOT DISTINCT FROM whole.version
"""

_LOOSE_RECORDS = """
SELECT record, any_value(document_id), any_value(version),
    bit_xor(hash(document_id, start, "end", label, spelling, sentence_hash))
FROM mentions WHERE record >= $first GROUP BY record
"""
_BLOCK_ROWS = 10_000
_PIECE_BYTES = 8 << 20  # of mentions that are inserted together, since each statement takes milliseconds
_normalised = lru_cache(maxsize=1 << 16)(normalised)


class Store:
    def __init__(
        self,
        database: duckdb.DuckDBPyConnection,
        scratch: Path,
        question: Question,
        helper: ThreadPoolExecutor,
    ):
        self.database = database
        self.helper = helper  # threads for what Arrow and DuckDB do without Python's lock
        self.scratch = scratch
        self.needs_sentences = question.is_of_pairs
        self._pair, self._counted, self._ignored = question.pair, question.counted, question.ignored
        self.n_rows = 0  # of the ledger
        self._ledgers: list[PartLedger] = []
        self._waiting: list[tuple[Any, NDArray[np.int64]]] = []
        self._waiting_bytes = 0
        self._inserting: Future[None] | None = None
        database.execute(_TABLES)

    def are_needed(self, labels: Coded, owners: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which mentions to add: those that can count, and one of each other label and document.

        Those show that the input has the label, and that the document has mentions. `owners` are in order.
        """
        if not self._counted:
            return np.ones(len(owners), np.bool_)
        needed = _have_label(labels, self._counted)
        needed[np.unique(labels.codes, return_index=True)[1]] = True
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        needed[firsts] |= ~np.isin(owners[firsts], owners[needed])
        return needed

    def may_pair(self, labels: Coded, owners: NDArray[np.int64]) -> set[int]:
        """The documents whose mentions can make a pair, and which therefore need their sentences."""
        found = set(owners.tolist()) if self.needs_sentences else set()
        return found.intersection(*(owners[_have_label(labels, [one])].tolist() for one in self._pair))

    def add_ledger(self, ledger: PartLedger) -> NDArray[np.int64]:
        """Add a stretch of the ledger. Returns the numbers of its records."""
        self._ledgers.append(ledger)
        self.n_rows += len(ledger.rows)
        return self.n_rows - len(ledger.rows) + np.flatnonzero(ledger.is_record)

    def add_loose_records(self, name: str, rows: Rows, is_record: NDArray[np.bool_] | None = None) -> None:
        """Add the records of an output that is no part. Each such file can be a copy of any other."""
        rows["kind"] = kind_of(name)
        is_record = np.ones(len(rows), np.bool_) if is_record is None else is_record
        self.add_ledger(PartLedger(rows, [LedgerFile(name, len(rows))], is_record, np.zeros_like(is_record)))

    def cancel_records(self, tally: Tally, *, all_versions: bool) -> None:
        """Once everything is added, settle which records count."""
        self._insert_waiting()
        if not self._ledgers:
            return
        rows, files, is_record, is_replaced = joined(self._ledgers)
        self._ledgers = []
        fates = np.zeros(len(rows), np.uint8) if all_versions else settle(rows, files)
        cancelled = pa.table({"record": np.flatnonzero((fates != COUNTS) | is_replaced)})
        self.insert("INSERT INTO cancelled FROM piece", cancelled)
        fates[~is_record] = COUNTS
        count_set_aside(rows, fates, files, tally)
        tally.set_aside(None, "its input was tagged again", int((is_replaced & is_record).sum()))
        tally.records_read = int((is_record & ~is_replaced & (fates == COUNTS)).sum())

    def add_mentions(self, rows: Any, records: NDArray[np.int64]) -> None:
        """Add rows of the mention table, each with the number of its record.

        If those only number runs of rows, call `settle_loose_rows` at the end of their table.
        """
        self._waiting.append((rows, records))
        self._waiting_bytes += rows.nbytes
        if self._waiting_bytes >= _PIECE_BYTES:
            self._start_inserting()

    def _start_inserting(self) -> None:
        """The input is read on meanwhile. One piece is inserted at a time."""
        if self._inserting:
            self._inserting.result()
        if self._waiting:
            rows, records = zip(*self._waiting, strict=True)
            self._waiting, self._waiting_bytes = [], 0
            piece = self._prepared(pa.concat_batches(rows), np.concatenate(records))
            self._inserting = self.helper.submit(self.insert, _ADD_MENTIONS, piece)

    def _insert_waiting(self) -> None:
        """Call this before any query."""
        self._start_inserting()
        if self._inserting:
            self._inserting.result()

    def settle_loose_rows(self, name: str, n_runs: int) -> None:
        self._insert_waiting()
        rows, is_record = np.zeros(n_runs, ROW), np.zeros(n_runs, np.bool_)
        if self.count(_WHOLE_RECORDS, first=self.n_rows):
            self.count(_REUNITE, first=self.n_rows)
        self.database.execute(_LOOSE_RECORDS, {"first": self.n_rows})
        while block := self.database.fetchmany(_BLOCK_ROWS):
            places = np.array([record for record, *_ in block]) - self.n_rows
            rows[places], is_record[places] = rows_of(identity_in_table(*shown) for _, *shown in block), True
        self.add_loose_records(name, rows, is_record)

    def insert(self, query: str, piece: Any) -> None:
        self.database.register("piece", piece).execute(query).unregister("piece")

    def rows(self, query: str, **parameters: Any) -> list[Any]:
        return self.database.execute(query, parameters).fetchall()

    def count(self, query: str, **parameters: Any) -> int:
        """Run a query whose answer is one number. That of CREATE TABLE AS is the number of rows."""
        return int(self.rows(query, **parameters)[0][0])

    def reader(self, query: str, **numbers: int) -> Any:
        """A `pyarrow.RecordBatchReader`, which lasts until the next query. `numbers` fill its braces."""
        return self.database.sql(query.format(**numbers)).to_arrow_reader(_BLOCK_ROWS)

    def _prepared(self, rows: Any, records: NDArray[np.int64]) -> Any:
        """The rows with the `spelling` that each stands for, which for a short form is its long form."""
        spellings, is_ignored = pc.coalesce(rows["long_form"], rows["text"], ""), self._ignored.has_name
        is_linked = pc.not_equal(rows["identifier"], "").fill_null(False)
        further = {
            "record": records,
            "spelling": spellings,
            "key": _mapped(_normalised, pc.if_else(is_linked, "", spellings), "string"),
            "is_ignored": pc.or_(*(_mapped(is_ignored, names, "bool") for names in (spellings, rows["text"])))
            if self._ignored.entries
            else np.zeros(len(rows), bool),
            "is_quoted": self._are_quoted(rows, records),
        }
        return pa.table({name: rows[name] for name in SCHEMA.names} | further)

    def _are_quoted(self, rows: Any, records: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Sentences take most of the room, so each is kept once, and only if it can be a pair's evidence."""
        if not self.needs_sentences:
            return np.zeros(len(rows), bool)
        places = (
            np.flatnonzero(_have_label(coded(rows["label"]), self._pair[1:]))
            if self._pair
            else np.arange(len(rows))
        )
        sentences = records[places] << 32 | np.asarray(rows["sentence_index"].fill_null(0), np.int64)[places]
        are_quoted = np.zeros(len(rows), bool)
        are_quoted[places[np.diff(sentences, prepend=-1) != 0]] = True
        return are_quoted


def _have_label(labels: Coded, wanted: Sequence[str]) -> NDArray[np.bool_]:
    """Whether each label is one of those wanted, however it is spelt."""
    fits = [
        label is not None and any(respelt_label(one, [label]) == label for one in wanted)
        for label in labels.values
    ]
    return np.array(fits, np.bool_).take(labels.codes)


def _mapped(function: Callable[[str], Any], texts: Any, kind: str) -> Any:
    """The function is called once for each distinct text."""
    codes, values = coded(texts)
    return pa.array(map(function, values), kind).take(codes)


@contextmanager
def scratch_store(question: Question, megabytes: int | None = None) -> Iterator[Store]:
    settings: dict[str, Any] = {"preserve_insertion_order": False}
    if megabytes:
        # DuckDB's guide asks for at least 125 MB a thread.
        settings |= {
            "memory_limit": f"{megabytes}MB",
            "threads": max(1, min(megabytes // 250, pa.cpu_count())),
        }
    with tempfile.TemporaryDirectory(prefix="tagase-") as folder:
        try:
            with (
                duckdb.connect(config={"temp_directory": folder} | settings) as database,
                ThreadPoolExecutor(2) as helper,
            ):
                # Only now, since without that access the folder to spill to cannot be named.
                database.execute("SET enable_external_access = false; SET enable_progress_bar = false")
                yield Store(database, Path(folder), question, helper)
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # what DuckDB makes of Ctrl-C
                raise KeyboardInterrupt from None
            raise
        except duckdb.OutOfMemoryException:
            raise InputError(f"out of memory, or of room in {Path(folder).parent}; raise --memory") from None
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            reason = " ".join(str(error).split())[:200]
            raise InputError(f"cannot use scratch space ({reason}); set TMPDIR to a larger disk") from None
