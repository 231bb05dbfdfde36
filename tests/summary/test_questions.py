"""Association, `--about`, `--by year`, `--ignore` and the concepts behind identifiers."""

import csv
import math
import re
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tagase
from tagase import Entity
from tagase.formats.tables import xlsx
from tagase.summary import evidence
from tests.summary.marking import counts, marked

# Illness is everywhere, so that it meets AB1 more often than gout does, but no more than by chance.
TEXTS = [
    *["We link {AB1|gene|G:1} to {gout|disease|D:1}."] * 4,
    *["We saw {ab-one|gene|G:1} in {illness|disease|D:2}."] * 6,
    *["We saw {CD2|gene|G:2} in {illness|disease|D:2}."] * 7,
    *["Only {illness|disease|D:2} was seen."] * 17,
    *["Only {salt|chemical} was seen."] * 15,
    "We gave {salt|chemical} for {AB1|gene|G:1}. It was no {gout|disease|D:1}.",
]
DOCUMENTS = [marked(str(1000 + n), text, year=str(2001 + n % 2)) for n, text in enumerate(TEXTS)]


@pytest.fixture
def summary(command):
    tagase.write(DOCUMENTS, "a.parquet")
    return lambda *options: command("summary", "a.parquet", *options)


def names(result):
    return [(row["name_a"], row["name_b"]) for row in result.records()]


def test_pairs_are_ranked_by_the_poisson_stirling_measure(summary, monkeypatch):
    monkeypatch.setattr(evidence, "_PIECE_SIZE", 1)
    best, second, last = summary("--pairs", "gene,disease").records()
    expected = 4 * (math.log(4 / (11 * 5 / 50)) - 1)
    assert (best["name_b"], best["documents_a"], best["documents_b"]) == ("gout", 11, 5)
    assert best["score"] == pytest.approx(expected, abs=0.005)
    assert best["document_ids"] == ["1000", "1001", "1002", "1003"]
    assert (second["name_a"], last["name_b"], last["score"]) == ("CD2", "illness", 0)
    by_count = summary("--pairs", "gene,disease", "--rank", "documents").records()
    assert [len(row["document_ids"]) for row in by_count] == [7, 6, 4]


def test_ids_are_one_cell_that_fits_in_excel(summary, monkeypatch):
    monkeypatch.setattr(xlsx, "CELL_CHARACTERS", 115)
    for name in ("s.csv", "s.xlsx"):
        assert summary("--pairs", "gene,disease", "-o", name).status == 0
    assert list(csv.reader(Path("s.csv").read_text().splitlines()))[1][-1] == "1000; 1001; 1002; 1003"
    assert openpyxl.load_workbook("s.xlsx")["summary"]["N2"].value.startswith("1000; 1001; … and 2 more")


@pytest.mark.parametrize("name", ["AB1", "ab 1", "Ab-One", "g:1"])
def test_about_takes_any_name_of_an_entity(summary, name):
    assert [row["name_b"] for row in summary("--about", name).records()] == ["gout", "illness", "salt"]


def test_about_can_be_narrowed(summary):
    [row] = summary("--about", "AB1", "--labels", "Chemical").records()
    assert row["sentence"] == "We gave salt for AB1."
    assert [row["name_b"] for row in summary("--about", "gout", "--pairs", "gene,disease").records()] == [
        "gout"
    ]
    result = summary("--about", "ilness")
    assert result.status == 1 and "try illness" in result.err


def test_what_goes_with_the_topic_of_every_document_is_ranked_by_count(command):
    texts = ["We gave {X1|chemical} for {flu|disease}."] * 9 + ["Then {X1|chemical} gave {rash|disease}."]
    tagase.write([marked(str(n), text) for n, text in enumerate([*texts, "It was {flu|disease}."])], "a.csv")
    assert names(command("summary", "a.csv", "--about", "X1")) == [("X1", "flu"), ("X1", "rash")]


