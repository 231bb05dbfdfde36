"""The sequence tagger behind parts of speech, chunks and BIO entities: a label for every token."""

from collections.abc import Sequence

import numpy as np

from tagase.document.columns import Coded
from tagase.features.describing import Describer
from tagase.features.tables import WordTable
from tagase.features.templates import (
    NO_COLUMNS,
    Context,
    Features,
    Program,
    keys_of,
    lookback,
    name_keys,
    own_keys,
    word_sites,
)
from tagase.kernels.arrays import Floats, Ints, Keys
from tagase.kernels.indexing import numbers_below, take
from tagase.kernels.jit import driver, kernel, typed_once
from tagase.kernels.lanes import padded
from tagase.kernels.structs import Struct
from tagase.layers.scorer import Scorer, score_new_types
from tagase.maxent.linear import add_scores, rows_of_types
from tagase.maxent.sequences import FORBIDDEN, Chain, Lattice, decode
from tagase.maxent.sorted_keys import SortedKeys, rows_in
from tagase.models.model import Model
from tagase.models.parts import load_keys, load_number, load_tables, load_weights
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays, Words
from tagase.text.workspace import CacheWidths, TypeCache

WIDEST_BEAM = 1024


class SequenceFeatures(Features):
    """Templates in the groups that are applied differently.

    Where the feature of a *shortcut* template had one label nearly always in training, that label is
    given without scoring. It is a tag dictionary, for any context.
    """

    def __init__(
        self,
        templates: Sequence[str],
        shortcuts: Sequence[str],
        tables: Sequence[WordTable],
        columns: Sequence[str],
    ) -> None:
        super().__init__([*templates, *shortcuts], tables, columns)
        history = [template for template in templates if lookback(template)]
        self.own = self.program([template for template in templates if self.is_own(template)])
        self.around = self.program([t for t in templates if not self.is_own(t) and not lookback(t)])
        self.history = self.program(history)
        self.lookbacks = np.array([lookback(template) for template in history], np.int32)
        self.own_shortcuts = self.program([template for template in shortcuts if self.is_own(template)])
        self.shortcuts_around = self.program([t for t in shortcuts if not self.is_own(t)])  # tried in turn


class SequenceModel(Struct):
    """The programs are those of `SequenceFeatures`. A type's last cached value is 1 + its own label, or 0."""

    describer: Describer
    own: Program
    around: Program
    history: Program
    own_shortcuts: Program
    shortcuts_around: Program
    shortcut_keys: SortedKeys
    shortcut_labels: Ints  # for each row of those; -1 for row 0
    chain: Chain
    beam: int
    margin: float


class SequenceTagger:
    """`columns` names what the caller will give for every token, such as its part of speech."""

    def __init__(self, model: Model, columns: Sequence[str] = ()) -> None:
        settings = model.settings
        self.labels = tuple(settings["tags"])
        n_labels = len(self.labels)
        if not n_labels or not all(isinstance(label, str) for label in self.labels):
            raise ValueError("its tags are not names")
        features = SequenceFeatures(settings["templates"], settings["shortcuts"], load_tables(model), columns)
        weights = load_weights(model, "features", n_labels, padded_to=padded(n_labels))
        bans = np.where(model.array("legal", np.bool_, n_labels + 1, n_labels), 0, FORBIDDEN)
        keys = load_keys(model, "shortcuts")
        order = keys.argsort()
        shortcut_labels = np.append(np.int32(-1), model.array("shortcuts.labels", np.int32, len(keys))[order])
        if shortcut_labels.max() >= n_labels:
            raise ValueError("a shortcut has no label")
        self._label = typed_once(label_words)
        self.widths = CacheWidths(features.n_kept + 1, n_labels)
        self.model = SequenceModel(
            describer=features.describer,
            own=features.own,
            around=features.around,
            history=features.history,
            own_shortcuts=features.own_shortcuts,
            shortcuts_around=features.shortcuts_around,
            shortcut_keys=SortedKeys.of(keys[order]),
            shortcut_labels=shortcut_labels,
            chain=Chain(weights, features.lookbacks, bans.astype(np.float32)),
            beam=int(load_number(model, "beam", 1, WIDEST_BEAM)),
            margin=load_number(model, "margin", 0, -FORBIDDEN / 10),
        )

    def tag(self, tokens: Words, word_values: Keys = NO_COLUMNS) -> Coded:
        """`word_values: uint32[n_tokens, len(columns)]`"""
        cache, word_values = tokens.store.cache(self.widths), np.ascontiguousarray(word_values, np.uint32)
        return Coded(
            self._label(self.model, tokens.vocabulary, cache, tokens.arrays, word_values), self.labels
        )


