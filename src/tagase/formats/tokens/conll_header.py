"""The header of a table of tokens, and what its headings mean."""

import re

from tagase.formats.tables.columns import column_key

SOME_TAGS = "tags"  # a heading that corpora use for entities, chunks and parts of speech alike
ID_ROLES = ("document", "sentence")
_LONGEST_HEADER = 1000
_ID = "(?:id|idx|index|no|nr|num|number|name)"
_TAGS = "(?:tags?|labels?)"
_TOKEN = "word|token|form"
# Headings as `column_key` spells them.
_HEADINGS = {
    "token": f"(?:{_TOKEN})(?:s|text|form)?",
    "lemma": "lemmas?",
    "pos": f"(?:[ux]?pos|partofspeech){_TAGS}?",
    "chunk": f"chunks?{_TAGS}?",
    "entity": f"(?:ner?|(?:named)?entity|entities){_TAGS}?",
    SOME_TAGS: f"(?:bio|iob2?){_TAGS}?|(?:gold|true)?{_TAGS}",
    "start": "start",
    "end": "end",
    "sentence": f"sent(?:ence)?{_ID}?",
    "document": f"(?:doc|document|file){_ID}?|(?:article|abstract|paper|note|record|text){_ID}"
    "|pmc?id|pubmedid",
}
_HEADING = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _HEADINGS.items()))
_NAMES_TOKENS = re.compile(_TOKEN)


def may_be_header(line: str) -> bool:
    """A quick test, since the first lines of many a text are asked."""
    return len(line) < _LONGEST_HEADER and " = " not in line and bool(_NAMES_TOKENS.search(line.lower()))


def is_header(line: str) -> bool:
    """Whether a line names the tokens and another column. A title may well speak of words and sentences."""
    return may_be_header(line) and any(
        "token" in roles and len(roles - {""}) > 1
        for roles in (set(named_roles(line)) if "\t" in line else set(), _word_roles(line))
    )


def named_roles(header: str) -> list[str]:
    """The role that each heading names, or "" for one that is not known."""
    headings = header.rstrip().split("\t") if "\t" in header.strip() else header.removeprefix("# ").split()
    return list(map(_role_named, headings))


def _word_roles(line: str) -> set[str]:
    return set(map(_role_named, line.split())).difference(ID_ROLES)


def _role_named(heading: str) -> str:
    found = _HEADING.fullmatch(column_key(heading))
    return (found and found.lastgroup) or ""
