"""`p-ERK` is the phosphorylated ERK. Keys ignore case and hyphens, and would read it as the gene PERK."""

from tagase.kernels.jit import inline
from tagase.layers.links.records import Record
from tagase.layers.links.words import (
    CAPITAL,
    CLASSES,
    DIGIT,
    MOST_LETTERS,
    SMALL,
    drop_letters,
    packed,
    packed_at,
)

_PREFIX, _LENGTH = packed("p-")[0], len("p-")
_SHORTEST_SYMBOL = 3  # `p-Gp` is P-glycoprotein


@inline
def drop_phospho_prefix(name: Record) -> None:
    """Only before a symbol, such as `Akt` or `p65`. A capital P belongs to the name, as in `P-Rex1`."""
    if not _LENGTH + _SHORTEST_SYMBOL <= name.length <= MOST_LETTERS or CLASSES[name.letters[0]] == CAPITAL:
        return
    first, second = CLASSES[name.letters[_LENGTH]], CLASSES[name.letters[_LENGTH + 1]]
    is_symbol = first == CAPITAL or (first == SMALL and second == DIGIT)
    if is_symbol and packed_at(name, 0, _LENGTH) == _PREFIX:
        drop_letters(name, _LENGTH)
