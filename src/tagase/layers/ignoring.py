"""The names and identifiers that a user never wants."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from tagase.identifiers import concepts_of
from tagase.labels import STANDARD_LABELS
from tagase.layers.terms.usage import usage_of
from tagase.spellings import normalised

Ignored = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_FILE_NAME = re.compile(r".*\.(txt|csv|tsv|xlsx)", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[A-Za-z]+: ?\S+|[CD]?\d+|CVCL_\w+|rs\d+", re.IGNORECASE)
_PREFIXED = re.compile(r"(?<!\S)[A-Za-z]{2,}:[A-Za-z_]*\d[\w.]*(?!\S)")
_COMMENT, _WIDE_GAP = re.compile(r"\s#\s.*"), re.compile("  +")
_JOINT = re.compile("[,|]")
_REMEMBERED = 1 << 16


class IgnoreList:
    """Each entry is tried both as a name and as an identifier."""

    def __init__(self, ignore: Ignored = ()) -> None:
        self.entries = tuple(sorted({entry.strip() for entry in _entries(ignore)} - {""}))
        self.has_identifiers = any(map(_IDENTIFIER.fullmatch, self.entries))
        self._names = set(map(normalised, self.entries))
        self._in_any_case = set(filter(_is_symbol_in_lower_case, self.entries))
        self._identifiers = {_folded(one) for entry in self.entries for one in _spellings_of(entry)}
        self._accessions = {identifier.partition(":")[2] for identifier in self._identifiers} - {""}
        self.has_name = lru_cache(_REMEMBERED)(self._has_name)
        self.has_identifier = lru_cache(_REMEMBERED)(self._has_identifier)

    def _has_name(self, name: str | None) -> bool:
        return name is not None and (normalised(name) in self._names or name.lower() in self._in_any_case)

    def _has_identifier(self, identifiers: str | None) -> bool:
        """Whether any of a mention's is listed. Either side may lack the prefix, as `D001241` does."""
        return any(
            one in self._identifiers or one in self._accessions or one.partition(":")[2] in self._identifiers
            for one in _JOINT.split(_folded(identifiers or ""))
        )


def _entries(ignore: Ignored) -> Iterable[str]:
    if isinstance(ignore, str) and os.path.isfile(ignore):
        yield from _in_file(ignore)
        return
    for item in [ignore] if isinstance(ignore, str | os.PathLike) else ignore:
        if not isinstance(item, str | os.PathLike):
            raise TypeError(f"ignore takes names, identifiers and paths, not {type(item).__name__}")
        yield from [item] if isinstance(item, str) and not _FILE_NAME.fullmatch(item) else _in_file(item)


def _in_file(path: str | os.PathLike[str]) -> list[str]:
    from tagase.formats.terms.lists import read_entries  # most runs never need the table readers

    return [entry for line in read_entries(path) for entry in _in_line(line)]


def _in_line(line: str) -> list[str]:
    """A line may end in a comment, list identifiers, or be a summary's row as the terminal shows it."""
    line = _COMMENT.sub("", line)
    if identifiers := _PREFIXED.findall(line):
        return identifiers
    label, *cells = _WIDE_GAP.split(line.strip())
    return cells[:1] if cells and label in STANDARD_LABELS else [line]


def _spellings_of(entry: str) -> list[str]:
    """Also tagase's own for an identifier with another prefix, as `GeneID:7157` has."""
    labels = ("gene", "species", "cell_line") if ":" in entry else ()
    return [entry, *(concept for label in labels for concept in concepts_of(entry, label))]


def _folded(identifier: str) -> str:
    return "".join(identifier.casefold().split())


def _is_symbol_in_lower_case(entry: str) -> bool:
    """`tnf` can only mean TNF, whereas `cat` and `was` need not mean the genes."""
    return entry.islower() and usage_of(entry) is None
