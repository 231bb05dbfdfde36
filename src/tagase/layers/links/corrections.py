"""Common names that the vocabularies and corpora together get wrong, each with the official name to take.

`corrections.tsv` has a label, an official name or `-` for no concept, and names. They are model-labelled,
from reading `recipes.links.audit`. They hold no identifier, so they outlast a release of the vocabularies.
"""

from collections import defaultdict
from functools import cache
from importlib.resources import files

import numpy as np

from tagase.kernels.arrays import Longs
from tagase.layers.links.building import keyed_names
from tagase.layers.links.index import CORRECTION, SHORT_NAME, Corrections, key_of, salt_of
from tagase.layers.links.records import Records
from tagase.maxent.index import Index

_FULLEST = 0.2  # nearly every key that is looked up is absent
_ANY_CASE = 15


def corrected_names() -> dict[str, dict[str, str]]:
    """By label, each name's official name, or "" for no concept."""
    labels = defaultdict[str, dict[str, str]](dict)
    for line in files(__package__).joinpath("corrections.tsv").read_text("utf-8").splitlines():
        label, official, names = line.split("\t")
        labels[label] |= dict.fromkeys(names.split("; "), "" if official == "-" else official)
    return labels


@cache
def load_corrections() -> Corrections:
    """A short name is held by its letters, in the cases that are listed. Any other also by its stems."""
    all_addresses, all_rows = list[Longs](), list[Records]()
    for label, officials in corrected_names().items():
        names, meant = np.split(keyed_names([*officials, *officials.values()], salt_of(label)), 2)
        rows, is_long = np.zeros(len(names), CORRECTION), names["n_letters"] > SHORT_NAME
        rows["address"] = meant["by_letters"] * (meant["n_words"] > 0)
        rows["facts"] = names["case"] << 5 | names["detail"]
        rows["cases"] = np.where(is_long, _ANY_CASE, 1 << names["case"])
        all_addresses += names["by_letters"], names["by_stems"][is_long]
        all_rows += rows, rows[is_long]
    listed, keys = np.concatenate(all_rows), key_of(np.concatenate(all_addresses))
    index = Index.of(keys, _FULLEST)
    rows, places = np.zeros(index.size + 1, CORRECTION), index.find(keys)
    rows[places] = listed
    np.bitwise_or.at(rows["cases"], places, listed["cases"])
    return Corrections(index.slots, rows)
