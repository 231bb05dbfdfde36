"""A concept's trait. From its highest bits: prior 4, kind 3, species 5, place in its family 4.

The readers take one trait or an array of them. `index` has them compiled, for kernels.
"""

from typing import Any

from tagase.layers.links.records import signed


def trait_of(prior: Any, kind: Any, species: Any, place: Any) -> Any:
    return prior << 12 | kind << 9 | species << 4 | place


def prior_in(trait: Any) -> Any:
    return signed(trait) >> 12


def kind_in(trait: Any) -> Any:
    return signed(trait) >> 9 & 7


def species_in(trait: Any) -> Any:
    return signed(trait) >> 4 & 31


def place_in_family(trait: Any) -> Any:
    return signed(trait) & 15
