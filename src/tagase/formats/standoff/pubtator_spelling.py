"""A document's identifiers into PubTator's spelling and back, with its relations in step."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from tagase.document.layers import Entities
from tagase.document.metadata import CONCEPT_KEYS, Relation
from tagase.identifiers import from_pubtator, to_pubtator
from tagase.labels import STANDARD_LABELS, standard_label

Identifiers = Sequence[str | None]

_JOINTS = re.compile(r"[,;|]")
_NEEDS_GENES = object()  # a variant's spelling names its gene's number, which only its document knows


def as_pubtators(entities: Entities, labels: Sequence[str], identifiers: Identifiers) -> list[str | None]:
    """A corpus's own identifiers stay: those that the linker did not give, under a label of the corpus's."""
    spelt = list(map(_as_pubtators, identifiers, labels, repeat("name" in entities.columns)))
    if _NEEDS_GENES in spelt:
        rows = zip(labels, entities.values("name"), identifiers, strict=True)
        genes = {name: one for label, name, one in rows if name and one and standard_label(label) == "gene"}
        for row, one in enumerate(spelt):
            if one is _NEEDS_GENES:
                spelt[row] = to_pubtator(identifiers[row] or "", labels[row], genes)
    return spelt


@lru_cache(maxsize=1 << 14)
def _as_pubtators(identifier: str | None, label: str, is_linked: bool) -> Any:
    if not identifier or not (is_linked or label in STANDARD_LABELS):
        return identifier
    return _NEEDS_GENES if standard_label(label) == "variant" else to_pubtator(identifier, label, {})


def as_ours(identifier: str | None, label: str) -> str | None:
    """The format has no room to say who wrote it, so tagase's own labels stand for that."""
    return from_pubtator(identifier, label) if identifier and label in STANDARD_LABELS else identifier


def respelt(
    relations: list[Relation], labels: Sequence[str], before: Identifiers, after: Identifiers
) -> list[Relation]:
    """The relations, naming each concept as its mentions do `after`."""
    if not relations or before == after:
        return relations
    spellings: dict[str, str] = {}
    # In order of label, so that a number that is both a gene and a species is the gene.
    rows = {(label, old, new) for label, old, new in zip(labels, before, after, strict=True) if old and new}
    for _, old, new in sorted(rows):
        olds, news = _JOINTS.split(old), _JOINTS.split(new)
        for one, other in [(old, new), *(zip(olds, news, strict=True) if len(olds) == len(news) else ())]:
            spellings.setdefault(one, other)
    return [
        one | {key: spellings.get(str(one[key]), one[key]) for key in CONCEPT_KEYS if key in one}
        for one in relations
    ]
