"""Which column of a CoNLL file is which, told from its header and its first rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, groupby
from typing import NamedTuple

from tagase.document import bio
from tagase.errors import UsageError, check_choice
from tagase.formats.tables.separators import guess_separator
from tagase.formats.tokens.conll_header import ID_ROLES, SOME_TAGS, is_header, may_be_header, named_roles
from tagase.formats.tokens.tagsets import UNIVERSAL_OF

ROLES = ("token", "lemma", "pos", "chunk", "entity", "start", "end", *ID_ROLES, "_")
_TAG_ROLES = ("entity", "chunk", "pos")
_CHUNK_LABELS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_DOCSTART = re.compile(r"(?<!\S)-DOCSTART-(?!\S)", re.IGNORECASE)
_MAX_PREAMBLE = 10
_SPACES = re.compile(r"[ \t]+")


class ConllColumns(NamedTuple):
    roles: tuple[str, ...]
    tabbed: bool
    delimiter: str | None  # of a file that a spreadsheet saved, with its quoting
    n_skipped: int  # the lines of a title and a header
    n_title_lines: int  # those of them that have text, but for the header
    has_header: bool
    convincing: bool = False  # the rows would not be prose or an ordinary table
    n_unread: int = 0  # columns that are named or hold more than numbers or blanks, and were given no role


def is_docstart(line: str) -> bool:
    return "-" in line and bool(_DOCSTART.search(line))


def split_row(line: str, tabbed: bool, width: int = 0) -> list[str]:
    """Empty cells are stray tabs, unless it takes them to make up the `width`."""
    bare = line.strip(" \t")
    if not tabbed:
        return _SPACES.split(bare)
    cells = bare.split("\t")
    if " " in bare or "" in cells:
        cells = [cell.strip(" ") for cell in cells if cell.strip(" ")]
    if len(cells) < width and len(placed := placed_cells(line, width)) == width:
        return placed
    return cells


def placed_cells(line: str, width: int) -> list[str]:
    """The cells between tabs, with the empty ones, unless those only trail a row of this `width`."""
    cells = [cell.strip(" ") for cell in line.split("\t")] if " " in line else line.split("\t")
    return cells if any(cells[width:]) else cells[:width]


def find_columns(lines: Sequence[str], columns: str | Sequence[str] | None = None) -> ConllColumns:
    return _columns_of(tuple(lines), None if columns is None else _checked(columns))


@lru_cache(maxsize=1)  # a file's are needed to recognise it, and again to read it
def _columns_of(lines: Sequence[str], given: tuple[str, ...] | None) -> ConllColumns:
    delimiter = _delimiter([line for line in lines if line.strip(' \t,;"')])
    if delimiter:
        lines = [unquoted(line, delimiter) for line in lines]
    n_skipped = _count_preamble(lines[:_MAX_PREAMBLE])
    header = named_roles(lines[n_skipped - 1]) if n_skipped and is_header(lines[n_skipped - 1]) else []
    n_title_lines = sum(1 for line in lines[:n_skipped] if line.strip()) - bool(header)
    body = lines[n_skipped:]
    lines = [line for line in body if line.strip() and line[0] != "#" and not is_docstart(line)]
    tabbed = 2 * sum("\t" in line.strip() for line in lines) >= max(len(lines), 1)
    if given is not None or not lines:
        return ConllColumns(
            given or ("token", "entity"), tabbed, delimiter, n_skipped, n_title_lines, bool(header)
        )
    rows = [split_row(line, tabbed, len(header)) for line in lines]

    # Of equally common widths the greater wins, so that the row which lacks its tag is the one blamed.
    width = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
    cells = list(zip(*(row for row in rows if len(row) == width), strict=True))
    filled = [tuple(filter(None, column)) for column in cells] if header else cells
    seen = list(map(_role, filled))
    named = _aligned(header, seen)
    roles = _roles(cells, seen, named)
    if "sentence" not in roles and all(map(str.strip, body[:-1])):
        _find_sentence_column(cells, roles)
    marks = [
        column
        for column, role, content in zip(filled, roles, seen, strict=True)
        if role in _TAG_ROLES and (content in _TAG_ROLES or "O" in column)
    ]
    has_sentence_ids = any(
        name == "sentence" and 2 * len(set(column) - {""}) <= len(column)
        for name, column in zip(named, cells, strict=True)
    )
    convincing = (
        len(cells[0]) >= 0.7 * len(rows)
        and (has_sentence_ids or any(_is_unlike_prose(column, tabbed) for column in marks))
        and all(map(_is_terse, filled, roles))
        and not ("token" in named and seen[named.index("token")] == "number")  # `words` may count them
    )
    if width == 2 and not marks and not any(named):
        roles = ["token", _own_tags_role(cells[1], roles)]
    n_unread = sum(
        role == "_" and bool(name or _has_content(column))
        for role, name, column in zip(roles, named, filled, strict=True)
    )
    return ConllColumns(
        tuple(roles), tabbed, delimiter, n_skipped, n_title_lines, bool(header), convincing, n_unread
    )


def unquoted(line: str, delimiter: str) -> str:
    """A spreadsheet's row with plain tabs between its cells."""
    if '"' in line and len(line) < csv.field_size_limit() and "\0" not in line:
        return "\t".join(next(csv.reader([line], delimiter=delimiter)))
    return line.replace(delimiter, "\t")


