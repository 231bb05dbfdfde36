"""Links the mentions of one document."""

from typing import NamedTuple

import numpy as np

from tagase.kernels.arrays import Ints, Longs
from tagase.kernels.hashing import ONE, SEED, ZERO, extend
from tagase.kernels.jit import inline, kernel
from tagase.kernels.prefetch import prefetch, prefetch_row
from tagase.layers.links.candidates import (
    ALIAS,
    NAME,
    SEARCH,
    Equivalents,
    clear,
    match_exactly,
    match_roughly,
)
from tagase.layers.links.context import (
    SPELLINGS,
    chosen_concept,
    describe_senses,
    forget_spellings,
    note_sense,
)
from tagase.layers.links.heads import cut_modifier, is_settled
from tagase.layers.links.index import NameIndex
from tagase.layers.links.induced import plain_sense
from tagase.layers.links.lists import ITEMS, find_items, share_out, write_part
from tagase.layers.links.notes import MENTION, SPELT_OUT, note, text_key
from tagase.layers.links.partners import BRACKETED, find_long_form, is_bracketed_after
from tagase.layers.links.ranking import BY_NAME, IN_CONTEXT, RANKING, rank
from tagase.layers.links.records import Record, Records, record, signed
from tagase.layers.links.senses import describe_candidates, keep_likeliest
from tagase.layers.links.species import (
    PREFIX,
    SUBJECTS,
    cue_for,
    find_runs,
    forget,
    read_cues,
    species_and_kind,
)
from tagase.layers.links.spelling_out import Passage, note_definitions, note_genus, spell_out
from tagase.layers.links.words import (
    CAPITAL,
    CLASSES,
    MOST_LETTERS,
    TEXT,
    hashed,
    mixed,
    read_words,
    word_end,
)

WORK = record(
    texts=(TEXT, 2),  # the name and its alias
    part=TEXT,  # of a list
    items=ITEMS,
    search=SEARCH,
    ranking=RANKING,
    subjects=SUBJECTS,
    spellings=SPELLINGS,
    n_uses=np.int64,
    initials=np.int64,  # of the short forms
    origin=np.int64,  # the number in the batch of the document's first mention
)


class Knowledge(NamedTuple):
    """All that a linker has learnt."""

    shelves: Records
    name_index: NameIndex
    equivalents: Equivalents
    cues: Longs  # these two are made by `table_of`
    weights: Longs


class Scratch(NamedTuple):
    """One thread's working state. A name's senses stay in `cache` until another name takes their place."""

    work: Records
    cache: Records
    trace: Records  # empty, unless the options are wanted; then nothing is taken from the cache


class Sheets(NamedTuple):
    """Room for what is worked out about one document."""

    uses: Records
    settings: Records
    runs: Records


@inline
def _note_prefix(senses: Record, work: Record, cues: Longs) -> None:
    """Where a name matched only without its first letters, those may name a species: hTERT, AtPIN1."""
    for s in range(senses.n):
        for c in range(work.search.n_candidates):
            candidate, sense = work.search.candidates[c], senses.senses[s]
            if candidate.family == sense.family:
                text = work.texts[candidate.role]
                end = word_end(text, 0)
                is_prefix = candidate.dropped & 1 and CLASSES[text.letters[end]] == CAPITAL
                sense.prefix = (
                    species_and_kind(cue_for(cues, hashed(PREFIX, text.letters, 0, end)))[0] + 1
                    if is_prefix
                    else 0
                )


@kernel
def _match_both(work: Record, index: NameIndex, shelf: Record) -> tuple[bool, bool]:
    search = work.search
    clear(search)
    for role in range(2):
        read_words(work.texts[role], search.words[role])
    name_is_firm = match_exactly(search, index, shelf, NAME)
    # A known long form settles its short form, but a gene's symbol often says more than its name.
    return name_is_firm, (shelf.has_species or not name_is_firm) and match_exactly(
        search, index, shelf, ALIAS
    )


