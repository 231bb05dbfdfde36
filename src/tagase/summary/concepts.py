"""The table `concepts`: what each identifier in the input stands for, and its official name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from tagase.identifiers import concepts_of, page_of
from tagase.layers.ignoring import IgnoreList
from tagase.layers.links.directory import human_orthologues, official_names
from tagase.summary.question import Question
from tagase.summary.store import Store

_GIVEN = """
CREATE TABLE concepts (label TEXT, given TEXT, identifier TEXT, name TEXT);
CREATE TABLE given AS
    SELECT label, identifier, min(official) AS name, row_number() OVER () - 1 AS place
    FROM mentions
    WHERE identifier <> '' AND label NOT NULL
        AND (len($labels::TEXT[]) = 0 OR list_contains($labels::TEXT[], label))
    GROUP BY label, identifier
"""
_BLOCK = "SELECT label, identifier, name FROM given WHERE place // $n = $block"
_BLOCK_ROWS = 50_000
_JOINT = re.compile("[,;]")


class _Meaning(NamedTuple):
    label: str
    given: str
    identifier: str
    name: str | None


def name_concepts(store: Store, question: Question) -> None:
    """An identifier that is ignored gets no row, and one of several concepts gets a row for each."""
    for block in range(-(-store.count(_GIVEN, labels=question.counted) // _BLOCK_ROWS)):
        rows = store.rows(_BLOCK, n=_BLOCK_ROWS, block=block)
        own = _named([meaning for row in rows for meaning in _each_concept(*row)])
        meanings = _as_human(own) if question.orthologues else own
        unwanted = {one[:2] for one in {*own, *meanings} if _is_ignored(one, question.ignored)}
        if kept := {one for one in meanings if one[:2] not in unwanted}:
            columns = [pa.array(column, "string") for column in zip(*kept, strict=True)]
            store.insert("INSERT INTO concepts FROM piece", pa.table(columns, _Meaning._fields))


def _named(meanings: list[_Meaning]) -> list[_Meaning]:
    """PubTator, BioC and older tables have identifiers without names."""
    nameless = [one.identifier for one in meanings if one.name is None and page_of(one.identifier)]
    names = official_names(nameless) if nameless else {}
    return [one._replace(name=one.name or names.get(one.identifier)) for one in meanings]


def _as_human(meanings: list[_Meaning]) -> list[_Meaning]:
    human = human_orthologues(one.identifier for one in meanings)
    return [_Meaning(*one[:2], *human.get(one.identifier, one[2:])) for one in meanings]


def _is_ignored(meaning: _Meaning, ignored: IgnoreList) -> bool:
    return bool(ignored.entries) and (
        ignored.has_identifier(meaning.identifier) or ignored.has_name(meaning.name)
    )


def _each_concept(label: str, given: str, name: str | None) -> Iterator[_Meaning]:
    """Only identifiers of known schemes are split, since a user's own may hold any mark."""
    parts = [part.strip() for part in _JOINT.split(given)]
    if len(parts) == 1 or "|" in given or not all(map(page_of, concepts_of(given, label))):
        yield _Meaning(label, given, given, name)
        return
    names = (name or "").split("; ")
    for place, part in enumerate(parts):
        if part:
            yield _Meaning(label, given, part, names[place] if len(names) == len(parts) else None)
