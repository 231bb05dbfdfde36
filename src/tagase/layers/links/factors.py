"""A factor with a Roman numeral is a clotting factor, and the genes' own names say so: `factor IX`."""

import numpy as np

from tagase.kernels.jit import inline
from tagase.layers.links.records import Record, signed
from tagase.layers.links.words import append, packed, packed_at, place_in

_FACTOR, _NUMERAL = packed("factor")[0], len("factor ")
# Factor I is also one of complement, and XIII has two genes. An `a` marks a protein's active form.
_NUMERALS = "ii", "iii", "v", "vii", "viii", "ix", "x", "xi", "xii"
_PLAIN, _ACTIVE = packed(*_NUMERALS), packed(*(f"{numeral}a" for numeral in _NUMERALS))
_IN_FULL = np.frombuffer(b"coagulation factor ", np.uint8).copy()


@inline
def spell_clotting_factor(text: Record) -> None:
    """Write `factor IXa` anew as `coagulation factor ix`, and leave any other name."""
    if text.length <= _NUMERAL or packed_at(text, 0, _NUMERAL - 1) != _FACTOR:
        return
    numeral = packed_at(text, _NUMERAL, text.length)
    if place := place_in(_PLAIN, numeral) or place_in(_ACTIVE, numeral):
        text.length, numeral = 0, _PLAIN[place - 1]
        for letter in _IN_FULL:
            append(text, letter)
        while numeral:
            append(text, signed(np.uint8(numeral)))
            numeral >>= np.uint64(8)
