"""PubMed XML without its authors, MeSH terms and references, whose trees would cost most of the time."""

import re
from typing import Any, BinaryIO

import numpy as np
from lxml import etree

from tagase.formats.streams.source import BLOCK_BYTES

_DOI = re.compile(rb"""<ArticleId\s+IdType=["']doi["']\s*>[^<]*</ArticleId>""")


class AbridgedStream:
    """Every byte is still checked, by a parser that builds nothing, and lines keep their numbers."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._checker = etree.XMLParser(target=self, resolve_entities=False, load_dtd=False, no_network=True)
        self._failure: Any = None
        self._held = b""  # an article that the last block cut in two
        self._has_ended = False
        self._plain = True  # so far no comment or CDATA, inside which a tag would be only text

    def close(self) -> None:
        """The one method that lxml requires of a parser's target."""

    def check(self) -> None:
        """Raise any fault so far. One that shows only at the end waits for a call after the last `read`."""
        if self._failure is not None:
            raise self._failure

    def read(self, size: int) -> bytes:
        if self._has_ended:
            return b""
        self.check()
        data = self._stream.read(BLOCK_BYTES)
        whole, self._held, self._has_ended = self._held + data, b"", not data
        try:
            self._checker.feed(data) if data else self._checker.close()
        except etree.XMLSyntaxError as error:
            # Unabridged, this block gives its whole records and then the fault's exact place.
            self._failure = error
            return whole
        self._plain = self._plain and not _may_open_literal_text(data)
        if self._plain and data:
            whole, self._held = _abridge(whole)
        return whole


def _may_open_literal_text(data: bytes) -> bool:
    """Whether a comment or CDATA may start here. A search for one rare byte is by far the quickest."""
    at = data.find(b"!")
    while at >= 0 and (data[at - 1 : at] not in b"<" or data.startswith(b"!DOCTYPE", at)):
        at = data.find(b"!", at + 1)
    return at >= 0


def _abridge(data: bytes) -> tuple[bytes, bytes]:
    """Cut short each article that lies wholly in `data`. Also return the one that goes on after it."""
    kept: list[bytes] = []
    done, is_line_end = 0, np.frombuffer(data, np.uint8) == ord("\n")
    while (start := data.find(b"<PubmedArticle>", done)) >= 0:
        article_end = data.find(b"</Article>", start)
        end = data.find(b"</PubmedArticle>", article_end) if article_end > 0 else -1
        if end < 0 and start > 0:
            return b"".join([*kept, data[done:start]]), data[start:]
        if end < 0:
            break
        cut = data.find(b"<AuthorList", start, article_end)
        # A VernacularTitle follows the authors.
        if (
            cut < 0
            or data.find(b"Title>", cut, article_end) > 0
            or data.find(b"Abstract>", cut, article_end) > 0
        ):
            cut = article_end
        if data.find(b"</PubmedArticle>", start, cut) > 0:  # this record has no Article of its own
            break
        details = _details(data, article_end, end)
        line_ends = b"\n" * (np.count_nonzero(is_line_end[cut:end]) - details.count(b"\n"))
        kept += data[done:cut], b"</Article>", details, b"</MedlineCitation", line_ends, b">"
        done = end
    return b"".join([*kept, data[done:]]), b""


def _details(data: bytes, start: int, end: int) -> bytes:
    """What the reader needs from the rest of a record: its DOI, and any further abstracts."""
    own_end = data.find(b"</ArticleIdList>", start, end)  # any later list is that of a reference
    details = b""
    if (first := data.find(b"<OtherAbstract", start, max(own_end, 0) or end)) > 0:
        details = b"".join(data[first:end].rpartition(b"</OtherAbstract>")[:2])
    if own_end > 0 and (doi := _DOI.search(data, data.rfind(b"<ArticleIdList", start, own_end), own_end)):
        details += doi[0]
    return details
