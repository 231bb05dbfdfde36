"""Where a full text has its headings and tables, which its plain text cannot say.

`metadata["layout"]` lists them in order, in one string so that every format with metadata keeps it:
`h1:0-7 table:7-7 tr:7-7 th:9-13:2x1`. That is a kind, its offsets, and the columns and rows of a wide cell.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tagase.document import Document

_SPAN = re.compile(r"[1-9][0-9]{0,2}")
_PART = re.compile(
    r"(h[1-5]|label|caption|table|tr|t[dh]):(\d{1,10})-(\d{1,10})(?::(\d{1,3})x(\d{1,3}))?", re.ASCII
)


class LayoutPart(NamedTuple):
    """`table` and `tr` hold no text: they say that one begins."""

    kind: str
    start: int
    end: int
    columns: int = 1
    rows: int = 1


# A kind, its first block, the block after its last, and its size spelt. Readers make one for every cell.
PlainPart = tuple[str, int, int, str]


class BlockRun(NamedTuple):
    """Blocks with a blank line between two. Empty ones take no room."""

    origin: int
    blocks: list[str]
    parts: list[PlainPart]


class LaidOutText(NamedTuple):
    text: str
    runs: list[BlockRun]


def joined(passages: Iterable[LaidOutText], separator: str) -> LaidOutText:
    """Empty passages are dropped."""
    texts, runs, offset = [], [], 0
    for text, own in passages:
        if text:
            texts.append(text)
            runs += [BlockRun(origin + offset, blocks, parts) for origin, blocks, parts in own]
            offset += len(text) + len(separator)
    return LaidOutText(separator.join(texts), runs)


@lru_cache(maxsize=256)
def spelt_size(*spans: str | None) -> str:
    """From a cell's `colspan` and `rowspan`."""
    columns, rows = (int(span) if span and _SPAN.fullmatch(span) else 1 for span in spans)
    return f":{columns}x{rows}" if columns * rows > 1 else ""


def spelt_layout(runs: Iterable[BlockRun]) -> str:
    words = []
    for origin, blocks, parts in runs:
        starts = list(accumulate([len(block) + 2 if block else 0 for block in blocks], initial=origin))
        for kind, first, stop, size in parts:
            start, end = starts[first], starts[stop] - 2
            if end < start:  # it has no text, and stands where the last block ended
                start = end = end if start > origin else origin
            words.append(f"{kind}:{start}-{end}{size}")
    return " ".join(words)


def layout_of(document: "Document") -> list[LayoutPart]:
    """Nothing, if the metadata of this name is a user's own or does not fit the text."""
    spelt = document.metadata.get("layout")
    parts = []
    for word in spelt.split() if isinstance(spelt, str) else ():
        if not (found := _PART.fullmatch(word)):
            return []
        parts.append(LayoutPart(found[1], *map(int, found.groups("1")[1:])))
    edges = [*(edge for part in parts for edge in (part.start, part.end)), len(document.text)]
    return parts if all(first <= second for first, second in pairwise(edges)) else []
