"""Links the mentions of a batch in one compiled call."""

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Bytes, Ints, Keys, Longs, aligned
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.structs import Struct
from tagase.layers.links.concepts import Concepts
from tagase.layers.links.context import USE
from tagase.layers.links.document import WORK, Knowledge, Scratch, Sheets, link_document
from tagase.layers.links.lists import MOST_PARTS
from tagase.layers.links.ranking import TRACED
from tagase.layers.links.records import signed
from tagase.layers.links.senses import SENSES
from tagase.layers.links.species import RUN, SETTING
from tagase.layers.links.spelling_out import Passage
from tagase.layers.links.words import mixed
from tagase.text.characters import SPELLINGS

_CACHED_NAMES = 1 << 16
_MET_CONCEPTS = 1 << 16  # at least
_FULLEST = 0.75
_NOTES_EACH = 16  # slots for each mention and abbreviation
_LEAST_PERCENT = 60  # a doubtful mention needs a surer concept, but a plain name is always linked
_BITS_OF_ONE = np.float64(1).view(np.int64)


class Desk(Struct):
    """All that one thread links with. No result depends on what it has linked before.

    Each concept that it meets gets a place `p`, from 1, and is `met[p]`.
    """

    knowledge: Knowledge
    scratch: Scratch
    spellings: Longs
    slots: Ints  # open addressing on `met`
    met: Ints
    n_met: int

    def __init__(self, knowledge: Knowledge, scratch: Scratch, n_mentions: int) -> None:
        size = max(_MET_CONCEPTS, 2 << (MOST_PARTS * n_mentions).bit_length())
        slots, met = np.zeros(size, np.int32), np.zeros(size, np.int32)
        super().__init__(
            knowledge=knowledge, scratch=scratch, spellings=SPELLINGS, slots=slots, met=met, n_met=1
        )
        self.identifiers: list[str | None] = [None]  # of each place that has been decoded
        self.names: list[str | None] = [None]

    def has_room_for(self, n_mentions: int) -> bool:
        return len(self.names) + MOST_PARTS * n_mentions < _FULLEST * len(self.met)

    def decode(self, concepts: Concepts, n_met: int) -> None:
        """Extend `identifiers` and `names` to `n_met` places."""
        for place in range(len(self.names), n_met):
            identifier, name = concepts[self.met.item(place)]
            self.identifiers.append(identifier)
            self.names.append(name)


def new_scratch(n_traced: int = 0) -> Scratch:
    cache = aligned((2 if n_traced else _CACHED_NAMES,), SENSES)
    return Scratch(np.zeros(1, WORK), cache, np.zeros(n_traced, TRACED))


