"""What follows from a table's header."""

from collections.abc import Sequence
from typing import Any

from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.streams.source import Source
from tagase.formats.tables.cells import Row
from tagase.formats.tables.headers import Header, header_of, is_export, warn_of_titles_alone
from tagase.formats.tables.unread import UnreadColumns

_USUAL_HEADINGS = {
    case(name) for name in ("title", "abstract", "text") for case in (str, str.title, str.upper)
}


class Layout:
    """Worked out once for all the rows below one header."""

    def __init__(
        self, source: Source, line: int, header: Header, named: NamedColumns, sample: list[Row]
    ) -> None:
        self.unread = UnreadColumns(source, line, header)
        if not named.text_column:
            warn_of_titles_alone(source, header)
            self.unread.start([cells for _, cells in sample])
        self.header, self.columns, self.keys = header, header.columns, header.column_keys()
        self.width, self.text_position = len(self.keys), max(self.columns.sections.values())
        self.has_markup = is_export(header)
        self._named, self._headings = named, _USUAL_HEADINGS | {header.names[self.text_position]}

    def header_in(self, cells: Sequence[Any]) -> Header | None:
        """This header again or another one, where a second export was joined on. None for a row of data."""
        try:
            if self._headings.isdisjoint(cells):
                return None
            header = header_of(cells, self._named)
        except (InputError, TypeError):  # Parquet's cells can be lists, which are unhashable
            return None
        if header.column_keys() == self.keys:
            return self.header
        return header if header.known() > 1 and not any(map(str.isdigit, header.names)) else None
