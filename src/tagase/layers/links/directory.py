"""What the bundled linker knows of an identifier. Nothing here is compiled."""

from collections.abc import Iterable, Iterator

import numpy as np

from tagase.layers.links.concepts import Concepts, load_concepts
from tagase.layers.links.traits import place_in_family, species_in
from tagase.models import load_model

_HUMAN = 0  # as `species` numbers it


def _numbered(concepts: Concepts, identifiers: Iterable[str]) -> Iterator[tuple[str, int]]:
    wanted = set(identifiers)
    for shelf, prefix in enumerate(concepts.prefixes):
        if suffixes := {
            one.removeprefix(prefix).encode(errors="replace") for one in wanted if one.startswith(prefix)
        }:
            for suffix, concept in concepts.find(shelf, suffixes):
                yield prefix + suffix.decode(), concept


def official_names(identifiers: Iterable[str]) -> dict[str, str]:
    """The name of each identifier that has one. It reads all of a vocabulary's concepts, so ask once."""
    concepts = load_concepts(load_model("links"))
    return {one: name for one, concept in _numbered(concepts, identifiers) if (name := concepts[concept][1])}


def human_orthologues(identifiers: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The identifier and symbol of the human orthologue of each other species' gene that has one."""
    model, found = load_model("links"), {}
    concepts, traits = load_concepts(model), model.array("index.traits", np.uint16, None)
    for one, concept in _numbered(concepts, (one for one in identifiers if one.startswith("NCBIGene:"))):
        head = max(concept - int(place_in_family(traits[concept])), 0)
        identifier, symbol = concepts[head]
        if head != concept and species_in(traits[head]) == _HUMAN and identifier and symbol:
            found[one] = identifier, symbol
    return found
