"""The mention table: a row per entity, built column by column for many documents at a time."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.catalogue import LAYERS, columns_of, is_of_mentions
from tagase.document import Document
from tagase.document.columns import Coded
from tagase.document.joining import Joined, in_groups
from tagase.document.layers import Spans
from tagase.document.metadata import pubmed_version
from tagase.errors import import_extra

# The columns of every table, with their Arrow types. Integers are signed, since Spark has no others.
COLUMNS = {
    "document_id": "string",
    "version": "int32",
    "section": "string",
    "sentence_index": "int32",
    "start": "int32",
    "end": "int32",
    "text": "string",
    "label": "string",
    "score": "float64",
    "identifier": "string",
    "long_form": "string",
    "sentence": "string",
}
# Every mention repeats its sentence, so without a limit a table would grow with the square of its length.
MAX_SENTENCE = 5_000
_EXCERPT_MARGIN = 250
_GROUP_CHARACTERS = 250_000  # so few that their mentions stay in the processor's cache
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)", re.ASCII)

Offsets = NDArray[np.integer]
_log = logging.getLogger("tagase")


class MentionTable(NamedTuple):
    """The table's columns, in the order of `types`. Row `i` comes from `documents[owners[i]]`.

    Numbers that are missing are -1 or NaN here, and null in `to_lists` and `to_arrow`.
    """

    owners: NDArray[np.int64]
    columns: dict[str, Coded | NDArray[Any] | list[str | None]]
    types: dict[str, str]

    def to_lists(self) -> dict[str, list[Any]]:
        return {name: _as_list(column) for name, column in self.columns.items()}

    def to_arrow(self) -> Any:
        """A `pyarrow.RecordBatch`."""
        arrow = import_extra("pyarrow", "parquet")
        schema = arrow.schema(self.types.items())
        arrays = []
        for column, kind in zip(self.columns.values(), schema.types, strict=True):
            if isinstance(column, np.ndarray):
                arrays.append(arrow.array(column, kind, mask=_missing(column)))
            elif isinstance(column, Coded):
                arrays.append(_arrow_array(arrow, column.values, kind).take(column.codes))
            else:
                arrays.append(_arrow_array(arrow, column, kind))
        return arrow.RecordBatch.from_arrays(arrays, schema=schema)


def _listed(layers: Iterable[str]) -> list[str]:
    """The layers whose spans become rows."""
    return [*dict.fromkeys(LAYERS[n].host for n in layers if is_of_mentions(LAYERS[n]))] or ["entities"]


def mention_columns(layers: Iterable[str] = ()) -> dict[str, str]:
    """`COLUMNS`, those that layers add, and the year. A table of more than entities says each row's layer."""
    listed = _listed(layers)
    further = {name: kind for one in listed for name, kind in columns_of(one).items() if name not in COLUMNS}
    return COLUMNS | further | ({} if listed == ["entities"] else {"layer": "string"}) | {"year": "int32"}


def mention_schema(layers: Iterable[str] = ()) -> Any:
    return import_extra("pyarrow", "parquet").schema(mention_columns(layers).items())


def mention_batches(documents: Iterable[Document], layers: Sequence[str] = ()) -> Iterator[MentionTable]:
    """The table of a stream of documents, in pieces that fit in memory."""
    return (mentions_of(group, layers) for group in document_batches(documents))


def document_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    return in_groups(documents, _GROUP_CHARACTERS)


def mentions_of(documents: Sequence[Document], layers: Sequence[str] = ()) -> MentionTable:
    """The table of some documents. A mention belongs to the section and the sentence in which it starts."""
    # With the texts laid end to end, one search places the mentions of every document.
    together, types = Joined(documents), mention_columns(layers)
    mentions = _gathered(together, _listed(layers), types)
    return table_of(together, mentions, together.gather_pairs("abbreviations"), types)


def table_of(
    together: Joined, mentions: Spans[Any], abbreviations: Offsets, types: dict[str, str]
) -> MentionTable:
    """`mentions`, in order, and the `offsets` of `abbreviations` count in `together.text`."""
    documents, origins = together.documents, together.origins
    owners = owners_of(together, mentions)
    sentence_spans = together.gather("sentences")
    sentences = _enclosing(sentence_spans.starts, sentence_spans.ends, mentions.starts)
    first_sentences, codes = together.bounds_of(sentence_spans.starts), owners.astype(np.int32)
    texts, starts = mentions.texts(), mentions.starts - origins[owners]
    columns: dict[str, Any] = {
        "document_id": Coded(codes, [id_of(document) for document in documents]),
        "version": _numbers(map(pubmed_version, documents))[owners],
        "year": _numbers(map(_year_of, documents))[owners],
        "sentence_index": np.where(sentences < 0, -1, sentences - first_sentences[owners]),
        "start": starts,
        "end": mentions.ends - origins[owners],
        "text": texts,
        "long_form": _long_forms(together, abbreviations, owners, mentions.starts, texts),
        "sentence": _sentence_texts(
            together.text, [sentence_spans.starts, sentence_spans.ends], sentences, mentions.starts
        ),
    }
    if "section" in types:
        columns["section"] = _section_names(documents, origins[:-1], mentions.starts)
    for name in types.keys() - columns.keys():
        column = mentions.columns.get(name)
        if types[name] == "float64":
            columns[name] = np.array(
                column if isinstance(column, np.ndarray) else mentions.values(name), float
            )
        else:
            columns[name] = column if name == "label" and column else mentions.values(name)
    return MentionTable(owners, {name: columns[name] for name in types}, types)


