"""Names of groups of genes, such as `histone` and `GTPase`, to which no one member has a claim."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from recipes.links.concepts import by_concept
from recipes.links.genes import TAXA
from recipes.links.gold import WITH_CLASSES
from tagase import Document
from tagase.layers.links.index import PREFERRED, SYMBOL
from tagase.layers.links.traits import place_in_family, species_in
from tagase.training.links.vocabulary import LabelVocabulary

_PROTEINS = "D06", "D08", "D10.532", "D12.644", "D12.776", "D23"  # trees of MeSH
_NUMBERED = re.compile(r"(\D{2,}[A-Za-z])[ -]?\d{1,2}[A-Za-z]?")
_ABOUT_ANOTHER = re.compile(r"binding|associated|interacting|related|like|pseudogene|antisense")
_LIST = re.compile(r"\d/\d| and ")
_LEAST_MEMBERS, _LEAST_NAMESAKES = 3, 2
_LEAST_ARTICLES = 2
_MOST = 0.75  # of the links that curators give a name
_HUMAN, _FLY = TAXA.index("9606"), TAXA.index("7227")
_ROOT = 3  # letters that the symbols of a family share
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "κ": "kappa"})


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", name.translate(_GREEK))
    return [(word.removesuffix("s") if len(word) > 3 else word).lower() for word in words]


def _key(name: str) -> str:
    return "".join(_words(name))


def _human(genes: LabelVocabulary) -> list[tuple[str, int, int]]:
    rows = zip(genes.names, genes.owners, genes.sources, strict=True)
    return [row for row in rows if species_in(genes.traits[row[1]]) == _HUMAN]


def _in_mesh(genes: LabelVocabulary) -> set[str]:
    """The names of the proteins that have narrower headings or a plural heading, if several genes' official
    names have their words. `fibronectin` is none, as it has a gene 1 and no gene 2.
    """
    official = {name for name, _, source in _human(genes) if source == PREFERRED}
    having, keys = defaultdict(set), set(map(_key, official))
    bags = {frozenset(_words(name)) for name in official}
    for name in official:
        for word in () if _ABOUT_ANOTHER.search(name) else _words(name):
            having[word].add(name)
    descriptors = by_concept("mesh-descriptors").values()
    parents = {tree.rpartition(".")[0] for names in descriptors for tree in names[0].extra}
    return {
        name.text
        for names in descriptors
        if any(tree.startswith(_PROTEINS) for tree in names[0].extra)
        if not parents.isdisjoint(names[0].extra) or names[0].text.endswith("s")
        for name in names
        if "," not in name.text
        and frozenset(_words(name.text)) not in bags
        and len(set.intersection(*(having[word] for word in _words(name.text)))) >= _LEAST_NAMESAKES
        and (f"{_key(name.text)}1" not in keys or f"{_key(name.text)}2" in keys)
    }


def _numbered(genes: LabelVocabulary) -> set[str]:
    """What several related human genes are called with a number after it: `caspase`, `Wnt`."""
    members = defaultdict(set)
    for name, owner, _ in _human(genes):
        if match := _NUMBERED.fullmatch(name):
            members[match[1], genes.official[owner][:_ROOT]].add(owner)
    return {name for (name, _), owners in members.items() if len(owners) >= _LEAST_MEMBERS}


def _with_short_forms(names: set[str], documents: Sequence[Document]) -> set[str]:
    keys, votes = set(map(_key, names)), defaultdict(list)
    for document in documents:
        for short, long in {(pair.short.text, pair.long.text) for pair in document.abbreviations}:
            votes[short].append(_key(long) in keys)
    return names | {short for short, its in votes.items() if sum(its) > max(_LEAST_ARTICLES, 0.6 * len(its))}


def gene_classes(genes: LabelVocabulary, gold: Sequence[Document], silver: Sequence[Document]) -> list[str]:
    """A class keeps a member whose official name it is. So it does if curators mostly take it for one gene,
    or mostly give it the one member that has it as a synonym: `Akt`, `NF-kappaB`.
    """
    families = dict(zip(genes.identifiers, genes.families().tolist(), strict=True))
    n_marked, n_as_gene, n_as_class = Counter[str](), Counter[str](), Counter[str]()
    n_given, spellings = Counter[tuple[str, int]](), {}
    for document in gold:
        mentions = [entity for entity in document.entities if entity.label == "gene"]
        keys, classes = {_key(one.text) for one in mentions}, document.metadata.get("classes", ())
        spellings |= {_key(name): name for name in classes}
        n_marked.update(keys)
        n_as_class.update(set(map(_key, classes)))
        n_as_gene.update(
            keys - set(map(_key, classes)) if document.metadata.get("corpus") in WITH_CLASSES else ()
        )
        n_given.update({(_key(one.text), families.get(one.identifier or "", -1)) for one in mentions})
    kept = {key for key, count in n_as_gene.items() if count > n_as_class[key]}
    n_linked = Counter[str]()
    for (key, family), count in n_given.items():
        n_linked[key] += count * (family >= 0)
    for name, owner, source in zip(genes.names, genes.owners, genes.sources, strict=True):
        key, trait = _key(name), genes.traits[owner]
        least = max(_LEAST_ARTICLES, n_marked[key] / 3, _MOST * n_linked[key])
        # The fly's genes are named, not described: Notch.
        is_official = source == PREFERRED and (
            species_in(trait) == _HUMAN or (species_in(trait) == _FLY and name.istitle())
        )
        if is_official or source == SYMBOL or n_given[key, owner - int(place_in_family(trait))] >= least:
            kept.add(key)
    names = (
        _in_mesh(genes)
        | _numbered(genes)
        | {spellings[key] for key, n in n_as_class.items() if n >= _LEAST_ARTICLES}
    )
    names = _with_short_forms({name for name in names if _key(name) not in kept}, silver)
    return sorted(name for name in names if _key(name) not in kept and not _LIST.search(name))
