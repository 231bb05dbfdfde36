"""JSON Lines as tagase writes them, whose entities Arrow parses straight into columns.

To make an object of each entity would take a summary nearly as long as tagging did.
"""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.json

from tagase.document.joining import Joined
from tagase.document.layers import Spans
from tagase.errors import InputError
from tagase.formats.options import NamedColumns
from tagase.formats.standoff.jsonl import documents_in
from tagase.formats.standoff.records import Record
from tagase.formats.streams.source import Source
from tagase.kernels.arrays import Ints

_BLOCK_BYTES = 2 << 20
_BLOCKS_AHEAD = 4
_LONGEST_LINE = 32 << 20
_CUT = b',"entities":['
_KEYS_BEFORE_CUT = {"id", "text", "metadata", "sections", "sentences", "tokens", "chunks"}
_SPAN = {"start": "int32", "end": "int32", "text": "string"}
_ENTITY = pa.struct(_SPAN | {"label": "string", "score": "float64", "identifier": "string", "name": "string"})
_DEFINITION = pa.struct(dict.fromkeys(("short", "long"), pa.struct(_SPAN)))
_AFTER_CUT = pyarrow.json.ParseOptions(
    pa.schema({"entities": pa.list_(_ENTITY), "abbreviations": pa.list_(_DEFINITION)}),
    unexpected_field_behavior="error",
)


class OtherForm(Exception):
    """From here on the file is not as tagase writes it. The ordinary reader takes it, or names the fault."""


class JsonBlock(NamedTuple):
    """Documents without entities and abbreviations. The offsets of those count in `together.text`."""

    together: Joined
    entities: Any  # a `pyarrow.RecordBatch`, in order. Call `check_texts` on those that are used
    abbreviations: Ints | None  # None if the records do not have that layer


class _CutLines(NamedTuple):
    heads: list[bytes]
    tails: Future[Any]  # a `pyarrow.Table`


def json_blocks(source: Source, helper: Executor) -> Iterator[JsonBlock]:
    """The `helper` parses the entities of the next blocks while one is used."""
    _require(source.head.startswith(b'{"id":'))
    blocks = (_cut(lines, helper) for lines in _line_blocks(source))
    ahead = deque(islice(blocks, _BLOCKS_AHEAD))
    while ahead:
        try:
            block = _block(source, ahead.popleft())
        except (InputError, pa.ArrowException, orjson.JSONDecodeError):
            raise OtherForm from None
        ahead.extend(islice(blocks, 1))
        yield block


def _line_blocks(source: Source) -> Iterator[list[bytes]]:
    held = b""
    while (data := source.stream.read(_BLOCK_BYTES)) or held:
        lines = io.BytesIO(held + data).readlines()
        held = lines.pop() if data and not data.endswith(b"\n") else b""
        _require(len(held) < _LONGEST_LINE)
        if lines:
            yield lines


def _cut(lines: list[bytes], helper: Executor) -> _CutLines:
    heads: list[bytes] = []
    tails: list[bytes | memoryview] = []
    for line in lines:
        # JSON escapes the quotes inside a string, and a cut inside an object leaves a head that is not valid.
        cut = line.find(_CUT)
        _require(cut > 0)
        heads.append(line[:cut] + b"}")
        tails += b"{", memoryview(line)[cut + 1 :]
    content = b"".join(tails)
    options = pyarrow.json.ReadOptions(use_threads=False, block_size=len(content) + 1)
    return _CutLines(
        heads, helper.submit(pyarrow.json.read_json, pa.BufferReader(content), options, _AFTER_CUT)
    )


def _block(source: Source, lines: _CutLines) -> JsonBlock:
    records = [(0, _needed_part(orjson.loads(head))) for head in lines.heads]
    together = Joined(list(documents_in(records, source, NamedColumns())))
    table = lines.tails.result()
    table.validate(full=True)
    _require(len(table) == len(records) and table["abbreviations"].null_count in (0, len(table)))
    entities, definitions = (column.combine_chunks() for column in table.columns)
    return JsonBlock(together, _entities(together, entities), _abbreviations(together, definitions))


def _needed_part(record: Record) -> Record:
    _require(record.keys() <= _KEYS_BEFORE_CUT and type(record.get("text")) is str)
    _require("id" in record and type(record["id"]) is not float)  # orjson makes one of a very long number
    record.pop("chunks", None)
    if "tokens" in record:
        _require(bool(record.get("sentences")) or not record["tokens"])
        record["tokens"] = record.get("sentences", [])  # only their edges are needed
    return record


def _entities(together: Joined, lists: Any) -> Any:
    items = lists.flatten()
    starts, ends = _offsets(together, lists, items)
    _, _, texts, labels, scores, *links = items.flatten()
    _require((np.diff(starts.astype(np.int64) << 32 | ends) >= 0).all())
    _require(not labels.null_count and (np.abs(np.asarray(scores.fill_null(0))) <= 1).all())
    return pa.record_batch([starts, ends, texts, labels, scores, *links], pa.schema(_ENTITY))


def _abbreviations(together: Joined, lists: Any) -> Ints | None:
    if lists.null_count:
        return None
    columns: list[Ints] = []
    for form in lists.flatten().flatten():
        columns += (edges := _offsets(together, lists, form))
        check_texts(form.field("text"), pa.array(Spans[Any](together.text, *edges).texts(), "string"))
    return np.stack(columns, 1)


def _offsets(together: Joined, lists: Any, spans: Any) -> tuple[Ints, Ints]:
    """The starts and ends, in the joined text, of the `spans` that each document has in `lists`."""
    starts, ends, *_ = spans.flatten()
    _require(not (starts.null_count or ends.null_count))
    owners = np.asarray(lists.value_parent_indices())
    origins, sizes = together.origins[owners], np.diff(together.origins)[owners] - 1
    starts, ends = np.asarray(starts), np.asarray(ends)
    _require(((starts >= 0) & (starts < ends) & (ends <= sizes)).all())
    return starts + origins, ends + origins


def check_texts(stated: Any, found: Any) -> None:
    _require(stated.equals(found))


def _require(is_so: object) -> None:
    if not is_so:
        raise OtherForm
