"""A text with its layers of annotation."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain, groupby
from pkgutil import resolve_name
from typing import Any, Self

from tagase.catalogue import LAYERS
from tagase.document.items import Abbreviation, Chunk, Entity, Section
from tagase.document.layers import Chunks, Entities, Pairs, Sentences, Spans, Tokens
from tagase.document.shares import STAND_INS, Packed, Share
from tagase.errors import InputError, UsageError, check_choice

_CLASSES = {"sentences": Sentences, "tokens": Tokens, "chunks": Chunks, "entities": Entities}


def class_of(layer: str) -> Any:
    """The class that holds a layer of spans or pairs."""
    return _CLASSES.get(layer) or (Pairs if LAYERS[layer].shape == "pairs" else Spans)


@cache
def _empty(layer: str) -> Any:
    check_choice("layer of spans", layer, _span_layers())
    return (
        Sentences.of(Tokens.of("", []), []) if layer == "sentences" else class_of(layer).of("", [])
    ).freeze()


class Document:
    """A text and its annotations. A layer that is absent reads as empty, and `layers` names those present.

    Layers point into the text, so neither they nor an annotated text can be changed in place: use `replace`.
    A layer is a read-only sequence, and has its offsets as the NumPy arrays `starts` and `ends`.

    Args:
        text: The text, into which every offset counts.
        id: What the document is known by, such as a PMID.
        metadata: Anything else about it, such as its `year`.
        sections: Its `Section` items, in order and without overlap. No sentence crosses the edge of one.
        sentences: The sentences of a document with this text, which bring their tokens. `from_tokens`
            makes them from words.
        chunks: Its `Chunk` items.
        entities: Its `Entity` items. An empty list says that the text has none, and `None` that it is not
            annotated with them. The other layers are given in the same way.
        abbreviations: Its `Abbreviation` items.
        **other_layers: The items of layers that `add_layer` added.
    """

    __slots__ = ("_layers", "_share", "_text", "id", "metadata", "sections")

    _share: Share

    def __init__(
        self,
        text: str,
        id: str | None = None,
        *,
        metadata: dict[str, Any] | None = None,
        sections: Sequence[Section] = (),
        sentences: Sentences | None = None,
        chunks: Iterable[Chunk] | None = None,
        entities: Iterable[Entity] | None = None,
        abbreviations: Iterable[Abbreviation] | None = None,
        **other_layers: Iterable[Any] | None,
    ) -> None:
        self._text = text if type(text) is str else _checked_text(text)
        self.id = id
        self.metadata = {} if metadata is None else metadata
        self.sections = sections
        self._layers: dict[str, Any] = {}
        if other_layers or not (
            sentences is None and chunks is None and entities is None and abbreviations is None
        ):
            given = {"sentences": sentences, "chunks": chunks, "entities": entities}
            for name, items in (given | {"abbreviations": abbreviations} | other_layers).items():
                if items is not None:
                    self._layers[name] = _as_layer(name, text, items)
            if sentences is not None:
                self._layers["tokens"] = self._layers["sentences"].tokens

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[Sequence[str]],
        id: str | None = None,
        *,
        pos: Iterable[Sequence[str | None]] | None = None,
        lemmas: Iterable[Sequence[str | None]] | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> Self:
        """Make a document from lists of words. Its text has a sentence a line, with spaces between words."""
        sentences = list(sentences)
        if any(isinstance(words, str) for words in sentences):
            raise InputError('each sentence must be a list of words, as in [["IL-2", "binds", "."]]')
        text = "\n".join(" ".join(words) for words in sentences if words)
        offsets, start = [], 0
        for word in chain.from_iterable(sentences):
            offsets.append((start, start + len(word)))
            start += len(word) + 1
        columns = (None if rows is None else chain.from_iterable(rows) for rows in (pos, lemmas))
        tokens = Tokens.of(text, offsets, *columns)
        return cls(text, id, metadata=metadata, sentences=Sentences.of(tokens, map(len, sentences)))

    @classmethod
    def from_sections(
        cls,
        parts: Iterable[tuple[str, str]],
        id: str | None = None,
        *,
        metadata: dict[str, Any] | None = None,
    ) -> Self:
        """Make a document from `(name, text)` pairs, joined by line breaks. Empty ones are dropped."""
        sections, texts, start = [], [], 0
        for name, text in parts:
            if text:
                sections.append(tuple.__new__(Section, (start, end := start + len(text), text, name)))
                texts.append(text)
                start = end + 1
        return cls("\n".join(texts), id, metadata=metadata, sections=sections)

    def replace(self, **changes: Any) -> Self:
        """A copy in which the given constructor arguments are changed."""
        self._refuse_new_text(changes.get("text", self._text))
        return type(self)(**(self._arguments() | changes))

    def with_layers(self, layers: dict[str, Any], share: Share = ()) -> "Document":
        """A copy that also has `layers`, which may be stand-ins for parts of `share`. It checks nothing."""
        copy = object.__new__(Document)
        copy._text, copy.id, copy.sections, copy.metadata = (
            self._text,
            self.id,
            self.sections,
            {**self.metadata},
        )
        copy._layers, copy._share = {**layers}, share
        if self._layers:
            copy._layers = {name: self.layer(name) for name in self._layers} | layers
            if len(self.tokens):  # they were kept, and so are their columns
                copy.tokens.columns = self.tokens.columns | copy.tokens.columns
        return copy

    @property
    def has_tokens(self) -> bool:
        return "tokens" in self._layers and len(self.tokens) > 0

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._refuse_new_text(text)
        self._text = _checked_text(text)

    def layer(self, name: str) -> Any:
        """A layer of spans or pairs by its name."""
        layer: Any = self._layers.get(name)
        if type(layer) in STAND_INS:
            layer = self._layers[name] = layer.unpack(self, self._share)
        return _empty(name) if layer is None else layer

    @property
    def sentences(self) -> Sentences:
        """Each `Sentence`, in order."""
        return self.layer("sentences")  # type: ignore[no-any-return]

    @property
    def tokens(self) -> Tokens:
        """Each `Token`, in order."""
        return self.layer("tokens")  # type: ignore[no-any-return]

    @property
    def chunks(self) -> Chunks:
        """Each `Chunk`, in order."""
        return self.layer("chunks")  # type: ignore[no-any-return]

    @property
    def entities(self) -> Entities:
        """Each `Entity`, in the order of the text."""
        return self.layer("entities")  # type: ignore[no-any-return]

    @property
    def abbreviations(self) -> Pairs:
        """Each `Abbreviation` that the text defines."""
        return self.layer("abbreviations")  # type: ignore[no-any-return]

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers that this document was annotated with, even where nothing was found."""
        if not (held := self._layers):
            return ()
        return tuple(
            [
                name
                for name, layer in LAYERS.items()
                if name in held
                or (layer.of in held and layer.columns.keys() <= held[layer.of].columns.keys())
            ]
        )

    def _refuse_new_text(self, text: str) -> None:
        if text != self._text and (self._layers or self.sections):
            raise UsageError("the annotations point into the old text; make a new Document of the new one")

    def _arguments(self) -> dict[str, Any]:
        fields = {"text": self._text, "id": self.id, "metadata": self.metadata, "sections": self.sections}
        return fields | {name: self.layer(name) for name in self._layers if name != "tokens"}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Document, **self._arguments()), ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Document):
            return NotImplemented
        mine, theirs = (one._arguments() | {"sections": list(one.sections)} for one in (self, other))
        return mine == theirs

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 60 else self.text[:59] + "…"
        return f"Document({text!r}, id={self.id!r})"

    def _repr_html_(self) -> str:
        """How Jupyter shows a document. The view is looked up by name, since views import this module."""
        return str(resolve_name("tagase.formats.views.notebook:notebook_html")(self))


