"""Templates with their weights. Those that read a word alone are summed once for each word type."""

from typing import NamedTuple

from tagase.features.describing import Describer, admit_new_types
from tagase.features.templates import Program, own_keys
from tagase.kernels.arrays import Floats, Keys
from tagase.kernels.jit import driver, kernel
from tagase.maxent.linear import Weights, add_scores
from tagase.text.vocabulary import Vocabulary
from tagase.text.workspace import TypeCache


class Scorer(NamedTuple):
    """Templates with the weights of their features."""

    program: Program
    weights: Weights


@kernel
def _clear(scores: Floats) -> None:
    """`scores[:] = 0`, which are flat."""
    for i in range(len(scores)):
        scores[i] = 0


@driver
def score_new_types(describer: Describer, own: Scorer, vocabulary: Vocabulary, cache: TypeCache) -> Keys:
    """As `admit_new_types`, and give those types their scores."""
    first = cache.size
    values = admit_new_types(describer, vocabulary, cache)
    scores = cache.scores[first : cache.size]
    _clear(scores.ravel())
    add_scores(own.weights, own_keys(own.program, values), scores)
    return values
