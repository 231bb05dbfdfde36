"""The figures that the project is judged by."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.contests import CONTESTS
from benchmarks.passes import EXAMPLE_FILE, call, pipe, rate, read
from benchmarks.table import Row
from benchmarks.texts import Texts, sentences_of
from benchmarks.timing import best_in_turn, run_tagase
from tagase.catalogue import LAYERS

SENTENCE = "Imatinib inhibits BCR-ABL in chronic myeloid leukemia (CML)."
_READING = "`pipe`, reading the entities and one token"
_unlinked = partial(rate, layers=[name for name in LAYERS if name != "links"])


def rows(bench: Bench) -> Iterator[Row]:
    abstracts = bench.abstracts
    spacy = bench.spacy_rate(abstracts, "read", n_tokens=80_000)
    yield Row(_READING, "tokens/s", rate(read, abstracts), "spaCy", spacy, 200, 400)
    yield Row(f"{_READING}, without links", "tokens/s", _unlinked(read, abstracts), "spaCy", spacy, 250, 400)

    for task, name, must, aim in (
        ("`tagase tag`, JSON Lines to JSON Lines", "tagged.jsonl", 150, 300),
        ("`tagase tag`, all layers as CoNLL-U", "tagged.conllu", 50, 100),
    ):
        run_tagase("tag", EXAMPLE_FILE, "-o", bench.folder / f"compiled-{name}")
        usage = run_tagase("tag", bench.abstracts_file, "--threads=1", "-o", bench.folder / name)
        yield Row(task, "tokens/s", abstracts.n_tokens / usage.cpu_seconds, "spaCy", spacy, must, aim)

    sentences = Texts.of(sentences_of(abstracts.texts[: bench.size(3000)]))
    for unit, texts, n_tokens, musts, aim in (
        ("abstract", abstracts.first(bench.size(5000)), 40_000, (120, 150), 250),
        ("sentence", sentences, 10_000, (50, 60), 100),
    ):
        task, peer = f"One {unit} a call", ("spaCy", bench.spacy_rate(texts, "call", n_tokens=n_tokens))
        yield Row(task, "tokens/s", rate(call, texts), *peer, musts[0], aim)
        yield Row(f"{task}, without links", "tokens/s", _unlinked(call, texts), *peer, musts[1], aim)
    for contest in CONTESTS:
        ours, theirs = rate(pipe, abstracts, contest.model, layers=[contest.layer]), bench.crf_rate(contest)
        yield Row(contest.speed_task, "tokens/s", ours, "python-crfsuite", theirs, contest.least_ratio)

    ours, theirs = best_in_turn(
        lambda: run_tagase("tag", "--text", SENTENCE).cpu_seconds,
        lambda: bench.spacy.run([SENTENCE]).cpu_seconds,
    )
    yield Row("`tagase tag --text`, start to finish", "s", ours, "spaCy", theirs, must=1)
    yield Row("`tagase --help`", "s", *best_in_turn(lambda: run_tagase("--help").cpu_seconds), limit=0.3)
