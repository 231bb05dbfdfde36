"""The text of elements with mixed content."""

from collections.abc import Callable
from typing import Any, ClassVar

from tagase.formats.markup.characters import with_characters
from tagase.formats.markup.formulas import add_formula, mathml_pieces, tex_pieces
from tagase.formats.markup.line import Line, single_spaced
from tagase.formats.markup.tree import SILENT, Element, bare_text, local_name

# A change of typeface may fall inside a word. Any element that is not listed here ends one.
_STYLES = {"i", "b", "u", "em", "strong", "italic", "bold", "sc", "underline", "overline", "monospace"}
_STYLES |= {"roman", "sans-serif", "strike", "named-content", "styled-content", "abbrev", "private-char"}
_STYLES |= {"fixed-case", "scp", "span", "small", "font", "tt", "target", "chem-struct"}
_SPACED = {"break", "br", "p", "label", "DispFormula", "disp-formula"}
_CITED = {"bibr", "fn", "table-fn"}  # the kinds of cross-reference that are no part of their sentence


def plain_text(element: Element | None) -> str:
    """The text of an element with mixed content, on one line."""
    if element is None:
        return ""
    if not len(element):
        return single_spaced(element.text or "")
    line = MarkedLine()
    line.add_content(element)
    return line.text()


class MarkedLine(Line):
    """A line to which elements can be added. `adders` has the method for each tag."""

    def add_content(self, element: Element) -> None:
        if text := element.text:
            self.add(text)
        adder_of = self.adders.get
        for child in element[:]:  # a slice is quicker to make than an iterator
            adder_of(child.tag, MarkedLine._add_other)(self, child)
            if tail := child.tail:
                self.add(tail)

    def add_element(self, element: Element) -> None:
        self.adders.get(element.tag, MarkedLine._add_other)(self, element)

    def _add_other(self, element: Element) -> None:
        """An element whose tag has a namespace or is not listed, or a named character."""
        if name := local_name(element):
            MarkedLine.adders.get(name, MarkedLine._add_apart)(self, element)
        else:
            self.add(with_characters(element.text))

    def _add_apart(self, element: Element) -> None:
        self.end_word()
        self.add_content(element)
        self.end_word()

    def _add_nothing(self, element: Element) -> None:
        pass

    def _add_style(self, element: Element) -> None:
        if len(element):
            self.add_content(element)
        else:
            self.add(element.text)

    def _add_spaced(self, element: Element) -> None:
        self.add(f" {plain_text(element)} ")

    def _add_subscript(self, element: Element) -> None:
        self.add_lowered(_inner_text(element))

    def _add_superscript(self, element: Element) -> None:
        inner = _inner_note(element) if len(element) else None
        if inner is not None and inner.tag == "xref":
            self.add_citation(single_spaced(bare_text(element)), raised=True)
        else:
            self.add_raised(_inner_text(element))

    def _add_reference(self, element: Element) -> None:
        text = single_spaced(bare_text(element))
        inner = _inner_note(element) if len(element) else None
        raised = inner is not None and text == single_spaced(bare_text(inner))
        if raised or not text or element.get(b"ref-type", "bibr") in _CITED:
            self.add_citation(text, raised)
        else:
            self.end_word()
            self.add_content(element)

    def _add_inline_formula(self, element: Element) -> None:
        self.add(_unindented(element.text))
        for child in element:
            self.add_element(child)
            self.add(_unindented(child.tail))

    def _add_best_form(self, element: Element) -> None:
        if forms := [form for form in element if local_name(form) == "math" or _has_text(form)]:
            self.add_element(min(forms, key=lambda form: local_name(form) != "math"))
        else:
            self.end_word()

    def _add_mathml(self, element: Element) -> None:
        add_formula(self, mathml_pieces(element))

    def _add_tex(self, element: Element) -> None:
        if not _repeats_mathml(element):
            add_formula(self, tex_pieces(bare_text(element)))

    adders: ClassVar[dict[str, Callable[[Any, Element], object]]] = {
        **dict.fromkeys(_STYLES, _add_style),
        **dict.fromkeys(_SPACED, _add_spaced),
        **dict.fromkeys(SILENT, _add_nothing),
        "sub": _add_subscript,
        "sup": _add_superscript,
        "xref": _add_reference,
        "inline-formula": _add_inline_formula,
        "alternatives": _add_best_form,
        "math": _add_mathml,
        "tex-math": _add_tex,
    }


def _inner_note(element: Element) -> Element | None:
    """A superscript and a cross-reference may each be wrapped in the other."""
    return next(element.iterdescendants("sup", "xref"), None)


def _inner_text(element: Element) -> str:
    return plain_text(element) if len(element) else element.text or ""


def _unindented(text: str | None) -> str | None:
    return None if text and "\n" in text and text.isspace() else text


def _has_text(form: Element) -> bool:
    """False for a picture, whose description is not the article's text."""
    return local_name(form) not in ("graphic", "inline-graphic", "media") and bool(bare_text(form).strip())


def _repeats_mathml(tex: Element) -> bool:
    """Older articles put both forms in a formula, without `alternatives` around them."""
    beside = [local_name(one) for one in (tex.getprevious(), tex.getnext()) if one is not None]
    return "math" in beside and local_name(tex.getparent()).endswith("-formula")