def test_each_year_apart(summary):
    rows = summary("--by", "year", "--labels", "disease", "--top", 1).records()
    assert [(row["name"], row["year"], row["documents"], row["share"]) for row in rows] == [
        ("illness", 2001, 15, 0.6),
        ("illness", 2002, 15, 0.6),
    ]
    rows = summary("--by", "year", "--pairs", "gene,disease", "--top", 1).records()
    assert [(row["year"], row["document_ids"]) for row in rows] == [
        (2001, ["1000", "1002"]),
        (2002, ["1001", "1003"]),
    ]


def test_documents_without_a_year_are_not_lost(command):
    tagase.write([DOCUMENTS[0], marked("2", TEXTS[0])], "some.jsonl")
    rows = command("summary", "some.jsonl", "--by", "year", "--pairs", "gene,disease").records()
    assert [(row["year"], row["document_ids"]) for row in rows] == [(2001, ["1000"]), (None, ["2"])]
    tagase.write([marked("2", TEXTS[0])], "none.csv")
    result = command("summary", "none.csv", "--by", "year")
    assert result.status == 1 and "no document has a year" in result.err


def test_ignored_names_and_identifiers(summary):
    Path("no.txt").write_text("ab one\nd:2\nSalt\n")
    assert counts(summary("--ignore", "no.txt")) == {"CD2": (7, 7), "AB1": (5, 5), "gout": (5, 5)}
    assert summary("--ignore", "no.txt", "-o", "no.txt", "--to", "csv").status == 2
    assert "a name or identifier on each line" in summary("--ignore", "gout").err
    result = summary("--labels", "genes")
    assert result.status == 2 and "choose from chemical, disease, gene" in result.err


def test_official_names_and_mentions_of_several_concepts(command):
    text = (
        "We saw {X1 and 2|gene|NCBIGene:1,NCBIGene:2} there. So did {x-one|gene|NCBIGene:1} or {Y|gene|a,b}."
    )
    tagase.write([marked("1", text)], "a.parquet")
    table = pq.read_table("a.parquet").to_pydict() | {"name": ["EX1; EX2", "EX1", None]}
    pq.write_table(pa.table(table), "a.parquet")
    assert counts(command("summary", "a.parquet")) == {"EX1": (2, 1), "EX2": (1, 1), "Y": (1, 1)}
    assert names(command("summary", "a.parquet", "--pairs", "gene,gene")) == [("EX1", "Y")]
    Path("no.txt").write_text("ex1")
    assert counts(command("summary", "a.parquet", "--ignore", "no.txt")) == {"Y": (1, 1)}


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.jsonl"])
def test_mentions_that_overlap_all_count(command, name):
    document = marked("1", "We saw {CD4|gene} T cells.")
    further = [Entity(7, 10, "CD4", "protein"), Entity(7, 18, "CD4 T cells", "cell_type")]
    tagase.write([document.replace(entities=[*document.entities, *further])], name)
    assert [row["documents"] for row in command("summary", name).records()] == [1, 1, 1]
    assert names(command("summary", name, "--pairs", "gene,cell_type")) == []
    assert names(command("summary", name, "--pairs", "gene,protein")) == []


def test_a_name_inside_a_definition_is_no_partner_of_its_short_form(command):
    defined = "We read the {kidney stone|disease} protein ({KSP|gene}) there."
    documents = [marked("1", defined), marked("2", defined + " A {kidney stone|disease} needs {KSP|gene}.")]
    tagase.write(documents, "a.parquet")
    [row] = command("summary", "a.parquet", "--pairs", "gene,disease").records()
    assert (row["sentences"], row["sentence"]) == (1, "A kidney stone needs KSP.")


def test_a_name_after_non_is_in_no_pair(command):
    texts = [
        "We gave {salt|chemical} to non-{asthmatic|disease} men with {non-viral gout|disease}.",
        "We gave {salt|chemical} to {anaemic|disease} and non-{anaemic|disease} men.",
        "We gave {salt|chemical} for xenon-{flu|disease}.",
    ]
    tagase.write([marked(str(n), text) for n, text in enumerate(texts)], "a.parquet")
    rows = command("summary", "a.parquet", "--pairs", "chemical,disease").records()
    assert {row["name_b"] for row in rows} == {"non-viral gout", "anaemic", "flu"}