@kernel
def _find_senses(
    senses: Record, work: Record, knowledge: Knowledge, shelf: Record, may_be_list: bool, trace: Records
) -> None:
    """What `work.texts` may mean: a list of names, or else some concepts."""
    search, index = work.search, knowledge.name_index
    senses.n, senses.n_parts, senses.induced, senses.may_be_short, is_cut = 0, 1, 0, 0, False
    while True:
        name_is_firm, alias_is_firm = _match_both(work, index, shelf)
        is_open = not (name_is_firm or is_cut)  # an ending must be a name as it stands
        for role in range(is_open * may_be_list * (1 if alias_is_firm else 2)):
            senses.role = role
            if share_out(senses, work.texts[role], work, index, shelf):
                return
            if work.items.n > 1:  # trying its parts took the search's place
                _match_both(work, index, shelf)
        for role in range(is_open * (1 if alias_is_firm or not shelf.has_species else 2)):
            match_roughly(search, index, knowledge.equivalents, shelf, role)
        describe_candidates(work.ranking, search, index, knowledge.equivalents, shelf)
        rank(work.ranking, knowledge.weights, BY_NAME, trace[:0] if is_cut else trace)
        keep_likeliest(senses, work.ranking, search, index, shelf)
        if not shelf.has_heads or is_settled(senses, index, is_cut):
            break
        is_cut, work.texts[ALIAS].length = True, 0
        if not cut_modifier(work.texts[NAME]):
            senses.n = 0
            break
    _note_prefix(senses, work, knowledge.cues)


@inline
def _key_of_texts(work: Record, shelf: int, may_be_list: bool) -> np.uint64:
    key = extend(SEED, 2 * shelf + may_be_list)
    for role in range(2):
        text = work.texts[role]
        key = hashed(extend(key, 256 + text.length), text.letters, 0, min(text.length, MOST_LETTERS))
    return mixed(key) | ONE


@inline
def _first_place(cache: Records, key: np.uint64) -> int:
    return signed(key >> ONE) & (len(cache) - 1)


@inline
def _place_in(cache: Records, key: np.uint64) -> int:
    """Of a key's two places: the one that has it, else an empty one, else its first."""
    first = _first_place(cache, key)
    second = first ^ 1
    if cache[first].key in (ZERO, key):
        return first
    return second if cache[second].key in (ZERO, key) else first


@inline
def _name_mentions(passage: Passage, settings: Records, scratch: Scratch, knowledge: Knowledge) -> None:
    """Give each mention that is the first of its spelling a key, and send for its name's senses."""
    work, mentions = scratch.work[0], passage.mentions
    for m in range(len(mentions)):
        shelf, setting = signed(mentions[m, 2]), settings[m]
        if shelf >= 0:
            key = text_key(MENTION, passage.chars, signed(mentions[m, 0]), signed(mentions[m, 1]))
            setting.first = note(passage.notes, extend(key, shelf), m)
            if setting.first >= m:
                spell_out(work, passage, knowledge.name_index, knowledge.shelves[shelf], m)
                setting.key = _key_of_texts(work, shelf, True)
                prefetch_row(scratch.cache, _first_place(scratch.cache, setting.key))


@inline
def _use_of(
    m: int, key: np.uint64, uses: Records, passage: Passage, scratch: Scratch, knowledge: Knowledge
) -> int:
    """The number of mention `m`'s name among the document's. A list's parts follow the list itself."""
    work, shelf = scratch.work[0], knowledge.shelves[passage.mentions[m, 2]]
    number = note(passage.notes, extend(SPELT_OUT, key), work.n_uses)
    if number != work.n_uses:
        return number
    part, n_parts, work.ranking.mention = -1, 0, work.origin + m
    while part < n_parts:  # the whole, and then each part of a list
        if part >= 0:
            whole = uses[number].senses
            spell_out(work, passage, knowledge.name_index, shelf, m)
            find_items(work.texts[whole.role], work.items)
            write_part(
                work.part, work.texts[whole.role], work.items, part, signed(whole.head), signed(whole.tail)
            )
            work.texts[NAME], work.texts[ALIAS].length = work.part, 0
            key = _key_of_texts(work, signed(passage.mentions[m, 2]), False)
        senses = scratch.cache[_place_in(scratch.cache, key)]
        if senses.key != key or len(scratch.trace):
            if part < 0:
                spell_out(work, passage, knowledge.name_index, shelf, m)
            _find_senses(senses, work, knowledge, shelf, part < 0, scratch.trace)
            senses.key = key
        prefetch(knowledge.name_index.traits, 2 * senses.senses[0].family * shelf.has_species)
        use = uses[work.n_uses]
        use.senses, use.concept, use.partner, use.bond, use.mention = senses, -1, -1, BRACKETED, m
        use.has_variant = False
        use.percent = use.before = use.after = use.some_sentence = 0
        use.every_sentence = use.always_last = -1
        note_sense(passage.notes, work.spellings, use, work.n_uses, shelf)
        work.n_uses += 1
        n_parts, part = signed(senses.n_parts) if senses.n_parts > 1 else n_parts, part + 1
    return number


