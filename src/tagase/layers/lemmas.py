"""Lemmas, from rules of the form "a plural noun in -oses drops two letters and adds -is".

Each tag has a tree of endings, read from the word's last letter back, and the longest ending with a
rule decides. A node is known by the hash of its path. A step past the start of the word, or of its last
part in `T-cells`, leads to the rules for whole words.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tagase.document.columns import NO_EDIT, Coded, Edit
from tagase.features.templates import name_keys
from tagase.kernels.arrays import Bytes, Ints, Keys, Longs
from tagase.kernels.hashing import SEED, extend, to_key
from tagase.kernels.indexing import grown
from tagase.kernels.jit import driver, inline, kernel, typed_once
from tagase.kernels.structs import Struct
from tagase.maxent.index import Index, row_of
from tagase.models.model import Model
from tagase.models.parts import load_keys
from tagase.text.batch import Batch
from tagase.text.characters import CONNECTOR, HYPHEN, LOWER, UPPER
from tagase.text.vocabulary import Vocabulary
from tagase.text.workspace import CacheWidths, TypeCache

LONGEST_ENDING = 24
# Steps that end a path. The second keeps `AIDS` apart from `aids`, and the third `MRIs` from `iris`.
_START, _START_OF_CAPITALS, _SHORT_FORM = 1, 2, 3
_AS_LEARNT, _CAPITALISED, _IN_CAPITALS = range(3)


class TaggedWords(NamedTuple):
    chars: Keys
    kinds: Bytes
    starts: Ints
    ends: Ints
    tags: Ints
    tag_keys: Keys


class Rules(NamedTuple):
    slots: Longs
    edit_of: Ints  # for each node's row: a number in the list of edits, or -1 to keep the parent's
    drops: Ints  # for each edit
    shortest: Ints  # likewise: the length of the shortest word of which it leaves something


class _LemmaModel(Struct):
    rules: Rules


@inline
def _step(words: TaggedWords, word: int, depth: int) -> int:
    """The letter `depth` places before the word's last one, in lower case, or the mark of its start."""
    start, end = words.starts[word], words.ends[word]
    i = end - 1 - depth
    if i < start or (depth > 0 and HYPHEN <= words.kinds[i] <= CONNECTOR):
        return _START_OF_CAPITALS if depth > 1 and words.kinds[end - 1] == UPPER else _START
    if depth == 1 and i > start and words.kinds[i] == UPPER and words.kinds[end - 1] == LOWER:
        return _SHORT_FORM
    char = int(words.chars[i])
    return ord("'") if char == ord("’") else max(char + 32 * (65 <= char <= 90), _SHORT_FORM + 1)


@kernel
def trace_paths(words: TaggedWords, paths: Keys) -> None:
    """For training: each word's nodes, `uint32[n_words, LONGEST_ENDING]`, from its last letter on."""
    for word in range(len(paths)):
        state = extend(SEED, words.tag_keys[words.tags[word]])
        for depth in range(LONGEST_ENDING):
            step = _step(words, word, depth)
            state = extend(state, step)
            paths[word, depth] = to_key(state)
            if step <= _SHORT_FORM:
                break


@inline
def _edit_for(rules: Rules, words: TaggedWords, word: int) -> int:
    state, edit = extend(SEED, words.tag_keys[words.tags[word]]), 0
    for depth in range(LONGEST_ENDING):
        step = _step(words, word, depth)
        parent, state = state, extend(state, step)
        row = row_of(rules.slots, to_key(state))
        if row == 0 and step == _START_OF_CAPITALS:
            row = row_of(rules.slots, to_key(extend(parent, _START)))
        # An ending alone may not change a word that is hardly longer, such as `aa` or `ms`.
        has_stem = step <= _SHORT_FORM or words.ends[word] - words.starts[word] > depth + 2
        if rules.edit_of[row] >= 0 and has_stem:
            edit = rules.edit_of[row]
        if row == 0 or step <= _SHORT_FORM:
            break
    return edit


@inline
def _code_for(rules: Rules, words: TaggedWords, word: int) -> int:
    """`3 * edit + case`, or 0 for no edit."""
    edit, start, end = _edit_for(rules, words, word), words.starts[word], words.ends[word]
    cut, case = end - rules.drops[edit], _AS_LEARNT
    if words.kinds[end - 1] == UPPER:
        case = _IN_CAPITALS
    elif cut == start and words.kinds[start] == UPPER:
        case = _CAPITALISED
    return 3 * edit + case if edit and end - start >= rules.shortest[edit] else 0


@kernel
def _find_edits(rules: Rules, words: TaggedWords, types: Ints, latest: Keys, codes: Ints) -> None:
    """Fill `codes: int32[n_tokens]`. `latest[type]` keeps the last tag that a type had, and its code then."""
    for word in range(len(codes)):
        tag, known = words.tag_keys[words.tags[word]], latest[types[word]]
        if min(tag, tag ^ known[0]):
            known[0], known[1] = tag, _code_for(rules, words, word)
        codes[word] = known[1] * (tag != 0)


@driver
def _lemmatise(
    model: _LemmaModel, vocabulary: Vocabulary, cache: TypeCache, words: TaggedWords, types: Ints
) -> Ints:
    cache.values = grown(cache.values, vocabulary.size)
    for new in range(cache.size, vocabulary.size):
        cache.values[new, 0] = 0
    cache.size, codes = vocabulary.size, np.empty(len(types), np.int32)
    _find_edits(model.rules, words, types, cache.values, codes)
    return codes


@lru_cache(maxsize=16)
def _keys_of_inflected(tags: tuple[str, ...], inflected: frozenset[str]) -> Keys:
    return name_keys(tuple(tag if tag in inflected else None for tag in tags))


class Lemmatiser:
    needs = ("pos",)

    def __init__(self, model: Model) -> None:
        edits: list[Edit] = [NO_EDIT, *((int(drop), ending) for drop, ending in model.settings["edits"])]
        keys = load_keys(model, "endings")
        edit_of = np.append(np.int32(-1), model.array("endings.edits", np.int32, len(keys)))
        if edit_of.max() >= len(edits) or not all(0 <= drop <= LONGEST_ENDING for drop, _ in edits):
            raise ValueError("a rule has no edit, or one of an impossible length")
        drops, shortest = np.array([(drop, drop + (not end)) for drop, end in edits], np.int32).T.copy()
        self._model = _LemmaModel(rules=Rules(Index.of(keys).slots, edit_of, drops, shortest))
        self._widths, self._lemmatise = CacheWidths(2), typed_once(_lemmatise)
        self._edits = tuple(
            (drop, cased) for drop, end in edits for cased in (end, end.capitalize(), end.upper())
        )
        self._inflected = frozenset(model.labels)

    def __call__(self, batch: Batch) -> dict[str, Coded]:
        tags, tokens = batch.pos, batch.tokens
        tag_keys = _keys_of_inflected(tuple(tags.values), self._inflected)
        words = TaggedWords(batch.chars, batch.kinds, tokens.starts, tokens.ends, tags.codes, tag_keys)
        codes = self._lemmatise(
            self._model, tokens.vocabulary, tokens.store.cache(self._widths), words, tokens.types
        )
        return {"lemma": Coded(codes, self._edits)}
