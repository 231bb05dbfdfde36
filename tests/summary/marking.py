"""Documents whose entities are given, so that no test depends on a model."""

import re

import tagase
from tagase import Document, Entity
from tagase.document.metadata import pubmed_mark

MARK = re.compile(r"\{([^|}]+)\|([^|}]+)(?:\|([^}]+))?\}")
TAGGER = tagase.load(layers=["abbreviations"])


def marked(id, text, version=None, **metadata):
    """A document from text in which a mention is written {text|label} or {text|label|identifier}."""
    entities = []
    while found := MARK.search(text):
        start = found.start()
        entities.append(Entity(start, start + len(found[1]), found[1], found[2], 0.75, found[3]))
        text = text[:start] + found[1] + text[found.end() :]
    metadata |= {} if version is None else pubmed_mark(version)
    return TAGGER(Document(text, id, metadata=metadata, entities=entities))


def counts(result):
    return {row["name"]: (row["mentions"], row["documents"]) for row in result.records()}
