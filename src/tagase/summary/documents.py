"""The rows of the mention table that a store needs from a file of tagged documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import tagase
from tagase.document import Document
from tagase.document.joining import Joined
from tagase.document.layers import Spans
from tagase.formats import read
from tagase.formats.streams.source import open_source
from tagase.formats.tables.mentions import document_batches, owners_of, table_of
from tagase.formats.tally import Tally
from tagase.summary.json_lines import JsonBlock, OtherForm, check_texts, json_blocks
from tagase.summary.store import Store
from tagase.summary.tables import SCHEMA, coded, typed

_OWN_COLUMNS = ("label", "score", "identifier", "name")  # of an entity. The rest follow from its place
_TYPES = {field.name: str(field.type).replace("double", "float64") for field in SCHEMA}
_PLACE_TYPES = {name: kind for name, kind in _TYPES.items() if name not in _OWN_COLUMNS}


class DocumentRows(NamedTuple):
    """Row `i` comes from `documents[owners[i]]`."""

    documents: Sequence[Document]
    rows: Any
    owners: NDArray[np.int64]
    are_tagged: list[bool]


def document_rows(store: Store, file: Path, format: str | None, tally: Tally) -> Iterator[DocumentRows]:
    n_done = 0
    if format in (None, "jsonl"):
        with suppress(OtherForm), open_source(file, str(file)) as source:
            for block in json_blocks(source, store.helper):
                yield _of_json(store, block)
                n_done += len(block.together.documents)
            tally.files_read += 1
            return
    for documents in document_batches(islice(read(file, format, tally=tally), n_done, None)):
        yield _of_documents(store, documents)


def _of_json(store: Store, block: JsonBlock) -> DocumentRows:
    together, entities, abbreviations = block
    labels = coded(entities["label"])
    spans = Spans[Any](
        together.text, np.asarray(entities["start"]), np.asarray(entities["end"]), label=labels
    )
    are_needed = store.are_needed(labels, owners_of(together, spans))
    spans, own = spans.where(are_needed), entities if are_needed.all() else entities.filter(are_needed)
    _complete(store, together, spans, has_abbreviations=abbreviations is not None)
    if abbreviations is None:
        abbreviations = together.gather_pairs("abbreviations")
    table = table_of(together, spans, abbreviations, _PLACE_TYPES)
    rows = pa.record_batch(
        [*table.to_arrow().columns, *own.select(_OWN_COLUMNS).columns], [*_PLACE_TYPES, *_OWN_COLUMNS]
    )
    check_texts(own["text"], rows["text"])
    return DocumentRows(together.documents, typed(rows), table.owners, [True] * len(together.documents))


def _of_documents(store: Store, documents: list[Document]) -> DocumentRows:
    are_tagged = ["entities" in document.layers for document in documents]
    together = Joined(documents)
    spans = together.gather("entities", _OWN_COLUMNS)
    spans = spans.where(store.are_needed(spans.labels, owners_of(together, spans)))
    _complete(store, together, spans, has_abbreviations=False)
    table = table_of(together, spans, together.gather_pairs("abbreviations"), _TYPES)
    return DocumentRows(documents, typed(table.to_arrow()), table.owners, are_tagged)


def _complete(store: Store, together: Joined, spans: Spans[Any], *, has_abbreviations: bool) -> None:
    """Give the documents with mentions the abbreviations and sentences that their format left out."""
    owners, documents = owners_of(together, spans), list(together.documents)
    needed = {
        "abbreviations": set() if has_abbreviations else set(owners.tolist()),
        "sentences": store.may_pair(spans.labels, owners),
    }
    lacking = defaultdict[tuple[str, ...], list[int]](list)
    for place in sorted(set().union(*needed.values())):
        present = documents[place].layers
        if layers := tuple([name for name in needed if place in needed[name] and name not in present]):
            lacking[layers].append(place)
    for layers, places in lacking.items():
        completed = _tagger(layers).pipe([documents[place] for place in places])
        for place, document in zip(places, completed, strict=True):
            documents[place] = document
    together.documents = documents


@cache
def _tagger(layers: tuple[str, ...]) -> "tagase.Tagger":
    return tagase.load(layers=layers)
