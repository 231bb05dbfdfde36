"""When two spellings are one name."""

import re
import unicodedata

_GAP = r"[\s\-\u2010-\u2015\u2212]+"
# A gap between digits, or beside a sign, can tell names apart: c.123-4A>G is not c.1234A>G.
_GAP_IN_NAME = re.compile(rf"(?<=[^\W\d_]){_GAP}(?=\w)|(?<=\d){_GAP}(?=[^\W\d_])")
# In so few letters case is meaning, as in Pb and PB, Ala and ALA, or cAMP and CAMP.
_SYMBOL = re.compile(r"[A-Za-z]{1,4}")
_WORD = re.compile(r"[A-Z][a-z]{2,3}|[A-Z]{4}")  # as it opens a sentence, or stands in a title in capitals


def greek_name(character: str) -> str | None:
    words = unicodedata.name(character, "").split()
    if words[:1] != ["GREEK"] or "LETTER" not in words:
        return None
    name = words[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if "CAPITAL" in words else name


_AS_TYPED = {ord(mark): "'" for mark in "‘’ʼ′"} | {
    letter: greek_name(chr(letter)) for letter in range(ord("α"), ord("ω") + 1)
}


def normalised(name: str) -> str:
    """The name as a keyboard has it, without inner spaces and hyphens and, but for a symbol, without case."""
    name = unicodedata.normalize("NFKC", name).strip()
    if _SYMBOL.fullmatch(name) and not _WORD.fullmatch(name):
        return name
    name = name.lower() if name.isascii() else name.casefold().translate(_AS_TYPED)
    return " ".join(_GAP_IN_NAME.sub("", name).split())
