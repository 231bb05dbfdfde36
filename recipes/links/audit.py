"""The commonest links in text with no labels that no vocabulary vouches for: `python -m recipes.links.audit`.

Read it before a linker is bundled. What is wrong there belongs in the linker's `corrections.tsv`.
"""

import re
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import tagase
from recipes.corpora import unlabelled
from recipes.corpora.silver import ABSTRACT_PARTS, ARTICLE_PARTS, recent_text
from recipes.links.concepts import folded
from recipes.links.gold import held_out
from recipes.steps import kept
from recipes.vocabularies import names_of, table
from tagase import Document, Entity

_PUBMED_PARTS = "clinical", "microbiology", "molecular"
_VOCABULARIES = "mesh-descriptors", "mesh-supplementary", "mondo", "taxonomy", "cellosaurus"
_BINOMIAL = re.compile(r"([A-Z])[a-z]+ (?!virus|phage)([a-z]{3,})")
_WELL_KNOWN = 150  # papers
_SHORT_FORM = 5  # letters; as short as this, a vocabulary's name may be another thing's too


@kept
def audited_texts() -> list[str]:
    """None is in a dev or test split, so nothing that is learnt from reading them flatters a score."""
    documents = [one for part in (*ABSTRACT_PARTS, *ARTICLE_PARTS) for one in recent_text(part)]
    documents += unlabelled(_PUBMED_PARTS)
    return [one.text for one in held_out(["dev", "test"]).remove_from(documents)]


def _vouched_for() -> set[tuple[str, str]]:
    names = (name for vocabulary in _VOCABULARIES for name in names_of(vocabulary))
    return {(folded(name.text), name.id.rpartition(":")[2]) for name in names if len(name.text) > _SHORT_FORM}


def _doubtful_links(document: Document, vouched: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Each with its label. A short form stands as its long form."""
    long_forms = {pair.short.text: pair.long.text for pair in document.abbreviations}
    for text, label, identifier, official in {
        (e.text, e.label, e.identifier, e.name) for e in document.entities
    }:
        name, official = long_forms.get(text, text), official or identifier
        if not identifier or label == "variant" or folded(name) == folded(official):
            continue
        if (folded(name), identifier.rpartition(":")[2]) not in vouched:
            yield label, f"{name if len(name) <= _SHORT_FORM else name.lower()} → {official.lower()}"


def audit(documents: Iterable[Document], n_shown: int) -> str:
    """For each label, names with what they are linked to, and in how many documents."""
    vouched, lists, lines = _vouched_for(), defaultdict(Counter), []
    for document in documents:
        for label, link in set(_doubtful_links(document, vouched)):
            lists[label][link] += 1
    for label, links in sorted(lists.items()):
        commonest = sorted(links.items(), key=lambda item: (-item[1], item[0]))[:n_shown]
        lines += [f"\n{label}", *(f"{count} {link}" for link, count in commonest)]
    return "\n".join(lines)


def initials(tagger: tagase.Tagger) -> Iterator[str]:
    """Well-known species that get another link, or none, when the genus is cut to its initial."""
    papers = {descriptor: int(count) for descriptor, count in table("mesh-papers")}

    def linked(name: str) -> str | None:
        return tagger.link(Document(name, entities=[Entity(0, len(name), name, "species")])).entities[0].name

    for name in names_of("mesh-descriptors"):
        is_known = name.kind == "preferred" and papers.get(name.id, 0) >= _WELL_KNOWN
        if is_known and "".join(name.extra).startswith("B") and (binomial := _BINOMIAL.fullmatch(name.text)):
            short = f"{binomial[1]}. {binomial[2]}"
            if linked(short) != linked(name.text):
                yield f"{papers[name.id]} {name.text}: {short} → {linked(short)}"


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m recipes.links.audit", description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", help="model files, or bundled models' names")
    parser.add_argument("-n", type=int, default=500, help="the rows for each label")
    arguments = parser.parse_args()
    tagger = tagase.load(*arguments.models, layers=["links"])
    print(audit(tagger.pipe(audited_texts()), arguments.n), "\ninitials", *initials(tagger), sep="\n")
