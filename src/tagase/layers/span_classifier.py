"""The span classifier of Tsuruoka et al., which `tsuruoka-spans` and `entities` share.

Word templates score each word for being in a span (see `maxent.spans`), and span templates score the whole.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagase.document.columns import Coded
from tagase.document.layers import Entities
from tagase.features.tables import Table
from tagase.features.templates import Context, Features, Sites, keys_of
from tagase.kernels.arrays import Doubles, Floats, Ints
from tagase.kernels.jit import driver, kernel
from tagase.kernels.operations import quotient
from tagase.layers.scorer import Scorer
from tagase.maxent.linear import add_scores
from tagase.maxent.spans import WordSpans, factored_scores
from tagase.models.model import Model
from tagase.models.parts import load_weights
from tagase.text.words import WordArrays

_SCORE_STEPS = 10_000  # a score has four decimals


class SpanFeatures(Features):
    def __init__(
        self,
        word_templates: Sequence[str],
        span_templates: Sequence[str],
        type_templates: Sequence[str] = (),
        tables: Sequence[Table] = (),
        site_columns: Sequence[str] = (),
        word_columns: Sequence[str] = (),
    ) -> None:
        super().__init__(
            [*word_templates, *span_templates, *type_templates], tables, word_columns, site_columns
        )
        if not all(map(self.is_own, [*word_templates, *type_templates])):
            raise ValueError("a template reads more than it is given")
        self.own = self.program(word_templates)
        self.whole = self.program(span_templates)


def load_scorers(model: Model, features: SpanFeatures, n_outputs: int, n_roles: int) -> tuple[Scorer, Scorer]:
    """Of words and of spans. `n_roles` is 3 if words also score for opening and closing a span, else 1."""
    return (
        Scorer(features.own, load_weights(model, "words", n_roles * n_outputs)),
        Scorer(features.whole, load_weights(model, "spans", n_outputs)),
    )


@driver
def span_scores(whole: Scorer, context: Context, word_scores: Floats, sites: Sites) -> Floats:
    """`float32[n_sites, n_outputs]`"""
    scores = factored_scores(word_scores, WordSpans(sites.firsts, sites.lasts), whole.weights.quanta.shape[1])
    add_scores(whole.weights, keys_of(whole.program, context, sites), scores)
    return scores


class Judged(NamedTuple):
    """Candidates, each with its likeliest label and that label's probability."""

    spans: WordSpans
    codes: Ints
    probabilities: Floats


MentionArrays = tuple[Ints, Ints, Ints, Doubles]  # the starts, ends, label codes and scores of mentions


@kernel
def _pick(words: WordArrays, judged: Judged, chosen: Ints, found: MentionArrays) -> None:
    """Row `i` of `found` is candidate `chosen[i]`, in characters and with its score rounded."""
    starts, ends, codes, scores = found
    for i in range(len(chosen)):
        s = chosen[i]
        starts[i], ends[i] = words.starts[judged.spans.firsts[s]], words.ends[judged.spans.lasts[s]]
        steps = np.rint(np.float64(judged.probabilities[s]) * _SCORE_STEPS)
        codes[i], scores[i] = judged.codes[s], quotient(steps, _SCORE_STEPS)


@driver
def pick(words: WordArrays, judged: Judged, chosen: Ints) -> MentionArrays:
    n = len(chosen)
    found = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.float64)
    _pick(words, judged, chosen, found)
    return found


def entities_of(text: str, found: MentionArrays, labels: Sequence[str]) -> Entities:
    starts, ends, codes, scores = found
    return Entities.unchecked(text, starts, ends, {"label": Coded(codes, labels), "score": scores})
