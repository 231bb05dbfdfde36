"""Which column of a CoNLL file is which, told from its first rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from tagase.document import bio
from tagase.errors import UsageError, check_choice
from tagase.formats.tables.separators import guess_separator
from tagase.formats.tokens.tagsets import UNIVERSAL_OF

ROLES = ("token", "lemma", "pos", "chunk", "entity", "start", "end", "_")
_HEADINGS = {role: role for role in ROLES} | {
    **dict.fromkeys(["word", "words", "tokens", "form"], "token"),
    **dict.fromkeys(["tag", "tags", "label", "labels", "ner", "ne", "bio", "iob", "ner_tags"], "entity"),
}
_CHUNK_LABELS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
DOCSTART = re.compile(r"(?<!\S)-DOCSTART-(?!\S)", re.IGNORECASE)
_MAX_PREAMBLE = 10
_SPACES = re.compile(r"[ \t]+")


class ConllColumns(NamedTuple):
    roles: tuple[str, ...]
    tabbed: bool
    delimiter: str | None  # of a file that a spreadsheet saved, with its quoting
    n_skipped: int  # the lines of a title and a header
    n_title_lines: int  # those of them that have text, but for the header
    convincing: bool = False  # the rows would not be prose or an ordinary table
    n_unread: int = 0  # columns that hold more than numbers or blanks, and were given no role


def split_row(line: str, tabbed: bool) -> list[str]:
    line = line.strip(" \t")
    if not tabbed:
        return _SPACES.split(line)
    cells = line.split("\t")
    return [cell.strip(" ") for cell in cells if cell.strip(" ")] if " " in line or "" in cells else cells


def find_columns(lines: Sequence[str], columns: str | Sequence[str] | None = None) -> ConllColumns:
    return _columns_of(tuple(lines), None if columns is None else _checked(columns))


@lru_cache(maxsize=1)  # a file's are needed to recognise it, and again to read it
def _columns_of(lines: Sequence[str], given: tuple[str, ...] | None) -> ConllColumns:
    delimiter = _delimiter([line for line in lines if line.strip(' \t,;"')])
    if delimiter:
        lines = [unquoted(line, delimiter) for line in lines]
    n_skipped = _count_preamble(lines[:_MAX_PREAMBLE])
    n_title_lines = sum(1 for line in lines[:n_skipped] if line.strip() and not _is_header(line))
    lines = [
        line for line in lines[n_skipped:] if line.strip() and line[0] != "#" and not DOCSTART.search(line)
    ]
    tabbed = 2 * sum("\t" in line.strip() for line in lines) >= max(len(lines), 1)
    rows = [split_row(line, tabbed) for line in lines]
    if given is not None:
        return ConllColumns(given, tabbed, delimiter, n_skipped, n_title_lines)
    if not rows:
        return ConllColumns(("token", "entity"), tabbed, delimiter, n_skipped, n_title_lines)

    # Of equally common widths the greater wins, so that the row which lacks its tag is the one blamed.
    width = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
    cells = list(zip(*(row for row in rows if len(row) == width), strict=True))
    roles = _roles(cells)
    marks = [cells[place] for place, role in enumerate(roles) if role in ("entity", "chunk", "pos")]
    convincing = (
        len(cells[0]) >= 0.7 * len(rows)
        and any(_is_unlike_prose(column, tabbed) for column in marks)
        and all(_mostly(column, lambda cell: " " not in cell) for column in cells)
    )
    if width == 2 and not marks:
        roles = ["token", "entity" if "O" in cells[1] else "pos"]  # a tag set of the user's own
    n_unread = sum(role == "_" and _has_content(column) for role, column in zip(roles, cells, strict=True))
    return ConllColumns(tuple(roles), tabbed, delimiter, n_skipped, n_title_lines, convincing, n_unread)


def unquoted(line: str, delimiter: str) -> str:
    """A spreadsheet's row with plain tabs between its cells."""
    if '"' in line and len(line) < csv.field_size_limit() and "\0" not in line:
        return "\t".join(next(csv.reader([line], delimiter=delimiter)))
    return line.replace(delimiter, "\t")


def _delimiter(lines: list[str]) -> str | None:
    """The separator of a file that a spreadsheet saved. In any other, a quote is only a token."""
    if _mostly(lines, lambda line: '"\t"' in line):
        return "\t"
    solid = [line for line in lines if "\t" not in (bare := line.strip()) and " " not in bare]
    mark = guess_separator("\n".join(solid), among=";,")
    return mark if 2 * sum(mark in line for line in solid) > len(lines) else None


def _is_header(line: str) -> bool:
    roles = {_HEADINGS.get(cell.lower()) for cell in line.split()} - {None}
    return "token" in roles and len(roles) > 1


def _count_preamble(lines: Sequence[str]) -> int:
    """The lines above the first row, if a header or a document marker shows where that is."""
    for number, line in enumerate(lines):
        if _is_header(line):
            return number + 1
        if DOCSTART.search(line):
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


def _roles(cells: list[tuple[str, ...]]) -> list[str]:
    roles = [_role(column) for column in cells]
    if "" not in roles:
        # So few rows that the words themselves look like tags or numbers.
        roles[0] = ""
    token = roles.index("")
    roles[token] = "token"
    for place, column in enumerate(cells):
        if roles[place] == "":
            alike = sum(a[0].lower() == b[0].lower() for a, b in zip(column, cells[token], strict=True))
            roles[place] = "lemma" if 2 * alike >= len(column) and len(cells) > 2 else "_"
        elif roles[place : place + 2] == ["number", "number"]:
            sizes = zip(column, cells[place + 1], cells[token], strict=True)
            fitting = sum(
                f"{start}{end}".isdecimal() and len(start + end) < 20 and int(end) - int(start) == len(word)
                for start, end, word in sizes
            )
            if 2 * fitting > len(column):
                roles[place : place + 2] = "start", "end"
    # Of two columns of one kind, such as gold and predicted tags, the first is read.
    return [role if role in ROLES and role not in roles[:place] else "_" for place, role in enumerate(roles)]


def _role(column: Sequence[str]) -> str:
    if all(cell.isdecimal() for cell in column):
        return "number"
    if _mostly(column, lambda cell: bool(bio.split_tag(cell)[0])):
        labels = {bio.split_tag(cell)[1] for cell in set(column)} - {""}
        return "chunk" if labels and _mostly(list(labels), _CHUNK_LABELS.__contains__) else "entity"
    return "pos" if _mostly(column, UNIVERSAL_OF.__contains__) else ""


def _has_content(column: Sequence[str]) -> bool:
    return any(not cell.isdecimal() and cell not in ("_", "-", "O") for cell in set(column))


def _mostly(column: Sequence[str], test: Callable[[str], bool]) -> bool:
    counts = Counter(column)
    return 2 * sum(compress(counts.values(), map(test, counts))) > len(column)


def _is_unlike_prose(column: Sequence[str], tabbed: bool) -> bool:
    """False for lines such as "Hepatitis B" and "IL-2 binds ."."""
    telling = any(cell == "O" or (len(cell) > 1 and cell[0].isupper()) for cell in column)
    return telling and (tabbed or len(column) > 1)
