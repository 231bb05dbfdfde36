"""The keys of `Document.metadata` that steer tagase. Every other key is the user's own, and is only carried.

version        PubMed's number for a record, if `version_of` is "pmid". Any other is the user's own
date_revised   the day on which PubMed last revised such a record, as 2026-01-31
marked_labels  the labels that a corpus annotates, so that another label's absence means nothing
layout         where a full text has headings and tables, as `formats/layout.py` spells it
conventions    the name of the guidelines that a corpus follows
model_labelled true if a model made its labels, so that training reads it before the other documents
relations      a list of dicts, each with a `type`. One between concepts has `entity1` and `entity2`, as
               in PubTator. One between mentions has `arguments`, each with a `role`, `start` and `end`
"""

import re
from typing import TYPE_CHECKING, Any

from tagase.errors import InputError

if TYPE_CHECKING:
    from tagase.document.document import Document

Relation = dict[str, Any]
CONCEPT_KEYS = ("entity1", "entity2")

_VERSION = re.compile(r"[0-9]{1,9}")
_PUBMED_KEYS = {"version", "pmid", "doi", "year", "journal"}


def pubmed_mark(version: int, revised: str = "") -> dict[str, Any]:
    """The metadata by which a reader of PubMed's own formats says that a later record can revise this one.

    `revised` is a date as 20260131.
    """
    mark: dict[str, Any] = {"version": version, "version_of": "pmid"}
    if len(revised) == 8:
        mark["date_revised"] = f"{revised[:4]}-{revised[4:6]}-{revised[6:]}"
    return mark


def day_revised(document: "Document") -> int:
    """As the number 20260131, or 0 if it is not known."""
    digits = str(document.metadata.get("date_revised")).replace("-", "")
    return int(digits) if len(digits) == 8 and digits.isdecimal() else 0


def pubmed_version(document: "Document") -> int | None:
    """The version of a record that came from PubMed's own formats, whose id is then its PMID."""
    if document.metadata.get("version_of") != "pmid":
        return None
    version = document.metadata.get("version")
    if not _VERSION.fullmatch(digits := str(version)):  # BioC keeps it as a string
        raise _refusal(document, "version", "a whole number")
    return int(digits)


def lacks_pubmed_mark(document: "Document") -> bool:
    """Whether it is just as tagase 0.1.0 stored PubMed's records, with a `version` but no `version_of`."""
    return (
        type(version := document.metadata.get("version")) is int
        and document.metadata.keys() <= _PUBMED_KEYS
        and all(_VERSION.fullmatch(str(number)) for number in (version, document.id))
        and {section.name for section in document.sections} in ({"title"}, {"title", "abstract"})
    )


def marked_labels(document: "Document") -> list[str] | None:
    """The labels that the document is annotated for, or None if it does not say."""
    labels = document.metadata.get("marked_labels")
    if labels is None:
        return None
    if not (isinstance(labels, list | tuple | set | frozenset) and all(isinstance(x, str) for x in labels)):
        raise _refusal(document, "marked_labels", "a list of labels")
    return sorted(labels) if isinstance(labels, set | frozenset) else list(labels)


def conventions(document: "Document") -> str | None:
    name = document.metadata.get("conventions")
    if not (name is None or isinstance(name, str)):
        raise _refusal(document, "conventions", "a name")
    return name


def is_model_labelled(document: "Document") -> bool:
    flag = document.metadata.get("model_labelled", False)
    if not isinstance(flag, bool):
        raise _refusal(document, "model_labelled", "true or false")
    return flag


def relations(document: "Document") -> list[Relation]:
    """The document's relations. A user's own metadata of the same name is not taken for them."""
    given = document.metadata.get("relations")
    return given if isinstance(given, list) and all(map(_is_relation, given)) else []


def _is_relation(item: object) -> bool:
    if not isinstance(item, dict):
        return False
    if "arguments" not in item:
        return "type" in item or "entity1" in item
    return isinstance(item["arguments"], list) and all(
        isinstance(one, dict) and isinstance(one.get("start"), int) and isinstance(one.get("end"), int)
        for one in item["arguments"]
    )


def _refusal(document: "Document", key: str, wanted: str) -> InputError:
    return InputError(f"document {document.id}: {key} is {document.metadata.get(key)!r:.60}; give {wanted}")
