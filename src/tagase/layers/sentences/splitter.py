"""Tokens and sentences for a batch of raw texts. A classifier judges each place where one may end."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from tagase.features.describing import Describer, admit_new_types
from tagase.features.templates import Context, Features, Sites, keys_of
from tagase.kernels.arrays import Bytes, Floats, Ints, Keys
from tagase.kernels.indexing import take
from tagase.kernels.jit import driver, kernel, typed_once
from tagase.kernels.structs import Struct
from tagase.layers.scorer import Scorer
from tagase.layers.sentences.conventions import attach_labels, continue_abbreviations
from tagase.layers.sentences.ends import COLUMNS, RawTokens, cut_sentences, find_candidates
from tagase.maxent.linear import add_scores
from tagase.models import Model
from tagase.models.parts import load_tables, load_weights
from tagase.text.batch import Batch
from tagase.text.tokens import find_tokens
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays, Words, words_at
from tagase.text.workspace import CacheWidths, TypeCache

STAGES = ("screen", "full")  # a classifier of a few features settles most candidates
_SURE = 5.0  # in log odds


class Draft(NamedTuple):
    """A batch before its sentences are known. `tokens` has paragraphs in their place."""

    raw: RawTokens
    tokens: WordArrays
    candidates: Sites


class _SentenceModel(Struct):
    describer: Describer
    screen: Scorer
    full: Scorer
    opens: int  # the column of a word's habit of opening sentences


class SentenceSplitter:
    """A document that comes with tokens keeps them and its sentences."""

    needs = ()

    def __init__(self, model: Model) -> None:
        templates = {stage: model.settings[f"{stage}.templates"] for stage in STAGES}
        features = Features([*chain(*templates.values())], load_tables(model), site_columns=COLUMNS)
        stages = {s: Scorer(features.program(templates[s]), load_weights(model, s, 2)) for s in STAGES}
        self._model = _SentenceModel(
            describer=features.describer, opens=features.names.index("opens"), **stages
        )
        self._widths, self._find_sentences = CacheWidths(features.n_kept), typed_once(_split)

    def __call__(self, batch: Batch) -> Words:
        has_tokens = [document.has_tokens for document in batch.documents]
        if not any(has_tokens):
            return self._split(batch, batch.regions())
        if all(has_tokens):
            return batch.own_tokens()
        regions = batch.regions()
        is_raw = ~np.array(has_tokens)[batch.origins.searchsorted(regions[:, 0], "right") - 1]
        return _interleaved(batch, batch.own_tokens(), self._split(batch, regions[is_raw]))

    def _split(self, batch: Batch, regions: Ints) -> Words:
        store = batch.workspace.tokens
        cache = store.cache(self._widths)
        return Words(
            store,
            self._find_sentences(self._model, store.vocabulary, cache, batch.chars, batch.kinds, regions),
        )


def _interleaved(batch: Batch, *parts: Words) -> Words:
    """The tokens of different documents, as one."""
    starts, ends = np.sort(np.hstack([(part.starts, part.ends) for part in parts]))
    openings = np.sort(np.concatenate([part.starts[part.bounds[:-1]] for part in parts]))
    return batch.tokens_at(
        starts, ends, np.append(starts.searchsorted(openings), len(starts)).astype(np.int32)
    )


@driver
def draft_of(vocabulary: Vocabulary, chars: Keys, kinds: Bytes, regions: Ints) -> Draft:
    starts, ends = find_tokens(chars, kinds, regions)
    raw = RawTokens(chars, kinds, starts, ends, np.empty(len(starts) + 1, np.uint8))
    candidates, paragraphs = find_candidates(raw, regions)
    return Draft(raw, words_at(vocabulary, chars, starts, ends, paragraphs), candidates)


@driver
def _scores(scorer: Scorer, context: Context, sites: Sites) -> Floats:
    """`float32[n_sites, 2]`: for going on, and for ending."""
    scores = np.zeros((len(sites.firsts), 2), np.float32)
    add_scores(scorer.weights, keys_of(scorer.program, context, sites), scores)
    return scores


@kernel
def _list_unsure(scores: Floats, values: Keys, unsure: Ints, their_values: Keys) -> int:
    """List and count the sites whose two `scores` are close, and copy their rows of `values`."""
    n_unsure = 0
    for site in range(len(scores)):
        if abs(scores[site, 1] - scores[site, 0]) < _SURE:
            unsure[n_unsure] = site
            for column in range(values.shape[1]):
                their_values[n_unsure, column] = values[site, column]
            n_unsure += 1
    return n_unsure


@driver
def _judge(model: _SentenceModel, context: Context, sites: Sites) -> Floats:
    scores = _scores(model.screen, context, sites)
    unsure, values = np.empty(len(scores), np.int32), np.empty(sites.values.shape, np.uint32)
    unsure = unsure[: _list_unsure(scores, sites.values, unsure, values)]
    if len(unsure):
        better = _scores(
            model.full, context, Sites(take(sites.firsts, unsure), take(sites.lasts, unsure), values)
        )
        for i in range(len(unsure)):
            scores[unsure[i], 0], scores[unsure[i], 1] = better[i, 0], better[i, 1]
    return scores


@driver
def _split(
    model: _SentenceModel, vocabulary: Vocabulary, cache: TypeCache, chars: Keys, kinds: Bytes, regions: Ints
) -> WordArrays:
    raw, tokens, candidates = draft_of(vocabulary, chars, kinds, regions)
    while cache.size < vocabulary.size:
        admit_new_types(model.describer, vocabulary, cache)
    context = Context(tokens.types, tokens.sentence, cache.values, np.empty((0, 0), np.uint32))
    scores = _judge(model, context, candidates)
    continue_abbreviations(raw, candidates, context, model.opens, scores)
    attach_labels(raw, candidates, tokens.sentence, scores)
    return cut_sentences(vocabulary, raw, tokens.types, candidates, scores)
