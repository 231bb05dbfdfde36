"""Which species a document speaks of, and where: the evidence for the species of its genes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.hashing import SEED, extend, to_key
from tagase.kernels.jit import inline, kernel
from tagase.layers.links.induced import speaks_of_harm
from tagase.layers.links.records import Record, Records, record, signed
from tagase.maxent.index import prefetch_slot, row_of
from tagase.text.characters import DIGIT, HYPHEN, LINE_BREAK, LOWER, SPACE, STOP

# Species are numbered by the linker: first those whose genes it has, from human and mouse. Then these.
N_WITH_GENES = 16
BACTERIUM, VIRUS, OTHER_SPECIES = range(N_WITH_GENES, N_WITH_GENES + 3)
N_SPECIES = OTHER_SPECIES + 1
HUMAN, MOUSE = 0, 1
NAMED, IMPLIED, CULTURED, GRAFTED = range(4)  # kinds of cue: murine, patients, HeLa, nude mice
OF_DRUGS = -1, 3  # a cue to no species, but to the effects of drugs: adverse, overdose
LEAN_WORDS = 64  # the number of words that a lean is scaled to
LEAN_STEP = 1 / 128  # in log odds
PREFIX = np.uint64(1)  # the salt of a cue such as the h of hTERT

_CASE_BIT = 32
_MARKS = (1 << DIGIT) - 1 & ~(1 << SPACE | 1 << HYPHEN | 1 << STOP)  # a set of kinds
_STOPS = 1 << STOP | 1 << LINE_BREAK
_NEAR = 1, 3  # words between a cue and a mention after it, and before it

# Sets of species have a bit for each.
SUBJECTS = record(
    counts=(np.int32, (N_SPECIES, 4)),  # of cues, by kind
    lean=np.float64,  # the log odds, from its other words, that the document is on rodents and not on people
    present=np.int64,
    in_title=np.int64,
    first=np.int64,
    commonest=np.int64,
    n_drug_cues=np.int64,
    has_harm=np.bool_,  # whether one of those speaks of harm
)
SETTING = record(
    before=np.int32,  # named just before the mention, or in it: human IL-6
    after=np.int32,  # named just after it: Pten knockout mice
    sentence=np.int32,
    last=np.int32,  # the last cue so far
    first=np.int32,  # the first mention that is written like this one
    use=np.int32,  # the number of the mention's name among the document's
    key=np.uint64,  # of that name
)
# A run of letters and digits.
RUN = record(
    state=np.uint64,  # its hash
    end=np.int32,
    step=np.int32,  # the runs and marks up to it; spaces, hyphens and stops do not count
    sentence=np.int32,
    cue=np.int32,
)


class CueTable(NamedTuple):
    """Cues as they are stored: see `cue_for`. The row of `keys[k]` is `k + 1`."""

    keys: Keys
    values: Bytes
    leans: NDArray[np.int8]


@kernel
def find_runs(runs: Records, chars: Keys, kinds: Bytes, start: int, end: int) -> int:
    """Fill `runs`, but for their cues, from `chars[start:end]`. Returns their number.

    The hash ignores the case of the first letter. Where a run ends is hard to predict, so nothing asks:
    each character writes the run at hand, and the first one past it moves on to the next.
    """
    state, n, step, sentence, was_inside = SEED, 0, 0, 0, 0
    for i in range(start, end):
        kind, run = signed(kinds[i]), runs[n]
        is_inside, kept = signed(kind >= DIGIT), np.uint64(-was_inside)
        run.state, run.end, run.step, run.sentence = state, i, step, sentence
        state = extend(state & kept | SEED & ~kept, chars[i] | _CASE_BIT & was_inside - 1)
        n += was_inside & ~is_inside
        step += (_MARKS >> kind | is_inside & ~was_inside) & 1
        was_inside = is_inside
        if _STOPS >> kind & 1:
            sentence += kind == LINE_BREAK or (
                i + 2 < end and kinds[i + 1] == SPACE and kinds[i + 2] != LOWER
            )
    run = runs[n]
    run.state, run.end, run.step, run.sentence = state, end, step, sentence
    return n + was_inside


@inline
def cue_for(cues: Longs, state: np.uint64) -> int:
    """What a word, or a pair of words, says: `256 * lean + 4 * (species + 1) + kind`, or 0.

    A pair overrules its words: `fission yeast`, `bovine serum`. Any word may lean toward rodents or people.
    """
    return signed(np.int32(row_of(cues, to_key(state))))


@inline
def species_and_kind(cue: int) -> tuple[int, int]:
    """The species is -1 if there is none."""
    return min((cue & 255) >> 2, N_SPECIES) - 1, cue & 3


@inline
def _summarise(subjects: Record) -> None:
    most = 1
    for species in range(N_SPECIES):
        counts = subjects.counts[species]
        count = 2 * counts[NAMED] + counts[IMPLIED] + counts[CULTURED] + counts[GRAFTED]
        subjects.present |= (count > 0) << species
        if count >= most:
            subjects.commonest = (subjects.commonest if count == most else 0) | 1 << species
            most = count


@inline
def forget(subjects: Record) -> None:
    subjects.present = subjects.in_title = subjects.first = subjects.commonest = 0
    for species in range(N_SPECIES):
        for kind in range(4):
            subjects.counts[species, kind] = 0


@kernel
def read_cues(subjects: Record, settings: Records, runs: Records, mentions: Ints, cues: Longs) -> None:
    """Count the cues among a document's `runs`, and give each mention its setting."""
    for r in range(len(runs)):
        prefetch_slot(cues, to_key(runs[r].state))
    lean, n_of_drugs, has_harm = 0, 0, False
    for r in range(len(runs)):
        runs[r].cue = cue_for(cues, runs[r].state)
        lean += runs[r].cue >> 8
    m = m_of_sentence = n_sentences = 0  # mentions from m on have not begun
    sentence = last = named = step_of_named = last_inside = 0
    for r in range(len(runs) + 1):
        if r == len(runs) or runs[r].sentence != n_sentences:
            for ended in range(m_of_sentence, m):
                settings[ended].sentence = sentence
            subjects.in_title |= 0 if n_sentences else sentence
            if r == len(runs):
                break
            m_of_sentence, n_sentences, sentence, named = m, runs[r].sentence, 0, 0
        run = runs[r]
        while m < len(mentions) and mentions[m, 0] < run.end:
            setting, is_near = settings[m], run.step - step_of_named <= _NEAR[0] + 1
            setting.before, setting.after, setting.last = named * is_near, 0, last
            m += 1
        is_inside = m > 0 and run.end <= mentions[m - 1, 1]
        last_inside = r if is_inside else last_inside
        if not run.cue & 255:
            continue
        if species_and_kind(signed(run.cue)) == OF_DRUGS:
            n_of_drugs, has_harm = n_of_drugs + 1, has_harm or speaks_of_harm(run.state)
        previous = runs[r - 1].state if r else SEED
        following = runs[r + 1].state if r + 1 < len(runs) and runs[r + 1].sentence == n_sentences else SEED
        of_pair = cue_for(cues, extend(previous, run.state)) or cue_for(cues, extend(run.state, following))
        species, kind = species_and_kind(of_pair or signed(run.cue))
        if species >= 0:
            last = 1 << species
            subjects.counts[species, kind] += 1
            subjects.first = subjects.first or last
            sentence |= last
            if kind == NAMED:
                named, step_of_named = last, run.step
                if is_inside:
                    settings[m - 1].before = last
            if m > m_of_sentence and 0 < r - last_inside <= _NEAR[1] + 1:
                settings[m - 1].after |= last
    for unread in range(m, len(mentions)):
        setting = settings[unread]
        setting.before = setting.after = setting.sentence = setting.last = 0
    subjects.lean = LEAN_STEP * lean * LEAN_WORDS / max(len(runs), LEAN_WORDS)
    subjects.n_drug_cues, subjects.has_harm = n_of_drugs, has_harm
    _summarise(subjects)
