"""The concepts that a name may stand for, with no document around it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tagase.document import Document
from tagase.document.items import Entity
from tagase.errors import UsageError, check_choice
from tagase.layers.links.library import ANY_LABEL, Library, standard_labels
from tagase.layers.links.linker import Linker, OwnLinks
from tagase.layers.links.mentions import Mentions
from tagase.layers.links.own_vocabulary import PathName, load_vocabulary
from tagase.layers.links.ranking import IN_CONTEXT
from tagase.layers.links.tracing import traced_options
from tagase.layers.links.traits import prior_in
from tagase.models import Model, load_model
from tagase.variants.normal_forms import identifier_of, normal_form

# It is no part of a cell line's name. After fewer letters it makes a type of cell, as in `NK cells`.
_CELLS = re.compile(r"(?i)(?<=\S{3}) cell(?:s| lines?)?$")
_LEAST_SCORE = 0.005
_WITH_SYMBOLS, _AS_SYMBOL = ("gene", "cell_line"), 8  # what looks like a symbol is likelier theirs
_INEXACT = 1e-4  # the weight of a label that has only a name a few edits away


class Candidate(NamedTuple):
    """A concept that a name may stand for, with its official `name` and the probability that it does."""

    identifier: str
    name: str | None
    label: str | None
    score: float


class _Option(NamedTuple):
    candidate: Candidate  # its score is given its label
    weight: float  # what it adds to its label's claim on the name


@cache
def _bundled() -> tuple[Model, Library]:
    model = load_model("links")
    with model.checking():
        return model, Linker(model).library


def _is_like_symbol(name: str) -> bool:
    return " " not in name and not (name.isalpha() and name[1:].islower())


def _options(library: Library, name: str, labels: Iterable[str]) -> Iterator[_Option]:
    if not (labels := list(labels)):
        return
    names = [_CELLS.sub("", name) if label == "cell_line" else name for label in labels]
    documents = [
        Document(one, entities=[Entity(0, len(one), one, label)])
        for one, label in zip(names, labels, strict=True)
    ]
    trace = traced_options(library.knowledge, Mentions.of_documents(documents, library.labels))
    for row in trace[(trace["ranker"] == IN_CONTEXT) & (trace["option"]["concept"] > 0)]:
        concept, score = int(row.option.concept), float(row.option.probability)
        identifier, official = library.concepts[concept]
        weight = score * 2 ** (int(prior_in(library.knowledge.name_index.traits[concept])) / 2)
        if labels[row.mention] in _WITH_SYMBOLS:
            weight *= _AS_SYMBOL if _is_like_symbol(names[row.mention]) else 1 / _AS_SYMBOL
        candidate = Candidate(str(identifier), official, labels[row.mention] or None, score)
        yield _Option(candidate, weight if row.option.is_firm else weight * _INEXACT)


def lookup(
    name: str, label: str | None = None, *, vocabulary: PathName | Iterable[PathName] = ()
) -> list[Candidate]:
    """The concepts that `name` may stand for, best first. A score is a probability.

    Without a `label`, the labels share it by how well they match and how well known their concepts are.
    `vocabulary` is as for `load`.
    """
    if not isinstance(name, str):
        raise TypeError(f"a name is a string, not {type(name).__name__}")
    if not (name := name.strip()):
        raise UsageError("the name is empty; give one to look up, such as aspirin")
    (model, bundled), own = _bundled(), load_vocabulary(vocabulary)
    own_labels = own.labels if own else ()
    labels = [*dict.fromkeys([*bundled.labels, "variant", *own_labels])]
    if label is not None:
        wanted = check_choice("label", standard_labels((label,))[0], filter(None, labels))
        labels = [wanted] + [ANY_LABEL] * (ANY_LABEL in own_labels and wanted not in own_labels)
    options = list(
        _options(bundled, name, (one for one in labels if one in bundled.labels and one not in own_labels))
    )
    if own:
        own_options = _options(
            OwnLinks(model, own).library, name, (one for one in labels if one in own_labels)
        )
        options += (option._replace(weight=option.weight * 2**20) for option in own_options)
    if "variant" in labels and "variant" not in own_labels and (form := normal_form(name)):
        options.append(_Option(Candidate(identifier_of(form), None, "variant", 1.0), 2**8))
    claims, best = defaultdict[str | None, float](float), dict[Candidate, float]()
    for candidate, weight in options:
        claims[candidate.label] += weight
    for candidate, _ in options:
        concept = candidate._replace(score=0)
        best[concept] = max(
            best.get(concept, 0), candidate.score * claims[candidate.label] / sum(claims.values())
        )
    found = [
        concept._replace(score=round(score, 4)) for concept, score in best.items() if score >= _LEAST_SCORE
    ]
    return sorted(found, key=lambda candidate: -candidate.score)
