"""What the score of each candidate of the method `entities` is made of.

The scores are those of the drivers that tag. Only their division into shares is done here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagase.features.span_values import BALANCED
from tagase.features.templates import NO_COLUMNS, Context, keys_of, own_keys
from tagase.kernels.arrays import Doubles, Floats, Keys
from tagase.layers.entities.features import ROLE, SITE_COLUMNS, Evidence, sites_of
from tagase.layers.entities.recogniser import EntityRecogniser, Hearing, calibrate, judge
from tagase.layers.entities.wording import BASELINE, Place, lexicon_name, span_feature, word_feature
from tagase.layers.span_classifier import entities_of, pick
from tagase.maxent.linear import Weights, add_scores
from tagase.maxent.network import outputs_of, plus_outputs
from tagase.maxent.spans import LONGEST, WordSpans, factored_scores, length_bits, spans_in
from tagase.models import Model
from tagase.models.parts import load_background
from tagase.text.batch import Batch

_LEXICONS = SITE_COLUMNS.index("lexicons")
_MOST_LISTED = 8  # pieces in a name that is looked for in the lexicons
_LEAST_SHOWN = 0.02  # the score of a candidate that was not asked about
_MATCHES = "standing in a listed name", "standing in what the grammar reads as a variant"
_NETWORK = "the words in and around it, as the hidden layer reads them"
_RIVALS = "other readings of these words, and the limit on certainty"
_AGREEMENT = "the same name elsewhere in the text"


class Weighed(NamedTuple):
    """A span under its likeliest label. Its `shares` add up to the log odds of its `score`."""

    start: int
    end: int
    label: str
    score: float
    obstacle: str | None  # what keeps it from being a mention, whatever it overlaps
    shares: dict[str, float]
    lexicons: tuple[str, ...]


class Weigher(EntityRecogniser):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._templates = model.settings["templates"]
        self._lexicons = list(map(lexicon_name, load_background(model).name_words.names))

    def weigh(self, batch: Batch, asked: Sequence[tuple[int, int]]) -> Iterator[Weighed]:
        """The candidates that had a chance, then such names of the lexicons, and the `asked` offsets."""
        self(batch)  # which fills the cache of types
        vocabulary, cache = batch.pieces.vocabulary, batch.pieces.store.cache(self._widths)
        evidence = self._features.evidence(batch)
        pieces, required = evidence.pieces, evidence.around.required
        starts, ends = np.array(asked, np.int32).reshape(-1, 2).T
        firsts, lasts = pieces.ends.searchsorted(starts, "right"), pieces.starts.searchsorted(ends) - 1
        wanted = _in_one_sentence(evidence, WordSpans(firsts.astype(np.int32), lasts.astype(np.int32)))
        short = _in_one_sentence(evidence, spans_in(np.full(len(required), 2**_MOST_LISTED - 1, np.uint64)))
        listed = short.take(
            sites_of(self._features.known, vocabulary, evidence, short).values[:, _LEXICONS] > 1
        )

        real = judge(self._model, vocabulary, cache, evidence)
        required |= length_bits(wanted, len(required)) | length_bits(listed, len(required))
        widened = judge(self._model, vocabulary, cache, evidence)
        for hearing in (real, widened):
            judged, places = hearing.judged, hearing.judged.spans.places()
            judged = judged._replace(probabilities=self._calibrated(judged.probabilities))
            is_shown = judged.probabilities >= min(_LEAST_SHOWN, self._model.threshold)
            is_shown |= np.isin(places, wanted.places())
            if hearing is widened:
                is_shown &= ~np.isin(places, real.judged.spans.places())
            rows = np.flatnonzero(is_shown).astype(np.int32)
            found = entities_of(batch.text, pick(pieces, judged, rows), self._labels)
            for row, one, (shares, lexicons) in zip(
                rows, found, self._divide(batch, evidence, hearing, rows.tolist()), strict=True
            ):
                obstacle = None
                if not hearing.sites.values[row, BALANCED]:
                    obstacle = "its brackets do not match"
                elif judged.probabilities[row] <= self._model.threshold:
                    obstacle = f"its score is below {self._model.threshold:g}"
                elif hearing is widened:
                    obstacle = "its words alone scored too low to make it a candidate"
                yield Weighed(one.start, one.end, one.label, one.score or 0.0, obstacle, shares, lexicons)

    def _divide(
        self, batch: Batch, evidence: Evidence, hearing: Hearing, rows: list[int]
    ) -> Iterator[tuple[dict[str, float], tuple[str, ...]]]:
        """The shares and the lexicons of the candidates in `rows`."""
        model, pieces, around, n_labels = self._model, evidence.pieces, evidence.around, len(self._labels)
        sites, judged, type_values = (
            hearing.sites,
            hearing.judged,
            self._features.type_values(batch.pieces.vocabulary),
        )
        words = [batch.text[start:end] for start, end in zip(pieces.starts, pieces.ends, strict=True)]
        word_keys = np.hstack([own_keys(model.words.program, type_values)[pieces.types], evidence.matches])
        context = Context(pieces.types, pieces.sentence, type_values, NO_COLUMNS)
        span_keys = keys_of(model.spans.program, context, sites)
        projections = batch.pieces.store.cache(self._widths).projections
        outputs = outputs_of(model.network, projections, around.window, around.situations)
        zeros = np.zeros((len(words), 3 * n_labels), np.float32)
        of_network = plus_outputs(zeros, outputs, n_labels, around.first_occurrences)
        of_network = factored_scores(of_network, judged.spans, n_labels)
        alone = self._log_odds(hearing.in_sentence.labelled[np.arange(len(judged.codes)), judged.codes])
        agreed = self._log_odds(judged.probabilities)
        for row in rows:
            first, last, label = int(sites.firsts[row]), int(sites.lasts[row]), judged.codes[row]
            held = int(sites.values[row, _LEXICONS])
            lexicons = tuple(name for bit, name in enumerate(self._lexicons, 1) if held >> bit & 1)
            start, stop = pieces.bounds[pieces.sentence[first] :][:2]
            place = Place(words[start:stop], first - start, last - start, lexicons, sites.values[row, ROLE])
            weights = defaultdict(float, {_NETWORK: float(of_network[row, label])})
            for i in range(first, last + 1):
                roles = _weights_of(model.words.weights, word_keys[i])[:, label::n_labels]
                names = *(word_feature(one, words[i]) for one in self._templates["word"]), *_MATCHES
                for name, weight in zip(names, (roles @ [1, i == first, i == last]).tolist(), strict=True):
                    weights[name] += weight
            of_span = _weights_of(model.spans.weights, span_keys[row])[:, label].tolist()
            for template, weight in zip(self._templates["span"], of_span, strict=True):
                weights[span_feature(template, place)] += weight
            shares = {name: model.slope * weight for name, weight in weights.items() if weight}
            shares[BASELINE] = shares.get(BASELINE, 0) + model.intercept
            # An unbalanced span's score was replaced, so its features stand in for it.
            score = hearing.scores[row, label] if sites.values[row, BALANCED] else sum(weights.values())
            shares[_RIVALS] = float(alone[row] - model.slope * score - model.intercept)
            shares[_AGREEMENT] = float(agreed[row] - alone[row])
            yield shares, lexicons

    def _calibrated(self, probabilities: Floats) -> Floats:
        calibrated = probabilities.copy()
        calibrate(self._model.slope, self._model.intercept, calibrated)
        return calibrated

    def _log_odds(self, probabilities: Floats) -> Doubles:
        calibrated = self._calibrated(probabilities).astype(float).clip(1e-30, 1 - 1e-8)
        log_odds: Doubles = np.log(calibrated / (1 - calibrated))
        return log_odds


def _in_one_sentence(evidence: Evidence, spans: WordSpans) -> WordSpans:
    sentence, lengths = evidence.pieces.sentence, spans.lasts - spans.firsts
    spans = spans.take((lengths >= 0) & (lengths < LONGEST) & (spans.lasts < len(sentence)))
    return spans.take(sentence[spans.firsts] == sentence[spans.lasts])


def _weights_of(weights: Weights, keys: Keys) -> Floats:
    """`float32[n_keys, width]`"""
    each = np.zeros((len(keys), weights.quanta.shape[1]), np.float32)
    add_scores(weights, keys.reshape(-1, 1), each)
    return each