@inline
def _parts(uses: Records, number: int) -> range:
    n_parts = signed(uses[number].senses.n_parts)
    return range(number + (n_parts > 1), number + (n_parts > 1) + n_parts)


@inline
def _gather(use: Record, setting: Record, percent: int) -> None:
    use.percent = max(use.percent, percent)
    use.before |= setting.before
    use.after |= setting.after
    use.some_sentence |= setting.sentence
    use.every_sentence &= setting.sentence
    use.always_last &= setting.last


@kernel
def _read_text(passage: Passage, start: int, end: int, cues: Longs, subjects: Record, sheets: Sheets) -> None:
    n_runs = find_runs(sheets.runs, passage.chars, passage.kinds, start, end)
    read_cues(subjects, sheets.settings, sheets.runs[:n_runs], passage.mentions, cues)


@kernel
def link_document(
    passage: Passage,
    start: int,
    end: int,
    knowledge: Knowledge,
    scratch: Scratch,
    sheets: Sheets,
    concepts: Ints,
) -> None:
    """Fill `concepts: int32[n_mentions, MOST_PARTS]`, which comes as zeros, for `chars[start:end]`."""
    work, mentions, shelves, notes = scratch.work[0], passage.mentions, knowledge.shelves, passage.notes
    uses, settings, work.n_uses, is_read = sheets.uses, sheets.settings, 0, False
    for slot in range(len(notes)):
        notes[slot] = 0
    forget(work.subjects)
    forget_spellings(work.spellings)
    work.initials = note_definitions(passage)
    for m in range(len(mentions)):
        prefetch(passage.chars, 4 * mentions[m, 0])
        if mentions[m, 2] >= 0:
            is_read |= shelves[mentions[m, 2]].has_species
            if shelves[mentions[m, 2]].has_genera:
                note_genus(passage, m)
    _name_mentions(passage, settings, scratch, knowledge)
    if is_read:
        _read_text(passage, start, end, knowledge.cues, work.subjects, sheets)
    for m in range(len(mentions)):
        if mentions[m, 2] >= 0:
            setting = settings[m]
            if setting.first < m:
                setting.use = settings[setting.first].use
            else:
                setting.use = _use_of(m, setting.key, uses, passage, scratch, knowledge)
            for number in _parts(uses, signed(setting.use)):
                _gather(uses[number], setting, mentions[m, 3])
            if m + 1 < len(mentions) and mentions[m + 1, 2] < 0:  # only variants have no shelf
                uses[setting.use].has_variant |= mentions[m + 1, 0] - mentions[m, 1] <= 1
            if m and is_bracketed_after(passage, m) and setting.use != settings[m - 1].use:
                uses[setting.use].partner, uses[settings[m - 1].use].partner = (
                    settings[m - 1].use,
                    setting.use,
                )
    for number in range(work.n_uses):
        use = uses[number]
        if use.senses.induced and not is_read:
            _read_text(passage, start, end, knowledge.cues, work.subjects, sheets)
            is_read = True
        if use.partner < 0 and use.senses.may_be_short and not shelves[mentions[use.mention, 2]].has_species:
            find_long_form(passage, uses[: work.n_uses], number)
    # With one species at most, a name has one sense in the document. With more, each setting is weighed.
    is_mixed = work.subjects.present & (work.subjects.present - 1) != 0
    for m in range(len(mentions)):
        if mentions[m, 2] < 0:
            continue
        setting, shelf, work.ranking.mention = settings[m], shelves[mentions[m, 2]], work.origin + m
        if not (is_mixed and shelf.has_species):
            setting.before = setting.after = setting.sentence = 0
        signature = signed(setting.before) << 40 | signed(setting.after) << 20 | setting.sentence
        n_found = 0
        for number in _parts(uses, signed(setting.use)):
            use = uses[number]
            if use.concept < 0 or use.setting != signature:
                describe_senses(work, notes, knowledge.name_index, shelf, uses, number, setting)
                rank(work.ranking, knowledge.weights, IN_CONTEXT, scratch.trace)
                use.setting = signature
                use.concept = chosen_concept(work.ranking, knowledge.name_index, shelf, use.percent)
                if use.senses.induced:
                    use.concept = plain_sense(use.senses, signed(use.concept), work.subjects)
            is_new = use.concept > 0
            for place in range(n_found):
                is_new &= concepts[m, place] != use.concept
            concepts[m, n_found] = use.concept * is_new
            n_found += is_new
