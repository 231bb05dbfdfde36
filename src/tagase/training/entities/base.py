"""Going on from a base model: which of its parts learn which labels, and what each starts from.

New labels get a part of their own (see `models.joining`), so they take no mention from the base's labels.
"""

import copy
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagase.document import Document
from tagase.document.metadata import marked_labels
from tagase.errors import InputError, UsageError
from tagase.evaluation.corpora import labels_marked_in
from tagase.kernels.arrays import Floats
from tagase.labels import labels_in, relabelled, respelt_label, standard_label
from tagase.maxent.index import Index
from tagase.maxent.linear import Linear
from tagase.models import Model, load_model
from tagase.models.joining import joined, parts_of
from tagase.models.parts import load_background, load_keys, store_background
from tagase.tagger import Tagger
from tagase.training.run import TrainingRun

_TRUST = 40  # mentions on which the base is taken to be right, so that a rare label's few say little
_SAME_MEANING = 0.7  # the agreement above which another name for a label of the base is that label


class Start(NamedTuple):
    """What one part starts from."""

    base: Model
    labels: tuple[str, ...]  # the base's own, or only new ones
    agreement: Floats  # [n_labels]: the base's F1 on the corpus, or 0 for a new label

    @property
    def is_new(self) -> bool:
        return self.labels != self.base.labels


def go_on(
    source: str | os.PathLike[str] | Model, run: TrainingRun, train: Callable[[TrainingRun, Start], Model]
) -> Model:
    """`train` makes one part. A part none of whose labels the corpus marks stays as it is."""
    base = load_model(source)
    if base.method != "entities":
        raise UsageError(f"{base.name} cannot be a base; give a model of the method entities")
    run = _under_labels_of(base, run)
    marked = set[str]().union(*(labels_marked_in(one, ()) for one in run.documents))
    if not marked:
        raise InputError("the documents have no entities to learn from; give an annotated corpus")
    plans = [(part, part.labels) for part in parts_of(base)]
    if new := tuple(sorted(labels_in(run.documents).difference(base.labels))):
        plans.append((plans[0][0], new))
    parts = []
    for part, labels in plans:
        if marked.isdisjoint(labels):
            parts.append(_unchanged(part))
            continue
        own = replace(run, documents=_with_only(labels, run.documents), dev=_with_only(labels, run.dev))
        comparison = _Comparison(part, own.documents)
        agreement = [comparison.agreement(one, [one]) if one in part.labels else 0 for one in labels]
        parts.append(train(own, Start(part, labels, np.array(agreement, np.float32))))
        if "yields" in part.settings or labels == new:
            parts[-1].settings["yields"] = _yields(joined(parts[:-1]), labels, part, own.documents)
    model = joined(parts)
    _inherit_card(model, base, run)
    return model


def _yields(
    earlier: Model, labels: Sequence[str], base: Model, documents: Sequence[Document]
) -> dict[str, list[str]]:
    """A label yields to each earlier one, unless a corpus has shown that one name can have both."""
    comparison, before = _Comparison(earlier, documents), base.settings.get("yields", {})
    return {
        label: [
            other for other in before.get(label, earlier.labels) if not comparison.taken_for[label][other]
        ]
        for label in labels
    }


def _unchanged(part: Model) -> Model:
    """In today's format, whichever it was stored in."""
    model = Model.new(part.method, list(part.labels))
    model.settings.update(copy.deepcopy(part.settings))
    store_background(model, load_background(part))
    weights = ("words.", "spans.", "embedding.", "network.")
    model.arrays |= {name: array for name, array in part.arrays.items() if name.startswith(weights)}
    return model


def _with_only(labels: Collection[str], documents: Sequence[Document]) -> list[Document]:
    return [one.replace(entities=[e for e in one.entities if e.label in labels]) for one in documents]


class _Comparison:
    """What a base finds in a corpus, beside what is marked there."""

    def __init__(self, base: Model, documents: Sequence[Document]) -> None:
        self._pairs = list(zip(documents, Tagger(base, layers=["entities"]).pipe(documents), strict=True))
        self.taken_for: dict[str, Counter[str | None]] = defaultdict(Counter)  # by the corpus's label
        for document, tagged in self._pairs:
            found: dict[tuple[int, int], list[str | None]] = defaultdict(list)
            for one in tagged.entities:
                found[one.start, one.end].append(one.label)
            for entity in document.entities:
                self.taken_for[entity.label].update(found[entity.start, entity.end] or [None])

    def agreement(self, label: str, names: Collection[str]) -> float:
        """The F1 of the base's `label`, if the corpus's `names` stand for it."""
        counts = sum((self.taken_for[name] for name in names), Counter())
        n_found = sum(
            tagged.entities.labels.tolist().count(label)
            for document, tagged in self._pairs
            if not labels_marked_in(document, names).isdisjoint(names)
        )
        return (2 * counts[label] + _TRUST) / (counts.total() + n_found + _TRUST)


def _names_in(base: Model, documents: Sequence[Document]) -> dict[str, str]:
    """The base's name for each other name of one of its labels.

    A known name counts only if the corpus uses it as the base does. `Cancer` is a name for `disease`, but a
    corpus that marks only cancers would teach that no other disease is one.
    """
    own = labels_in(documents).union(*(marked_labels(one) or () for one in documents))
    # A corpus that has `Drug` beside `chemical` means two things by them.
    free = [label for label in base.labels if label not in own]
    by_type, groups = {standard_label(label): label for label in reversed(free)}, defaultdict(list)
    for label in sorted(own.difference(base.labels)):
        if (name := by_type.get(standard_label(label)) or respelt_label(label, free)) in free:
            groups[name].append(label)
    comparison = _Comparison(base, documents if groups else ())
    return {
        label: name
        for name, labels in groups.items()
        for label in labels
        if respelt_label(label, free) == name or comparison.agreement(name, labels) >= _SAME_MEANING
    }


def _under_labels_of(base: Model, run: TrainingRun) -> TrainingRun:
    """With the base's name for each label that it knows, and with the labels that each document marks."""
    if names := _names_in(base, run.documents):
        pairs = ", ".join(f"{label} as {name}" for label, name in sorted(names.items()))
        logging.getLogger("tagase").warning(f"learning the base's labels: {pairs}")
    documents = [relabelled(one, names) for one in run.documents]
    labels = labels_in(documents).union(base.labels if run.marks_every_label else ())
    documents = [
        one.replace(metadata=one.metadata | {"marked_labels": sorted(labels_marked_in(one, labels))})
        for one in documents
    ]
    return replace(run, documents=documents, dev=[relabelled(one, names) for one in run.dev])


def stored_table(base: Model, name: str) -> Linear:
    quanta = base.arrays[f"{name}.weights"]
    weights = np.zeros((len(quanta) + 1, quanta.shape[1]), np.float32)
    weights[1:] = quanta * np.float32(base.settings[f"{name}.step"])
    return Linear(Index.of(load_keys(base, name)), weights)


def _inherit_card(model: Model, base: Model, run: TrainingRun) -> None:
    """The base's credits, terms and weaknesses still hold. Its scores do not."""
    name, card = Path(base.name).stem, base.manifest
    mentions = Counter(entity.label for document in run.documents for entity in document.entities)
    model.manifest |= {
        "base": name,
        "corpora": list(card["corpora"]),
        "licence": f"Set by whoever trained it, within the terms of its base, {name}: {card['licence']}",
        "weaknesses": list(card.get("weaknesses", ())),
        "learnt": model.manifest["learnt"] | {"mentions": dict(mentions)},
    }
