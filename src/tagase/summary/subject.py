"""The entity that `--about` means."""

import logging

from tagase.errors import InputError
from tagase.spellings import normalised
from tagase.summary.store import Store

_log = logging.getLogger("tagase")

# An identifier is surest, then the official name as it is written, then how often an entity is so called.
_CANDIDATES = """
WITH called AS (
    SELECT entity, count(*) AS uses FROM uses
    WHERE list_contains($spellings::TEXT[], text) OR list_contains($spellings::TEXT[], spelling) GROUP BY ALL
),
judged AS (
    SELECT entities.*, uses,
        identifier <> ''
            AND lower($name) IN (lower(identifier), lower(regexp_replace(identifier, '^[^:]*:', '')))
            OR identifier IN (SELECT identifier FROM concepts WHERE lower(given) = lower($name))
            AS is_identifier,
        identifier <> '' AND name = $name AS is_name,
        list_contains($spellings::TEXT[], name) AS is_like_name
    FROM entities LEFT JOIN called USING (entity)
)
SELECT entity, label, name, identifier, documents FROM judged
WHERE is_identifier OR is_like_name OR uses NOT NULL
ORDER BY is_identifier DESC, is_name DESC, identifier = '', if(is_like_name, mentions, uses) DESC, entity
LIMIT 4
"""
_NAMES = "SELECT text FROM counted UNION SELECT spelling FROM counted UNION SELECT name FROM entities"
_CLOSEST = """
SELECT name FROM entities WHERE jaro_winkler_similarity(lower(name), lower($name)) > 0.9
ORDER BY entity LIMIT 3
"""


def find_subject(store: Store, name: str) -> int:
    """By its identifier, its official name, or any spelling that the input has of it."""
    name = name.strip()
    key = normalised(name.lower())
    spellings = [
        spelling
        for batch in store.reader(_NAMES)
        for spelling in batch[0].to_pylist()
        if spelling and normalised(spelling.lower()) == key
    ]
    if not (candidates := store.rows(_CANDIDATES, name=name, spellings=spellings)):
        closest = ", ".join(close for (close,) in store.rows(_CLOSEST, name=name))
        raise InputError(f"no entity is called {name!r}; try {closest or 'another name, or an identifier'}")
    first, *others = (_described(*candidate[1:]) for candidate in candidates)
    _log.warning("about %s%s", first, f"; not {' or '.join(others)}" if others else "")
    return int(candidates[0][0])


def _described(label: str, name: str, identifier: str, n_documents: int) -> str:
    return f"the {label} {name} ({identifier or 'no identifier'}; documents: {n_documents:,})"
