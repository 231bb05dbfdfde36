"""Exports that tagase does not read. As prose, their authors and addresses would be tagged as one text."""

import re

from tagase.formats.streams.source import Source

# A name, and how the first record opens.
_EXPORTS = (
    ("BibTeX", r"[ \t]*@[A-Za-z]+ ?[{(][^\n=]{0,200}?(?:,\s*[\w-]+\s*=|[ \t]*=)"),
    ("Ovid's tagged export", r"<\d+\.? ?>[ \t]*\n+(?:[A-Z][A-Z0-9] {1,2}- |[A-Z][a-z]+.{0,30}\n  )"),
    ("EndNote's tagged export", r"%0 [A-Z].*\n%[A-Z0-9] "),
    ("RefWorks' tagged export", r"RT [A-Z][a-z].*\n[A-Z][A-Z0-9] .*\n[A-Z][A-Z0-9] "),
    ("Cochrane's plain text", r"Record #\d+ of \d+ *\n[A-Z]{2}: "),
    ("Scopus's plain text", r"Scopus *\nEXPORT DATE: ?.*\n+(?![@\n]|TY )"),
    ("Embase's plain text", r"RECORD \d+ *\n+(?:TITLE|AUTHOR NAMES) *\n"),
)
_OPENING = re.compile("\n(?:" + "|".join(f"({opening})" for _, opening in _EXPORTS) + ")")
# The first record's citation, its PMID under the abstract, and the second record's number.
_PUBMED_TEXT = (r"\A\s*1\. [^.\n]+\. \d{4}", r"\nPMID: \d", r"\n\n\n2\. ")
_COMMENT = re.compile(r"(?m)^(?:%|@[Cc]omment|@[Pp]reamble).*|\s")
_SEARCHED = 4000  # characters
_MOST_ABOVE = 300  # a title or a search may stand above the records. More is prose that quotes one


def refuse_other_export(source: Source) -> None:
    if all(re.search(sign, source.opening) for sign in _PUBMED_TEXT):
        advice = 'save the search with "Format: PubMed"'
        raise source.error(None, f"PubMed's Abstract (text) does not mark its fields; {advice}")
    found = _OPENING.search("\n" + source.opening[:_SEARCHED])  # far quicker than `^`
    if found and len(_COMMENT.sub("", source.opening[: found.start()])) <= _MOST_ABOVE:
        name = _EXPORTS[(found.lastindex or 1) - 1][0]
        raise source.error(None, f"{name} cannot be read; export the records as RIS, with their abstracts")
