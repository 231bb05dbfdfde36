"""Blocks of JATS, with a note of which are headings, captions and cells."""

from tagase.formats.layout import BlockRun, LaidOutText, PlainPart, spelt_size
from tagase.formats.markup.blocks import Blocks
from tagase.formats.markup.tree import Element

# A title of one of these is a heading, whose level is the number of them around it.
_DIVISIONS = {"sec", "abstract", "trans-abstract", "ack", "app-group", "app", "glossary", "notes"}
_DIVISIONS |= {"sub-article", "response", "boxed-text", "fn-group"}
_DEEPEST_HEADING = 5


def passage_of(*elements: Element) -> LaidOutText:
    blocks = LaidOutBlocks()
    for element in elements:
        blocks.add_block(element)
    return blocks.take_passage()


class LaidOutBlocks(Blocks):
    def __init__(self) -> None:
        super().__init__()
        self._parts: list[PlainPart] = []
        self._is_in_part = False

    def take_passage(self) -> LaidOutText:
        self._end_block()
        runs, self._parts = [BlockRun(0, self._blocks, self._parts)] if self._parts else [], []
        return LaidOutText(self.take(), runs)

    def _add_title_or_label(self, element: Element) -> None:
        if self._is_in_part:
            self.add_block(element)
            return
        self._end_block()
        self._is_in_part = True
        first = self.add_block(element)
        self._is_in_part = False
        kind = "label" if element.tag == "label" else _kind_of_title(element)
        self._parts.append((kind, first, len(self._blocks), ""))

    def _add_table(self, table: Element) -> None:
        if not self._is_in_part:
            self._note_start("table")
        self.add_block(table)

    def _add_row(self, row: Element) -> None:
        if self._is_in_part or not len(row):
            self._add_apart(row)
            return
        self._note_start("tr")
        self._is_in_part, is_header = True, row.getparent().tag == "thead"
        blocks, parts = self._blocks, self._parts
        self.add(row.text)
        for child in row[:]:
            if (tag := child.tag) == "td" or tag == "th":
                first, columns, rows = self.add_block(child), child.get(b"colspan"), child.get(b"rowspan")
                size = "" if columns == rows and rows in (None, "1") else spelt_size(columns, rows)
                parts.append(("th" if is_header else tag, first, len(blocks), size))
            else:
                self.add_element(child)
            if (tail := child.tail) and (self._pieces or self._raised or not tail.isspace()):
                self.add(tail)
        self._is_in_part = False
        self.end_word()

    def _note_start(self, kind: str) -> None:
        self._end_block()
        self._parts.append((kind, len(self._blocks), len(self._blocks), ""))

    adders = Blocks.adders | {
        "title": _add_title_or_label,
        "label": _add_title_or_label,
        "table": _add_table,
        "tr": _add_row,
    }


def _kind_of_title(title: Element) -> str:
    around = [ancestor.tag in _DIVISIONS for ancestor in title.iterancestors()]
    return f"h{min(sum(around), _DEEPEST_HEADING)}" if around[0] else "caption"
