"""Section 3 of Tsuruoka et al.: a word filter picks candidates, and the span classifier labels each alone."""

from collections.abc import Sequence

import numpy as np

from tagase.document.layers import Entities
from tagase.features.describing import Describer
from tagase.features.span_values import SPAN_VALUES, span_values
from tagase.features.tables import WordTable
from tagase.features.templates import NO_COLUMNS, Context, Sites
from tagase.kernels.arrays import Bytes, Floats, Keys
from tagase.kernels.jit import driver, kernel
from tagase.kernels.structs import Struct
from tagase.layers.papers.candidates import FILTERED, VERBS, Flags, candidates
from tagase.layers.papers.span_strings import SPAN_STRINGS, spell_spans
from tagase.layers.scorer import Scorer, score_new_types
from tagase.layers.sequence_tagger import tag_column
from tagase.layers.span_classifier import (
    Judged,
    MentionArrays,
    SpanFeatures,
    entities_of,
    load_scorers,
    pick,
    span_scores,
)
from tagase.maxent.linear import rows_of_types
from tagase.maxent.segmentation import best_set, normalise
from tagase.maxent.spans import LONGEST, WordSpans
from tagase.models.model import Model
from tagase.models.parts import load_number, load_tables
from tagase.text.batch import Batch
from tagase.text.vocabulary import Vocabulary
from tagase.text.words import WordArrays
from tagase.text.workspace import CacheWidths, TypeCache

ODDS_RANGE = (0.001, 1000)  # of the least odds against "not an entity" at which a candidate is taken
_SITE_COLUMNS = (*SPAN_VALUES, *SPAN_STRINGS)
_N_SPAN_VALUES, _N_SITE_COLUMNS = len(SPAN_VALUES), len(_SITE_COLUMNS)


@driver
def sites_of(
    vocabulary: Vocabulary, tokens: WordArrays, kinds: Bytes, spans: WordSpans, whole: bool
) -> Sites:
    """Only the `whole` list of features reads the `SPAN_STRINGS`."""
    values = span_values(vocabulary, tokens, kinds, spans, _N_SITE_COLUMNS if whole else _N_SPAN_VALUES)
    if whole:
        spell_spans(vocabulary.types, tokens.types, spans, _N_SPAN_VALUES, values)
    return Sites(spans.firsts, spans.lasts, values)


def features_of(words: Sequence[str], spans: Sequence[str], tables: Sequence[WordTable]) -> SpanFeatures:
    """From the templates of each word in a span, and of the span."""
    return SpanFeatures(words, spans, [f"{FILTERED}[0]"], tables, _SITE_COLUMNS, ["pos"])


def tag_values(batch: Batch, whole: bool) -> tuple[Keys, Flags]:
    """The column `pos` for templates, and which tokens are verbs that no candidate may hold."""
    if not whole:
        return NO_COLUMNS, np.zeros(len(batch.tokens), np.bool_)
    tags = batch.pos
    return tag_column(tags).reshape(-1, 1), np.array([tag in VERBS for tag in tags.values], bool)[tags.codes]


class _FilterModel(Struct):
    """A type's last cached value is its standing with the filter."""

    describer: Describer
    words: Scorer
    spans: Scorer
    filtered_column: int
    longest: int
    whole: bool
    least_log_odds: np.float32


class FilteredSpans:
    def __init__(self, model: Model) -> None:
        settings, self._labels = model.settings, model.labels
        features = features_of(settings["word_templates"], settings["span_templates"], load_tables(model))
        n_outputs = len(self._labels) + 1  # the last is "no entity"
        words, spans = load_scorers(model, features, n_outputs, 1)
        self._whole = reads_whole_list(settings["span_templates"])
        self.needs = ("pos",) if self._whole else ()
        self._widths = CacheWidths(features.n_kept + 1, n_outputs)
        self._model = _FilterModel(
            describer=features.describer,
            words=words,
            spans=spans,
            filtered_column=features.names.index(FILTERED),
            longest=int(load_number(model, "longest", 1, LONGEST)),
            whole=self._whole,
            least_log_odds=np.float32(np.log(load_number(model, "odds", *ODDS_RANGE))),
        )

    def __call__(self, batch: Batch) -> Entities:
        tokens, (tags, is_verb) = batch.tokens, tag_values(batch, self._whole)
        cache = tokens.store.cache(self._widths)
        found = _recognise(self._model, tokens.vocabulary, cache, tokens.arrays, batch.kinds, tags, is_verb)
        return entities_of(batch.text, found, self._labels)


def reads_whole_list(templates: Sequence[str]) -> bool:
    """Whether any template reads what only the released tagger has: tags, or a span's strings."""
    parts = (part for template in templates for part in template.split())
    return any(part in SPAN_STRINGS or part.startswith("pos[") for part in parts)


@kernel
def _label_alone(scores: Floats, shares: Floats, judged: Judged, log_odds: Floats) -> None:
    """With `scores: float32[n_spans, n_labels + 1]`, and room for one row of it in `shares`:

    codes[s] = the best label;  probabilities[s] = softmax(scores[s])[codes[s]]
    log_odds[s] = scores[s, codes[s]] - scores[s, "no entity"]
    """
    for s in range(len(scores)):
        best = 0
        for label in range(1, scores.shape[1] - 1):
            best = label if scores[s, label] > scores[s, best] else best
        normalise(scores[s], shares)
        judged.codes[s], judged.probabilities[s], log_odds[s] = (
            best,
            shares[best],
            scores[s, best] - scores[s][-1],
        )


@driver
def _recognise(
    model: _FilterModel,
    vocabulary: Vocabulary,
    cache: TypeCache,
    tokens: WordArrays,
    kinds: Bytes,
    tags: Keys,
    is_verb: Flags,
) -> MentionArrays:
    while cache.size < vocabulary.size:
        first = cache.size
        new_values = score_new_types(model.describer, model.words, vocabulary, cache)
        for t in range(len(new_values)):
            cache.values[first + t][-1] = new_values[t, model.filtered_column]
    values, standings = cache.values, np.empty(len(tokens.types), np.uint32)
    for i in range(len(standings)):
        standings[i] = values[tokens.types[i]][-1]
    spans = candidates(tokens, kinds, standings, is_verb, model.longest, model.whole)
    context = Context(tokens.types, tokens.sentence, values, tags)
    word_scores = rows_of_types(cache.scores, tokens.types)
    sites = sites_of(vocabulary, tokens, kinds, spans, model.whole)
    scores = span_scores(model.spans, context, word_scores, sites)
    n = len(scores)
    judged, log_odds = Judged(spans, np.empty(n, np.int32), np.empty(n, np.float32)), np.empty(n, np.float32)
    _label_alone(scores, np.empty(scores.shape[1], np.float32), judged, log_odds)
    # The set with the largest sum of log odds against "not an entity" is the most probable one.
    return pick(tokens, judged, best_set(spans, log_odds, model.least_log_odds))
