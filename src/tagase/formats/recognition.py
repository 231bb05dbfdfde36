"""Which format a file is in: by its content, and then by its name."""

import re

from tagase.errors import InputError
from tagase.formats.literature.other_exports import refuse_other_export
from tagase.formats.options import call_with_options
from tagase.formats.registry import FORMATS, Format, format_of_name, uncompressed_name
from tagase.formats.standoff.brat_names import annotation_files
from tagase.formats.streams.source import Source

_XML_FORMATS = ("pubmed-xml", "jats", "bioc-xml", "genia-xml")
_DECLARED_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|html)")
_TWO_TAGS = re.compile(r"\s*<[A-Za-z][^<>]*>\s*<[A-Za-z]")


class UnknownFormat(InputError):
    """A file is of a kind that holds no documents for tagase, such as a PDF."""


def recognise(source: Source) -> Format | None:
    """The format that the content shows or else the name suggests, or None for prose of any other name."""
    return _recognise(source, format_of_name(source.name))


def _recognise(source: Source, named: Format | None) -> Format | None:
    brat = FORMATS["brat"]
    if named is brat or (source.path and named is FORMATS["text"] and annotation_files(str(source.path))):
        return brat
    # Markup can be indented like a table, and can quote any other format.
    is_markup = _DECLARED_MARKUP.match(source.opening) or (
        (named is None or named.name in _XML_FORMATS) and _TWO_TAGS.match(source.opening)
    )
    if not is_markup:
        refuse_other_export(source)
    for row in map(FORMATS.__getitem__, _XML_FORMATS) if is_markup else FORMATS.values():
        if row.signature and (
            re.search(row.signature, source.opening) or (row.name == "conll" and _heads_tokens(source, named))
        ):
            recognises = getattr(row.module, "recognises", None)
            if recognises is None or call_with_options(recognises, row, {}, source):
                return row
    if is_markup or source.head.startswith(b"%PDF-"):
        kind = "XML or HTML of an unknown kind" if is_markup else "a PDF"
        raise UnknownFormat(
            f"{source.name}: {kind} cannot be read; save it as plain text, or name its format"
        )
    # A damaged file then gets its own reader's message, and is not taken for prose.
    return named if named and named.readable else None


def _heads_tokens(source: Source, named: Format | None) -> bool:
    """Whether a table's header names tokens, for one whose tags are of no familiar kind."""
    if named is None or named.name not in ("csv", "tsv"):
        return False
    from tagase.formats.tokens.conll_header import is_header  # late, as every format's modules are

    return is_header(re.sub("[,;]", "\t", source.opening.partition("\n")[0]))


def format_in_folder(source: Source, format: str | None) -> Format | None:
    """The format of a file that was found in a folder, or None for a figure, a PDF, a script or the like."""
    named = format_of_name(source.name)
    if format is not None:
        return FORMATS[format] if named or not source.is_binary else None
    if named:
        return _recognise(source, named) if named.readable else None
    try:
        row = _recognise(source, None)
    except UnknownFormat:
        return None
    return row or (None if uncompressed_name(source.name).suffix or source.is_binary else FORMATS["text"])
