"""The names that are corrected whatever the linker has learnt."""

from collections import Counter
from importlib.resources import files

import pytest

import tagase
from tagase.layers.links.corrections import corrected_names
from tests.links.tiny_linker import marked


@pytest.fixture(scope="module")
def tagger():
    return tagase.load(layers=["links"])


def linked(tagger, name, label):
    return tagger.link(marked(f"{{{name}|{label}}}")).entities[0]


@pytest.mark.parametrize("label", corrected_names())
def test_each_name_gets_its_official_name_or_no_identifier(tagger, label):
    found = {name: linked(tagger, name, label) for name in corrected_names()[label]}
    # A yeast gene has an identifier and no name.
    officials = {name: one.name or (name.upper() if one.identifier else "") for name, one in found.items()}
    assert officials == corrected_names()[label]


def test_no_name_is_listed_twice():
    rows = files("tagase.layers.links").joinpath("corrections.tsv").read_text("utf-8").splitlines()
    listed = Counter((row.split("\t")[0], name) for row in rows for name in row.split("\t")[2].split("; "))
    assert [name for name, count in listed.items() if count > 1] == []


@pytest.mark.parametrize(
    ("name", "label", "official"),
    [
        ("Birth Defects", "disease", "Congenital Abnormalities"),
        ("ankle oedema", "disease", "Edema"),
        ("traumatic axonal injury", "disease", "Nerve Degeneration"),
        ("ABC transporters", "gene", None),
        ("PS2", "gene", "PSEN2"),
        ("pS2", "gene", "TFF1"),
    ],
)
def test_a_correction_covers_other_spellings_but_a_short_name_keeps_its_case(tagger, name, label, official):
    assert linked(tagger, name, label).name == official


def test_a_users_vocabulary_is_not_corrected(tmp_path):
    (tmp_path / "own.csv").write_text("name,id,label\nstartle,S1,disease\ncirrhosis,C1,disease\n")
    tagger = tagase.load(vocabulary=[tmp_path / "own.csv"], layers=["links"])
    assert [linked(tagger, name, "disease").identifier for name in ("startle", "cirrhosis")] == ["S1", "C1"]
