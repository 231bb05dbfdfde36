"""The names in a cell of a term list that may hold several."""

import ast
import json
import re
from collections.abc import Iterable

# A list as Python, NumPy, JSON or R prints it.
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_PRINTED_LIST = re.compile(
    rf"(?:[\[({{]|c\()\s*(?:(?:{_QUOTED.pattern}|None|nan|null|NA)[,\s]*)*[\])}}]|character\(0\)"
)
_BARE_LIST = re.compile(r"\[[^][]*\]|\{[^{}]*\}")  # as Spark and PostgreSQL print one
_PLAIN = re.compile(r"[^,;\n[{(]*").fullmatch  # which settles most cells quickly

_OUTSIDE_BRACKETS = r"(?![^][(){}]{0,80}[])}])"  # t(9;22) and benz[a,h]anthracene
_BAR = re.compile(r"\|")
_MARK = re.compile(rf"[|\n]|;{_OUTSIDE_BRACKETS}")
# Without a space, a comma parts only words and symbols: not 1,2-diol, Na,K ATPase or cis,trans-muconate.
_LOCANT = "(?:cis|trans|endo|exo|alpha|beta|gamma|delta|epsilon|omega)[-,]"
_BARE_COMMA = rf"(?:(?<=\w{{3}})|(?<=[A-Z]-\d)),(?=[A-Za-z]\w)(?!{_LOCANT})"
_MARK_OR_COMMA = re.compile(rf"{_MARK.pattern}|(?:, |{_BARE_COMMA}){_OUTSIDE_BRACKETS}")


def printed_names(cell: str) -> list[str] | None:
    """The items of a list that a program printed into the cell, such as `['ASA', 'Bufferin']`."""
    return list(map(_unquoted, _QUOTED.findall(cell))) if _PRINTED_LIST.fullmatch(cell.strip()) else None


def _unquoted(item: str) -> str:
    if "\\" in item:
        for parse in (json.loads, ast.literal_eval):
            try:
                return str(parse(item))
            except (ValueError, SyntaxError):
                continue
    return item[1:-1]


class SynonymColumn:
    """Splits the cells of one column. `doubt` is about the first that was left whole but may be a list."""

    def __init__(self, first_cells: Iterable[str], *, holds_lists: bool) -> None:
        """Without `holds_lists`, only `|` parts names. Commas do if the first cells have no surer mark."""
        self.doubt: str | None = None
        has_marks = any(_MARK.search(cell.replace("\n", "")) for cell in first_cells)
        self._mark = _BAR if not holds_lists else _MARK if has_marks else _MARK_OR_COMMA

    def names(self, cell: str) -> list[str]:
        if _PLAIN(cell):
            return cell.split("|")
        if (printed := printed_names(cell := cell.strip())) is not None:
            return printed
        if self._mark is not _BAR and _BARE_LIST.fullmatch(cell):
            return [part.strip(" '\"") for part in self.names(cell[1:-1])]
        parts = (_MARK if self._mark is _MARK_OR_COMMA and "|" in cell else self._mark).split(cell)
        if len(parts) == 1 and not self.doubt and _is_like_list(cell):
            self.doubt = f"read {cell[:60]!r} as one name; to be sure, part synonyms with `|`"
        return parts


def _is_like_list(cell: str) -> bool:
    """A single comma and a space mostly invert a heading, as in `Neoplasms, Breast`."""
    marks = _MARK_OR_COMMA.findall(cell)
    return bool(marks) and marks != [", "]
