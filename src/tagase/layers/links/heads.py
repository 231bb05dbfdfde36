"""An unknown cell type or part of the body is a kind of what its ending names: `CD11c+ dendritic cells`."""

import numpy as np

from tagase.kernels.jit import inline, kernel
from tagase.layers.links.index import GENERIC, NameIndex, kind_of
from tagase.layers.links.records import Record
from tagase.layers.links.words import MOST_LETTERS, drop_letters, packed, packed_at, place_in

_LIKELY = np.log(0.5)
_SPACE, _PLUS = b" +"
_AFTER_HEAD = packed("of", "in", "from", "to", "with", "and", "or", "non", "not")


@inline
def is_settled(senses: Record, index: NameIndex, is_cut: bool) -> bool:
    """Whether the senses will do. Those of an ending must have that very name, and say something."""
    if not senses.n:
        return False
    best = senses.senses[0]
    if kind_of(index.traits[best.family]) == GENERIC:
        return bool(best.is_firm and not is_cut)
    return bool(senses.none < _LIKELY and (best.is_firm or not is_cut))


@kernel
def cut_modifier(text: Record) -> bool:
    """Drop what stands before the first space or plus. Returns False if no head can follow it."""
    end = 0
    while end < text.length and text.letters[end] != _SPACE and text.letters[end] != _PLUS:
        end += 1
    if end + 1 >= text.length or text.length > MOST_LETTERS or place_in(_AFTER_HEAD, packed_at(text, 0, end)):
        return False
    drop_letters(text, end + 1)
    return True