def owners_of(together: Joined, spans: Spans[Any]) -> NDArray[np.int64]:
    return together.origins.searchsorted(spans.starts, "right") - 1


def _gathered(together: Joined, layers: list[str], types: dict[str, str]) -> Spans[Any]:
    """The spans of all `layers`, in order."""
    parts = [together.gather(layer, types.keys() & columns_of(layer)) for layer in layers]
    if layers == ["entities"]:
        return parts[0]  # type: ignore[no-any-return]
    values = {name: [value for part in parts for value in part.values(name)] for name in types}
    values["layer"] = [layer for layer, part in zip(layers, parts, strict=True) for _ in range(len(part))]
    values["label"] = [label or layer for label, layer in zip(values["label"], values["layer"], strict=True)]
    starts, ends = np.hstack([(part.starts, part.ends) for part in parts]).tolist()
    return Spans.from_lists(together.text, starts, ends, values)


def _slices(text: str, starts: Offsets, ends: Offsets) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _enclosing(starts: Offsets, ends: Offsets, offsets: Offsets) -> Offsets:
    """For each offset, the index of the span that holds it, or -1. The spans are in order."""
    before = np.searchsorted(starts, offsets, side="right") - 1
    return np.where(offsets < np.append(ends, 0)[before], before, -1)


def id_of(document: Document) -> str | None:
    return None if document.id is None else str(document.id)


def _numbers(values: Iterable[int | None]) -> Offsets:
    return np.array([-1 if value is None else value for value in values], np.int32)


def _year_of(document: Document) -> int | None:
    """Also from a date such as `2021 Mar`."""
    found = _YEAR.search(str(document.metadata.get("year", "")))
    return int(found[0]) if found else None


def _section_names(documents: Sequence[Document], origins: Offsets, offsets: Offsets) -> Coded:
    sections = [section for document in documents for section in document.sections]
    shifts = np.repeat(origins, [len(document.sections) for document in documents])
    starts = np.array([section.start for section in sections], np.int64) + shifts
    ends = np.array([section.end for section in sections], np.int64) + shifts
    codes = _enclosing(starts, ends, offsets) + 1
    return Coded(codes.astype(np.int32), [None, *(section.name for section in sections)])


def _sentence_texts(text: str, spans: list[Offsets], sentences: Offsets, offsets: Offsets) -> Coded:
    # The index -1, for a mention in no sentence, finds the empty span that is appended here.
    starts, ends = (np.append(column, 0) for column in spans)
    too_long = (ends - starts > MAX_SENTENCE)[sentences]
    used, codes = np.unique(np.where(too_long, -1, sentences), return_inverse=True)
    values = [sentence or None for sentence in _slices(text, starts[used], ends[used])]
    if too_long.any():
        _log.warning(
            f"{too_long.sum():,} mentions are in sentences of over {MAX_SENTENCE:,} characters, of which "
            "the table holds only the part around the mention; JSON Lines keeps the whole text"
        )
        first = np.maximum(offsets - _EXCERPT_MARGIN, starts[sentences])[too_long]
        last = np.minimum(offsets + _EXCERPT_MARGIN, ends[sentences])[too_long]
        codes[too_long] = len(values) + np.arange(len(first))
        values += [f"…{excerpt}…" for excerpt in _slices(text, first, last)]
    return Coded(codes.astype(np.int32), values)


def _long_forms(
    together: Joined, pairs: Offsets, owners: Offsets, starts: Offsets, texts: list[str]
) -> Coded:
    """What each mention stands for. A short form that is defined again changes its meaning there."""
    text, pairs = together.text, pairs[np.lexsort(pairs.T[::-1])]
    shorts = Coded.of(_slices(text, pairs[:, 0], pairs[:, 1]))
    code_of = {short: code for code, short in enumerate(shorts.values)}
    codes = np.fromiter(map(code_of.get, texts, repeat(-1)), np.int64, len(texts))
    # A key is a short form's code and then an offset, so each document's definitions of it are one run.
    keys = shorts.codes.astype(np.int64) << 32 | pairs[:, 0]
    order = keys.argsort(kind="stable")
    offsets = np.stack([together.origins[owners], starts + 1, together.origins[owners + 1]])
    first, after, stop = keys[order].searchsorted(codes << 32 | offsets)
    meanings = np.where(first < stop, np.maximum(first + 1, after), 0)
    return Coded(meanings.astype(np.int32), [None, *_slices(text, pairs[order, 2], pairs[order, 3])])


def _missing(numbers: NDArray[Any]) -> NDArray[np.bool_]:
    return np.isnan(numbers) if numbers.dtype.kind == "f" else numbers < 0


def _as_list(column: Coded | NDArray[Any] | list[str | None]) -> list[Any]:
    if isinstance(column, np.ndarray):
        numbers = column.astype(object)
        numbers[_missing(column)] = None
        return list(numbers)
    return column.tolist() if isinstance(column, Coded) else column


def _arrow_array(arrow: Any, values: Sequence[Any], kind: Any) -> Any:
    try:
        return arrow.array(values, kind)
    except UnicodeEncodeError:
        # A str may hold half of a surrogate pair, which UTF-8 cannot.
        return arrow.array([value and value.encode(errors="replace") for value in values], kind)