@driver
def link_mentions(
    desk: Desk, chars: Keys, kinds: Bytes, origins: Ints, abbreviations: Ints,
    starts: Ints, ends: Ints, scores: NDArray[np.float64], labels: Ints, shelves: Ints,
) -> tuple[Ints, int, int, int]:  # fmt: skip
    """The places of each mention's concepts, as `int32[MOST_PARTS, n_mentions]` with 0 for none. Then the
    numbers of places so far, of mentions with several concepts, and of mentions with no shelf.

    See `Mentions` for the arguments.
    """
    mentions, bounds = np.empty((len(starts), 4), np.int32), np.empty((len(origins), 2), np.int32)
    n_others = _tabulate(mentions, starts, ends, scores, labels, shelves)
    most, longest = _cut(origins, abbreviations, mentions, bounds)
    sheets = Sheets(
        np.empty((MOST_PARTS + 1) * most, USE), np.empty(most, SETTING), np.empty(longest // 2 + 1, RUN)
    )
    concepts, places = (
        np.empty((len(starts), MOST_PARTS), np.int32),
        np.empty((MOST_PARTS, len(starts)), np.int32),
    )
    whole = Passage(
        chars, kinds, desk.spellings, abbreviations, mentions, np.empty(_room_for(most), np.uint64)
    )
    _link_documents(whole, origins, bounds, desk.knowledge, desk.scratch, sheets, concepts)
    desk.n_met, n_listed = _place(desk.slots, desk.met, desk.n_met, concepts, places)
    return places, desk.n_met, n_listed, n_others


@kernel
def _tabulate(
    mentions: Ints, starts: Ints, ends: Ints, scores: NDArray[np.float64], labels: Ints, shelves: Ints
) -> int:
    """Fill `mentions` as `Passage` has them. Returns how many have no shelf."""
    n_others = 0
    for m in range(len(mentions)):
        # By its bits, since compiled code takes no number for NaN, which stands for no score.
        is_doubtful = m < len(scores) and np.float64(scores[m]).view(np.int64) < _BITS_OF_ONE
        mentions[m, 0], mentions[m, 1], mentions[m, 2] = starts[m], ends[m], shelves[labels[m]]
        mentions[m, 3] = max(100 * scores[m], _LEAST_PERCENT) if is_doubtful else 100
        n_others += mentions[m, 2] < 0
    return n_others


@kernel
def _cut(origins: Ints, abbreviations: Ints, mentions: Ints, bounds: Ints) -> tuple[int, int]:
    """Document `d` has the abbreviations and mentions from `bounds[d]` on.

    Returns the most of those, and the most characters, that a document has.
    """
    a = m = most = longest = 0
    for d in range(len(origins)):
        before = a + m
        while a < len(abbreviations) and abbreviations[a, 0] < origins[d]:
            a += 1
        while m < len(mentions) and mentions[m, 0] < origins[d]:
            m += 1
        bounds[d, 0], bounds[d, 1], most = a, m, max(most, a + m - before)
        longest = max(longest, origins[d] - origins[max(d - 1, 0)])
    return most, longest


@inline
def _room_for(n_items: int) -> int:
    size = 64
    while size < _NOTES_EACH * n_items:
        size *= 2
    return size


@kernel
def _link_documents(
    whole: Passage,
    origins: Ints,
    bounds: Ints,
    knowledge: Knowledge,
    scratch: Scratch,
    sheets: Sheets,
    concepts: Ints,
) -> None:
    """Fill `concepts: int32[n_mentions, MOST_PARTS]`, with 0 for none."""
    for m in range(len(concepts)):
        for part in range(MOST_PARTS):
            concepts[m, part] = 0
    for d in range(len(origins) - 1):
        a, m, a_stop, m_stop = bounds[d, 0], bounds[d, 1], bounds[d + 1, 0], bounds[d + 1, 1]
        if m_stop > m:
            passage = Passage(
                whole.chars,
                whole.kinds,
                whole.spellings,
                whole.abbreviations[a:a_stop],
                whole.mentions[m:m_stop],
                whole.notes[: _room_for(a_stop - a + m_stop - m)],
            )
            scratch.work[0].origin = m
            start, end = signed(origins[d]), signed(origins[d + 1] - 1)
            link_document(passage, start, end, knowledge, scratch, sheets, concepts[m:m_stop])


@kernel
def _place(slots: Ints, met: Ints, n_met: int, concepts: Ints, places: Ints) -> tuple[int, int]:
    """`met[places[part, m]] = concepts[m, part]`. Returns the numbers of places and of lists."""
    mask, n_listed = len(slots) - 1, 0
    for m in range(len(concepts)):
        n_listed += concepts[m, 1] > 0
        for part in range(MOST_PARTS):
            concept, place = concepts[m, part], 0
            if concept:
                slot = signed(mixed(np.uint64(concept))) & mask
                while slots[slot] and met[slots[slot]] != concept:
                    slot = (slot + 1) & mask
                if not slots[slot]:
                    slots[slot], met[n_met], n_met = n_met, concept, n_met + 1
                place = slots[slot]
            places[part, m] = place
    return n_met, n_listed