@kernel
def _note_own_labels(label_of: Ints, rows: Ints, values: Keys) -> None:
    """`values[t, -1] = 1 + max of label_of[rows[t]]`, with `rows: int32[n_types, n_own_shortcuts]`."""
    for t in range(len(rows)):
        label = np.int32(-1)
        for row in rows[t]:
            label = max(label, label_of[row])
        values[t][-1] = label + 1


@kernel
def _read_own_labels(values: Keys, types: Ints, given: Ints) -> None:
    """`given[i] = values[types[i], -1] - 1`, for each of `n_tokens`."""
    for i in range(len(types)):
        given[i] = np.int32(values[types[i]][-1]) - 1


@kernel
def _settle(given: Ints, labels: Ints, tokens: Ints) -> int:
    """Give token `tokens[i]` the label `given[i]`, as `Lattice.labels` has it. With -1 it stays open.

    The open ones move to the front of `tokens`, and are counted.
    """
    n_open = 0
    for i in range(len(tokens)):
        token, label = tokens[i], given[i]
        labels[token] = label if label >= 0 else -1 - n_open
        tokens[n_open] = token
        n_open += label < 0
    return n_open


@driver
def _take_shortcuts(model: SequenceModel, context: Context, labels: Ints) -> Ints:
    """Fill in the labels that shortcuts settle, and return the tokens that are left."""
    tokens, given = numbers_below(len(labels)), np.empty(len(labels), np.int32)
    _read_own_labels(context.type_values, context.types, given)
    tokens, all_of = tokens[: _settle(given, labels, tokens)], model.shortcuts_around
    for t in range(len(all_of.salts)):
        shortcut = Program(all_of.salts[t : t + 1], all_of.bounds[t : t + 2], all_of.parts)
        rows = rows_in(model.shortcut_keys, keys_of(shortcut, context, word_sites(tokens)))
        tokens = tokens[: _settle(take(model.shortcut_labels, rows.ravel()), labels, tokens)]
    return tokens


@driver
def scores_before_history(model: SequenceModel, cache: TypeCache, context: Context, tokens: Ints) -> Floats:
    """`float32[len(tokens), n_labels]`, from the templates that read no label."""
    scores = rows_of_types(cache.scores, take(context.types, tokens))
    add_scores(model.chain.weights, keys_of(model.around, context, word_sites(tokens)), scores)
    return scores


@driver
def label_words(
    model: SequenceModel, vocabulary: Vocabulary, cache: TypeCache, words: WordArrays, word_values: Keys
) -> Ints:
    while cache.size < vocabulary.size:
        first = cache.size
        values = score_new_types(model.describer, Scorer(model.own, model.chain.weights), vocabulary, cache)
        rows = rows_in(model.shortcut_keys, own_keys(model.own_shortcuts, values))
        _note_own_labels(model.shortcut_labels, rows, cache.values[first:])
    context = Context(words.types, words.sentence, cache.values, word_values)
    labels = np.empty(len(words.types), np.int32)
    unsettled = _take_shortcuts(model, context, labels)
    scores = scores_before_history(model, cache, context, unsettled)
    lattice = Lattice(words.bounds, labels, scores, keys_of(model.history, context, word_sites(unsettled)))
    return decode(model.chain, lattice, model.beam, model.margin)


def stack_columns(columns: Sequence[Keys]) -> Keys:
    return np.column_stack(columns) if columns else NO_COLUMNS


def tag_column(tags: Coded) -> Keys:
    """Tags as a column for templates to read."""
    return name_keys(tuple(tags.values)).take(tags.codes)
