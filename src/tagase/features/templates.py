"""Feature templates, written as in the papers' tables, and the one kernel that applies them.

A template is parts separated by spaces; its feature is the combination of their values.

| Part | Value |
|---|---|
| `lower[-1]` | an attribute of the word before: see `attributes`, or a column of a `Table` |
| `lower[b-1]`, `lower[e]` | of the word before a span, and of its last word |
| `pos[+1]` | from a column of the same name that the caller gives for every word |
| `length` | from a column that the caller gives for every site |
| `tag[-1]`, `tag[-2]` | the label that the decoder chose for an earlier word |
| `bias` | none |

A *site* is what is being classified: a word, or a span of words.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tagase.features.attributes import EDGE, parse_attribute
from tagase.features.describing import Describer, describe_types
from tagase.features.tables import Table
from tagase.kernels.arrays import Ints, Keys, Longs
from tagase.kernels.hashing import SEED, ZERO, extend, to_key
from tagase.kernels.indexing import numbers_below
from tagase.kernels.jit import driver, inline, kernel
from tagase.kernels.lanes import LANES
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import Words

_PART = re.compile(r"(\S+)\[([be]?)([+-]\d\d?|0|)\]")
_FROM_TYPE, _FROM_WORD, _FROM_SITE = range(3)
_LOOKBACKS = {"tag[-1]": 1, "tag[-2]": 2}
NO_COLUMNS = np.zeros((0, 0), np.uint32)
_BLOCK = 128  # sites at a time, so that their hash states stay in the first-level cache


class Program(NamedTuple):
    """Templates as arrays. Template `t` has `parts[bounds[t]:bounds[t + 1]]`."""

    salts: Keys
    bounds: Ints
    parts: Ints  # [n_parts, 4]: source, column, whether it counts from the span's last word, offset


class Context(NamedTuple):
    """What templates read."""

    types: Ints
    sentence: Ints
    type_values: Keys  # [n_types, n_attributes]
    word_values: Keys  # [n_words, n_word_columns]


class Sites(NamedTuple):
    firsts: Ints
    lasts: Ints
    values: Keys = NO_COLUMNS  # [n_sites, n_site_columns]


@inline
def _neighbour(sentence: Ints, anchor: int, offset: int, last_word: np.uint64) -> tuple[np.uint64, bool]:
    """The word at `offset` from `anchor`, or else some word, and whether it is there in the same sentence."""
    wanted = np.uint64(anchor + offset)
    word = min(wanted, last_word)
    return word, (word == wanted) & (sentence[word] == sentence[anchor])


@inline
def _read_part(part: Ints, context: Context, sites: Sites, start: int, values: Longs) -> None:
    """The value of one part at the sites from `start` on. Each kind has a loop without needless branches."""
    source, column, offset = part[0], part[1], part[3]
    anchors = sites.lasts[start:] if part[2] else sites.firsts[start:]
    if source == _FROM_SITE:
        for i in range(len(values)):
            values[i] = sites.values[start + i, column]
        return
    if offset == 0 and source == _FROM_TYPE:
        for i in range(len(values)):
            values[i] = context.type_values[context.types[anchors[i]], column]
        return
    last_word = np.uint64(len(context.types) - 1)
    if source == _FROM_TYPE:
        for i in range(len(values)):
            word, is_inside = _neighbour(context.sentence, anchors[i], offset, last_word)
            value = context.type_values[context.types[word], column]
            values[i] = value if is_inside else np.uint32(EDGE)
        return
    for i in range(len(values)):
        word, is_inside = _neighbour(context.sentence, anchors[i], offset, last_word)
        value = context.word_values[word, column]
        values[i] = value if is_inside else np.uint32(EDGE)


@kernel
def _apply(program: Program, context: Context, sites: Sites, scratch: Longs, keys: Keys) -> None:
    """With `keys: uint32[n_sites, n_templates]`, and room for two blocks in `scratch`:

    keys[s, t] = hash(salts[t], the value of each part of t at site s), or 0 if any of them is 0
    """
    for start in range(0, len(keys), _BLOCK):
        block = keys[start : start + _BLOCK]
        # Whole vectors, whose spare lanes do no harm, leave the loops no remainder to finish one by one.
        states, values = scratch[: (len(block) + LANES - 1) & -LANES], scratch[_BLOCK:]
        for t in range(len(program.salts)):
            salted = extend(SEED, program.salts[t])
            for i in range(len(states)):
                states[i] = salted
            for p in range(program.bounds[t], program.bounds[t + 1]):
                _read_part(program.parts[p], context, sites, start, values[: len(block)])
                for i in range(len(states)):
                    states[i] = (
                        extend(states[i], values[i]) if (values[i] != 0) & (states[i] != ZERO) else ZERO
                    )
            for i in range(len(states)):
                values[i] = to_key(states[i]) if states[i] else np.uint32(0)
            for i in range(len(block)):
                block[i, t] = values[i]


@driver
def keys_of(program: Program, context: Context, sites: Sites) -> Keys:
    """The feature of each site under each template, `uint32[n_sites, n_templates]`."""
    keys = np.empty((len(sites.firsts), len(program.salts)), np.uint32)
    _apply(program, context, sites, np.empty(2 * _BLOCK, np.uint64), keys)
    return keys


@driver
def word_sites(words: Ints) -> Sites:
    """A site for each of the numbered words."""
    return Sites(words, words, np.empty((0, 0), np.uint32))


@driver
def own_keys(program: Program, type_values: Keys) -> Keys:
    """The features of each word type under templates that look at nothing but the word itself."""
    each = word_sites(numbers_below(len(type_values)))
    return keys_of(program, Context(each.firsts, each.firsts, type_values, each.values), each)


def lookback(template: str) -> int:
    """Which earlier tags a template looks at: see `Chain.lookbacks`."""
    return sum({_LOOKBACKS.get(part, 0) for part in template.split()})


class Features:
    """The attributes that a model's templates need, and the programs that apply them.

    `word_columns` and `site_columns` name, in order, the columns that the caller will give.
    """

    def __init__(
        self,
        templates: Sequence[str],
        tables: Sequence[Table] = (),
        word_columns: Sequence[str] = (),
        site_columns: Sequence[str] = (),
    ) -> None:
        self._word_columns = list(word_columns)
        self._site_columns = list(site_columns)
        # Attributes that are read in context come first: only they are kept for every type.
        in_context = self._attributes_in([template for template in templates if not self.is_own(template)])
        sources = [source for table in tables for source in table.sources]
        self.names = list(dict.fromkeys([*in_context, *self._attributes_in(templates), *sources]))
        self.n_kept = len(in_context)
        learnt = {name for table in tables for name in table.names}
        for name in self.names:
            if name not in learnt and not parse_attribute(name):
                raise ValueError(f"no attribute is called {name!r}")
        self._tables = tables

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.names, self.n_kept, self._tables)

    def is_own(self, template: str) -> bool:
        """Whether a template depends on the word's type alone, so that its weights can be summed once."""
        return all(
            part == "bias" or (part.endswith("[0]") and part[:-3] not in self._word_columns)
            for part in template.split()
        )

    def program(self, templates: Sequence[str]) -> Program:
        parts = [
            [self._compile(part) for part in template.split() if part != "bias" and part not in _LOOKBACKS]
            for template in templates
        ]
        # A character n-gram is the same feature wherever it stands in the word.
        salts = [zlib.crc32(re.sub(r"@\d+", "", template).encode()) for template in templates]
        return Program(
            np.array(salts, np.uint32),
            np.cumsum([0, *map(len, parts)], dtype=np.int32),
            np.array([part for group in parts for part in group], np.int32).reshape(-1, 4),
        )

    def type_values(self, vocabulary: Vocabulary) -> Keys:
        """Every attribute of every type, `uint32[n_types, len(names)]`."""
        return describe_types(self.describer, vocabulary, 0, vocabulary.size)

    def context(self, words: Words, word_values: Keys = NO_COLUMNS) -> Context:
        """A context with every attribute of every type, for training."""
        return Context(words.types, words.sentence, self.type_values(words.vocabulary), word_values)

    def _attributes_in(self, templates: Sequence[str]) -> list[str]:
        parts = (part for template in templates for part in template.split() if part not in _LOOKBACKS)
        names = (match[1] for part in parts if (match := _PART.fullmatch(part)))
        return list(dict.fromkeys(name for name in names if name not in self._word_columns))

    def _compile(self, part: str) -> tuple[int, int, int, int]:
        match = _PART.fullmatch(part)
        if not match:
            return _FROM_SITE, self._site_columns.index(part), 0, 0
        name, from_last, offset = match[1], match[2] == "e", int(match[3] or 0)
        if name in self._word_columns:
            return _FROM_WORD, self._word_columns.index(name), from_last, offset
        return _FROM_TYPE, self.names.index(name), from_last, offset


@lru_cache(maxsize=64)
def name_keys(names: tuple[str | None, ...]) -> Keys:
    """A value for each name, such as a tag, that is the same in every model. `None` is absent."""
    return np.array([0 if name is None else zlib.crc32(name.encode()) | 2 for name in names], np.uint32)