def length_of_layer(document: Document, name: str) -> int:
    """`len(document.layer(name))`, without unpacking it."""
    layer = document._layers.get(name, ())
    return layer.length_in(document._share) if type(layer) in STAND_INS else len(layer)


def layers_end_to_end(documents: Iterable[Document], name: str) -> list[Any]:
    """The documents' layers in turn, where one stands for all of a run that a tagger packed together."""

    def stand_in(document: Document) -> Packed | None:
        layer = document._layers.get(name)
        return layer if type(layer) is Packed else None

    layers = []
    for packed, group in groupby(documents, stand_in):
        if len(run := list(group)) > 1 and packed:
            layers.append(packed.unpack_together([document._share for document in run]))
        else:
            layers += [document.layer(name) for document in run]
    return layers


def document_list(documents: Iterable[Document]) -> list[Document]:
    """A corpus as a list. A path or bare texts in its place are an easy mistake."""
    items: list[Any] = list(documents) if isinstance(documents, Iterable) else [documents]
    for item in items:
        if not isinstance(item, Document):
            raise TypeError(f"need documents, as from tagase.read(path), not {type(item).__name__}")
    return items


def _span_layers() -> list[str]:
    return [name for name, layer in LAYERS.items() if layer.shape != "columns"]


def _checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a document's text must be a str, not {type(text).__name__}")
    return text


def _as_layer(name: str, text: str, items: Any) -> Any:
    if name == "tokens" or name not in LAYERS or LAYERS[name].shape == "columns":
        raise TypeError(f"a Document takes no argument {name!r}")
    kind = class_of(name)
    if type(items) is kind and (items.text == text or not len(items)):
        return items.freeze()
    if kind is not Sentences:
        return kind.of(text, items).freeze()
    if type(items) is not kind or len(items.text) != len(text):
        raise InputError(
            "these are not the sentences of this text; Document.from_tokens makes them from words"
        )
    return Sentences(
        Tokens(text, items.tokens.starts, items.tokens.ends, **items.tokens.columns), items.bounds
    ).freeze()
