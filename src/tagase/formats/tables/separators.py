"""Which mark parts the cells of a text file."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from tagase.formats.tables.cells import Row, filled_rows

# The tab is first so that it wins a tie: a table of one column may have bare commas in its text.
SEPARATORS = "\t,;|"
SAMPLE_ROWS = 30
_ESCAPED_QUOTE = re.compile(rf'\\"(?:[^"\n{SEPARATORS}]|"[\t\n])')  # and not a backslash that ends a cell

# The header among some rows, as the number of headings that are known and the number of all its cells.
HeaderFit = Callable[[Sequence[Row]], tuple[int, int] | None]


@lru_cache(maxsize=len(SEPARATORS))  # a file's are needed to recognise it, and again to read it
def sample_rows(opening: str, separator: str) -> Sequence[Row]:
    """The first rows that are not empty, read leniently."""
    if _ESCAPED_QUOTE.search(opening):
        opening = opening.replace('\\"', "'")
    rows = enumerate(csv.reader(io.StringIO(opening), delimiter=separator), 1)
    return tuple(islice(filled_rows(rows), SAMPLE_ROWS))


def guess_separator(opening: str, header_fit: HeaderFit = lambda rows: None, among: str = SEPARATORS) -> str:
    """The one that gives the best header, or with no header, that splits the greatest share of the rows."""

    def merit(separator: str) -> tuple[int, float]:
        rows = sample_rows(opening, separator)
        return header_fit(rows) or (0, sum(len(cells) > 1 for _, cells in rows) / max(len(rows), 1))

    return max((mark for mark in among if mark in opening or mark == among[0]), key=merit)
