"""A linker of a few made-up and real concepts, trained on sentences that are written here."""

import re
from functools import cache
from itertools import product

from tagase import Document, Entity
from tagase.layers.links.index import GENERIC, SYMBOL, SYNONYM
from tagase.layers.links.species import BACTERIUM, HUMAN, MOUSE, NAMED
from tagase.training.links.cues import cue_table
from tagase.training.links.groundwork import Groundwork
from tagase.training.links.trainer import train_linker
from tagase.training.links.vocabulary import LabelVocabulary

ORGANS = {"liver": "hepatic", "kidney": "renal", "heart": "cardiac", "lung": "pulmonary"}
AILMENTS = ("failure", "injury", "cancer", "fibrosis")
GENES = ("ABC1", "ABC2", "DEF3", "GHI4")


def marked(text, id=None):
    """A document from a text in which a mention is `{text|label}` or `{text|label|identifier}`."""
    plain, entities = "", []
    for part in re.split(r"(\{.*?\})", text):
        if part.startswith("{"):
            part, label, identifier = [*part[1:-1].split("|"), None][:3]
            entities.append(Entity(len(plain), len(plain) + len(part), part, label, None, identifier))
        plain += part
    return Document(plain, id, entities=entities)


def vocabularies():
    diseases = LabelVocabulary("disease", is_descriptive=True)
    for (organ, adjective), ailment in product(ORGANS.items(), AILMENTS):
        owner = diseases.add_concept(f"D:{organ}-{ailment}", f"{organ} {ailment}")
        diseases.add_name(owner, f"{organ} {ailment}")
        if ailment != "fibrosis":
            diseases.add_name(owner, f"{adjective} {ailment}", SYNONYM)
    genes = LabelVocabulary("gene", has_species=True)
    for symbol, species in product(GENES, (HUMAN, MOUSE)):
        symbol = symbol.title() if species else symbol
        genes.add_name(
            genes.add_concept(f"G:{symbol}", symbol, species=species, place=species), symbol, SYMBOL
        )
    taxa = LabelVocabulary("species", has_genera=True, stemmed=False)
    for name in ("Alphus vulgaris", "Betus vulgaris", "Arcus vulgaris", "Arcus minor"):
        taxa.add_name(taxa.add_concept(f"T:{name}", name), name)
    genes.add_name(0, "transporter", SYNONYM)
    genes.classes.append("transporter")
    cells = LabelVocabulary("cell_type", has_heads=True)
    for name in ("cell", "mast cell", "skin mast cell"):
        cells.add_name(cells.add_concept(f"C:{name}", name, kind=GENERIC * (name == "cell")), name)
    return [diseases, genes, taxa, cells]


def gold():
    texts = []
    for (organ, adjective), ailment, gene in product(ORGANS.items(), AILMENTS, GENES):
        disease = f"disease|D:{organ}-{ailment}"
        texts += [
            f"We saw {{{organ} {ailment}|{disease}}} and {{{adjective} {ailment}|{disease}}}.",
            f"Human {{{gene}|gene|G:{gene}}} causes {{severe {organ} {ailment}|{disease}}}.",
            f"In mice, {{{gene}|gene|G:{gene.title()}}} rose. In human cells, {{{gene}|gene|G:{gene}}} fell.",
            f"Bacterial {{{gene}|gene}} of {{Arcus minor|species|T:Arcus minor}} binds {{{gene}|gene}}.",
            f"{{{gene}|gene|G:{gene}}} binds.",
            "A {mast cell|cell_type|C:mast cell} is a {cell|cell_type|C:cell}.",
        ]
    # Copies of one sentence share an article, so that the rankers also meet names that are not remembered.
    return [marked(text, f"{number // 24}") for number, text in enumerate(texts)]


@cache
def tiny_linker():
    cues = {"human": (HUMAN, NAMED), "mice": (MOUSE, NAMED), "bacterial": (BACTERIUM, NAMED)}
    return train_linker(Groundwork(vocabularies(), []), cue_table(cues, {"h": HUMAN, "m": MOUSE}, {}), gold())
