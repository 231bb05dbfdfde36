"""From a batch's layers back to documents."""

from itertools import repeat
from typing import Any

from tagase.catalogue import LAYERS
from tagase.document import Document
from tagase.document.layers import Sentences, Spans, Tokens
from tagase.document.shares import Unshifted, packed
from tagase.text.batch import Batch


def annotated_documents(batch: Batch) -> list[Document]:
    """The batch's documents, with the layers that the batch has and any others as they came."""
    words = batch.tokens
    tokens = Tokens.unchecked(batch.text, words.starts, words.ends, {})
    spans: dict[str, Spans[Any]] = {"sentences": Sentences(tokens, words.bounds), "tokens": tokens}
    for name, result in batch.layers.items():  # a layer of columns comes after its spans
        if host := LAYERS[name].of:
            spans[host] = spans[host].with_columns(result)
        elif result is not words:
            spans[name] = result
    if len(batch.documents) == 1:
        origin = batch.origins[0]
        return [batch.documents[0].with_layers({name: Unshifted(one, origin) for name, one in spans.items()})]
    layers, shares = packed(batch.origins, spans)
    return list(map(Document.with_layers, batch.documents, repeat(layers), shares))
