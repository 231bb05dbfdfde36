"""Which columns of a term list hold its names, identifiers and labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tagase.errors import InputError
from tagase.formats.terms.headings import heading_of, unnumbered
from tagase.labels import STANDARD_LABELS, standard_label

Cells = Sequence[str]

# Three digits or more, or a prefix. The `1` of `1,1,1-trichloroethane` is no code.
_CODE = re.compile(r"[\w.]*\d{3}[\w.-]*|[A-Z]\d[A-Z\d]{3}\d|[\w.]+:\S+")
_LONGEST_CODE = 200
_NAMES = ("name", "synonym", "synonyms", "subject", "other name")


class TermColumns(NamedTuple):
    """Positions in a row. `header` and `first`, where the terms start, count the rows that are not empty."""

    names: list[int]
    synonym_lists: list[int]  # with several names in a cell
    identifier: int | None
    label: int | None
    header: int | None
    first: int
    width: int
    doubt: str | None = None  # what was guessed, in words for the user


def find_term_columns(rows: Sequence[Cells]) -> TermColumns:
    """Find the columns from the first rows, which are not empty."""
    position = find_header(rows)
    return _without_header(rows) if position is None else _under_header(rows, position)


def find_header(rows: Sequence[Cells]) -> int | None:
    """The first row with a known heading and no code. Any above it must be narrower, as titles are."""
    widest = 0
    for position, cells in enumerate(rows):
        n_known, width = count_headings(rows, position), _width(cells)
        is_bare = [cell.lower() for cell in cells if cell] in (["name"], ["term"])
        is_title = 2 * sum(_width(row) > width for row in rows[position + 1 :]) > len(rows) - position - 1
        if n_known > 1 or (n_known and not is_title and (width > widest or (is_bare and position <= 3))):
            return position
        widest = max(widest, width)
    return None


def count_headings(rows: Sequence[Cells], position: int) -> int:
    """How many roles a row's cells name. A cell names none if it recurs below, or is a label over labels."""
    cells, below = rows[position], _below(rows, position)
    roles = [heading_of(cell).role for cell in cells]
    for column, cell in enumerate(cells):
        values = _column(below, column)
        recurs = roles[column] and unnumbered(cell) in map(unnumbered, values)
        if recurs or (roles[column] == "subject" and _mostly(map(is_label, values or [cell]))):
            roles[column] = None
    known = set(roles) - {None, "other name"}
    if any(map(is_code, cells)) and not (len(known) > 1 and "identifier" in known):
        return 0
    if _width(cells) == 1 and known.isdisjoint(_NAMES):
        return 0
    return len(known)


def has_column_of(is_kind: Callable[[str], bool], rows: Sequence[Cells]) -> bool:
    """Whether in some column, at least half of the rows have a cell of this kind."""
    columns = (_column(rows, column) for column in range(max(map(len, rows), default=0)))
    return any(2 * sum(map(is_kind, cells)) >= len(rows) for cells in columns)


