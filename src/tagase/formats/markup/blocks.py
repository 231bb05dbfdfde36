"""The text of elements that hold headings, paragraphs and tables."""

from tagase.formats.markup.elements import MarkedLine
from tagase.formats.markup.line import single_spaced
from tagase.formats.markup.tree import Element

# Each of these starts and ends a block of text, which no sentence may cross.
_BLOCKS = {"p", "title", "subtitle", "label", "sec", "td", "th", "caption", "list", "list-item", "def-list"}
_BLOCKS |= {"term", "def", "disp-quote", "attrib", "preformat", "code", "verse-line", "speaker", "table"}
# These may be anchored in the middle of a sentence, so their text follows the paragraph's.
_FLOATS = {"fig", "fig-group", "table-wrap", "table-wrap-group", "boxed-text", "supplementary-material", "fn"}
_UNREAD = {"ref-list", "permissions", "sec-meta", "contrib-group", "kwd-group"}


def blocks_of(*elements: Element) -> str:
    blocks = Blocks()
    for element in elements:
        blocks.add_block(element)
    return blocks.take()


class Blocks(MarkedLine):
    """Headings, paragraphs and cells, with a blank line between two."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[str] = []
        self._floats: list[Element] = []

    def take(self) -> str:
        self._end_block()
        blocks, self._blocks = self._blocks, []
        return "\n\n".join(filter(None, blocks))

    def add_block(self, element: Element) -> int:
        """Returns the number of the element's first block."""
        if self._pieces or self._raised or self._floats:
            self._end_block()
        first = len(self._blocks)
        if len(element):
            self.add_content(element)
            self._end_block()
        else:
            self._blocks.append(single_spaced(element.text or ""))
        return first

    def _end_block(self) -> None:
        if self._pieces or self._raised:
            self._blocks.append(self.text())
            self.clear()
        if floats := self._floats:
            self._floats = []
            for element in floats:
                self.add_block(element)

    def _add_float(self, element: Element) -> None:
        self.end_word()
        self._floats.append(element)

    def _add_table_or_best_form(self, element: Element) -> None:
        if (table := element.find("table")) is not None:
            self.add_element(table)
        else:
            self._add_best_form(element)

    def _add_first_form(self, element: Element) -> None:
        if len(element):
            self.add_element(element[0])
        else:
            self._add_apart(element)

    adders = MarkedLine.adders | {
        **dict.fromkeys(_BLOCKS, add_block),
        **dict.fromkeys(_FLOATS, _add_float),
        **dict.fromkeys(_UNREAD, MarkedLine._add_nothing),
        "alternatives": _add_table_or_best_form,
        "block-alternatives": _add_first_form,
    }
