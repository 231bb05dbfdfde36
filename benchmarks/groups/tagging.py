"""Each layer, other kinds of text, and other ways in from Python."""

from collections.abc import Iterator
from itertools import islice

from benchmarks.bench import Bench
from benchmarks.passes import frame, pipe, rate, walk
from benchmarks.peers import NER_ALONE, TOKENIZER_ALONE, WITHOUT_NER
from benchmarks.table import Row
from benchmarks.texts import Texts, articles, unseen_abstracts, with_new_words, with_other_scripts
from benchmarks.timing import best_in_turn


def rows(bench: Bench) -> Iterator[Row]:
    yield from _layers(bench)
    abstracts = bench.abstracts.first(bench.size(4000))
    unseen = Texts.of([one.text for one in unseen_abstracts()[: bench.size(2000)]])
    timers = (lambda layer=layer: 1 / rate(pipe, unseen, layers=[layer]) for layer in ("links", "entities"))
    linked, unlinked = (1 / time for time in best_in_turn(*timers))
    task = "Entities and their links, abstracts that no model has seen"
    yield Row(task, "tokens/s", linked, "entities alone", unlinked, 0.8)
    for name, texts, targets in (
        ("abstracts that no model has seen", unseen, ()),
        ("full-text articles", Texts.of(list(islice(articles(), bench.size(100)))), ()),
        ("every third word new", Texts.of(with_new_words(abstracts.texts)), (100, 200)),
        ("every third word not ASCII", Texts.of(with_other_scripts(abstracts.texts)), ()),
    ):
        ours, theirs = rate(pipe, texts), bench.spacy_rate(texts)
        yield Row(f"All layers, {name}", "tokens/s", ours, "spaCy", theirs, *targets)

    ours, theirs = rate(walk, abstracts), bench.spacy_rate(abstracts, "walk")
    yield Row("All layers, then a walk over every token and entity", "tokens/s", ours, "spaCy", theirs)


def _layers(bench: Bench) -> Iterator[Row]:
    abstracts = bench.abstracts.first(bench.size(10_000))
    # Both tokenisers speed up as their caches of words fill, so they get the same texts.
    few = abstracts.first(bench.size(2000))
    theirs = few.n_tokens / bench.spacy.seconds(few.texts, excluded=TOKENIZER_ALONE)
    yield Row(
        "Sentences and tokens", "tokens/s", rate(pipe, few, layers=["tokens"]), "spaCy's tokenizer", theirs
    )

    lemmatizer = "spaCy's tagger, lemmatizer", bench.spacy_rate(abstracts, "pipe", WITHOUT_NER)
    ner = "spaCy's NER", bench.spacy_rate(abstracts, "pipe", NER_ALONE)
    for task, job, layers, peer in (
        ("Lemmas, with tags", pipe, ["lemmas"], lemmatizer),
        ("Chunks, with tags", pipe, ["chunks"], ("", None)),
        ("Abbreviations", pipe, ["abbreviations"], ("", None)),
        ("`default` entities", pipe, ["entities"], ner),
        ("`default` entities and their links", pipe, ["links"], ner),
        ("`entity_table` on a pandas column", frame, ["links"], ner),
    ):
        yield Row(task, "tokens/s", rate(job, abstracts, layers=layers), *peer)
    both = rate(pipe, abstracts, "default", "anatomy", layers=["links"])
    yield Row("`default` and `anatomy` entities, and their links", "tokens/s", both, *ner)
