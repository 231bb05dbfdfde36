"""What the heading of a term list's column means."""

import re
from typing import NamedTuple

from tagase.labels import standard_label


def _roles(**words: str) -> dict[str, str]:
    return {word: role for role, some in words.items() for word in some.split()}


# A heading is known by its last word, as in "Gene symbol", "mesh_id" or "entityType".
_ROLE_OF = _roles(
    name="name names term terms symbol symbols text string str mention pattern keyword keywords",
    synonym="synonym alias",
    synonyms="synonyms aliases",
    identifier="id ids identifier identifiers accession code curie cui ui uri iri",
    label="label labels type category class",
    subject="gene genes protein proteins drug drugs chemical chemicals compound compounds disease diseases "
    "species organism entity concept",
)
# With another word before it, a name is that of something else, such as a company or a chromosome.
_QUALIFIER = re.compile(
    "approved|official|preferred|pref|primary|main|full|short|long|common|scientific|generic|brand|trade"
    "|previous|prev|other|alternative|alt|exact|entry|search|semantic|ner|hgnc|mesh"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_JOINED_ID = re.compile(r"(?i)(gene|mesh|term|concept|tax|disease|chemical|entity)id")
_NO_HEADING = re.compile(r"[\t,;|\d]")  # ID1 is a gene
_NUMBERED = re.compile(r"(?i)(.*(?:synonym|alias|name|term|symbol)(?:e?s)?)[\W_]*\d{1,3}\)?")
_LONGEST_HEADING = 40


class Heading(NamedTuple):
    role: str | None = None  # as in `_ROLE_OF`, or "other name"
    subject: str | None = None  # the kind of thing that it speaks of, if it says


def unnumbered(cell: str) -> str:
    """`Synonym 2`, and pandas' `synonym.1`, without the number."""
    numbered = len(cell) <= _LONGEST_HEADING and cell[-1:] in "0123456789)" and _NUMBERED.fullmatch(cell)
    return numbered[1] if numbered else cell


def heading_of(cell: str) -> Heading:
    cell = unnumbered(cell)
    if len(cell) > _LONGEST_HEADING or _NO_HEADING.search(cell):
        return Heading()
    if not (words := [word.lower() for word in _WORD.findall(cell.replace("(s)", "s"))]) or len(words) > 3:
        return Heading()
    *before, last = words
    role = "identifier" if _JOINED_ID.fullmatch(last) else _ROLE_OF.get(last)
    subjects = [standard_label(word.removesuffix("s")) for word in words if _ROLE_OF.get(word) == "subject"]
    if role != "identifier" and not all(_QUALIFIER.fullmatch(word) or word in _ROLE_OF for word in before):
        role = "other name" if last in ("name", "symbol", "term") else None
    elif last == "symbols" and before:
        role = "synonyms"  # HGNC's "Alias symbols"
    elif last == "label" and before[:1] in (["preferred"], ["pref"]):
        role = "name"
    return Heading(role, next(iter(subjects), None))
