"""What the linker is given for each label: concepts with their names."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tagase.layers.links.index import PREFERRED
from tagase.layers.links.traits import place_in_family, trait_of


def prior(n_documents: float) -> int:
    return min(math.ceil(1.2 * math.log2(1 + n_documents)), 15)


@dataclass
class LabelVocabulary:
    """Orthologous genes are added one after another, in the order of their species."""

    label: str
    threshold: float = 0.5
    has_species: bool = False
    has_genera: bool = False
    has_heads: bool = False
    is_descriptive: bool = False  # whether names are phrases, which texts reword and shorten
    stemmed: bool = True  # whether names are also held under their stem key
    identifiers: list[str] = field(default_factory=list)
    official: list[str] = field(default_factory=list)  # a name to show, or ""
    traits: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)  # of each name, as a place in `identifiers`
    sources: list[int] = field(default_factory=list)
    aliases: dict[str, int] = field(default_factory=dict)  # other identifiers that corpora give a concept
    classes: list[str] = field(default_factory=list)  # names such as `histone`, which no concept may claim

    def add_concept(
        self, identifier: str, official: str, prior: int = 0, kind: int = 0, species: int = 0, place: int = 0
    ) -> int:
        """`prior` is 0 to 15, `kind` any class from 0 to 7, and `place` the gene's place in its family."""
        self.identifiers.append(identifier)
        self.official.append(official)
        self.traits.append(trait_of(prior, kind, species, place))
        return len(self.identifiers) - 1

    def add_name(self, owner: int, name: str, source: int = PREFERRED) -> None:
        self.names.append(name)
        self.owners.append(owner)
        self.sources.append(source)

    def families(self) -> NDArray[np.int64]:
        """The place of the first of each concept's family."""
        places: NDArray[np.int64] = place_in_family(np.array(self.traits, np.int64))
        return np.arange(len(places)) - places