def test_identifiers_get_their_names_and_orthologues_can_be_merged(command):
    text = (
        "We saw {p53|gene|NCBIGene:7157} and {mouse p53|gene|NCBIGene:22059} in {flu|disease|MESH:D007251}."
    )
    tagase.write([marked("1", text)], "a.csv")
    assert set(counts(command("summary", "a.csv"))) == {"TP53", "Trp53", "Influenza, Human"}
    [row] = command("summary", "a.csv", "--orthologues", "--labels", "gene").records()
    assert (row["name"], row["identifier"], row["mentions"]) == ("TP53", "NCBIGene:7157", 2)
    pairs = "summary", "a.csv", "--pairs", "gene,disease"
    assert (
        names(command(*pairs))
        == names(command(*pairs, "--about", "NCBIGene:22059"))
        == [("TP53", "Influenza, Human")]
    )
    assert len(names(command(*pairs, "--no-orthologues"))) == 2


def test_two_spellings_of_a_standard_label_are_one_but_not_those_of_a_users_own(command):
    texts = [
        "{TP53|gene} is lost in {gout|disease}, also in {helpers|CD4+}.",
        "{TP53|Gene} is high in {gout|Disease}, also in {helpers|CD4-}.",
    ]
    tagase.write([marked(f"d{number}", text) for number, text in enumerate(texts)], "pooled.jsonl")
    (pair,) = command("summary", "pooled.jsonl", "--pairs", "gene,disease").records()
    assert (pair["label_b"], pair["documents"]) == ("disease", 2)
    counts = {row["label"]: row["documents"] for row in command("summary", "pooled.jsonl").records()}
    assert counts == {"gene": 2, "disease": 2, "CD4+": 1, "CD4-": 1}


def test_an_untagged_record_among_tagged_ones_is_set_aside(command):
    tagase.write([marked("7", "We saw {gout|disease|D:1}.", version=1)], "a.jsonl")
    with open("a.jsonl", "a") as stream:
        stream.write('{"id": "7", "text": "Raw.", "metadata": {"version": 2, "version_of": "pmid"}}\n')
    result = command("summary", "a.jsonl")
    assert counts(result) == {"gout": (1, 1)} and "1 record (not tagged)" in result.err


def test_a_gene_is_not_taken_for_its_variant(command):
    text = "We saw {TP53|gene|NCBIGene:7157} in {gout|disease|D:1}. "
    text += "Only {R273H|variant|HGVS:TP53:p.Arg273His} stayed."
    tagase.write([marked("1", text)], "a.parquet")
    assert names(command("summary", "a.parquet", "--about", "TP53")) == [("TP53", "gout")]


@pytest.mark.parametrize(
    ("text", "n_pairs"),
    [("We saw CD4 T cells.", 0), ("CD4 T cells meet CD4 T cells.", 0), ("CD4 T cells lose CD4.", 1)],
)
def test_a_name_inside_another_is_no_pair(command, text, n_pairs):
    entities = [
        Entity(*found.span(), name, label)
        for name, label in [("CD4", "gene"), ("CD4 T cells", "cell_type")]
        for found in re.finditer(name, text)
    ]
    tagase.write([tagase.Document(text, "1", entities=entities)], "a.jsonl")
    assert len(command("summary", "a.jsonl", "--pairs", "gene,cell_type").records()) == n_pairs


@pytest.mark.parametrize("step", ["convert", "link"])
def test_a_table_that_is_made_later_has_the_sentences_for_pairs(command, step):
    tagase.write(
        [marked("1", "We gave {aspirin|chemical} for {gout|disease}.").replace(sentences=None)], "a.jsonl"
    )
    command(step, "a.jsonl", "-o", "a.csv")
    assert len(command("summary", "a.csv", "--pairs", "chemical,disease").records()) == 1


def test_a_table_without_sentences_is_refused_for_pairs(command):
    tagase.write(
        [marked("1", "We gave {aspirin|chemical} for {gout|disease}.").replace(sentences=None)], "a.csv"
    )
    result = command("summary", "a.csv", "--pairs", "chemical,disease")
    assert result.status == 1 and "has no sentences" in result.err
