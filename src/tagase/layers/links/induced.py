"""Corpora of side effects link `hepatitis` to the kind that drugs cause. That holds only in such texts."""

import numpy as np

from tagase.kernels.hashing import SEED, extend
from tagase.kernels.jit import inline
from tagase.layers.links.records import Record, signed

_LEAST_CUES = 2
# Of the cues to drugs, those that speak of harm. The others are in any trial, also one that treats psychosis.
_HARMS = b"induced toxic toxicity hepatotoxicity hepatotoxic neurotoxicity overdose ingestion "
_LETTERS, _SPACE = np.frombuffer(_HARMS, np.uint8).copy(), ord(" ")


@inline
def speaks_of_harm(word: np.uint64) -> bool:
    """`word` is the hash of a run of letters."""
    state, is_found = SEED, False
    for letter in _LETTERS:
        is_found |= letter == _SPACE and state == word
        state = SEED if letter == _SPACE else extend(state, letter)
    return is_found


@inline
def plain_sense(senses: Record, concept: int, subjects: Record) -> int:
    """`concept`; but one that drugs cause yields to another of that name, unless they do harm here.

    With no word of drugs or harm at all, it needs a vocabulary's name: `cytotoxicity` is no side effect.
    """
    is_induced = is_named = False
    for s in range(0 if subjects.has_harm and subjects.n_drug_cues >= _LEAST_CUES else senses.n):
        if senses.senses[s].family == concept and senses.induced >> s & 1:
            is_induced, is_named = True, senses.senses[s].named != 0
    for s in range(senses.n if is_induced else 0):
        if senses.senses[s].is_firm and not senses.induced >> s & 1:
            return signed(senses.senses[s].family)
    return concept if is_named or subjects.has_harm or subjects.n_drug_cues or not is_induced else 0
