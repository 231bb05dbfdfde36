"""The corpora that give identifiers, with standard labels and identifiers spelt as tagase spells them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from recipes.corpora.entities import brat, linnaeus, pubtator
from recipes.corpora.files import path_of, rows_of
from recipes.corpora.overlap import HeldOut
from tagase import Document, Entity, read
from tagase.identifiers import concepts_of, page_of
from tagase.labels import standard_label

_ALL, _NO_DEV = ("train", "dev", "test"), ("train", "test")
SPLITS = {
    "biored": _ALL,
    "bc5cdr": _ALL,
    "ncbi-disease": _ALL,
    "nlm-gene": _NO_DEV,
    "gnormplus": _NO_DEV,
    "bioid": _NO_DEV,
    "craft-concepts": _ALL,
    "s1000": _ALL,
    "linnaeus": _ALL,
    "nlm-chem-mentions": ("train", "dev"),
    "nlm-chem": ("test",),
    "tmvar3": _NO_DEV,
}
# The identifiers of tmVar's genes and diseases may be automatic.
LEARNT_FROM = tuple(name for name, splits in SPLITS.items() if "train" in splits and name != "tmvar3")
SILVER = (
    *("pubtator3-mixed", "pubtator3-rare-diseases", "pubtator3-long-covid", "pubtator3-small"),
    *("pubtator3-fulltext", "bc8-background", "pubtator-central-ctd"),
)
WITH_CLASSES = "nlm-gene", "gnormplus"  # they tell a family's name from a gene's
ONE_IN = 4  # of NLM-Gene's training documents stand in for the dev split that it lacks

# CRAFT's taxa are left out: to it, mice are a genus.
_LABELS = {"Genus": "species", "UBERON": "anatomy", "CL": "cell_type"}
_LINKED = ("gene", "disease", "chemical", "species", "cell_line", "cell_type", "anatomy")


def _standardised(document: Document, corpus: str, with_families: bool = True) -> Document:
    entities = []
    for entity in document.entities:
        label = _LABELS.get(entity.label) or standard_label(entity.label)
        if label == "variant":
            entities.append(entity._replace(label=label))
        elif label in _LINKED:
            identifier = ",".join(filter(page_of, concepts_of(entity.identifier, label))) or None
            # One corpus leaves a family without an identifier where the next gives it a member's.
            if (identifier and with_families) or entity.label != "FamilyName":
                entities.append(entity._replace(label=label, identifier=identifier))
    classes = [entity.text for entity in document.entities if entity.label == "FamilyName"]
    # Captions and paragraphs take their article's id, which keeps them in one fold.
    article = f"PMC{str(document.id)[:7]}" if corpus == "bioid" else str(document.id).partition("_")[0]
    return Document(
        document.text, article, metadata={"corpus": corpus, "classes": classes}, entities=entities
    )


def _listed_mentions(name: str, split: str) -> Iterator[Document]:
    """NLM-Chem's mentions come without their text, so an article becomes a list of them."""
    articles = defaultdict(list)
    for article, mention, identifier, _ in rows_of(f"{name}/{split}.tsv"):
        articles[article].append((mention, identifier))
    for article, mentions in articles.items():
        text, entities = "", []
        for mention, identifier in mentions:
            entities.append(
                Entity(len(text), len(text) + len(mention), mention, "chemical", None, identifier)
            )
            text += f"{mention};\n"
        yield Document(text, f"PMC{article}", entities=entities)


def _as_published(name: str, split: str) -> Iterable[Document]:
    return read(path_of(f"{name}/{split}.pubtator"), "pubtator")


def linked(name: str, split: str, with_families: bool = True) -> list[Document]:
    if name == "nlm-gene" and split != "test":
        documents = (_standardised(document, name, with_families) for document in pubtator(name, "train"))
        return [document for n, document in enumerate(documents) if (n % ONE_IN == 0) == (split == "dev")]
    readers = {"s1000": brat, "linnaeus": linnaeus, "nlm-chem-mentions": _listed_mentions}
    reader = readers.get(name, _as_published if name == "craft-concepts" else pubtator)
    return [_standardised(document, name, with_families) for document in reader(name, split)]


def _documents(splits: Iterable[str], names: Iterable[str] = SPLITS) -> list[Document]:
    known = SPLITS | {"nlm-gene": _ALL}
    chosen = [(name, split) for name in names for split in splits if split in known[name]]
    return [document for name, split in chosen for document in linked(name, split)]


def held_out(splits: Iterable[str]) -> HeldOut:
    return HeldOut(_documents(splits))


def gold_documents(with_dev: bool) -> list[Document]:
    """All that is learnt from, cleared of test documents, and of dev documents unless `with_dev`."""
    documents = _documents(["train", "dev"] if with_dev else ["train"], LEARNT_FROM)
    return held_out(["test"] if with_dev else ["test", "dev"]).remove_from(documents)


def silver_documents() -> list[Document]:
    """PubTator's annotations of articles that are in no split of any gold corpus."""
    documents = (_standardised(d, "silver") for name in SILVER for d in _as_published("silver", name))
    return held_out(_ALL).remove_from(documents)
