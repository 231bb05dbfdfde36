"""Text made safe for a line, a cell or an XML element, without moving its offsets."""

import re
from functools import lru_cache

# Everything at which some reader of lines or fields splits.
BREAKS = "\n\r\t\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F))
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text with a space for each tab and line break, so that offsets stay."""
    for character in BREAKS:
        text = text.replace(character, " ")
    return text


def is_printable(text: str) -> bool:
    """`text.isprintable()`, in a third of the time for an abstract."""
    rest = text.encode(errors="surrogatepass").translate(None, _PRINTABLE_ASCII)
    return rest.decode(errors="surrogatepass").isprintable()


def one_word(name: str) -> str:
    """A label or tag without white space."""
    return "_".join(name.split()) or "_"


def without_controls(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return _NOT_XML.sub(" ", text)


def xml_text(text: str) -> str:
    """Escaped text, with a space for each control character that XML forbids."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text if text.isprintable() else without_controls(text).replace("\r", "&#13;")


@lru_cache(maxsize=1024)
def xml_attribute(text: str) -> str:
    return xml_text(text).replace('"', "&quot;")
