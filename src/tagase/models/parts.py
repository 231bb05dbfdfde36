"""How the parts that models share are stored: weight tables, word tables and numbers."""

from collections.abc import Sequence

import numpy as np

from tagase.features.background import N_DIMENSIONS, WORD_COLUMNS, Background
from tagase.features.tables import Table, WordTable
from tagase.kernels.arrays import Keys, aligned
from tagase.maxent.linear import SPARE_ROWS, Linear, Weights
from tagase.maxent.sorted_keys import SortedKeys
from tagase.models.model import Model

_STEP = 1 / 64


def store_linear(model: Model, name: str, linear: Linear, *, prune: float = 0.0, step: float = _STEP) -> None:
    """Store weights as multiples of `step`, less the features whose weights are all within `prune` of 0."""
    weights = linear.weights[1 : linear.features.size + 1]
    kept = np.flatnonzero(np.abs(weights).max(axis=1) > max(prune, step / 2))
    kept = kept[linear.features.keys[kept].argsort()]
    steps = np.rint(weights[kept] / step).clip(-32767, 32767)
    model.arrays[f"{name}.keys"] = linear.features.keys[kept]
    model.arrays[f"{name}.weights"] = steps.astype(np.int16)
    model.settings[f"{name}.step"] = step


def load_weights(model: Model, name: str, width: int, *, padded_to: int = 0) -> Weights:
    keys = load_keys(model, name)
    if (keys[1:] <= keys[:-1]).any():
        raise ValueError(f"the keys of {name} are out of order")
    stored = model.array(f"{name}.weights", np.int16, len(keys), width)
    quanta = aligned((len(stored) + 1 + SPARE_ROWS, max(width, padded_to)), np.int16)
    quanta[1:-SPARE_ROWS, :width] = stored
    model.arrays[f"{name}.weights"] = quanta[1:-SPARE_ROWS, :width]  # the same values, so keep one copy
    return Weights(SortedKeys.of(keys), quanta, np.float32(load_number(model, f"{name}.step", 0, 1)))


def load_keys(model: Model, name: str) -> Keys:
    return model.array(f"{name}.keys", np.uint32, None)


def load_number(model: Model, name: str, lowest: float, highest: float) -> float:
    if not lowest <= (value := model.settings[name]) <= highest:
        raise ValueError(f"{name} is {value}")
    return float(value)


def store_tables(model: Model, tables: Sequence[WordTable]) -> None:
    model.settings["tables"] = [
        {"sources": t.sources, "names": t.names, "default": t.default} for t in tables
    ]
    for number, table in enumerate(tables):
        values = table.values[1:]
        model.arrays[f"table{number}.keys"] = table.index.keys
        model.arrays[f"table{number}.values"] = values.astype(np.min_scalar_type(values.max(initial=0)))


def load_tables(model: Model) -> list[WordTable]:
    tables = []
    for number, settings in enumerate(model.settings["tables"]):
        keys, name = load_keys(model, f"table{number}"), f"table{number}.values"
        values = model.array(name, model.arrays[name].dtype.type, len(keys), len(settings["names"]))
        if not settings["sources"]:
            raise ValueError("a word table has no source")
        tables.append(WordTable(keys=keys, values=values, **settings))
    return tables


def store_background(model: Model, background: Background) -> None:
    """Its arrays are large, so they are stored as they are used, and mapped into memory."""
    own = set(model.arrays)
    store_tables(model, [background.words])
    model.arrays |= {"vectors": background.vectors, "sieve": background.sieve}
    for name, table in (("name_words", background.name_words), ("names", background.names)):
        model.arrays |= {f"{name}.slots": table.slots, f"{name}.values": table.values}
    model.settings["lexicons"] = background.name_words.names
    model.mapped |= model.arrays.keys() - own


def load_background(model: Model) -> Background:
    words, *others = load_tables(model)
    if model.manifest["format_version"] == 1:
        name_words: Table
        names: Table
        (name_words, names), sieve = others, Background.empty().sieve
    else:
        name_words = _load_packed(model, "name_words", "lower", model.settings["lexicons"])
        names = _load_packed(model, "names", "text", ["lexicons"])
        sieve = model.array("sieve", np.uint64, None)
    if len(sieve).bit_count() != 1:
        raise ValueError("its sieve has the wrong length")
    if tuple(words.names) != WORD_COLUMNS or len(names.names) != 1:
        raise ValueError("its word tables have the wrong columns")
    vectors = model.array("vectors", np.int8, None, N_DIMENSIONS)
    if max(words.values[:, 0].max(), 1) >= len(vectors):
        raise ValueError("a word has no vector")
    return Background(words, vectors, name_words, names, sieve)


def _load_packed(model: Model, name: str, source: str, columns: list[str]) -> Table:
    slots = model.array(f"{name}.slots", np.uint64, None)
    values = model.array(f"{name}.values", np.uint32, None, len(columns))
    # A look-up runs on until it meets an empty slot. A slot's low half is a row.
    if len(slots).bit_count() != 1 or slots.all() or slots.view(np.uint32)[::2].max() >= len(values):
        raise ValueError(f"the table {name} is not a hash table")
    return Table([source], columns, slots, values)
