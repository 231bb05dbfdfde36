"""Which columns of a table hold a document's title, abstract, text and id."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.tables.cells import MISSING, cell_text
from tagase.formats.tables.openalex import INVERTED_KEY, uninverted

# Names as `column_key` spells them, best first. TI, AB, UT and the like are Web of Science's tags.
_SECTION_NAMES = {
    "title": "title articletitle documenttitle papertitle primarytitle itemtitle studytitle brieftitle ti",
    "abstract": "abstract abstracts abstracttext abstractnote notesabstract paperabstract briefsummary ab",
    "text": "text fulltext documenttext",
    "body": "body bodytext content",
}
# These pass for text only in a table that has no abstract or text by a plainer name.
_LOOSE_TEXT_NAMES = "body bodytext content sentence paragraph passage summary"
_OPENALEX_TITLE = "displayname"  # elsewhere it is a person's
# UT comes before "id" because Web of Science's ID column holds keywords.
_ID_NAMES = (
    "eid ut utuniquewosid utuniqueid id docid documentid recordid pmid pubmedid medlinepmid pmcid "
    "articleid paperid publicationid cochranereviewid centralid accessionnumber key doi"
)
_METADATA_NAMES = {
    "pmid": "pmid pubmedid medlinepmid idspmid pubmed pubmedidentifier pm",
    "doi": "doi idsdoi articledoi doilink doiurl di",
    "pmcid": "pmcid idspmcid",
    "year": "year publicationyear pubyear py",
    "journal": "journal sourcetitle journalbook publicationtitle so",
}
_TEXT_KEYS = frozenset(
    " ".join([*_SECTION_NAMES.values(), _LOOSE_TEXT_NAMES, _OPENALEX_TITLE, INVERTED_KEY]).split()
)
NO_ABSTRACT = "[No abstract available]"  # Scopus's placeholder
_LONGEST_HEADING = 60
_LONGEST_MISSING = len(NO_ABSTRACT)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d\d?)")
_PUBMED_LINK = re.compile(r"https?://\S*pubmed\S*/(\d+)/?")


def column_key(name: object) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return _NOT_ALPHANUMERIC.sub("", str(name)).casefold()


def may_head_text(name: str) -> bool:
    """Whether a column of this name can hold a title, an abstract or a text."""
    return len(name := name.strip()) < _LONGEST_HEADING and column_key(name) in _TEXT_KEYS


class TableColumns(NamedTuple):
    """Positions in a row. A document's id is the first of `ids` that is filled in."""

    sections: dict[str, int]
    ids: list[int]
    metadata: dict[str, int]
    missing: frozenset[str] = MISSING
    inverted: int | None = None  # where an abstract is an index of its words

    def positions(self) -> set[int]:
        return {*self.sections.values(), *self.ids, *self.metadata.values()}

    def parts(self, row: Sequence[Any]) -> list[tuple[str, str]]:
        """The name and text of each section that is filled in. No cell's text is altered."""
        parts = []
        for name, position in self.sections.items():
            text = row[position]
            if position == self.inverted:
                text = uninverted(text)
            if type(text) is not str:
                text = cell_text(text)
            if len(bare := text.strip()) > _LONGEST_MISSING or not (
                bare in self.missing or bare == NO_ABSTRACT
            ):
                parts.append((name, text))
        return parts

    def identified(self, row: Sequence[Any]) -> tuple[str | None, dict[str, Any]]:
        """The row's id, if it has one, and its metadata."""
        metadata = {}
        for name, position in self.metadata.items():
            value = (cell if type(cell := row[position]) is str else cell_text(cell)).strip()
            if value.isdigit() and value.isascii():
                metadata[name] = value
            elif value not in MISSING:
                metadata[name] = _digits(value) if name in ("pmid", "year") else value
        for position in self.ids:
            id = (cell if type(cell := row[position]) is str else cell_text(cell)).strip()
            if id not in self.missing:
                return metadata.get("pmid") if position == self.metadata.get("pmid") else id, metadata
        return None, metadata


def _digits(value: str) -> str:
    """A PMID or year that was saved as a link, as `2020.0` by pandas, or as `2.020E+03` by a spreadsheet."""
    value = unicodedata.normalize("NFKC", value)
    if link := _PUBMED_LINK.fullmatch(value):
        return link[1]
    # A number that was rounded stays as it is, or different records would get one PMID.
    if (number := _EXPONENT.fullmatch(value)) and len(number[2]) >= (power := int(number[3])):
        return number[1] + number[2][:power]
    return value.removesuffix(".0")


def find_columns(names: Sequence[object], named: NamedColumns) -> TableColumns:
    """Find the columns in a header, by the names given or else by the usual ones.

    A named text column is the only one read, unless a title column is named too.
    """
    text_column, title_column, id_column = named
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        positions.setdefault(column_key(name), []).append(position)

    def usual(keys: str) -> list[int]:
        return [
            position for key in filter(positions.__contains__, keys.split()) for position in positions[key]
        ]

    def called(name: str) -> list[int]:
        found = [names.index(name)] if names.count(name) == 1 else usual(column_key(name))
        if not found:
            raise InputError(f"no column is named {name!r}; choose from {_listed(names)}")
        return found

    metadata = {name: found[0] for name, keys in _METADATA_NAMES.items() if (found := usual(keys))}
    if text_column is not None:
        candidates = {"title": [], "text": called(text_column)}
    else:
        candidates = {section: usual(keys) for section, keys in _SECTION_NAMES.items()}
        candidates["abstract"] += usual(INVERTED_KEY)
        if not candidates["abstract"] and not candidates["text"]:
            candidates["text"], candidates["body"] = usual(_LOOSE_TEXT_NAMES), []
        if candidates["abstract"] or metadata:
            candidates["title"] += usual(_OPENALEX_TITLE)
    if title_column is not None:
        candidates["title"] = called(title_column)

    sections: dict[str, int] = {}
    for section, found in candidates.items():
        if found and found[0] not in sections.values():
            sections[section] = found[0]
            if len(found) > 1 and column_key(names[found[0]]) == column_key(names[found[1]]):
                raise InputError(f"two columns are named {names[found[0]]!r}; rename or remove one")
    if not sections:
        raise InputError(
            f"no title, abstract or text column among {_listed(names)}; name one with --text-column"
        )
    ids = usual(_ID_NAMES) if id_column is None else called(id_column)[:1]
    return TableColumns(sections, ids, metadata, inverted=next(iter(usual(INVERTED_KEY)), None))


def _listed(names: Sequence[object]) -> str:
    shown = [repr(str(name)[:30]) for name in names if name not in ("", None)]
    return ", ".join(shown[:20]) + (", …" if len(shown) > 20 else "")
