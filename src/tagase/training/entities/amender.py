"""Going on from a base model, whose weights stay as they are. What is learnt is added to its scores:

    score[label] = base's score[label] + freedom[label] * amendment[label]

The amendment has weight tables and hidden units of its own, and also reads the base's hidden units. The sum
of both is again one model. A label that the corpus does not mark has no freedom, so nothing of it is lost.
One on which the base already agrees with the corpus has none either: a few documents would only add noise.
But the weight of a whole name is free for every marked label, as it changes no other name.

The labels are either the base's or all new. New ones have full freedom, and take from the base only its
embedding and its hidden units.
"""

from typing import Any

import numpy as np

from tagase.features.background import N_DIMENSIONS
from tagase.kernels.arrays import Floats, Ints, Keys
from tagase.layers.entities.recogniser import NETWORK_ARRAYS
from tagase.maxent.adam import Adam
from tagase.maxent.fitting import Fitting, TableLearner
from tagase.maxent.index import Index
from tagase.maxent.linear import Linear, sum_rows
from tagase.maxent.network import N_SLOTS, Network, hidden_layer, output_gradients, plus_outputs
from tagase.training.entities.base import Start, stored_table
from tagase.training.entities.learner import EntityLearner
from tagase.training.entities.minibatches import Minibatch

# Chosen with `recipes.going_on`.
_AGREED, _FREEDOM_PER_ERROR = 0.8, 2.0  # freedom grows to 1 as the base's F1 on the corpus falls below this
_NAME_RATE = 0.5
_READOUT_RATE = 0.004
_NEW_READOUT_RATE = 0.001  # faster, new labels lean on units that were made to tell other labels apart


class Amender(EntityLearner):
    """The arguments after `start` are those of `EntityLearner`."""

    def __init__(self, start: Start, *arguments: Any) -> None:
        super().__init__(*arguments)
        base, is_new = start.base, start.is_new
        earned = _FREEDOM_PER_ERROR * (_AGREED - start.agreement)
        self._freedom = (earned.clip(0, 1) * self._marked).astype(np.float32)
        self._freedoms = {"spans": self._freedom, "names": np.float32(not is_new) * self._marked}
        self._name_column = base.settings["templates"]["span"].index("text")
        fitting = Fitting(rate=_NAME_RATE)
        self._tables["names"] = TableLearner(
            self.indexes["spans"].capacity, self._n_labels, fitting, self._random
        )
        self._outside_bias *= is_new

        def inherited(weights: Floats) -> Floats:
            n_roles = weights.shape[1] // len(base.labels)
            return np.zeros((len(weights), n_roles * self._n_labels), np.float32) if is_new else weights

        self._base = {name: stored_table(base, name) for name in self.indexes}
        for name in ("words", "spans"):
            self._base[name] = self._base[name]._replace(weights=inherited(self._base[name].weights))
        projection, biases, output = (base.arrays[name] for name in NETWORK_ARRAYS)
        self._base_network = Network(projection, biases, inherited(output.T).T)
        self._panels = self._base_network.in_panels()
        self._readout = Adam(self._base_network.output.size)
        self._readout_rate = _NEW_READOUT_RATE if is_new else _READOUT_RATE

        # All hidden units read the same vectors, so the embedding may change only for new labels.
        word_keys, embedding_keys = self._own_keys()
        self._vectors += self._base_scores("embedding", embedding_keys)
        if not is_new:
            self._embedding_rows = np.zeros((len(self._vectors), 1), np.int32)
        self._type_scores = self._base_scores("words", word_keys)

    def tables(self, weights: dict[str, Floats]) -> dict[str, Linear]:
        own = super().tables(weights)
        return {name: _summed(self._base[name], own[name]) for name in own}

    def weights(self) -> dict[str, Floats]:
        weights, base = super().weights(), self._base_network
        weights["words"] *= np.tile(self._freedom, 3)
        weights["spans"] *= self._freedom
        weights["spans"] += self._freedoms["names"] * self._tables["names"].settle()[: len(weights["spans"])]
        projection, biases, output = (weights[name] for name in NETWORK_ARRAYS)
        freedom = np.tile(self._freedom, 4)[:, None]
        by_slot = [one.reshape(N_SLOTS, -1, N_DIMENSIONS) for one in (base.projection, projection)]
        network = Network(
            np.hstack(by_slot).reshape(-1, N_DIMENSIONS),
            np.hstack([base.biases, biases]),
            np.hstack([self._output(), freedom * output]),
        )
        if not self._freedom.any():  # units that nothing reads would only slow tagging
            network = base
        return weights | {name: array.copy() for name, array in zip(NETWORK_ARRAYS, network, strict=True)}

    def _output(self) -> Floats:
        """The weights from the base's hidden units."""
        given = self._base_network.output
        learnt = self._readout.weights.reshape(given.shape)
        output: Floats = given + np.tile(self._freedom, 4)[:, None] * learnt
        return output

    def _base_scores(self, name: str, keys: Keys) -> Floats:
        table = self._base[name]
        return sum_rows(table.weights, table.features.find(keys))

    def _learn_spans(self, minibatch: Minibatch, word_scores: Floats, share_left: float) -> Floats:
        evidence, pieces = self._evidence, slice(minibatch.start, minibatch.stop)
        embedding = self._tables["embedding"]
        learnt = sum_rows(embedding.weights, self._embedding_rows[minibatch.types])
        vectors = self._vectors[minibatch.types] + np.float32(1 - embedding.fitting.dropout) * learnt
        hidden = hidden_layer(self._panels, vectors, minibatch.window, evidence.around.situations[pieces])
        scores = word_scores * np.tile(self._freedom, 3) + self._type_scores[evidence.pieces.types[pieces]]
        scores += self._base_scores("words", evidence.matches[pieces])
        scores = plus_outputs(scores, hidden @ self._output().T, self._n_labels, minibatch.first_occurrences)

        of_words = super()._learn_spans(minibatch, scores, share_left)
        of_outputs = output_gradients(of_words, self._n_labels, minibatch.first_occurrences)
        self._readout.gradient[:] = (of_outputs.T @ hidden).ravel()
        self._readout.descend(self._readout_rate * share_left)
        of_words *= np.tile(self._freedom, 3)
        return of_words

    def _span_rows(self, keys: Keys) -> dict[str, Ints]:
        rows = super()._span_rows(keys)
        return rows | {"names": rows["spans"].take([self._name_column], axis=1)}

    def _add_span_scores(self, keys: Keys, rows: dict[str, Ints], scores: Floats) -> None:
        scores += self._base_scores("spans", keys)
        for name in rows:
            scores += self._freedoms.get(name, 1) * self._tables[name].scores(rows[name])


def _summed(first: Linear, second: Linear) -> Linear:
    index = Index.of(np.union1d(first.features.keys, second.features.keys))
    keys = np.insert(index.keys, 0, 0)
    return Linear(
        index, first.weights[first.features.find(keys)] + second.weights[second.features.find(keys)]
    )