def _delimiter(lines: list[str]) -> str | None:
    """The separator of a file that a spreadsheet saved. In any other, a quote is only a token."""
    if _mostly(lines, lambda line: '"\t"' in line):
        return "\t"
    for line in filter(may_be_header, lines[:_MAX_PREAMBLE]):
        mark = max(",;", key=line.count)
        is_parted = mark in line and "\t" not in line and is_header(unquoted(line, mark))
        if is_parted and 2 * sum(mark in row for row in lines) > len(lines):
            return mark
    solid = [line for line in lines if "\t" not in (bare := line.strip()) and " " not in bare]
    mark = guess_separator("\n".join(solid), among=";,")
    return mark if 2 * sum(mark in line for line in solid) > len(lines) else None


def _count_preamble(lines: Sequence[str]) -> int:
    """The lines above the first row, if a header or a document marker shows where that is."""
    for number, line in enumerate(lines):
        if is_header(line):
            return number + 1
        if is_docstart(line):
            return 0 if any("\t" in above.strip() for above in lines[:number]) else number
        if line.startswith("#") or any(
            bio.split_tag(cell)[0] or cell in UNIVERSAL_OF for cell in line.split()[1:][-1:]
        ):
            break
    return 0


def _checked(columns: str | Sequence[str]) -> tuple[str, ...]:
    names = columns.split(",") if isinstance(columns, str) else columns
    roles = tuple(check_choice("column", name.strip(), ROLES) for name in names)
    if "token" not in roles:
        raise UsageError("the columns must include 'token', as in token,pos,entity")
    return roles


def _aligned(header: list[str], seen: list[str]) -> list[str]:
    """The role that the header names for each column. One that does not fit the rows names none."""
    if len(header) == len(seen) - 1 and seen[0] == "number":
        return ["", *header]  # R writes no heading over its row numbers
    return header if len(header) == len(seen) and "token" in header else [""] * len(seen)


