"""A linker in a model file. Whatever a kernel indexes with is checked when it is loaded."""

from collections.abc import Sequence

import numpy as np

from tagase.kernels.arrays import Keys, Longs
from tagase.layers.links.candidates import N_EQUIVALENTS, Equivalents
from tagase.layers.links.concepts import Concepts, load_concepts
from tagase.layers.links.corrections import load_corrections
from tagase.layers.links.document import Knowledge
from tagase.layers.links.index import SHELF, NameIndex, salt_of
from tagase.layers.links.ranking import QUANTUM
from tagase.layers.links.species import IMPLIED, CueTable
from tagase.layers.links.tables import table_of
from tagase.maxent.index import Index
from tagase.maxent.linear import Linear
from tagase.models.model import Model
from tagase.models.parts import load_keys, store_linear

_SHELF_SETTINGS = ("first", "stop", "threshold", "has_species", "has_genera", "has_heads")


def weights_table(linear: Linear) -> Longs:
    return table_of(linear.features.keys, np.rint(linear.weights[1:, 0] / QUANTUM).astype(np.int32))


def cues_table(cues: CueTable) -> Longs:
    """A pair that names no species must not read as an unknown one, so it takes the kind `IMPLIED`."""
    values = np.where(cues.values[1:] | cues.leans[1:], cues.values[1:], IMPLIED)
    return table_of(cues.keys, 256 * cues.leans[1:].astype(np.int32) + values)


def store_linker(
    labels: Sequence[str], knowledge: Knowledge, concepts: Concepts, linear: Linear,
    equivalent_keys: Keys, cues: CueTable,
) -> Model:  # fmt: skip
    model, index = Model.new("links", list(labels)), knowledge.name_index
    model.arrays = {
        **{f"index.{name}": array for name, array in index._asdict().items() if name != "corrections"},
        "concepts.lines": concepts.lines,
        "concepts.blocks": concepts.blocks,
        "equivalents.keys": equivalent_keys,
        "equivalents.rows": knowledge.equivalents.rows,
    }
    model.mapped = set(model.arrays)
    model.arrays |= {f"cues.{name}": array for name, array in cues._asdict().items()}
    store_linear(model, "rankers", linear, step=QUANTUM)
    model.settings["shelves"] = [
        {name: shelf[name].item() for name in _SHELF_SETTINGS} | {"prefix": prefix}
        for shelf, prefix in zip(knowledge.shelves, concepts.prefixes, strict=True)
    ]
    return model


def _load_index(model: Model) -> NameIndex:
    directory = model.array("index.directory", np.uint32, None)
    entries = model.array("index.entries", np.uint32, None)
    if len(directory) < 2 or (len(directory) - 1).bit_count() != 1 or directory.max() > len(entries):
        raise ValueError("its index points outside itself")
    sieve = model.array("index.sieve", np.uint16, len(directory) - 1)
    checks = model.array("index.checks", np.uint16, len(entries))
    traits = model.array("index.traits", np.uint16, None)
    return NameIndex(directory, sieve, checks, entries, traits, load_corrections())


def load_linker(model: Model) -> tuple[Knowledge, Concepts]:
    index, settings = _load_index(model), model.settings["shelves"]
    shelves, stop = np.zeros(len(model.labels), SHELF), 1
    for shelf, label, given in zip(shelves, model.labels, settings, strict=True):
        shelf["salt"] = shelf["profile"] = salt_of(label)
        for name in _SHELF_SETTINGS:
            shelf[name] = given[name]
        if not stop == shelf["first"] <= shelf["stop"] or not isinstance(given["prefix"], str):
            raise ValueError(f"the concepts of {label} are out of place")
        stop = int(shelf["stop"])
    if stop != len(index.traits):
        raise ValueError("it has concepts of no label")
    equivalent_keys, cue_keys = load_keys(model, "equivalents"), load_keys(model, "cues")
    rows = model.array("equivalents.rows", np.uint64, len(equivalent_keys) + 1, 1 + N_EQUIVALENTS)
    cues = CueTable(
        cue_keys,
        model.array("cues.values", np.uint8, len(cue_keys) + 1),
        model.array("cues.leans", np.int8, len(cue_keys) + 1),
    )
    feature_keys = load_keys(model, "rankers")
    weights = model.array("rankers.weights", np.int16, len(feature_keys), 1)[:, 0]
    knowledge = Knowledge(
        shelves,
        index,
        Equivalents(Index.of(equivalent_keys).slots, rows),
        cues_table(cues),
        table_of(feature_keys, weights),
    )
    return knowledge, load_concepts(model)
