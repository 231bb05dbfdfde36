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
# These two settle most cells quickly.
_PLAIN = re.compile(r"[^,;\n[{(]*").fullmatch
_SYMBOLS = re.compile(r"(?![A-Z][a-z])[\w -]+(?:, [\w -]+)+").fullmatch

_OUTSIDE_BRACKETS = r"(?![^][(){}]{0,80}[])}])"  # t(9;22) and benz[a,h]anthracene
_BAR = re.compile(r"\|")
_MARK = re.compile(rf"[|\n]|;{_OUTSIDE_BRACKETS}")
_SPACED_COMMA = re.compile(rf", {_OUTSIDE_BRACKETS}")
_BARE_COMMA = re.compile(rf",(?=\S){_OUTSIDE_BRACKETS}")
# What stands on both sides of a comma in 1,2-diol, N,N'-diethyl, 3beta,17beta-diol, Na+,K+-ATPase and 46,XX.
_GREEK = "alpha|beta|gamma|[dD]elta|epsilon|omega|lambda|kappa|psi|xi|[α-ω]"
_LOCANT = (
    rf"(?:(?:\d+[a-zA-Z]{{0,2}}|[A-Z][a-z]?\d{{0,2}}|[a-z])?['′’\"]*(?:{_GREEK})|\d+['′’\"]*[a-zA-Z]{{0,2}}"
    r"|[A-Z][a-z]?\d{0,2}|[XY]+|[a-z]|[a-z]*(?:cis|trans|yl)|endo|exo)['′’\"+]*(?:\([\w+']{1,5}\))?"
)
_LOCANT_BEFORE = re.compile(rf"(?<![^\W_]){_LOCANT}$")
_LOCANT_AFTER = re.compile(rf"{_LOCANT}[-‐‑–,:(]|\d+(?!\w)|[XY]+\b|\+\d")
_LONGEST_LOCANT = 20
_CAPITALISED = re.compile(r"[A-Z][a-z]")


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
    """Splits the cells of one column. `doubt` is about the first whose marks could be read either way."""

    def __init__(self, first_cells: Iterable[tuple[str, str]], *, holds_lists: bool) -> None:
        """Each of `first_cells` comes with its row's name. Without `holds_lists`, only `|` parts names."""
        cells = list(first_cells)
        self.doubt: str | None = None
        self._mark = _MARK if holds_lists else _BAR
        self._parts_at_commas = holds_lists and not any(
            _MARK.search(cell.replace("\n", "")) for cell, _ in cells
        )
        self._lead_of_lists = 0  # over inverted headings, among the cells with a comma and a space
        for cell, name in cells:
            self.names(cell, name)
        self.doubt = None

    def names(self, cell: str, name: str) -> list[str]:
        if _PLAIN(cell):
            return cell.split("|")
        if self._parts_at_commas and _SYMBOLS(cell) and " " not in name:
            self._lead_of_lists += 1
            return cell.split(", ")
        if (printed := printed_names(cell := cell.strip())) is not None:
            return printed
        if self._mark is _MARK and _BARE_LIST.fullmatch(cell):
            return [part.strip(" '\"") for part in self.names(cell[1:-1], name)]
        parts = self._mark.split(cell)
        if self._parts_at_commas and "|" not in cell and not (";" in cell and len(parts) > 1):
            listed = [piece for part in parts for piece in _between_bare_commas(part)]
            if len(listed) > len(parts) and "-" in cell:  # it may be a chemical's name of a rare form
                self._name_doubt(cell, is_split=True)
            return [piece for part in listed for piece in self._between_spaced_commas(part, name)]
        if len(parts) == 1 and not self.doubt and (_MARK.search(cell) or _between_bare_commas(cell)[1:]):
            self._name_doubt(cell, is_split=False)
        return parts

    def _between_spaced_commas(self, text: str, name: str) -> list[str]:
        """`Coumadin, Jantoven` looks like `Neoplasms, Breast`, so it goes as the column's other cells do."""
        if len(parts := _SPACED_COMMA.split(text)) == 1:
            return parts
        if _inverts(parts, name):
            self._lead_of_lists -= 1
            return [text]
        is_list = len(parts) > 2 or not _CAPITALISED.match(text)
        self._lead_of_lists += is_list
        is_split = self._lead_of_lists > 0 or (is_list and not _CAPITALISED.match(text))
        if not (is_list and is_split):
            self._name_doubt(text, is_split=is_split)
        return parts if is_split else [text]

    def _name_doubt(self, text: str, *, is_split: bool) -> None:
        reading = "several names" if is_split else "one name"
        self.doubt = self.doubt or f"read {text[:60]!r} as {reading}; to be sure, part synonyms with `|`"


def _inverts(parts: list[str], name: str) -> bool:
    """Whether, turned round, they open or end as the name does: `Neoplasms, Breast` for `breast cancer`."""
    if " " not in name:
        return False
    name, head, modifier = name.lower(), parts[0].lower(), parts[-1].lower()
    return name.startswith((f"{modifier} ", f"{head}, ")) or name.endswith((f" {head}", f", {modifier}"))


def _between_bare_commas(text: str) -> list[str]:
    parts, start = [], 0
    for comma in _BARE_COMMA.finditer(text):
        before, after = comma.span()
        if not (
            _LOCANT_AFTER.match(text, after)
            and _LOCANT_BEFORE.search(text, max(before - _LONGEST_LOCANT, 0), before)
        ):
            parts.append(text[start:before])
            start = after
    return [*parts, text[start:]]