def _under_header(rows: Sequence[Cells], position: int) -> TermColumns:
    cells, below = rows[position], _below(rows, position)
    headings = list(map(heading_of, cells))
    values = [_column(below, column) for column in range(len(cells))]

    def having(*roles: str | None) -> list[int]:
        return [column for column, heading in enumerate(headings) if heading.role in roles and cells[column]]

    coded = [column for column in range(len(cells)) if _mostly(map(is_code, values[column]))]
    main = having("name") or having("subject")[:1] or having("other name")[:1]
    is_sure = bool(having("name")) or (count_headings(rows, position) > 1 and bool(main))
    if not main and not having("synonym", "synonyms"):
        # An ontology's export calls the name a label. Failing that, one unknown column is all that is left.
        unknown = [column for column in having(None) if column not in coded]
        main = [
            c for c in having("label")[:1] if having("identifier") and _may_be_names(values[c])
        ] or unknown
        if len(main) != 1:
            shown = ", ".join(repr(cell[:30]) for cell in cells[:20] if cell)
            raise InputError(f"cannot tell which of {shown} holds the names; head that column `name`")
        is_sure = len({*main, *unknown}) == 1
    own = [*main, *having("synonym", "synonyms")]
    if subject := headings[own[0]].subject:
        own = [column for column in own if headings[column].subject in (None, subject)]
    elif _width(cells) == 1:  # `long term` could be a name
        is_sure = cells[0].lower().rstrip("s") in ("name", "term", "symbol")

    doubt = (
        None
        if is_sure
        else f"read the names below {cells[own[0]]!r}; if that is no heading, add `name` above"
    )
    if unread := [cells[column] for column in having(*_NAMES) if column not in own]:
        doubt = f"read names from {cells[own[0]]!r} but not {unread[0]!r}; to read both, head each `name`"
    # Of a taxon's id and a gene's, the one that varies names the term.
    identifiers = sorted(
        having("identifier"),
        key=lambda c: (cells[c].lower() not in ("id", "identifier"), -len(set(values[c]))),
    )
    return TermColumns(
        [column for column in own if headings[column].role != "synonyms"],
        [column for column in own if headings[column].role == "synonyms"],
        next((column for column in (*identifiers, *coded) if column not in own), None),
        next((column for column in having("label") if column not in own), None),
        position,
        position + 1,
        len(cells),
        doubt,
    )


def _without_header(rows: Sequence[Cells]) -> TermColumns:
    """Name, identifier and label, in that order unless the contents show another."""
    widths = Counter(map(_width, rows))
    width = max(widths, key=lambda width: (widths[width], width))
    top = next(position for position, cells in enumerate(rows) if _width(cells) >= width)
    values = {column: cells for column in range(max(widths)) if (cells := _column(rows[top:], column))}
    labels = [column for column, cells in values.items() if _mostly(map(is_label, cells))]
    coded = [
        c for c, cells in values.items() if _mostly(is_code(x) or x.isdigit() for x in cells[1:] or cells)
    ]
    name = next((c for c in values if c not in coded and c not in labels), min(values))
    identifier = next((c for c in (*coded, *values) if c != name and c not in labels), None)
    label = next((c for c in (*labels, *values) if c not in (name, identifier) and c not in coded), None)
    first = next(position for position, cells in enumerate(rows) if _column([cells], name))  # below any title
    columns = TermColumns([name], [], identifier, label, None, first, width)
    # Headings that mean nothing here still show, by standing over codes without a digit of their own.
    if identifier in coded and re.fullmatch(r"[^\d:]+", "".join(_column(rows[top : top + 1], identifier))):
        doubt = f"took {rows[top][0]!r} for a heading; if it is a name, add a header"
        return columns._replace(header=top, first=top + 1, doubt=doubt)
    if len(values) > 3:
        return columns._replace(doubt=f"read names from column {name + 1} alone; to read more, add a header")
    return columns


def _below(rows: Sequence[Cells], position: int) -> list[Cells]:
    return [cells for cells in rows[position + 1 :] if cells != rows[position]]


def _may_be_names(values: list[str]) -> bool:
    """Labels repeat, or are the standard ones."""
    return not _mostly(map(is_label, values)) and 2 * len(set(values)) > len(values)


def _column(rows: Sequence[Cells], column: int) -> list[str]:
    return [cells[column] for cells in rows if column < len(cells) and cells[column]]


def _width(cells: Cells) -> int:
    return max((position + 1 for position, cell in enumerate(cells) if cell), default=0)


def _mostly(flags: Iterable[bool]) -> bool:
    counts = Counter(flags)
    return counts[True] > counts[False]


def is_code(cell: str) -> bool:
    return len(cell) <= _LONGEST_CODE and bool(_CODE.fullmatch(cell))


def is_label(cell: str) -> bool:
    return len(cell) <= _LONGEST_CODE and standard_label(cell) in STANDARD_LABELS
