"""Values for templates that no word type has by itself: a token's lemma, and the bigram that it ends."""

import numpy as np

from tagase.document.columns import NO_EDIT, Coded
from tagase.features.describing import Describer, admit_new_types
from tagase.features.templates import Context, Features, Program, keys_of, word_sites
from tagase.kernels.arrays import Ints, Keys
from tagase.kernels.hashing import SEED, extend, to_key
from tagase.kernels.indexing import numbers_below
from tagase.kernels.jit import driver, kernel
from tagase.text.characters import encode
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays, Words
from tagase.text.workspace import CacheWidths, TypeCache

_PAIR = ["word[-1] word[0]"]
_PAIR_FEATURES = Features(_PAIR)
_PAIR_PROGRAM = _PAIR_FEATURES.program(_PAIR)
_PAIR_WIDTHS = CacheWidths(_PAIR_FEATURES.n_kept)


@kernel
def _hash_lemmas(
    chars: Keys, stems: Ints, endings: Keys, ending_bounds: Ints, edits: Ints, keys: Keys
) -> None:
    """`keys[i]` = the hash of lemma `i` of `n_tokens`, which is `chars[stems[0, i]:stems[1, i]]` and then
    the ending of its edit.
    """
    for i in range(len(keys)):
        state = SEED
        for j in range(stems[0, i], stems[1, i]):
            state = extend(state, chars[j])
        for j in range(ending_bounds[edits[i]], ending_bounds[edits[i] + 1]):
            state = extend(state, endings[j])
        keys[i] = to_key(state)


def lemma_column(chars: Keys, tokens: Words, edits: Coded) -> Keys:
    """A key for each token's lemma, whichever edit led to it."""
    drops, endings = zip(*(edit or NO_EDIT for edit in edits.values), NO_EDIT, strict=True)
    stems = np.stack([tokens.starts, tokens.ends - np.array(drops, np.int32)[edits.codes]])
    bounds = np.cumsum([0, *map(len, endings)], dtype=np.int32)
    keys = np.empty(len(tokens), np.uint32)
    _hash_lemmas(chars, stems, encode("".join(endings))[0], bounds, edits.codes, keys)
    return keys


@driver
def _pair_keys(
    describer: Describer, program: Program, vocabulary: Vocabulary, cache: TypeCache, tokens: WordArrays
) -> Keys:
    while cache.size < vocabulary.size:
        admit_new_types(describer, vocabulary, cache)
    every = word_sites(numbers_below(len(tokens.types)))
    return keys_of(program, Context(tokens.types, tokens.sentence, cache.values, every.values), every)


def pair_column(tokens: Words) -> Keys:
    """A key for each token together with the one before it."""
    cache = tokens.store.cache(_PAIR_WIDTHS)
    return _pair_keys(_PAIR_FEATURES.describer, _PAIR_PROGRAM, tokens.vocabulary, cache, tokens.arrays)[:, 0]
