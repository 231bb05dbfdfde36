"""The columns that Arrow parses give what the ordinary reader gives."""

import json

import pytest

import tagase
from tagase.summary import json_lines
from tests.summary.marking import marked

TEXTS = [
    "The β-cell lost {TP53|gene|NCBIGene:7157} in {gout|disease}. No {mice|species} had it.",
    "In multiple sclerosis ({MS|disease}), {IL2|gene} rose. "
    "In mitral stenosis ({MS|disease}), {TNF|gene} fell.",
    'Only {rats|species} and {aspirin|chemical}, with ,"entities":[ in the text.',
    "Nothing at all.",
]
QUESTIONS = [(), ("--pairs", "gene,disease"), ("--about", "gout"), ("--labels", "gene", "--by", "year")]


@pytest.fixture
def lines(command, monkeypatch):
    monkeypatch.setattr(json_lines, "_BLOCK_BYTES", 1000)
    documents = [marked(f"d{n}", text, year=2000 + n % 3) for n, text in enumerate(TEXTS * 3)]
    tagase.write(documents, "own.jsonl")
    tagase.write(documents, "full.jsonl", layers=["sentences", "tokens", "entities", "abbreviations"])
    tagase.write(documents, "bare.jsonl", layers=["entities"])
    with open("own.jsonl", encoding="utf-8") as file:
        return file.readlines()


def save(name, lines):
    with open(name, "w", encoding="utf-8") as file:
        file.writelines(lines)


def respaced(line):
    return json.dumps(json.loads(line)) + "\n"


@pytest.mark.parametrize("question", QUESTIONS)
def test_any_form_gives_the_same_table(command, lines, monkeypatch, question):
    save("other.jsonl", map(respaced, lines))
    save("mixed.jsonl", [*lines[:7], respaced(lines[7]), "\n", *lines[8:]])
    expected = command("summary", "other.jsonl", *question).records()
    assert expected and command("summary", "mixed.jsonl", *question).records() == expected
    monkeypatch.delattr("tagase.summary.documents.read")
    for name in ("own.jsonl", "full.jsonl", "bare.jsonl"):
        assert command("summary", name, *question).records() == expected


def test_documents_with_only_other_labels_still_count_in_a_share(command, lines):
    rows = command("summary", "own.jsonl", "--labels", "gene", "--by", "year").records()
    assert {row["share"] for row in rows} == {0.333333}


@pytest.mark.parametrize(
    ("right", "wrong"), [("β-cell", "beta-cell"), ('"end":20', '"end":2000'), ('"label":"gene"', '"label":7')]
)
def test_a_mention_that_was_spoilt_is_named_by_its_line(command, lines, right, wrong):
    save("spoilt.jsonl", [*lines[:8], lines[8].replace(right, wrong), *lines[9:]])
    result = command("summary", "spoilt.jsonl")
    assert result.status == 1 and "spoilt.jsonl:9: " in result.err
