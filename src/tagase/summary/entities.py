"""Groups mentions into the table `entities`. `uses` has the mentions that count, each with its entity."""

import logging
import sys
from collections.abc import Sequence
from typing import Any

from tagase.errors import InputError, check_choice
from tagase.labels import STANDARD_LABELS, respelt_label
from tagase.summary.concepts import name_concepts
from tagase.summary.question import Question
from tagase.summary.store import Store

_log = logging.getLogger("tagase")

# A record without mentions is left out, as a table of mentions does not show it.
_RECORDS = """
CREATE TABLE records AS
    SELECT record, min(document_id) AS document_id, min(version) AS version, min(year) AS year
    FROM mentions ANTI JOIN cancelled USING (record) GROUP BY record;
CREATE TABLE years AS SELECT year, count(*) AS documents FROM records GROUP BY year
"""

_RESPELL = "UPDATE mentions SET label = $standard WHERE list_contains($spellings::TEXT[], label)"

# Of identifier and key one is empty, so that with the label they name an entity.
_COUNTED = """
CREATE TABLE counted AS
SELECT record, sentence_index, start, "end", text, spelling, coalesce(score, 1) AS score, is_denied, m.label,
    coalesce(c.identifier, '') AS identifier, if(c.identifier IS NULL, key, '') AS key, c.name AS official
FROM mentions m ANTI JOIN cancelled USING (record)
    LEFT JOIN concepts c ON m.label = c.label AND m.identifier = c.given
WHERE NOT is_ignored AND (m.identifier = '' OR c.identifier NOT NULL) AND coalesce(score, 1) >= $min_score
    AND (len($labels::TEXT[]) = 0 OR list_contains($labels::TEXT[], m.label))
"""

# An entity without an official name is shown under its commonest spelling.
_ENTITIES = """
CREATE TABLE entities AS
WITH spellings AS (
    SELECT label, identifier, key, official, spelling, count(*) AS uses FROM counted GROUP BY ALL
),
named AS (
    SELECT label, identifier, key, coalesce(official, spelling) AS name FROM spellings
    QUALIFY row_number() OVER (
        PARTITION BY label, identifier, key ORDER BY official NULLS LAST, uses DESC, spelling
    ) = 1
),
in_records AS (SELECT label, identifier, key, record, count(*) AS uses FROM counted GROUP BY ALL),
totals AS (
    SELECT label, identifier, key, sum(uses)::BIGINT AS mentions, count(*) AS documents
    FROM in_records GROUP BY ALL
)
SELECT row_number() OVER (ORDER BY documents DESC, mentions DESC, label, name, identifier, key) AS entity, *
FROM totals JOIN named USING (label, identifier, key)
WHERE documents >= $min_documents
"""

_USES = """
CREATE VIEW uses AS
SELECT entity, label, record, sentence_index, start, "end", text, spelling, score, is_denied
FROM counted JOIN entities USING (label, identifier, key)
"""

_LIST = """
SELECT label, name, nullif(identifier, '') AS identifier, mentions, documents
FROM entities WHERE entity <= {top:d} ORDER BY entity
"""

_LIST_BY_YEAR = """
WITH in_records AS (
    SELECT entity, record, count(*) AS uses FROM uses WHERE entity <= {top:d} GROUP BY ALL
),
in_years AS (
    SELECT entity, year, sum(uses)::BIGINT AS mentions, count(*) AS documents
    FROM in_records JOIN records USING (record) GROUP BY ALL
)
SELECT label, name, nullif(identifier, '') AS identifier, i.year, i.mentions, i.documents,
    round(i.documents / years.documents, 6) AS share
FROM in_years i JOIN entities USING (entity) JOIN years ON i.year IS NOT DISTINCT FROM years.year
ORDER BY entity, i.year NULLS LAST
"""


def count_entities(store: Store, question: Question) -> Question:
    """Returns the question with its labels spelt as the input spells them."""
    present = _unify_labels(store)
    labels, pair = (_checked(names, present) for names in (question.labels, question.pair))
    store.count(_RECORDS)
    if question.by_year:
        _check_years(store)
    question = question._replace(labels=labels, pair=pair)
    name_concepts(store, question)
    store.count(_COUNTED, labels=question.counted, min_score=question.min_score)
    store.count(_ENTITIES, min_documents=question.min_documents)
    store.database.execute(_USES)
    return question


def entity_rows(store: Store, question: Question) -> Any:
    """A row for each entity, or for each of its years, as a `pyarrow.RecordBatchReader`."""
    return store.reader(_LIST_BY_YEAR if question.by_year else _LIST, top=question.top or sys.maxsize)


def _unify_labels(store: Store) -> list[str]:
    """Files from two tools may have `Disease` and `disease`, which become the latter. Returns all labels.

    Only standard labels are so merged, as a user's own may differ in a mark alone: `CD4+`, `CD4-`.
    """
    present = {label for (label,) in store.rows("SELECT DISTINCT label FROM mentions WHERE label NOT NULL")}
    for standard in STANDARD_LABELS:
        if len(spellings := [label for label in present if respelt_label(label) == standard]) > 1:
            store.count(_RESPELL, standard=standard, spellings=spellings)
            present = present.difference(spellings) | {standard}
    return sorted(present)


def _checked(labels: Sequence[str], present: Sequence[str]) -> list[str]:
    """A standard label is no mistake, even if the input happens to lack it."""
    known = [*dict.fromkeys([*present, *(respelt_label(label, present) for label in STANDARD_LABELS)])]
    chosen = [check_choice("label", respelt_label(label, known), known) for label in labels]
    for label in sorted(set(chosen).difference(present)):
        _log.warning("no mention has the label %r; the labels are: %s", label, ", ".join(present) or "none")
    return chosen


def _check_years(store: Store) -> None:
    [(n_dated, n_records)] = store.rows("SELECT count(year), count(*) FROM records")
    if n_records and not n_dated:
        raise InputError(
            "no document has a year; tag PubMed's files, an export or a table with a column `year`, "
            "to a table or to JSON Lines"
        )
    if n_dated < n_records:
        _log.warning(f"documents that have no year, and are in rows without one: {n_records - n_dated:,}")