def _roles(cells: list[tuple[str, ...]], seen: list[str], named: list[str]) -> list[str]:
    """The role that a column is `named` for, or else the one `seen` in its content."""
    roles = [name or content for name, content in zip(named, seen, strict=True)]
    for place, name in enumerate(named):
        if (
            name in (*_TAG_ROLES, SOME_TAGS)
            and seen[place] not in _TAG_ROLES
            and not _has_content(cells[place])
        ):
            roles[place] = "_"  # placeholders, positions, or numbers for classes that the file does not name
        elif name == SOME_TAGS:
            roles[place] = seen[place] or _own_tags_role(cells[place], roles)
    if "token" not in roles:
        # With few rows, the words themselves may look like tags or numbers.
        free = [place for place, role in enumerate(roles) if not role] or [0]
        roles[next((place for place in free if not _is_grouping(cells[place])), free[0])] = "token"
    token = roles.index("token")
    for place, column in enumerate(cells):
        if roles[place] == "":
            alike = sum(a[:1].lower() == b[:1].lower() for a, b in zip(column, cells[token], strict=True))
            roles[place] = "lemma" if 2 * alike >= len(column) and len(cells) > 2 else "_"
        elif roles[place : place + 2] == ["number", "number"]:
            sizes = zip(column, cells[place + 1], cells[token], strict=True)
            fitting = sum(
                f"{start}{end}".isdecimal() and len(start + end) < 20 and int(end) - int(start) == len(word)
                for start, end, word in sizes
            )
            if 2 * fitting > len(column):
                roles[place : place + 2] = "start", "end"
    # Of two columns of one kind, such as gold and predicted tags, a named one is read, and else the first.
    order = sorted(
        range(len(roles)), key=lambda place: (not named[place], _is_doubtful(roles[place], seen[place]))
    )
    chosen = {roles[place]: place for place in reversed(order)}
    return [role if role in ROLES and chosen[role] == place else "_" for place, role in enumerate(roles)]


def _is_doubtful(role: str, content: str) -> bool:
    return role in _TAG_ROLES and role != content


def _own_tags_role(column: Sequence[str], others: list[str]) -> str:
    """What a tag set of the user's own is taken for."""
    return "entity" if "O" in column or "pos" in others else "pos"


def _find_sentence_column(cells: list[tuple[str, ...]], roles: list[str]) -> None:
    """Where no empty line parts the rows, the finest grouping in front of the tokens marks the sentences."""
    places = [
        place for place in range(roles.index("token")) if roles[place] == "_" and _is_grouping(cells[place])
    ]
    if places:
        roles[max(places, key=lambda place: len(set(cells[place])))] = "sentence"


def _is_grouping(column: Sequence[str]) -> bool:
    """Whether each value has one run of rows, as the id of a sentence or a document has."""
    n_values = len(set(column))
    return 2 * n_values <= len(column) and all(n <= n_values for n, _ in enumerate(groupby(column), 1))


def _role(column: Sequence[str]) -> str:
    if all(cell.isdecimal() for cell in column):
        return "number"
    if _mostly(column, lambda cell: bool(bio.split_tag(cell)[0])):
        labels = {bio.split_tag(cell)[1] for cell in set(column)} - {""}
        return "chunk" if labels and _mostly(list(labels), _CHUNK_LABELS.__contains__) else "entity"
    return "pos" if _mostly(column, UNIVERSAL_OF.__contains__) else ""


def _has_content(column: Sequence[str]) -> bool:
    return any(not cell.isdecimal() and cell not in ("_", "-", "O", "") for cell in set(column))


def _is_terse(column: Sequence[str], role: str) -> bool:
    """Whether the cells are single words, or ids such as "Sentence: 1"."""
    n_spaces = int(role in ID_ROLES)
    return " " not in "".join(column) or _mostly(column, lambda cell: cell.count(" ") <= n_spaces)


def _mostly(column: Sequence[str], test: Callable[[str], bool]) -> bool:
    counts = Counter(column)
    return 2 * sum(compress(counts.values(), map(test, counts))) > len(column)


def _is_unlike_prose(column: Sequence[str], tabbed: bool) -> bool:
    """False for lines such as "Hepatitis B" and "IL-2 binds ."."""
    telling = any(cell == "O" or (len(cell) > 1 and cell[0].isupper()) for cell in column)
    return telling and (tabbed or len(column) > 1)
