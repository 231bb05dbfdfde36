"""Texts put an isoform's number first, as in `type II 3beta-HSD`, and vocabularies put it last."""

from tagase.kernels.jit import inline
from tagase.layers.links.records import Record
from tagase.layers.links.words import CLASSES, DIGIT, append, packed, packed_at, word_end

_TYPE, _NUMBER, _SPACE = packed("type")[0], len("type "), ord(" ")


@inline
def spell_type_last(alias: Record, name: Record) -> None:
    """Write the alias so, if the name has another number too. With one, the order does not count anyway."""
    if name.length <= _NUMBER or packed_at(name, 0, _NUMBER - 1) != _TYPE:
        return
    end, has_digit = word_end(name, _NUMBER), False
    for i in range(end, name.length):
        has_digit |= CLASSES[name.letters[i]] == DIGIT
    if has_digit and name.letters[end] == _SPACE:
        for i in range(end + 1, name.length):
            append(alias, name.letters[i])
        for i in range(_NUMBER - 1, end):
            append(alias, name.letters[i])
