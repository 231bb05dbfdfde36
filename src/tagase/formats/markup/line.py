"""A line of plain text, on which superscripts, subscripts and citations are written out."""

import re

_SPACES = re.compile("  +")
_WORD = re.compile(r"[^\W_]*")
# Charges, genotypes and marks read the same on the line: Ca2+, CD4+, p53-/-, Taxol®.
_SIGNS = re.compile(r"\d[•·]?[-+−–]|[^\w\s]+")
_EXPONENT = re.compile(r"[-+−–]?\d+(?:\.\d+)?")
_NUMBER_LIST = re.compile(r"\d+[a-z]?(?: ?[-,;−–] ?\d+[a-z]?)*")
_SEPARATOR = re.compile(r"\s?[-,;−–]?\s?")
_ELEMENT_SYMBOL = re.compile(r"[A-Z][a-z]?(?![a-z])")
_LOCATED = ("N", "O", "S", "Δ")  # atoms and double bonds, whose superscript is a position
_AFTER_LOCANT = re.compile(r"[-‐‑–][\w(\[]|,[NO\d]")
_SPACED_NAME = re.compile(r"(?:\b(?:h?m\^[15-7]|ac\^4) [ACGU]m?|[δΔ]\^\d+ [A-Z][a-z]?)(?![a-z])")
_CONTEXT = 40  # characters before a superscript that decide how it is written


def single_spaced(text: str) -> str:
    """`text` without the line breaks and indentation of its file, and without soft hyphens."""
    if "\n" in text or "\t" in text or "\r" in text:
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
    if "  " in text:
        text = _SPACES.sub(" ", text)
    return text.replace("\xad", "").strip()


class Line:
    """Plain text that is built from left to right."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._pieces: list[str] = []
        self._raised = ""  # a superscript, held back until what follows it is known
        self._closed = False  # whether a word that comes next needs a space
        self._lowered_digit = False  # whether a number does, as in log2 8
        self._cited = 0  # the number of pieces up to the end of the last citation
        self._bracketed = False  # whether that citation's brackets were added here

    def text(self) -> str:
        if self._raised:
            self._place_raised("")
        return single_spaced("".join(self._pieces))

    def add(self, text: str | None) -> None:
        if not text:
            return
        if self._raised:
            if text[0] == " " and _is_spaced_name(self._ending(), self._raised, text):
                text = text[1:]
            self._place_raised(text)
            if not text:
                return
        if self._closed or self._lowered_digit:
            if text[0].isalnum() if self._closed else text[0].isdigit():
                text = " " + text
            self._closed = self._lowered_digit = False
        self._pieces.append(text)

    def end_word(self) -> None:
        """Keep whatever comes next from joining the last word."""
        if self._raised:
            self._place_raised("")
        if self._pieces and self._pieces[-1][-1].isalnum():
            self._closed = True

    def add_lowered(self, text: str) -> None:
        if self._raised:
            self._place_raised("")
        self.add("_" + text if text[:1].isdigit() and self._last().isdigit() else text)
        self._lowered_digit = text[-1:].isdigit()

    def add_raised(self, text: str) -> None:
        # Typesetters split superscripts, as in <sup>−</sup><sup>3</sup>.
        if len(self._raised) > _CONTEXT:
            self._place_raised("")
        self._raised += text

    def add_citation(self, text: str, raised: bool) -> None:
        """Add a reference to the bibliography, in brackets if only its typeface set it apart."""
        if not text:
            self.end_word()
            return
        if self._raised:
            self._place_raised("")
        last, is_number = self._last(), text.isdecimal() or _NUMBER_LIST.fullmatch(text) is not None
        in_list = (
            is_number
            and self._cited > 0
            and len(self._pieces) - self._cited < 3
            and _SEPARATOR.fullmatch(between := "".join(self._pieces[self._cited :]))
        )
        if in_list and self._bracketed:
            self._pieces[self._cited - 1 :] = [self._pieces[self._cited - 1][:-1]]
            text = f"{between or ','}{text}]"
        else:
            bare = is_number and not in_list and last.strip() != ""
            self._bracketed = (raised or bare) and text[0] not in "[(" and last not in ("[", "(")
            text = f" [{text}]" if self._bracketed else " " + text if last.isalnum() else text
        self.add(text)
        self._cited, self._closed = len(self._pieces), True

    def _last(self) -> str:
        return self._pieces[-1][-1] if self._pieces else ""

    def _ending(self) -> str:
        ending = ""
        for piece in reversed(self._pieces):
            if len(ending := piece[-_CONTEXT:] + ending) >= _CONTEXT:
                break
        return ending[-_CONTEXT:]

    def _place_raised(self, after: str) -> None:
        raised, self._raised = self._raised, ""
        if not raised.strip():
            self.add(raised)
            return
        written, closed = _superscript(self._ending(), raised.strip(), after)
        self._closed = False
        self.add(written + " " if raised[-1].isspace() else written)
        self._closed = closed


def _superscript(before: str, raised: str, after: str) -> tuple[str, bool]:
    """How to write a superscript on the line, and whether a word after it needs a space."""
    last = before[-1:]
    if _SIGNS.fullmatch(raised):
        return ("^" + raised if last.isdigit() and raised[0].isdigit() else raised), False
    if last.isdigit() and raised in ("st", "nd", "rd", "th"):
        return raised, True
    is_isotope = raised[0].isdigit() and _ELEMENT_SYMBOL.match(after) is not None
    if not (last.isalnum() or last in tuple(")]+")):
        if last in tuple(".,;:") and _NUMBER_LIST.fullmatch(raised) and not is_isotope:
            return f" [{raised}]", True
        return raised, not is_isotope
    base = _WORD.match(before[::-1])[0][::-1]  # type: ignore[index]
    if raised.isdecimal() and len(base) <= 2 and not base.isdigit() and _continues_name(base, after):
        return ("^" + raised if last.isdigit() else raised), False
    if _EXPONENT.fullmatch(raised) and (len(base) <= 2 or base.isdigit() or not raised[0].isdigit()):
        return "^" + raised, True
    # MEDLINE's own spelling, which the training corpora share: BRAF(V600E), Val(66)Met.
    return f"({raised})", False


def _continues_name(base: str, after: str) -> bool:
    """Whether a raised number is a position or a mass inside a name: m6A, δ13C, N6-methyladenosine."""
    if base in _LOCATED and _AFTER_LOCANT.match(after):
        return True
    return base != "" and after[:1].isupper()


def _is_spaced_name(before: str, raised: str, after: str) -> bool:
    """Some publishers put a space after every superscript, even in m6A and δ13C."""
    return _SPACED_NAME.search(f"{before[-4:]}^{raised}{after[:5]}") is not None
