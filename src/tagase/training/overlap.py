"""Held-out documents that are not held out."""

from collections.abc import Hashable, Sequence

from tagase.document import Document
from tagase.document.identity import identity_of

_N_NAMED = 3


def overlap(documents: Sequence[Document], dev: Sequence[Document]) -> str | None:
    """What to say if a dev document is an article that is learnt from, or most of its text is."""
    if not dev:
        return None
    keys = {key for document in documents for key in _keys(document)}
    lines = {line for document in documents for line in _lines(document)}
    shared = [one for one in dev if not keys.isdisjoint(_keys(one)) or _is_mostly_among(_lines(one), lines)]
    if not shared:
        return None
    ids = ", ".join(document.id or "no id" for document in shared[:_N_NAMED])
    return (
        f"{len(shared):,} of the {len(dev):,} dev documents are also training documents "
        f"({ids}{', ...' * (len(shared) > _N_NAMED)}); the overlap flatters the score, "
        "so remove them from one side"
    )


def _keys(document: Document) -> list[Hashable]:
    identity = identity_of(document, is_alone=True)
    keys = {"text": "".join(_lines(document)), "pmid": identity.pmid, "doi": identity.doi}
    return [(kind, key) for kind, key in keys.items() if key]


def _lines(document: Document) -> list[str]:
    """Without spaces, which differ between formats."""
    return ["".join(line.split()) for line in document.text.splitlines()]


def _is_mostly_among(lines: list[str], known: set[str]) -> bool:
    """A file of sentences is cut into documents at will, so its copies need not match as wholes."""
    return 2 * sum(len(line) for line in lines if line in known) > sum(map(len, lines))
