"""Two names of a document that may be one thing, though no definition says so."""

from tagase.kernels.arrays import Bytes, Keys
from tagase.kernels.hashing import lower
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.records import Records, signed
from tagase.layers.links.spelling_out import Passage
from tagase.text.characters import CLOSER, DIGIT, OPENER, UPPER

BRACKETED, CONTRACTED, INITIALS = range(3)  # amrubicin (SM-5887); HCTZ for hydrochlorothiazide; KA

_LONGEST_SHORT_FORM = 6
_MOST_RIVALS = 200  # names that one short form is tried against, which keeps the time linear
_FEW_NAMES = 30  # among more, or for two letters, some name has a short form's letters by chance


@inline
def is_bracketed_after(passage: Passage, m: int) -> bool:
    """Whether mention `m` stands alone in brackets, right after a mention of its label."""
    mentions, kinds = passage.mentions, passage.kinds
    is_next = mentions[m - 1, 2] == mentions[m, 2] and mentions[m, 0] - mentions[m - 1, 1] == 2
    return bool(is_next and kinds[mentions[m, 0] - 1] == OPENER and kinds[mentions[m, 1]] == CLOSER)


@inline
def _shortening(chars: Keys, kinds: Bytes, start: int, end: int, long_start: int, long_end: int) -> int:
    """`INITIALS`, `CONTRACTED` if the short form's letters only occur in that order, or else 0."""
    letter, initial, n_words = start, start, 0
    for i in range(long_start, long_end):
        letter += letter < end and lower(chars[i]) == lower(chars[letter])
        opens_word = kinds[i - 1] < DIGIT <= min(kinds[i], kinds[i + 1])  # but not the s of Crohn's
        if i == long_start or opens_word:
            initial += initial < end and lower(chars[i]) == lower(chars[initial])
            n_words += 1
    return INITIALS if initial == end == start + n_words else CONTRACTED if letter == end else 0


@kernel
def find_long_form(passage: Passage, uses: Records, number: int) -> None:
    """If a name is a few capitals, make its partner the known name that they shorten best."""
    use, mentions, chars, kinds = uses[number], passage.mentions, passage.chars, passage.kinds
    start, end = signed(mentions[use.mention, 0]), signed(mentions[use.mention, 1])
    if not (2 <= end - start <= _LONGEST_SHORT_FORM and kinds[start] == kinds[start + 1] == UPPER):
        return
    end -= chars[end - 1] == ord("s")
    least_bond = CONTRACTED if len(uses) <= _FEW_NAMES and end - start > 2 else INITIALS
    for other in range(max(number - _MOST_RIVALS // 2, 0), min(number + _MOST_RIVALS // 2, len(uses))):
        m = uses[other].mention
        long_start, long_end = signed(mentions[m, 0]), signed(mentions[m, 1])
        is_rival = mentions[m, 2] == mentions[use.mention, 2] and long_end - long_start > _LONGEST_SHORT_FORM
        if is_rival and uses[other].senses.n and lower(chars[long_start]) == lower(chars[start]):
            bond = _shortening(chars, kinds, start, end, long_start, long_end)
            if bond > use.bond and bond >= least_bond:
                use.partner, use.bond = other, bond
