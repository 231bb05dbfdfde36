"""A very long text is tagged in windows, since a batch takes some 70 bytes for each of its characters."""

from collections.abc import Iterator, Sequence
from typing import Any

from tagase.catalogue import GROUND, LAYERS
from tagase.document.document import Document
from tagase.document.joining import Joined
from tagase.document.layers import Pairs

LONGEST_WHOLE = 20_000_000  # characters
WINDOW = 1_000_000
_BREAKS = ("\n\n", "\n\r\n", "\r\r", ".\n", ".\r", ". ", "\n", "\r", " ")  # the best place to cut first


def needs_windows(document: Document) -> bool:
    return len(document.text) > LONGEST_WHOLE and not (document.layers or document.sections)


def windows_of(text: str) -> Iterator[Document]:
    """Pieces that add up to the text."""
    start = 0
    while start < len(text):
        end = start + WINDOW
        if end < len(text):
            found = ((text.rfind(mark, end - WINDOW // 2, end), mark) for mark in _BREAKS)
            end = next((place + len(mark) for place, mark in found if place >= 0), end)
        yield Document(text[start:end])
        start = end


def rejoined(document: Document, windows: Sequence[Document]) -> Document:
    """The document with the layers of its tagged windows."""
    joined = Joined(windows, margin="")
    joined.text = document.text  # which is equal, and is kept anyway
    layers: dict[str, Any] = {
        "sentences": (sentences := joined.gather_sentences().freeze()),
        "tokens": sentences.tokens,
    }
    for name in windows[0].layers:
        if LAYERS[name].shape == "pairs":
            layers[name] = Pairs(document.text, joined.gather_pairs(name)).freeze()
        elif LAYERS[name].shape == "spans" and name not in GROUND:
            layers[name] = joined.gather(name).freeze()
    return document.with_layers(layers)
