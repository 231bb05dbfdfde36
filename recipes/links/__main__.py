"""Builds the bundled linker from the vocabularies and corpora, and scores it on the test splits.

python -m recipes.links [--dev FILE] [--score-only]
"""

import gc
import json
from argparse import ArgumentParser
from collections.abc import Iterable

import orjson

import tagase
from recipes.cards import bundle
from recipes.corpora.files import lines_of
from recipes.links import concepts, cues, gold, scores
from recipes.links.classes import gene_classes
from recipes.links.genes import genes
from recipes.links.headings import Headings
from recipes.links.ontologies import ONTOLOGIES, ontology
from recipes.vocabularies import VOCABULARIES
from tagase import Document, Model
from tagase.layers.links.species import CueTable
from tagase.models import load_model
from tagase.training.links.cues import cue_table, learn_leans
from tagase.training.links.groundwork import Groundwork
from tagase.training.links.trainer import train_linker

THRESHOLDS = {
    "gene": 0.3,
    "disease": 0.25,
    "chemical": 0.4,
    "species": 0.4,
    "cell_type": 0.3,
    "anatomy": 0.3,
}  # the others have 0.5

_MOLECULAR_TEXTS = ("text/abstracts.jsonl", "pubmed/molecular.jsonl")
_LONGEST_ABSTRACT, _ONE_IN = 4000, 4  # more of silver would outweigh gold
_WEAKNESSES = (
    "A gene's species is inferred from the text, and is its commonest error. The orthologue is then right.",
    "It has no genes of viruses or bacteria, and only symbols for eight of its sixteen species.",
    "A family of genes gets no identifier, unless the corpora agree on one member, as for Akt.",
    "A disease that MeSH lacks may get a broader concept.",
)


def _with_abbreviations(documents: list[Document]) -> list[Document]:
    found = tagase.load(layers=["abbreviations"]).pipe(document.text for document in documents)
    return [one.replace(abbreviations=its.abbreviations) for one, its in zip(documents, found, strict=True)]


def _cue_table(silver: list[Document], documents: Iterable[Document]) -> CueTable:
    texts = [document.text for document in silver if "gene" in document.entities.values("label")]
    texts += (orjson.loads(line)["text"] for name in _MOLECULAR_TEXTS for line in lines_of(name))
    with_all_species = silver + [document for document in documents if document.metadata["corpus"] == "s1000"]
    words = cues.cell_line_cues(texts) | cues.cue_words(with_all_species)
    return cue_table(words, cues.prefixes(), learn_leans(texts, words))


def on_genes(silver: list[Document]) -> list[Document]:
    abstracts = [one for one in silver if len(one.text) < _LONGEST_ABSTRACT]
    return [one for one in abstracts if "gene" in one.entities.values("label")][::_ONE_IN]


def build(with_dev: bool) -> Model:
    documents, silver = map(_with_abbreviations, (gold.gold_documents(with_dev), gold.silver_documents()))
    headings = Headings(documents)
    documents, silver = (list(map(headings.applied, one)) for one in (documents, silver))
    usage = concepts.usage_in(silver)
    vocabularies = [
        genes(usage),
        *concepts.mesh(usage, usage + concepts.usage_in(documents)),
        concepts.taxa(usage),
        concepts.cell_lines(usage),
        *map(ontology, ONTOLOGIES),
    ]
    vocabularies[0].classes = gene_classes(vocabularies[0], documents, silver)
    for vocabulary in vocabularies:
        vocabulary.threshold = THRESHOLDS.get(vocabulary.label, vocabulary.threshold)
    groundwork, cue_words = Groundwork(vocabularies, silver), _cue_table(silver, documents)
    model = train_linker(groundwork, cue_words, documents, on_genes(silver))
    model.manifest["vocabularies"] = [credit._asdict() for credit in dict.fromkeys(VOCABULARIES.values())]
    model.manifest["learnt"] = {
        "concepts": {one.label: len(one.identifiers) for one in vocabularies},
        "names": {one.label: len(one.names) for one in vocabularies},
    }
    return model


def bundle_linker(model: Model, found: dict[str, dict[str, float]]) -> None:
    bundle(
        "links",
        model,
        corpora=[*gold.LEARNT_FROM, "silver", "text", "pubmed"],
        licence="The weights are under tagase's MIT licence. Identifiers and official names keep the terms "
        "of their vocabularies. Other names are held only as hashes.",
        # Scores from raw text depend on the model of entities too, so the manual has those.
        scores={name: score for name, score in found.items() if "accuracy" in score},
        weaknesses=_WEAKNESSES,
    )


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.links", description=__doc__.splitlines()[0])
    parser.add_argument("--dev", metavar="FILE", help="hold out the dev splits, score on them, and save here")
    parser.add_argument("--score-only", action="store_true", help="score the linker that is already built")
    arguments = parser.parse_args()
    gc.disable()  # millions of names, and no cycles among them
    model = (
        load_model(arguments.dev or "links") if arguments.score_only else build(with_dev=not arguments.dev)
    )
    found = scores.all_scores(tagase.load(model, layers=["links"]), "dev" if arguments.dev else "test")
    print(json.dumps(found, indent=1))
    if arguments.dev and not arguments.score_only:
        model.save(arguments.dev)
    elif not arguments.score_only:
        bundle_linker(model, found)


if __name__ == "__main__":
    main()
