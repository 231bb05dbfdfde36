"""Ranks the pairs of entities that share a sentence, in the table `pairs`."""

import logging

from tagase.errors import InputError
from tagase.summary.association import ASSOCIATION
from tagase.summary.question import Question
from tagase.summary.store import Store

# More distinct entities than this make a list, not a statement, and pairs grow with the square.
MOST_IN_SENTENCE = 100
_log = logging.getLogger("tagase")

# A record that lacks one of the two labels may not have been cut into sentences.
_UNPLACED = """
WITH in_records AS (
    SELECT count(*) - count(sentence_index) AS unplaced FROM counted
    GROUP BY record HAVING count(DISTINCT label) >= $n_labels
)
SELECT coalesce(sum(unplaced), 0) FROM in_records
"""

# `sole` is an entity's mention if the sentence has just one. `short_start` is that of its first short form.
_IN_SENTENCES = """
CREATE TABLE in_sentences AS
SELECT record, sentence_index, entity, label, max(score) AS score,
    count(*) AS n, min(start) AS first_start, min("end") AS first_end,
    max(start) AS last_start, max("end") AS last_end, min(text) AS sole,
    min(start) FILTER (text <> spelling) AS short_start, min(spelling) FILTER (text <> spelling) AS long_form
FROM uses WHERE sentence_index NOT NULL AND NOT is_denied
GROUP BY record, sentence_index, entity, label
"""

_CROWDED = """
CREATE TABLE crowded AS SELECT record, sentence_index FROM in_sentences GROUP BY ALL HAVING count(*) > $most
"""

# One name is no pair, however often it comes. A mention may have two concepts, or lie in another model's, as
# in `CD4+ T cells`. And a definition may hold another entity's name, as `anti-inflammatory drugs (NSAIDs)`
# does. The ` (` is 2 characters.
_IS_IN_NAME = """
CREATE MACRO is_in_name(one, other) AS
    one.n = other.n
        AND greatest(one.first_start, other.first_start) < least(one.first_end, other.first_end)
        AND greatest(one.last_start, other.last_start) < least(one.last_end, other.last_end)
    OR coalesce(
        one.n = 1 AND one.first_start < other.short_start - 2
        AND starts_with(right(other.long_form, other.short_start - 2 - one.first_start), one.sole)
        AND other.short_start - 2 - one.first_start <= length(other.long_form),
        false
    )
"""
_MEETINGS = """
CREATE TABLE meetings AS
WITH usable AS NOT MATERIALIZED (FROM in_sentences ANTI JOIN crowded USING (record, sentence_index))
SELECT a.entity AS a, b.entity AS b, record, sentence_index, a.score * b.score AS score
FROM usable a JOIN usable b USING (record, sentence_index)
WHERE a.entity <> b.entity AND NOT is_in_name(a, b) AND NOT is_in_name(b, a) AND {}
"""
_OF_LABELS = "a.label = $first AND b.label = $second AND (a.label <> b.label OR a.entity < b.entity)"
_OF_SUBJECT = "a.entity = $subject AND (len($labels::TEXT[]) = 0 OR list_contains($labels::TEXT[], b.label))"

_SCORED = """
CREATE TABLE scored AS
WITH in_records AS (SELECT a, b, record, count(*) AS uses FROM meetings GROUP BY ALL),
totals AS (SELECT a, b, sum(uses)::BIGINT AS sentences, count(*) AS documents FROM in_records GROUP BY ALL)
SELECT t.*, association(t.documents, x.documents, y.documents, $n_documents::BIGINT) AS score
FROM totals t JOIN entities x ON a = x.entity JOIN entities y ON b = y.entity
WHERE t.documents >= $min_documents
"""

_PAIRS = """
CREATE TABLE pairs AS
SELECT *,
    row_number() OVER (ORDER BY if($by_score, score, 0) DESC, documents DESC, sentences DESC, a, b) AS pair
FROM scored QUALIFY pair <= coalesce($top, pair)
"""


def rank_pairs(store: Store, question: Question, subject: int | None) -> None:
    if unplaced := store.count(_UNPLACED, n_labels=len(set(question.pair))):
        if not store.count("SELECT count(sentence_index) FROM counted"):
            raise InputError(
                "this table has no sentences, which pairs need; make it with tagase tag or convert"
            )
        _log.warning(f"mentions that lie in no sentence, and so in no pair: {unplaced:,}")
    store.count(_IN_SENTENCES)
    if crowded := store.count(_CROWDED, most=MOST_IN_SENTENCE):
        _log.warning(f"sentences left out for naming over {MOST_IN_SENTENCE} entities: {crowded:,}")
    store.database.execute(_IS_IN_NAME)
    _find_meetings(store, question, subject)
    store.database.execute(ASSOCIATION)
    n_documents = store.count("SELECT count(*) FROM records")
    store.count(_SCORED, n_documents=n_documents, min_documents=question.min_documents)
    store.count(_PAIRS, by_score=question.rank == "score", top=question.top)


def _find_meetings(store: Store, question: Question, subject: int | None) -> None:
    if not question.pair:
        store.count(_MEETINGS.format(_OF_SUBJECT), subject=subject, labels=question.labels)
        return
    first, second = question.pair
    condition = f"{_OF_LABELS} AND ($subject::BIGINT IS NULL OR $subject IN (a.entity, b.entity))"
    store.count(_MEETINGS.format(condition), first=first, second=second, subject=subject)
